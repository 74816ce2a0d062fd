"""The search's button and progress.

The kernel searches for a moment each time that the page asks. In between it is free, so Stop and
the sliders work during a search, with no threads and no interrupt.
"""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import traitlets

from slimeml.languages import tr
from slimeml.workbench.search import Found, Progress, searching
from slimeml.workbench.sheet import Panel

if TYPE_CHECKING:
    from slimeml.workbench.app import Workbench

TURN = 0.1  # seconds of searching for each request


class SearchBar(Panel):
    """While `search` has a turn, the page answers each change with a request for that turn."""

    search = traitlets.Dict().tag(sync=True)

    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench, self._turns, self._note = bench, 0, ""
        self._steps: Iterator[Progress | Found] | None = None
        self.stop()
        self.on_msg(lambda _, message, buffers: bench.sheet.attempt(self._act, **message))

    def stop(self, note: str = "") -> None:
        self._steps, self.search = None, {"note": note, "turn": None}

    def show(self, found: Found | None) -> None:
        """Say whether a search chose the settings on screen, unless another one is running."""
        if self._steps is None:
            self.stop(_result(found) if found else "")

    def _act(self, action: str, turn: int | None = None) -> None:
        if action == "start" and self._bench.study:
            self._steps, self._note = searching(self._bench.study), tr("Starting the search…")
        if self._steps is None:
            return
        if action == "stop":
            self.stop(tr("The search was stopped, so it has not changed the settings."))
        elif turn == self.search["turn"]:  # a second window asks for the same turn again
            try:
                self._take_turn(self._steps)
            except KeyboardInterrupt:
                self._act("stop")
            except Exception:
                self.stop()
                raise

    def _take_turn(self, steps: Iterator[Progress | Found]) -> None:
        self._turns += 1
        self.search = {"note": self._note, "turn": self._turns}  # the page answers meanwhile
        end = time.monotonic() + TURN
        for step in steps:
            if isinstance(step, Found):
                self._bench.adopt(step)
            elif time.monotonic() >= end:
                self._note = _progress(step)
                break


def _progress(step: Progress) -> str:
    if step.finalists:
        return tr("Checking the best settings more closely: {count} so far…", count=step.finalists)
    return tr("Tried {done} of {total} settings…", done=step.tried, total=step.total)


def _result(found: Found) -> str:
    return tr("Chose the simplest of the best settings, after trying {count}.", count=found.tried)
