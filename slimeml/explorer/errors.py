"""Say what went wrong in a drawing function in a few lines, of which one is the reader's own."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from slimeml.languages import phrase, tr

LONGEST_MESSAGE = 600  # characters; some libraries print whole arrays


def explain(error: BaseException, function: Callable[..., Any]) -> str:
    """The error, the reader's line that raised it, and the outermost line that led there."""
    message = f"{type(error).__name__}: {str(error).strip()}".removesuffix(": ")
    if len(message) > LONGEST_MESSAGE:
        message = message[:LONGEST_MESSAGE] + "…"
    lines = [tr("The picture could not be drawn."), message]
    modules = {"__main__", getattr(function, "__module__", "__main__")}
    steps = traceback.StackSummary.extract(
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") in modules
    )
    sentences = (
        phrase("The error is at line {line}, in the function {name}:"),
        phrase("That code was called from line {line}, in the function {name}:"),
    )
    for step, sentence in zip(steps[-1:] + steps[:-1][:1], sentences, strict=False):
        lines += [tr(sentence, line=step.lineno, name=step.name), f"    {step.line}"]
    return "\n".join(lines)


@contextmanager
def short_traceback(function: Callable[..., Any]) -> Iterator[None]:
    """Let an error stop the cell as usual, but have Jupyter show only its explanation."""
    try:
        yield
    except Exception as error:
        vars(error)["_render_traceback_"] = explain(error, function).splitlines
        raise
