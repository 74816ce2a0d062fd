"""The API reference, from the package's docstrings."""

import inspect
import re

import slimeml.exercises


def reference():
    """An autodoc entry for every public name of the package."""
    names, modules = "", ""
    for name in [*slimeml.__all__, "exercises"]:
        value = getattr(slimeml, name)
        if inspect.ismodule(value):
            modules += f"\n## slimeml.{name}\n{entry('module', value.__name__)}"
        else:
            names += entry("class" if inspect.isclass(value) else "function", f"slimeml.{name}")
    bases = entry("class", "slimeml.model.Basis")
    return f"\n## slimeml\n{names}\n## What every basis has\n{bases}{modules}"


def entry(kind, name):
    members = "" if kind == "function" else "   :members:\n"
    return f"```{{eval-rst}}\n.. auto{kind}:: {name}\n{members}```\n"


def plain_docstring(app, what, name, value, options, lines):
    """Docstrings are plain text with `code` and indented blocks. Say that in reStructuredText."""
    paragraphs = []
    for paragraph in re.split(r"\n\n+", "\n".join(lines).strip("\n")):
        if re.search(r"^ |\S   ", paragraph, re.MULTILINE):  # laid out with spaces: keep them
            paragraphs.append(".. code-block:: text\n\n" + re.sub(r"(?m)^", "   ", paragraph))
        else:
            parts = re.split(r"`([^`]+)`", paragraph)
            parts[::2] = [re.sub(r"[\\*_|`]", r"\\\g<0>", part) for part in parts[::2]]
            parts[1::2] = [f"\\ ``{part}``\\ " for part in parts[1::2]]
            paragraphs.append("".join(parts).replace("\n", " "))
    lines[:] = [*"\n\n".join(paragraphs).splitlines(), ""]


def complete_page(app, name, source):
    if name == "docs/site/reference":
        source[0] += reference()


def setup(app):
    app.connect("source-read", complete_page)
    app.connect("autodoc-process-docstring", plain_docstring)
