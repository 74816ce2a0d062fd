"""Deciding whether a learner's function is right and, if it is not, what went wrong."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from slimeml.exercises.diagnosis import CONSTANT, WRONG_FORM, Diagnosis, Trial
from slimeml.exercises.limits import SECONDS
from slimeml.exercises.namespace import protected
from slimeml.exercises.running import Function, Outcome, blank_lines, run
from slimeml.exercises.values import agree, all_finite, describe, is_constant
from slimeml.languages import phrase, tr, tr_count

NOT_STARTED, NOT_YET, SOLVED = "Not started", "Not yet", "Solved"
STOPPED = {
    "time": phrase(
        "Your function ran for too long, so it was stopped. Is there a loop that never ends? "
        "A `while` loop must change the variable that it tests."
    ),
    "depth": phrase("Your result is a list that holds itself, or has too many lists inside lists."),
    "memory": phrase(
        "Your function took too much memory, so it was stopped. Does a list or an array keep "
        "growing, in a loop that never ends?"
    ),
}


@dataclass
class Verdict:
    """The result of a check. `message` is our text; `evidence` may hold the learner's."""

    status: str
    message: str
    caption: str = ""
    evidence: list[tuple[str, str]] = field(default_factory=list)
    arguments: tuple | None = None  # the smallest input that fails


@dataclass
class Scheme:
    """A marking scheme: the solution, the inputs to try, and the slips to look out for."""

    solution: Function
    inputs: Callable[[np.random.Generator], Iterable[tuple]]
    judge: Callable[..., str | None] | None = None
    tolerance: float = 1e-6
    slips: list[tuple[str, Function]] = field(default_factory=list)

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def add_slip(self, message: str, function: Function) -> None:
        """Give this message to a learner whose results match this wrong function's."""
        self.slips.append((message, function))

    def cases(self, seed: int = 0) -> list[tuple]:
        """The arguments of each call, smallest first, and the same on every check."""
        cases = list(self.inputs(np.random.default_rng(seed)))
        if not cases or not all(isinstance(case, tuple) for case in cases):
            raise ValueError(
                f"The inputs of {self.solution.__name__} must yield a tuple of arguments for "
                "each call. For one argument, write `yield (x,)`."
            )
        return cases

    def mark(self, function: Function) -> Verdict:
        """Try the function on each input in turn, and explain the first that it fails."""
        if blanks := blank_lines(function):
            message = tr_count(
                "Replace `...` on line {lines}, then run the cell again.",
                "Replace `...` on lines {lines}, then run the cell again.",
                len(blanks),
                lines=tr(", ").join(map(str, blanks)),
            )
            return Verdict(NOT_STARTED, message)
        with protected(function), protected(self.solution):
            return self._mark(function)

    def _mark(self, function: Function) -> Verdict:
        cases = self.cases()
        trials: list[Trial] = []
        slowest = 0.0
        for number, case in enumerate(cases, start=1):
            ours = run(self.solution, case, seconds=None)
            if ours.error:
                raise ValueError(f"The solution of {self.solution.__name__} fails: {ours.error}")
            # A function that has been slow but right gets more time for the larger inputs.
            seconds = max(SECONDS, 10 * ours.seconds, min(30 * slowest, 10 * SECONDS))
            heading = tr("Printed on input {number}:", number=number)
            outcome = run(function, case, f"{heading}\n", seconds)
            slowest = max(slowest, outcome.seconds)
            trials.append(Trial(case, ours.value, outcome))
            if self._fails(outcome, case, ours.value):
                message = tr(STOPPED.get(outcome.exceeded, "")) or self._explain(function, trials)
                caption = tr(
                    "The smallest input that fails ({number} of {total}):",
                    number=number,
                    total=len(cases),
                )
                evidence = self._evidence(trials[-1])
                drawable = None if outcome.exceeded else case
                return Verdict(NOT_YET, message, caption if case else "", evidence, drawable)
        got, expected = [t.outcome.value for t in trials], [t.expected for t in trials]
        if not self.judge and is_constant(got, expected):  # a wide tolerance
            return Verdict(NOT_YET, tr(CONSTANT))
        tried = tr("Right on all {count} inputs.", count=len(cases))
        return Verdict(SOLVED, tried if len(cases) > 1 else tr("That works."))

    def _fails(self, outcome: Outcome, case: tuple, expected: Any) -> bool:
        if outcome.error or outcome.changed or outcome.value is None:
            return True
        if not self.judge:
            return not agree(outcome.value, expected, self.tolerance)
        return not all_finite(outcome.value) or bool(self._complaint(outcome.value, case))

    def _complaint(self, value: Any, case: tuple) -> str | None:
        """What the judge of an open problem has against this answer."""
        if not self.judge:
            return None
        ruling = run(self.judge, (value, *case), seconds=10 * SECONDS)
        return WRONG_FORM if ruling.error else ruling.value

    def _explain(self, function: Function, tried: list[Trial]) -> str:
        """The message of a declared slip that fits, or else a diagnosis of the last trial."""
        *passed, failed = tried
        trials = [failed, *passed]
        for case in self._further_cases()[len(tried) :]:
            ours, outcome = run(self.solution, case, seconds=None), run(function, case)
            if outcome.exceeded or sum(trial.outcome.seconds for trial in trials) > 1:
                break
            if not ours.error:
                trials.append(Trial(case, ours.value, outcome))
        for message, slip in self.slips:
            if all(t.outcome.matches(run(slip, t.case), self.tolerance) for t in trials):
                return tr(message)
        complaint = self._complaint(failed.outcome.value, failed.case)
        return Diagnosis(
            function,
            self.solution,
            self.parameters,
            trials,
            self._fails,
            complaint,
            bool(self.judge),
        ).message()

    def _further_cases(self) -> list[tuple]:
        """The cases, and then new ones, so that an explanation is unlikely to fit by luck."""
        cases = self.cases()
        known = {describe(case) for case in cases}
        seeds = () if self.judge else (1, 2, 3, 4)
        return cases + [c for seed in seeds for c in self.cases(seed) if describe(c) not in known]

    def _evidence(self, trial: Trial) -> list[tuple[str, str]]:
        outcome = trial.outcome
        rows = [(name, describe(v)) for name, v in zip(self.parameters, trial.case, strict=False)]
        if outcome.line:
            rows.append((tr("Your line"), outcome.line))
        if outcome.error:
            return rows if outcome.exceeded else [*rows, (tr("Error"), outcome.error)]
        if not self.judge:  # to show our answer to an open problem would give it away
            rows.append((tr("Expected"), describe(trial.expected)))
        return [*rows, (tr("You returned"), describe(outcome.value))]
