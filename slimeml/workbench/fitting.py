"""Fitting a selection, and scoring the fit on rows that it has not seen. No widgets."""

import math
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from slimeml import (
    Fourier,
    Gaussian,
    LinearRegression,
    LogisticRegression,
    OneHot,
    Polynomial,
    Sigmoid,
    Standardise,
    folds,
)
from slimeml.languages import phrase
from slimeml.logistic import SeparationWarning
from slimeml.losses import cross_entropies, softmax
from slimeml.numerics.inputs import as_table
from slimeml.workbench.selection import Selection

LINE = phrase("straight line")
BASES: dict[str, Any] = {
    phrase("polynomial"): Polynomial,
    phrase("Gaussian"): Gaussian,
    phrase("sigmoid"): Sigmoid,
    phrase("Fourier"): Fourier,
}
HAS_WIDTH = ("Gaussian", "sigmoid")
WIDTHS = [0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5]  # deviations
RIDGES = [0, 1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.1, 1, 10, 100, 1000]
FOLDS = 5
SAMPLED_ROWS = 4_000  # drawn and held out: five more fits of every row would be slow
LIVE_WORK = 50_000  # rows times weights; up to here, five folds take about a hundredth of a second
EARLIER = 0.75  # the share of a time series from which the rest is forecast


@dataclass(frozen=True)
class Settings:
    basis: str = LINE
    count: int = 3
    width: float = 1
    ridge: float = 0


@dataclass(frozen=True)
class Forecast:
    """Which rows of a time series are `later`, and the best that a constant from the earlier ones
    does there: the MSE of the "mean" or "last" value, or the accuracy of the "commonest" class."""

    later: np.ndarray
    baseline: str
    baseline_score: float


class Tested(NamedTuple):
    """For each held-out row of a fold: what the fit says, and its squared error or log loss."""

    predictions: np.ndarray
    losses: np.ndarray


class Study:
    """The fits of one selection. Each uses every row; `X` and `y` are the rows that are drawn
    and held out in turn, which in a long table are a sample, at the positions `rows`."""

    def __init__(self, data: Selection) -> None:
        self.data = data
        # Without a penalty, classes that a line separates have no best fit.
        self.line = Settings(ridge=0.1 if data.classes else 0)
        self.rounding = 1e-20 * float(np.var(data.y))  # an error below this is an exact fit's
        self.fit = lru_cache(32)(self._fit)
        self.test = lru_cache(256)(self._test)
        self.fold_errors = lru_cache(512)(self._fold_errors)

        self.rows = rows = _sample(data)
        self.X, self.y = data.X.iloc[rows], data.y[rows]
        N = len(rows)
        self.folds = folds(N, min(FOLDS, N), stratify=self.y if data.classes else None)
        self.fold_sizes = np.array([len(held) for _, held in self.folds])
        self._fold_rows = [
            [(as_table(self.X.iloc[i]), self.y[i]) for i in fold] for fold in self.folds
        ]
        self.forecast = _split_in_time(data)

        training = [train for train, _ in self.folds]
        training += [~self.forecast.later] if self.forecast else []
        self._meets_new_categories = len(rows) < len(data.y) or any(
            self.X[name].iloc[train].nunique() < len(data.levels[name])
            for name in data.encoded
            for train in training
        )

    def model(self, settings: Settings) -> Any:
        """The model for these settings, not yet fitted."""
        basis: Any = None
        if settings.basis in HAS_WIDTH:
            basis = BASES[settings.basis](settings.count, settings.width)
        elif settings.basis != LINE:
            basis = BASES[settings.basis](settings.count)
        if basis or settings.ridge:
            basis = Standardise(basis)
        if self.data.encoded:
            basis = OneHot(
                *self.data.encoded,
                others=basis if self.data.numeric else None,
                handle_unknown="ignore" if self._meets_new_categories else "error",
            )
        kind = LogisticRegression if self.data.classes else LinearRegression
        return kind(basis, ridge=settings.ridge)

    def error(self, settings: Settings) -> float:
        """The cross-validated MSE or log loss."""
        return float(np.average(self.fold_errors(settings), weights=self.fold_sizes))

    def baseline_error(self) -> float:
        """The MSE of always saying the mean, or the log loss of always saying the class shares."""
        if not self.data.classes:
            return float(np.var(self.y))
        shares = np.bincount(self.y) / len(self.y)
        return float(-shares @ np.log(shares))

    def held_out(self, settings: Settings, n_folds: int = FOLDS) -> np.ndarray:
        """Each row's prediction, or its class probabilities, from the fit that did not see it.
        Rows that are not in the first `n_folds` folds get NaN."""
        classes = self.data.classes
        predictions = np.full((len(self.y), len(classes)) if classes else len(self.y), np.nan)
        for fold, (_, held) in enumerate(self.folds[:n_folds]):
            predictions[held] = self.test(settings, fold).predictions
        return predictions

    def forecast_score(self, settings: Settings, forecast: Forecast) -> float:
        """The MSE or the accuracy on the later rows, of a fit to the earlier."""
        X, y, later = self.data.X, self.data.y, forecast.later
        model = self._fitted(settings, X[~later], y[~later])
        return (model.score if self.data.classes else model.loss)(X[later], y[later])

    def size(self, basis: str, count: int) -> int:
        """M, the number of basis functions."""
        D = len(self.data.numeric)
        sizes = {"polynomial": math.comb(count + D, D) - 1, "Gaussian": count**D}
        return (sizes | {"sigmoid": count * D, "Fourier": 2 * count * D, LINE: D})[basis]

    def is_slow(self, settings: Settings) -> bool:
        """Whether fitting every fold would make a slider lag."""
        codes = sum(len(self.data.levels[name]) for name in self.data.encoded)
        weights = (self.size(settings.basis, settings.count) + codes) * self.data.outputs
        return weights * len(self.y) > LIVE_WORK

    def highest_count(self, basis: str) -> int:
        """The highest count that the rows can support and that still keeps a slider live."""
        N, outputs = len(self.data.y), self.data.outputs
        most_weights = np.clip(5_000_000 // N, 40, 240)
        if outputs > 1:  # with more weights than rows, softmax is separated, and slow to prove so
            most_weights = min(most_weights, N)
        counts = range(1, 1 + (15 if basis == "polynomial" else np.clip(N // 4, 15, 100)))
        return max((c for c in counts if self.size(basis, c) * outputs <= most_weights), default=1)

    def natural_width(self, count: int) -> float:
        """The slider's width nearest to the centres' spacing, in standard deviations."""
        X = self.data.X[self.data.numeric]
        ranges = ((X.max() - X.min()) / X.std(ddof=0).replace(0, np.inf)).to_numpy()
        spacing = (ranges.max(initial=0) or 1) / max(count - 1, 1)
        return min(WIDTHS, key=lambda width: abs(math.log(width / spacing)))

    def _fitted(self, settings: Settings, X: Any, y: Any) -> Any:
        with warnings.catch_warnings(action="ignore", category=SeparationWarning):
            return self.model(settings).fit(X, y)  # `separated_` tells the reader instead

    def _fit(self, settings: Settings) -> tuple[Any, float]:
        """The model fitted to every row, and its R² or accuracy on those training rows."""
        model = self._fitted(settings, self.data.X, self.data.y)
        return model, model.score(self.data.X, self.data.y)

    def _test(self, settings: Settings, fold: int) -> Tested:
        """Fit to the other folds, and predict this one."""
        training, (X, y) = self._fold_rows[fold]
        model = self._fitted(settings, *training)
        if not self.data.classes:
            predictions = model.predict(X)
            return Tested(predictions, (y - predictions) ** 2)
        scores = model.decision_function(X)
        if scores.ndim == 1:  # the log-odds of the second class against the first
            scores = np.column_stack([np.zeros(len(y)), scores])
        return Tested(softmax(scores), cross_entropies(scores, y))

    def _fold_errors(self, settings: Settings) -> list[float]:
        return [self.test(settings, fold).losses.mean() for fold in range(len(self.folds))]


def _split_in_time(data: Selection) -> Forecast | None:
    if data.time is None:
        return None
    time, y = data.time, data.y
    later = (time > time.quantile(EARLIER)).to_numpy()
    if later.sum() < 2 or np.ptp(y[~later]) == 0:
        return None
    if data.classes:
        return Forecast(later, "commonest", np.mean(y[later] == np.bincount(y[~later]).argmax()))
    constants = {"mean": y[~later].mean(), "last": y[time == time[~later].max()].mean()}
    errors = {name: np.mean((y[later] - value) ** 2) for name, value in constants.items()}
    best = min(errors, key=lambda name: errors[name])
    return Forecast(later, best, errors[best])


def _sample(data: Selection) -> np.ndarray:
    """Positions of up to SAMPLED_ROWS rows, among them two of each class however rare it is."""
    shuffled = np.random.default_rng(0).permutation(len(data.y))
    if data.classes:
        turn = pd.Series(shuffled).groupby(data.y[shuffled]).cumcount().to_numpy()
        shuffled = np.concatenate([shuffled[turn < 2], shuffled[turn >= 2]])
    return np.sort(shuffled[:SAMPLED_ROWS])
