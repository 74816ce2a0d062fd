"""Leave-one-out for least squares, from one fit: row i's held-out residual is rᵢ / (1 − hᵢ).

hᵢ is the row's leverage, on the diagonal of the hat matrix. The formula holds with a ridge too, but
only if the basis would be the same without that row. Each basis has a `placed_by`, one of the
functions below, which marks the rows that it may depend on. Those rows need a fit of their own.
"""

from collections import Counter
from typing import Any

import numpy as np

from slimeml.numerics.design import Design
from slimeml.numerics.inputs import Array, Table
from slimeml.numerics.whitening import Whitened

NEARLY_ALONE = 1e-3  # dividing by a smaller 1 − h would lose digits
CLEAR_RANK = 1e-4  # with more rounding error in a whitened column, a refit may find another rank


def held_out_predictions(model: Any) -> Array:
    """Each row's prediction by the fit without it, or NaN where only that fit can tell.

    The model is a fitted `LinearRegression` with no lasso.
    """
    X, y, _ = model.solution_.training
    white = Whitened(Design(model.basis_, X, y, None, model.intercept), model.ridge)
    one_minus_h = 1 - np.einsum("ij,ij->i", white.Phi, white.Phi)
    is_free = model.intercept and not model.ridge
    refit = (one_minus_h < NEARLY_ALONE) | model.basis_.placed_by(X, is_free)
    refit |= (white.problem.noise @ np.abs(white.to_v) > CLEAR_RANK).any()
    return y - (y - model.predict(X)) / np.where(refit, np.nan, one_minus_h)


# `is_free` says that the model has an intercept and no penalty, so that units do not matter to it.


def every_row(basis: Any, X: Table, is_free: bool) -> Array:
    return np.ones(len(X), dtype=bool)


def no_row(basis: Any, X: Table, is_free: bool) -> Array:
    return np.zeros(len(X), dtype=bool)


def extreme_rows(basis: Any, X: Table, is_free: bool) -> Array:
    """The ends of the range of each input, and of each of a `Sigmoid`'s directions."""
    values = X.numbers
    if hasattr(basis, "directions_"):
        values = np.hstack([values, values @ np.unique(basis.directions_, axis=0).T])
    return np.isin(np.arange(len(X)), [values.argmin(axis=0), values.argmax(axis=0)])


def lone_values(basis: Any, X: Table, is_free: bool) -> Array:
    """A `Spline`'s knots depend on the set of each input's values."""
    return np.any([_occurs_once(x.tolist()) for x in X.numbers.T], axis=0)


def lone_categories(basis: Any, X: Table, is_free: bool) -> Array:
    marks = [_occurs_once(X.column(X.labels.index(name)).tolist()) for name in basis.categories_]
    if basis.others_:
        marks.append(basis.others_.placed_by(X.without(basis.categories_), is_free))
    return np.any(marks, axis=0)


def rows_that_scale(basis: Any, X: Table, is_free: bool) -> Array:
    """Every row moves a mean. But a free polynomial makes the same curves in any units."""
    return np.full(len(X), not (is_free and type(basis.then_).placed_by is no_row))


def _occurs_once(values: list[Any]) -> Array:
    counts = Counter(values)
    return np.array([counts[value] == 1 for value in values])
