"""The live course, from a plain file server, under a sub-path, with no service worker."""

import json
import os
import re
import shutil
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

import lab
import lessons
from slimeml import languages
from slimeml.jupyter import folder, record

pytestmark = pytest.mark.slow
pytest.importorskip("jupyterlite_core", reason="needs the site's tools: uv run pytest")

import website  # noqa: E402
from live import packages, site  # noqa: E402

expect.set_options(timeout=lab.TIMEOUT * 1000)

ARCHIVE = lab.PYODIDE
LESSONS = folder.shipped_lessons("en")
FIRST, BREAD, BASES, WORKBENCH = (
    next(name for name in LESSONS if name.startswith(number)) for number in ("00", "01", "06", "09")
)
MISSING = "this copy of the website does not have it"
RIGHT = "@practice.least_squares.check\ndef least_squares(x, y):\n    return np.polyfit(x, y, 1)"
BUMP = """@practice.bump.check
def bump(x, centre, width):
    return np.exp(-0.5 * ((x - centre) / width) ** 2)"""


@pytest.fixture(scope="module")
def files(browser, built):
    with lab.serve_files(built) as server:
        server.url = server.url.replace("127.0.0.1", lab.CLASSROOM)
        yield server


@pytest.fixture
def learner(browser, files):
    """A new browser profile. With an archive, it must ask nothing of any other host."""
    with browser.new_context(viewport={"width": 1280, "height": 720}, has_touch=True) as context:
        context.set_default_timeout(lab.TIMEOUT * 1000)
        asked = []
        context.on("request", lambda request: asked.append(urlsplit(request.url)))
        yield context
    assert not ARCHIVE or {url.hostname for url in asked if url.netloc} <= {lab.CLASSROOM}


@pytest.fixture
def visit(learner, files):
    def open_one(name, at="course/html/live/"):
        return lab.LiveNotebook(learner.new_page(), files.url + at, name)

    return open_one


def write(lesson, old, new, run=True):
    """Replace the code of the cell that has the text `old`."""
    page = lesson.page
    page.locator(".jp-CodeCell .cm-content", has_text=old).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(new)
    if run:
        page.keyboard.press("Control+Enter")


def run(lesson, code):
    """Run code in the notebook's kernel, and give all that it prints or raises."""
    return lesson.page.evaluate(
        """async code => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
            const request = kernel.requestExecute({ code });
            let text = "";
            request.onIOPub = ({ content }) => { text += content.text ?? content.evalue ?? "" };
            await request.done;
            return text.trim();
        }""",
        code,
    )


def solved(lesson):
    return lesson.page.locator(".slime-card", has_text="Solved so far").last


def download(lesson, target):
    with lesson.page.expect_download() as downloading:
        lesson.page.get_by_role("button", name="Download my work").click()
    with zipfile.ZipFile(downloading.value.path()) as archive:
        archive.extractall(target)
    return target / "slimeml-work"


def answers(explorer):
    """Move the explorer's first control, and wait for its new picture."""
    lab.at_rest(explorer)
    serial = explorer.locator("canvas").get_attribute("data-serial")
    explorer.evaluate(
        """explorer => {
            const find = (selector) => explorer.querySelector(selector);
            const press = (node, key) => node.dispatchEvent(
                new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
            const knob = find(".noUi-target:not([disabled]) [role=slider]");
            const point = find(".slimeml-handle:not([hidden])");
            if (knob) {
                const atEnd = knob.closest(".noUi-target").noUiSlider.getPositions()[0] > 99;
                press(knob, atEnd ? "ArrowLeft" : "ArrowRight");
            } else if (point) press(point, "ArrowUp");
            else if (find("select")) {
                const menu = find("select");
                menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
                menu.dispatchEvent(new Event("change", { bubbles: true }));
            } else find(".widget-toggle-button:not(.mod-active), input:not(:checked)").click();
        }"""
    )
    explorer.locator(f'canvas:not([data-serial="{serial}"])').wait_for()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_every_explorer_answers(visit, name):
    lesson = visit(name)
    page, errors = lesson.page, lesson.errors()
    if errors and MISSING in errors[0]:
        expect(page.locator(".jp-OutputArea", has_text=MISSING).first).to_be_attached()
        pytest.skip(errors[0])
    assert not errors
    explorers = page.locator(".slimeml-explorer")
    expect(explorers).to_have_count(len(re.findall(rb'"@explore|= workbench\(', LESSONS[name])))
    for explorer in explorers.all():
        explorer.scroll_into_view_if_needed()
        answers(explorer)
    assert not page.locator(".slimeml-failed").count()
    assert not page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count()


def test_from_the_front_page_to_an_exercise_that_stays_solved(built, files, learner, tmp_path):
    website.build_pages(built / "course")
    page = learner.new_page()
    page.goto(f"{files.url}course/html/")
    page.locator(f'article a[href$="{Path(BASES).stem}.html"]').first.click()
    address = page.locator(f'a[href*="path={BASES}&cell="]').last.evaluate("link => link.href")
    lesson = lab.LiveNotebook(page, address, BASES)
    assert not page.evaluate("isSecureContext")
    cell = page.locator(".jp-Cell.jp-mod-active")
    expect(cell).to_be_in_viewport()
    assert address.endswith(
        page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.id")
    )

    explorer = lesson.explorer(code=r"(?s)count=\w*Slider.*width=\w*Slider")
    for knob in explorer.locator(".noUi-handle").all()[:2]:
        before, after = lab.at_rest(explorer), lab.drag(explorer, knob, -40, 0)
        assert after.picture != before.picture and after.readout != before.readout

    write(lesson, "@practice.bump.check", BUMP)
    expect(solved(lesson)).to_contain_text("far: 1 of")
    lesson.wait_until_saved()
    lesson.reload()
    expect(solved(lesson)).to_contain_text("far: 1 of")

    work = download(lesson, tmp_path)
    assert sorted(p.name for p in work.rglob("*.*")) == [
        ".slimeml.json",
        BASES,
        f"{BASES[:-6]}.json",
    ]
    saved = nbformat.read(work / BASES, as_version=4)
    nbformat.validate(saved)
    assert "jupyter.widget" not in json.dumps(saved)
    lesson.close()
    with lab.serve(work) as server:
        assert "was kept" not in server.log.read_text("utf-8")
        lesson = lab.Notebook(learner.browser.new_page(), server, BASES)
        lesson.page.get_by_role("button", name="Run the lesson").click()
        expect(solved(lesson)).to_contain_text("far: 1 of")
        lesson.close()


def test_the_first_figure_is_light_and_follows_a_finger_and_slides_show(files, visit):
    files.sent.clear()
    lesson = visit(BREAD)
    page = lesson.page
    if ARCHIVE:
        assert sum(file.size for file in files.sent) < 40e6
    for font in languages.FOLDER.glob("*/*.otf"):
        assert not any(packages.digest(font.read_bytes()) in file.path for file in files.sent)
    expect(page.get_by_text("Your work is kept only in this browser")).to_be_visible()

    explorer = lesson.explorer(code="Points")
    explorer.locator("canvas").scroll_into_view_if_needed()
    before = lab.at_rest(explorer).readout
    box, screen = (
        explorer.locator(".slimeml-handle").last.bounding_box(),
        page.context.new_cdp_session(page),
    )
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, down in [("Start", 0), ("Move", 30), ("Move", 60), ("End", None)]:
        fingers = [] if down is None else [{"x": x, "y": y + down}]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    expect(explorer.locator(".slimeml-readout")).not_to_have_text(before)

    page.get_by_role("button", name="Slides").click()
    expect(page.locator(".slimeml-remote")).to_contain_text(re.compile(r"\d+ / \d\d"))
    assert [*page.locator(".slimeml-slides").bounding_box().values()] == [0, 0, 1280, 720]


def test_endless_loops_cost_no_work_and_lock_nothing(visit):
    lesson = visit(BREAD)
    page, check = lesson.page, "@practice.line_through_origin.check"
    write(lesson, "@practice.least_squares.check", RIGHT)
    write(lesson, check, f"{check}\ndef line_through_origin(x, y):\n    while True: pass")
    expect(page.locator(".slime-exercise", has_text="while True: pass")).to_be_visible()

    write(lesson, check, "kept = 7\nwhile True: print('again')")
    page.locator(".jp-OutputArea", has_text="again\nagain").wait_for()
    lesson.command("notebook:interrupt-kernel")
    assert run(lesson, "print(kept)") in ("7", "")  # "" if it was waiting when the cell failed
    assert run(lesson, "print(kept)") == "7"

    write(lesson, "kept = 7", "while True: pass")
    lesson.wait_until_saved()
    lesson.reload()
    expect(page.get_by_text("This cell was stopped after")).to_be_attached()
    expect(solved(lesson)).to_contain_text("far: 1 of")
    answers(lesson.explorer(code="Points"))

    write(lesson, "while True: pass", "import os; os._exit(1)")
    expect(page.get_by_text("Python crashed in this cell")).to_be_attached()
    lesson.wait_until_idle()
    expect(solved(lesson)).to_contain_text("far: 1 of")


def test_the_workbench_reads_uploads_which_are_kept(visit, tmp_path):
    import pandas as pd

    table = pd.DataFrame({"重さ": [1, 2, 3, 4], "値段": [3, 5, 7, 9.5]})
    table.to_excel(tmp_path / "100% パン.xlsx", index=False)
    table.assign(値段=[2, 4, 6, 8.5]).to_csv(tmp_path / "old.csv", index=False, encoding="cp932")
    lesson = visit(WORKBENCH)
    page = lesson.page
    for name, intercept in [("100% パン.xlsx", "0.75"), ("old.csv", "0.25")]:
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload a file").first.click()
        chooser.value.set_files(tmp_path / name)
        expect(page.get_by_text(re.compile(f"値段 = 2.15 × 重さ . {intercept}"))).to_be_attached()
    assert not page.get_by_text("No font").count()
    lesson.wait_until_idle()
    lesson.reload()
    assert run(lesson, "print(read_table('uploads/100% パン.xlsx').shape)") == "(4, 2)"
    for upload in (download(lesson, tmp_path) / "uploads").iterdir():
        assert upload.read_bytes() == (tmp_path / upload.name).read_bytes()
        (tmp_path / upload.name).unlink()
    assert not [*tmp_path.glob("*.xlsx"), *tmp_path.glob("*.csv")]


def test_an_uploaded_notebook_waits_to_be_run_even_under_a_lessons_name(visit, tmp_path):
    script = new_output("display_data", {"application/javascript": "window.ran = true"})
    code = "import slimeml\nline = slimeml.LinearRegression().fit([1, 2], [3, 6])\n"
    code += "print('slope', *line.coef_.round())"
    cell = new_code_cell(code, outputs=[script], metadata={"trusted": True})
    homework = visit("refresher.ipynb")
    page = homework.page
    page.evaluate(
        """void jupyterapp.serviceManager.contents.fileChanged
            .connect((_, { newValue }) => { window.uploaded = newValue.path })"""
    )
    for name in ("週 1.ipynb", BREAD):
        nbformat.write(new_notebook(cells=[cell], metadata=lessons.METADATA), tmp_path / name)
        page.evaluate("jupyterapp.shell.expandLeft()")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload Files").click()
        chooser.value.set_files(tmp_path / name)
        if name == BREAD:
            page.get_by_role("button", name="Overwrite").click()
        page.wait_for_function("name => window.uploaded === name", arg=name)
        homework.command("docmanager:open", path=name)
        homework.name = name
        homework.wait_until_open()
        printed = page.locator(".jp-OutputArea:visible", has_text="slope 3.0")
        assert not page.evaluate("window.ran") and not printed.count()
        homework.run_all()
        expect(printed).to_be_visible()
        homework.wait_until_saved()


def test_the_menu_opens_the_same_lesson_in_another_language(visit):
    lesson = visit(FIRST)
    page, language = lesson.page, languages.available()[-1]
    page.get_by_label("Language").select_option(language)
    page.wait_for_url(re.compile(f"path={language}"))
    lesson.name = folder.place(language) + FIRST
    lesson.wait_until_open()
    assert not lesson.errors()
    expect(page.locator(".lm-MenuBar-itemLabel").first).not_to_contain_text("File")
    assert run(lesson, "import slimeml.languages as l; print(l.current())") == language
    answers(lesson.explorer(code="Points"))
    assert not page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count()

    lesson.command("docmanager:open", path=FIRST)  # the same name, in another folder
    lesson.name = FIRST
    lesson.wait_until_open()
    assert run(lesson, "import slimeml.languages as l; print(l.current())") == "en"


def copy_site(built, name):
    """Another copy of the live course on the same server. Its files are links: do not edit them."""
    return shutil.copytree(built / "course/html/live", built / name, copy_function=os.link)


def test_a_new_version_replaces_only_copies_that_hold_no_work(built, visit):
    live = copy_site(built, "changing")
    opened, only_run, edited, answered = "refresher.ipynb", FIRST, BASES, BREAD

    visit(opened, "changing/").close()
    lesson = visit(only_run, "changing/")
    lesson.run_all()
    lesson.command("docmanager:save")
    lesson.command("docmanager:open", path=edited)
    expect(lesson.page.locator(".jp-Notebook h1", has_text="06")).to_be_visible()
    lesson.page.evaluate(
        "jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.source += ' Mine.'"
    )
    lesson.command("docmanager:save")
    lesson.close()
    lesson = visit(answered, "changing/")
    lesson.page.locator(".slime-question button").first.click()
    lesson.wait_until_idle()
    lesson.wait_until_saved()
    lesson.close()

    newer = {name: text.replace(b'"# ', b'"# Newer: ', 1) for name, text in LESSONS.items()}
    for name in [*(f"files/{name}" for name in newer), "lessons.json"]:
        (live / name).unlink()
    packages.write_files(live / "files", newer)
    site.describe_lessons(live, newer)

    def titles(lesson):
        read = """names => Promise.all(names.map(async name => {
            const { contents } = jupyterapp.serviceManager;
            const { content } = await contents.get(name, { content: true });
            return [content.cells[0].source].flat().join("") }))"""
        return lesson.page.evaluate(read, [opened, only_run, edited, answered])

    lesson = visit(opened, "changing/")
    assert ["Newer" in text for text in titles(lesson)] == [True, True, False, False]
    assert titles(lesson)[2].endswith("Mine.")
    assert lesson.page.locator('[data-lesson="live"]').count()
    lesson.close()

    other_site = visit(opened)
    assert "Mine." not in titles(other_site)[2]
    assert run(other_site, f"import os; print(os.path.exists('{record.FOLDER}'))") == "False"


def test_a_lesson_can_be_read_and_says_so_when_python_cannot_be_loaded(built, files, learner):
    live = copy_site(built, "broken")
    (live / json.loads((live / "python" / "index.json").read_bytes())["pack"]).unlink()
    page = learner.new_page()
    page.goto(f"{files.url}broken/")
    expect(page.get_by_text("Python could not be loaded")).to_be_visible()
    expect(page.locator(".jp-OutputArea img").first).to_be_attached()


@pytest.mark.skipif(not ARCHIVE, reason="the other tests have just used the default build")
def test_the_default_build_works_with_a_stand_in_for_pyodides_host(
    built, files, visit, monkeypatch
):
    shutil.unpack_archive(ARCHIVE, built / "host")
    monkeypatch.setattr(packages, "PYODIDE_CDN_URL", f"{files.url}host/pyodide")
    site.build(built / "default")
    lesson = visit(FIRST, "default/")
    assert not lesson.errors()
    answers(lesson.explorer(code="Points"))
    inside_a_call = "print(__import__('python_calamine').CalamineWorkbook.__name__)"
    assert run(lesson, inside_a_call) == "CalamineWorkbook"
    assert "does not work on the website" in run(lesson, "input()")


@pytest.mark.parametrize("content", [None, b"", b"not an archive"])
def test_a_bad_archive_is_refused_and_the_old_site_stays(tmp_path, content):
    packages.write_files(tmp_path, {"live/index.html": b"old"})
    if content is not None:
        (tmp_path / "bad.tar.bz2").write_bytes(content)
    with pytest.raises(packages.BadArchive, match="cannot be read"):
        site.build(tmp_path / "live", tmp_path / "bad.tar.bz2")
    assert (tmp_path / "live" / "index.html").read_bytes() == b"old"
