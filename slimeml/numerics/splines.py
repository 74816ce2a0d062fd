"""B-splines, by the Cox–de Boor recurrence."""

import numpy as np

from slimeml.numerics.inputs import Array


def b_splines(x: Array, knots: Array, ends: Array, degree: int) -> Array:
    """Shape (N, len(knots) + degree + 1). Beyond the ends, the outer pieces go on as they are."""
    t = np.concatenate([[ends[0]] * (degree + 1), knots, [ends[1]] * (degree + 1)])
    piece = np.searchsorted(knots, x, side="right")
    near = t[piece + np.arange(1, 2 * degree + 1)[:, None]]  # `degree` knots on each side of x
    B = np.zeros((degree + 1, len(x)))  # only the B-splines that are not 0 on x's piece
    B[0] = 1
    for k in range(1, degree + 1):  # each of one degree less is shared between two neighbours
        left, right = near[degree - k : degree], near[degree : degree + k]
        rising = B[:k] * (x - left) / np.where(right > left, right - left, 1.0)
        B[:k] -= rising
        B[1 : k + 1] += rising
    columns = np.zeros((len(x), len(knots) + degree + 1))
    columns[np.arange(len(x)), piece + np.arange(degree + 1)[:, None]] = B
    return columns
