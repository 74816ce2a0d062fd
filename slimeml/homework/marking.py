"""Marking a whole class, a few submissions at a time."""

import asyncio
import builtins
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from slimeml.homework import scoring
from slimeml.homework.declaration import Homework
from slimeml.homework.handout import written_in
from slimeml.homework.process import Limits, run_notebook
from slimeml.homework.scoring import Report
from slimeml.homework.submissions import Submission
from slimeml.homework.written import Reader
from slimeml.languages import phrase, tr

WRONG_SET = phrase(
    "The notebook has none of the functions of this homework. Is it from another week?"
)
IN_TEXT = "A function is in a text cell, which was run after the code cells."


@dataclass
class Marked:
    submission: Submission
    language: str  # of the feedback
    feedback: Report  # for the student
    report: Report  # the same for the teacher, in the language that is in use
    answers: dict[int, str]  # the written ones, by the number of the task
    flags: list[str]  # for the teacher alone

    @property
    def points(self) -> float:
        return sum(score.points for score in self.report.scores)


async def mark_class(
    homework: Homework,
    submissions: list[Submission],
    language: str | None,
    limits: Limits,
    jobs: int,
    on_marked: Callable[[Marked], None],
) -> list[Marked]:
    """Mark each submission. With no language, feedback is in the language of each copy."""
    reader, turns = Reader(homework), asyncio.Semaphore(jobs)
    inputs = {problem.name: scoring.cases(problem) for problem in homework.problems}

    async def mark(submission: Submission) -> Marked:
        in_text = reader.code_in_text(submission.cells)
        code = submission.code + in_text
        fault = submission.fault or ("" if reader.has_functions(code) else WRONG_SET)
        async with turns:
            run = None if fault else await run_notebook(code, inputs, limits)

        def report() -> Report:
            return scoring.report(homework.problems, run) if run else Report(notes=[tr(fault)])

        ours, theirs = report(), language or submission.language
        with written_in(theirs):
            feedback = report() if theirs != (language or "en") else ours
        answers = {} if fault else reader.answers(submission.cells)
        marked = Marked(submission, theirs, feedback, ours, answers, [IN_TEXT] if in_text else [])
        on_marked(marked)
        return marked

    everyone = await asyncio.gather(*map(mark, submissions))
    _flag(everyone, "This student also handed in", lambda one: one.submission.student)
    worked = [one for one in everyone if not reader.is_untouched(one.submission.code)]
    _flag(worked, "The code is the same as in", lambda one: _outline(one.submission.code))
    return everyone


def _outline(code: list[str]) -> str:
    """The code without comments or spaces, and with a number in place of each chosen name."""
    numbers = {name: number for number, name in enumerate(dir(builtins))}
    text = re.sub(r"#.*", "", "\n".join(code))
    text = re.sub(
        r"(?<![.\w])[^\W\d]\w*", lambda name: f"<{numbers.setdefault(name[0], len(numbers))}>", text
    )
    return "".join(text.split())


def _flag(everyone: list[Marked], lead: str, key: Callable[[Marked], object]) -> None:
    """Tell the teacher which submissions have the same key. It changes no mark."""
    groups = defaultdict(list)
    for one in everyone:
        groups[key(one)].append(one)
    for group in groups.values():
        for one in group:
            if others := [other.submission.file for other in group if other is not one]:
                more = f" and {len(others) - 3} more" if len(others) > 3 else ""
                one.flags.append(f"{lead} {', '.join(others[:3])}{more}.")
