"""How far to trust a straight line: its weights with their intervals, or why it has none."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from slimeml import LinearRegression
from slimeml.languages import phrase, tr
from slimeml.workbench.fitting import LINE, Settings, Study

PLAIN = Settings()  # a straight line with no penalty
CHANCE = 0.05  # the intervals are 95% intervals
HARMLESS = 0.1  # a correlation between neighbours that moves a standard error by about a tenth


@dataclass(frozen=True)
class Weights:
    """The package's `summary` and a note on how to read it. Or no table, and the reason."""

    note: str
    table: pd.DataFrame | None = None
    names: Sequence[str] = ()  # of the table's rows, in the reader's language

    @cached_property
    def shown(self) -> dict[str, Any]:
        """What the page shows, as text."""
        numbers = [] if self.table is None else self.table.to_numpy().tolist()
        rows = [_cells(name, *row) for name, row in zip(self.names, numbers, strict=True)]
        headings = [tr("weight"), tr("standard error"), tr("95% interval"), tr("p-value")]
        return {"note": self.note, "headings": headings, "rows": rows}


class Inference:
    """One study's table and band. Only the plain line has them, so each is worked out once."""

    def __init__(self, study: Study, rivals: int = 1) -> None:
        self.study, self._rivals = study, rivals

    def weights(self, settings: Settings) -> Weights:
        if settings.basis != LINE:
            return Weights(
                tr(
                    "The weights of a curve belong to its basis functions, and not to your "
                    "columns. To see weights with intervals, choose the straight line, "
                    "with ridge 0."
                )
            )
        if settings.ridge:
            return Weights(
                tr(
                    "Ridge pulls the weights towards 0, so the usual intervals do not hold. "
                    "To see weights with intervals, move ridge to 0."
                )
            )
        return self._of_the_line

    @cached_property
    def band(self) -> list[tuple[np.ndarray, ...]]:
        """`x, low, high` for the mean target along the one numeric input, for each category.
        With no numeric input, each has one place."""
        data = self.study.data
        grids = {name: np.arange(len(data.levels[name])) for name in data.encoded}
        x = np.zeros(1)
        if data.numeric:
            (name,) = data.numeric
            x = grids[name] = np.linspace(data.X[name].min(), data.X[name].max(), 60)
        rows = pd.MultiIndex.from_product(list(grids.values())).to_frame(index=False)
        rows = rows.set_axis(list(grids), axis=1)[data.inputs].astype(float)
        lows, highs = np.reshape(self.study.fit(PLAIN)[0].interval(rows), (2, -1, len(x)))
        return [(x, low, high) for low, high in zip(lows, highs, strict=True)]

    @cached_property
    def _of_the_line(self) -> Weights:
        data, model = self.study.data, self.study.fit(PLAIN)[0]
        if data.classes and model.separated_:
            return Weights(
                tr(
                    "The inputs separate the classes, or some of their rows. So the weights have "
                    "no best size, and no intervals. Use fewer inputs, or add some ridge."
                )
            )
        try:
            table = model.summary()
        except (ValueError, ImportError) as error:  # a copy of the website may lack SciPy
            return Weights(self._lack_of_rank(model) or str(error))
        if data.time is not None and _errors_run_together(data.time, self._residuals(model)):
            return Weights(
                tr(
                    "Rows that are close in {time} have similar errors, as in most time "
                    "series. The usual intervals for the weights would be too narrow, so "
                    "none are shown.",
                    time=data.time.name,
                )
            )
        p = table.p_value.to_numpy().reshape(data.outputs, -1)[:, :-1].min(initial=1)
        if p < CHANCE <= p * self._rivals:
            return Weights(
                tr(
                    "The workbench picked {name} as the best of {count} columns, "
                    "and luck alone can make the best one fit this well. To see weights with "
                    "intervals, choose the inputs yourself.",
                    name=data.inputs[0],
                    count=self._rivals,
                )
            )
        in_english = table.set_axis(self._row_names(str.format))
        return Weights(self._how_to_read(), in_english, self._row_names(tr))

    def _lack_of_rank(self, model: Any) -> str:
        data = self.study.data
        rank = LinearRegression(model.basis).fit(data.X, data.y).rank_
        if rank >= len(data.y):
            return tr(
                "The fit needs all {count} rows to choose its weights, so no spare row "
                "shows how large the noise is. To get intervals, add rows or use fewer inputs.",
                count=len(data.y),
            )
        if rank < len(self._terms(tr)):
            return tr(
                "An input is constant, or can be worked out from the other inputs. So their "
                "weights cannot be told apart. To get intervals, leave that input out."
            )
        return ""

    def _residuals(self, model: Any) -> np.ndarray:
        data = self.study.data
        if data.classes:
            return np.eye(len(data.classes))[data.y] - model.predict_proba(data.X)
        return data.y - model.predict(data.X)

    def _terms(self, say: Callable[..., str]) -> list[str]:
        """The rows of `summary`, in the table's own words: the fit knows categories by number."""
        data = self.study.data
        differences = [
            f"{name}={level} − {name}={data.levels[name][0]}"
            for name in data.encoded
            for level in data.levels[name][1:]
        ]
        return [*(data.term(n, say) for n in data.numeric), *differences, say(phrase("intercept"))]

    def _row_names(self, say: Callable[..., str]) -> list[str]:
        first, *others = self.study.data.classes or [""]
        terms, against = self._terms(say), phrase("{one} against {other}: {term}")
        if len(others) < 2:
            return terms
        return [say(against, one=one, other=first, term=term) for one in others for term in terms]

    def _how_to_read(self) -> str:
        data = self.study.data
        if not data.classes:
            meaning = tr(
                "A weight is the change in {target} when its input grows by 1, "
                "and the other inputs stay the same.",
                target=data.target,
            )
        elif len(data.classes) == 2:
            meaning = tr(
                "A weight is the change in the log-odds of {target}={value} when its input "
                "grows by 1, and the other inputs stay the same.",
                target=data.target,
                value=data.classes[1],
            )
        else:
            meaning = tr(
                "A weight is the change in the log-odds of one class against another "
                "when its input grows by 1, and the other inputs stay the same."
            )
        sentences = [meaning]
        if data.encoded:
            firsts = ", ".join(f"{name}={data.levels[name][0]}" for name in data.encoded)
            sentences.append(tr("Each category is compared with the first: {first}.", first=firsts))
        sentences.append(tr("If an interval includes 0, the data do not show the weight's sign."))
        sentences.append(
            tr("The intervals assume that the rows are independent.")
            if data.classes
            else tr("The intervals assume independent rows with equal noise: see the diagnostics.")
        )
        return " ".join(sentences)


def _errors_run_together(time: pd.Series, residuals: np.ndarray) -> bool:
    """Whether each residual is clearly correlated with the next in time, as Durbin and Watson ask.

    With independent errors, that correlation is about −2/N, with a standard deviation of 1/√N.
    Rows with the same time are shuffled, in case the table is sorted by its target.
    """
    N = len(time)
    r = residuals[np.lexsort([np.random.default_rng(0).permutation(N), time.to_numpy()])]
    r = r / np.abs(r).max()
    correlation = np.sum(r[1:] * r[:-1]) / np.sum(r**2)
    return bool(correlation > max(HARMLESS, 1.645 / math.sqrt(N) - 2 / N))


def _cells(name: str, weight: float, error: float, low: float, high: float, p: float) -> list[str]:
    """One row, with every number rounded where the standard error has its third digit."""
    last = math.floor(math.log10(error)) - 2

    def rounded(number: float) -> str:
        if -9 < last < 9:
            text = f"{round(number, -last):z,.{max(-last, 0)}f}"
        else:
            digits = math.floor(math.log10(max(abs(number), error))) - last
            text = f"{number:z.{digits}e}"
        return text.replace("-", "−")

    interval = tr("{low} to {high}", low=rounded(low), high=rounded(high))
    return [
        name,
        rounded(weight),
        rounded(error),
        interval,
        f"{p:.3f}" if p >= 0.001 else "< 0.001",
    ]
