"""The fits of a bootstrap.

A resample is given to `fit` as sample weights. So the basis is placed on all the rows every time,
and each weight keeps its meaning from one resample to the next.
"""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.design import all_weights
from slimeml.numerics.estimator import Estimator, unfitted_copy
from slimeml.numerics.inputs import Array, Table
from slimeml.numerics.separation import SeparationWarning
from slimeml.numerics.targets import as_labels

FIRST_TRIES = 50  # after so many resamples, at least half of them must have been usable


class Refits:
    """Collects a statistic from fits of one model to resamples of (X, y)."""

    def __init__(self, model: Any, X: Any, y: Any, statistic: Callable[[Any], Any] | None) -> None:
        is_ours = isinstance(model, Estimator)
        if not (is_ours and "sample_weight" in inspect.signature(model.fit).parameters):
            raise TypeError(
                tr("Give a LinearRegression or a LogisticRegression, not {model!r}.", model=model)
            )
        self.X, self.statistic = Table(X), statistic or all_weights
        self.y, self.N = as_labels(y, len(self.X)), len(self.X)
        self.model = unfitted_copy(model)
        self.whole = self._fit(None)
        if self.whole.separated:
            raise ValueError(
                tr(
                    "The classes are separated, so they are in every resample too, and the size "
                    "of the weights means nothing. Add a penalty, such as ridge=0.1."
                )
            )
        self.names = None if statistic else self.model.weight_names()
        self.results: list[Array] = []
        self.unusable = self.separated = 0

    def add(self, sample_weight: Array) -> None:
        """Fit one resample. It is left out if it lacks a class, or rows that some weight needs."""
        numbers = self.whole.training[1]
        if self.model.kind != "classifier" or np.bincount(numbers, sample_weight).all():
            solution = self._fit(sample_weight)
            if solution.penalised or solution.rank == self.whole.rank:
                self.results.append(np.ravel(self.statistic(self.model)))
                self.separated += solution.separated
                return
        self.unusable += 1
        if self.unusable > max(FIRST_TRIES, len(self.results)):
            raise ValueError(
                tr(
                    "Most resamples lack a class, a category or other rows that some weight "
                    "needs. Group the rare categories, use fewer columns, or add a ridge."
                )
            )

    def table(self) -> Any:
        import pandas as pd

        if self.separated:
            warnings.warn(
                tr(
                    "The classes were separated in {count} of the resamples, so those weights are "
                    "too large. Use quantiles and not the standard deviation, or add a ridge.",
                    count=self.separated,
                ),
                stacklevel=3,
            )
        return pd.DataFrame(self.results, columns=self.names)

    def _fit(self, sample_weight: Array | None) -> Any:
        with warnings.catch_warnings(action="ignore", category=SeparationWarning):
            return self.model.fit(self.X, self.y, sample_weight).solution_
