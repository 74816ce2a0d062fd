"""A learner's work in one lesson: keeping it, and keeping the cards that show it up to date."""

import atexit
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle
from ipywidgets import HTML, VBox

from slimeml.exercises import cards
from slimeml.jupyter import cells
from slimeml.jupyter.record import Entry, Record
from slimeml.languages import phrase, tr

NOT_WRITTEN = phrase(
    "Your answers cannot be written to the folder `progress`. Save this notebook to keep them."
)


def open_notebook() -> Path | None:
    """The notebook that a person is running in JupyterLab, if there is one.

    Jupyter names it in the environment, which nbval and nbclient may inherit.
    Unlike JupyterLab, they do not say which cell they are running.
    """
    kernel = getattr(get_ipython(), "kernel", None)
    path = Path(os.environ.get("JPY_SESSION_NAME", ""))
    in_a_cell = kernel and "cellId" in kernel.get_parent().get("metadata", {})
    return path if in_a_cell and path.suffix == ".ipynb" else None


@cache
def _record_of(notebook: Path) -> Record:
    record = Record(notebook)
    atexit.register(record.write)  # the notebook may have been renamed since the last answer
    return record


class Work:
    """One lesson's part of the notebook's record, and its cards."""

    def __init__(self, lesson_name: str) -> None:
        notebook = open_notebook()
        self.lesson_name = lesson_name
        self.record = _record_of(notebook) if notebook else Record()
        self._redraws: list[Callable[[], object]] = []

    def redraw(self) -> None:
        for redraw in self._redraws:
            redraw()

    def show(self, card: VBox, draw: Callable[[], cards.Fallback], key: str = "") -> None:
        """Display a card. `draw` brings its widgets up to date, now and after every change."""
        redraw: Callable[[], object]
        if self.record.notebook:
            redraw, fallback = self._show_fallback(card, draw, key), {}
        else:
            redraw, fallback = draw, draw()
        self._redraws.append(redraw)
        cells.show(card, fallback, lambda: self._redraws.remove(redraw))

    def _show_fallback(
        self, card: VBox, draw: Callable[[], cards.Fallback], key: str
    ) -> Callable[[], None]:
        """Display what the saved notebook will hold. Return a function that updates it.

        It is a separate output, which cards.css hides while the card is live. If the two were
        one output, each update would build the card again, and the keyboard would lose its place.
        """
        output, warning, stored = DisplayHandle(), HTML(), None
        card.add_class("slime-live").children += (warning,)

        def redraw() -> None:
            nonlocal stored
            fallback, metadata = latest = draw(), self.record.metadata(key)
            at_risk = metadata and not self.record.is_written
            warning.value = cards.paragraph("⚠", tr(NOT_WRITTEN)) if at_risk else ""
            if latest != stored:
                send = output.update if stored else output.display
                send(fallback, metadata=metadata, raw=True)
                stored = latest

        redraw()
        return redraw


class Task:
    """An exercise, a question or a prediction: something with an entry in the record."""

    def __init__(self, work: Work, kind: str, name: str) -> None:
        self.work = work
        self.key = f"{work.lesson_name}/{kind}/{name}"

    @property
    def entry(self) -> Entry:
        return self.work.record[self.key]

    def keep(self, **changes: Any) -> None:
        """Change the entry, and every card that shows it. An empty value removes its field."""
        entry = self.entry | changes
        self.work.record[self.key] = {name: value for name, value in entry.items() if value}
        self.work.redraw()
