"""The Gaussian posterior of Bayesian regression, from QR in place of (ΦᵀΦ + λI)⁻¹."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.design import Design, Solution
from slimeml.numerics.inputs import Array, as_table, positive
from slimeml.numerics.least_squares import by_qr
from slimeml.numerics.qr import lengths, pivoted_qr
from slimeml.numerics.targets import as_targets

WIDEST = 1e12  # floats cannot follow a posterior that is this many times wider than the noise
SPARE_ROWS = 8  # with fewer to estimate the noise from, a 95% band would cover under 91%
EXACT_FIT = 1e-9  # residuals below this fraction of y's spread show no noise
UNLIKELY = 3.0  # √χ² is this far above √N less than once in 10,000 times
TRUST = 10  # a reader who gives noise_sd may be trying out values, so more surprise is allowed
SETTLED = 1e-6  # the relative change in the two scales at which their search stops
MOST_ROUNDS = 200


@dataclass
class Posterior:
    mean: Solution
    covariance: Array  # of (w, b)
    root: Array  # L, where LLᵀ is the covariance of the weights on [1, Z − centre]
    prior_sd: float
    noise_sd: float

    def Phi_L(self, X: Any) -> Array:
        """ΦL, shape (N, M + 1), where LLᵀ is the covariance."""
        Z = self.mean.form.columns(X)
        return np.column_stack([np.ones(len(Z)), Z - self.mean.centre]) @ self.root


def posterior(
    basis: Any, X: Any, y: Any, *, prior_sd: float | None, noise_sd: float | None
) -> Posterior:
    """The posterior on a fitted basis. If y is None there are no data, and it is the prior."""
    X = as_table(X)
    design = Design(basis, X, np.zeros(1) if y is None else as_targets(y, len(X)), None)
    triangle, M = design.triangle[: 0 if y is None else None], design.M
    R, z = triangle[:, :-1], triangle[:, -1] + design.level * triangle[:, 0]
    # R acts on the weights of [1, Z − centre]. `convert` turns those into (b, w).
    convert = np.eye(M + 1)
    convert[0, 1:] = design.t - design.centre
    convert[1:, 1:] = np.eye(M) if design.T is None else design.T
    R_on_w = R @ np.linalg.inv(convert)

    given = [
        None if value is None else positive(name, value)
        for name, value in [("prior_sd", prior_sd), ("noise_sd", noise_sd)]
    ]
    learnt = _maximise_evidence(design, R, z, convert, *given) if None in given else None
    prior, noise = learnt or [scale or 1.0 for scale in given]

    v, root = _gaussian(R / noise, z / noise, convert / prior)
    if ((np.abs(R) + 1) / noise @ np.abs(root)).max(initial=0) > WIDEST:
        raise ValueError(
            tr(
                "With these inputs, the prior leaves over {widest:g} times as much doubt as the "
                "noise, and floats cannot follow that. Put the basis in Standardise(…), or give a "
                "lower prior_sd.",
                widest=WIDEST,
            )
        )
    # Converting v and its root could cancel digits, so (b, w) is solved for separately.
    mean, L = _gaussian(R_on_w / noise, z / noise, np.eye(M + 1) / prior)
    if None in given and not learnt and y is not None:
        # If the scales are right, this has a χ² distribution with N degrees of freedom.
        surprise = (_residual_length(design, v) / noise) ** 2 + mean @ mean / prior**2
        if surprise > (np.sqrt(len(X)) + UNLIKELY) ** 2 * (1 if noise_sd is None else TRUST):
            raise ValueError(
                tr(
                    "The fit cannot learn its scales, because there are too few rows or no noise, "
                    "and a scale of 1 does not suit these data. Give noise_sd, the usual size of "
                    "the noise in y, and prior_sd, the usual size of a weight."
                )
            )
    solution = design.solution(v[1:], v[0], mean[1:], M, unique=True)
    solution.intercept, L = mean[0], np.roll(L, -1, axis=0)
    return Posterior(solution, L @ L.T, root, prior, noise)


def _gaussian(R: Array, z: Array, prior: Array) -> tuple[Array, Array]:
    """The mean, and the Cholesky factor of the covariance, if −2 ln p = ‖Rv − z‖² + ‖prior·v‖²."""
    Q, upper, order = pivoted_qr(np.concatenate([R, prior]))
    root = np.linalg.inv(upper)[np.argsort(order)]
    mean = np.linalg.solve(upper, z @ Q[: len(z)])[np.argsort(order)]
    # Many roots give one covariance. This one moves smoothly with the data, and so do samples.
    L = np.linalg.qr(root.T).R.T
    return mean, L * np.where(L.diagonal() < 0, -1, 1)


def _maximise_evidence(
    design: Design, R: Array, z: Array, convert: Array, prior_sd: Any, noise_sd: Any
) -> tuple[float, float] | None:
    """Empirical Bayes for each scale that is None, by MacKay's updates (Bishop, PRML, 3.5.2).

    The search starts from least squares, so it does not explain a real signal away as noise.
    The result is None if the data cannot show the scales.
    """
    N, start = len(design.y), by_qr(design, 0.0, 0.0)
    residuals = _residual_length(design, np.append(start.level, start.stable_weights))
    exact = residuals <= EXACT_FIT * lengths(design.y - design.level)
    if N - start.rank < SPARE_ROWS or (exact and noise_sd is None):
        return None
    noise = noise_sd or residuals / (N - start.rank) ** 0.5
    prior = prior_sd or float(lengths(np.append(start.weights, start.intercept))) or noise
    R_on_w, identity = R @ np.linalg.inv(convert), np.eye(len(convert))
    for _ in range(MOST_ROUNDS):
        v, root = _gaussian(R / noise, z / noise, convert / prior)
        w = _gaussian(R_on_w / noise, z / noise, identity / prior)[0]
        effective = np.sum((R / noise @ root) ** 2)  # γ, the number of well-determined weights
        before = prior, noise
        # Data that look like pure noise would send the prior to 0, and leave no doubt about f.
        narrowest = noise / lengths(R_on_w).max()
        prior = prior_sd or max(float(lengths(w) / np.sqrt(effective)), float(narrowest))
        noise = noise_sd or _residual_length(design, v) / float(N - effective) ** 0.5
        if np.allclose((prior, noise), before, rtol=SETTLED, atol=0):
            break
    return prior, noise


def _residual_length(design: Design, v: Array) -> float:
    """√SSE, for weights v on [1, Z − centre]."""
    return float(lengths(design.y - v[0] - (design.Z - design.centre) @ v[1:]))
