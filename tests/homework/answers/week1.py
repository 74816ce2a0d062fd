"""Right answers to week 1, each written differently from its solution."""

from statistics import median

import numpy as np

from slimeml import LinearRegression


def largest_residual(w, b, x, y):
    residuals = [price - b - w * grams for grams, price in zip(x, y, strict=True)]
    return residuals.index(max(residuals)), max(residuals)


def exam_score(x, y, x_new, y_new):
    lazy = np.mean((y_new - sum(y) / len(y)) ** 2)
    return 1 - LinearRegression().fit(x, y).loss(x_new, y_new) / lazy


def line_through_point(x, y, x0, y0):
    w = np.linalg.lstsq((x - x0).reshape(-1, 1), y - y0)[0][0]
    return [w, y0 - x0 * w]


def line_of_medians(x, y):
    across, up = np.subtract.outer(x, x), np.subtract.outer(y, y)
    w = median(up[across > 0] / across[across > 0])
    return w, median(price - w * grams for grams, price in zip(x, y, strict=True))
