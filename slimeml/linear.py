"""Linear regression, fitted by least squares (lessons 01, 02 and 06).

Φ (Phi) is the design matrix. In lesson 02 it is X with a column of ones. In lesson 06, a basis
makes its other columns from X.
"""

from typing import Any, Self

import numpy as np

from slimeml import inference
from slimeml.model import Basis, Regressor, fitted_copy
from slimeml.numerics.inputs import Array, as_table
from slimeml.numerics.least_squares import least_squares


def normal_equation(PhiT_Phi: Array, PhiT_y: Array, ridge: float, I0: Array) -> Array:
    """Solve (ΦᵀΦ + λI₀)w = Φᵀy, where λ is `ridge`. I₀ is the identity, with a 0 for b."""
    return np.linalg.solve(PhiT_Phi + ridge * I0, PhiT_y)


class LinearRegression(Regressor):
    """Finds the weights w and the intercept b with the smallest

        J = SSE + ridge·Σwⱼ² + lasso·Σ|wⱼ|.

    Both penalties are 0 unless you set them: ridge is in lesson 02, and lasso in lesson 10.
    With `intercept=False`, b stays 0.

    After `fit`, `coef_` is w and `intercept_` is b. If many w fit equally well, `coef_` is the
    smallest. `rank_` is the rank of Φ.
    """

    def __init__(
        self,
        basis: Basis | None = None,
        *,
        ridge: float = 0.0,
        lasso: float = 0.0,
        intercept: bool = True,
    ) -> None:
        self.basis = basis
        self.ridge = ridge
        self.lasso = lasso
        self.intercept = intercept

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn w and b from the inputs X, shape (N, D) or (N,), and the labels y, shape (N,).

        `sample_weight` can say how many times each row counts in the SSE (lesson 14).
        """
        X = as_table(X)  # a list, an array or a DataFrame
        basis = fitted_copy(self.basis, X)  # with no basis, the columns of X stay as they are
        # This makes Φ and calls normal_equation. If Φ does not have full rank, or nearly does
        # not, that equation is not safe. Then it finds the same minimum in a more careful way.
        solution = least_squares(
            normal_equation, basis, X, y, sample_weight, self.ridge, self.lasso, self.intercept
        )
        self.basis_, self.solution_ = basis, solution
        self.coef_, self.intercept_ = solution.w, solution.b
        return self

    @property
    def rank_(self) -> int:
        return self.solution_.rank

    def predict(self, X: Any) -> Array:
        """f(x) = Σ wⱼφⱼ(x) + b for each row of X, shape (N,)."""
        # This is basis_.transform(X) @ coef_ + intercept_, with smaller rounding errors.
        return self.solution_.scores(X, w=self.coef_, b=self.intercept_)

    # Three more methods are written in inference.py. Lessons 13 and 14 explain them.
    summary = inference.summary
    interval = inference.interval
    diagnostics = inference.diagnostics
