"""Right answers to week 2, each written differently from its solution."""

import math

import numpy as np

from slimeml import LinearRegression


def compare_with_shop(c, b, shop):
    base_prices = dict(enumerate(c + b, start=1))
    return [price - base_prices[shop] for price in base_prices.values()], base_prices[shop]


def cheapest_threshold(p, y, thresholds, rash, missed):
    best = None, math.inf
    for threshold in thresholds:
        cost = 0
        for probability, label in zip(p, y, strict=True):
            if (probability > threshold) != label:
                cost += missed if label else rash
        if cost < best[1]:
            best = threshold, cost
    return best


def value_needed(w, x, d, p):
    rest = w[-1] + sum(w[j] * x[j] for j in range(len(x)) if j != d)
    return (-math.log(1 / p - 1) - rest) / w[d]


def remembering_weights(inputs, y, old, ridge):
    change = LinearRegression(ridge=ridge).fit(inputs, y - inputs @ old)
    return np.append(old + change.coef_, change.intercept_)
