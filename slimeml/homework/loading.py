"""Reading a set, and refusing one that would mark a right answer as wrong."""

import math
import runpy
import traceback
from pathlib import Path

from slimeml.exercises.marking import SOLVED
from slimeml.homework import plain
from slimeml.homework.declaration import Homework, Problem
from slimeml.homework.examples import Check


def load(path: Path) -> Homework:
    """The set that this file declares, or that `problems.py` in this folder declares."""
    file = path / "problems.py" if path.is_dir() else path
    if not file.is_file() or file.suffix != ".py":
        raise ValueError(f"{path} is not a set. A set is a folder that holds problems.py.")
    try:
        found = [v for v in runpy.run_path(str(file)).values() if isinstance(v, Homework)]
    except Exception as error:
        raise ValueError(
            f"{file} fails:\n{''.join(traceback.format_exception(error, limit=-1))}"
        ) from None
    if len(found) != 1 or not found[0].tasks:
        raise ValueError(f"{file} must have one `homework = Homework()`, with a problem or more.")
    homework = found[0]
    for task in homework.tasks:
        if not (isinstance(task.points, int | float) and 0 <= task.points < math.inf):
            raise ValueError(f"The points of {task.title!r} must be a number, 0 or more.")
    names = [problem.name for problem in homework.problems]
    for problem in homework.problems:
        if names.count(problem.name) > 1 or not problem.name.isidentifier():
            raise ValueError(f"Each solution needs a name of its own, unlike {problem.name}.")
        _try_solution(problem)
    return homework


def _try_solution(problem: Problem) -> None:
    name = problem.name
    if not problem.hidden:
        raise ValueError(f"Every input of {name} is also an example, so none is hidden.")
    for trial in problem.hidden + problem.shown:
        if not problem.scheme.is_right(trial):
            reason = trial.outcome.error or problem.scheme.explanation([trial], is_hidden=False)
            raise ValueError(f"The solution of {name} fails: {reason}")
        if not plain.is_plain((trial.case, trial.expected)):
            raise ValueError(
                f"The arguments and results of {name} must be numbers, text, NumPy arrays, or "
                f"tuples, lists and dicts of them, with at most {plain.LARGEST:,} entries."
            )
    if problem.visible_judge and not problem.scheme.judge:
        raise ValueError(f"{name} has a visible judge, so it needs a judge too.")
    check = Check(problem.visible())
    if problem.shown and check.verdict(problem.scheme.solution).status != SOLVED:
        raise ValueError(
            f"The solution of {name} fails the check in the students' copy. "
            "A visible judge may use no name from outside it but `np`."
        )
