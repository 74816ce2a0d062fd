"""Hold rows out of the fit, to measure the error on data that it has not seen (lesson 07)."""

from collections.abc import Callable
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.linear import LinearRegression
from slimeml.numerics.inputs import Array, positive, true_or_false, whole_number
from slimeml.numerics.progress import progress
from slimeml.numerics.scoring import Folds, Scorer, as_examples, hold_out, take
from slimeml.numerics.targets import as_labels


def split(
    X: Any, y: Any, *, held_out: float = 0.25, seed: int = 0, stratify: bool = False
) -> tuple[Any, Any, Any, Any]:
    """X_train, X_held, y_train, y_held, with a random fraction `held_out` of the rows held out.

    With `stratify`, that same fraction of each class is held out.
    """
    X, y = as_examples(X, y)
    N = len(y)
    if positive("held_out", held_out) >= 1:
        raise ValueError(
            tr(
                "held_out is a fraction between 0 and 1, such as 0.25, not {held_out}.",
                held_out=held_out,
            )
        )
    if N < 2:
        raise ValueError(tr("One row cannot be split: each side needs at least one."))
    count = min(max(round(held_out * N), 1), N - 1)
    if true_or_false("stratify", stratify):
        evenly_spaced = (2 * np.arange(count) + 1) * N // (2 * count)
        train, held = hold_out(N, _shuffled(N, seed, y)[evenly_spaced])
    else:
        train, held = hold_out(N, _shuffled(N, seed)[:count])
    return take(X, train), take(X, held), take(y, train), take(y, held)


def folds(N: int, k: int = 5, *, seed: int = 0, stratify: Any = None) -> Folds:
    """k pairs (training rows, held-out rows), which hold out each of N rows once.

    If `stratify` is the N labels, each fold gets its share of each class.
    """
    N, k = whole_number("N", N), whole_number("k", k, least=2)
    if k > N:
        raise ValueError(
            tr("{N} rows cannot make {k} folds: k can be at most the number of rows.", N=N, k=k)
        )
    order = _shuffled(N, seed, stratify)
    # Rows that are sorted by class go to the folds in turn, like cards to k players.
    parts = np.array_split(order, k) if stratify is None else [order[i::k] for i in range(k)]
    return Folds(N, parts)


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    k: int = 5,
    *,
    seed: int = 0,
    stratify: bool = False,
    measure: str | Callable[..., float] | None = None,
    each_fold: bool = False,
) -> Any:
    """The mean loss of each row, under a copy of the model that was fitted without that row's fold.

    The copy learns its centres, scales and categories again too. k = N is leave-one-out.
    `measure` is "mse", "r2", "accuracy", "log loss", or a function of (y, predictions).
    With `each_fold`, the result is the k folds' own scores, not their mean.
    """
    X, y = as_examples(X, y)
    pairs = folds(len(y), k, seed=seed, stratify=y if true_or_false("stratify", stratify) else None)
    scorer = Scorer(model, X, y, pairs, measure)
    # For least squares, one fit gives most of the scores of leave-one-out. NaN is "not known yet".
    has_shortcut = k == len(y) and type(model) is LinearRegression and not model.lasso
    scores = scorer.by_hat_matrix() if has_shortcut else np.full(len(pairs), np.nan)
    with progress() as report:
        for fold in np.flatnonzero(np.isnan(scores)).tolist():
            report(tr("fold {fold:,} of {k:,}", fold=fold + 1, k=len(pairs)))
            scores[fold] = scorer.by_fitting(fold)
    sizes = [len(held) for held in pairs.held]
    return scores if each_fold else float(np.average(scores, weights=sizes))


def _shuffled(N: int, seed: int, labels: Any = None) -> Array:
    """The row numbers in a random order. With labels, the rows of each class stay together."""
    order = np.random.default_rng(seed).permutation(N)
    if labels is None:
        return order
    if np.ndim(labels) == 0:
        raise ValueError(tr("folds needs the labels themselves, as in folds(len(y), stratify=y)."))
    return order[np.argsort(as_labels(labels, N)[order], kind="stable")]
