"""Right answers to week 3, each written differently from its solution."""

import numpy as np

from slimeml.losses import mse_gradient, sigmoid


def original_units(w, means, sds):
    def predict(x):
        return np.append((x - means) / sds, 1) @ w

    b = predict(np.zeros(len(means)))
    return [*(predict(unit) - b for unit in np.eye(len(means))), b]


def boundary_circle(w):
    w1, w2, w3, b = w
    return -w1 / w3 / 2, -w2 / w3 / 2, (w1**2 + w2**2 - 4 * w3 * b) ** 0.5 / abs(2 * w3)


def roll_down(X, y, learning_rate, beta, steps):
    w = before = np.zeros(len(X[0]))
    for _ in range(steps):
        w, before = w + beta * (w - before) - learning_rate * mse_gradient(w, X, y), w
    return w


def feature_gradient(X, y, V, offsets, w):
    gradient = np.zeros(V.shape)
    for x, label in zip(X, y, strict=True):
        pebbles = sigmoid(V @ x + offsets)
        residual = label - np.append(pebbles, 1) @ w
        for j, pebble in enumerate(pebbles):
            gradient[j] -= 2 * residual * w[j] * (pebble - pebble**2) * x
    return gradient / len(X)
