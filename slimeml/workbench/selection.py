"""The columns chosen from a table, cut down to the rows that a fit can use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from slimeml.languages import phrase, tr, tr_count
from slimeml.tables.dates import DATE
from slimeml.workbench.columns import (
    FEWEST_TIMES,
    as_days,
    as_labels,
    as_numbers,
    is_time,
    kind_of,
    shown,
)

MOST_CATEGORIES = 100
MOST_CLASSES = 20
MOST_WEIGHTS = 500  # of a straight line; more would keep the reader waiting
MOST_LISTED = 20  # rows named for each reason
UNLIKE = {
    "number": phrase("{name} is not written like the other numbers"),
    "date": phrase("{name} is not written like the other dates"),
}


@dataclass(frozen=True)
class Choice:
    """Which columns go in, which is predicted, and which hold numbers that are only labels.

    `rivals` is how many columns the input was the best of, if the workbench picked it.
    """

    inputs: Sequence[Any] = ()
    target: Any = None
    categories: Sequence[Any] = ()
    rivals: int = field(default=1, compare=False)

    def role(self, name: Any) -> str:
        return "target" if name == self.target else "input" if name in self.inputs else "unused"

    def changed(self, name: Any, role: str, category: bool) -> "Choice":
        """With one column given a role. If the only input becomes the target, the two swap."""
        inputs = [other for other in self.inputs if other != name] + [name] * (role == "input")
        target = name if role == "target" else None if name == self.target else self.target
        if role == "target" and self.inputs and not inputs and self.target is not None:
            inputs = [self.target]
        categories = [other for other in self.categories if other != name] + [name] * category
        return Choice(inputs, target, categories)


class Selection:
    """`X` and `y` as numbers, and `left_out`, a sentence on each reason for dropping rows.

    Dates become days since `origins[name]`. Categories become places in `levels[name]`, which is
    far quicker than text and gives the same fit. `classes` is None if the target is a quantity.
    If the table is a time series, `time` is the column that says when, used or not.
    """

    def __init__(self, table: pd.DataFrame, choice: Choice) -> None:
        inputs, target, categories = choice.inputs, choice.target, choice.categories
        if target is None or not inputs or target in inputs:
            raise ValueError(
                tr("Choose one column as the target, and at least one other as an input.")
            )
        self.table, self.inputs, self.target = table, list(inputs), target
        self.kinds = {
            name: "text" if name in categories else kind_of(table[name])
            for name in [*inputs, target]
        }
        if self.kinds[target] == "date":
            raise ValueError(
                tr("The target, {name}, holds dates. Make it an input instead.", name=target)
            )
        self.numeric = [name for name in inputs if self.kinds[name] != "text"]
        self.encoded = [name for name in inputs if self.kinds[name] == "text"]

        self._reasons: dict[tuple[str, int], list[str]] = {}  # for the rows listed, and their count
        self.origins: dict[Any, pd.Timestamp] = {}
        data = pd.DataFrame({name: self._usable(name) for name in self.kinds}).dropna()
        if len(data) < 3:
            raise self._refusal(
                tr("A fit needs 3 complete rows, and there are {count}.", count=len(data))
            )

        self.levels: dict[Any, list[str]] = {}
        has_classes = self.kinds[target] == "text" or data[target].nunique() == 2
        self.lone_rows = 0
        if has_classes:
            self._check_categories(target, data[target])
            data = self._without_lone_classes(data)
        if data[target].nunique() == 1:
            only = shown(data[target].iloc[0])
            raise self._refusal(
                tr(
                    "{name} is always {value}, so there is nothing to predict.",
                    name=target,
                    value=only,
                )
            )
        for name in self.encoded:
            self._check_categories(name, data[name])
        for name in [*self.encoded, target] if has_classes else self.encoded:
            data[name] = self._coded(name, data[name])
        self.classes = self.levels.get(target)
        self._check_weights()
        self.X, self.y = data[self.inputs].astype(float), data[target].to_numpy()
        self.row_labels = table.index[data.index]
        self.time = self._find_time(data.index, [target, *categories])

    @property
    def left_out(self) -> list[str]:
        return [_left_out(*rows, tr("; ").join(why)) for rows, why in self._reasons.items()]

    @property
    def outputs(self) -> int:
        """How many weights each basis function takes: one, or K − 1 for K classes."""
        return len(self.classes) - 1 if self.classes else 1

    def term(self, name: Any, say: Callable[..., str] = tr) -> str:
        """What a numeric input's weight multiplies. With `say=str.format`, it is in English."""
        origin = self.origins.get(name)
        days = phrase("days from {date} to {name}")
        return say(days, date=origin.date(), name=name) if origin else str(name)

    def _refusal(self, reason: str) -> ValueError:
        return ValueError(" ".join([reason, *self.left_out]))

    def _values(self, name: Any, kind: str) -> pd.Series:
        """The column by position, with NaN in every cell that cannot be used."""
        typed = self.table[name].reset_index(drop=True)
        if kind == "date":
            days, self.origins[name] = as_days(typed)
            return days
        return as_numbers(typed) if kind == "number" else as_labels(typed)

    def _usable(self, name: Any) -> pd.Series:
        """The column's values, with a report of the rows that have none."""
        kind, empty = self.kinds[name], self.table[name].isna().to_numpy()
        if empty.all():
            raise ValueError(tr("{name} is empty in every row. Choose another column.", name=name))
        values = self._values(name, kind)
        self._report(np.flatnonzero(empty), tr("{name} is empty", name=name))
        if kind in UNLIKE:
            slips = np.flatnonzero(values.isna() & ~empty)
            self._report(slips, tr(UNLIKE[kind], name=name), quoting=name)
        return values

    def _without_lone_classes(self, data: pd.DataFrame) -> pd.DataFrame:
        """A class needs a row to learn from while another is held out."""
        lone = ~data[self.target].duplicated(keep=False)
        self.lone_rows = int(lone.sum())
        reason = tr("no other row has the same class of {name}", name=self.target)
        self._report(data.index[lone].to_numpy(), reason, quoting=self.target)
        return data[~lone].copy()

    def _report(self, rows: np.ndarray, reason: str, quoting: Any = None) -> None:
        """Note why these rows are left out, with what they hold in the column `quoting`."""
        if not len(rows):
            return
        first = self.table.iloc[rows[:MOST_LISTED]]
        labels = [str(label) for label in first.index]
        if quoting is not None:
            labels = [f"{label} (“{shown(cell)}”)" for label, cell in first[quoting].items()]
        self._reasons.setdefault((tr(", ").join(labels), len(rows)), []).append(reason)

    def _check_categories(self, name: Any, column: pd.Series) -> None:
        count, example = column.nunique(), column.iloc[0]
        most = MOST_CLASSES if name == self.target else MOST_CATEGORIES
        if count <= most and count < len(column):
            return
        from_pandas = "reading" not in self.table.attrs
        if from_pandas and isinstance(example, str) and DATE.fullmatch(example):
            raise ValueError(
                tr(
                    "{name} holds dates as text, such as {cell}. Upload the file, or read it "
                    "with read_table, to use them as dates.",
                    name=name,
                    cell=example,
                )
            )
        if count > most:
            raise ValueError(
                tr(
                    "{name} has {count:,} different values, and the limit for categories here "
                    "is {most}. Choose another column, or group its values.",
                    name=name,
                    count=count,
                    most=most,
                )
            )
        raise ValueError(
            tr(
                "{name} is different in every row. As categories, its values only name the rows, "
                "and say nothing about a new one. Choose another column.",
                name=name,
            )
        )

    def _coded(self, name: Any, column: pd.Series) -> np.ndarray:
        """Each cell's place among the sorted values, which is the order that the models use."""
        codes, levels = pd.factorize(column.to_numpy(), sort=True)
        self.levels[name] = [shown(level) for level in levels]
        return codes

    def _check_weights(self) -> None:
        columns = len(self.numeric) + sum(len(self.levels[name]) for name in self.encoded)
        if (weights := columns * self.outputs) > MOST_WEIGHTS:
            raise ValueError(
                tr(
                    "Predicting {name} from these inputs takes {count:,} weights, and the "
                    "limit here is {most}. Use fewer inputs, or group their categories.",
                    name=self.target,
                    count=weights,
                    most=MOST_WEIGHTS,
                )
            )

    def _find_time(self, rows: pd.Index, excluded: list[Any]) -> pd.Series | None:
        for name in dict.fromkeys([*self.numeric, *self.table]):
            column = self.table[name]
            if name not in excluded and is_time(column) and column.nunique() >= FEWEST_TIMES:
                return self._values(name, kind_of(column)).iloc[rows]
        return None


def _left_out(rows: str, count: int, why: str) -> str:
    if count > MOST_LISTED:
        message = phrase("Left out rows {rows} and {more:,} more: {why}.")
        return tr(message, rows=rows, more=count - MOST_LISTED, why=why)
    return tr_count(
        "Left out row {rows}: {why}.", "Left out rows {rows}: {why}.", count, rows=rows, why=why
    )
