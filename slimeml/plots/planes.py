"""Two inputs: classes, decision regions, contours and surfaces."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from slimeml.plots import models
from slimeml.plots.curves import data, frame
from slimeml.plots.style import CLASS_COLOURS, CLASS_MARKERS, ERROR, FIT, GUIDE
from slimeml.plots.tiles import Tiles
from slimeml.plots.words import literal

# Takes places as rows, shape (N, 2), and gives a value for each, as `model.predict` does.
Field = Callable[[np.ndarray], Any]

HEIGHTS = colormaps["viridis"].with_extremes(under=ERROR, over=ERROR)


def grid(ax: Axes, function: Field, steps: int = 60) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x, y and the function's values on a grid that fills the axes, each (steps, steps)."""
    x, y = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
    values = models.evaluate(function, np.column_stack([x.ravel(), y.ravel()])).astype(float)
    return x, y, values.reshape(steps, steps, *values.shape[1:])


def contours(ax: Axes, function: Field, levels: ArrayLike, steps: int = 100, **style: Any) -> None:
    """Lines along which the function equals each level."""
    _level_lines(ax, *grid(ax, function, steps), levels, {"color": GUIDE, "linewidth": 1} | style)


def _level_lines(
    ax: Axes, x: np.ndarray, y: np.ndarray, z: np.ndarray, levels: ArrayLike, style: dict[str, Any]
) -> None:
    """What `ax.contour` traces, drawn as one broken line, which is several times quicker."""
    tracer = contour_generator(x, y, z)
    gap = np.full((1, 2), np.nan)
    lines: list[Any] = [line for level in np.ravel(levels) for line in tracer.lines(level)]
    ax.plot(*np.vstack([gap, *(part for line in lines for part in (line, gap))]).T, **style)


def classes(
    ax: Axes,
    x1: ArrayLike,
    x2: ArrayLike,
    labels: ArrayLike,
    names: Mapping[Any, str] | None = None,
    **style: Any,
) -> None:
    """Points with a colour and a marker for each class, in the order of `names` or else sorted."""
    frame(ax, x1, x2)
    x1, x2, labels = np.asarray(x1), np.asarray(x2), np.asarray(labels)
    names = names or {label: str(label) for label in np.unique(labels)}
    for number, (label, name) in enumerate(names.items()):
        look = number % len(CLASS_COLOURS)
        own = {"color": CLASS_COLOURS[look], "marker": CLASS_MARKERS[look], "markersize": 8}
        data(ax, x1[labels == label], x2[labels == label], label=literal(name), **own | style)


def regions(ax: Axes, probabilities: Field, threshold: float | None = 0.5, steps: int = 70) -> None:
    """Tint the plane by class probability, and draw the boundaries between the classes.

    `probabilities` gives a column for each class, like `model.predict_proba`, or one column
    for class 1. It can also be a classifier's `predict`. With two classes the boundary is where
    the probability of class 1 equals `threshold`. With `threshold=None` there is only the tint.
    """
    x, y, p = grid(ax, lambda places: models.probabilities(probabilities, places), steps)
    count = p.shape[-1]
    colours = np.resize([to_rgb(colour) for colour in CLASS_COLOURS], (count, 3))
    sureness = np.clip(count * p - 1, 0, None) / (count - 1)  # white where the classes tie
    tint = 1 - 0.3 * sureness @ (1 - colours)
    _fill_cells(ax, x, y, tint)
    if threshold is None:
        return
    if count == 2:
        leads = [p[..., 1] - threshold]
    else:
        leads = [p[..., k] - np.delete(p, k, axis=-1).max(axis=-1) for k in range(count)]
    for lead in leads:
        if np.abs(lead).max() > 1e-9:  # a tie everywhere has no boundary
            _level_lines(ax, x, y, lead, [0], {"color": FIT, "zorder": 3})


def _fill_cells(ax: Axes, x: np.ndarray, y: np.ndarray, colours: np.ndarray) -> None:
    """Fill the grid's cells with RGB colours. A mesh is quicker to draw than an image."""
    cells = (colours[1:, 1:] + colours[:-1, :-1] + colours[1:, :-1] + colours[:-1, 1:]) / 4
    ax.pcolormesh(x, y, cells.clip(0, 1), shading="flat", zorder=0)


def surface(ax: Any, function: Field, steps: int = 31, **style: Any) -> None:
    """The function over the floor of 3-D axes, coloured by height and lit from one side.

    Where it passes the z limits it is cut off, and the cut is vermilion.
    """
    x, y, z = grid(ax, function, steps)
    low, high = ax.get_zlim()
    nodes = np.stack([x, y, z.clip(low, high)], axis=-1)
    heights = _corners((z - low) / (high - low))  # 0 on the floor, 1 at the ceiling
    colours = HEIGHTS(heights.mean(axis=1))[:, :3]
    slope = (heights[:, 1] - heights[:, 3]).clip(-1, 1) * steps
    colours *= 0.9 + 0.1 * np.tanh(slope / 2)[:, None]
    # Edges in the tiles' own colours close the hairline gaps between them.
    look = {"facecolors": colours, "edgecolors": 0.88 * colours, "linewidths": 0.4}
    ax.add_collection(Tiles(_corners(nodes), **look | style), autolim=False)


def _corners(nodes: np.ndarray) -> np.ndarray:
    """The four corners of each cell of a grid, in order round it: (cells, 4, …)."""
    corners = [nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]]
    return np.stack(corners, axis=2).reshape(-1, 4, *nodes.shape[2:])
