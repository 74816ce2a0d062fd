"""A code cell's comments, docstrings and shown strings. All the rest stays as it is."""

import ast
import io
import re
import tokenize
from itertools import accumulate
from string import Formatter

import ipywidgets
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import Axes3D

WORD = re.compile(r"(?<![\\\w])[A-Za-z][a-z]+(?!\w)")
PUNCTUATED = re.compile(r"\}[:.] ")  # no word, but each language has its own punctuation
SHOWN_ARGUMENTS = {"xlabel", "ylabel", "zlabel", "label", "title", "description"}
SHOWN_BY = {"print", "text", "annotate", "set_title", "set_xlabel", "set_ylabel", "set_label"}
# Words that a library reads, where the code around them does not show it.
NAMES = {
    *("linear", "power", "moving average", "mean", "new", "none", "equal"),
    *("arrowstyle", "mec", "white", "purple", "orange", "male", "bmi", "bp", "age"),
    *("scale", "encode", "line", "select", "intercept", "const"),
    *("slimeml", "statsmodels", "sex=2 − sex=1"),
}


def translate_code(source, translate, names):
    """The cell with its words translated. `names` are the strings that libraries read."""
    lines = source.encode().splitlines(keepends=True)
    starts = [0, *accumulate(map(len, lines))]
    tree = _with_parents(source)
    edits = [*_comments(source, translate), *_labels(tree, translate)]
    for node in _strings(tree):
        line = lines[node.lineno - 1].decode().strip()
        if literal := _literal(node, translate, names, line):
            literal = literal.replace("\\u3000", "\u3000")  # a full-width space, which repr escapes
            edits.append(
                ((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset), literal)
            )
    text = source.encode()
    for (line, column), (last_line, end), new in sorted(edits, reverse=True):
        text = (
            text[: starts[line - 1] + column] + new.encode() + text[starts[last_line - 1] + end :]
        )
    return text.decode()


def library_names(sources):
    """The strings in these cells that name a column or an option, and so must stay English."""
    names = set(NAMES)
    for source in sources:
        for node in _strings(_with_parents(source)):
            if getattr(node.parent, "arg", None) in ("loc", "textcoords"):
                names.add(node.value)
            elif isinstance(node, ast.Constant) and " " not in node.value and not _is_shown(node):
                holder = node.parent.parent if isinstance(node.parent, ast.List) else node.parent
                is_argument = isinstance(node.parent, ast.Call | ast.keyword)
                is_setting = any(
                    hasattr(kind, f"set_{node.value}") for kind in (Axes, Axes3D, Line2D)
                )
                if is_argument or is_setting or isinstance(holder, ast.Subscript):
                    names.add(node.value)
                elif "__" in node.value:  # the steps of a scikit-learn pipeline
                    names.update(node.value.split("__"))
    return names


def in_language(source, language):
    """A notebook's first code cell, which now also chooses the package's language."""
    imports = [n for n in ast.parse(source).body if isinstance(n, ast.Import | ast.ImportFrom)]
    lines = source.splitlines()
    lines.insert(
        imports[-1].end_lineno, f'from slimeml import languages\n\nlanguages.use("{language}")'
    )
    return "\n".join(lines)


def _with_parents(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for child in ast.iter_child_nodes(node):
            child.parent = node
    return tree


def _strings(node):
    """Each whole string or f-string, in the order of the code."""
    if isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def _is_shown(node):
    """Whether the code around a string shows that it is only there to be read."""
    parent = node.parent
    if isinstance(parent, ast.Dict) and node in parent.values:
        return getattr(parent.keys[parent.values.index(node)], "value", None) in SHOWN_ARGUMENTS
    if isinstance(parent, ast.Call):
        return ast.unparse(parent.func).rpartition(".")[2] in SHOWN_BY
    is_label = isinstance(parent, ast.keyword) and parent.arg in SHOWN_ARGUMENTS
    return is_label or isinstance(parent, ast.Expr | ast.Return)


def _literal(node, translate, names, line):
    """The code for a string's translation, or None. An f-string's fields are {0}, {1} and so on."""
    if isinstance(node, ast.Constant):
        if not WORD.search(node.value) or (node.value in names and not _is_shown(node)):
            return None
        new = translate(node.value, "code", line)
        return f'"""{new}"""' if isinstance(node.parent, ast.Expr) else repr(new)

    fields, template = [], ""
    for part in node.values:
        if isinstance(part, ast.Constant):
            template += part.value.replace("{", "{{").replace("}", "}}")
        else:
            template += f"{{{len(fields)}}}"
            fields.append(part)
    if not WORD.search(template) and not PUNCTUATED.search(template):
        return None
    note = ", ".join(f"{{{n}}} is {ast.unparse(field.value)}" for n, field in enumerate(fields))
    parts = []
    for words, number, _, _ in Formatter().parse(translate(template, "code", note)):
        parts += [ast.Constant(words), *([fields[int(number)]] if number else [])]
    return ast.unparse(ast.JoinedStr(parts))


def _comments(source, translate):
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and WORD.search(token.string):
            before = token.line[: token.start[1]]
            line, start = token.start[0], len(before.encode())
            new = translate(token.string.removeprefix("# "), "comment", before.strip())
            yield (line, start), (line, start + len(token.string.encode())), f"# {new}"


def _labels(tree, translate):
    """A control with no description is labelled with its name. Give it that name, translated."""
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and isinstance(control := node.value, ast.Call):
            is_control = hasattr(ipywidgets, ast.unparse(control.func))
            has_label = any(argument.arg == "description" for argument in control.keywords)
            if is_control and not has_label and WORD.search(name := node.arg.replace("_", " ")):
                last = [*control.args, *control.keywords][-1]
                end = last.end_lineno, last.end_col_offset
                yield end, end, f", description={translate(name, 'code', ast.unparse(node))!r}"
