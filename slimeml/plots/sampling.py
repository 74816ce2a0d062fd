"""How a fit changes from one sample to the next: its lines, histograms, intervals and bands."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from slimeml.languages import tr
from slimeml.linear import LinearRegression
from slimeml.plots.curves import broken_line
from slimeml.plots.style import ERROR, FIT, PART, TRUTH
from slimeml.plots.words import key

BARS = 50


def lines(ax: Axes, slopes: np.ndarray, intercepts: np.ndarray) -> None:
    """A thin line for each fit, and a thick one for the last."""
    ends = np.array(ax.get_xlim())
    heights = np.outer(slopes, ends) + intercepts[:, None]
    broken_line(ax, ends, heights, linewidth=0.7)
    ax.plot(ends, heights[-1], color=FIT)


def histogram(ax: Axes, values: np.ndarray) -> None:
    """Count the values in bars that span the axes, so the bars hold still as values are added."""
    counts, edges = np.histogram(values, BARS, range=ax.get_xlim())
    ax.stairs(counts, edges, fill=True, color=PART)


def intervals(ax: Axes, low: np.ndarray, high: np.ndarray, truth: float) -> int:
    """Draw the intervals side by side, and return how many of them miss the true value."""
    places, ends = np.arange(1, len(low) + 1)[:, None], np.column_stack([low, high])
    misses = (truth < low) | (truth > high)
    ax.axhline(truth, color=TRUTH, linestyle="--", label=tr("the true value"), zorder=3)
    broken_line(ax, places[~misses], ends[~misses], linewidth=2, label=tr("contains it"))
    broken_line(ax, places[misses], ends[misses], linewidth=4, color=ERROR, label=tr("misses it"))
    key(ax)
    return int(misses.sum())


def band(ax: Axes, model: LinearRegression, of: str, centred: bool = False, **style: Any) -> None:
    """The 95% interval for the "mean" or a "new" y at each x. `centred` subtracts the fit."""
    x = np.linspace(*ax.get_xlim(), 60)
    low, high = model.interval(x, of=of)
    middle = model.predict(x) if centred else 0
    ax.fill_between(x, low - middle, high - middle, color=PART, linewidth=0, **style)
