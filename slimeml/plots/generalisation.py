"""How a model does on new rows: error curves, folds, and many fits at once (lessons 07 and 10)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from slimeml.languages import tr
from slimeml.plots.curves import broken_line, held_out
from slimeml.plots.insides import weights
from slimeml.plots.style import DATA, ERROR, FIT, GUIDE, HELD_OUT, PART, TRUTH
from slimeml.plots.words import key

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def powers_of_ten(ax: Axes, powers: Sequence[int]) -> None:
    """Label a y axis that holds log₁₀ values, which draws faster than a logarithmic one."""
    ax.set_ylim(powers[0], powers[-1])
    ax.set_yticks(powers, ["10" + str(power).translate(SUPERSCRIPTS) for power in powers])


def log_curve(ax: Axes, settings: ArrayLike, errors: ArrayLike, **style: Any) -> None:
    """Errors on `powers_of_ten`. Those out of sight lie on the edge, under an arrowhead."""
    low, high = ax.get_ylim()
    x, y = np.asarray(settings), np.log10(np.maximum(errors, 1e-300))
    (line,) = ax.plot(x, y.clip(low, high), clip_on=False, **style)
    for outside, edge, marker in (y > high, high, "^"), (y < low, low, "v"):
        if outside.any():
            ax.plot(np.median(x[outside]), edge, marker, color=line.get_color(), clip_on=False)


def error_curves(ax: Axes, settings: ArrayLike, errors: ArrayLike, at: float) -> None:
    """Rows of (training MSE, held-out MSE) against a setting, with a star on the best setting."""
    x, (training, held) = np.asarray(settings), np.transpose(errors)
    margin = 0.04 * np.ptp(x)
    ax.set(xlim=(x[0] - margin, x[-1] + margin), ylabel="MSE")
    powers_of_ten(ax, [-3, -2, -1, 0])
    ax.plot([at, at], ax.get_ylim(), color=FIT, linewidth=1.2)
    log_curve(ax, x, training, color=DATA, linestyle=":", label=tr("training"))
    log_curve(ax, x, held, color=HELD_OUT, label=tr("validation"))
    ax.plot(x[held.argmin()], np.log10(held.min()), "*", color=TRUTH, markersize=15)
    key(ax)


def fold_map(ax: Axes, x: np.ndarray, rounds: Sequence[Any], current: int) -> None:
    """A line of points for each (training rows, held-out rows), with round `current` shaded."""
    k = len(rounds)
    ax.set(ylim=(k + 0.6, 0.4), yticks=range(1, k + 1), ylabel=tr("round"))
    ax.axhspan(current - 0.45, current + 0.45, color=PART, alpha=0.3, linewidth=0)
    looks = (DATA, "o", 3.5, tr("training")), (HELD_OUT, "D", 6.5, tr("held out"))
    for rows, (colour, marker, size, name) in zip(zip(*rounds, strict=True), looks, strict=True):
        heights = np.repeat(np.arange(1, k + 1), [len(each) for each in rows])
        ax.plot(x[np.concatenate(rows)], heights, marker, color=colour, markersize=size, label=name)
    key(ax)


def many_curves(ax: Axes, x: np.ndarray, curves: np.ndarray, label: str) -> None:
    """A thin line for each row of `curves`."""
    broken_line(ax, x, curves, linewidth=1, zorder=1, label=label)


def signed_log_weights(ax: Axes, values: ArrayLike) -> None:
    """Bars for weights of up to ±1000, on a scale that is linear near 0 and logarithmic beyond."""
    ticks = np.array([-1000, -30, -1, 1, 30, 1000])
    ax.set_ylim(-8, 8)
    ax.set_yticks(np.arcsinh(ticks), [str(tick).replace("-", "−") for tick in ticks])
    weights(ax, np.arcsinh(values))


def stack(
    ax: Axes,
    settings: np.ndarray,
    noise: float,
    bias_squared: np.ndarray,
    variance: np.ndarray,
    measured: np.ndarray,
) -> None:
    """The three parts of the error piled up, under the measured error, with a star on the best."""
    layers = np.full(len(settings), noise), bias_squared, variance
    names = tr("noise"), tr("bias²"), tr("variance")
    ax.stackplot(settings, *layers, labels=names, colors=[GUIDE, ERROR, PART], alpha=0.6)
    held_out(ax, settings, measured, label=tr("measured"))
    top = ax.get_ylim()[1]
    above = settings[measured > top]
    ax.plot(above, np.full(len(above), top), "^", color=HELD_OUT, clip_on=False)
    ax.plot(
        settings[measured.argmin()],
        measured.min(),
        "*",
        color=TRUTH,
        markersize=17,
        zorder=5,
        clip_on=False,
    )
    key(ax)


def zeros_and_targets(ax: Axes, values: np.ndarray, truth: np.ndarray) -> None:
    """Over bars of weights: a cross for each exact zero, and a mark for each real true weight."""
    zeros, real = np.flatnonzero(values == 0), np.flatnonzero(truth)
    ax.plot(zeros + 1, values[zeros], "x", color=DATA, markersize=7, markeredgewidth=1.5)
    ax.plot(real + 1, truth[real], "_", color=TRUTH, markersize=20, markeredgewidth=3)


def error_peak(
    ax: Axes, counts: ArrayLike, medians: ArrayLike, peak: int, own: tuple[int, float]
) -> None:
    """Median error against M on logarithmic axes, with a line at `peak` and one (M, error) dot."""
    ticks = [1, 5, peak, 50, 200]
    ax.set(xlim=(-0.1, 2.4), xlabel=tr("sigmoid steps M"), ylabel=tr("MSE against g"))
    ax.set_xticks(np.log10(ticks), [str(tick) for tick in ticks])
    powers_of_ten(ax, [-3, 0, 3, 6, 9])
    ax.plot(np.log10([peak, peak]), ax.get_ylim(), "--", color=GUIDE, linewidth=1, label="N − 1")
    log_curve(ax, np.log10(counts), medians, color=HELD_OUT, label=tr("median"))
    dot = {"color": FIT, "marker": "o", "markersize": 8, "linestyle": "none"}
    log_curve(ax, np.log10(own[:1]), own[1:], label=tr("this slime"), **dot)
    key(ax)
