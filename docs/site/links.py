"""Links between the files of the repository, as links between the pages of an edition."""

import posixpath
import re
from functools import cache
from urllib.parse import unquote

import nbformat
from myst_parser.mdit_to_docutils.base import default_slugify as slug

import editions
from editions import ROOT
from slimeml import languages

LINK = re.compile(
    r"(`+).+?\1|\[(?P<text>[^\[\]]*)\]\((?!\w+:)(?P<path>[^)#\s]*)(?:#(?P<heading>[^)\s]+))?\)",
    re.DOTALL,
)
PRIVATE = re.compile(r"homework(/|$)|projects/.*_answer\.")  # Sphinx would publish a linked file


@cache
def headings(file):
    """The anchor of each heading. JupyterLab's keep their capitals, and MyST's do not."""
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".ipynb":
        cells = nbformat.reads(text, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return [slug(title) for title in re.findall(r"(?m)^#+ (.+)", text)]


def anchor(page, code, heading):
    """The anchor in an edition of a heading, which may be named in English."""
    pairs = zip(headings(ROOT / page), headings(editions.source(page, code)), strict=False)
    wanted = slug(unquote(heading))
    return dict(pairs).get(wanted, wanted)


@cache
def published():
    """The edition and the page that each file is shown as. English stands in for a missing one."""
    pages = editions.pages("en")
    return {ROOT / page: ("en", page) for page in pages} | {
        editions.translation(page, code): (editions.showing(page, code), page)
        for code in languages.available()
        for page in pages
    }


def for_site(markdown, page):
    """The Markdown of a page. A link to a page of another edition leads to that edition."""
    file = editions.source(page)

    def rewrite(link):
        if link["text"] is None:  # code
            return link[0]
        path = (file.parent / unquote(link["path"])).resolve() if link["path"] else file
        code, target = published().get(path) or (editions.CODE, path.relative_to(ROOT).as_posix())
        if PRIVATE.match(target):
            return link["text"]
        heading = f"#{anchor(target, code, link['heading'])}" if link["heading"] else ""
        if code == editions.CODE:
            relative = posixpath.relpath(target, posixpath.dirname(page) or ".")
            return f"[{link['text']}]({relative}{heading})"
        address = editions.english_root(page) + editions.address(target, code)
        return f"[{link['text']}]({address}{heading}){{.external}}"

    return LINK.sub(rewrite, markdown)
