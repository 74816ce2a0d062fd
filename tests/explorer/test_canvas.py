"""The explorer reuses one figure. Its pixels have to be those of a new one."""

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Circle
from matplotlib.ticker import FuncFormatter, MultipleLocator
from mpl_toolkits.axes_grid1 import make_axes_locatable

from slimeml import Panels, plots
from slimeml.explorer import recording
from slimeml.explorer.canvas import Canvas
from slimeml.explorer.panels import Margins

x = np.linspace(0.1, 3, 12)
X, Y = np.meshgrid(x, x)


def lines(ax, k):
    for j in range(k + 1):
        ax.plot(x, np.sin(x + j), label=f"curve {j}")
    ax.fill_between(x, 0, k * x / 9)
    ax.errorbar(x, x / 3, 0.1 * k)
    ax.axhline(k / 4)
    ax.legend()
    ax.set(xlim=(0, 3), ylim=(-2, 2), xlabel="x", ylabel=rf"$\phi_{k}$", title=f"k = {k}")


def scatter_and_colour_bar(ax, k):
    dots = ax.scatter(x, x**k, c=x * k, s=40 * x)
    if k != 1:
        ax.figure.colorbar(dots, label="value")


def bars(ax, k):
    ax.barh(["a very long name indeed", "b", "c", "d"][k:], x[k:4], hatch="//")


def contours(ax, k):
    ax.contourf(X, Y, np.sin(X * (k + 1)) + Y)
    ax.clabel(ax.contour(X, Y, X * Y + k, colors="white"))


def image(ax, k):
    shown = ax.imshow(np.sin(X * k + Y)[: 4 + k])
    if k:
        ax.figure.colorbar(shown, cax=make_axes_locatable(ax).append_axes("right", "5%", pad=0.1))


def text(ax, k):
    ax.text(0.5, 0.5, "one\ntwo", rotation=20 * (k // 2), color=f"C{k}", bbox={"fc": "w"})
    ax.text(0.1, 0.1, "same place", weight=["normal", "bold", "normal"][k], alpha=1 - k // 2 / 2)
    ax.text(0.9, 0.8, "clipped at the edge", clip_on=k == 1)
    ax.annotate(r"$\frac{a}{b}$", (0.2, 0.2), (0.1, 0.7), arrowprops={"arrowstyle": "->"})
    ax.add_patch(Circle((0.3, 0.6), 0.1 * k))


def legend(ax, k):
    ax.plot(x, x, "o-", color=f"C{k // 2}", label="line")
    ax.scatter(x, -x, marker="s^s"[k], label="dots")
    ax.bar(x, x, label="bars", hatch="/")
    ax.legend(loc="upper left", title="same", shadow=True)


def legend_that_dodges(ax, k):
    ax.set(xlim=(0, 3), ylim=(-3, 3))
    ax.plot(x, (k - 1) * x, label="line")
    ax.legend()


def twin_and_inset(ax, k):
    ax.plot(x, x)
    if k == 1:
        ax.twinx().plot(x, -(x**4))
    if k == 2:
        ax.inset_axes((0.6, 0.1, 0.3, 0.3)).plot(x)
        ax.secondary_xaxis("top", (lambda v: 2 * v, lambda v: v / 2))


def dates(ax, k):
    ax.plot(pd.date_range("2020-01-01", periods=12, freq=f"{1 + 9 * k}D"), x)


def formatter(ax, k):
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value * k:.1f}"))


def axes_through_the_origin(ax, k):
    ax.plot([-1, 1], [-1, 1 + k])
    ax.spines.bottom.set_position("zero")
    ax.spines.left.set_position(("data", 0))


def own_scale(ax, k):
    ax.set_xscale("function", functions=(lambda v: v ** (k + 1), lambda v: v ** (1 / (k + 1))))
    ax.set_xlim(1, 3)


def stretched_scale(ax, k):
    ax.set_yscale("symlog", linscale=1 + k)
    ax.set_ylim(-100, 100)


def solid(ax, k):
    ax.plot_surface(X, Y, np.sin(X + k), cmap="viridis")
    ax.scatter(x, x, x / 3)
    ax.set(xlim=(0, 3), ylim=(0, 3), zlim=(-1, 1), zlabel="z")
    if k == 1:
        ax.view_init(40, 10)
    if k == 2:
        ax.grid(False)


def fresh_pixels(panels, draw, k, margins):
    """By matplotlib alone, on a figure that has drawn nothing else."""
    figure, axes = panels.subplots()
    canvas = FigureCanvasAgg(figure)
    draw(axes, k)
    if margins != Margins():
        margins.apply(figure, panels.rows, panels.columns)
    figure.dpi = 200
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def assert_always_fresh(draw, panels, order):
    canvas, expected = Canvas(panels), {}
    for k in order:
        draw(canvas.clear(), k)
        canvas.pixels(1)  # while moving
        at_rest = canvas.pixels()
        if k not in expected:
            expected[k] = fresh_pixels(panels, draw, k, canvas.margins)
        assert np.array_equal(at_rest, expected[k]), f"differs at k = {k}"
    assert not np.array_equal(expected[0], expected[1])


@pytest.mark.parametrize(
    "draw",
    [
        *[lines, scatter_and_colour_bar, bars, contours, image, text, legend, legend_that_dodges],
        *[twin_and_inset, dates, formatter, axes_through_the_origin, own_scale, stretched_scale],
    ],
)
def test_any_artist_comes_out_as_on_a_new_figure(draw):
    assert_always_fresh(draw, Panels(size=(5, 3)), [0, 1, 2, 0, 2, 1])


def test_3d_comes_out_as_on_a_new_figure():
    assert_always_fresh(solid, Panels(three_d=True), [0, 1, 2, 0, 2, 1])


SETTINGS = {
    "limits": lambda ax: ax.set_ylim(-5, 5),
    "log": lambda ax: ax.set_yscale("log"),
    "symlog": lambda ax: ax.set_yscale("symlog", linthresh=0.5),
    "inverted": lambda ax: ax.invert_xaxis(),
    "aspect": lambda ax: ax.set_aspect("equal"),
    "off": lambda ax: ax.axis("off"),
    "grid": lambda ax: ax.grid(),
    "minor": lambda ax: ax.minorticks_on(),
    "ticks": lambda ax: ax.set_xticks([1, 2], ["one", "two"]),
    "unlabelled ticks": lambda ax: ax.set(xticks=[0, 1, 2, 5], yticks=[]),
    "styled ticks": lambda ax: ax.set_xticks([1, 2], ["one", "two"], color="red"),
    "one chosen tick": lambda ax: ax.set_xticks([1, 2, 3])[0].label1.set_color("red"),
    "locator": lambda ax: ax.xaxis.set_major_locator(MultipleLocator(0.7)),
    "format": lambda ax: ax.yaxis.set_major_formatter("{x:.3f}"),
    "tick colour": lambda ax: ax.tick_params(colors="red"),
    "one tick label": lambda ax: ax.get_xticklabels()[2].set_color("red"),
    "tick side": lambda ax: ax.yaxis.tick_right(),
    "label": lambda ax: ax.set_xlabel("x", size=20),
    "spine": lambda ax: ax.spines.bottom.set_position(("data", 2)),
    "face": lambda ax: ax.set_facecolor("pink"),
    "figure title": lambda ax: ax.figure.suptitle("above"),
    "legend outside": lambda ax: ax.legend(["a long name"], loc=2, bbox_to_anchor=(1, 1)),
    "shared": lambda ax: ax.sharey(ax.figure.axes[0]),
    "removed": lambda ax: ax.remove(),
    "cleared": lambda ax: ax.clear(),
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_setting_holds_only_for_the_picture_that_makes_it(setting):
    def draw(axes, k):
        axes[0].plot(x, 9 * x)
        axes[1].plot(x, x)
        if k:
            SETTINGS[setting](axes[1])

    assert_always_fresh(draw, Panels(2, size=(7, 2.5)), [0, 1, 0, 1])


def test_the_figure_can_still_be_saved_by_matplotlib(tmp_path):
    canvas = Canvas(Panels())
    legend(canvas.clear(), 0)
    canvas.pixels()
    canvas.figure.savefig(tmp_path / "figure.svg")
    assert "legend_1" in (tmp_path / "figure.svg").read_text("utf-8")


def test_a_change_of_style_is_followed():
    panels = Panels()
    canvas = Canvas(panels)
    lines(canvas.clear(), 1)
    canvas.pixels()
    with mpl.rc_context({"xtick.labelsize": 7, "axes.facecolor": "pink"}):
        lines(canvas.clear(), 1)
        assert np.array_equal(canvas.pixels(), fresh_pixels(panels, lines, 1, canvas.margins))


@pytest.mark.parametrize("draw", [bars, scatter_and_colour_bar])
def test_long_labels_are_not_cut_off(draw):
    canvas = Canvas(Panels())
    draw(canvas.clear(), 0)
    pixels = canvas.pixels()
    assert (pixels[:, [0, -1]] == 255).all() and (pixels[[0, -1]] == 255).all()


def test_unchanged_axes_are_not_laid_out_again_and_recordings_are_bounded(monkeypatch):
    monkeypatch.setattr(recording, "MOST_RECORDINGS", 8)
    canvas = Canvas(Panels())
    for k in range(20):
        ax = canvas.clear()
        ax.set(xlabel="x", title=str(k))
        ax.plot([0, 1], label="line")
        key = plots.key(ax)
        canvas.pixels(1)
    assert len(ax.xaxis.majorTicks) == 1 and key.legendPatch.get_width() == 1
    assert len(canvas._renderers[1]._recordings) == 8


def test_chosen_ticks_are_not_made_while_their_axis_is_unchanged():
    canvas = Canvas(Panels())
    for _ in range(2):
        ax = canvas.clear()
        ticks = ax.set_xticks([1, 2, 3], ["a", "b", "c"])
        canvas.pixels(1)
    assert len(ax.xaxis.majorTicks) == 1
    assert len(ticks) == 3 and [label.get_text() for label in ax.get_xticklabels()] == [*"abc"]


def test_missing_letters_give_one_line_of_advice():
    with mpl.rc_context({"font.family": ["DejaVu Sans"]}):
        canvas = Canvas(Panels())
        canvas.clear().set_xlabel("パンの重さ")
        with pytest.warns(UserWarning, match="Noto Sans CJK") as caught:
            canvas.pixels()
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
def test_chinese_japanese_and_the_minus_sign_are_drawn():
    families = mpl.rcParams["font.family"]
    assert families[0] == "DejaVu Sans"
    if len(families) == 1:
        pytest.skip("no Chinese or Japanese font is installed")
    canvas = Canvas(Panels())
    canvas.clear().set(xlabel=plots.literal("パンの重さ 价格 $a$"), xlim=(-2, -1))
    assert canvas.pixels().min() < 50
