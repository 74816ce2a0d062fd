"""Bayesian linear regression: a distribution over the weights, not one best guess (lesson 11)."""

from typing import Any, Self

import numpy as np

from slimeml.bases import Polynomial
from slimeml.languages import tr
from slimeml.model import Basis, Regressor, fitted_copy
from slimeml.numerics.inputs import Array, Table, whole_number
from slimeml.numerics.posterior import posterior


class BayesianRegression(Regressor):
    """y = wᵀφ(x) + b + noise, with Gaussian noise and a Gaussian prior on the weights.

    The intercept b is the weight of a last column of ones in Φ. Every weight, b too, has a prior
    with mean 0 and standard deviation `prior_sd`. The noise has standard deviation `noise_sd`.
    If you leave one of them out, `fit` chooses the value that makes the data most probable. With
    too few rows for that, it tries 1. `prior_sd_` and `noise_sd_` are the values that it used.
    """

    def __init__(
        self,
        basis: Basis | None = None,
        *,
        prior_sd: float | None = None,
        noise_sd: float | None = None,
    ) -> None:
        self.basis = basis
        self.prior_sd = prior_sd
        self.noise_sd = noise_sd

    def fit(self, X: Any, y: Any) -> Self:
        """Find the posterior, a Gaussian with covariance S and mean m:

            S = (ΦᵀΦ / noise_sd² + I / prior_sd²)⁻¹        m = SΦᵀy / noise_sd²

        X has shape (N, D) or (N,), and y has shape (N,). `fit([], [])` gives the prior.
        """
        if np.asarray(y).size == 0 == np.asarray(X).size:
            X, y = _stand_in(self.basis, X), None
        basis = fitted_copy(self.basis, X)
        belief = posterior(basis, X, y, prior_sd=self.prior_sd, noise_sd=self.noise_sd)
        self.basis_, self.solution_, self.posterior_ = basis, belief.mean, belief
        self.coef_, self.intercept_ = belief.mean.w, belief.mean.b
        self.prior_sd_, self.noise_sd_ = belief.prior_sd, belief.noise_sd
        return self

    @property
    def mean_(self) -> Array:
        """m, shape (M + 1,): `coef_` and then `intercept_`."""
        return np.append(self.coef_, self.intercept_)

    @property
    def covariance_(self) -> Array:
        """S, shape (M + 1, M + 1), with the intercept last."""
        return self.posterior_.covariance.copy()

    def predict(self, X: Any) -> Array:
        """The mean prediction φ(x)ᵀm, shape (N,)."""
        return self.solution_.scores(X, w=self.coef_, b=self.intercept_)

    def predict_sd(self, X: Any, *, noise: bool = True) -> Array:
        """√(φ(x)ᵀSφ(x) + noise_sd²), shape (N,). With noise=False, only the doubt about f(x)."""
        variance = np.sum(self.posterior_.Phi_L(X) ** 2, axis=1)  # S = LLᵀ
        return np.sqrt(variance + self.noise_sd_**2 if noise else variance)

    def sample(self, X: Any, count: int = 5, *, seed: int = 0) -> Array:
        """Curves whose weights are drawn from the posterior, one in each column: shape (N, count).

        The weights are m + Lε, where ε is standard Gaussian noise. One seed gives the same ε for
        any data, so the curves move smoothly when the data move.
        """
        Phi_L = self.posterior_.Phi_L(X)
        shape = whole_number("count", count, least=0), Phi_L.shape[1]
        epsilon = np.random.default_rng(seed).standard_normal(shape)
        return self.predict(X)[:, None] + Phi_L @ epsilon.T


def _stand_in(basis: Basis | None, X: Any) -> Table:
    """A row of zeros in place of an empty X, for a basis that only needs to count the columns."""
    centres, period = getattr(basis, "centres", None), getattr(basis, "period", None)
    if centres is None and period is None and not isinstance(basis, Polynomial | None):
        raise ValueError(
            tr(
                "X is empty, but {basis!r} is placed by the data. To see the prior, give its "
                "centres=[…], or the period of a Fourier basis.",
                basis=basis,
            )
        )
    D = max(np.shape(rows)[1] if np.ndim(rows) == 2 else 1 for rows in (X, np.array(centres)))
    return Table(np.zeros((1, D)), names=list(X.columns) if hasattr(X, "columns") else None)
