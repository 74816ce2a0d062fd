"""The explorer under a real hand: mouse, touch and keyboard, errors, re-runs and threads."""

from contextlib import contextmanager

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

import lab

expect.set_options(timeout=60_000)

IMPORTS = """
import gc, os, threading, time
import numpy as np
from IPython.display import Math
from ipywidgets import IntSlider, Play, SelectionSlider, Text, Widget
from slimeml import Points, explore
"""
SLIDER = """
w = IntSlider(1, min=0, max=200)
@explore(w=w, word=Text("<b>bold</b>"))
def line(ax, w, word):
    '''A line.'''
    ax.plot([0, 1], [0, 1 / w])
    ax.set_title(rf"$w^{{{w}}}$")
    return f"{word} {w}"
"""
POINTS = """
@explore(points=Points([2, 5, 8], [2, 5, 2]))
def dots(ax, points):
    ax.set(xlim=(0, 10), ylim=(0, 10))
    ax.plot(points.x, points.y, "o")
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in points.xy)
"""
WAITS = "while os.path.exists('busy'): time.sleep(0.05)"
# Keeps the page busy for 2.5 s just as it starts a widget's script.
BLOCK_THE_PAGE = """() => {
    const stock = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
        URL.createObjectURL = stock;
        for (const start = performance.now(); performance.now() - start < 2500; );
        return stock(blob);
    };
}"""
# Loses the next message to or from the kernel that holds these words.
DROP = """([way, words]) => {
    const socket = jupyterapp.shell.currentWidget.sessionContext.session.kernel._ws;
    const stock = socket[way];
    window.dropped = false;
    socket[way] = (message) => {
        const text = new TextDecoder().decode(message.data ?? message);
        if (!text.includes(words)) return stock.call(socket, message);
        [socket[way], window.dropped] = [stock, true];
    };
}"""


def write(folder, name, *sources):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [new_code_cell(source.strip()) for source in (IMPORTS, *sources)]
    nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb")


@pytest.fixture
def running(server, open_notebook, request):
    def run(*sources, **page_options):
        write(server.folder, request.node.name, *sources)
        page_options |= {"viewport": {"width": 1280, "height": 1200}}
        notebook = open_notebook(request.node.name, **page_options)
        notebook.run_all()
        return notebook

    return run


def run_cell(notebook, index, source=None):
    notebook.page.evaluate(
        """([index, source]) => {
            const { content } = jupyterapp.shell.currentWidget;
            content.activeCellIndex = index;
            if (source) content.activeCell.model.sharedModel.setSource(source);
        }""",
        [index, source],
    )
    notebook.command("notebook:run-cell")


@contextmanager
def busy_kernel(notebook):
    """Keeps the notebook's last cell, which is WAITS, running."""
    flag = notebook.server.folder / "busy"
    flag.touch()
    notebook.page.evaluate(
        """() => {
            const { content } = jupyterapp.shell.currentWidget;
            content.activeCellIndex = content.widgets.length - 1;
            jupyterapp.commands.execute("notebook:run-cell");
        }"""
    )
    notebook.page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.kernelDisplayStatus === 'busy'"
    )
    try:
        yield
    finally:
        flag.unlink()


def test_a_slider_from_the_keyboard_to_an_error_and_back(running):
    notebook = running(SLIDER, device_scale_factor=2)
    page = notebook.page
    readout, picture = page.locator(".slimeml-text"), page.get_by_role("img", name="A line.")
    expect(readout).to_have_text("<b>bold</b> 1")
    box, knob = picture.bounding_box(), page.get_by_role("slider", name="w")

    knob.press("ArrowLeft")
    expect(page.locator(".slimeml-problem")).to_contain_text("ax.plot([0, 1], [0, 1 / w])")
    expect(readout).to_be_empty()
    for _ in range(40):
        knob.press("ArrowRight")
    expect(readout).to_have_text("<b>bold</b> 40")  # the last value wins
    expect(page.locator(".slimeml-problem")).to_be_hidden()
    expect(picture).to_have_attribute("data-sharp", "true")
    assert picture.bounding_box() == box
    assert picture.evaluate("picture => picture.width") >= 2 * box["width"]

    serial = picture.get_attribute("data-serial")
    notebook.wait_until_idle(quiet=1)
    assert picture.get_attribute("data-serial") == serial  # nothing goes on at rest

    page.locator(".widget-text input").fill("plain")
    expect(readout).to_have_text("plain 40")
    page.get_by_role("button", name="Reset").click()
    expect(readout).to_have_text("<b>bold</b> 1")


def test_labels_are_whole_and_a_move_does_not_make_the_kernel_look_busy(running):
    controls = """
from ipywidgets import Checkbox, Dropdown, FloatLogSlider, Output
ridge, log = FloatLogSlider(1000, min=-3, max=3, description="正则化的强度" * 5), Output()
ridge.observe(log.capture()(lambda change: print("heard", change.new)), "value")
@explore(
    ridge=ridge,
    width=FloatLogSlider(0.001, min=-3, max=0, description="a label of many words " * 3),
    kind=Dropdown(options=["a", "b"], description="基底関数の種類をここで選んでください"),
    show=Checkbox(description="いちばんよく当てはまる平面を、図の上に重ねて表示する" * 2),
    step=Play(description="何歩目"),
)
def line(ax, ridge, width, kind, show, step):
    return f"{ridge:.0f} {step}"
display(log)
"""
    page = running(controls).page
    expect(page.locator(".widget-readout")).to_have_text(["1000", "0.001", "0"])
    for label in page.locator(".slimeml-explorer label").all():
        assert label.evaluate(
            "l => l.scrollWidth <= l.clientWidth && l.scrollHeight <= l.clientHeight"
        ), label.text_content()
    page.evaluate(
        """() => {
            window.heard = [];
            const session = jupyterapp.shell.currentWidget.sessionContext;
            session.iopubMessage.connect((_, { header }) => heard.push(header.msg_type));
        }"""
    )
    page.get_by_role("slider", name="何歩目").press("ArrowRight")
    expect(page.locator(".slimeml-text")).to_have_text("1000 1")
    assert set(page.evaluate("heard")) == {"comm_msg"}
    page.get_by_role("slider").first.press("ArrowLeft")
    expect(page.locator(".widget-output")).to_contain_text("heard 794.")


def test_reset_and_save_wait_for_a_busy_kernel(running):
    bar = """
@explore(a=IntSlider(1), b=IntSlider(1))
def both(ax, a, b):
    ax.set_facecolor(["white", "white", "red"][a])
    print(a, b)
    return Math(r"\\frac{a}{b}")
"""
    notebook = running(bar, WAITS)
    page = notebook.page
    readout, knobs = page.locator(".slimeml-text"), page.get_by_role("slider")
    with busy_kernel(notebook):
        for knob in knobs.all():
            knob.press("ArrowRight")
        expect(page.locator(".slimeml-busy")).to_be_visible()
        expect(page.locator(".slimeml-picture")).to_have_css("opacity", "0.3")
        page.get_by_role("button", name="Reset").click()
    expect(page.locator(".slimeml-busy")).to_be_hidden()
    expect(page.locator(".widget-readout")).to_have_text(["1", "1"])
    expect(readout).to_have_text("1 1")

    with page.expect_download() as download, busy_kernel(notebook):
        knobs.first.press("ArrowRight")
        page.get_by_role("button", name="Save picture").click()
    saved = np.asarray(Image.open(download.value.path()).convert("RGB"))
    assert saved.shape[1] == 1360 and saved[380, 680].tolist() == [255, 0, 0]
    inked = saved[760:].min(axis=(1, 2)) < 100
    assert np.count_nonzero(inked[1:] & ~inked[:-1]) == 5  # a, the bar, b, the text, the settings


@pytest.mark.slow
def test_a_blocked_page_and_lost_messages_only_delay_the_picture(running):
    both = POINTS.replace("points=", "w=IntSlider(1), points=").replace("(ax, ", "(ax, w, ")
    notebook = running(both.replace('return " "', 'return f"{w}: " + " "'))
    page = notebook.page
    readout, knob = page.locator(".slimeml-text"), page.get_by_role("slider")
    expect(readout).to_be_visible()
    page.evaluate(BLOCK_THE_PAGE)
    run_cell(notebook, 1)
    knob.press("ArrowRight")
    expect(readout).to_have_text("2: 2,2 5,5 8,2")

    def losing(way, words, action, text):
        lab.at_rest(page.locator(".slimeml-explorer"))
        page.evaluate(DROP, [way, words])
        action()
        page.wait_for_function("dropped")
        expect(readout).to_have_text(text)
        expect(page.locator(".widget-readout")).to_have_text(text[0])
        expect(page.locator(".slimeml-busy")).to_be_hidden()

    reset = page.get_by_role("button", name="Reset").click
    losing("send", '"moves"', lambda: knob.press("ArrowRight"), "3: 2,2 5,5 8,2")
    losing(
        "onmessage", '"frame"', lambda: page.mouse.click(*place(page, 1, 8)), "3: 2,2 5,5 8,2 1,8"
    )
    losing("send", '"reset":true', reset, "1: 2,2 5,5 8,2")
    losing("onmessage", '"frame"', lambda: knob.press("ArrowRight"), "2: 2,2 5,5 8,2")
    losing("onmessage", '"value": 1', reset, "1: 2,2 5,5 8,2")


def test_controls_that_the_kernel_sets_in_turn_keep_their_new_values(running):
    two = "@explore(a=IntSlider(1), b=IntSlider(90))\ndef both(ax, a, b): return f'{a} {b}'"
    first, second = "a, b = both.controls.values(); a.value = 2", "b.max = 15; b.value = 3"
    notebook = running(two, f"{first}\n{WAITS}\n{second}")
    page = notebook.page
    expect(page.locator(".slimeml-text")).to_have_text("2 3")
    run_cell(notebook, 1)
    expect(page.locator(".slimeml-text")).to_have_text("1 90")
    with busy_kernel(notebook):
        expect(page.locator(".slimeml-busy")).to_be_visible()  # it has asked, while b was 90
    notebook.wait_until_idle(quiet=1)
    expect(page.locator(".slimeml-text")).to_have_text("2 3")
    expect(page.locator(".widget-readout")).to_have_text(["2", "3"])


def test_typing_over_a_selection_slider_a_second_window_and_a_restart(running, browser):
    rates = """
@explore(rate=SelectionSlider(options=[0.1, 3, 30, 100], value=100))
def chosen(ax, rate): return rate
"""
    notebook = running(rates)
    page = notebook.page
    label, readout = page.locator(".widget-readout"), page.locator(".slimeml-text")
    expect(readout).to_have_text("100")
    for typed, key, option in ("3", "Enter", "3"), ("41", "Tab", "30"), ("what", "Enter", "30"):
        label.fill(typed)
        label.press(key)
        expect(readout).to_have_text(option)
        expect(label).to_have_text(option)

    with browser.new_page() as other:
        run_cell(lab.Notebook(other, notebook.server, notebook.name), 0, "chosen.widget")
        expect(other.locator(".slimeml-text")).to_have_text("30")
        other.get_by_role("slider").press("ArrowLeft")
        expect(readout).to_have_text("3")
        expect(label).to_have_text("3")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(page.locator(".slimeml-busy")).to_contain_text("The kernel has stopped")


def test_the_function_runs_only_on_chosen_values_and_a_typo_shows_its_line(running):
    counting = """
calls = []
@explore(w=IntSlider(0))
def counted(ax, w):
    calls.append(w)
    return f"{w} after {calls}"
"""
    notebook = running(counting)
    readout, knob = notebook.page.locator(".slimeml-text"), notebook.page.get_by_role("slider")
    for w in range(1, 4):
        knob.press("ArrowRight")
        expect(readout).to_have_text(f"{w} after {list(range(w + 1))}")
        notebook.wait_until_idle(quiet=0.5)

    source = "@explore()\ndef line(ax):\n    ax.plot([0, 1], colour='red')"
    run_cell(notebook, 1, source)
    output = notebook.page.locator(".jp-OutputArea-output").last
    expect(output).to_contain_text("line 3")
    lines = output.inner_text().strip().splitlines()
    assert len(lines) == 4 and lines[-1] == source.splitlines()[-1]


def place(page, x, y):
    area = page.locator(".slimeml-area").bounding_box()
    return area["x"] + area["width"] * x / 10, area["y"] + area["height"] * (1 - y / 10)


def test_points_by_mouse_and_keyboard(running):
    page = running(POINTS).page
    readout = page.locator(".slimeml-text")
    expect(readout).to_have_text("2,2 5,5 8,2")
    page.mouse.move(*place(page, 5, 5))
    page.mouse.down()
    page.mouse.move(*place(page, 6, 12), steps=8)  # past the edge
    page.mouse.up()
    expect(readout).to_have_text("2,2 6,10 8,2")
    page.mouse.click(*place(page, 1, 8))
    expect(readout).to_have_text("2,2 6,10 8,2 1,8")
    page.mouse.dblclick(*place(page, 2, 2))
    expect(readout).to_have_text("6,10 8,2 1,8")
    page.locator(".slimeml-handle").nth(1).focus()
    for _ in range(7):
        page.keyboard.press("ArrowUp")
    expect(readout).to_have_text("6,10 8,3 1,8")
    page.keyboard.press("Delete")
    expect(readout).to_have_text("6,10 1,8")
    page.get_by_role("button", name="Reset").click()
    expect(readout).to_have_text("2,2 5,5 8,2")

    page.mouse.move(*place(page, 8, 2))
    page.mouse.down()
    page.mouse.move(*place(page, 2.12, 2), steps=3)  # its handle now covers the first point
    page.mouse.up()
    expect(readout).to_have_text("2,2 5,5 2,2")
    page.mouse.dblclick(*place(page, 2, 2))
    expect(readout).to_have_text("5,5 2,2")


def test_points_by_touch(running):
    page = running(POINTS, has_touch=True).page
    readout, screen = page.locator(".slimeml-text"), page.context.new_cdp_session(page)
    expect(readout).to_have_text("2,2 5,5 8,2")

    def touch(*path, at):
        fingers = [[dict(zip("xy", place(page, *spot), strict=True))] for spot in path]
        kinds = ["touchStart"] + ["touchMove"] * (len(path) - 1) + ["touchEnd"]
        for kind, finger in zip(kinds, [*fingers, []], strict=True):
            event = {"type": kind, "touchPoints": finger, "timestamp": at}
            screen.send("Input.dispatchTouchEvent", event)

    now = page.evaluate("Date.now() / 1000")
    touch((5, 5), (5, 6), (4, 8), at=now)
    expect(readout).to_have_text("2,2 4,8 8,2")
    touch((9, 9), at=now + 1)
    expect(readout).to_have_text("2,2 4,8 8,2 9,9")
    touch((2, 2), at=now + 2)
    touch((2, 2), at=now + 2.2)
    expect(readout).to_have_text("4,8 8,2 9,9")
    page.wait_for_timeout(700)  # the second tap must not add the point back
    expect(readout).to_have_text("4,8 8,2 9,9")
    touch((8, 2), (6, 6), (4.12, 8), at=now + 4)  # its handle now covers the first point
    expect(readout).to_have_text("4,8 4,8 9,9")
    touch((4, 8), (3, 4), (1, 1), at=now + 5)
    expect(readout).to_have_text("1,1 4,8 9,9")


@pytest.mark.slow
def test_a_hundred_reruns_leak_nothing_and_spare_other_cells(running):
    count = """
from matplotlib.figure import Figure
gc.collect()
things = gc.get_objects()
print(sum(isinstance(t, Widget) and t.comm is not None for t in things),
      sum(isinstance(t, Figure) for t in things))
del things
"""
    rerun = POINTS.replace("points=", "step=Play(), points=")
    notebook = running(SLIDER, rerun.replace("(ax, points)", "(ax, step, points)"), count)
    printed = notebook.page.locator(".jp-Cell").last.locator(".jp-OutputArea-output")
    before = printed.inner_text()
    for _ in range(100):
        run_cell(notebook, 2)
    run_cell(notebook, 3)
    notebook.wait_until_idle()
    assert printed.inner_text() == before
    notebook.page.get_by_role("slider", name="w").press("ArrowRight")
    expect(notebook.page.locator(".slimeml-text").first).to_have_text("<b>bold</b> 2")


@pytest.mark.slow
def test_a_slider_moved_while_a_cell_plots_loses_no_figure(browser, tmp_path):
    plotting = """
import matplotlib.pyplot as plt
figure, ax = plt.subplots()
print("plotting", flush=True)
while not os.path.exists("moved"):
    ax.set_title(rf"$x^{{{time.time_ns()}}}$")
    figure.canvas.draw()
time.sleep(1)
print("still open:", plt.fignum_exists(figure.number), w.value)
"""
    on_main = SLIDER.replace("{word}", "{threading.current_thread() is threading.main_thread()}")
    write(tmp_path, "threads", on_main, plotting)
    threads = {
        "@jupyterlab/apputils-extension:kernels-settings": {"commsOverSubshells": "perCommTarget"}
    }
    with lab.serve(tmp_path, settings=threads) as server:
        page = browser.new_page(viewport={"width": 1280, "height": 1600})
        notebook = lab.Notebook(page, server, "threads.ipynb")
        for index in (0, 1):
            run_cell(notebook, index)
        for _ in range(2):  # the first message starts the thread
            page.get_by_role("slider").press("ArrowRight")
            notebook.wait_until_idle(quiet=1)
        expect(page.locator(".slimeml-text")).to_have_text("False 3")  # on another thread
        page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 2")
        page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")
        output = page.locator(".jp-Cell").last.locator(".jp-OutputArea")
        expect(output).to_contain_text("plotting")
        for _ in range(5):
            page.get_by_role("slider").press("ArrowRight")
        (tmp_path / "moved").touch()
        expect(output).to_contain_text("still open: True 3")
        expect(output.locator("img")).to_have_count(1)
        expect(page.locator(".slimeml-text")).to_have_text("False 8")
        notebook.close()
