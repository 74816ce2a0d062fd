"""What goes with each row of X: a target, a class label or a sample weight, checked."""

from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import Array, Table, check_size, is_missing

MOST_CLASSES = 50


def as_targets(y: Any, N: int) -> Array:
    """A finite number for each of N rows, shape (N,)."""
    return _one_per_row(y, N).numbers[:, 0]


def as_sample_weight(sample_weight: Any, N: int) -> Array | None:
    """How many times each of N rows counts, shape (N,), or None if each counts once."""
    if sample_weight is None:
        return None
    table = _one_per_row(sample_weight, N, "sample_weight")
    weights = table.numbers[:, 0]
    if weights.min() < 0:
        row = int(weights.argmin())
        raise ValueError(
            tr(
                "The value {cell:g} in {place} is below 0.",
                cell=weights[row],
                place=table.place(row, 0),
            )
        )
    if not weights.any():
        raise ValueError(tr("Every sample_weight is zero, so no row counts."))
    return weights


def as_labels(y: Any, N: int | None = None, like: Array | None = None) -> Array:
    """A class label for each of N rows, with none missing. They are text if `like` is text."""
    table = _one_per_row(y, N)
    labels = table.cells[:, 0]
    if labels.dtype.kind not in "biu":
        is_object = labels.dtype == object
        rows = np.flatnonzero(list(map(is_missing, labels)) if is_object else ~np.isfinite(labels))
        if rows.size:
            table.refuse(int(rows[0]), 0)
    if like is not None and isinstance(labels[0], str) != isinstance(like[0], str):
        raise ValueError(
            tr(
                "y holds {label}, but the classes are {classes}.",
                label=labels[0],
                classes=like.tolist(),
            )
        )
    return labels


def class_numbers(y: Any, classes: Array | None = None) -> tuple[Array, Array]:
    """The sorted classes of the labels y, unless they are given, and each row's place in them."""
    labels = as_labels(y)
    if classes is None:
        classes = _classes(labels)
    own = labels == classes[:, None]
    if (unseen := ~own.any(axis=0)).any():
        raise ValueError(
            tr(
                "y holds the class {label!r}, but the fit saw only {classes}. Each class needs "
                "rows in the training set.",
                label=labels[unseen].tolist()[0],
                classes=classes.tolist(),
            )
        )
    return classes, np.arange(len(classes)) @ own


def _classes(labels: Array) -> Array:
    try:
        classes = np.unique(np.fromiter(set(labels), object) if labels.dtype == object else labels)
    except TypeError:
        raise ValueError(tr("y mixes text with other labels. Make them all one kind.")) from None
    if len(classes) == 1:
        raise ValueError(
            tr(
                "y has only one class, {label!r}, so there is nothing to choose between. Add rows "
                "of another class.",
                label=classes.tolist()[0],
            )
        )
    if len(classes) > MOST_CLASSES:
        raise ValueError(
            tr(
                "y has {count:,} different values, and the limit is {most_classes} classes. If y "
                "is a continuous quantity, use LinearRegression.",
                count=len(classes),
                most_classes=MOST_CLASSES,
            )
        )
    check_size(len(labels), len(classes), tr("Use fewer classes or rows."))
    return classes


def scores_and_labels(w: Any, X: Any, y: Any, binary: bool = False) -> tuple[Array, Array]:
    """Xw and y, each of shape (N,), even if w or y is a column. With `binary`, y is 0 or 1."""
    scores, labels = np.asarray(X) @ np.asarray(w).ravel(), np.asarray(y).ravel()
    if scores.shape != labels.shape:
        raise ValueError(
            tr(
                "X has shape {X_shape} and y has shape {y_shape}. X needs shape (N, M), with one "
                "y for each of its N rows.",
                X_shape=np.shape(X),
                y_shape=np.shape(y),
            )
        )
    if binary and not (labels.dtype.kind in "biuf" and 0 <= labels.min() <= labels.max() <= 1):
        raise ValueError(
            tr('The log loss needs labels of 0 and 1. For example, make them with y == "attack".')
        )
    return scores, labels


def paired_labels(y: Any, predicted: Any) -> tuple[Array, Array]:
    """The true and the predicted labels, each of shape (N,)."""
    N, given = len(Table(y, "y")), Table(predicted, "predicted").cells
    if given.shape != (N, 1):
        raise ValueError(
            tr(
                "predicted must be one label for each of {N} rows, not {shape}.",
                N=N,
                shape=given.shape,
            )
        )
    y, predicted = as_labels(y, N), as_labels(predicted, N)
    if predicted.dtype.kind == "f" and (predicted % 1).any() and not np.isin(predicted, y).all():
        raise ValueError(
            tr("predicted holds probabilities. Turn them into labels, as in p >= 0.5.")
        )
    if isinstance(y[0], str) != isinstance(predicted[0], str):
        raise ValueError(
            tr(
                "y has labels such as {label}, but predicted has {predicted}.",
                label=y[0],
                predicted=predicted[0],
            )
        )
    return y, predicted


def positives(y: Any, predicted: Any, positive: Any) -> tuple[Array, Array]:
    """Which rows are in the positive class, and which are predicted to be."""
    y, predicted = paired_labels(y, predicted)
    seen = set(y.tolist()) | set(predicted.tolist())
    if positive not in seen and not seen | {positive} <= {0, 1}:
        raise ValueError(
            tr(
                "No label is {positive!r}: set positive= to one of {known}.",
                positive=positive,
                known=sorted(seen),
            )
        )
    return y == positive, predicted == positive


def positives_and_scores(y: Any, p: Any, positive: Any) -> tuple[Array, Array]:
    """Which rows are positive, and a score for each. By default, the last of two classes is."""
    classes, numbers = class_numbers(y)
    if np.ndim(p) == 2 and np.shape(p)[1] > 1:
        raise ValueError(
            tr("p must be one column: the positive class's, as in predict_proba(X)[:, 1].")
        )
    scores, known = _one_per_row(p, len(numbers), "p").numbers[:, 0], classes.tolist()
    if positive not in known and (positive is not None or len(known) > 2):
        raise ValueError(
            tr("Say which class is positive: set positive= to one of {known}.", known=known)
        )
    return numbers == (1 if positive is None else known.index(positive)), scores


def _one_per_row(values: Any, N: int | None, title: str = "y") -> Table:
    table = Table(values, title)
    if table.cells.shape[1] != 1:
        raise ValueError(
            tr(
                "{title} must be one column, but its shape is {shape}.",
                title=title,
                shape=table.cells.shape,
            )
        )
    if N not in (None, len(table)):
        raise ValueError(
            tr(
                "X has {N} rows but {title} has {rows}: each row needs one.",
                N=N,
                title=title,
                rows=len(table),
            )
        )
    return table
