"""Newton's method, w ← w − H⁻¹∇J, for the log loss of two or more classes.

It works on whitened columns, so its thresholds do not depend on the units or the rank of the data.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from slimeml.numerics.design import Solution
from slimeml.numerics.inputs import BLOCK, EPSILON, Array, row_blocks
from slimeml.numerics.progress import progress, report_step
from slimeml.numerics.whitening import Whitened

Derivatives = Callable[[Array, Array, Array, Array], tuple[Any, ...]]
Formulas = tuple[Callable[[Array], Array], Derivatives]  # the sigmoid or softmax comes first
Outcome = Literal["converged", "separated", "stalled", "unfinished"]

MOST_STEPS = 200  # with no ridge, only weights that grow without end need so many
DAMPING = 1e-14  # added to H's diagonal, so that it has an inverse
FLAT = 1e-10  # a curvature below this is too near to rounding for a small step to prove anything
CONVERGED = 1e-4  # after a step that moves no score by this much, the error is about its square
NO_STEP = 1e-13  # a step this short is rounding. Ignoring it keeps XOR's weights at exactly 0
NO_PROGRESS = 1e-12  # a smaller change in J is lost in rounding
SLOW = 0.7  # if the Newton decrement keeps more of its size in a step, H has lost too many digits
GRADIENT_ERROR = 16 * EPSILON  # a smaller slope is rounding
ALL_CORRECT = 0.01  # below this loss, every row gives its own class more than 0.99


class Search(NamedTuple):
    u: Array
    steps: int
    outcome: Outcome


class Objective:
    """The penalised loss of K classes, as a function of K − 1 sets of whitened weights, in one row.

    Two classes need one set. Softmax ignores a shift of all K sets, so we make them add up to 0.
    """

    def __init__(self, formulas: Formulas, white: Whitened, K: int) -> None:
        self.activation, self.derivatives = formulas
        self.white, self.y, self.K = white, white.design.y, K
        given = white.design.sample_weight
        self.sample_weight = np.ones(len(self.y)) if given is None else given
        self.penalty = 2 * white.root.T @ white.root  # the ridge's Hessian, for one set of weights

    def weights(self, u: Array) -> Array:
        """As `derivatives` takes them: one vector for two classes, or a row for each of K."""
        return u if self.K == 2 else contrasts(self.K) @ u.reshape(self.K - 1, -1)

    def __call__(self, u: Array) -> tuple[float, Array, Array]:
        """J, its gradient and its Hessian."""
        w, Phi = self.weights(u), self.white.Phi
        parts = (
            self.derivatives(w, Phi[rows], self.y[rows], self.sample_weight[rows])
            for rows in row_blocks(len(Phi), self.white.design.block_rows)
        )
        J, gradient, hessian = next(parts)
        for part in parts:
            J, gradient, hessian = J + part[0], gradient + part[1], hessian + part[2]
        if self.K > 2:  # the chain rule, from the K sets of weights to u
            C = contrasts(self.K)
            gradient = (C.T @ gradient).ravel()
            rows_done = (C.T @ hessian.reshape(self.K, -1)).reshape(len(u), *w.shape)
            hessian = (C.T @ rows_done).reshape(len(u), len(u))
        if self.white.ridge:
            for weights in row_blocks(len(u), len(self.penalty)):
                penalised = self.white.root @ u[weights]
                J += penalised @ penalised
                gradient[weights] += 2 * penalised @ self.white.root
                hessian[weights, weights] += self.penalty
        return J, gradient, hessian

    def solution(self, search: Search) -> Solution:
        return replace(self.white.solution(self.weights(search.u)), steps=search.steps)

    def start(self) -> Array:
        """The best intercepts, with all other weights 0."""
        counts = np.maximum(np.bincount(self.y, self.sample_weight, self.K), self.lightest / 2)
        u = np.zeros((self.K - 1, self.white.rank + 1))
        u[:, -1] = np.log(counts / counts[0]) @ contrasts(self.K) / self.white.constant
        return u.ravel()

    @cached_property
    def lightest(self) -> float:
        """The smallest sample weight, which is the unit of the thresholds on J."""
        return float(self.sample_weight.min())

    def step_by_qr(self, u: Array, J: float, gradient: Array) -> Array:
        """H⁻¹∇J from a root of H, which keeps the digits that H has lost by squaring."""
        scores = self.white.Phi @ self.weights(u).T
        P = self.activation(np.column_stack([-scores, scores]) if self.K == 2 else scores)
        weighted = self.white.Phi * np.sqrt(self.sample_weight[:, None])
        root = np.kron(np.eye(self.K - 1), np.sqrt(2) * self.white.root)
        R = hessian_root(P, weighted, root, contrasts(self.K))
        _, roots, directions = np.linalg.svd(R)
        slopes = directions @ gradient
        slopes[np.abs(slopes) < GRADIENT_ERROR * np.sqrt(self.lightest + J)] = 0
        return slopes / (roots**2 + DAMPING**2) @ directions


@progress()
def newton(objective: Objective, begun: Search | None = None) -> Search:
    """Minimise the objective. A step that would raise J is halved (a backtracking line search)."""
    white = objective.white
    u, first = (begun.u, begun.steps) if begun else (objective.start(), 0)
    negligible, damping = NO_PROGRESS * objective.lightest, DAMPING * np.eye(len(u))

    (J, gradient, hessian), decrement = objective(u), np.inf
    for steps in range(first, first + MOST_STEPS):
        report_step(steps, J)
        inverse = np.linalg.inv(hessian + damping)
        step = inverse @ gradient
        last_decrement, decrement = decrement, float(gradient @ step)  # twice J's expected fall
        flat = np.abs(inverse).max() > 1 / FLAT
        if not flat and (typical_move := np.linalg.norm(step) * white.constant) < CONVERGED:
            if typical_move < NO_STEP:
                return Search(u, steps, "converged")
            if np.abs(objective.weights(step) @ white.Phi.T).max() < CONVERGED:
                return Search(u - step, steps + 1, "converged")
        if flat and abs(decrement) < negligible:
            return Search(u, steps, "stalled")
        if flat and not 0 < decrement < SLOW * last_decrement:
            step = objective.step_by_qr(u, J, gradient)
        if steps == 0:  # this step is least squares. Stretched, it is near Fisher's discriminant
            step /= max(1 - decrement / (white.design.total_weight * (objective.K - 1)), 0.25)

        while (after := objective(u - step))[0] > J + negligible + NO_PROGRESS * J:
            step /= 2
        if flat and gradient @ step < negligible:
            return Search(u, steps, "stalled")
        u, (J, gradient, hessian) = u - step, after
        if not white.ridge and ALL_CORRECT * objective.lightest > J:
            return Search(u, steps + 1, "separated")
    return Search(u, first + MOST_STEPS, "unfinished" if white.ridge else "separated")


@cache
def contrasts(K: int) -> Array:
    """Shape (K, K − 1): it makes the K classes' scores from K − 1 sets of weights."""
    return np.array([[0.0], [1.0]]) if K == 2 else np.linalg.qr(np.eye(K) - 1 / K)[0][:, :-1]


def hessian_root(P: Array, Phi: Array, R: Array, coding: Array) -> Array:
    """A triangle whose square is RᵀR plus the Hessian at the probabilities P, shape (N, K).

    It comes from the QR factorisation of the rows √pₖ (eₖ − p) ⊗ φ, one for each example and class.
    `coding`, shape (K, K − 1), makes the classes' scores from the sets of weights.
    """
    K = P.shape[1]
    for rows in np.array_split(np.arange(len(P)), 1 + P.size // max(BLOCK, 2 * R.shape[1])):
        p = P[rows]
        spread = np.sqrt(p)[:, :, None] * (np.eye(K) - p[:, None, :]) @ coding
        block = (spread[..., None] * Phi[rows, None, None, :]).reshape(-1, R.shape[1])
        R = np.asarray(np.linalg.qr(np.concatenate([R, block]), mode="r"))
    return R
