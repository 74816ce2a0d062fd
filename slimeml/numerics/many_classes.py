"""Newton's method for many classes and columns, without the Hessian H (Newton-CG).

H has (KM)² entries, but a product Hv costs only as much as a gradient. So conjugate gradients solve
for each step. Their preconditioner is H's diagonal blocks: an M × M matrix for each class. Damping
(Levenberg–Marquardt) keeps the first steps short, and fades as steps succeed.

This can overlook a direction in which the loss is almost flat. So where there may be one, the
search ends as "stalled", and not as "converged".

Here W has a row for each class, and the scores and the probabilities P have shape (K, N).
"""

from collections.abc import Callable

import numpy as np

from slimeml.numerics.inputs import Array
from slimeml.numerics.newton import (
    ALL_CORRECT,
    NO_PROGRESS,
    Objective,
    Outcome,
    Search,
    contrasts,
)
from slimeml.numerics.progress import progress, report_step

MANY_WEIGHTS = 100  # with fewer, the whole Hessian is as fast
MOST_STEPS = 100
SETTLED = 1e-4  # the search ends when two steps move no score that matters by this much
NEGLIGIBLE = 1e-11  # a score with a smaller probability does not matter
LEAST_DAMPING = 1e-13  # far below that, or the last scores to fall would creep
CURVED = 1e-7  # no direction is flat if the ridge's curvature, or every probability, is above this
FIRST_REACH = 8.0  # the damping keeps the first step from moving a score by much more than this
LONGEST = 16  # times Newton's step
ROUGH, FINE = 3e-2, 1e-5  # the share of the squared residual that a step leaves, and the last step
STALE = 12  # after more products than this in one step, the blocks are made again


@progress()
def newton_cg(objective: Objective) -> Search:
    """Minimise the objective of more than two classes."""
    white, K, penalty = objective.white, objective.K, objective.penalty
    Phi, weights, own = white.Phi, objective.sample_weight, (objective.y, np.arange(len(white.Phi)))
    targets = weights * (objective.y == np.arange(K)[:, None])
    budget = 10 + K * Phi.shape[1] // 6  # so many products cost about as much as the Hessian
    enough = 0 if white.ridge else ALL_CORRECT * objective.lightest

    def evaluate(W: Array) -> tuple[float, Array]:
        P = objective.activation((W @ Phi.T).T).T
        with np.errstate(divide="ignore"):
            return np.vdot(W @ penalty, W) / 2 - weights @ np.log(P[own]), P

    def moves(V: Array) -> Array:
        """How ln P changes with the weights, along V."""
        change = V @ Phi.T
        change -= np.einsum("kn,kn->n", P, change)
        return change

    def hessian_times(V: Array) -> Array:
        return (weighted * moves(V)) @ Phi + V @ added

    def finish(outcome: Outcome) -> Search:
        return Search((contrasts(K).T @ W).ravel(), steps + 1, outcome)

    W = objective.weights(objective.start())
    (J, P), products, reach, settled = evaluate(W), 0, FIRST_REACH, False
    for steps in range(MOST_STEPS):
        report_step(steps, J)
        weighted = weights * P
        gradient = (weighted - targets) @ Phi + W @ penalty
        damping = max(np.abs(gradient @ Phi.T).max() / reach, LEAST_DAMPING)
        added = penalty + damping * np.eye(len(penalty))
        if steps == 0 or settled or products > STALE:
            roots = _inverse_roots_of_blocks(Phi, weighted * (1 - P), added)
        share = FINE if settled else ROUGH
        step, products = _conjugate_gradients(hessian_times, roots, gradient, share, budget)
        if products == budget:
            break
        was_settled, settled = settled, np.abs(moves(step) * (P > NEGLIGIBLE)).max() < SETTLED
        length, J, P = _line_search(evaluate, W, J, step, enough)
        W, reach = W - length * step, 3 * reach if length >= 1 else max(reach * length / 3, 1)
        if enough > J:
            return finish("separated")
        if was_settled and settled:
            least_penalty = np.linalg.eigvalsh(penalty[:-1, :-1]).min()
            return finish("converged" if max(least_penalty, P.min()) > CURVED else "stalled")
    return finish("unfinished")


def _inverse_roots_of_blocks(Phi: Array, curvatures: Array, added: Array) -> Array:
    """L⁻¹ for each class, where LLᵀ is that class's block of H."""
    scaled = (Phi.T * roots for roots in np.sqrt(curvatures))
    return np.linalg.inv(np.linalg.cholesky(np.array([A @ A.T for A in scaled]) + added))


def _conjugate_gradients(
    times: Callable[[Array], Array], roots: Array, gradient: Array, share: float, budget: int
) -> tuple[Array, int]:
    """Roughly H⁻¹∇J, with rows that add up to 0; and the number of products that it took."""
    step, direction = np.zeros((2, *gradient.shape))
    residual, size = gradient, np.inf
    for products in range(budget):
        steepest = (roots.mT @ (roots @ residual[:, :, None]))[:, :, 0]
        steepest -= steepest.mean(axis=0)
        size, last_size = np.vdot(residual, steepest), size
        if products == 0:
            goal = max(share * size, 0)
        if size <= goal:
            return step, products
        direction = steepest + size / last_size * direction
        product = times(direction)
        length = size / np.vdot(direction, product)
        step, residual = step + length * direction, residual - length * product
    return step, budget


def _line_search(
    evaluate: Callable[[Array], tuple[float, Array]], W: Array, J: float, step: Array, enough: float
) -> tuple[float, float, Array]:
    """The step's length, and the next J and P. Halve it until J does not rise, or double it.

    Doubling helps weights that run away, since Newton's step moves their scores by only 1.
    """
    length, rounding = 1.0, NO_PROGRESS * J
    while (best := evaluate(W - length * step))[0] > J + rounding:
        length /= 2
    while 1 <= length < LONGEST and enough < best[0] < J - rounding:
        longer = evaluate(W - 2 * length * step)
        if not longer[0] < best[0] - rounding:
            break
        length, best = 2 * length, longer
    return length, *best
