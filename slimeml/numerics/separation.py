"""Maximum likelihood when the loss is flat in some direction: separation, or far outliers.

Both make Newton's method stall, with some rows classified beyond doubt. A far outlier then hides
the other rows' differences, so we fit again without the certain rows (a working-set method).
The classes are separated if the rows that stay in doubt do not determine all the weights.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from slimeml.languages import phrase, tr
from slimeml.numerics.design import Design, Solution
from slimeml.numerics.inputs import MOST_FEATURES, Array, Table, non_negative
from slimeml.numerics.many_classes import MANY_WEIGHTS, newton_cg
from slimeml.numerics.many_rows import from_sample
from slimeml.numerics.newton import (
    Formulas,
    Objective,
    Outcome,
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
NEVER_FAR = 100  # with a high degree too, a value within so many spreads is no outlier
UNFINISHED = phrase(
    "The search for the best weights did not finish, because the ridge is too small for classes "
    "that are almost separable. Use a larger ridge, or fewer basis functions."
)

FitRows = Callable[[Array], tuple[Solution, Outcome]]  # fits the rows that a mask marks


class SeparationWarning(UserWarning):
    """The classes are completely or partly separable, so there are no best weights."""


def maximum_likelihood(
    formulas: Formulas, basis: Any, X: Table, y: Array, sample_weight: Any, *, ridge: float
) -> Solution:
    """Minimise the summed log loss + ridge·‖w‖² on a fitted basis. y holds class numbers."""
    ridge, K, M = non_negative("ridge", ridge), y.max() + 1, basis.n_features_out_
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

    def fit(rows: Array) -> tuple[Solution, Outcome]:
        table = X if rows.all() else X.take(np.flatnonzero(rows))
        design = Design(basis, table, y[rows], None if weights is None else weights[rows])
        return _minimum(formulas, design, table, K, ridge)

    best, outcome = _working_set(fit, X, y, np.ones(len(y), dtype=bool), ridge)
    is_doubtful = outcome != "converged" or best.rank < best.size
    if is_doubtful and (far := _far_outliers(X, best.form.degree)).any():
        best, outcome = _despite_outliers(fit, X, y, far, ridge, best, outcome)
    if outcome == "unfinished":
        warnings.warn(tr(UNFINISHED), RuntimeWarning, stacklevel=3)
    return replace(best, separated=outcome == "separated", penalised=ridge > 0, training=training)


def _working_set(
    fit: FitRows, X: Table, y: Array, among: Array, ridge: float
) -> tuple[Solution, Outcome]:
    """Fit the rows marked in `among`. While that stalls, fit only those that are in doubt."""
    best, outcome = fit(among)
    rank, rows, needed = best.rank, among, np.zeros(len(y), dtype=bool)
    for _ in range(MOST_REFITS):
        if outcome != "stalled":
            break
        possible = _possible(best, X, y) & among[:, None]
        if not ridge and _undetermined(best.form.basis, X, possible, rank):
            return best, "separated"
        fewer = (possible.sum(axis=1) > 1) | needed
        if not 0 < fewer.sum() < rows.sum():
            break
        solution, new_outcome = fit(fewer)
        spoilt = _in_doubt(solution, X, y) & among & ~fewer
        if spoilt.any():  # those rows matter after all
            needed |= spoilt
        else:
            solution.steps += best.steps
            best, outcome, rows, rank = solution, new_outcome, fewer, max(rank, solution.rank)
    return best, outcome


def _despite_outliers(
    fit: FitRows, X: Table, y: Array, far: Array, ridge: float, best: Solution, outcome: Outcome
) -> tuple[Solution, Outcome]:
    """Check a doubtful fit against the fit without the `far` cells' rows. Mend it, or refuse it."""
    is_far = np.count_nonzero(far, axis=1) > 0
    near, near_outcome = _working_set(fit, X, y, ~is_far, ridge)
    matters = is_far & _in_doubt(near, X, y)
    if not matters.any():  # the far rows add nothing to the loss
        return near, "separated" if near.rank < best.rank and not ridge else near_outcome
    if outcome == "separated":
        is_sure = near_outcome == "separated" and _makes_no_mistake(best, X, y)
    else:  # one value that holds one boundary in place is safe. More can hide each other
        is_alone = far.sum() == 1 and best.weights.ndim == 1
        is_sure = near.rank <= best.rank and (outcome == "converged" or is_alone)
    if is_sure:
        return best, outcome
    row, j = np.argwhere(far & matters[:, None])[0].tolist()
    raise ValueError(
        tr(
            "The value {cell:g} in {place} is so far from the others that the fit cannot "
            "be accurate. Correct it, leave its row out, or use the logarithm of that "
            "column.",
            cell=X.cells[row, j],
            place=X.place(row, j),
        )
    )


def _minimum(
    formulas: Formulas, design: Design, X: Table, K: int, ridge: float
) -> tuple[Solution, Outcome]:
    """By a faster method if one suits the design and is sure of its result, or else by Newton's."""
    if solution := from_sample(formulas, design, K, ridge):
        return solution, "converged"
    objective, search = Objective(formulas, Whitened(design, ridge), K), None
    has_many_weights = K > 2 and (K - 1) * objective.white.rank >= MANY_WEIGHTS
    if has_many_weights and not _far_outliers(X, design.form.degree).any():
        search = newton_cg(objective)
        solution = objective.solution(search)
        if search.outcome in ("converged", "separated"):
            return solution, search.outcome
        if search.outcome == "stalled" and not ridge:
            possible = _possible(solution, X, design.y)
            if _undetermined(design.form.basis, X, possible, solution.rank, thorough=False):
                return solution, "separated"
    search = newton(objective, search)
    return objective.solution(search), search.outcome


def _log_odds(solution: Solution, X: Table, y: Array) -> Array:
    """Shape (N, K): of each class against the row's own."""
    scores = solution.scores(X, solution.weights, solution.intercept)
    if scores.ndim == 1:  # of two classes, the first has a score of 0
        scores = np.column_stack([np.zeros(len(scores)), scores])
    return scores - scores[np.arange(len(y)), y, None]


def _possible(solution: Solution, X: Table, y: Array) -> Array:
    """Shape (N, K): the classes that are not ruled out for each row. Its own never is."""
    return ~(_log_odds(solution, X, y) < RULED_OUT)


def _in_doubt(solution: Solution, X: Table, y: Array) -> Array:
    return _possible(solution, X, y).sum(axis=1) > 1


def _makes_no_mistake(solution: Solution, X: Table, y: Array) -> bool:
    return bool((np.count_nonzero(~(_log_odds(solution, X, y) < 0), axis=1) == 1).all())


def _undetermined(basis: Any, X: Table, possible: Array, rank: int, thorough: bool = True) -> bool:
    """Whether the weights can move without changing the odds between any row's possible classes.

    Often one class's weights can move alone. To try several classes together is `thorough`.
    """
    rows = np.flatnonzero(possible.sum(axis=1) > 1)
    if len(rows) < rank:
        return True
    white, possible, K = whitened(basis, X.take(rows)), possible[rows], possible.shape[1]
    if white.rank + 1 < rank or possible.sum(axis=0).min() < rank:
        return True
    if any(_is_dependent(white.Phi[rows]) for rows in sorted(possible.T, key=np.count_nonzero)):
        return True
    if K == 2 or not thorough:
        return False
    size = (K - 1) * (white.rank + 1)
    equally_likely = possible / possible.sum(axis=1, keepdims=True)
    return _is_dependent(
        hessian_root(equally_likely, white.Phi, np.zeros((size, size)), contrasts(K))
    )


def _is_dependent(columns: Array) -> bool:
    return bool(np.linalg.svd(columns, compute_uv=False)[-1] < DEPENDENT)


def _far_outliers(X: Table, degree: int) -> Array:
    """Shape (N, D): the values whose powers are too far from the others in their column."""
    limit = max(TOO_FAR ** (1 / max(degree, 1)), NEVER_FAR)
    far = np.zeros(X.cells.shape, dtype=bool)
    for j in range(len(X.labels)):
        cells = np.asarray(X.column(j))
        if cells.dtype.kind in "biuf" or all(
            issubclass(kind, Real) for kind in set(map(type, cells))
        ):
            values = cells.astype(float)
            distances = np.abs(values - np.median(values))
            if len(others := distances[distances > 0]) and others.max() > limit * others.min():
                far[:, j] = distances > limit * np.median(others)
    return far
