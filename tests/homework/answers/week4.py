"""Right answers to week 4, each written differently from its solution."""

import numpy as np


def simplest_good_degree(errors, extra):
    cv = {degree: sum(row) / len(row) for degree, row in enumerate(errors, start=1)}
    smallest = min(cv.values())
    return min(degree for degree in cv if cv[degree] - smallest <= extra * smallest)


def healing_slope(x, centres, width, w):
    total = np.zeros(len(x))
    for j, centre in enumerate(centres):
        u = (x - centre) / width
        total -= w[j] * u * np.exp(-u * u / 2) / width
    return total


def new_patient_error(Phi, y, people):
    total = 0
    for i, person in enumerate(people):
        X, labels = Phi[people != person], y[people != person]
        total += (Phi[i] @ np.linalg.inv(X.T @ X) @ X.T @ labels - y[i]) ** 2
    return total / len(y)


def smooth_weights(Phi, y, strength):
    left = Phi.T @ Phi
    for j in range(len(left) - 2):
        left[j : j + 2, j : j + 2] += strength * np.array([[1, -1], [-1, 1]])
    return np.linalg.inv(left) @ Phi.T @ y
