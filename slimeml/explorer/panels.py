"""The shape of an explorer's picture."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from slimeml.languages import tr

DPI = 100  # one inch of the figure is 100 CSS pixels
MOST_PANELS = 12
LARGEST_SIDE = 20  # inches


def check_size(size: tuple[float, ...]) -> None:
    """Refuse a size that is too small to read, or that was probably meant in pixels."""
    if np.shape(size) != (2,) or not all(1 <= side <= LARGEST_SIDE for side in size):
        raise ValueError(
            tr(
                "The size must be (width, height) in inches, each from 1 to {largest}, "
                "but it is {size}.",
                largest=LARGEST_SIDE,
                size=size,
            )
        )


@dataclass(frozen=True)
class Margins:
    """The room for ticks, labels and titles, in inches. It is fixed, so the axes hold still."""

    left: float = 0.85
    right: float = 0.25
    bottom: float = 0.62
    top: float = 0.36
    between: float = 0.95

    def apply(self, figure: Figure, rows: int, columns: int) -> None:
        """Place the figure's grid of axes inside these margins."""
        width, height = figure.get_size_inches()
        across = width - self.left - self.right - self.between * (columns - 1)
        down = height - self.bottom - self.top - 1.0 * (rows - 1)
        figure.subplots_adjust(
            left=min(self.left / width, 0.45),
            right=max(1 - self.right / width, 0.55),
            bottom=min(self.bottom / height, 0.45),
            top=max(1 - self.top / height, 0.55),
            wspace=self.between * columns / max(across, 1),
            hspace=1.0 * rows / max(down, 1),
        )


@dataclass(frozen=True)
class Panels:
    """How many axes the drawing function gets, and how they are laid out.

    columns, rows: the grid, as in `plt.subplots(rows, columns)`.
    three_d: True, or the numbers (from 0) of the panels that are 3-D.
    size: width and height in inches, at 100 pixels to the inch.
    widths: the columns' relative widths.
    alt: what the picture shows, for screen readers. The default is the function's docstring.
    """

    columns: int = 1
    _: KW_ONLY
    rows: int = 1
    three_d: bool | Sequence[int] = False
    size: tuple[float, float] | None = None
    widths: Sequence[float] | None = None
    alt: str | None = None

    def __post_init__(self) -> None:
        whole = all(isinstance(n, int) and n >= 1 for n in (self.columns, self.rows))
        if not whole or self.columns * self.rows > MOST_PANELS:
            raise ValueError(
                tr(
                    "Panels needs whole numbers of columns and rows that make 1 to {most} "
                    "panels, but it was given columns={columns!r} and rows={rows!r}.",
                    most=MOST_PANELS,
                    columns=self.columns,
                    rows=self.rows,
                )
            )
        if self.size is not None:
            check_size(self.size)
        if self.widths is not None and not (
            np.shape(self.widths) == (self.columns,) and min(self.widths) > 0
        ):
            raise ValueError(
                tr(
                    "widths needs a number above 0 for each of the {columns} columns, "
                    "but it is {widths}.",
                    columns=self.columns,
                    widths=self.widths,
                )
            )
        numbers = range(self.columns * self.rows)
        if not isinstance(self.three_d, bool) and not (
            isinstance(self.three_d, Sequence) and set(self.three_d) <= set(numbers)
        ):
            raise ValueError(
                tr(
                    "three_d must be True or a list of panel numbers from 0 to {last}, "
                    "but it is {given!r}.",
                    last=numbers[-1],
                    given=self.three_d,
                )
            )

    def subplots(self) -> tuple[Figure, Any]:
        """A new figure and its axes: one alone, or an array as `plt.subplots` gives them."""
        usual = (6.8 if self.columns == 1 else 9.2, 3.8 if self.rows == 1 else 2.6 * self.rows)
        figure = Figure(figsize=self.size or usual, dpi=DPI)
        figure.set_layout_engine("none")
        Margins().apply(figure, self.rows, self.columns)
        grid = figure.add_gridspec(self.rows, self.columns, width_ratios=self.widths)
        axes = np.empty(self.rows * self.columns, dtype=object)
        for number in range(len(axes)):
            solid = self.three_d if isinstance(self.three_d, bool) else number in self.three_d
            ax = axes[number] = figure.add_subplot(grid[number], projection="3d" if solid else None)
            if solid:  # its labels lie inside its box, so it can have most of the margins too
                left, bottom, width, height = ax.get_position(original=True).bounds
                x_inch, y_inch = 1 / figure.get_size_inches()
                ax.set_position(
                    (left - 0.6 * x_inch, bottom - 0.3 * y_inch, width + 0.4 * x_inch,
                     height + 0.35 * y_inch)
                )  # fmt: skip
        return figure, axes[0] if len(axes) == 1 else axes.reshape(self.rows, -1).squeeze()
