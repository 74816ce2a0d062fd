"""The parts that cards are made of: text, verdicts, options and folds."""

import html
import json
from collections.abc import Callable
from importlib.resources import files

from ipywidgets import HTML, Box, Button, DOMWidget, VBox

from slimeml.exercises.marking import NOT_STARTED, NOT_YET, SOLVED, Verdict
from slimeml.exercises.markup import to_html, with_lead
from slimeml.languages import phrase, tr

# Translators: these mark a task as not started, wrong and solved. In Japan, ○ would mean right.
MARKS = {NOT_STARTED: phrase("○"), NOT_YET: phrase("✗"), SOLVED: phrase("✓")}
LEADS = {
    NOT_STARTED: phrase("Not started."),
    NOT_YET: phrase("Not yet."),
    SOLVED: phrase("Solved."),
}
CHOSEN = "Chosen"
TINTS = {SOLVED: "slime-solved", NOT_YET: "slime-not-yet", CHOSEN: "slime-chosen"}

Fallback = dict[str, str]  # what a saved notebook shows in place of a card, by MIME type


def paragraph(lead: str, text: str) -> str:
    return to_html(with_lead(lead, text))


def _lead(verdict: Verdict) -> str:
    return f"{tr(MARKS[verdict.status])} {tr(LEADS[verdict.status])}"


def verdict_html(verdict: Verdict) -> str:
    return paragraph(_lead(verdict), verdict.message) + evidence_html(verdict)


def evidence_html(verdict: Verdict) -> str:
    """The input that failed, with what was expected and what came back."""
    rows = "".join(
        f"<dt>{html.escape(label)}</dt><dd><pre>{html.escape(text)}</pre></dd>"
        for label, text in verdict.evidence
    )
    return paragraph("", verdict.caption) + (f"<dl>{rows}</dl>" if rows else "")


def verdict_text(verdict: Verdict) -> str:
    rows = [
        f"  {label:<13} " + text.replace("\n", "\n" + " " * 16) for label, text in verdict.evidence
    ]
    lines = [f"{_lead(verdict)} {verdict.message}", verdict.caption, *rows]
    return "\n".join(filter(None, lines))


def tint(widget: DOMWidget, status: str | None) -> None:
    """Give a card or an option the colour of a status, or no colour."""
    for name, style in TINTS.items():
        (widget.add_class if name == status else widget.remove_class)(style)


def button(label: str, action: Callable[[], None]) -> Button:
    widget = Button(description=label)
    widget.on_click(lambda _: action())
    return widget


def frame(kind: str, *children: DOMWidget) -> VBox:
    """A card with these widgets in it. Its CSS classes are slime-card and slime-`kind`."""
    css = files("slimeml.exercises").joinpath("cards.css").read_text(encoding="utf-8")
    advice = tr("Run the notebook again to use this card. Your answers are kept.")
    css += f".slime-card {{ --disconnected: {json.dumps(advice, ensure_ascii=False)}; }}"
    style = HTML(f"<style>{css}</style>", layout={"display": "none"})
    return VBox([style, *children]).add_class("slime-card").add_class(f"slime-{kind}")


def option(letter: str, text: str, pick: Callable[[], None]) -> Box:
    """An option to pick. A button cannot show a formula, so its label is laid over it."""
    label = HTML(f'<div aria-hidden="true">{paragraph(f"{letter}.", text)}</div>')
    name = f"{letter}. {text}".replace("`", "")
    return Box([button(name, pick), label]).add_class("slime-option")


class Paragraphs:
    """Pairs of a lead and a text, which `display` typesets in a notebook and prints elsewhere."""

    def __init__(self, pairs: list[tuple[str, str]]) -> None:
        self.pairs = pairs

    def __repr__(self) -> str:
        return "\n".join(map(" ".join, self.pairs))

    def _repr_markdown_(self) -> str:
        return "\n\n".join(with_lead(*pair) for pair in self.pairs)


class Fold:
    """Markdown that stays off the page until it is opened."""

    def __init__(self, show: str, hide: str, on_click: Callable[[], None]) -> None:
        self.labels = show, hide
        self.is_open = False

        def toggle() -> None:
            self.is_open = not self.is_open
            on_click()

        self.button, self.body = button(show, toggle), HTML()

    def draw(self, markdown: str) -> Fallback:
        self.button.description = self.labels[self.is_open]
        self.body.value = to_html(markdown) if self.is_open else ""
        details = "<details open>" if self.is_open else "<details>"
        summary = f"<summary>{self.labels[0]}</summary>"
        return {
            "text/plain": html.unescape(markdown) if self.is_open else f"▸ {self.labels[0]}",
            "text/markdown": f"{details}{summary}\n\n{markdown}\n\n</details>",
        }
