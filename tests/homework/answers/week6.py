"""Right answers to week 6, each written differently from its solution."""

import math

import numpy as np

from slimeml import LinearRegression


def vote(choices, K):
    return [max(range(K), key=list(fight).count) for fight in zip(*choices, strict=True)]


def promised_limits(y, predictions, new_predictions, percent):
    sizes = [None, *sorted(abs(predictions - y))]
    margin = sizes[math.ceil(percent / 100 * len(sizes))]
    return [p - margin for p in new_predictions], [p + margin for p in new_predictions]


def update_trust(P, y, trust, p_next):
    for p, label in zip(P.T, y, strict=True):
        trust = trust * (p if label else 1 - p)
        trust = trust / sum(trust)
    return trust, sum(trust * p_next)


def choose_ingredients(X, y, count):
    chosen = []
    while len(chosen) < count:
        scores = np.full(X.shape[1], -np.inf)
        for d in set(range(X.shape[1])) - set(chosen):
            inputs = X[:, [d, *chosen]]
            scores[d] = LinearRegression().fit(inputs, y).score(inputs, y)
        chosen.append(scores.argmax())
    return np.array(chosen)
