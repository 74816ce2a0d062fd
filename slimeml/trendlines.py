"""A spreadsheet's chart trendlines (lesson 09). Five of the six are least squares on a basis:

linear        y = m·x + b
polynomial    y = cₖ·xᵏ + … + c₁·x + b
logarithmic   y = m·ln(x) + b
exponential   y = a·e^(m·x)       fitted as ln y = m·x + ln a
power         y = a·x^m           fitted as ln y = m·ln x + ln a
"""

import re
import warnings
from typing import Any

import numpy as np

from slimeml.bases import Polynomial
from slimeml.languages import tr
from slimeml.linear import LinearRegression
from slimeml.losses import r_squared
from slimeml.numerics.equations import Equation, best_forms
from slimeml.numerics.inputs import Array, whole_number
from slimeml.numerics.series import as_asked, as_dates, as_series, logarithm, skipped_note

KINDS = ["linear", "polynomial", "logarithmic", "exponential", "power", "moving average"]


def trendline(
    x: Any,
    y: Any,
    kind: str | None = None,
    *,
    order: int | None = None,
    period: int | None = None,
    intercept: float | None = None,
) -> "Trendline | MovingAverage":
    """The trendline of y against x, which may be dates. The default kind is "linear".

    `order` is a polynomial's highest power, and `period` is the number of rows in a moving
    average. Both default to 2. `intercept` sets y at x = 0. Rows with an empty cell are skipped.
    """
    kind = _checked_kind(kind, order, period, intercept)
    (x, dates), (y, _) = as_series(x, "x"), as_series(y, "y")
    if len(x) != len(y):
        raise ValueError(
            tr(
                "x has {x_rows} rows but y has {rows}: each row needs one.",
                x_rows=len(x),
                rows=len(y),
            )
        )
    line: Trendline | MovingAverage
    if kind == "moving average":
        line = MovingAverage(
            x, y, whole_number("period", 2 if period is None else period, 2), dates
        )
    else:
        order = whole_number("order", 2 if order is None else order) if kind == "polynomial" else 1
        line = Trendline(x, y, kind, order, intercept, dates)
    if line.skipped:
        warnings.warn(skipped_note(line.skipped), stacklevel=2)
    return line


class Trendline:
    """A fitted curve, with `equation`, `formula()`, `coefficients`, `r_squared` and `predict`.

    `coefficients` are in the order of the equations above. If `origin` is not 0, they are for
    x − origin, or for x / origin inside a logarithm or a power.
    """

    def __init__(
        self, x: Array, y: Array, kind: str, order: int, intercept: float | None, dates: bool
    ) -> None:
        self.kind, self.order, self.dates = kind, order, dates
        self.ln_x, self.ln_y = kind in ("logarithmic", "power"), kind in ("exponential", "power")
        empty = np.isnan(x) | np.isnan(y)
        self.skipped = np.flatnonzero(empty).tolist()

        # Change (x, y) to (u, v), where the curve is a polynomial. Fit that.
        u = (logarithm(x, "x", kind) if self.ln_x else x)[~empty]
        v = (logarithm(y, "y", kind) if self.ln_y else y)[~empty]
        x, y, fit_intercept = x[~empty], y[~empty], intercept is None
        distinct = len(np.unique(u if fit_intercept else u[u != 0]))
        if distinct < order + fit_intercept:
            needed = order + fit_intercept
            raise ValueError(
                tr(
                    "This {kind} trendline needs {needed} different values of x, but there are "
                    "{distinct}.",
                    kind=kind,
                    needed=needed,
                    distinct=distinct,
                )
                if fit_intercept
                else tr(
                    "This {kind} trendline needs {needed} different values of x besides 0, but "
                    "there are {distinct}.",
                    kind=kind,
                    needed=needed,
                    distinct=distinct,
                )
            )
        self.b = 0.0 if intercept is None else np.log(intercept) if self.ln_y else intercept
        self.model = LinearRegression(Polynomial(order), intercept=fit_intercept).fit(u, v - self.b)

        f = self._curve(x)
        self.r_squared = r_squared(y, f)
        self.r_squared_ln = r_squared(v, self.model.predict(u) + self.b) if self.ln_y else None
        self.r_squared_uncentred = None
        if intercept is not None:  # compare with always saying the intercept, in place of ȳ
            total = np.sum((y - intercept) ** 2)
            self.r_squared_uncentred = float(1 - np.sum((y - f) ** 2) / total) if total else 1.0

        grid = np.linspace(x.min(), x.max(), 50)
        self._printed, exact = best_forms(self._about, grid)
        self.coefficients, self.origin = exact.numbers, exact.origin

    def predict(self, x: Any) -> Array:
        return self._curve(as_asked(x, self.dates))

    @property
    def equation(self) -> str:
        """With the fewest digits that keep it on the curve, to a millionth of the curve's rise."""
        return self._printed.for_reading()

    def formula(self, cell: str = "A2") -> str:
        """To paste into a spreadsheet, where `cell` holds x. It has all 15 digits of a cell."""
        return self._printed.for_spreadsheet(cell)

    def __repr__(self) -> str:
        if self.r_squared_ln is not None:
            scores = tr(
                "R² = {in_y:.6f} in y, {in_ln_y:.6f} in ln y",
                in_y=self.r_squared,
                in_ln_y=self.r_squared_ln,
            )
        else:
            scores = f"R² = {self.r_squared:.6f}"
        if self.r_squared_uncentred is not None:
            scores = tr(
                "{scores} about the mean of y\nR² = {uncentred:.6f} about the set intercept "
                "(uncentred)",
                scores=scores,
                uncentred=self.r_squared_uncentred,
            )
        return f"{self.equation}\n{scores}\n{skipped_note(self.skipped)}".rstrip()

    def _curve(self, x: Array) -> Array:
        v = self.model.predict(logarithm(x, "x", self.kind) if self.ln_x else x) + self.b
        return np.exp(v) if self.ln_y else v

    def _about(self, origin: float, x: Array) -> Equation:
        """The curve's equation, with x measured from this origin."""
        model, b = self.model, self.b
        if origin:
            u, u0 = (np.log(x), np.log(origin)) if self.ln_x else (x, origin)
            model = LinearRegression(Polynomial(self.order)).fit(u - u0, model.predict(u))
        m, b = model.coef_[::-1], model.intercept_ + b
        with np.errstate(over="ignore"):
            numbers = np.append(np.exp(b), m) if self.ln_y else np.append(m, b)
        return Equation(numbers, origin, self.ln_x, self.ln_y, x, self._curve(x))


class MovingAverage:
    """The mean of each y and those just before it, in the order of the rows. It is not a fit.

    `x` and `y` are the points of its line, which starts at row `period` − 1.
    """

    kind = "moving average"
    r_squared = r_squared_ln = r_squared_uncentred = None

    def __init__(self, x: Array, y: Array, period: int, dates: bool) -> None:
        if period > len(y):
            raise ValueError(
                tr(
                    "period is {period}, but there are only {rows} rows to average.",
                    period=period,
                    rows=len(y),
                )
            )
        self.period, self.dates = period, dates
        self.skipped = np.flatnonzero(np.isnan(x) | np.isnan(y)).tolist()
        self.equation = tr("y = the mean of the last {period} values", period=period)
        # Add up each run of `period` rows. As in a spreadsheet, an empty cell does not count.
        sums = np.convolve(np.nan_to_num(y), np.ones(period), "valid")
        counts = np.convolve(~np.isnan(y), np.ones(period), "valid")
        drawn = (counts > 0) & ~np.isnan(x[period - 1 :])
        self._numbers, self.y = x[period - 1 :][drawn], sums[drawn] / counts[drawn]
        self.x = as_dates(self._numbers) if dates else self._numbers

    def predict(self, x: Any) -> Array:
        """The line that joins the averages, and NaN beyond its ends: it cannot extrapolate."""
        steps, rising = np.diff(self._numbers), np.argsort(self._numbers)
        if not (np.all(steps > 0) or np.all(steps < 0)):
            raise ValueError(
                tr(
                    "x repeats or is not in order, so this moving average is not a function of x. "
                    "Sort the rows by x first, or use its points, .x and .y."
                )
            )
        points = self._numbers[rising], self.y[rising]
        return np.interp(as_asked(x, self.dates), *points, left=np.nan, right=np.nan)

    def formula(self, cell: str = "B2") -> str:
        """To paste beside row `period` of the data and fill down, where `cell` is the first y."""
        if not (place := re.fullmatch(r"([A-Za-z]+)(\d+)", cell)):
            raise ValueError(
                tr("cell must be a cell's name, such as 'B2', not {cell!r}.", cell=cell)
            )
        return f"=AVERAGE({cell}:{place[1]}{int(place[2]) + self.period - 1})"

    def __repr__(self) -> str:
        return f"{self.equation}\n{skipped_note(self.skipped)}".rstrip()


def _checked_kind(given: str | None, order: Any, period: Any, intercept: Any) -> str:
    """The kind of trendline, if the options agree with it."""
    kind = "linear" if given is None else str(given).lower().replace("_", " ")
    if kind not in KINDS:
        raise ValueError(tr("kind must be one of {kinds}, not {kind!r}.", kinds=KINDS, kind=kind))
    # A menu of kinds may pass both sizes to every kind. But a size alone cannot choose a kind.
    sizes = {"polynomial": order, "moving average": period}
    if (
        (given is None or kind in sizes)
        and sizes.get(kind) is None
        and (order, period) != (None, None)
    ):
        raise ValueError(
            tr(
                'order is for kind="polynomial", and period is for kind="moving average". Name '
                'the kind that you mean, as in trendline(x, y, "polynomial", order=3).'
            )
        )
    if intercept is not None:
        if kind not in ("linear", "polynomial", "exponential"):
            raise ValueError(tr("A {kind} trendline has no intercept to set.", kind=kind))
        if isinstance(intercept, bool | np.bool_ | str):
            raise ValueError(
                tr(
                    "intercept is the value of y at x = 0, such as 0, not {intercept!r}. Leave it "
                    "out to have it fitted.",
                    intercept=intercept,
                )
            )
        if kind == "exponential" and not 0 < intercept < np.inf:
            raise ValueError(
                tr(
                    "The intercept of this trendline must be above 0, not {intercept}.",
                    intercept=intercept,
                )
            )
        if not np.isfinite(intercept):
            raise ValueError(
                tr(
                    "The intercept of this trendline must be finite, not {intercept}.",
                    intercept=intercept,
                )
            )
    return kind
