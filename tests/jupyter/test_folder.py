"""The learner's folder: what is copied, what is updated, and what is never touched.

released_folder.zip was written by commit 8e1acc5 and its JupyterLab. In it, lesson 00 was run and
saved, and the refresher was never opened. The other lessons were taken out.
"""

import json
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from slimeml.jupyter import folder as working_folder
from slimeml.jupyter import launcher, trust
from slimeml.jupyter.folder import RECORD, copy_lessons
from slimeml.jupyter.record import Record

HERE = Path(__file__).parent
FIRST = launcher.FIRST_LESSON
UPDATED = "{} is now the newest version. You had not changed it."


def edition(text):
    cells = [new_markdown_cell(text), new_code_cell("x = 1"), new_code_cell("x + 1")]
    return nbformat.writes(new_notebook(cells=cells)).encode()


@pytest.fixture
def course(monkeypatch):
    """The shipped lessons, as a dictionary that a test can change."""
    lessons = {FIRST: edition("a"), "01_b.ipynb": edition("b"), "refresher.ipynb": edition("r")}
    monkeypatch.setattr(working_folder, "shipped_lessons", lambda language: lessons)
    return lessons


def contents(folder):
    files = (path for path in folder.iterdir() if path.is_file())
    return {path.name: path.read_bytes() for path in files if path.name != RECORD}


def change(path, action):
    notebook = nbformat.read(path, as_version=4)
    action(notebook)
    nbformat.write(notebook, path)


def run_and_fold(notebook):
    notebook.metadata.language_info = {"name": "python", "version": "3.11.7"}
    notebook.cells[0].metadata["jp-MarkdownHeadingCollapsed"] = True
    notebook.cells[1].outputs = [new_output("stream", text="2")]
    notebook.cells[1].execution_count = 7
    notebook.cells[1].metadata |= {"jupyter": {"source_hidden": True}, "scrolled": True}
    notebook.cells[2].metadata |= {"editable": True, "tags": []}
    notebook.cells.append(new_code_cell(""))


EDITS = {
    "code": lambda nb: nb.cells[1].update(source="x = 2"),
    "prose": lambda nb: nb.cells[0].update(source=nb.cells[0].source + " "),
    "added": lambda nb: nb.cells.append(new_markdown_cell("my note")),
    "added empty": lambda nb: nb.cells.insert(1, new_code_cell("")),
    "deleted": lambda nb: nb.cells.pop(2),
    "moved": lambda nb: nb.cells.insert(0, nb.cells.pop(2)),
    "type": lambda nb: nb.cells[0].update(cell_type="raw"),
    "attachment": lambda nb: nb.cells[0].update(attachments={"a.png": {"image/png": "AA=="}}),
    "slide": lambda nb: nb.cells[0].metadata.update(slideshow={"slide_type": "notes"}),
    "tag": lambda nb: nb.cells[0].metadata.update(tags=["ask in class"]),
    "locked": lambda nb: nb.cells[0].metadata.update(editable=False),
    "author": lambda nb: nb.metadata.update(authors=[{"name": "me"}]),
}


def unpack_release(folder):
    with zipfile.ZipFile(HERE / "released_folder.zip") as archive:
        archive.extractall(folder)


@pytest.fixture(params=["this version", "0.1.0"])
def saved(request, course, tmp_path):
    """A lesson that was run and saved, and of which the course now has a newer version."""
    if request.param == "0.1.0":
        unpack_release(tmp_path)
    else:
        copy_lessons(tmp_path)
        change(tmp_path / FIRST, run_and_fold)
    course[FIRST] = edition("newer")
    return tmp_path / FIRST


def test_every_notebook_is_copied(tmp_path):
    folder = tmp_path / "課程" / "my lessons"
    assert copy_lessons(folder) == []
    shipped = (HERE.parents[1] / "notebooks").glob("*.ipynb")
    assert contents(folder) == {path.name: path.read_bytes() for path in shipped}
    assert {FIRST, "refresher.ipynb"} <= set(contents(folder))


def test_the_record_has_its_documented_form(course, tmp_path):
    copy_lessons(tmp_path)
    record = json.loads((tmp_path / RECORD).read_bytes())
    assert set(record.pop("content")) == set(course)
    digests = {name: sha256(lesson).hexdigest() for name, lesson in course.items()}
    assert record == {"version": 2, "language": None, "sha256": digests}


def test_missing_lessons_are_added_and_untouched_ones_updated(course, tmp_path):
    copy_lessons(tmp_path)
    (tmp_path / FIRST).unlink()
    course.update({"01_b.ipynb": edition("newer"), "02_c.ipynb": edition("c")})
    assert copy_lessons(tmp_path) == [UPDATED.format("01_b.ipynb")]
    assert contents(tmp_path) == course


def test_a_saved_copy_is_left_alone_until_there_is_a_newer_version(course, tmp_path):
    copy_lessons(tmp_path)
    change(tmp_path / FIRST, run_and_fold)
    before = contents(tmp_path)
    assert copy_lessons(tmp_path) == []
    assert contents(tmp_path) == before


def test_a_copy_that_was_only_run_is_updated(course, saved):
    assert UPDATED.format(FIRST) in copy_lessons(saved.parent)
    assert contents(saved.parent) == course
    assert json.loads((saved.parent / RECORD).read_bytes())["version"] == 2


@pytest.mark.parametrize("edit", [*EDITS, "answered", "damaged"])
def test_work_of_any_kind_is_kept(saved, edit):
    if edit == "answered":
        Record(saved)["a question"] = {"picked": ["yes"]}
    elif edit == "damaged":
        saved.write_bytes(saved.read_bytes()[:-9])
    else:
        change(saved, EDITS[edit])
    mine = saved.read_bytes()
    for _ in range(2):  # said at every start, not once
        assert f"Your {FIRST} was kept" in copy_lessons(saved.parent)[0]
        assert saved.read_bytes() == mine


def test_the_advice_names_a_free_name_and_brings_the_newer_version(course, tmp_path):
    copy_lessons(tmp_path)
    mine = {}
    for name in ("01_b_mine.ipynb", "01_b_mine_2.ipynb", "01_b_mine_3.ipynb"):
        mine[name] = edition(f"my work in {name}")
        (tmp_path / "01_b.ipynb").write_bytes(mine[name])
        assert copy_lessons(tmp_path) == []
        course["01_b.ipynb"] = edition(f"newer than {name}")
        (advice,) = copy_lessons(tmp_path)
        assert f"rename yours to {name} " in advice
        (tmp_path / "01_b.ipynb").rename(tmp_path / name)
        assert copy_lessons(tmp_path) == []
    assert contents(tmp_path) == course | mine


@pytest.mark.parametrize(
    "record", [None, b"", b"\xff", b"[]", b"{}", b'{"version": 1, "sha256": 3}', "later version"]
)
def test_without_a_usable_record_nothing_is_replaced(course, tmp_path, record):
    (tmp_path / "01_b.ipynb").write_bytes(b"mine")
    if record == "later version":
        digests = {"01_b.ipynb": sha256(b"mine").hexdigest()}
        record = json.dumps({"version": 3, "sha256": digests, "content": digests}).encode()
    if record is not None:
        (tmp_path / RECORD).write_bytes(record)
    for _ in range(2):
        (advice,) = copy_lessons(tmp_path)
        assert advice.startswith("Your 01_b.ipynb was kept")
        assert contents(tmp_path) == course | {"01_b.ipynb": b"mine"}


def test_no_order_of_runs_edits_releases_and_starts_loses_work(course, tmp_path):
    chance, mine = random.Random(0), {}
    for step in range(300):
        name = chance.choice(list(course))
        path, event = tmp_path / name, chance.choice(["run", "edit", "release", "delete"])
        if event == "edit":
            mine[name] = f"my work {step}"
            path.write_bytes(edition(mine[name]))
        elif event == "release":
            course[name] = edition(f"edition {step}")
        elif event == "delete":
            mine.pop(name, None)
            path.unlink(missing_ok=True)
        elif path.exists():
            change(path, run_and_fold)
        if chance.random() < 0.5:
            copy_lessons(tmp_path)
            found, shipped = (
                {name: "".join(json.loads(file)["cells"][0]["source"]) for name, file in files}
                for files in (contents(tmp_path).items(), course.items())
            )
            assert found == shipped | mine


def test_several_starts_at_once_make_one_whole_folder(course, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        for folder in (tmp_path / str(number) for number in range(20)):
            assert list(pool.map(copy_lessons, [folder] * 4)) == [[]] * 4
            assert contents(folder) == course


@pytest.mark.parametrize(
    ("signed", "released", "own"), [(True, True, True), (False, True, False), (True, False, False)]
)
def test_jupyters_signature_vouches_only_for_a_copy_from_the_release(
    tmp_path, monkeypatch, signed, released, own
):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    folder = tmp_path / "lessons"
    (unpack_release if released else copy_lessons)(folder)
    change(folder / FIRST, lambda notebook: notebook.cells.append(new_code_cell("print('mine')")))
    if signed:
        notary = NotebookNotary(data_dir=str(tmp_path))
        with closing(notary.store):
            notary.sign(nbformat.read(folder / FIRST, as_version=4))
    trust.trust_lessons(folder)
    assert trust.is_trusted(FIRST, trust.code_of((folder / FIRST).read_bytes())) == own
