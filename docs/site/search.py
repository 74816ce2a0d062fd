"""The text that static/search.js looks through, section by section.

Sphinx's own search ranks a page by one word, shows LaTeX as text, and needs a dictionary for
each language that is written without spaces.
"""

import json
from pathlib import Path

from docutils import nodes
from sphinx import addnodes

from slimeml.languages import tr

FORMULA = "\ufffc"  # stands in a passage's text for each of its formulas
SECTION = (nodes.section, addnodes.desc)
PASSAGE = (nodes.paragraph, nodes.row, nodes.literal_block)


def text_of(node):
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.math | nodes.math_block):
        return FORMULA
    if isinstance(node, nodes.raw):
        return ""
    return (" · " if isinstance(node, nodes.row) else "").join(map(text_of, node.children))


def passage(node):
    """Its text, and then the LaTeX of each formula in it."""
    formulas = node.findall(lambda part: isinstance(part, nodes.math | nodes.math_block))
    return [" ".join(text_of(node).split()), *(formula.astext() for formula in formulas)]


def passages(node):
    """The paragraphs, rows and code of a section, without those of the sections in it."""
    for child in node.children:
        if isinstance(child, PASSAGE):
            yield child
        elif not isinstance(child, SECTION):
            yield from passages(child)


def section(node):
    heading = node[0]
    is_api = isinstance(node, addnodes.desc)
    own = list(passages(node))
    return {
        "id": next(iter((heading if is_api else node)["ids"]), ""),
        "heading": [heading.get("fullname", "")] if is_api else passage(heading),
        "terms": [text_of(bold) for part in own for bold in part.findall(nodes.strong)],
        "prose": [passage(part) for part in own if not isinstance(part, nodes.literal_block)],
        "code": [passage(part) for part in own if isinstance(part, nodes.literal_block)],
    }


def write_index(app, error):
    if error is None:
        pages = [
            {
                "address": f"{name}.html",
                "isLesson": name.startswith("notebooks/"),
                "sections": [
                    section(node)
                    for node in app.env.get_doctree(name).findall(lambda n: isinstance(n, SECTION))
                ],
            }
            for name in sorted(app.env.found_docs)
        ]
        text = json.dumps(pages, ensure_ascii=False, separators=(",", ":"))
        Path(app.outdir, "searchindex.js").write_text(f"const PAGES = {text};", encoding="utf-8")


def search_page(app):
    words = {"found": tr("Pages found: {count}"), "none": tr("No page has these words.")}
    yield "search", {"search_words": words}, "search.html"


def setup(app):
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("html-collect-pages", search_page)
    app.connect("build-finished", write_index)
