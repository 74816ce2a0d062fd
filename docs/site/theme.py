"""What surrounds each page: the theme's words in this language, and links to the other editions."""

import re
from html import escape

import editions
from slimeml import languages
from slimeml.languages import phrase, tr

FURO_WORDS = [  # neither Furo nor Sphinx translates all of these
    phrase("Skip to content"),
    phrase("Back to top"),
    phrase("On this page"),
    phrase("Next"),
    phrase("Previous"),
    phrase("Home"),
    phrase("Link to this heading"),
    phrase("Toggle site navigation sidebar"),
    phrase("Toggle table of contents sidebar"),
    phrase("Toggle Light / Dark / Auto color theme"),
]
FOLD_LABEL = ' aria-label="Toggle hidden content"'  # MyST-NB's, which hides the fold's own words
FORMULA_AND_STOP = re.compile(r'<span class="math[^>]*>[^<]*</span>[，。、；：？！）」,.;:?!)]+')


def tidy(body):
    """A page's HTML, in which no line can start with the punctuation that follows a formula."""
    return FORMULA_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', body).replace(
        FOLD_LABEL, ""
    )


def translate_theme(html):
    """Replace Furo's words where one of them is a whole element or a whole attribute."""
    words = rf"""(?<=[>"])\s*({"|".join(FURO_WORDS)})\s*(?=[<"])"""
    return re.sub(words, lambda found: escape(tr(found[1])), str(html))


def switch(name):
    """Each language's tag, own name and address of this page, or else of its front page."""
    top = editions.english_root(name)
    for code in languages.available():
        pages = {editions.address(page, code) for page in editions.pages(code)}
        same = f"{editions.folder(code)}{name}.html"
        is_there = name == "search" or same in pages or code == editions.CODE
        yield {
            "tag": editions.locale(code).replace("_", "-"),
            "name": languages.name(code),
            "address": top + (same if is_there else f"{editions.folder(code)}index.html"),
            "is_current": code == editions.CODE,
        }


def english_manual(name):
    """The address and the title of each page of the manual that this edition does not have."""
    for page in editions.pages("en"):
        if page not in editions.pages(editions.CODE) and page.endswith(".md"):
            title = (editions.ROOT / page).read_text(encoding="utf-8").partition("\n")[0]
            address = editions.english_root(name) + editions.address(page, "en")
            yield address, title.lstrip("# ").replace("`", "")


def add_context(app, name, template, context, doctree):
    context["body"] = tidy(context.get("body", ""))
    context["translate_theme"] = translate_theme
    context["editions"] = list(switch(name))
    context["english_manual"] = list(english_manual(name))
    context["words"] = {
        "language": tr("Language"),
        "english_manual": tr("The rest of the manual (in English)"),
        "translated": tr(
            "A language model translated this edition from English. "
            "No teacher who is a native speaker has checked it."
        ),
    }
    if name.startswith("notebooks/") or name == "search":  # Sphinx cannot see these formulas
        context["has_maths_elements"] = True


def setup(app):
    app.connect("html-page-context", add_context, priority=100)
