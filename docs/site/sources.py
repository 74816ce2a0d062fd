"""What Sphinx reads for each page: the file of this edition, changed for the website."""

import re
import shutil
from pathlib import Path

import nbformat

import editions
import links
import live_links
import reading
from markup import with_bold_anywhere
from slimeml.languages import tr

FIRST_PARAGRAPH = re.compile(r"^\w.*?\n\n", re.MULTILINE | re.DOTALL)
PICTURE = re.compile(r"^!\[.*\)$", re.MULTILINE)


def toctree(caption, *patterns):
    """A part of the sidebar, with those of the pages that this edition has."""
    pages = editions.pages(editions.CODE)
    found = [page for p in patterns for page in pages if Path("/", page).match(f"/{p}")]
    lines = ["```{toctree}", ":hidden:", f":caption: {caption}", *found, "```"]
    return "\n" + "\n".join(lines) + "\n" if found else ""


def front_page(text):
    """The README, with the ways into the course under its first paragraph. Its picture is one."""
    first = next(page for page in editions.pages("en") if page.endswith(".ipynb"))
    text = FIRST_PARAGRAPH.sub(
        lambda found: f"{found[0]}{live_links.doors(first)}\n\n", text, count=1
    )
    text = PICTURE.sub(
        rf"[\g<0>]({live_links.address(first, page='README.md')}){{.external}}", text
    )
    manual = toctree(tr("Manual"), "docs/*", "docs/site/*", "CHANGELOG.md")
    return text + toctree(tr("Lessons"), "notebooks/*") + manual


def read_page(app, name, source):
    page = app.env.doc2path(name, base=False).as_posix()
    text = editions.source(page).read_text(encoding="utf-8")

    def prose(markdown):
        return with_bold_anywhere(links.for_site(markdown, page))

    if page.endswith(".ipynb"):
        notebook = nbformat.reads(text, as_version=4)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = prose(cell.source)
        notebook.cells = list(reading.cells(notebook, page, Path(app.outdir)))
        source[0] = nbformat.writes(notebook)
    else:
        source[0] = front_page(prose(text)) if name == app.config.root_doc else prose(text)


def add_index(app, error):
    if error is None:
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def setup(app):
    # A page also depends on the package and its catalogues, which Sphinx does not watch.
    app.connect("env-get-outdated", lambda app, env, *changes: env.found_docs)
    app.connect("source-read", read_page, priority=100)
    app.connect("build-finished", add_index)
