"""The ways from a reading page to the live course, which tools/website.py puts in live/."""

from urllib.parse import urlencode

import editions
from markup import parts
from slimeml.languages import tr


def address(lesson, cell=None, page=None):
    """The address of a live lesson, or of one of its cells, from its own page or another."""
    query = {"path": editions.source(lesson).relative_to(editions.ROOT / "notebooks").as_posix()}
    if cell:
        query["cell"] = cell.id
    return (
        f"{editions.english_root(page or lesson)}live/lab/index.html?{urlencode(query, safe='/')}"
    )


def doors(lesson):
    """The two ways to start, for the front page."""
    return parts.doors(
        (
            address(lesson, page="README.md"),
            tr("Start the live course"),
            tr("Move the figures and write code in your browser. There is nothing to install."),
        ),
        (
            editions.english_root("README.md") + editions.address(lesson, editions.showing(lesson)),
            tr("Read the lessons"),
            tr("Read pages with still pictures, answer their questions, or print them."),
        ),
    )


def notice(lesson):
    """What a reading page cannot do, for the top of a lesson."""
    return parts.notice(
        address(lesson),
        tr("Open the live lesson"),
        tr(
            "On this page you can read the lesson and answer its questions. To move a figure, run "
            "code or keep your answers, use the live lesson. It runs in your browser."
        ),
    )
