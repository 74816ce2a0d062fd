"""A choice between two classes: its boundary, and the count of its mistakes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from slimeml.languages import tr
from slimeml.losses import sigmoid
from slimeml.plots.models import evaluate
from slimeml.plots.planes import Field, contours, grid, regions
from slimeml.plots.style import DATA, ERROR, FIT, GUIDE
from slimeml.plots.words import literal


def boundary(ax: Axes, score: Field, threshold: float = 0.5) -> None:
    """Tint the plane by σ(score), and draw the line along which that equals `threshold`.

    The line is traced on the linear score, so it is exact however steep the sigmoid is.
    """
    regions(ax, lambda places: sigmoid(evaluate(score, places)), threshold=None)
    if np.ptp(grid(ax, score, 2)[2]) > 1e-9:  # one score everywhere has no boundary
        level = np.log(threshold / (1 - threshold))
        contours(ax, score, [level], steps=2, color=FIT, linewidth=2.2, zorder=3)


def mistakes(ax: Axes, places: np.ndarray) -> None:
    """A ring round each of these points, given as rows."""
    ax.plot(*places.T, "o", color=ERROR, markersize=18, fillstyle="none", markeredgewidth=1.6)


def table(ax: Axes, counts: np.ndarray, names: Sequence[str]) -> None:
    """A 2 × 2 confusion matrix, with the true classes as rows and the mistakes in their colour."""
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5))
    ax.set(xlabel=tr("the slime's choice"), ylabel=tr("right choice"))
    ax.set_xticks([0, 1], [literal(name) for name in names])
    ax.set_yticks([0, 1], [literal(name) for name in names], rotation=90, va="center")
    ax.plot([-0.5, 1.5, np.nan, 0.5, 0.5], [0.5, 0.5, np.nan, -0.5, 1.5], color=GUIDE, linewidth=1)
    for (row, column), count in np.ndenumerate(counts):
        colour = DATA if row == column else ERROR
        ax.text(column, row, str(count), color=colour, fontsize=26, ha="center", va="center")
