"""The students' copy of a set: one notebook, with no solution, slip, guide or hidden input."""

import inspect
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from slimeml import languages
from slimeml.exercises.markup import to_markdown
from slimeml.homework.declaration import Homework, Problem, Written
from slimeml.languages import phrase, tr, tr_count

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
PLACEHOLDER = phrase("Double-click here, and replace this sentence with your answer.")


@contextmanager
def written_in(language: str) -> Iterator[None]:
    before = languages.current()
    languages.use(language)
    try:
        yield
    finally:
        languages.use(before)


def assign(homework: Homework, out: Path) -> Path:
    """Write the copy to the folder `out`, or to that file if it ends with .ipynb."""
    language = languages.current()
    name = homework.name if language == "en" else f"{homework.name}_{language}"
    file = out if out.suffix == ".ipynb" else out / f"{name}.ipynb"
    if file.exists() and not _is_unedited(file):
        raise ValueError(f"{file} has been edited, so it is kept. Move it, or name another place.")
    file.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook(homework), file)
    return file


def notebook(homework: Homework) -> NotebookNode:
    """The copy, in the language that is in use."""
    introduction = homework.translated(homework.introduction)
    cells = [
        new_markdown_cell(introduction or f"# {to_markdown(homework.name)}", id="introduction"),
        new_markdown_cell(_instructions(), id="instructions"),
        new_code_cell(_setup(homework), id="setup", metadata={"jupyter": {"source_hidden": True}}),
    ]
    for number, task in enumerate(homework.tasks, start=1):
        if isinstance(task, Problem):
            text = _statement(homework, task)
            answer = new_code_cell(_starter(task), id=answer_id(number))
        else:
            text = homework.translated(task.prompt)
            answer = new_markdown_cell(f"*{tr(PLACEHOLDER)}*", id=answer_id(number))
        source = f"{heading(homework, task)}\n\n{text}"
        cells += [new_markdown_cell(source, id=f"task-{number}"), answer]
    about = {"language": languages.current(), "sha256": _digest(cells)}
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "slimeml_homework": about})


def answer_id(number: int) -> str:
    return f"answer-{number}"


def heading(homework: Homework, task: Problem | Written) -> str:
    points = tr_count(
        "{points:g} point", "{points:g} points", 1 + (task.points != 1), points=task.points
    )
    title = to_markdown(homework.translated(task.title))
    return f"## {homework.tasks.index(task) + 1}. {title} ({points})"


def _instructions() -> str:
    steps = [
        tr(
            "Each time that you open this notebook, first choose Run → Run All Cells. "
            "That starts the checks, and imports NumPy as `np`."
        ),
        tr(
            "In each function, replace `...` with your code, and run the cell. A check tries your "
            "function on a few examples."
        ),
        tr(
            "Keep the name and the arguments of each function. Return the result, and do not "
            "change the arguments. You may add cells and functions of your own."
        ),
        tr(
            "Your mark comes from other inputs, which you cannot see. A function gets all its "
            "points if it is right on all of them, and half if it is right on more than half."
        ),
        tr(
            "Save the notebook, and hand in this one file. If you work in the browser edition, "
            "choose File → Download to get the file."
        ),
    ]
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, start=1))


def _setup(homework: Homework) -> str:
    problems = "".join(f"    {p.name!r}: {p.visible()!r},\n" for p in homework.problems)
    return (
        f"# {tr('Run this cell first. Do not change it.')}\n"
        "import numpy as np\n\n"
        "from slimeml.homework import Examples\n\n"
        f'homework = Examples({{\n{problems}}}, language="{languages.current()}")'
    )


def _statement(homework: Homework, problem: Problem) -> str:
    parts = [homework.translated(problem.statement)]
    for number, hint in enumerate(problem.hints, start=1):
        summary = f"<summary>{tr('Hint {number}', number=number)}</summary>"
        parts.append(
            f"<details>{summary}\n\n{to_markdown(homework.translated(hint))}\n\n</details>"
        )
    return "\n\n".join(parts)


def _starter(problem: Problem) -> str:
    parameters = inspect.signature(problem.scheme.solution).parameters.values()
    signature = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return f'@homework["{problem.name}"].check\ndef {problem.name}{signature}:\n    return ...'


def _digest(cells: list) -> str:
    return sha256(json.dumps(["".join(cell["source"]) for cell in cells]).encode()).hexdigest()


def _is_unedited(file: Path) -> bool:
    with suppress(ValueError, LookupError, TypeError):
        copy = json.loads(file.read_bytes())
        return copy["metadata"]["slimeml_homework"]["sha256"] == _digest(copy["cells"])
    return False
