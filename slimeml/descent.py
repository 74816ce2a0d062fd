"""Gradient descent for any loss: w ← w − η∇J (lesson 04)."""

import math
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import Array, non_negative, positive, whole_number
from slimeml.numerics.progress import progress
from slimeml.numerics.recording import Descent, Recorder, as_rows


def gradient_descent(
    loss: Callable[..., float],
    gradient: Callable[..., Any],
    start: Any,
    X: Any = None,
    y: Any = None,
    *,
    learning_rate: float = 0.1,
    steps: int = 100,
    batch_size: int | None = None,
    decay: float = 0.0,
    tolerance: float = 0.0,
    validation: tuple[Any, Any] | None = None,
    patience: int | None = None,
    seed: int = 0,
) -> Descent:
    """Minimise loss(w, X, y), or loss(w) if there are no rows, from w = start.

    Step t = 0, 1, … uses η = learning_rate / (1 + decay·t) and the gradient on `batch_size` rows
    (all of them by default; 1 is stochastic descent). The run ends after `steps` steps, when a pass
    through the rows moves w by less than `tolerance`, when the loss on `validation` = (X, y) has
    not improved for `patience` steps, when it diverges, or when it is interrupted.
    """
    learning_rate, steps = positive("learning_rate", learning_rate), whole_number("steps", steps, 0)
    decay, tolerance = non_negative("decay", decay), non_negative("tolerance", tolerance)
    w = np.array(start, dtype=float)
    if w.size == 0:
        raise ValueError(tr("start is empty: give the first weights, such as np.zeros(3)."))
    rows, held = as_rows(X, y, validation)
    if not rows and (batch_size is not None or validation is not None):
        raise ValueError(tr("batch_size and validation need rows of data: give X and y too."))
    if patience is not None and validation is None:
        raise ValueError(
            tr("patience watches the validation loss: give validation=(X_held, y_held).")
        )
    wait = np.inf if patience is None else whole_number("patience", patience)
    N = len(rows[0]) if rows else 0
    size = N if batch_size is None else min(whole_number("batch_size", batch_size), N)
    steps_per_pass = math.ceil(N / size) if rows else 1
    batches = _batches(rows, size, seed) if size < N else repeat(rows)

    # Divergence is an outcome and not an error, so NumPy does not warn of it.
    with np.errstate(over="ignore", invalid="ignore"), progress():
        recorder = Recorder(loss, gradient, w, rows, held, steps_per_pass)
        step, before_pass, stopped = 0, w, "step budget"
        try:
            while step < steps and stopped == "step budget":
                eta = learning_rate / (1 + decay * step)
                w, step = w - eta * np.asarray(gradient(w, *next(batches))), step + 1

                if tolerance and step % steps_per_pass == 0:
                    if np.linalg.norm(w - before_pass) < tolerance:
                        stopped = "converged"
                    before_pass = w
                if step % recorder.stride == 0:
                    recorder.record(step, w)
                    if recorder.diverged:
                        stopped = "diverged"
                    elif step - recorder.best_step >= wait:
                        stopped = "validation"
        except KeyboardInterrupt:
            stopped = "interrupted"
        return recorder.close(step, w, size, stopped)


def _batches(rows: tuple[Array, ...], size: int, seed: int) -> Iterator[tuple[Array, ...]]:
    """Shuffle, give out every row, and shuffle again. The last batch of a pass may be smaller."""
    X, y = rows
    rng = np.random.default_rng(seed)
    while True:
        order = rng.permutation(len(X))
        for first in range(0, len(X), size):
            batch = order[first : first + size]
            yield X[batch], y[batch]
