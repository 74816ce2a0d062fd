"""A student goes through lesson 06 in Firefox and in WebKit, under `slimeml` and on the website."""

import io
import itertools
import shutil
import zipfile

import pytest

import lab
import other_browsers
from other_browsers import CONTROL, DOWN, ENTER, ESCAPE, PAGE_DOWN, wait_for
from slimeml.jupyter.folder import shipped_lessons

pytestmark = pytest.mark.other_browsers

BASES = "06_basis_functions.ipynb"
BUMP = "def bump(x, centre, width): return np.exp(-0.5 * ((x - centre) / width) ** 2)"
PROGRAMS = {"firefox": ["firefox-esr"], "webkit": ["WebKitWebDriver", "Xvfb"]}
PANEL = "window.jupyterapp?.shell.currentWidget"
CONTROLS = ".noUi-handle, .slimeml-handle:not([hidden]), select, [type=checkbox]"


@pytest.fixture(params=PROGRAMS)
def student(request, give_up, tmp_path_factory):
    if not all(map(shutil.which, PROGRAMS[request.param])):
        give_up(f"this test needs {' and '.join(PROGRAMS[request.param])}")
    start = getattr(other_browsers, request.param)
    online = "built" in request.fixturenames and not lab.PYODIDE  # for Pyodide's own host
    with start(tmp_path_factory.mktemp("home"), online) as browser:
        yield browser


def live_explorers(student):
    """Wait until the lesson has gone live by itself, with no error."""
    student.wait(f"![undefined, 'starting'].includes({PANEL}?.node.dataset.lesson)")
    student.wait(f"{PANEL}.sessionContext.kernelDisplayStatus === 'idle'")
    outputs = student.evaluate(
        f"{PANEL}.model.toJSON().cells.flatMap(cell => cell.outputs ?? []).map(o => o.output_type)"
    )
    assert "error" not in outputs
    count = shipped_lessons("en")[BASES].count(b'"@explore')
    student.wait("document.querySelectorAll('.slimeml-explorer canvas').length === args[0]", count)
    return student.evaluate("[...document.querySelectorAll('.slimeml-explorer')]")


def picture(student, explorer):
    sharp = "args[0].querySelector('canvas[data-sharp=true]:not(.slimeml-failed)')"
    return student.wait(f"{sharp}?.toDataURL()", explorer)


def change(student, explorer):
    """Use the explorer's first control, and wait for another picture."""
    before, control = picture(student, explorer), student.find(CONTROLS, within=explorer)
    match student.evaluate("args[0].localName", control):
        case "input":
            student.click(control)
        case "select":
            student.show(control)
            student.evaluate("args[0].focus()", control)
            student.type(DOWN)
        case _:
            student.drag(control, 60, 40)
    wait_for(lambda: picture(student, explorer) != before, "a new picture")


def write(student, old, *lines):
    """Type over the code of the cell that has the text `old`, and run it."""
    student.show(cell := student.find(".jp-CodeCell .jp-InputArea", old))
    student.click(student.find(".cm-content", within=cell))
    student.type("a", holding=CONTROL)
    student.type(ENTER.join(lines))
    student.type(ENTER, holding=CONTROL)


def answer(student):
    for option in ("A wave", "sin(w₂x)"):  # of a prediction, and of a question
        student.click(student.find(".slime-live button", option))
    student.click(student.find(".slime-live button", "Hint"))
    student.find(".slime-live p", "Hint 1 of")
    write(student, "@practice.bump.check", "@practice.bump.check", BUMP)


def see_the_answers(student):
    student.find(".slime-live .slime-chosen", "A wave")
    student.find(".slime-live p", "Your guess is kept")
    student.find(".slime-live .slime-why", "inside the sine")
    student.find(".slime-live", "Solved so far: 2 of")


def step_through_slides(student):
    student.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
    student.click(student.find('.jp-NotebookPanel [data-command="slimeml:slides"]'))
    shown = "[...document.querySelectorAll('.slimeml-picture')].find(one => one.checkVisibility())"
    for number in itertools.count(1):
        student.find(".slimeml-remote span", f"{number} / ")
        if canvas := student.evaluate(shown):
            break
        student.type(PAGE_DOWN)
    box = student.evaluate("args[0].getBoundingClientRect().toJSON()", canvas)
    shape = student.evaluate("args[0].width / args[0].height", canvas)
    assert box["width"] / box["height"] == pytest.approx(shape, rel=0.01)
    inside = box["left"] + 9, box["top"] + 9, box["right"] - 9, box["bottom"] - 9
    wait_for(lambda: student.screenshot().crop(inside).convert("L").getextrema()[0] < 99, "ink")
    student.type(ESCAPE)
    student.wait("!document.querySelector('.slimeml-slides')")


def reload(student):
    student.wait(f"!{PANEL}.model.dirty")
    student.reload()
    return live_explorers(student)


def go_through_the_lesson(student):
    for explorer in live_explorers(student):
        change(student, explorer)
    answer(student)
    see_the_answers(student)
    step_through_slides(student)
    explorers = reload(student)
    see_the_answers(student)
    change(student, explorers[0])


def test_under_slimeml(student, tmp_path):
    with lab.serve(tmp_path) as server:
        student.open(f"{server.url}lab/tree/{BASES}?token={server.token}")
        go_through_the_lesson(student)


def stop_an_endless_loop(student):
    write(student, "def amplitude", "print('begun' * 2, flush=True)", "while True: pass")
    student.find(".jp-OutputArea", "begunbegun")
    student.click(student.find('.jp-NotebookPanel [data-command="notebook:interrupt-kernel"]'))
    student.find(".jp-OutputArea", "KeyboardInterrupt")


def download(student):
    """The archive that the button offers. A dialog would ask where to put it, so none is saved."""
    keep = "function () { window.offer = this.href }"
    student.evaluate(f"void (HTMLAnchorElement.prototype.click = {keep})")
    student.click(student.find("button", "Download my work"))
    read = "fetch(window.offer).then(file => file.bytes()).then(bytes => [...bytes])"
    return zipfile.ZipFile(io.BytesIO(bytes(student.wait(f"window.offer && {read}"))))


def test_on_the_website(student, built):
    with lab.serve_files(built) as files:
        student.open(f"{files.url}course/html/live/lab/index.html?path={BASES}")
        go_through_the_lesson(student)
        stop_an_endless_loop(student)
        assert BUMP in download(student).read(f"slimeml-work/{BASES}").decode()
