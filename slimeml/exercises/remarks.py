"""The words in a function's source, its docstring and its comments, in the reader's language."""

import ast
import io
import tokenize
from collections.abc import Iterator

from slimeml.exercises.running import Function, source, syntax_tree
from slimeml.languages import tr


def docstring(function: Function) -> str:
    """The docstring that is written in the source, and not one that was assigned later."""
    tree = syntax_tree(function)
    return (isinstance(tree, ast.FunctionDef) and ast.get_docstring(tree, clean=False)) or ""


def comments(function: Function) -> Iterator[tuple[int, str]]:
    """Each comment, after the index of its line in `source(function)`."""
    for token in tokenize.generate_tokens(io.StringIO(source(function)).readline):
        if token.type == tokenize.COMMENT:
            yield token.start[0] - 1, token.string.lstrip("# ")


def translated_source(function: Function) -> str:
    lines = source(function).split("\n")
    for index, comment in comments(function):
        lines[index] = lines[index].removesuffix(comment) + tr(comment)
    written = docstring(function)
    return "\n".join(lines).replace(f'"""{written}"""', f'"""{tr(written)}"""', 1)
