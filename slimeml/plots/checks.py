"""Pictures that check a fit: residuals, leverage, and a line for each group."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from slimeml.languages import tr
from slimeml.plots.curves import broken_line, data
from slimeml.plots.style import CLASS_COLOURS, CLASS_MARKERS, ERROR, FIT, GUIDE
from slimeml.plots.words import key


def about_zero(ax: Axes, x: ArrayLike, residuals: ArrayLike, **style: Any) -> None:
    """Residuals as dots, around a line at zero."""
    ax.axhline(0, color=FIT, linewidth=1.4)
    data(ax, x, residuals, color=ERROR, **style)


def sticks(ax: Axes, x: ArrayLike, heights: ArrayLike, color: str) -> None:
    """A stick with a dot for each row. One that is too tall stops at the top of the axes."""
    shown = np.minimum(heights, ax.get_ylim()[1])
    broken_line(ax, np.column_stack([x, x]), np.outer(shown, [0, 1]), color=color, linewidth=1.4)
    data(ax, x, shown, color=color, clip_on=False)


def four_plots(axes: Sequence[Axes], table: Any) -> None:
    """The residual, spread, Q–Q and leverage plots of the `diagnostics()` of lesson 14's lines."""
    residuals, spread, qq, leverage = axes
    fitted, t, N = table.fitted, table.studentised, len(table)
    small = {"markersize": 4.5, "markeredgewidth": 0}

    residuals.set(title=tr("1. Residuals"), xlabel=tr("prediction"), ylabel=tr("residual r"))
    residuals.set(xlim=(15, 80), ylim=(-15, 15))
    about_zero(residuals, fitted, table.residual, **small)

    spread.set(title=tr("2. Spread"), xlabel=tr("prediction"), ylabel="|t|")
    spread.set(xlim=(15, 80), ylim=(0, 6))
    data(spread, fitted, np.abs(t), color=ERROR, **small)

    qq.set(title="3. Q–Q", xlabel=tr("Gaussian quantile"), ylabel=tr("sorted t"))
    qq.set(xlim=(-3, 3), ylim=(-6, 6))
    qq.plot([-3, 3], [-3, 3], color=FIT, linewidth=1.4)
    quantiles = [NormalDist().inv_cdf((k + 0.5) / N) for k in range(N)]
    data(qq, quantiles, np.sort(t), color=ERROR, **small)

    leverage.set(title=tr("4. Leverage"), xlabel=tr("leverage h"), ylabel="t")
    leverage.set(xlim=(0, 0.3), ylim=(-6, 6))
    about_zero(leverage, table.leverage, t, **small)
    h = np.linspace(0.01, 0.3, 60)
    limit = np.sqrt(2 * (1 - h) / h)  # where Cook's distance is 1, for a model with two weights
    broken_line(leverage, h, [limit, -limit], color=GUIDE, linestyle="--", linewidth=1.4)


def group_lines(ax: Axes, model: Any, inputs: Any, y: Any) -> dict[str, float]:
    """Draw each group's rows and line, and return the slopes. The inputs are x and the group."""
    feature, group = inputs.columns
    slopes = {}
    for k, (name, rows) in enumerate(inputs.groupby(group)):
        look: dict[str, Any] = {"color": CLASS_COLOURS[k], "marker": CLASS_MARKERS[k]}
        data(ax, rows[feature], y[rows.index], markersize=5.5, label=name, **look)
        ends = rows.sort_values(feature).iloc[[0, -1]]
        heights = model.predict(ends)
        ax.plot(ends[feature], heights, color=CLASS_COLOURS[k], linewidth=3, zorder=5)
        slopes[name] = (heights[1] - heights[0]) / np.ptp(ends[feature])
    key(ax)
    return slopes
