"""Where the English is. Each source has a name, and a catalogue of that name in each language."""

import ast
import re
import runpy
from functools import cache
from importlib import import_module
from typing import NamedTuple

from babel.messages.extract import extract_from_file

import lessons
from translation import editions, prose

ROOT = lessons.ROOT
PACKAGE = ROOT / "slimeml"
MARKS = {"tr": 1, "phrase": 1, "tr_count": 2}  # how many of its arguments are English
MARKED_FILES = {
    "lab": ["slimeml/jupyter/lab/slimeml/**/*.js"],
    "package": ["slimeml/*.py", "slimeml/numerics/*.py", "slimeml/languages/*.py"],
    "figures": ["slimeml/explorer/*.py", "slimeml/plots/*.py"],
    "checker": ["slimeml/exercises/*.py"],
    "workbench": ["slimeml/workbench/*.py", "slimeml/tables/*.py"],
    "homework": ["slimeml/homework/*.py"],
    "jupyter": ["slimeml/jupyter/*.py"],
    "site": ["docs/site/*.py", "tools/live*/**/*.py", "tools/website.py"],
}


class Text(NamedTuple):
    """A piece of English: a pair if it has a plural. With no context, `tr` looks it up."""

    english: str | tuple[str, str]
    context: str | None
    note: str


@cache
def sources():
    """The texts of each source. One that `tr` looks up belongs to the first source that has it."""
    found = {name: _package_texts(patterns) for name, patterns in MARKED_FILES.items()}
    found |= {path.stem: _lesson_texts(path) for path in lessons.find("")}
    first = {}
    for name, texts in list(found.items()):
        found[name] = []
        for text in texts:
            found[name if text.context else first.setdefault(text.english, name)].append(text)
    for name, path in editions.PAGES.items():
        found[name] = _collect(prose.translate_prose, path.read_text(encoding="utf-8"))
    for path in sorted(ROOT.glob("homework/*/problems.py")):
        declared = runpy.run_path(str(path))["homework"].texts()
        found[path.parent.name] = [Text(text, None, "") for text in declared]
    return found


def _collect(walk, english):
    texts = []

    def note_down(text, context, note):
        texts.append(Text(text, context, note))
        return text

    walk(english, note_down)
    return texts


def _marked(path):
    """The texts that a file gives to `tr`, `tr_count` and `phrase`."""
    if path.suffix == ".js":
        found = extract_from_file("javascript", path, {"tr": None})
        return [Text(text, None, path.name) for _, text, _, _ in found]
    source, texts = path.read_text(encoding="utf-8"), []
    lines = source.splitlines()
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        forms = call.args[: MARKS.get(getattr(call.func, "id", None), 0)]
        if forms and all(isinstance(form, ast.Constant) for form in forms):
            english = tuple(form.value for form in forms) if forms[1:] else forms[0].value
            before = "\n".join(lines[max(call.lineno - 4, 0) : call.lineno])
            note = re.search(r"# Translators:(.*(?:\n *#.*)*)", before)
            texts.append(
                Text(english, None, path.name + (note[1].replace("#", "") if note else ""))
            )
    return texts


def _package_texts(patterns):
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    return [text for path in paths if not path.match("lesson??.py") for text in _marked(path)]


def _lesson_texts(path):
    """The words of a notebook, and then those of its cards."""
    texts = _collect(editions.translate_notebook, lessons.read(path))
    declarations = PACKAGE / "exercises" / f"lesson{path.name[:2]}.py"
    if declarations.exists():
        lesson = import_module(f"slimeml.exercises.{declarations.stem}").lesson
        texts += [Text(text, None, note) for text, note in lesson.texts()] + _marked(declarations)
    return texts
