"""Stable forms of a basis: columns Z that give the same fits as Φ, but lose fewer digits.

The models solve and predict with Z. It is Φ itself for every basis but the polynomial. A form also
says how much rounding error its columns carry, so that a model does not fit that error.
"""

from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import (
    ROUNDING,
    Array,
    Table,
    as_table,
    check_size,
    checked_design,
    is_rounding,
)

LARGEST_CONVERSION = 1e280  # a larger factor between Z and Φ leaves a float no room for weights


class Form:
    """The form of a fitted basis, for the training rows X. This one is Z = Φ.

    `error` is the absolute error of each input, beyond the rounding of its 64-bit values.
    `intercept` says whether the model has a constant column, which Z may then lean on.
    """

    row_by_row = False  # whether the formula is known to treat each row of numbers on its own
    degree = 1  # the highest power of an input, which says how fast an outlier grows
    conversion: tuple[Array, Array] | None = None
    """(T, t) with Z = ΦT + t, or None if Z = Φ. Weights v on Z are the weights w = Tv on Φ."""

    def __init__(self, basis: Any, X: Table, error: Array, intercept: bool) -> None:
        self.basis = basis
        self.relative_error = _error_over_range(X.numbers, error)

    def columns(self, X: Any) -> Array:
        """Z, shape (N, M)."""
        return self.basis.transform(X)

    def entry_error(self, Z: Array) -> Array | float:
        """The absolute error of an entry in each column of Z, beyond its own rounding."""
        return self.relative_error and self.relative_error * np.abs(Z).max(axis=0)


def form_of(basis: Any, X: Table, intercept: bool, error: Array | None = None) -> Form:
    if error is None:
        error = X.precision
        if error.any() and not basis.reads_text:
            error = error * np.sqrt(np.einsum("ij,ij->j", X.numbers, X.numbers) / len(X))
    return basis.stable_form(basis, X, error, intercept)


def _error_over_range(X: Array, error: Array) -> float:
    """The largest error of any input, over its range. It can hide that one input follows another.

    A lone input follows no other, so its values are taken as they are.
    """
    if X.shape[1] == 1:
        return 0.0
    low, high = X.min(axis=0), X.max(axis=0)
    errors, half_ranges = error + ROUNDING * np.maximum(high, -low), (high - low) / 2
    varies = half_ranges > errors
    return float((errors[varies] / half_ranges[varies]).max(initial=0))


class Inputs(Form):
    """Z = X, without a copy."""

    def __init__(self, basis: Any, X: Table, error: Array, intercept: bool) -> None:
        self.basis, self.error = basis, error

    def columns(self, X: Any) -> Array:
        table = as_table(X).matched_to(self.basis.columns_, self.basis.n_features_in_)
        check_size(len(table), len(table.labels), tr("Use fewer columns or rows."))
        return table.numbers

    def entry_error(self, Z: Array) -> Array | float:
        return self.error


class Bounded(Form):
    """Functions that reach 1. A tail that is below the rounding error of 1 is taken as 0."""

    row_by_row = True

    def entry_error(self, Z: Array) -> Array | float:
        return max(ROUNDING, self.relative_error)


class Waves(Form):
    """Sines and cosines. The error of an angle grows with the number of turns."""

    row_by_row = True

    def __init__(self, basis: Any, X: Table, error: Array, intercept: bool) -> None:
        self.basis = basis
        turns = (error + ROUNDING * np.abs(X.numbers).max(axis=0)) / basis.period_
        self.error = ROUNDING + 2 * np.pi * np.outer(turns, np.arange(1, basis.count + 1)).repeat(2)

    def entry_error(self, Z: Array) -> Array | float:
        return self.error


class CentredPowers(Bounded):
    """The same monomials in u = (x − middle) / half range, which runs from −1 to 1.

    The powers of 2000, …, 2024 are nearly parallel, and the powers of u are not. Without an
    intercept, each monomial keeps one factor of x in place of u, so that it is still 0 at x = 0.
    """

    def __init__(self, basis: Any, X: Table, error: Array, intercept: bool) -> None:
        super().__init__(basis, X, error, intercept)
        low, high = X.numbers.min(axis=0), X.numbers.max(axis=0)
        self.middle, half_range = (high + low) / 2, (high - low) / 2
        self.size = np.where((high == 0) & (low == 0), 1.0, np.maximum(high, -low))
        self.half_range = np.where(is_rounding(half_range, self.middle), self.size, half_range)
        self.powers, self.degree = basis.powers_, int(basis.powers_.max(initial=0))
        # keeps_x[d, j]: whether monomial j keeps a factor of input d
        first_input = (self.powers > 0).argmax(axis=1)
        self.keeps_x = (first_input == np.arange(len(low))[:, None]) & (not intercept)
        self.conversion = self._expanded()

    def columns(self, X: Any) -> Array:
        return checked_design(self.basis, self._monomials, X)

    def _monomials(self, X: Array) -> Array:
        Z = np.ones((len(X), len(self.powers)))
        for d, (x, powers, keeps_x) in enumerate(
            zip(X.T, self.powers.T, self.keeps_x, strict=True)
        ):
            u = (x - self.middle[d]) / self.half_range[d]
            Z *= np.vander(u, self.degree + 1, increasing=True)[:, powers - keeps_x]
            if keeps_x.any():
                Z[:, keeps_x] *= x[:, None] / self.size[d]
        return Z

    def _expanded(self) -> tuple[Array, Array]:
        """Multiply out each column of Z: T holds its coefficients on Φ, and t its constant."""
        M = len(self.powers)
        expansion = np.ones((1 + M, M))
        with np.errstate(all="ignore"):
            for d, (powers, keeps_x) in enumerate(zip(self.powers.T, self.keeps_x, strict=True)):
                # binomial[k, p] is the coefficient of x^k in u^p. The last row, k = −1, is 0.
                binomial = np.zeros((self.degree + 2, self.degree + 1))
                binomial[0, 0] = 1
                for p in range(self.degree):
                    binomial[:, p + 1] = -self.middle[d] * binomial[:, p]
                    binomial[1:, p + 1] += binomial[:-1, p]
                    binomial[:, p + 1] /= self.half_range[d]
                rows = np.append(0, powers)[:, None] - keeps_x
                expansion *= binomial[rows, powers - keeps_x] / np.where(keeps_x, self.size[d], 1)
        T, t = expansion[1:], expansion[0]
        fits_a_float = (np.abs(expansion) < LARGEST_CONVERSION).all()
        if not (fits_a_float and (T.diagonal() > 1 / LARGEST_CONVERSION).all()):
            raise ValueError(
                tr(
                    "The weights of {basis!r} on these inputs are too large or small for a float. "
                    "Use a lower degree, or rescale X to lie near [−1, 1].",
                    basis=self.basis,
                )
            )
        return T, t


class Standardised(Form):
    """The form of the basis inside a `Standardise`. Subtracting a mean does not remove errors."""

    def __init__(self, basis: Any, X: Table, error: Array, intercept: bool) -> None:
        error = (error + ROUNDING * np.abs(basis.mean_)) / basis.scale_
        self.basis = basis
        self.inner = form_of(basis.then_, basis.standardised(X.numbers), intercept, error)
        self.degree = self.inner.degree
        self.conversion = self.inner.conversion

    def columns(self, X: Any) -> Array:
        table = as_table(X).matched_to(self.basis.columns_, self.basis.n_features_in_)
        return self.inner.columns(self.basis.standardised(table.numbers))

    def entry_error(self, Z: Array) -> Array | float:
        return self.inner.entry_error(Z)


class WithIndicators(Form):
    """A `OneHot`, with the form of the basis inside it in place of that basis."""

    def __init__(self, basis: Any, X: Table, error: Array, intercept: bool) -> None:
        self.basis, self.inner = basis, None
        if basis.others_ is None:
            return
        # The indicators of one whole column add up to 1, so they can stand in for an intercept.
        spans_constant = bool(basis.categories_) and not basis.drop_first
        rest = X.without(basis.categories_)
        self.inner = form_of(basis.others_, rest, intercept or spans_constant)
        self.degree = self.inner.degree
        m, M = basis.others_.n_features_out_, basis.n_features_out_
        K = sum(len(known) - basis.drop_first for known in basis.categories_.values())
        shared = 0 if basis.slopes and not basis.drop_first else m
        # Each copy of the inner columns: where it starts, and the indicator that multiplies it.
        own = [(shared + K + k * m, shared + k) for k in range(K * basis.slopes)]
        self.copies = [(slice(j, j + m), k) for j, k in [(0, None)] * bool(shared) + own]
        if self.inner.conversion is not None:
            T, t = self.conversion = np.eye(M), np.zeros(M)
            for columns, indicator in self.copies:
                constants = t if indicator is None else T[indicator]
                T[columns, columns], constants[columns] = self.inner.conversion
            if spans_constant and not intercept:
                T[shared : shared + len(next(iter(basis.categories_.values())))] += t
                t[:] = 0

    def columns(self, X: Any) -> Array:
        return checked_design(self.basis, self._joined, X)

    def _joined(self, X: Table) -> Array:
        rest = self.inner.columns(X.without(self.basis.categories_)) if self.inner else None
        return self.basis.joined(rest, self.basis.codes(X))

    def entry_error(self, Z: Array) -> Array | float:
        errors = np.zeros(Z.shape[1])
        if self.inner:
            for columns, _ in self.copies:
                errors[columns] = self.inner.entry_error(Z[:, columns])
        return errors
