"""The text on cards: Markdown with `code`, *emphasis*, lists and $LaTeX$. All else is as typed."""

import html
import re
from functools import lru_cache
from inspect import cleandoc
from xml.etree.ElementTree import tostring

import mistune
from latex2mathml.converter import convert_to_element

_TOKEN = re.compile(
    r"""
    (?P<code> (?P<ticks>`+) .+? (?P=ticks) )
    | (?P<formula>
        \$\$ .+? \$\$                                   # a formula on its own line
      | \$ (?!\s) [^$`\n]+? (?<![\s\\]) \$ (?![0-9])    # a formula, but not "$5 or $6"
    )
    | \\ (?P<escaped>[$*`])
    | (?<=[A-Za-z0-9)\]]) \*+ (?=[A-Za-z0-9(])          # a product or a power, as in 2*x**2
    | (?<=[^\w\s*]\*\*) [^\W\0-~]                       # Chinese or Japanese beside bold text that
    | [^\W\0-~] (?=\*\*[^\w\s*])                        # ends or starts with punctuation
    | (?<=[：，。！？）」』]\*) \w | (?<=[：，。！？）」』]\*\*) \w
    | \w (?=\*\*?[（「『])                              # (any letter, beside full-width signs)
    | (?<=[。！？]) (?P<gap>[ ]+)                       # no space between their sentences
    | [\\_\[\]<>&$~]
    """,
    re.VERBOSE | re.DOTALL,
)


def to_markdown(text: str) -> str:
    """The text as Markdown that any viewer can show, with no HTML, links or pictures in it."""

    def protect(token: re.Match[str]) -> str:
        if token["formula"]:  # on one line, or "+ b" could start a list in the middle of it
            return " ".join(token["formula"].split())
        if token["gap"]:
            return ""
        return token["code"] or "".join(f"&#{ord(c)};" for c in token["escaped"] or token[0])

    return _TOKEN.sub(protect, cleandoc(text))


def with_lead(lead: str, text: str) -> str:
    """The text as Markdown, after a few words in bold."""
    return f"**{lead}** {to_markdown(text)}" if lead else to_markdown(text)


@lru_cache(maxsize=1024)
def to_html(markdown: str) -> str:
    """Render what `to_markdown` or `with_lead` made."""
    return str(_render(markdown))


def _mathml(latex: str, display: str) -> str:
    try:
        formula = convert_to_element(latex, display=display)
    except Exception:  # latex2mathml's errors have no base class of their own
        return f"<code>{html.escape(latex)}</code>"
    for node in formula.iter():
        node.text = html.unescape(node.text or "")  # or `tostring` would escape the entities again
        if node.tag == "mi" and len(node.text) > 1:  # such as the ln of "ln p", which needs a space
            node.set("class", "slime-word")
    return tostring(formula, encoding="unicode")


class _Renderer(mistune.HTMLRenderer):
    def text(self, text: str) -> str:
        return html.escape(html.unescape(text))

    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")


_render = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["math", "table"])
