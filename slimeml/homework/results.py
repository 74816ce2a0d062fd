"""Judging and explaining a function by its results alone, with no solution to edit or quote."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from slimeml.exercises.diagnosis import WRONG_FORM, Diagnosis, Trial
from slimeml.exercises.marking import Scheme
from slimeml.exercises.running import Function, run
from slimeml.homework import plain
from slimeml.languages import tr


class Recording:
    """Stands for a function that is not here: it repeats that function's results."""

    def __init__(self, parameters: list[str], results: Iterable[tuple[tuple, Any]]) -> None:
        kind = inspect.Parameter.POSITIONAL_ONLY
        self.__signature__ = inspect.Signature([inspect.Parameter(p, kind) for p in parameters])
        self._results = {plain.dumps(case): value for case, value in results}

    def __call__(self, *arguments: Any) -> Any:
        return self._results[plain.dumps(arguments)]


@dataclass
class _Diagnosis(Diagnosis):
    is_hidden: bool

    def _cause(self, symptom_is_enough: bool) -> str:
        if symptom_is_enough:
            return ""
        cause = self._same_mistake_in_solution(None, None) or self._pattern()
        if cause or not self.is_hidden or self.trials[0].outcome.error or self._symptom().fact:
            return cause
        # To say how far the result is from the right one would give the right one away.
        return tr(
            "The marker could not name the mistake. Read the problem again, and test your "
            "function on inputs that you can work out on paper."
        )


@dataclass
class ResultScheme(Scheme):
    """A scheme that never edits code. With few inputs, an edit would often pass by luck."""

    translated: Callable[[str], str] = str  # for the teacher's own messages

    def is_right(self, trial: Trial) -> bool:
        return not self._fails(trial.outcome, trial.case, trial.expected)

    def evidence(self, trial: Trial) -> list[tuple[str, str]]:
        return self._evidence(trial)

    def explanation(self, trials: list[Trial], is_hidden: bool) -> str:
        """The message of a slip that fits, or else a diagnosis. The first trial fails."""
        for message, slip in self.slips:
            if all(t.outcome.matches(run(slip, t.case), self.tolerance) for t in trials):
                return self.translated(message)
        complaint = self._complaint(trials[0].outcome.value, trials[0].case)
        return _Diagnosis(
            Recording(self.parameters, ((trial.case, trial.outcome.value) for trial in trials)),
            self.solution,
            self.parameters,
            trials,
            self._fails,
            self.translated(complaint) if complaint and complaint != WRONG_FORM else complaint,
            bool(self.judge),
            is_hidden,
        ).message()

    def _explain(self, function: Function, tried: list[Trial]) -> str:
        untried = self.cases()[len(tried) :]
        rest = [Trial(case, self.solution(*case), run(function, case)) for case in untried]
        return self.explanation([tried[-1], *tried[:-1], *rest], is_hidden=False)
