"""Least squares: by the normal equation where that is accurate, and by QR where it is not."""

from collections.abc import Callable
from typing import Any

import numpy as np

from slimeml.numerics.design import WELL_CONDITIONED, Design, Solution, inverse_conversion
from slimeml.numerics.inputs import BLOCK, Array, Table, non_negative, true_or_false
from slimeml.numerics.lasso import lasso_weights
from slimeml.numerics.targets import as_sample_weight, as_targets
from slimeml.numerics.wide_lasso import wide_lasso

REFINABLE = 1e6  # up to this condition number of ΦᵀΦ, one refinement is as accurate as QR
MANY_COLUMNS = 16  # with fewer, the lasso is quick enough one column at a time
LONG = 20  # with so many rows for each column, it pays to reduce the rows to a triangle first


def least_squares(
    normal_equation: Callable[..., Array],
    basis: Any,
    X: Table,
    y: Any,
    sample_weight: Any,
    ridge: float,
    lasso: float,
    intercept: bool,
) -> Solution:
    """Minimise SSE + ridge·‖w‖² + lasso·‖w‖₁ on a fitted basis. b is never penalised."""
    ridge, lasso = non_negative("ridge", ridge), non_negative("lasso", lasso)
    y, sample_weight = as_targets(y, len(X)), as_sample_weight(sample_weight, len(X))
    design = Design(basis, X, y, sample_weight, true_or_false("intercept", intercept))
    plain_penalty = not lasso and (design.T is None or not ridge)
    if plain_penalty and design.condition < REFINABLE:
        solution = by_normal_equation(normal_equation, design, ridge)
    else:
        is_wide = lasso and design.M >= MANY_COLUMNS
        solution = (is_wide and by_wide_lasso(design, ridge, lasso)) or by_qr(design, ridge, lasso)
    solution.penalised, solution.training = bool(ridge or lasso), (X, y, sample_weight)
    return solution


def by_normal_equation(
    normal_equation: Callable[..., Array], design: Design, ridge: float
) -> Solution:
    """The intercept is the first unknown here."""
    PhiT_Phi, PhiT_y = design.gram[:-1, :-1], design.gram[:-1, -1]
    is_penalised = np.array([0] * design.has_intercept + [1] * design.M)
    scale = np.sqrt(PhiT_Phi.diagonal() + ridge * is_penalised)  # equilibration: a unit diagonal
    scaled, I0 = PhiT_Phi / scale / scale[:, None], np.diag(is_penalised / scale**2)

    def solve(right: Array) -> Array:
        return normal_equation(scaled, right / scale, ridge, I0) / scale

    w = solve(PhiT_y)
    if design.condition > WELL_CONDITIONED:  # iterative refinement: fit the residuals too
        PhiT_r = sum((A @ np.append(-w, 1)) @ A for A in design.blocks())
        w += solve(np.asarray(PhiT_r)[:-1] - ridge * is_penalised * w)
    v, level = w[-design.M :], design.level + (w[0] if design.has_intercept else 0)
    return design.solution(v, level, v if design.T is None else design.T @ v, design.M, True)


def by_wide_lasso(design: Design, ridge: float, lasso: float) -> Solution | None:
    """The lasso without a search for the rank, if its active columns are far from dependent."""
    A, z, means = design.centred(reduce=len(design.Z) > max(BLOCK, LONG * design.M))
    noise = design.noise(norms := _norms(A))
    if design.T is not None:
        to_v = inverse_conversion(design.T)
        A, noise = A @ to_v, noise @ np.abs(to_v)
        norms = _norms(A)
    if (w := wide_lasso(A, z, ridge, lasso, norms, noise)) is None:
        return None
    v = w if design.T is None else to_v @ w
    return design.solution(v, design.level + means[-1] - means[:-1] @ v, w, None, True)


def _norms(A: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", A, A))


def by_qr(design: Design, ridge: float, lasso: float) -> Solution:
    """The same minimum when columns are dependent or nearly so, and with any penalty."""
    problem = design.reduced()
    if lasso:
        v, w, unique = lasso_weights(problem, ridge, lasso)
    else:
        (v, w), unique = problem.ridge_weights(ridge), ridge > 0 or problem.rank == design.M
    level = design.level
    if design.has_intercept:  # the first row of the triangle makes the residuals add up to 0
        first = design.triangle[0]
        level += (first[-1] - first[1:-1] @ v) / first[0]
    return design.solution(v, level, w, problem.rank, unique)
