"""Fixtures for tests in a real browser, on a server that the `slimeml` command started."""

import os
import shutil

import pytest

import lab
from slimeml.jupyter import record
from slimeml.jupyter.folder import shipped_lessons


@pytest.fixture(scope="module")
def browser():
    if lab.find_browser() is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the browser tests need Chromium or Chrome, and found neither")
    with lab.chromium() as running:
        yield running


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """`slimeml` on a fresh working folder, `server.folder`."""
    with lab.serve(tmp_path_factory.mktemp("course") / "my lessons") as running:
        yield running


@pytest.fixture
def open_notebook(browser, server):
    """`open_notebook("06")` opens that notebook of the working folder, as a `lab.Notebook`.

    Lessons save themselves, so each test ends by putting back the shipped ones, unanswered.
    """
    opened = []

    def open_one(name, **page_options):
        (path,) = server.folder.glob(f"{name}*.ipynb")
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | page_options)
        opened.append(lab.Notebook(page, server, path.name))
        return opened[-1]

    yield open_one
    for notebook in opened:
        notebook.close()
    for name, lesson in shipped_lessons("en").items():
        (server.folder / name).write_bytes(lesson)
    shutil.rmtree(server.folder / record.FOLDER, ignore_errors=True)
