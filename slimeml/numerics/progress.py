"""One line that says how far a long call has come. A call that ends within two seconds is silent.

    with progress() as report:
        for fold in range(k):
            report(f"fold {fold}")

`@progress()` does the same for a whole function, which then calls `report` or `report_step`.
A call inside another one shares its clock, and adds its own words to the same line.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from slimeml.languages import tr

QUIET_SECONDS = 2.0
SECONDS_BETWEEN_REPORTS = 0.25


class _Line:
    def __init__(self, show: Callable[[str], object] | None) -> None:
        self.show, self.due = show or self._print, time.monotonic() + QUIET_SECONDS
        self.parts: list[str] = []  # one for each call that is running, the outermost first
        self.shown, self.width = False, 0

    def report(self, text: str) -> None:
        self.parts[-1] = text
        if time.monotonic() > self.due:
            self.shown, self.due = True, time.monotonic() + SECONDS_BETWEEN_REPORTS
            self.show(" · ".join(filter(None, self.parts)))

    def _print(self, text: str) -> None:
        if _is_watched():
            self.width = max(self.width, len(text.encode()))  # a wide letter has more bytes
            print(f"\r{'':{self.width}}\r{text}", end="", flush=True)


_line: ContextVar[_Line] = ContextVar("line")


@contextmanager
def progress(show: Callable[[str], object] | None = None) -> Iterator[Callable[[str], None]]:
    """Gives `report`. The line is printed, or else passed to `show`. At the end it is ""."""
    line = _line.get(None) or _Line(show)
    token = _line.set(line)
    line.parts.append("")
    try:
        yield report
    finally:
        _line.reset(token)
        line.parts.pop()
        if line.shown and not line.parts:
            line.show("")


def report(text: str) -> None:
    """Say how far the innermost `progress` has come."""
    _line.get().report(text)


def report_step(step: int, loss: float) -> None:
    report(tr("step {step:,}: loss {loss:.6g}", step=step, loss=loss))


def _is_watched() -> bool:
    """Whether a person is at a terminal, or has run this cell.

    Programs that run a whole notebook, such as nbval and nbconvert, do not allow keyboard input.
    """
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if kernel := getattr(shell, "kernel", None):
        return bool((kernel.get_parent() or {}).get("content", {}).get("allow_stdin"))
    return bool(sys.stdout and sys.stdout.isatty())
