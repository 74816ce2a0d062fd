"""Placing a basis on the training inputs X, shape (N, D): its settings checked, or its defaults."""

import math
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import (
    LARGEST,
    Array,
    Table,
    check_size,
    is_rounding,
    positive,
    whole_number,
)

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def powers_up_to(degree: int, X: Array) -> Array:
    """The exponents of every monomial up to this degree, lowest first: shape (M, D)."""
    degree, (N, D) = whole_number("degree", degree, least=0), X.shape
    check_size(N, math.comb(degree + D, D) - 1, tr("Use a lower degree or fewer inputs."))
    monomials = [
        np.bincount(factors, minlength=D)
        for count in range(1, degree + 1)
        for factors in combinations_with_replacement(range(D), count)
    ]
    return np.array(monomials, dtype=int).reshape(-1, D)


def product_name(inputs: list[str], powers: Array) -> str:
    """A monomial's name, such as a²·b."""
    return "·".join(
        name + (str(power).translate(SUPERSCRIPTS) if power > 1 else "")
        for name, power in zip(inputs, powers, strict=True)
        if power
    )


def centres_and_width(basis: Any, X: Array) -> tuple[Array, Array | float]:
    """A `Gaussian`'s given centres, or an even grid over the range of X; and its width."""
    (N, D), count = X.shape, _count(basis)
    if count is None:
        return _given_centres_and_width(basis, X)
    advice = tr(
        "The grid has {count}^{D} centres: lower the count, or give centres=[…].", count=count, D=D
    )
    check_size(N, count**D, advice)
    axes, spacings = _even_steps(X, count)
    places = np.arange(count**D)[:, None] // count ** np.arange(D)[::-1] % count
    return axes[np.arange(D), places], _width(basis, count**D, float(spacings.max()) or 1.0)


def directions_centres_width(basis: Any, X: Array) -> tuple[Array, Array, Array | float]:
    """A `Sigmoid`'s direction and centre for each step, each of shape (M, D); and its width."""
    (N, D), count, given = X.shape, _count(basis), basis.directions
    directions = np.eye(D) if given is None else _points(basis, "directions")
    if not directions.any(axis=1).all():
        raise ValueError(tr("A direction of all zeros does not point anywhere. Leave it out."))
    if count is None:
        centres, width = _given_centres_and_width(basis, X)
        if (given is None and D > 1) or len(directions) not in (1, len(centres)):
            raise ValueError(
                tr(
                    "Give directions=[…] with one row, or one for each of the {count} centres, to "
                    "say in which direction each step rises.",
                    count=len(centres),
                )
            )
        return np.broadcast_to(directions, centres.shape), centres, width
    check_size(N, count * len(directions), tr("Use a lower count."))
    thresholds, spacings = _even_steps(X @ directions.T, count)
    V = np.repeat(directions, count, axis=0)
    centres = thresholds.reshape(-1, 1) * (V / np.sum(V**2, axis=1, keepdims=True))
    spacings[spacings == 0] = 1.0
    spacing = float(spacings[0]) if len(spacings) == 1 else np.repeat(spacings, count)
    return V, centres, _width(basis, len(V), spacing)


def period(basis: Any, X: Array) -> Array | float:
    """A `Fourier`'s given period, or twice the range of each input."""
    N, D = X.shape
    check_size(N, 2 * whole_number("count", basis.count) * D, tr("Use a lower count."))
    if basis.period is None:
        ranges = _even_steps(X, 1)[1]
        periods = np.where(ranges > 0, 2 * ranges, 1.0)
        return float(periods[0]) if D == 1 else periods
    given = _lengths("period", basis.period, D)
    return _points(basis, "period")[0] if np.size(given) > 1 else given


def knots_and_ends(basis: Any, X: Array) -> tuple[Array, Array]:
    """A `Spline`'s knots, at even quantiles of each input's distinct values; and their ranges."""
    (N, D), degree = X.shape, whole_number("degree", basis.degree, least=0)
    count = whole_number("count", basis.count, least=max(degree, 1))
    check_size(N, count * D, tr("Use a lower count."))
    shares = np.linspace(0, 1, count - degree + 2)
    places = np.array([np.quantile(np.unique(x), shares) for x in X.T])
    return places[:, 1:-1], places[:, [0, -1]]


def mean_and_standard_deviation(X: Array) -> tuple[Array, Array]:
    """Of each column, with ddof=0. A constant column has its exact value, and 1."""
    mean = X[0] + (X - X[0]).mean(axis=0)
    largest = np.abs(X - mean).max(axis=0)
    constant = is_rounding(largest, mean)
    largest[constant] = 1.0  # dividing by it stops the squares from underflowing
    deviation = largest * np.sqrt(np.mean(((X - mean) / largest) ** 2, axis=0))
    return mean, np.where(constant, 1.0, deviation)


def _count(basis: Any) -> int | None:
    if (basis.count is None) == (basis.centres is None):
        kind = type(basis).__name__
        raise ValueError(
            tr("Give {kind} either a count, as in {kind}(6), or centres=[…].", kind=kind)
        )
    return None if basis.count is None else whole_number("count", basis.count)


def _given_centres_and_width(basis: Any, X: Array) -> tuple[Array, Array | float]:
    centres = _points(basis, "centres")
    check_size(len(X), len(centres), tr("Use fewer centres or rows."))
    spacing = _mean_spacing(centres, X) if basis.width is None else math.nan
    return centres, _width(basis, len(centres), spacing)


def _width(basis: Any, M: int, default: Array | float) -> Array | float:
    return default if basis.width is None else _lengths("width", basis.width, M)


def _even_steps(X: Array, count: int) -> tuple[Array, Array]:
    """Even steps over each column's range, shape (D, count), and their spacings, shape (D,)."""
    low, high = X.min(axis=0), X.max(axis=0)
    ranges = np.where(is_rounding((high - low) / 2, high), 0.0, high - low)
    fractions = np.arange(count) / (count - 1) if count > 1 else np.array([0.5])
    return low[:, None] + ranges[:, None] * fractions, ranges / max(count - 1, 1)


def _mean_spacing(centres: Array, X: Array) -> float:
    """The mean distance to the nearest other centre. For a lone centre, the range of X."""
    distances = np.sqrt(sum(np.subtract.outer(mu, mu) ** 2 for mu in centres.T))
    if not distances.any():
        return float(_even_steps(X, 1)[1].max()) or 1.0
    return float(np.where(distances > 0, distances, np.inf).min(axis=1).mean())


def _points(basis: Any, name: str) -> Array:
    """A setting as rows of D coordinates, in the order of X's columns. D numbers are one point."""
    given, D = getattr(basis, name), basis.n_features_in_
    table = Table(given, name).as_row_of(basis.columns_)
    if table.cells.shape == (D, 1):
        return table.numbers.T.copy()
    if table.cells.shape[1] != D:
        shape = table.cells.shape
        raise ValueError(
            tr(
                "X has {D} column(s), but {name} has shape {shape}, not (M, {D}).",
                D=D,
                name=name,
                shape=shape,
            )
        )
    return (table if D == 1 else table.matched_to(basis.columns_, D)).numbers.copy()


def _lengths(name: str, value: Any, count: int) -> Array | float:
    """One length, or one for each of `count` things. A float must be able to hold its square."""
    single = np.ndim(value) == 0
    lengths = [positive(name, each) for each in ([value] if single else np.asarray(value).tolist())]
    if not all(1 / LARGEST <= length <= LARGEST for length in lengths):
        raise ValueError(
            tr(
                "{name} must lie between {smallest:g} and {largest:g}, not {value}.",
                name=name,
                smallest=1 / LARGEST,
                largest=LARGEST,
                value=value,
            )
        )
    if len(lengths) not in (1, count):
        given = len(lengths)
        raise ValueError(
            tr(
                "Give one period, or one for each of the {count} inputs, not {given}.",
                count=count,
                given=given,
            )
            if name == "period"
            else tr(
                "Give one width, or one for each of the {count} centres, not {given}.",
                count=count,
                given=given,
            )
        )
    return lengths[0] if single else np.array(lengths)
