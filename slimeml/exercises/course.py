"""The learner's progress through the whole course, read from the records in their folder."""

import json
from importlib import import_module
from importlib.resources import files
from importlib.resources.abc import Traversable
from importlib.util import find_spec
from urllib.parse import quote

from IPython.display import DisplayHandle

from slimeml.exercises import cards
from slimeml.exercises.lesson import Lesson
from slimeml.exercises.marking import SOLVED
from slimeml.exercises.markup import to_markdown
from slimeml.exercises.work import open_notebook
from slimeml.jupyter import cells, record
from slimeml.languages import current, tr


def course_progress() -> None:
    """Show how much of each lesson is solved, in the notebooks that are in the same folder."""
    notebook, output = open_notebook(), DisplayHandle()
    lessons = _course()

    def table() -> cards.Fallback:
        copies = sorted(notebook.parent.glob("*.ipynb")) if notebook else []
        records = {path.name: record.read(path) for path in copies}
        columns = " | ".join([tr("Lesson"), tr("Progress"), tr("Solved")])
        plain, markdown, solved_in_all = [], [f"| {columns} |", "|:-|:-|-:|"], 0
        for name, title, lesson in lessons:
            counts = {copy: _solved(lesson, entries) for copy, entries in records.items()}
            best = max([name, *counts], key=lambda copy: counts.get(copy, 0))
            solved, total = counts.get(best, 0), len(lesson.tasks)
            solved_in_all += solved
            label = to_markdown(title)
            link = f"[{label}]({quote(best)})" if best in counts else label
            score = tr("{solved} of {total}", solved=solved, total=total)
            plain.append(f"{title}: {score}")
            bar = tr("●") * solved + tr("○") * (total - solved)
            markdown.append(f"| {link} | {bar} | {score} |")
        in_all = sum(len(lesson.tasks) for _, _, lesson in lessons)
        heading = tr(
            "Solved in the whole course: {solved} of {total}.", solved=solved_in_all, total=in_all
        )
        return {
            "text/plain": "\n".join([heading.rstrip("."), *plain]),
            "text/markdown": "\n".join([f"**{heading}**\n", *markdown]),
        }

    output.display(table(), raw=True)  # as Markdown, in which JupyterLab can follow the links
    if notebook:
        update = cards.button(tr("Update the table"), lambda: output.update(table(), raw=True))
        cells.show(cards.frame("course", update), {})


def _course() -> list[tuple[str, str, Lesson]]:
    """The file name, the title and the declarations of each lesson that has exercises."""
    lessons = []
    for file in sorted(files("slimeml.notebooks").iterdir(), key=lambda file: file.name):
        module = f"slimeml.exercises.lesson{file.name[:2]}"
        if file.name.endswith(".ipynb") and find_spec(module):
            translated = files("slimeml.notebooks") / current() / file.name
            title = _title(translated if translated.is_file() else file)
            lessons.append((file.name, title, import_module(module).lesson))
    return lessons


def _title(notebook: Traversable) -> str:
    """The first heading."""
    notebook_cells = json.loads(notebook.read_bytes())["cells"]
    prose = next(cell for cell in notebook_cells if cell["cell_type"] == "markdown")
    return "".join(prose["source"]).splitlines()[0].lstrip("# ")


def _solved(lesson: Lesson, entries: record.Entries) -> int:
    tasks = lesson.tasks.values()
    return sum(task.status_in(entries.get(task.key, {})) == SOLVED for task in tasks)
