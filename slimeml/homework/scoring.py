"""From what a student's functions returned to their points, and the reasons for them."""

from dataclasses import dataclass, field, replace

from slimeml.exercises.diagnosis import CONSTANT, Trial
from slimeml.exercises.marking import NOT_STARTED, NOT_YET, SOLVED, STOPPED, Verdict
from slimeml.exercises.running import Outcome
from slimeml.exercises.values import is_constant
from slimeml.homework.declaration import Problem
from slimeml.homework.process import Answer, Fault, Run
from slimeml.languages import phrase, tr

CRASHED = phrase("Python crashed or was closed while your function ran.")
STOPPED_LINE = {
    "time": phrase("Line {line} of code cell {cell} ran for too long, so it was left out."),
    "memory": phrase("Line {line} of code cell {cell} took too much memory, so it was left out."),
    "crash": phrase("Line {line} of code cell {cell} closed Python, so it was left out."),
}


@dataclass
class Score:
    points: float
    verdict: Verdict  # its evidence comes from the examples, and never from a hidden input
    right: int = 0  # how many hidden inputs have the right result


@dataclass
class Report:
    """The marking of one submission, in one language."""

    scores: list[Score] = field(default_factory=list)  # one for each problem, if it was run
    notes: list[str] = field(default_factory=list)


def cases(problem: Problem) -> list[tuple]:
    """The inputs to call a student's function with."""
    return [trial.case for trial in problem.hidden + problem.shown]


def report(problems: list[Problem], run: Run) -> Report:
    scores = [_score(problem, run) for problem in problems]
    told = {score.verdict.message for score in scores}
    faults = [_described(*place, fault) for place, fault in sorted(run.faults.items())]
    notes = [fault for fault in faults if fault not in told][:5]
    if run.is_abandoned:
        notes.append(tr("The notebook had to be stopped too often, so some of it was not run."))
    return Report(scores, notes)


def _score(problem: Problem, run: Run) -> Score:
    answer = run.answers.get(problem.name)
    if answer:
        attempts = list(answer.attempts.values()) or [[]]
        scores = (_score_attempt(problem, answer, outcomes) for outcomes in attempts)
        best = max(scores, key=lambda score: score.points)
        if answer.is_finished or best.points:
            return best
    for place, fault in run.faults.items():
        if problem.name in fault.defines:
            return Score(0, Verdict(NOT_YET, _described(*place, fault)))
    if answer:
        return Score(0, Verdict(NOT_STARTED, tr("Your function still has `...` in it.")))
    missing = tr("The code of your notebook makes no function called `{name}`.", name=problem.name)
    return Score(0, Verdict(NOT_STARTED, missing))


def _score_attempt(problem: Problem, answer: Answer, outcomes: list[Outcome]) -> Score:
    """All the points if every input passes, and half if more than half the results are right."""
    scheme, count = problem.scheme, len(problem.hidden)
    ours = problem.hidden + problem.shown
    trials = [replace(trial, outcome=o) for trial, o in zip(ours, outcomes, strict=False)]
    hidden, shown = trials[:count], trials[count:]
    wrong = [trial for trial in hidden if not scheme.is_right(trial)]
    # To change an argument is a fault, but the result can still be right.
    spared = [
        t for t in wrong if scheme.is_right(replace(t, outcome=replace(t.outcome, changed=())))
    ]
    right = len(hidden) - len(wrong) + len(spared)
    got, expected = [t.outcome.value for t in hidden], [t.expected for t in hidden]
    is_luck = not scheme.judge and is_constant(got, expected)
    if right == count and not wrong and not is_luck:
        return Score(problem.points, Verdict(SOLVED, ""), right)

    # The message and the evidence are about one call: an error if there is one, and an example
    # rather than a hidden input.
    examples = [trial for trial in shown if not scheme.is_right(trial)]
    first = max(examples + wrong, key=lambda trial: bool(trial.outcome.error), default=None)
    if first and not first.outcome.exceeded:
        others = [trial for trial in hidden if trial is not first]
        message = scheme.explanation([first, *others], is_hidden=True)
    elif reason := first.outcome.exceeded if first else answer.stopped:
        message = tr(STOPPED.get(reason, CRASHED))
    else:
        message = tr(CONSTANT if is_luck else CRASHED)
    if first and any(first is example for example in examples):
        verdict = Verdict(NOT_YET, message, tr("An example that fails:"), scheme.evidence(first))
    else:
        verdict = Verdict(NOT_YET, message, "", _line_of_error(problem, first))
    return Score(problem.points / 2 if right > count / 2 and not is_luck else 0, verdict, right)


def _line_of_error(problem: Problem, hidden: Trial | None) -> list[tuple[str, str]]:
    """The line and the kind of its error. The error's own words may quote the hidden input."""
    if not hidden or not hidden.outcome.line:
        return []
    outcome = replace(hidden.outcome, error=hidden.outcome.error.partition(":")[0])
    return problem.scheme.evidence(replace(hidden, case=(), outcome=outcome))


def _described(cell: int, line: int, fault: Fault) -> str:
    if fault.stopped:
        return tr(STOPPED_LINE[fault.stopped], cell=cell, line=line)
    error = " ".join(fault.error.replace("`", "'").split())
    return tr(
        "Line {line} of code cell {cell} has an error: `{error}`", line=line, cell=cell, error=error
    )
