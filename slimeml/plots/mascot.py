"""The slime itself."""

import numpy as np
from matplotlib.axes import Axes

from slimeml.languages import phrase, tr
from slimeml.plots.style import DATA, FIT, PART


def slime(ax: Axes, eaten: int, spat: int, rule: str) -> None:
    """The slime between the pebbles that it eats and those that it spits, with its rule."""
    ax.set(xlim=(-4.6, 4.6), ylim=(-1.6, 1.6))
    ax.set_axis_off()
    angle = np.linspace(0, 2 * np.pi, 200)
    up = np.sin(angle)
    tip = 0.35 * np.exp(-((angle - np.pi / 2) ** 2) / 0.05)
    body = 1.25 * np.cos(angle), np.where(up > 0, 1.4 * up + tip, 0.55 * up) - 0.35
    ax.fill(*body, facecolor=PART, edgecolor=FIT, linewidth=2.5)
    ax.plot([-0.4, 0.4], [0.2, 0.2], "o", color=DATA, markersize=11)
    mouth = np.linspace(-0.35, 0.35, 20)
    ax.plot(mouth, 1.6 * mouth**2 - 0.35, color=DATA)
    ax.text(0, -1.35, rule, ha="center", fontsize=14)
    piles = (eaten, -3.3, DATA, phrase("eats {count}")), (spat, 3.3, FIT, phrase("spits {count}"))
    for count, middle, colour, caption in piles:
        row, column = np.divmod(np.arange(count), 5)
        left = middle - 0.2 * (min(count, 5) - 1)
        ax.plot(left + 0.4 * column, 0.4 * row - 0.7, "o", color=colour, markersize=13)
        ax.text(middle, -1.35, tr(caption, count=count), ha="center", fontsize=14)
    ax.plot([-1.75, 1.75], [-0.2, -0.2], ">", color=DATA, markersize=12)
