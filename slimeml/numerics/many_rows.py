"""The log loss on a long table: Newton's method on a sample of the rows, then BFGS on them all.

The sample gives the first weights, the first Hessian and the whitening. After that, a step reads
the table once, for two matrix-vector products, and copies none of it. If the sample's classes are
not separable, neither are the table's.
"""

from dataclasses import replace

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.design import Design, Solution
from slimeml.numerics.inputs import Array, row_blocks
from slimeml.numerics.newton import Formulas, Objective, contrasts, newton
from slimeml.numerics.progress import progress
from slimeml.numerics.whitening import Whitened

ROWS_PER_WEIGHT = 60  # in the sample, at least
SMALLEST_STRIDE, LARGEST_STRIDE = 4, 40  # the sample takes one row in so many
BLOCK_ENTRIES = 2**18  # a block of this size is still in the cache for the second product
MOST_STEPS = 40
ACCURATE = 1e-8  # the search ends when the error left in a typical score is about this
NEAR = 1e-5  # and when a step by the sample's own Hessian would move a typical score less than this
CANCELLATION = 1e5  # how much larger than a score its terms may be, since Z is not centred here


def from_sample(formulas: Formulas, design: Design, K: int, ridge: float) -> Solution | None:
    """The minimum, or None if the table is short or a sample cannot stand for it."""
    N = len(design.Z)
    stride = min(N // max(ROWS_PER_WEIGHT * (K - 1) * (design.M + 1), 1000), LARGEST_STRIDE)
    if stride < SMALLEST_STRIDE:
        return None
    white = Whitened(design.sample(stride), ridge)
    if white.rank < design.M and white.rank != design.reduced().rank:
        return None
    terms = np.abs(white.design.Z).max(axis=0) @ np.abs(white.to_v) / white.constant
    if terms.max(initial=0) > CANCELLATION:
        return None
    objective = Objective(formulas, white, K)
    u, _, outcome = newton(objective)
    if outcome != "converged":
        return None

    inverse = first_inverse = np.linalg.inv(objective(u)[2])
    gradient = _gradient(objective, design, u)
    step = inverse @ gradient
    with progress() as report:
        for steps in range(1, MOST_STEPS):
            report(tr("step {step:,}", step=steps))
            u = u - step
            change = gradient - (gradient := _gradient(objective, design, u))
            if (curvature := step @ change) > 0:
                keep = np.eye(len(u)) - np.outer(step, change) / curvature
                inverse = keep @ inverse @ keep.T + np.outer(step, step) / curvature
            last_move, step = np.linalg.norm(step), inverse @ gradient
            move = np.linalg.norm(step)
            # Steps shrink at a steady rate. But a far outlier can also make BFGS's steps tiny.
            is_near = np.linalg.norm(first_inverse @ gradient) * white.constant < NEAR
            if is_near and move**2 * white.constant <= ACCURATE * last_move:
                return replace(white.solution(objective.weights(u - step)), steps=steps + 1)
            if not move < 2 * last_move:
                break
    return None


def _gradient(objective: Objective, design: Design, u: Array) -> Array:
    """∇J on all the rows of the design, with respect to the sample's whitened weights."""
    white, Z, K = objective.white, design.Z, objective.K
    w = objective.weights(u)
    v = w[..., :-1] @ white.to_v.T
    level = w[..., -1:] * white.constant - v @ white.mean[:, None]
    on_Z, on_ones = np.zeros_like(v), np.zeros_like(level)
    for rows in row_blocks(len(Z), BLOCK_ENTRIES // (design.M + K)):
        y = design.y[rows]
        errors = objective.activation((v @ Z[rows].T + level).T).T
        errors -= y if K == 2 else y == np.arange(K)[:, None]
        if design.sample_weight is not None:
            errors *= design.sample_weight[rows]
        on_Z += errors @ Z[rows]
        on_ones += errors.sum(axis=-1, keepdims=True)
    gradient = np.append((on_Z - on_ones * white.mean) @ white.to_v, on_ones * white.constant, -1)
    gradient += w @ objective.penalty
    return gradient if K == 2 else (contrasts(K).T @ gradient).ravel()
