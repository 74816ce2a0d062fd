"""The workbench's picture: the fit on the left, and its errors on held-out rows on the right."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from slimeml import plots
from slimeml.languages import phrase, tr
from slimeml.workbench import labels
from slimeml.workbench.fitting import FOLDS, Settings, Study
from slimeml.workbench.selection import MOST_CLASSES, Selection
from slimeml.workbench.weights import Inference

ALT = phrase(
    "On the left, the table's rows and the model fitted to them. "
    "On the right, each row's residual when it is held out. "
    "The diagnostics show four plots of the training residuals instead."
)
BAND = phrase("shaded: 95% interval for the mean")
SHADE: dict[str, Any] = {"alpha": 0.25, "linewidth": 0, "zorder": 2.5}
COLOURS = plots.CLASS_COLOURS
# Room, in Latin letters: across each panel, up its side, across a legend, and for one marker there.
LEFT, RIGHT, UPWARDS, LEGEND, MARKER = 44, 25, 28, 62, 4.5


def draw(axes: Any, inference: Inference, settings: Settings, n_folds: int = FOLDS) -> None:
    """Only the rows of the first `n_folds` folds are drawn as held-out rows."""
    (left, right), study = axes, inference.study
    held_out = study.held_out(settings, n_folds)
    if study.data.classes:
        _classes(left, right, study, settings, held_out)
    else:
        trusted = None if inference.weights(settings).table is None else inference
        _residuals(right, study, held_out, _quantity(left, study, settings, held_out, trusted))
    for axis, room in (left.xaxis, LEFT), (right.xaxis, RIGHT), (left.yaxis, UPWARDS):
        name = axis.get_label_text().replace(r"\$", "$")
        axis.label.set_text(plots.literal(labels.wrapped(name, room + 2, 3)))


def dots(N: int) -> dict[str, Any]:
    """Smaller as there are more. A crowd of them goes behind the curve."""
    return {
        "markersize": float(np.clip(95 / math.sqrt(N), 2, 7)),
        "markeredgewidth": 0.7 if N < 500 else 0,
        "zorder": 4 if N < 100 else 2,
    }


def _quantity(
    ax: Axes, study: Study, settings: Settings, held_out: np.ndarray, trusted: Inference | None
) -> pd.Series:
    """Draw a fit to a quantity, with its band if that is `trusted`. Returns what the residuals
    are best drawn against: an input, or the predictions, which have no name."""
    data, X, look = study.data, study.X, dots(len(study.y))
    y = pd.Series(study.y, name=data.target)
    predicted = pd.Series(held_out)
    groups = [level for name in data.encoded for level in data.levels[name]]
    if len(data.inputs) == len(data.encoded) == 1 and len(groups) <= MOST_CLASSES:
        codes = np.arange(len(groups))
        _rows_of(ax, groups, data.inputs[0])
        if trusted:
            _, low, high = np.hstack(trusted.band)
            plots.frame(ax, np.concatenate([y, low, high]), codes)
            ax.barh(codes, high - low, 0.84, low, color=plots.FIT, **SHADE)
            ax.set_title(tr(BAND))
        plots.data(ax, y, X[data.inputs[0]] + _jitter(len(y)), **look | {"zorder": 2})
        model = study.fit(settings)[0]
        fitted = model.predict(pd.DataFrame({data.inputs[0]: codes.astype(float)}))
        ax.vlines(fitted, codes - 0.42, codes + 0.42, color=plots.FIT, linewidth=3, zorder=3)
        labels.value_ticks(ax.xaxis, 0.8 * LEFT)
        return predicted

    if len(data.numeric) == 1 and len(data.encoded) <= 1 and len(groups) <= len(COLOURS):
        x = X[data.numeric[0]]
        plots.frame(ax, x, y)
        if groups:
            _marked(ax, x, y, X[data.encoded[0]], groups, look)
        else:
            plots.data(ax, x, y, **look)
        for code, colour in enumerate(COLOURS[: len(groups)] or [plots.FIT]):
            line = partial(_along, study.fit(settings)[0].predict, data, code)
            plots.curve(ax, line, color=colour, linewidth=1.6 if groups else 2.2)
            if trusted:
                along, low, high = trusted.band[code]
                ax.fill_between(along, low, high, color=colour, **SHADE)
        if trusted:
            ax.text(0.02, 0.98, tr(BAND), transform=ax.transAxes, va="top", size=10.5)
    else:  # too many inputs to draw the fit itself
        x = predicted
        ax.set_xlabel(_predicted(data.target))
        plots.frame(ax, study.y, y)
        plots.data(ax, x, y, **look | {"zorder": 2})
        plots.curve(ax, lambda exact: exact)
        ax.set_title(tr("held-out predictions: on the line, they are exact"))
    labels.value_ticks(ax.xaxis, LEFT, data.origins.get(x.name))
    labels.value_ticks(ax.yaxis, math.inf)
    return x


def _residuals(ax: Axes, study: Study, held_out: np.ndarray, x: pd.Series) -> None:
    # The limits change only by factors of 2, so that they mostly hold still as a slider moves.
    residuals, spread = study.y - held_out, np.ptp(study.data.y)
    largest = max(1.05 * np.nanmax(np.abs(residuals)), 1e-6 * spread)
    limit = spread * 2 ** np.ceil(np.log2(largest / spread))
    ax.set(ylim=(-limit, limit), ylabel=tr("held-out residual"))
    if x.name is None:
        ax.set_xlabel(_predicted(study.data.target))
    plots.frame(ax, study.y if x.name is None else x, residuals)
    ax.axhline(0, color=plots.FIT, linewidth=1.5, zorder=3)
    plots.data(ax, x, residuals, color=plots.ERROR, **dots(len(study.y)))
    labels.value_ticks(ax.xaxis, RIGHT, study.data.origins.get(x.name))
    labels.value_ticks(ax.yaxis, math.inf)


def _classes(
    left: Axes, right: Axes, study: Study, settings: Settings, held_out: np.ndarray
) -> None:
    data, y = study.data, study.y
    classes = data.levels[data.target]
    if data.encoded or len(data.inputs) > 2 or len(classes) > len(COLOURS):
        done = ~np.isnan(held_out[:, 0])
        ticks = _confusion(left, y[done], held_out[done].argmax(axis=1), classes, data.target)
        _rows_of(right, ticks)
    else:
        model = study.fit(settings)[0]
        (_probabilities if len(data.inputs) == 1 else _regions)(left, study, model, classes)
        labels.value_ticks(left.xaxis, 0.9 * LEFT, data.origins.get(data.inputs[0]))
        _rows_of(right, classes)
    right.set(xlim=(-0.05, 1.05), xlabel=tr("1 − P(own class)"))
    labels.value_ticks(right.xaxis, RIGHT, most=3)
    right.set_title(tr("held-out residuals"))
    residuals = 1 - held_out[np.arange(len(y)), y]
    plots.classes(right, residuals, y + _jitter(len(y)), y, **dots(len(study.y)))


def _probabilities(ax: Axes, study: Study, model: Any, classes: list[str]) -> None:
    """Of two classes, the first is drawn at 0. Of more, each is drawn on its own curve."""
    data, X, y = study.data, study.X, study.y
    if len(classes) == 2:
        label = tr("P({target} is {value})", target=data.target, value=classes[1])
        heights, curves = y, [1]
    else:
        label, curves = f"P({data.target})", list(range(len(classes)))
        heights = model.predict_proba(X)[np.arange(len(y)), y]
    ax.set(ylim=(-0.08, 1.08), ylabel=plots.literal(label))
    _marked(ax, X[data.inputs[0]], heights, y, classes, dots(len(study.y)))
    for k in curves:
        chance = partial(_along, lambda rows, k=k: model.predict_proba(rows)[:, k], data, 0)
        plots.curve(ax, chance, color=COLOURS[k])


def _regions(ax: Axes, study: Study, model: Any, classes: list[str]) -> None:
    across, up = study.data.inputs
    _marked(ax, study.X[across], study.X[up], study.y, classes, dots(len(study.y)))
    plots.regions(ax, model.predict_proba)
    labels.value_ticks(ax.yaxis, math.inf, study.data.origins.get(up))


def _confusion(ax: Axes, y: Any, predicted: Any, classes: list[str], target: Any) -> list[str]:
    """Count the rows by class and prediction. Returns what the columns are called, which is
    numbers if the names are too long for them."""
    K = len(classes)
    counts = np.bincount(K * y + predicted, minlength=K * K).reshape(K, K)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    signed = np.where(np.eye(K), shares, -shares)
    ax.pcolormesh(range(K), range(K), signed, cmap=plots.SIGNED, vmin=-2, vmax=2)
    for row, column in np.argwhere(counts):
        size = min(12, 100 / K)
        ax.text(column, row, f"{counts[row, column]:,}", ha="center", va="center", size=size)
    ax.set(xlabel=_predicted(target), title=tr("held-out rows"))
    ticks = names = classes
    if K * (max(map(labels.width, classes)) + 1) > LEFT:
        ticks = [str(number) for number in range(1, K + 1)]
        names = [f"{number}: {name}" for number, name in zip(ticks, classes, strict=True)]
    labels.name_ticks(ax.xaxis, ticks, _tick_size(K))
    _rows_of(ax, names, target)
    return ticks


def _predicted(target: Any) -> str:
    return tr("predicted {target}", target=plots.literal(target))


def _rows_of(ax: Axes, names: list[str], label: Any = "") -> None:
    """Give each name a row, from the top down, so that long ones need not be turned."""
    size, lines = _tick_size(len(names)), int(np.clip(14 // len(names), 1, 3))
    ax.set(ylim=(len(names) - 0.5, -0.5), ylabel=plots.literal(label))
    labels.name_ticks(ax.yaxis, labels.distinct(names, 190 / size, lines), size)


def _tick_size(count: int) -> float:
    return min(11, 160 / count)


def _marked(ax: Axes, x: Any, y: Any, codes: Any, names: list[str], look: dict[str, Any]) -> None:
    """Points marked by category, under a legend with as many columns as fit."""
    names = labels.distinct(names, LEGEND / math.ceil(len(names) / 3) - MARKER, 1)
    rooms = np.array([labels.width(name) + MARKER for name in names])
    columns = max(
        (n for n in range(1, len(names) + 1) if sum(map(max, np.array_split(rooms, n))) <= LEGEND),
        default=1,
    )
    # The space stops matplotlib from hiding a name that starts with _.
    shown = {code: f" {name}" if name.startswith("_") else name for code, name in enumerate(names)}
    plots.classes(ax, x, y, codes, shown, **look)
    for dot in plots.key(ax, ncols=columns, labelspacing=0.15).get_lines():
        dot.set_markersize(8)  # however small the rows' dots are


def _jitter(count: int) -> np.ndarray:
    """Offsets that spread a row of dots evenly, by steps of the golden ratio."""
    return (np.arange(count) * 0.618034 % 1 - 0.5) / 2


def _along(predict: Any, data: Selection, code: int, x: np.ndarray) -> Any:
    """Predictions along the one numeric input, for one category if there is a second input."""
    return predict(
        pd.DataFrame({name: x if name in data.numeric else code for name in data.inputs})
    )
