"""The record of a gradient descent: its path, its best weights, and whether it diverged."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import Array, Table
from slimeml.numerics.progress import report_step
from slimeml.numerics.targets import as_targets

MOST_RECORDS = 10_000
MOST_RECORDED_WEIGHTS = 10_000_000  # 80 MB
ROWS_PER_STEP = 10_000  # on average, recording reads at most about this many rows for each step
LOSS_GROWTH, GRADIENT_GROWTH = 1e4, 100  # a run has diverged when both have grown so much


@dataclass(repr=False)
class Descent:
    """A finished run. Each array has one entry per recorded step, the start (step 0) first."""

    steps: np.ndarray  # the step's number
    path: Array  # the weights after it
    losses: Array  # the loss on all the training rows
    validation_losses: Array | None
    rows_read: np.ndarray  # rows that the gradients have read so far
    weights: Array  # the best on validation data, if there is any; otherwise the last
    kept_step: int  # the step that gave `weights`
    stopped: str  # "step budget", "converged", "validation", "diverged" or "interrupted"

    def __repr__(self) -> str:
        return tr(
            "Descent(stopped: {stopped}, after {steps:,} steps; loss {first:.4g} → {last:.4g})",
            stopped=self.stopped,
            steps=self.steps[-1],
            first=self.losses[0],
            last=self.losses[-1],
        )


def as_rows(X: Any, y: Any, validation: Any) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
    """The training pair (X, y) and the validation pair, as arrays. Either may be empty."""
    if (X is None) != (y is None):
        raise ValueError(tr("Give both X and y, or neither."))
    if X is None:
        return (), ()
    table = Table(X)
    rows = table.numbers, as_targets(y, len(table))
    if validation is None:
        return rows, ()
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise ValueError(tr("validation is a pair: give validation=(X_held, y_held)."))
    held = Table(validation[0], tr("the validation X")).matched_to(table.names, len(table.labels))
    return rows, (held.numbers, as_targets(validation[1], len(held)))


class Recorder:
    """Records every `stride`-th step, watches for divergence and reports progress."""

    def __init__(
        self,
        loss: Callable[..., float],
        gradient: Callable[..., Any],
        start: Array,
        rows: tuple[Array, ...],
        held: tuple[Array, ...],
        steps_per_pass: int,
    ) -> None:
        self.loss, self.steps_per_pass = loss, steps_per_pass
        self.rows, self.held = rows, held
        self.gradient_norm = lambda w: np.linalg.norm(gradient(w, *rows))
        # A record reads every row, so with small batches of a large table they are spaced out.
        self.stride = min(steps_per_pass, 1 + len(rows[0]) // ROWS_PER_STEP) if rows else 1
        self.capacity = min(MOST_RECORDS, max(20, MOST_RECORDED_WEIGHTS // start.size // 2 * 2))
        self.records: list[tuple[int, Array, float, float]] = []
        self.best_loss, self.best_step, self.best_weights = np.inf, 0, start  # on validation data
        self.diverged = False

        try:
            slope = np.asarray(gradient(start, *rows))
        except ValueError as error:
            if rows:
                error.add_note(
                    tr(
                        "start has shape {start} and X has shape {X}.",
                        start=start.shape,
                        X=rows[0].shape,
                    )
                )
            raise
        if slope.shape != start.shape or slope.dtype == object:
            found = (
                tr("shape {shape}", shape=slope.shape)
                if slope.dtype != object
                else repr(slope.tolist())
            )
            raise ValueError(
                tr(
                    "gradient must return the shape of w, {shape}, not {found}.",
                    shape=start.shape,
                    found=found,
                )
            )
        self.first_gradient_norm = np.linalg.norm(slope)
        self.record(0, start)
        if not self.records or not np.isfinite(slope).all():
            raise ValueError(
                tr("The loss or its gradient is not finite at the start, w = {start}.", start=start)
            )

    def record(self, step: int, w: Array) -> None:
        loss = _one_number(self.loss(w, *self.rows))
        if not (np.isfinite(loss) and np.isfinite(w).all()):
            self.diverged = True
            return
        held_loss = _one_number(self.loss(w, *self.held)) if self.held else np.nan
        if held_loss < self.best_loss or not self.held:
            self.best_loss, self.best_step, self.best_weights = held_loss, step, w
        self.records.append((step, w, loss, held_loss))
        if len(self.records) > self.capacity:  # keep every other record, now and from now on
            self.records, self.stride = self.records[::2], 2 * self.stride
        # A loss may bounce high and come back, as the log loss does: the slope must grow too.
        if loss > LOSS_GROWTH * abs(self.records[0][2]):
            self.diverged = bool(self.gradient_norm(w) > GRADIENT_GROWTH * self.first_gradient_norm)
        report_step(step, loss)

    def close(self, step: int, w: Array, batch_size: int, stopped: str) -> Descent:
        if step > self.records[-1][0]:
            self.record(step, w)
        steps, path, losses, held_losses = map(np.array, zip(*self.records, strict=True))
        # Just past the critical rate a run ends before it blows up, its loss rising ever faster.
        rises = np.diff(losses[-11:]) / np.diff(steps[-11:])
        climbing = len(rises) > 2 and rises[0] > 0 and (np.diff(rises) > 0).all()
        if stopped == "step budget" and (self.diverged or (climbing and losses[-1] > losses[0])):
            stopped = "diverged"
        held = held_losses if self.held else None
        passes, batches = np.divmod(steps, self.steps_per_pass)
        rows_read = passes * (len(self.rows[0]) if self.rows else 0) + batches * batch_size
        kept = self.best_weights, self.best_step
        return Descent(steps, path, losses, held, rows_read, *kept, stopped)


def _one_number(loss: Any) -> float:
    if loss is None or np.size(loss) != 1:
        found = "None" if loss is None else tr("shape {shape}", shape=np.shape(loss))
        raise ValueError(
            tr("loss must return one number, such as a mean, not {found}.", found=found)
        )
    return float(np.asarray(loss).item())
