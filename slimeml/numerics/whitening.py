"""Whitened columns: mixes of a design's columns that are orthonormal, whatever its units and rank.

A ridge penalty counts as M more rows. The constant column, if there is one, comes last.
"""

from functools import cached_property, partial
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.design import Design, Solution
from slimeml.numerics.inputs import BLOCK, Array, row_blocks
from slimeml.numerics.qr import pivoted_qr

NO_SPREAD = 1e-14  # a smaller share of a column's variance is rounding


class Whitened:
    """Weights u on the columns `Phi` are the weights `to_v @ u` on Z, and `to_w @ u` on Φ."""

    def __init__(self, design: Design, ridge: float = 0.0) -> None:
        self.problem = problem = design.reduced()
        self.design, self.rank, self.ridge = design, problem.rank, ridge
        self.root = np.zeros((design.M + 1, self.rank + 1))  # ridge·‖w‖² = ‖root @ u‖²
        if problem.rank == design.M and ridge == 0:
            self.to_v = np.linalg.inv(problem.R)
            self.to_w = self.to_v if design.T is None else design.T @ self.to_v
        else:
            G = problem.minimum_norm_space()
            Q, upper, order = pivoted_qr(np.concatenate([problem.on_w() @ G, np.sqrt(ridge) * G]))
            fitted, self.root[:-1, :-1] = np.split(Q, [len(problem.R)])
            self.to_w = G[:, order] @ np.linalg.inv(upper)
            self.to_v = np.empty_like(self.to_w)
            for j in range(self.rank):
                self.to_v[:, j] = problem.stable_weights(self.to_w[:, j], fitted[:, j])

        self.mean, self.constant = design.centre, 0.0
        if design.has_intercept:
            first = design.triangle[0]
            self.mean = design.centre + first[1:-1] / first[0]
            self.constant = design.total_weight**-0.5
        self.columns = partial(_whiten, self.to_v, self.mean, self.constant)  # of any rows of Z

    @cached_property
    def Phi(self) -> Array:
        return self.columns(self.design.Z, self.design.block_rows)

    def solution(self, u: Any) -> Solution:
        """The solution with these whitened weights: one vector, or a row for each class."""
        v = self.to_v @ u[..., :-1].T
        level = u[..., -1] * self.constant - (self.mean - self.design.centre) @ v
        unique = self.ridge > 0 or self.rank == self.design.M
        return self.design.solution(v, level, u[..., :-1] @ self.to_w.T, self.rank, unique)

    def solution_for_classes(self, W: Array, b: Array) -> Solution:
        """The same, from K classes' weights and intercepts. Only their differences matter."""
        u = np.column_stack([W, b / self.constant])
        return self.solution(u[1] - u[0] if len(u) == 2 else u - u.mean(axis=0))


def _whiten(to_v: Array, mean: Array, constant: float, Z: Array, size: int = BLOCK) -> Array:
    """Shape (N, rank + 1), stored column by column. With no intercept, the last column is 0."""
    columns = np.empty((to_v.shape[1] + 1, len(Z)))
    for rows in row_blocks(len(Z), size):
        np.matmul(to_v.T, (Z[rows] - mean).T, out=columns[:-1, rows])
    columns[-1] = constant
    return columns.T


def shared_covariance(deviations: Array, degrees_of_freedom: int) -> Array:
    """The covariance of whitened columns about their classes' means, if it has an inverse."""
    scatter = deviations.T @ deviations
    if degrees_of_freedom < 1 or np.linalg.eigvalsh(scatter).min(initial=1) < NO_SPREAD:
        raise ValueError(
            tr(
                "In some direction, the rows of each class do not vary at all, so no Gaussian "
                "fits them. Add rows, use fewer columns, or use LogisticRegression with a ridge."
            )
        )
    return scatter / degrees_of_freedom


def whitened(basis: Any, X: Any) -> Whitened:
    """The whitened columns of a fitted basis on the table X, with an intercept."""
    return Whitened(Design(basis, X, np.zeros(len(X)), None))
