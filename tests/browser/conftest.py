"""Fixtures for tests in a real browser, on a server that the `slimeml` command started."""

import os
import shutil
import urllib.request

import pytest

import lab
from slimeml.jupyter import record
from slimeml.jupyter.folder import shipped_lessons


@pytest.fixture(scope="session")
def give_up():
    """Call it when the computer lacks something: the test skips, but in CI it fails."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def built(give_up, tmp_path_factory):
    """A folder to serve, with the website's live course in its course/html/live."""
    pytest.importorskip("jupyterlite_core", reason="needs the site's tools: uv run pytest")
    from live import packages, site

    if not lab.PYODIDE:
        try:
            urllib.request.urlopen(f"{packages.PYODIDE_CDN_URL}/pyodide.mjs", timeout=20).close()
        except OSError:
            give_up("the live course needs the internet, or an archive named in SLIMEML_PYODIDE")
    top = tmp_path_factory.mktemp("www")
    site.build(top / "course" / "html" / "live", lab.PYODIDE)
    return top


@pytest.fixture(scope="module")
def browser(give_up):
    if lab.find_browser() is None:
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
