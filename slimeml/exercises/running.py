"""Reading a learner's function, and calling it so that nothing it does goes unnoticed."""

import ast
import inspect
import io
import linecache
import sys
import textwrap
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from time import process_time
from typing import Any

import numpy as np

from slimeml.exercises.limits import ROOM, SECONDS, Stopped, Watchdog
from slimeml.exercises.values import agree, changed, too_deep
from slimeml.languages import tr

Function = Callable[..., Any]


@dataclass
class Outcome:
    """What one call did."""

    value: Any = None
    error: str = ""  # the exception's type and message
    line: str = ""  # the function's own line at which it was raised
    in_library: bool = False  # whether it was raised inside a function that this line calls
    changed: tuple[int, ...] = ()  # positions of the arguments that were altered in place
    exceeded: str = ""  # the limit that the call broke: "time", "memory" or "depth"
    seconds: float = 0.0

    def matches(self, other: "Outcome", tolerance: float) -> bool:
        """Whether this call did all that the other one did."""
        return (
            self.error == other.error
            and set(other.changed) <= set(self.changed)
            and agree(self.value, other.value, tolerance)
        )


class Prints(io.StringIO):
    """Passes the first prints on as they happen, under a heading. With no heading, drops them."""

    def __init__(self, heading: str = "") -> None:
        super().__init__()
        self.stream = sys.stdout if heading else None
        self.heading = heading
        self.lines_left, self.characters_left = 30, 3000

    def write(self, text: str) -> int:
        if self.stream:
            shown = "".join(text[: self.characters_left].splitlines(True)[: self.lines_left])
            self.stream.write(self.heading + shown)
            self.heading = ""
            self.lines_left -= shown.count("\n")
            self.characters_left -= len(shown)
            if shown != text:
                self.stream.write(
                    "\n" + tr("Your function printed more, which is not shown.") + "\n"
                )
                self.stream = None
        return len(text)


def run(
    function: Function,
    arguments: tuple,
    heading: str = "",
    seconds: float | None = SECONDS,
    room: int = ROOM,
) -> Outcome:
    """Call the function on its own copy of the arguments. Its prints show if given a heading.

    With `seconds=None` the call is trusted, and has no limits.
    """
    copies, prints, watchdog = deepcopy(arguments), Prints(heading), Watchdog(seconds or 0, room)
    outcome, start = Outcome(), process_time()
    with (
        redirect_stdout(prints),
        redirect_stderr(prints),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        try:
            outcome.value = watchdog.call(function, copies) if seconds else function(*copies)
        except (Exception, SystemExit, Stopped) as error:
            outcome.error = f"{type(error).__name__}: {error}".strip()[:800]
            outcome.line, outcome.in_library = _origin(error)
    outcome.seconds = process_time() - start
    if watchdog.exceeded:
        return Outcome(error="Stopped", line=outcome.line, exceeded=watchdog.exceeded)
    if too_deep(outcome.value):
        return Outcome(error="Stopped", exceeded="depth")
    if not outcome.error:
        outcome.changed = tuple(i for i, old in enumerate(arguments) if changed(old, copies[i]))
    return outcome


def _origin(error: BaseException) -> tuple[str, bool]:
    """The last line that ran in the called function's file, and whether the error is deeper."""
    places = [
        (frame.f_code.co_filename, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") not in (__name__, Watchdog.__module__)
    ]
    own = [place for place in places if place[0] == places[0][0]]
    if not own:
        return "", False
    return f"{own[-1][1]}: {linecache.getline(*own[-1]).strip()}", own[-1] != places[-1]


def syntax_tree(function: Function) -> ast.stmt | None:
    """The statement that defines the function, with its true line numbers, if it can be read."""
    try:
        lines, first = inspect.getsourcelines(function)
        tree = ast.parse(textwrap.dedent("".join(lines)))
    except (OSError, TypeError, SyntaxError):
        return None
    return ast.increment_lineno(tree, first - 1).body[0]


def blank_lines(function: Function) -> list[int]:
    """The lines that still hold a `...` to fill in. The one in `x[..., None]` is real code."""
    tree = syntax_tree(function)
    nodes = list(ast.walk(tree)) if tree else []
    indices = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    indices += [part for index in indices if isinstance(index, ast.Tuple) for part in index.elts]
    dots = [node for node in nodes if isinstance(node, ast.Constant) and node.value is ...]
    return sorted({node.lineno for node in dots if node not in indices})


def source(function: Function) -> str:
    """The function's source, without its decorators."""
    text = textwrap.dedent(inspect.getsource(function))
    return "\n".join(text.splitlines()[ast.parse(text).body[0].lineno - 1 :])
