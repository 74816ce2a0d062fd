"""Which columns the workbench opens on, when the reader has not said."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from slimeml.languages import tr
from slimeml.workbench import columns
from slimeml.workbench.selection import MOST_CATEGORIES, MOST_CLASSES, Choice

SAMPLED_ROWS = 2_000
WEAK = 0.02  # an R² below this shows nothing in a picture
BEYOND_CHANCE = 30  # rows; with fewer, two columns may well be in the same order by chance

# Each is matched against a whole name, as `columns.words` writes it.
TARGET_NAME = re.compile(r"y|target|label|outcome|response|目标|目標|标签|目的変数|ラベル")
CLASS_NAME = re.compile(
    r"(.* )?(class|label|kind|type|species|category|group|origin)|.*(类别|种类|種類|クラス)"
)


def first_choice(
    table: pd.DataFrame, inputs: Any = None, target: Any = None, categories: Any = ()
) -> Choice:
    """The columns that were asked for, and a guess at any that were not."""
    inputs, categories = _as_names(inputs), _as_names(categories)
    for name in [*inputs, *categories, *([] if target is None else [target])]:
        if name not in table:
            raise ValueError(
                tr(
                    "There is no column {name!r}. The columns are {names}.",
                    name=name,
                    names=list(table),
                )
            )
    if inputs and target is not None:
        return Choice(inputs, target, categories)

    guess = _Guess(table, categories)
    if target is None:
        target = guess.target(inputs)
        if guess.is_numbered_class(target):
            categories.append(target)
    if inputs:
        return Choice(inputs, target, categories)
    ranked = guess.ranked_inputs(target)
    return Choice(ranked[:1], target, categories, rivals=len(ranked))


def _as_names(given: Any) -> list[Any]:
    return [] if given is None else [given] if isinstance(given, str) else [*dict.fromkeys(given)]


class _Guess:
    """A sample of the columns that can be fitted, as numbers. `coded` ones stand for categories."""

    def __init__(self, table: pd.DataFrame, categories: Sequence[Any]) -> None:
        self.names = list(table)
        self.values: dict[Any, np.ndarray] = {}
        self.coded: set[Any] = set()
        self.counters = {name for name in table if columns.counts_rows(table[name])}
        if len(table) > SAMPLED_ROWS:
            rows = np.random.default_rng(0).choice(len(table), SAMPLED_ROWS, replace=False)
            table = table.iloc[np.sort(rows)]
        if columns.has_row_names(table):
            table = table.iloc[:, 1:]
        for name, column in table.items():
            if column.count() >= 3 and not columns.is_identifier(column):
                self._add(name, column, "text" if name in categories else columns.kind_of(column))
        self.times = {
            name for name in self.values if name not in self.coded and columns.is_time(table[name])
        }
        self.counters -= self.times | {name for name in table if columns.words(name) in ("x", "y")}

    def _add(self, name: Any, column: pd.Series, kind: str) -> None:
        """Keep a column, unless it is constant or it names the rows."""
        if kind == "text":
            codes, levels = pd.factorize(columns.as_labels(column))
            if len(levels) > min(MOST_CATEGORIES, 2 * column.count() / 3):
                return
            values = np.where(codes < 0, np.nan, codes)
            self.coded.add(name)
        elif kind == "date":
            values = columns.as_days(column)[0].to_numpy()
        else:
            values = columns.as_numbers(column).to_numpy()
        if len(_distinct(values)) > 1:
            self.values[name] = values

    def is_class(self, name: Any) -> bool:
        few = len(_distinct(self.values[name])) == 2
        return name in self.coded or few or self.is_numbered_class(name)

    def is_numbered_class(self, name: Any) -> bool:
        """Whether it holds a few whole numbers, under a name such as "species"."""
        if name not in self.values or name in self.coded:
            return False
        levels = _distinct(self.values[name])
        few = 2 < len(levels) <= min(MOST_CLASSES, len(self.values[name]) / 2)
        return bool(few and (levels % 1 == 0).all() and CLASS_NAME.fullmatch(columns.words(name)))

    def target(self, inputs: list[Any]) -> Any:
        """The column that is named as one, or else the last. Tables also put theirs first, so
        if no input says anything about a last column of numbers, that is tried next."""
        possible = [
            name
            for name in self.values
            if name not in inputs
            and name not in self.times | self.counters
            and self._can_be_predicted(name)
        ]
        if not possible:
            return next((name for name in reversed(self.values) if name not in inputs), None)
        for name in reversed(possible):
            if TARGET_NAME.fullmatch(columns.words(name)):
                return name
        last = possible[-1]
        if inputs or (self.is_class(last) and last == self.names[-1]):
            return last
        for name in [last, possible[0], *reversed(possible[1:-1])][:5]:
            best = self.ranked_inputs(name)[:1]
            if best and self._strength(best[0], name) >= WEAK:
                return name
        return last

    def ranked_inputs(self, target: Any) -> list[Any]:
        """The most telling first. A row number or a copy of the target is the last resort."""
        others = [name for name in self.values if name != target]
        if target not in self.values:
            return others

        def merit(name: Any) -> tuple[bool, bool, bool, float]:
            strength = self._strength(name, target)
            if name in self.coded:  # numbers give a better picture, and a use for every control
                strength = min(strength, strength / 2)
            is_copy = self._is_copy(name, target)
            return name not in self.counters, not is_copy, not self._is_crowded(name), strength

        return sorted(others, key=merit, reverse=True)

    def _can_be_predicted(self, name: Any) -> bool:
        """Classes must be few, and two of them must have more than one row."""
        repeated = (pd.Series(self.values[name]).value_counts() > 1).sum()
        return not self.is_class(name) or (repeated > 1 and not self._is_crowded(name))

    def _is_crowded(self, name: Any) -> bool:
        """Whether it has more categories than the picture can name."""
        return name in self.coded and len(_distinct(self.values[name])) > MOST_CLASSES

    def _pair(self, name: Any, target: Any) -> tuple[np.ndarray, np.ndarray]:
        x, y = self.values[name], self.values[target]
        complete = ~np.isnan(x + y)
        return x[complete], y[complete]

    def _strength(self, name: Any, target: Any) -> float:
        """How much of the target one input explains, less for the rows in which it is empty."""
        x, y = self._pair(name, target)
        if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
            return -np.inf
        Y = _indicators(y) if self.is_class(target) else y[:, None] / np.abs(y).max()
        if name in self.coded:
            designs = [_indicators(x)]
        else:  # a line and a parabola
            designs = [np.vander((x - x.min()) / np.ptp(x), M) for M in (2, 3)]
        strength = float(np.mean([_penalised_r2(design, Y) for design in designs]))
        return min(strength, strength * len(x) / len(self.values[name]))

    def _is_copy(self, name: Any, target: Any) -> bool:
        """Whether it is the target in another form: other units, a logarithm, bands or codes."""
        x, y = self._pair(name, target)
        if name in self.times or len(x) < 5 or np.ptp(x) == 0 or np.ptp(y) == 0:
            return False
        many = len(x) >= BEYOND_CHANCE
        if self.is_class(name) and self.is_class(target):
            return len(set(zip(x, y, strict=True))) == len(_distinct(x))
        if self.is_class(name) or self.is_class(target):
            classes, numbers = (x, y) if self.is_class(name) else (y, x)
            bands = pd.Series(numbers).groupby(classes).agg(["min", "max"]).sort_values("min")
            return many and bool(
                (bands["max"].to_numpy()[:-1] <= bands["min"].to_numpy()[1:]).all()
            )
        by_value = np.corrcoef(x / np.ptp(x), y / np.ptp(y))[0, 1]
        by_rank = np.corrcoef(pd.Series(x).rank(), pd.Series(y).rank())[0, 1]
        return bool(abs(by_value) > 0.9999 or (many and abs(by_rank) > 0.9999))


def _distinct(values: np.ndarray) -> np.ndarray:
    return np.unique(values[~np.isnan(values)])


def _indicators(codes: np.ndarray) -> np.ndarray:
    return (codes[:, None] == np.unique(codes)).astype(float)


def _penalised_r2(design: np.ndarray, Y: np.ndarray) -> float:
    """R² of least squares, less the price that the BIC puts on each weight but the intercept."""
    N, M = design.shape
    residuals = Y - design @ np.linalg.lstsq(design, Y)[0]
    return float(1 - N ** ((M - 1) / N) * np.sum(residuals**2) / (N * Y.var(axis=0).sum()))
