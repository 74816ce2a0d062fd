"""Right answers to week 5, each written differently from its solution."""

import math

import numpy as np

from slimeml import LinearRegression


def year_reached(x, y, target):
    line = LinearRegression().fit(x, np.log2(y / target))
    return -line.intercept_ / line.coef_[0]


def trusted_mine(places, richness, holes, reach):
    for i in sorted(range(len(places)), key=lambda i: -richness[i]):
        if any(math.dist(places[i], hole) <= reach for hole in holes):
            return i
    return -1


def rolling_error(x, y, window):
    total = 0
    for start in range(len(x) - window):
        *old, new = range(start, start + window + 1)
        total += LinearRegression().fit(x[old], y[old]).loss(x[[new]], y[[new]])
    return total / (len(x) - window)


def move_centres(X, centres, rounds):
    for _ in range(rounds):
        groups = [[] for _ in centres]
        for hole in X:
            squares = [sum((hole - centre) ** 2) for centre in centres]
            groups[squares.index(min(squares))].append(hole)
        centres = [
            sum(group) / len(group) if group else centre
            for group, centre in zip(groups, centres, strict=True)
        ]
    return centres
