"""Markdown, a paragraph at a time. Code blocks and displayed formulas stay as they are."""

import re

FENCED = re.compile(r"(^```.*?^```$)", re.MULTILINE | re.DOTALL)
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+?\$", re.DOTALL)
FORMULA_WORDS = re.compile(r"(?<=\\text\{)[^{}]+")
CODE = re.compile(r"`[^`]+`")
LINK_TARGET = re.compile(r"(?<=\]\()[^)\s]+")
HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)
WRAP = re.compile(r"\n(?! *(?:[-|#>]|\d+\. )) *")  # a line break that starts no item or row


def translate_prose(markdown, translate):
    """Markdown with each of its paragraphs translated."""
    parts = FENCED.split(markdown)
    parts[::2] = [
        re.sub(r".+(?:\n.+)*", lambda found: _paragraph(found[0], translate), part)
        for part in parts[::2]
    ]
    return "".join(parts)


def _paragraph(text, translate):
    if FORMULA.fullmatch(text) and text.count("$$") == 2:
        return FORMULA_WORDS.sub(lambda words: translate(words[0], "formula", text), text)
    return translate(WRAP.sub(" ", text), "text", "")


def anchors(english, translated):
    """Each heading's anchor in JupyterLab, from the English to the translation."""
    old, new = (
        [heading.replace(" ", "-") for heading in HEADING.findall(FENCED.sub("", text))]
        for text in (english, translated)
    )
    return dict(zip(old, new, strict=True))
