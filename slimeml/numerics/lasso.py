"""The lasso, solved exactly by an active-set method.

Once the signs s of the non-zero ("active") weights are known, ‖w‖₁ is sᵀw, and the best weights
solve a linear system. So add the column whose correlation with the residuals is largest, solve,
and remove any weight that crosses zero on the way. Stop when no correlation is above the penalty:
that is the optimality (KKT) condition.
"""

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.design import Reduced
from slimeml.numerics.inputs import Array
from slimeml.numerics.progress import progress, report
from slimeml.numerics.qr import lengths, penalised

TIE = 1e-9  # a correlation within this fraction of the penalty is equal to it
NO_MOVE = 1e-13  # a change in the fitted values below this fraction of them is rounding


def lasso_weights(reduced: Reduced, ridge: float, lasso: float) -> tuple[Array, Array, bool]:
    """Minimise ‖Rv − z‖² + ridge·‖w‖² + lasso·‖w‖₁, where w = Tv.

    Returns v, w, and whether no other weights are as good.
    """
    A, z, M = reduced.on_w(), reduced.z, reduced.M
    Q = np.eye(len(z))
    if reduced.rank < M:  # keep only the directions that are above the noise
        Q = np.linalg.qr(reduced.R[:, reduced.independent])[0]
        A, z = (Q.T @ reduced.R) @ reduced.T_inverse, Q.T @ z
    problem = np.column_stack([A, z])
    if ridge:
        problem = np.concatenate([problem, np.sqrt(ridge) * np.eye(M, M + 1)])
    noise = reduced.noise if reduced.T is None and not ridge else np.zeros(M)
    w, correlations = _active_set(problem, lasso / 2, noise)
    active, unique = np.flatnonzero(w), True
    slope = lasso / 2 * np.sign(w[active])
    if reduced.rank < M and not ridge:
        noise = reduced.noise @ np.abs(reduced.T_inverse)
        w, unique = _share_ties(A, w, correlations / (lasso / 2), noise)
    if reduced.T is None:
        return w, w, unique
    fitted = penalised(A[:, active], z, np.sqrt(ridge) * np.eye(len(active)), slope)[1]
    return reduced.stable_weights(w, Q @ fitted), w, unique


@progress()
def _active_set(problem: Array, threshold: float, noise: Array) -> tuple[Array, Array]:
    """The w that minimises ‖Aw − z‖² + 2·threshold·‖w‖₁, and the correlations Aᵀ(z − Aw).

    `problem` is [A z]. Its rows are rotated as we go, which changes no length, so that the
    active columns always form a triangle at the top.
    """
    A, z = problem[:, :-1], problem[:, -1]
    w, signs = np.zeros((2, A.shape[1]))
    active: list[int] = []
    seen = set()
    while True:
        n = len(active)
        report(tr("{count:,} weights are not 0", count=n))
        upper = A[:n, active]
        residual = np.append(np.linalg.solve(upper.T, threshold * signs[active]), z[n:])
        target = np.linalg.solve(upper, z[:n] - residual[:n])
        step, leaving = _first_zero(w[active], target - w[active], signs[active], 1.0)
        if leaving is None:
            w[active] = target
            A[n:, np.abs(A[n:]).sum(axis=0) <= noise] = 0  # these are mixes of active columns
            correlations = residual @ A
            excess = np.where(signs == 0, np.abs(correlations) - threshold, 0)
            # Each round lowers the loss, so only rounding can bring the same signs back.
            if excess.max(initial=0) <= TIE * threshold or signs.tobytes() in seen:
                return w, correlations
            seen.add(signs.tobytes())
            j = int(excess.argmax())
            signs[j] = np.sign(correlations[j])
            # As w[j] grows, the active weights give up the part of its column that they can make.
            move = -signs[j] * np.linalg.solve(upper, A[:n, j])
            new_part = float(lengths(A[n:, j]))
            best = float(excess[j]) / new_part / new_part if new_part else np.inf
            step, leaving = _first_zero(w[active], move, signs[active], best)
            if step == np.inf:
                return w, correlations
            w[active] += step * move
            w[j] = step * signs[j]
            active.append(j)
            _reflect(problem[n:], j)
        else:
            w[active] += step * (target - w[active])
        if leaving is not None:
            rows = slice(leaving, len(active))
            gone = active.pop(leaving)
            w[gone] = signs[gone] = 0
            Q, upper = np.linalg.qr(A[rows, active[leaving:]], mode="complete")
            problem[rows] = Q.T @ problem[rows]
            A[rows, active[leaving:]] = upper


def _first_zero(w: Array, move: Array, signs: Array, limit: float) -> tuple[float, int | None]:
    """How far w + step·move can go, up to the limit, and which weight reaches zero there."""
    shrinking = np.flatnonzero(signs * move < 0)
    with np.errstate(over="ignore"):
        steps = -w[shrinking] / move[shrinking]
    if steps.size == 0 or steps.min() > limit:
        return limit, None
    return max(float(steps.min()), 0.0), int(shrinking[steps.argmin()])


def _reflect(rows: Array, j: int) -> None:
    """Reflect the rows, in place, so that column j is zero below the first (Householder)."""
    if rows[1:, j].any():
        top = int(np.abs(rows[:, j]).argmax())
        rows[[0, top]] = rows[[top, 0]]
        normal = rows[:, j] / lengths(rows[:, j])
        normal[0] += np.sign(normal[0])
        rows -= np.outer(normal / abs(normal[0]), normal @ rows)
        rows[1:, j] = 0


def _share_ties(A: Array, w: Array, correlations: Array, noise: Array) -> tuple[Array, bool]:
    """Where dependent columns have equal correlations, share the weight to make ‖w‖₂ least."""
    tied = np.flatnonzero((np.abs(np.abs(correlations) - 1) <= TIE) | (w != 0))
    unique = True
    while len(tied) > np.count_nonzero(w) or not unique:
        Q, R = np.linalg.qr(A[:, tied])
        same_fit = Reduced(R, Q.T @ (A @ w), noise[tied])
        if same_fit.rank == len(tied):
            break
        unique = False
        move = same_fit.ridge_weights(0.0)[1] - w[tied]
        move[np.abs(move) * lengths(R) <= NO_MOVE * lengths(A @ w)] = 0  # zeros stay exact
        step, leaving = _first_zero(w[tied], move, np.sign(correlations[tied]), 1.0)
        w[tied] += step * move
        if leaving is None:
            break
        w[tied[leaving]] = 0
        tied = np.delete(tied, leaving)
    return w, unique
