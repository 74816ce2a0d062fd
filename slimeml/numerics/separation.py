"""Maximum likelihood when the loss is flat in some direction: separation, or far outliers.

Both make Newton's method stall, with some rows classified beyond doubt. A far outlier then hides
the other rows' differences, so we fit again without the certain rows (a working-set method).
The classes are separated if the rows that stay in doubt do not determine all the weights.
"""

import warnings
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from slimeml.languages import phrase, tr
from slimeml.numerics.design import Design, Solution
from slimeml.numerics.inputs import MOST_FEATURES, Array, Table, as_table, non_negative
from slimeml.numerics.newton import (
    Derivatives,
    Objective,
    Outcome,
    class_scores,
    contrasts,
    hessian_root,
    newton,
)
from slimeml.numerics.targets import as_labels, as_sample_weight
from slimeml.numerics.whitening import Whitened, whitened

RULED_OUT = np.log(1e-9)  # a class is ruled out for a row below these log-odds against its own
DEPENDENT = 1e-11  # whitened columns with a singular value below this are dependent
MOST_REFITS = 12
TOO_FAR = 1e9  # times a column's usual spread: such a row, if in doubt, costs too many digits
UNFINISHED = phrase(
    "The search for the best weights did not finish, because the ridge is too small for classes "
    "that are almost separable. Use a larger ridge, or fewer basis functions."
)


class SeparationWarning(UserWarning):
    """The classes are completely or partly separable, so there are no best weights."""


def maximum_likelihood(
    derivatives: Derivatives, basis: Any, X: Any, y: Array, sample_weight: Any, *, ridge: float
) -> Solution:
    """Minimise the summed log loss + ridge·‖w‖² on a fitted basis. y holds class numbers."""
    ridge, X, K, M = non_negative("ridge", ridge), as_table(X), y.max() + 1, basis.n_features_out_
    y, weights = as_labels(y, len(X)), as_sample_weight(sample_weight, len(X))
    if (K - 1) * M > MOST_FEATURES:
        raise ValueError(
            tr(
                "{K} classes with {M:,} columns need {count:,} weights, and the limit is "
                "{most_columns:,}. Use fewer classes or basis functions.",
                K=K,
                M=M,
                count=(K - 1) * M,
                most_columns=MOST_FEATURES,
            )
        )
    training = X, y, weights
    if weights is not None:
        if not np.bincount(y, weights).all():
            raise ValueError(
                tr("Every row of one class has a sample_weight of 0. Leave those out.")
            )
        X, y, weights = X.take(np.flatnonzero(weights)), y[weights > 0], weights[weights > 0]

    def fit(rows: Any) -> tuple[Solution, Outcome]:
        part = None if weights is None else weights[rows]
        table = X if isinstance(rows, slice) else X.take(np.flatnonzero(rows))
        white = Whitened(Design(basis, table, y[rows], part), ridge)
        return newton(Objective(derivatives, white, y[rows], K))

    best, outcome = fit(slice(None))
    rank, rows, needed = best.rank, np.ones(len(y), dtype=bool), np.zeros(len(y), dtype=bool)
    for _ in range(MOST_REFITS):
        if outcome != "stalled":
            break
        possible = _possible(best, X, y)
        if not ridge and _undetermined(basis, X, possible, rank):
            outcome = "separated"
            break
        fewer = (possible.sum(axis=1) > 1) | needed
        if not 0 < fewer.sum() < rows.sum():
            break
        solution, new_outcome = fit(fewer)
        spoilt = (_possible(solution, X, y).sum(axis=1) > 1) & ~fewer
        if spoilt.any():  # those rows matter after all
            needed |= spoilt
        else:
            solution.steps += best.steps
            best, outcome, rows, rank = solution, new_outcome, fewer, max(rank, solution.rank)
    if outcome in ("stalled", "unfinished"):
        # One row that holds one boundary in place is safe. More can hide each other.
        risky = needed & (needed.sum() * (K - 1) > 1)
        _refuse_far_outliers(X, risky | (_possible(best, X, y).sum(axis=1) > 1))
    if outcome == "unfinished":
        warnings.warn(tr(UNFINISHED), RuntimeWarning, stacklevel=3)
    return replace(best, separated=outcome == "separated", penalised=ridge > 0, training=training)


def _possible(solution: Solution, X: Table, y: Array) -> Array:
    """Shape (N, K): the classes that are not ruled out for each row. Its own never is."""
    scores = class_scores(solution.scores(X, solution.weights, solution.intercept))
    return ~(scores - scores[np.arange(len(y)), y, None] < RULED_OUT)


def _undetermined(basis: Any, X: Table, possible: Array, rank: int) -> bool:
    """Whether the weights can move without changing the odds between any row's possible classes."""
    rows = np.flatnonzero(possible.sum(axis=1) > 1)
    if len(rows) < rank:
        return True
    white = whitened(basis, X.take(rows))
    equally_likely = possible[rows] / possible[rows].sum(axis=1, keepdims=True)
    size = (possible.shape[1] - 1) * (white.rank + 1)
    R = hessian_root(
        equally_likely, white.Phi, np.zeros((size, size)), contrasts(possible.shape[1])
    )
    return white.rank + 1 < rank or bool(np.linalg.svd(R, compute_uv=False)[-1] < DEPENDENT)


def _refuse_far_outliers(X: Table, in_doubt: Array) -> None:
    for j, cells in enumerate(X.cells.T):
        if all(isinstance(cell, Real) for cell in cells):
            distances = np.abs(cells - np.median(cells)).astype(float)
            usual = np.median(distances[distances > 0]) if distances.any() else np.inf
            for row in np.flatnonzero(in_doubt & (distances > TOO_FAR * usual)).tolist():
                raise ValueError(
                    tr(
                        "The value {cell:g} in {place} is so far from the others that the fit "
                        "cannot be accurate. Correct it, leave its row out, or use the logarithm "
                        "of that column.",
                        cell=cells[row],
                        place=X.place(row, j),
                    )
                )
