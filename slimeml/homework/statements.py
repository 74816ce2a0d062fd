"""A notebook's code as single statements, so that one which is broken costs none of the others."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from itertools import pairwise

from IPython.core.inputtransformer2 import TransformerManager

# Where a cell that does not parse is cut. A decorator stays with the definition below it.
START = re.compile(r"@|(def|class|import|from) |\w+ *=|\w[\w.]*\(")
UNREADABLE = SyntaxError, ValueError, RecursionError, MemoryError


def python_cells(cells: list[str]) -> list[str]:
    """The cells with their magics written as Python. A function split in two is joined again."""
    sources: list[str] = []
    for cell in cells:
        is_indented = cell.lstrip("\n")[:1] in (" ", "\t")
        joined = f"{sources[-1]}\n{cell}" if sources and is_indented else ""
        if joined and _compiles(joined) and not _compiles(textwrap.dedent(cell)):
            sources[-1], cell = joined, ""
        try:
            above = re.findall(r"\A\s*\n", cell)  # IPython drops these lines, but they are counted
            sources.append("".join(above) + TransformerManager().transform_cell(cell))
        except Exception:  # it will be reported as a syntax error
            sources.append(cell)
    return sources


def statements(source: str) -> Iterator[ast.stmt | tuple[str, int, Exception]]:
    """Each statement of a cell. A piece that does not parse gives its text, line and error."""
    try:
        yield from ast.parse(source).body
        return
    except UNREADABLE:
        lines = source.splitlines(keepends=True)
    starts = [i for i in range(1, len(lines)) if START.match(lines[i]) and lines[i - 1][0] != "@"]
    for start, end in pairwise([0, *starts, len(lines)]):
        yield from _piece(lines, start, end)


def _piece(lines: list[str], start: int, end: int) -> list:
    text = "".join(lines[start:end])
    try:
        return ast.parse("\n" * start + text).body
    except UNREADABLE as error:
        line = getattr(error, "lineno", None) or start + 1
        # What comes before a line that is not indented may be whole, as before a merged text cell.
        margin = [i for i in range(start + 1, min(line, end)) if re.match(r"[^\s)\]}]", lines[i])]
        cuts = [i for i in margin if lines[i - 1][0] != "@"]
        if cuts and _compiles("".join(lines[start : cuts[0]])):
            rest = "".join(lines[cuts[0] : end])
            return [*_piece(lines, start, cuts[0]), (rest, line, error)]
        return [(text, line, error)]


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "", "exec")
    except UNREADABLE:
        return False
    return True


def take_check(statement: ast.stmt) -> str:
    """Remove the visible check from a definition, and return the name of its problem."""
    decorators = getattr(statement, "decorator_list", [])
    for decorator in decorators:
        if isinstance(decorator, ast.Attribute) and decorator.attr == "check":
            decorators.remove(decorator)
            return "".join(re.findall(r"\['(\w+)'\]", ast.unparse(decorator)))
    return ""
