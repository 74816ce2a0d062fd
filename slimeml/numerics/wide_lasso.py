"""The lasso on many columns, by an active-set method that adds and drops many columns at a time.

It uses the normal equation of the active columns, so it answers only if those are well conditioned
and no other column ties with them. lasso.py takes the rest, one column at a time.
"""

import numpy as np

from slimeml.numerics.inputs import Array
from slimeml.numerics.progress import progress, report_step

MOST_STEPS = 200
FIRST_COLUMNS = 50  # a step adds at most this many columns, or as many as are active
OPTIMAL = 1e-12  # of ‖z‖: a smaller slope along a unit column is rounding
DAMPING = 1e-13  # with it, a step along dependent columns goes on until a weight is zero
WELL_CONDITIONED = 1e-6  # the least eigenvalue of the Gram matrix of the unit active columns
NEAR_TIE = 1e-6  # a correlation within this fraction of the penalty may be equal to it


class _Columns:
    """The columns of A that have been active, with length 1, and their Hessian."""

    def __init__(self, A: Array, norms: Array, ridges: Array) -> None:
        self.A, self.norms, self.ridges = A, norms, ridges
        self.seen, self.place = np.zeros(0, dtype=int), np.full(len(norms), -1)
        self.rows, self.gram = np.empty(A.shape[::-1]), np.empty((len(norms), len(norms)))

    def add(self, columns: Array) -> None:
        new = columns[self.place[columns] < 0]
        start, end = len(self.seen), len(self.seen) + len(new)
        self.seen, self.place[new] = np.append(self.seen, new), np.arange(start, end)
        rows = np.divide(
            self.A.take(new, axis=1).T, self.norms[new, None], out=self.rows[start:end]
        )
        self.gram[start:end, :start] = rows @ self.rows[:start].T
        self.gram[:start, start:end] = self.gram[start:end, :start].T
        self.gram[start:end, start:end] = rows @ rows.T + np.diag(self.ridges[new])

    def fitted(self, w: Array) -> Array:
        return w[self.seen] @ self.rows[: len(self.seen)]

    def hessian(self, active: Array) -> Array:
        return self.gram[self.place[active]].take(self.place[active], axis=1)

    def times(self, active: Array, w: Array) -> Array:
        """The Hessian of the active columns, times w."""
        places, n = self.place[active], len(self.seen)
        return (self.gram[:n, :n] @ np.bincount(places, w, n))[places]

    def solve(self, active: Array, slopes: Array) -> Array:
        """Newton's step. With far more columns than rows, it comes from the Woodbury identity."""
        if len(active) <= 2 * len(self.A):
            hessian = self.hessian(active)
            hessian.flat[:: len(active) + 1] += DAMPING
            return np.linalg.solve(hessian, slopes)
        B, ridges = self.rows[self.place[active]], self.ridges[active] + DAMPING
        scaled = B / ridges[:, None]
        inner = np.linalg.solve(B.T @ scaled + np.eye(len(self.A)), slopes @ scaled)
        return slopes / ridges - scaled @ inner


@progress()
@np.errstate(all="ignore")
def wide_lasso(
    A: Array, z: Array, ridge: float, lasso: float, norms: Array, noise: Array
) -> Array | None:
    """The only w that minimises ‖Aw − z‖² + ridge·‖w‖² + lasso·‖w‖₁, or None if that is unsure.

    `norms` is the length of each column, and `noise` is the length of its rounding error.
    """
    norms = np.maximum(np.hypot(norms, ridge**0.5), noise)
    thresholds, ridges = lasso / 2 / norms, ridge / norms / norms
    columns, rounding = _Columns(A, norms, ridges), OPTIMAL * np.linalg.norm(z)
    w, residual = np.zeros(len(norms)), z  # w is for columns of length 1
    room = len(w) if ridge else len(z) - 1  # with no ridge, more active columns would be dependent
    for steps in range(MOST_STEPS):
        report_step(steps, residual @ residual + ridges @ w**2 + 2 * thresholds @ np.abs(w))
        correlations = residual @ A / norms - ridges * w
        signs, active = np.sign(np.where(w == 0, correlations, w)), np.flatnonzero(w)
        slopes = correlations - thresholds * signs
        excess = np.where(w == 0, np.abs(correlations) - thresholds, -np.inf)
        if max(excess.max(), np.abs(slopes[active]).max(initial=0)) <= rounding:
            break
        most = min(max(room - len(active), 1), max(len(active), FIRST_COLUMNS))
        entering = np.argsort(-excess)[: min(most, np.count_nonzero(excess > rounding))]
        columns.add(entering)
        _descend(columns, np.append(active, entering), w, signs, slopes)
        residual = z - columns.fitted(w)
    else:
        return None
    may_tie = excess > -NEAR_TIE * thresholds - rounding
    if (ridges[may_tie] <= WELL_CONDITIONED).any():  # a larger ridge would settle the tie
        return None
    least = max(WELL_CONDITIONED, (noise / norms)[active].max(initial=0))
    if (ridges[active] <= least).any():
        try:
            np.linalg.cholesky(columns.hessian(active) - least * np.eye(len(active)))
        except np.linalg.LinAlgError:
            return None
    return w / norms


def _descend(columns: _Columns, active: Array, w: Array, signs: Array, slopes: Array) -> None:
    """Lower the loss by Newton's steps, in place. A weight that would cross 0 is dropped."""
    slopes = slopes[active]
    while len(active):
        step, start = columns.solve(active, slopes), w[active]
        zeros_at = np.where(step * signs[active] < 0, -start / step, np.inf)
        length = 1.0 if zeros_at.min() > 0 else 0.0
        while True:  # shorten the step until the loss falls, as it does up to the first zero
            move = np.where(zeros_at > length, length * step, -start)
            change = columns.times(active, move)
            if length <= zeros_at.min() or not move @ change > 2 * move @ slopes:
                break
            length = max(length / 2, zeros_at.min())
        w[active] += move
        kept = zeros_at > length
        if kept.all():
            return
        active, slopes = active[kept], (slopes - change)[kept]
