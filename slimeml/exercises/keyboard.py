"""Explaining a cell's syntax error, such as those that a Chinese or Japanese keyboard causes.

Such a cell never runs, so no exercise in it reaches its check.
"""

import re
import unicodedata
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from slimeml.exercises import cards
from slimeml.languages import tr

# What such keyboards give in place of an ASCII sign, where Unicode does not relate the two.
SIGNS = str.maketrans("−ー—–。、・【】「」《》“”‘’", "----.,/[][]<>\"\"''")


def half_width(text: str) -> str:
    """The text as the same keys would give it on an English keyboard."""
    return unicodedata.normalize("NFKC", text).translate(SIGNS)


def explain_character(error: SyntaxError) -> str:
    """What to type instead, if this is Python's error for a full-width character."""
    found = re.match(r"invalid .*character.*U\+(\w+)", error.msg)
    if not found:
        return ""
    typed = chr(int(found[1], 16))
    meant = half_width(typed)
    is_wide = ord(typed) in SIGNS or unicodedata.east_asian_width(typed) == "F"  # unlike ² or ×
    if not is_wide or not meant.isascii():
        return ""
    if meant == " ":
        fault = tr(
            "Line {line} has a full-width space, which Python cannot read.", line=error.lineno
        )
    else:
        fault = tr(
            "Line {line} has the character `{typed}`, but Python needs `{meant}`.",
            line=error.lineno,
            typed=typed,
            meant=meant,
        )
    advice = tr("Switch your keyboard to English (half-width) input, and type it again.")
    return f"{fault} {advice}"


def watch_cells() -> None:
    """From now on, explain such an error under the cell that has it."""
    shell = get_ipython()
    if shell and _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    if isinstance(error := getattr(result, "error_before_exec", None), SyntaxError):
        message = explain_character(error) or tr(
            "Python cannot read line {line}. On that line and the one before, check the brackets, "
            "colons and quotation marks, and the spaces at the start.",
            line=error.lineno,
        )
        display(cards.Paragraphs([("⚠", message)]))
