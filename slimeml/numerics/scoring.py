"""Folds, and fitting and scoring each one, with one of our models or one of scikit-learn's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.estimator import unfitted_copy
from slimeml.numerics.inputs import EPSILON, Array, Table
from slimeml.numerics.leave_one_out import held_out_predictions
from slimeml.numerics.targets import as_labels, as_targets, class_numbers

MOST_SHOWN = 20


def as_examples(X: Any, y: Any) -> tuple[Any, Any]:
    """X and y, with one y for each row. Tables stay as they are, and the rest become arrays."""
    table = Table(X)
    labels = as_labels(y, len(table))
    if not hasattr(X, "to_numpy"):
        X = table.cells[:, 0] if np.ndim(X) == 1 else table.cells
    return X, y if hasattr(y, "to_numpy") else labels


def take(data: Any, rows: Array) -> Any:
    """The rows at these positions."""
    return data.take(rows) if hasattr(data, "iloc") else data[rows]


def hold_out(N: int, rows: Array) -> tuple[Array, Array]:
    """The positions of the other rows, and of these rows, each in rising order."""
    is_held = np.zeros(N, dtype=bool)
    is_held[rows] = True
    return np.flatnonzero(~is_held), np.flatnonzero(is_held)


@dataclass(repr=False, eq=False)
class Folds(Sequence):
    """Pairs (training rows, held-out rows). Each is made when it is needed, to save memory."""

    N: int
    held: list[Array]

    def __len__(self) -> int:
        return len(self.held)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Folds(self.N, self.held[index])
        return hold_out(self.N, self.held[index])

    def __add__(self, other: Any) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Any) -> list[Any]:
        return [*other, *self]

    def __repr__(self) -> str:
        shown = [*map(repr, self[:MOST_SHOWN]), *["…"] * (len(self) > MOST_SHOWN)]
        return "[" + ",\n ".join(shown) + "]"


class Scorer:
    """Scores a fold's held-out rows, by a copy of the model that is fitted to its training rows."""

    def __init__(self, model: Any, X: Any, y: Any, folds: Folds, measure: Any) -> None:
        if isinstance(model, type) or not (hasattr(model, "predict") or hasattr(model, "loss")):
            raise TypeError(
                tr(
                    "Give a model such as LinearRegression(), with brackets, not {model!r}.",
                    model=model,
                )
            )
        if not (measure is None or callable(measure) or measure in MEASURES):
            raise ValueError(
                tr(
                    "measure must be one of {known}, or a function of (y, predictions), not "
                    "{measure!r}.",
                    known=list(MEASURES),
                    measure=measure,
                )
            )
        if len(X.shape) == 1 and hasattr(model, "get_params"):  # scikit-learn needs a column
            X = X.to_frame() if hasattr(X, "to_frame") else X[:, None]
        self.model, self.X, self.y, self.folds, self.measure = model, X, y, folds, measure

    def by_hat_matrix(self) -> Array:
        """Leave-one-out scores for least squares, with NaN for each fold that needs its own fit."""
        if not (self.measure in (None, "mse") or callable(self.measure)):
            return np.full(len(self.folds), np.nan)
        f = held_out_predictions(unfitted_copy(self.model).fit(self.X, self.y))
        if not callable(self.measure):
            return ((as_targets(self.y, len(f)) - f) ** 2)[np.concatenate(self.folds.held)]
        scores = [
            np.nan if np.isnan(f[held]) else float(self.measure(take(self.y, held), f[held]))
            for held in self.folds.held
        ]
        return np.array(scores)

    def by_fitting(self, fold: int) -> float:
        X, y = self.X, self.y
        train, held = self.folds[fold]
        try:
            fitted = unfitted_copy(self.model).fit(take(X, train), take(y, train))
            return float(_score(fitted, take(X, held), take(y, held), self.measure))
        except ValueError as error:
            problem = tr(
                "Fold {fold} of {k} failed (rows are counted within the fold). {error}",
                fold=fold + 1,
                k=len(self.folds),
                error=error,
            )
        unfitted_copy(self.model).fit(X, y)  # if the data are at fault, this names the row in X
        raise ValueError(problem)


def _score(model: Any, X: Any, y: Any, measure: Any) -> Any:
    if callable(measure):
        return measure(y, model.predict(X))
    if measure is None and _has_loss(model):
        return model.loss(X, y)
    return MEASURES[measure or ("log loss" if hasattr(model, "classes_") else "mse")](model, X, y)


def _has_loss(model: Any) -> bool:
    return callable(getattr(model, "loss", None))  # in scikit-learn, `loss` is a setting


def _mse(model: Any, X: Any, y: Any) -> Any:
    return np.mean((as_targets(y, len(y)) - np.ravel(model.predict(X))) ** 2)


def _r2(model: Any, X: Any, y: Any) -> Any:
    targets = as_targets(y, len(y))
    if targets.min() == targets.max():
        raise ValueError(
            tr('R² needs different values of y in each fold. Use a lower k, or "mse".')
        )
    return 1 - _mse(model, X, y) / targets.var()


def _accuracy(model: Any, X: Any, y: Any) -> Any:
    if not hasattr(model, "classes_"):
        raise ValueError(tr('Accuracy is for a classifier. For a quantity, use "mse" or "r2".'))
    return np.mean(as_labels(y) == model.predict(X))


def _log_loss(model: Any, X: Any, y: Any) -> Any:
    if not hasattr(model, "predict_proba"):
        raise ValueError(tr("This model gives no probabilities. Choose another measure."))
    if _has_loss(model):
        return model.loss(X, y)
    own = model.predict_proba(X)[np.arange(len(y)), class_numbers(y, model.classes_)[1]]
    return -np.log(np.maximum(own, EPSILON)).mean()  # clipped, as scikit-learn does


MEASURES = {"mse": _mse, "r2": _r2, "accuracy": _accuracy, "log loss": _log_loss}
