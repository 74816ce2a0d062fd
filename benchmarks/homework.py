"""The time to mark a class, beside nbgrader on the same problems, answers and hidden inputs.

Run `uv run --with nbgrader benchmarks/homework.py [STUDENTS]`. It prints a Markdown table.
Each marker gets two processes. nbgrader has no such option, so two of it mark half the class each.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook

from slimeml.exercises.namespace import global_names
from slimeml.exercises.running import source
from slimeml.homework import handout
from slimeml.homework.loading import load

SET = Path(__file__).parents[1] / "homework" / "week1"
TEST = """\
### BEGIN HIDDEN TESTS
from numpy import array
for case, expected in {pairs}:
    np.testing.assert_allclose({name}(*case), expected, rtol=1e-6, atol=1e-9)
### END HIDDEN TESTS"""


def answers(problems, rng):
    """One student's functions. Each is a declared slip one time in three."""
    for problem in problems:
        slips = [slip for _, slip in problem.scheme.slips]
        function = rng.choice(slips) if rng.random() < 1 / 3 else problem.scheme.solution
        own = source(function).replace("def _(", f"def {problem.name}(")
        yield "\n\n".join([own, *helpers(function)])


def helpers(function):
    """The source of the set's other functions that this one calls."""
    for name in sorted(global_names(function.__code__)):
        called = function.__globals__.get(name)
        if getattr(called, "__globals__", None) is function.__globals__:
            yield from (source(called), *helpers(called))


def write(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def timed(commands):
    """Run the commands, each in its folder, all at the same time."""
    start = time.perf_counter()
    run = partial(subprocess.run, capture_output=True, text=True)
    with ThreadPoolExecutor() as pool:
        for result in pool.map(lambda job: run(job[0], cwd=job[1]), commands):
            if result.returncode:
                sys.exit(result.stderr)
    return time.perf_counter() - start


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def with_slimeml(homework, students, folder):
    """The seconds, and each student's points from problems that are wholly right."""
    for student, functions in students.items():
        notebook = handout.notebook(homework)
        cells = [cell for cell in notebook.cells if cell.source.startswith("@homework")]
        for cell, function in zip(cells, functions, strict=True):
            cell.source = cell.source.partition("def ")[0] + function
        write(notebook, folder / f"{student}.ipynb")
    command = [sys.executable, "-m", "slimeml.homework.command", "mark", SET, ".", "--jobs", "2"]
    seconds = timed([(command, folder)])
    points = {f"{homework.tasks.index(p) + 1} {p.name}": p.points for p in homework.problems}
    return seconds, {
        row["student"]: sum(most for column, most in points.items() if float(row[column]) == most)
        for row in rows(folder / "marks.csv")
    }


def nbgrader_source(problems):
    def cell(text, name, **kinds):
        plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        return new_code_cell(text, metadata={"nbgrader": plain | kinds | {"grade_id": name}})

    cells = [new_code_cell("import numpy as np")]
    for p in problems:
        with np.printoptions(floatmode="unique", threshold=sys.maxsize):
            test = TEST.format(pairs=[(t.case, t.expected) for t in p.hidden], name=p.name)
        cells.append(cell("### BEGIN SOLUTION\n### END SOLUTION", p.name, solution=True))
        cells.append(cell(test, f"test_{p.name}", grade=True, locked=True, points=p.points))
    return new_notebook(cells=cells, metadata={"kernelspec": handout.KERNEL})


def with_nbgrader(homework, students, folder):
    courses = [folder / "first", folder / "second"]

    def nbgrader(*arguments):
        return timed([([sys.executable, "-m", "nbgrader", *arguments], c) for c in courses])

    for course in courses:
        write(nbgrader_source(homework.problems), course / "source/week/week.ipynb")
    nbgrader("generate_assignment", "week")
    for number, (student, functions) in enumerate(students.items()):
        course = courses[number % 2]
        notebook = nbformat.read(course / "release/week/week.ipynb", 4)
        for cell, function in zip(notebook.cells[1::2], functions, strict=True):
            cell.source = function
        write(notebook, course / f"submitted/{student}/week/week.ipynb")
    seconds = nbgrader("autograde", "week")
    nbgrader("export")
    grades = [row for course in courses for row in rows(course / "grades.csv")]
    return seconds, {row["student_id"]: float(row["score"]) for row in grades}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="?", default=120)
    count, homework, rng = parser.parse_args().students, load(SET), np.random.default_rng(0)
    students = {f"student_{n:03}": list(answers(homework.problems, rng)) for n in range(count)}
    peer = f"nbgrader {version('nbgrader')}, marks alone"
    with tempfile.TemporaryDirectory() as folder:
        ours, our_points = with_slimeml(homework, students, Path(folder, "slimeml"))
        theirs, their_points = with_nbgrader(homework, students, Path(folder, "nbgrader"))
    print(f"| {count} submissions | seconds | times as long |\n|---|---|---|")
    print(f"| `slimeml-homework mark`, with feedback | {ours:.1f} | 1 |")
    print(f"| {peer} | {theirs:.1f} | {theirs / ours:.1f} |")
    same = sum(our_points[student] == their_points[student] for student in students)
    print(f"\nLeaving out half marks, the two give {same} of {count} students the same total.")


if __name__ == "__main__":
    main()
