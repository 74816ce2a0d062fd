"""The explorer as the browser sees it: requests in, frames out."""

import gc
import io
import json
import linecache
import sys
import warnings
from uuid import uuid4

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from IPython.display import Math
from PIL import Image

from slimeml import Panels, Points, Turn, explore, plots
from slimeml.explorer import Explorer


def ask(explorer, *values, **request):
    usual = {"id": uuid4().hex, "edits": [], "reset": False, "sharp": False}
    message = json.dumps(usual | {"moves": dict(enumerate(values))} | request)
    explorer.view._handle_custom_msg(json.loads(message), [])
    return explorer.view.frame


def cell(source, notebook=None):
    """Run code as a notebook does, and return the notebook's variables."""
    notebook = notebook or {"__name__": "__main__", "plt": plt, "np": np, "pd": pd}
    name = f"<cell {uuid4().hex}>"
    linecache.cache[name] = (0, None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), notebook)
    return notebook


def slope(ax, w):
    """A line."""
    ax.set(xlim=(0, 1), ylim=(0, 5))
    ax.plot([0, 1], [0, w])
    if w == 4:
        warnings.warn("too steep", stacklevel=1)
    return f"{6 / w}"


def dots(ax, points):
    ax.set(xlim=(0, 10), ylim=(1, 100), yscale="log")
    ax.plot(points.x, points.y, "o")
    points.x[:] = 0  # a careless function must not move the points


@pytest.fixture
def line():
    return Explorer(slope, controls={"w": widgets.IntSlider(1, min=0, max=5)})


def test_a_picture_is_quick_while_moving_and_sharp_at_rest(line):
    moving, resting = ask(line, 2), ask(line, 2, sharp=True)
    images = [Image.open(io.BytesIO(frame["image"])) for frame in (moving, resting)]
    assert [(i.format, i.size) for i in images] == [("JPEG", (680, 380)), ("PNG", (1360, 760))]
    assert resting["text"] == "3.0" and line.values == {"w": 2}


def test_an_error_shows_with_its_line_and_the_next_good_value_recovers(line):
    good, bad = ask(line, 2), ask(line, 0)
    assert "ZeroDivisionError" in bad["problem"] and "6 / w" in bad["problem"]
    assert bad["image"] == good["image"] and not bad["text"]
    again = ask(line, 2)
    assert not again["problem"] and again["image"] == good["image"]
    with pytest.raises(ZeroDivisionError):
        line.draw(w=0)


def test_a_warning_stays_under_the_picture_when_it_sharpens(line):
    assert ask(line, 4)["problem"] == ask(line, 4, sharp=True)["problem"] == "too steep"
    assert not ask(line, 3)["problem"]


def test_the_sharp_picture_is_of_the_controls_even_after_a_draw_from_python(line):
    ask(line, 2)
    line.draw(w=3)
    assert ask(line, 2, sharp=True)["text"] == "3.0"


def test_a_sketch_is_shown_only_while_a_control_moves():
    explorer = Explorer(slope, controls={"w": (0, 5)}, sketch=lambda ax, w: f"about {w}")
    assert ask(explorer, 3)["text"] == "about 3"
    assert explorer.bundle()["text/plain"] == "2.0"
    assert ask(explorer, 4)["text"] == "about 4"
    assert ask(explorer, sharp=True)["text"] == "1.5"


def test_a_second_window_does_not_get_the_first_ones_picture(line):
    ask(line, 2)
    assert ask(line, 3, sharp=True)["text"] == "2.0"


def test_the_browser_is_answered_even_if_the_function_exits():
    explorer = Explorer(lambda ax, w: w and sys.exit(), controls={"w": widgets.IntSlider(0)})
    assert "SystemExit" in ask(explorer, 1)["problem"]


def test_reset_goes_to_the_start_that_a_larger_app_has_set(line):
    line.start["w"] = 3
    line.reset()
    assert line.values == {"w": 3}


def test_reset_and_shorthand_controls():
    def said(ax, n, kind, on, view, step):
        print(n, kind, on, view, step)

    controls = {"n": (0, 4), "kind": ["a", "b"], "on": True, "view": Turn(), "step": widgets.Play()}
    explorer = Explorer(said, Panels(three_d=True), controls)
    assert ask(explorer, 1, 1, False, 10, 20, 7)["text"] == "1 b False (20, 10) 7"
    explorer.reset()
    assert str(explorer.draw()) == "2 a True (25, -60) 0"


def test_play_steps_each_way():
    explorer = Explorer(lambda ax, step: None, controls={"step": widgets.Play(0, max=2)})
    *_, back, forward = explorer.widget.children[1].children
    for button, expected in (back, 0), (forward, 1), (forward, 2), (forward, 2), (back, 1):
        button.click()
        assert explorer.values == {"step": expected}


def test_points_move_are_added_and_are_removed_in_data_units():
    explorer = Explorer(dots, controls={"points": Points([1, 2], [5, 50])})
    left, bottom, right, top = explorer.view.frame["points"][0]["box"]
    middle = [(left + right) / 2, (bottom + top) / 2]
    frame = ask(explorer, edits=[[0, "move", 0, *middle], [0, "add", 0, right, top]])
    assert explorer.values["points"].xy == pytest.approx(np.array([[5, 10], [2, 50], [10, 100]]))
    assert frame["points"][0]["places"][0] == pytest.approx(middle, abs=1e-4)
    ask(explorer, edits=[[0, "remove", 1], [0, "remove", 0]])  # the last two stay
    assert explorer.values["points"].x == pytest.approx([5, 10])
    assert explorer.view.frame["revision"] == explorer.view.revision
    explorer.reset()
    assert not explorer.view.is_up_to_date() and explorer.values["points"].x.tolist() == [1, 2]
    assert not ask(explorer, edits=[[0, "move", 2, *middle]])["problem"]  # Reset removed that one


def test_a_request_that_is_sent_again_is_answered_again_but_carried_out_once():
    calls = []
    explorer = Explorer(lambda ax, p: calls.append(len(p.x)), controls={"p": Points([1], [1])})
    first, again = (ask(explorer, id="a", edits=[[0, "add", 0, 0.5, 0.5]]) for _ in range(2))
    assert calls == [1, 2] and again["request"] == "a" and again["serial"] > first["serial"]


def test_a_frame_gives_the_values_that_it_shows():
    kind, w = widgets.Dropdown(options=["a", "b"]), widgets.IntSlider(1, max=5)
    kind.observe(lambda _: setattr(w, "value", 4), "value")
    explorer = Explorer(lambda ax, kind, w: f"{kind} {w}", controls={"kind": kind, "w": w})
    for asked, values, text in [((1,), [1, 4], "b 4"), ((7, 9), [1, 5], "b 5")]:
        frame = ask(explorer, *asked)
        assert (frame["values"], frame["text"]) == (values, text)


def test_reset_goes_to_the_lessons_values_after_the_cell_runs_again():
    play, points = widgets.Play(2), Points([0, 1], [0, 1], ["no", "yes"])
    controls = {"w": widgets.IntSlider(3), "view": Turn(), "step": play, "points": points}
    ask(Explorer(lambda ax, **_: None, controls=controls), 9, 10, 20, 7, 1)
    points.add(2, 2)
    play.repeat = play.playing = True
    again = Explorer(lambda ax, **_: None, controls=controls)
    assert ask(again, 9, 10, 20, 7, 1, reset=True)["values"] == [3, -60, 25, 2, 0]
    assert len(points.value.x) == 2 and not play.repeat and not play.playing


def test_a_frame_names_each_setting_for_the_saved_picture():
    controls = {
        "rate": widgets.SelectionSlider(options=[("slow", 1), ("fast", 9)], description="η"),
        "line_width": widgets.FloatSlider(0.1 + 0.2),
        "on": True,
        "span": widgets.IntRangeSlider(value=(2, 5)),
        "points": Points([1], [1], ["a"]),
    }
    frame = Explorer(lambda ax, **_: None, controls=controls).view.frame
    assert frame["settings"] == ["η = slow", "line width = 0.3", "on = yes", "span = 2, 5"]


def test_the_stored_picture_is_of_the_current_values(line):
    first = line.bundle()
    line.controls["w"].value = 3
    assert line.bundle()["text/plain"] == "2.0" and line.bundle()["image/png"] != first["image/png"]


def test_labelled_points_keep_one_of_each_class():
    points = Points([0, 1], [0, 1], ["no", "yes"])
    points.remove(0)
    points.children[1].value = "yes"
    points.add(2, 2)
    assert points.value.labels.tolist() == ["no", "yes", "yes"]


@pytest.mark.parametrize(
    ("setup", "reading"),
    [
        ("", "y"),
        ("def f(): return y", "f()"),
        ("class A:\n def f(self): return y", "A().f()"),
        ("class A:\n f = property(lambda self: y)\nclass B(A): pass\nb = B()", "b.f"),
        ("fs = {'a': [lambda: y]}", "fs['a'][0]()"),
        ("import functools\nf = functools.partial(lambda k: k * y, 1)", "f()"),
        ("f = np.vectorize(lambda k: k * y)", "f(1)"),
        ("", "max(y for _ in 'ab')"),
    ],
)
def test_a_later_cell_cannot_change_an_earlier_explorer(setup, reading):
    notebook = cell(f"y = 1\n{setup}\ndef draw(ax): return str({reading})")
    explorer = Explorer(notebook["draw"])
    cell("y = max = 50\nf = A = fs = None", notebook)
    assert str(explorer.draw()) == "1"
    assert (notebook["y"], notebook["max"], notebook["f"]) == (50, 50, None)


def test_a_tick_formatter_keeps_its_variables_too():
    notebook = cell("u = 'g'\ndef draw(ax, w): ax.xaxis.set_major_formatter(lambda *_: u)")
    explorer = Explorer(notebook["draw"], controls={"w": widgets.IntSlider()})
    first = explorer.view.frame["image"]
    cell("u = 'kg'", notebook)
    assert ask(explorer, 1, sharp=True)["image"] == first


@pytest.mark.parametrize(
    ("line", "kind", "words"),
    [
        ("ax.plot(slpoe)", NameError, "slpoe"),
        ("ax.plot([1], colour='red')", AttributeError, "colour"),
        ("pd.DataFrame({'a': [1]})['b']", KeyError, "'b'"),
        ("draw(ax, w)", RecursionError, "recursion"),
        ("raise ValueError(list(range(9999)))", ValueError, "0, 1, 2"),
        ("plt.plot([1]); plt.show()", RuntimeError, "not with pyplot"),
        ("plt.subplots(); plt.close()", RuntimeError, "not with pyplot"),
        ("pd.Series([1, 2]).hist(ax=ax)", RuntimeError, "column.plot.hist(ax=ax)"),
    ],
)
def test_a_mistake_is_told_in_a_few_lines_with_the_readers_own(line, kind, words):
    draw = cell(f"def draw(ax, w):\n    if w:\n        {line}\n")["draw"]
    with pytest.raises(kind) as raised:
        Explorer(draw, controls={"w": widgets.IntSlider(1)})
    in_the_cell = "\n".join(raised.value._render_traceback_())
    under_the_picture = ask(Explorer(draw, controls={"w": widgets.IntSlider(0)}), 1)["problem"]
    for text in in_the_cell, under_the_picture:
        assert words in text and "line 3" in text and line in text
        assert text.count("\n") < 6 and len(text) < 900
    assert not plt.get_fignums()


def test_an_open_pyplot_figure_is_neither_drawn_on_nor_closed():
    figure = plt.figure()
    with pytest.raises(RuntimeError, match="not with pyplot"):
        Explorer(lambda ax: plt.plot([1]))
    assert plt.gcf() is figure and not figure.axes
    plt.close(figure)


def test_the_advice_for_pandas_gives_a_picture():
    explorer = Explorer(lambda ax: pd.Series([1, 2]).plot.hist(ax=ax, bins=3))
    assert len(explorer.canvas.axes[0].patches) == 3


def test_a_function_may_change_the_size_of_its_picture():
    def draw(ax, w):
        ax.set(xlabel="x", ylabel="y")
        if w:
            ax.figure.set_size_inches(w, 5)

    explorer = Explorer(draw, controls={"w": widgets.IntSlider(0)})
    usual = explorer.view.frame["image"]
    large = Explorer(lambda ax: draw(ax, 0), Panels(size=(9, 5))).view.frame
    frame = ask(explorer, 9, sharp=True)
    assert (frame["size"], frame["image"]) == ((900, 500), large["image"])
    assert "inches" in ask(explorer, 90)["problem"]
    assert ask(explorer, 0, sharp=True)["image"] == usual


def test_text_in_a_formula_stays_text():
    frame = Explorer(lambda ax: Math(r"\frac{1}{2} \text{<b>}")).view.frame
    assert '"mfrac"' in json.dumps(frame["formula"])
    assert '["mtext", {}, "<b>", []]' in json.dumps(frame["formula"])


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_the_current_picture_is_saved(line, tmp_path, ending, start):
    line.save(tmp_path / f"first.{ending}")
    ask(line, 3)
    line.save(tmp_path / f"later.{ending}")
    first, later = ((tmp_path / f"{name}.{ending}").read_bytes() for name in ("first", "later"))
    assert later.startswith(start) and later != first


@pytest.mark.slow
def test_memory_is_flat_over_many_moves():
    explorer = Explorer(
        lambda ax, w: ax.text(w / 5000, 0, w), Panels(size=(2, 2)), {"w": (0, 5000)}
    )

    def objects_after(moves):
        for w in moves:
            ask(explorer, w)
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(range(500))
    assert objects_after([*range(500)] * 9) - before < 500


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: explore(slope), "with the brackets"),
        (lambda: Explorer(slope, controls={"v": (0, 1)}), r"def slope\(ax, v\)"),
        (lambda: Explorer(slope, controls={"w": object()}), "is not a control"),
        (lambda: Explorer(dots, controls={"points": Points([1], [1], panel=1)}), "panel 1"),
        (lambda: Points([1, 2], [1]), "one length"),
        (lambda: Points([np.nan], [1]), "finite"),
        (lambda: Points(range(501), range(501)), "at most 500"),
        (lambda: Panels(0), "whole numbers"),
        (lambda: Panels(size=(800, 600)), "inches"),
        (lambda: Panels(2, three_d=[2]), "from 0 to 1"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_curve_that_leaves_the_axes_is_marked():
    _, ax = Panels().subplots()
    ax.set(xlim=(-2, 2), ylim=(-1, 1))
    plots.curve(ax, lambda x: x)
    marks = {line.get_marker(): line.get_xydata()[0] for line in ax.lines[1:]}
    assert marks["^"] == pytest.approx([1.5, 1], abs=0.01)
    assert marks["v"] == pytest.approx([-1.5, -1], abs=0.01)


@pytest.mark.parametrize(("value", "text"), [(-1e-9, "0.00"), (-2.5, "−2.50"), (1.23e7, "1.2e+07")])
def test_numbers_for_readouts(value, text):
    assert plots.number(value) == text


@pytest.mark.parametrize("number", [np.int64(3), np.float32(0.5), np.True_, 3, 0.5])
def test_a_returned_number_of_any_type_is_shown(number):
    assert str(Explorer(lambda ax: number).readout) == str(number)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Panels(size=5), "width, height"),
        (lambda: Panels(size=(5, 4, 3)), "width, height"),
        (lambda: Panels(2, widths=[1]), "each of the 2 columns"),
        (lambda: Panels(2, widths=[1, 0]), "each of the 2 columns"),
        (lambda: Points([1, 2], [1, 2], fewest="one"), "fewest must be a whole number"),
        (lambda: Points([1, 2], [1, 2], [0, np.nan]), "missing"),
    ],
)
def test_a_bad_option_is_refused_at_once(make, message):
    with pytest.raises(ValueError, match=message):
        make()
