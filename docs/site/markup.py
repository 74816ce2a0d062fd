"""Markdown and HTML for the parts of a page that the site adds."""

import re
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from slimeml.exercises.markup import with_lead

BOLD = re.compile(r"(`+).+?\1|\*\*(?P<bold>[^\s*](?:[^*]*[^\s*])?)\*\*", re.DOTALL)

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
parts = _templates.get_template("parts.html").module


def _for_mathjax(latex, options):
    return str((Markup(r"\[{}\]") if options["display_mode"] else Markup(r"\({}\)")).format(latex))


_markdown = MarkdownIt().use(dollarmath_plugin, double_inline=True, renderer=_for_mathjax)


def block(text, lead=""):
    """The text of a card as paragraphs of HTML, after a few words in bold."""
    return Markup(_markdown.render(with_lead(lead, text)))


def inline(text, lead=""):
    """As `block`, for a text that is part of a line."""
    return Markup(_markdown.renderInline(with_lead(lead, text)))


def with_bold_anywhere(markdown):
    """Markdown sees no bold in "**试一试。**每个点", where no space follows the stars.

    It does if the letter outside them is written as a character reference.
    """
    outside = set()
    for found in BOLD.finditer(markdown):
        if found["bold"]:
            outside |= {found.start() - 1, found.end()}
    return "".join(
        f"&#{ord(c)};" if i in outside and c.isalnum() else c for i, c in enumerate(markdown)
    )
