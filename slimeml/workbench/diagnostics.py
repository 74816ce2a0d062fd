"""The four diagnostic plots of lesson 14, for a least-squares fit to the reader's table."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from slimeml import plots
from slimeml.languages import tr
from slimeml.workbench import labels, picture
from slimeml.workbench.columns import shown
from slimeml.workbench.fitting import Settings, Study

NAMED = 3  # rows, with the largest Cook's distances
EXTREMES = 20  # rows drawn for each measure, even if a long table's sample lacks them
LARGE = 0.5  # a Cook's distance
ROOM = 36  # across a panel, in Latin letters


def of_rows(study: Study, settings: Settings) -> pd.DataFrame:
    """The package's `diagnostics`, or a ValueError that says why this fit has none."""
    if study.data.classes:
        raise ValueError(
            tr("The diagnostic plots are for a target of numbers, and not of classes.")
        )
    if settings.ridge:
        raise ValueError(tr("The diagnostic plots are for a fit with no penalty. Move ridge to 0."))
    model = study.fit(settings)[0]
    if model.rank_ >= len(study.data.y):
        raise ValueError(tr("The fit passes through every row, so there are no residuals to draw."))
    return model.diagnostics().reset_index(drop=True)


def draw(axes: Any, study: Study, rows: pd.DataFrame) -> str:
    """Draw the plots, and return the words that go under them."""
    from scipy.special import ndtri  # the Gaussian's quantiles

    rows = rows.assign(quantile=ndtri((rows.studentised.rank() - 0.5) / rows.studentised.count()))
    named = rows.dropna().nlargest(NAMED, "cooks_distance")
    extremes = [rows[name].abs().nlargest(EXTREMES).index for name in rows]
    drawn = rows.loc[np.unique(np.concatenate([study.rows, *extremes]))]
    t, studentised = drawn.studentised, tr("studentised")
    fitted = tr("fitted {target}", target=labels.wrapped(str(study.data.target), ROOM - 7, 1))
    titles = [
        tr("residuals: is there a pattern?"),
        tr("Q–Q: is the noise Gaussian?"),
        tr("spread: is the noise equal?"),
        tr("influence: which rows pull?"),
    ]
    panels = [
        (drawn.fitted, drawn.residual, fitted, tr("residual")),
        (drawn["quantile"], t, tr("Gaussian quantile"), studentised),
        (drawn.fitted, t.abs() ** 0.5, fitted, f"√|{studentised}|"),
        (drawn.leverage, t, tr("leverage"), studentised),
    ]
    residuals, quantiles, _, influence = four = _two_by_two(axes)
    for ax, title, (x, y, across, up) in zip(four, titles, panels, strict=True):
        ax.set(title=title, xlabel=plots.literal(across), ylabel=up)
        if ax is influence:
            ax.set_xlim(0, 1.15 * x.max())
        plots.frame(ax, x.dropna(), y.dropna())
        plots.data(ax, x, y, **picture.dots(len(x)))
        plots.data(ax, x[named.index], y[named.index], color=plots.ERROR, zorder=5)
        _name_rows(ax, x[named.index], y[named.index], study.data.row_labels[named.index])
        labels.value_ticks(ax.xaxis, ROOM)
        labels.value_ticks(ax.yaxis, math.inf, most=4)
    residuals.axhline(0, color=plots.FIT, linewidth=1.5)
    quantiles.axline((0, 0), slope=1, color=plots.FIT, linewidth=1.5)
    _cooks_contour(influence, rank=round(rows.leverage.sum()))
    return _readout(study, rows, named)


def _two_by_two(axes: Any) -> list[Axes]:
    """Move the picture's two panels up, and add two under them."""
    figure = axes[0].figure
    figure.set_size_inches(9.2, 5.2)
    grid = figure.add_gridspec(2, 2, hspace=0.6, wspace=0.25)
    for number, ax in enumerate(axes):
        ax.set_subplotspec(grid[number])
    return [*axes, figure.add_subplot(grid[2]), figure.add_subplot(grid[3])]


def _name_rows(ax: Axes, x: pd.Series, y: pd.Series, names: pd.Index) -> None:
    """Write each name on the side towards the middle. Names that would touch move apart."""
    places = ax.transLimits.transform(np.column_stack([x, y]))
    written: list[tuple[float, float]] = []
    for (across, up), name in sorted(zip(places, names, strict=True), key=lambda p: -p[0][1]):
        up = min([up, *(above - 0.11 for at, above in written if abs(at - across) < 0.25)])
        written.append((across, up))
        side, gap = ("left", 0.02) if across < 0.5 else ("right", -0.02)
        text = plots.literal(labels.wrapped(shown(name), 12, 1))
        style: dict[str, Any] = {"ha": side, "va": "center", "color": plots.ERROR, "zorder": 6}
        box = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5}
        ax.text(across + gap, up, text, transform=ax.transAxes, size=11, bbox=box, **style)


def _cooks_contour(ax: Axes, rank: int) -> None:
    """Where Cook's distance, t²/rank · h/(1 − h), is large."""
    h = np.linspace(0, min(ax.get_xlim()[1], 1), 200)[1:]
    t = np.sqrt(LARGE * rank * (1 - h) / h)
    ax.plot(h, t, h, -t, color=plots.GUIDE, linestyle="--", linewidth=1.2)


def _readout(study: Study, rows: pd.DataFrame, named: pd.DataFrame) -> str:
    names = study.data.row_labels
    cooks = zip(names[named.index], named.cooks_distance, strict=True)
    listed = [tr("row {row} ({cook:.2g})", row=shown(name), cook=cook) for name, cook in cooks]
    lines = [
        tr("These rows move the fit most, by Cook's distance: {rows}.", rows=tr(", ").join(listed)),
        tr(
            "A distance over {large} is large. "
            "Such a row lies beyond a dashed line in the last plot.",
            large=LARGE,
        ),
    ]
    if len(alone := names[rows.studentised.isna()]):
        first = ", ".join(map(shown, alone[:10])) + ", …" * (len(alone) > 10)
        lines.append(
            tr(
                "These rows decide their own fitted values, so have no distance: {rows}.",
                rows=first,
            )
        )
    if len(study.rows) < len(rows):
        lines.append(
            tr(
                "A random {count:,} rows are drawn, and the most unusual ones.",
                count=len(study.rows),
            )
        )
    return "\n".join(lines)
