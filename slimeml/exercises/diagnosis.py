"""Saying what is wrong with an answer that nobody foresaw: its symptom, and then its cause."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from slimeml.exercises import causes
from slimeml.exercises.edits import Code
from slimeml.exercises.errors import explain_error
from slimeml.exercises.relations import (
    Symptom,
    difference,
    only_zeros,
    relation,
    shape_fault,
    swapped,
    when_it_fails,
    wrong_places,
)
from slimeml.exercises.running import Function, Outcome, run
from slimeml.exercises.steps import first_wrong_step
from slimeml.exercises.values import (
    ROUNDING,
    agree,
    all_equal,
    all_finite,
    is_constant,
    is_data,
    numbers,
)
from slimeml.languages import phrase, tr

EDIT_ROOM = 100_000_000  # bytes; an edit can turn a small count into a huge one
WHY_NOT_FINITE = phrase(
    "Look for a division by zero, the logarithm or square root of a negative number, the mean of "
    "no values, or an `exp` that overflows."
)
CONSTANT = phrase("Your result is the same for every input. Work it out from the arguments.")
NOT_FINITE = phrase("Your result holds NaN or infinity.")
NO_RETURN = phrase(
    "Your function returns nothing. Does it reach a `return`? `print` only shows a value."
)
NO_RETURN_HERE = phrase(
    "Your function returns nothing for this input. Does every case reach a `return`? If a loop "
    "searches for the answer, it may need to try more values."
)
WRONG_FORM = phrase("Your answer is not in the form that was asked for.")
UNKNOWN = phrase("Your answer differs from the expected one.")
BY_HAND = phrase("Work this input out on paper, and `print` each step of your code to compare.")


@dataclass
class Trial:
    """One input, what the solution returns for it, and what the learner's function did."""

    case: tuple
    expected: Any
    outcome: Outcome


@dataclass
class Diagnosis:
    """The first trial is one that fails. Whatever is said holds for all the trials."""

    function: Function
    solution: Function
    parameters: list[str]
    trials: list[Trial]
    fails: Callable[[Outcome, tuple, Any], bool]
    complaint: str | None  # the judge's, in an open problem
    is_open: bool

    def message(self) -> str:
        if plain := self._plain_fault():
            return plain
        first = self.trials[0].outcome
        if first.error:
            meaning = explain_error(first.error, first.in_library)
            cause = self._cause(symptom_is_enough=False)
            stopped = tr("Your function stopped with an error.")
            return _joined(stopped, meaning * (meaning not in cause), cause)  # nothing twice
        fact, is_enough, guess = self._symptom()
        if (cause := self._cause(is_enough)) or fact:
            return _joined(fact, cause or guess)
        return _joined(difference(*self._results()) or tr(UNKNOWN), tr(BY_HAND))

    def _results(self) -> tuple[list, list]:
        """What the learner's function returned on each trial, and what was expected."""
        return [t.outcome.value for t in self.trials], [t.expected for t in self.trials]

    def _plain_fault(self) -> str:
        """A fault that needs no search."""
        trial = self.trials[0]
        outcome = trial.outcome
        if outcome.error:
            names = ", ".join(self.parameters)
            wanted = tr("Your function must take these arguments: `({names})`.", names=names)
            return "" if outcome.line else wanted
        if outcome.changed:
            return tr(
                "Your function changes `{name}` in place, which spoils the caller's data. "
                "`{name} -= …` and `{name}[i] = …` both do that: make a new array or a copy.",
                name=self.parameters[outcome.changed[0]],
            )
        if not self.is_open and not run(self.function, trial.case).matches(outcome, ROUNDING):
            return tr(
                "Your function gives different answers for the same input. Does it use random "
                "numbers, or change a variable that was made outside it?"
            )
        return ""

    def _symptom(self) -> Symptom:
        got, expected = self._results()
        if got[0] is None:
            return Symptom(tr(NO_RETURN if all(v is None for v in got) else NO_RETURN_HERE), True)
        if self.complaint == WRONG_FORM:
            return Symptom(_joined(tr(WRONG_FORM), shape_fault(got[0], expected[0], ()).fact))
        if self.is_open:
            if not all_finite(got[0]):
                return Symptom(tr(NOT_FINITE), guess=tr(WHY_NOT_FINITE))
            return Symptom(_joined(self.complaint, tr(CONSTANT) * is_constant(got, expected)))
        if not isinstance(expected[0], tuple):
            return self._compare(got, expected)
        count = len(expected[0])
        if _length(got[0]) != count:
            return Symptom(tr("Return {count} values, separated by commas.", count=count))
        if any(_length(value) != count for value in got + expected):
            return Symptom("")
        if order := swapped(got, expected):
            return Symptom(order, True)
        columns = [([a[i] for a in got], [b[i] for b in expected]) for i in range(count)]
        wrong = [i for i, (a, b) in enumerate(columns) if not agree(a, b, ROUNDING)]
        symptoms = {i + 1: self._compare(*columns[i]) for i in wrong}
        number = max(symptoms, key=lambda i: (symptoms[i].is_enough, bool(symptoms[i].fact)))
        fact, is_enough, guess = symptoms[number]
        if len(wrong) == 1:
            which = tr("Only value {number} of your {count} is wrong.", number=number, count=count)
            return Symptom(_joined(which, fact), is_enough, guess)
        which = tr("Start with value {number} of your {count}.", number=number, count=count)
        return Symptom(fact and _joined(which, fact), guess=guess)

    def _arguments(self, trials: list[Trial]) -> dict[str, list]:
        """Each parameter's value in each of the trials."""
        columns = zip(*(trial.case for trial in trials), strict=False)
        return dict(zip(self.parameters, map(list, columns), strict=False))

    def _compare(self, got: list, expected: list) -> Symptom:
        if related := relation(got, expected, self._arguments(self.trials)):
            return Symptom(related, True)
        if (shape := shape_fault(got[0], expected[0], self.trials[0].case)).fact:
            return shape
        if not all_finite(got[0]) and all_finite(expected[0]):
            return Symptom(tr(NOT_FINITE), guess=tr(WHY_NOT_FINITE))
        if is_constant(got, expected):
            return Symptom(tr(CONSTANT))
        return Symptom(wrong_places(got, expected))

    def _cause(self, symptom_is_enough: bool) -> str:
        if self.is_open and len(self.trials) == 1 and not self.trials[0].outcome.error:
            return ""  # with one input and many right answers, some edit passes by luck
        code, solution = Code.of(self.function), Code.of(self.solution)
        editable = code if code and causes.can_be_edited(code, self._is_theirs) else None
        tools = solution.tools() if solution else {}
        # Where many answers are right, an added step often passes by luck.
        may_add = not self.is_open or bool(self.trials[0].outcome.error)
        if editable and (mend := causes.one_mend(editable, self._is_right, tools, may_add)):
            return mend
        if symptom_is_enough:
            return ""
        borrowed = causes.borrowed_data(code) if code else ""
        if code and solution and (ignored := causes.ignored_argument(code, solution)):
            return _joined(ignored, borrowed)
        # Some searches compare results, which says nothing after an error or in an open problem.
        exact = None if self.is_open or self.trials[0].outcome.error else editable
        return (
            self._same_mistake_in_solution(solution, code)
            or (editable and causes.two_mends(editable, self._is_right))
            or (exact and causes.mend_and_relation(exact, self._relation_of))
            or borrowed
            or _joined(self._pattern(), self._wrong_step(exact, solution))
        )

    def _relation_of(self, function: Function) -> str:
        """How an edited function's results differ from the right ones, if they do so simply."""
        for trials in self.trials[:4], self.trials:  # most edits are ruled out by a few trials
            got = [self._try(function, trial).value for trial in trials]
            expected = [trial.expected for trial in trials]
            # An edit that loses values, such as a sum, can fit by luck.
            if _size(got[0]) != _size(expected[0]):
                return ""
            found = relation(got, expected, self._arguments(trials))
            if not found or only_zeros(got):
                return ""
        return found

    def _wrong_step(self, code: Code | None, solution: Code | None) -> str:
        def passes(function: Function, number: int) -> bool:
            return self._passes(function, self.trials[number])

        if not code or not solution:
            return ""
        return first_wrong_step(code, solution, [trial.case for trial in self.trials], passes)

    def _pattern(self) -> str:
        """On which inputs the function is right."""
        if any(trial.outcome.error for trial in self.trials):
            return ""
        right: list[tuple[dict, Any]] = []
        wrong: list[tuple[dict, Any]] = []
        for trial in self.trials:
            group = wrong if self.fails(trial.outcome, trial.case, trial.expected) else right
            arguments = dict(zip(self.parameters, trial.case, strict=False))
            group.append((arguments, None if self.is_open else trial.expected))
        if (found := when_it_fails(right, wrong)) or self.is_open:
            return found
        cases = [trial.case for trial in self.trials]
        return causes.right_for_plain_value(self.function, self.solution, self.parameters, cases)

    def _same_mistake_in_solution(self, solution: Code | None, code: Code | None) -> str:
        got, _ = self._results()
        failed = any(trial.outcome.error for trial in self.trials)
        if self.is_open or failed or not all_finite(got) or all_equal(got):
            return ""  # many different mistakes give such results, so a match would prove nothing
        found = causes.misread_argument(self.solution, self.parameters, self._is_theirs)
        if found or not solution:
            return found
        return causes.spoiled_solution(solution, code, self._is_theirs)

    def _try(self, function: Function, trial: Trial) -> Outcome:
        return run(function, trial.case, seconds=0.05 + 5 * trial.outcome.seconds, room=EDIT_ROOM)

    def _passes(self, function: Function, trial: Trial) -> bool:
        return not self.fails(self._try(function, trial), trial.case, trial.expected)

    def _is_right(self, function: Function) -> bool:
        return all(self._passes(function, trial) for trial in self.trials)

    def _is_theirs(self, function: Function) -> bool:
        return all(t.outcome.matches(self._try(function, t), ROUNDING) for t in self.trials)


def _joined(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))


def _size(value: Any) -> int | None:
    return getattr(numbers(value), "size", None)


def _length(value: Any) -> int | None:
    return len(value) if is_data(value) and getattr(value, "shape", None) != () else None
