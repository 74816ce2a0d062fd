"""A design matrix made ready for a solver, and the solution that comes back.

The solvers work on Z − centre, where Z is the stable form of Φ (see stable.py). Their weights v
belong to Z, and w = Tv are the weights on Φ that the reader sees. Rank is decided on Z, in a way
that ignores units. Penalties, and "the smallest weights", are about w.
"""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import BLOCK, EPSILON, ROUNDING, Array, Table, row_blocks
from slimeml.numerics.qr import independent_columns, lengths, penalised, pivoted_qr, row_space
from slimeml.numerics.stable import Form, form_of

ONE_THREAD = 2**18  # OpenBLAS shares a longer product with a second core, and may wait for it
WELL_CONDITIONED = 1e2  # below this condition number, the Gram matrix loses at most two digits
QR_ERROR = 1024 * EPSILON  # a generous bound on a factorisation's error, over a column's length
SMALLEST_SQUARE = 1e-200  # a sum of squares below this may have lost terms to underflow
CANCELLATION = 1e-11  # the relative error in the fitted values that converting weights may cause


@dataclass
class Solution:
    """Fitted weights. With K classes, `stable_weights` has shape (M, K) and `level` (K,)."""

    form: Form
    centre: Array
    stable_weights: Array  # v
    level: Any  # the score at the centre
    weights: Array  # w, with a row for each class
    intercept: Any
    known_rank: int | None
    size: int  # the number of columns, with the constant one
    unique: bool = True
    steps: int = 0
    separated: bool = False
    penalised: bool = False
    training: Any = ()  # X, y and the sample weights, for standard errors. Not copies
    textbook: dict[bytes, Any] = field(default_factory=dict)  # the parts of those, by the weights

    @property
    def has_intercept(self) -> bool:
        return self.size > len(self.centre)

    @property
    def rank(self) -> int:
        """With the constant column. If the solver did not need it, it is found now."""
        if self.known_rank is None:
            X, y, sample_weight = self.training
            design = Design(self.form.basis, X, y, sample_weight, self.has_intercept)
            self.known_rank = design.reduced().rank + self.has_intercept
        return self.known_rank

    @property
    def w(self) -> Array:
        return self.weights + 0.0  # a copy, which the reader may change, and with no −0

    @property
    def b(self) -> Any:
        return self.intercept + 0.0 if np.ndim(self.intercept) else float(self.intercept)

    def scores(self, X: Any, w: Any, b: Any) -> Array:
        """Φw + b. For the fitted w and b it is taken from Z, since the terms of Φw may cancel."""
        if np.array_equal(w, self.weights) and np.array_equal(b, self.intercept):
            Z = self.form.columns(X)
            blocks = (Z[rows] - self.centre for rows in row_blocks(len(Z)))
            return np.concatenate([block @ self.stable_weights for block in blocks]) + self.level
        if (np.shape(w), np.size(b)) != (self.weights.shape, np.size(self.intercept)):
            raise ValueError(
                tr(
                    "coef_ needs shape {w_needs} and intercept_ needs shape {b_needs}, but they "
                    "have {w_has} and {b_has}.",
                    w_needs=self.weights.shape,
                    b_needs=np.shape(self.intercept),
                    w_has=np.shape(w),
                    b_has=np.shape(b),
                )
            )
        return self.form.basis.transform(X) @ np.transpose(w) + np.ravel(b)

    def remarks(self) -> list[str]:
        """What a printed model says about its weights."""
        remarks = []
        if not self.unique:
            remarks.append(
                tr(
                    "rank {rank} of {size}: the solution is not unique, and coef_ is the smallest "
                    "one",
                    rank=self.rank,
                    size=self.size,
                )
            )
        if self.separated:
            remarks.append(tr("separation: no finite weights are best"))
        return remarks


def all_weights(model: Any) -> Array:
    """A fitted model's `coef_` and then its `intercept_`, in a row for each class."""
    return np.column_stack([np.atleast_2d(model.coef_), np.atleast_1d(model.intercept_)])


class Design:
    """The matrix A = [1, Z − centre, y − level], each row times the root of its sample weight.

    Without an intercept there is no column of ones, and nothing is subtracted.
    """

    T: Array | None
    t: Array
    centre: Array
    block_rows = BLOCK

    def __init__(
        self, basis: Any, X: Table, y: Array, sample_weight: Array | None, intercept: bool = True
    ) -> None:
        self.form, self.has_intercept = form_of(basis, X, intercept), intercept
        self.Z, self.y, self.sample_weight = self.form.columns(X), y, sample_weight
        N, self.M = self.Z.shape
        self.T, self.t = self.form.conversion or (None, np.zeros(self.M))
        self.total_weight = N if sample_weight is None else sample_weight.sum()
        self.centre, self.level = self._middle() if intercept else (np.zeros(self.M), 0.0)

    def _middle(self) -> tuple[Array, float]:
        """The mean of a sample of the rows. Measured from there, large offsets cost no digits."""
        rows: Any = slice(None, None, 1 + len(self.Z) // BLOCK)
        if self.sample_weight is not None:
            quantiles = (np.arange(BLOCK) + 0.5) / BLOCK * self.total_weight
            rows = np.searchsorted(np.cumsum(self.sample_weight), quantiles)
        Z, y = self.Z[rows], self.y[rows]  # the first row is taken out, so a constant is exact
        return Z[0] + (Z - Z[0]).sum(axis=0) / len(Z), float(y[0] + (y - y[0]).sum() / len(y))

    def sample(self, stride: int) -> "Design":
        """One row at random from each `stride` rows. It counts for them all."""
        starts = np.arange(0, len(self.Z) - stride + 1, stride)
        rows = starts + np.random.default_rng(0).integers(stride, size=len(starts))
        weights = np.ones(len(rows)) if self.sample_weight is None else self.sample_weight[rows]
        part = copy.copy(self)
        part.Z, part.y = self.Z[rows], self.y[rows]
        part.sample_weight = weights * (self.total_weight / weights.sum())
        if (rows_alone := ONE_THREAD // (self.M + 2) ** 2) >= BLOCK // 8:
            part.block_rows = min(rows_alone, BLOCK, len(rows))
        for factorisation in ("gram", "condition", "triangle"):
            vars(part).pop(factorisation, None)
        return part

    def blocks(self, order: Literal["C", "F"] | None = None) -> Iterator[Array]:
        """The rows of A, a block at a time. Each is written over the last."""
        Z, size = self.Z, min(len(self.Z), max(self.block_rows, 4 * self.M))
        space = np.empty((size, self.M + 2), order=order or ("F" if Z.flags.fnc else "C"))
        shift = np.empty_like(space)
        shift[:] = np.concatenate([[0], self.centre, [self.level]])
        for start in range(0, len(Z), size):
            rows, block = slice(start, start + size), space[: len(Z) - start]
            block[:, 0], block[:, 1:-1], block[:, -1] = 1, Z[rows], self.y[rows]
            block -= shift[: len(block)]
            if self.sample_weight is not None:
                block *= np.sqrt(self.sample_weight[rows, None])
            yield block if self.has_intercept else block[:, 1:]

    @cached_property
    def gram(self) -> Array:
        """AᵀA."""
        with np.errstate(all="ignore"):
            return np.asarray(sum(block.T @ block for block in self.blocks()))

    @cached_property
    def condition(self) -> float:
        """The condition number of ΦᵀΦ with unit columns. It is infinite if Φ may lack full rank."""
        if not 0 < self.M < len(self.Z):
            return np.inf
        gram = self.gram[:-1, :-1]
        if not (np.isfinite(self.gram).all() and gram.diagonal().min() > SMALLEST_SQUARE):
            return np.inf
        norms = np.sqrt(gram.diagonal())
        eigenvalues = np.linalg.eigvalsh(gram / norms / norms[:, None])
        relative_noise = (self.noise(norms[-self.M :]) / norms[-self.M :]).max()
        return eigenvalues[-1] / eigenvalues[0] if eigenvalues[0] > relative_noise**2 else np.inf

    @cached_property
    def triangle(self) -> Array:
        """The R of A = QR, without its last row. It has the same least-squares solutions as A."""
        if len(self.Z) >= self.block_rows and self.condition < WELL_CONDITIONED:  # faster than QR
            lower = np.linalg.cholesky(self.gram[:-1, :-1])
            return np.column_stack([lower.T, np.linalg.solve(lower, self.gram[:-1, -1])])
        R: Any = None
        for block in self.blocks("F"):  # LAPACK works down the columns
            if R is not None:
                block = np.concatenate([R.T, block.T], axis=1).T
            R = np.linalg.qr(block, mode="r")[: block.shape[1] - 1]
        return R

    def centred(self, reduce: bool) -> tuple[Array, Array, Array]:
        """Z and y less their means, as in A or else reduced to its triangle; and those means."""
        first = int(self.has_intercept)
        if reduce:
            top, rest = self.triangle[0], self.triangle[first:, first:]
            return rest[:, :-1], rest[:, -1], top[1:] / top[0] if first else np.zeros(self.M + 1)
        A, z = self.Z - self.centre, self.y - self.level
        weights = np.ones(len(z)) if self.sample_weight is None else self.sample_weight
        means = first * np.append(weights @ A, weights @ z) / self.total_weight
        A -= means[:-1]
        if self.sample_weight is not None:
            A *= np.sqrt(weights[:, None])
        return A, np.sqrt(weights) * (z - means[-1]), means

    def reduced(self) -> "Reduced":
        """The triangle without the intercept."""
        first = int(self.has_intercept)
        R, z = self.triangle[first:, first:-1], self.triangle[first:, -1]
        noise = self.noise(lengths(R))
        return Reduced(np.where(lengths(R) > noise, R, 0.0), z, noise, self.T)

    def noise(self, column_lengths: Array) -> Array:
        """How far rounding may have moved each column: in the data, and in a factorisation."""
        entry = np.maximum(ROUNDING * np.abs(self.centre), self.form.entry_error(self.Z))
        noise = np.sqrt(self.total_weight) * entry + QR_ERROR * column_lengths
        return np.maximum(noise, 1e-300)  # it is divided by

    def solution(self, v: Array, level: Any, w: Array, rank: int | None, unique: bool) -> Solution:
        """The solution whose scores are (Z − centre)v + level. `rank` is without the constant."""
        b, one = level + (self.t - self.centre) @ v, int(self.has_intercept)
        rank = None if rank is None else rank + one
        return Solution(self.form, self.centre, v, level, w, b, rank, self.M + one, unique)


def inverse_conversion(T: Array) -> Array:
    """T⁻¹, by back substitution. T is triangular, except for a corner that `OneHot` may fill."""
    inverse = np.linalg.inv(np.triu(T))
    return inverse - np.tril(T, -1) @ inverse


class Reduced:
    """The small problem that is left of a design: SSE = ‖Rv − z‖² + a constant, with w = Tv."""

    def __init__(self, R: Array, z: Array, noise: Array, T: Array | None = None) -> None:
        self.R, self.z, self.noise, self.T = R, z, noise, T
        self.independent = independent_columns(R, noise, T)
        self.rank, self.M = len(self.independent), R.shape[1]

    @cached_property
    def T_inverse(self) -> Array:
        return np.eye(self.M) if self.T is None else inverse_conversion(self.T)

    def on_w(self) -> Array:
        """RT⁻¹, which makes the fitted values from w."""
        return self.R if self.T is None else self.R @ self.T_inverse

    def minimum_norm_space(self) -> Array:
        """G, shape (M, rank): of all the w that give the same fit, the smallest is some Gc."""
        if self.rank == self.M:
            return np.eye(self.M)
        G = row_space(self.R, self.noise, self.independent)
        return G if self.T is None else pivoted_qr(self.T_inverse.T @ G)[0]

    def stable_weights(self, w: Array, fitted: Array) -> Array:
        """v = T⁻¹w. If that sum cancels, as with powers of years, v comes from Rv = fitted."""
        if self.T is None:
            return w
        R, v = self.R, self.T_inverse @ w
        error = EPSILON * lengths(R) @ (np.abs(self.T_inverse) @ np.abs(w))
        if error > CANCELLATION * lengths(fitted):
            v[self.independent] = 0
            Q, upper = np.linalg.qr(R[:, self.independent])
            v[self.independent] = np.linalg.solve(upper, (fitted - R @ v) @ Q)
        return v

    def ridge_weights(self, ridge: float) -> tuple[Array, Array]:
        """The v and w that minimise ‖Rv − z‖² + ridge·‖w‖². In a tie, the smallest w."""
        if self.rank == self.M and ridge == 0:
            v = np.linalg.solve(self.R, self.z)
            return v, v if self.T is None else self.T @ v
        G = self.minimum_norm_space()
        c, fitted = penalised(self.on_w() @ G, self.z, np.sqrt(ridge) * G)
        return self.stable_weights(G @ c, fitted), G @ c
