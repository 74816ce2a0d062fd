"""A problem set, as its teacher declares it in `problems.py`."""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from inspect import cleandoc
from pathlib import Path
from typing import Any

import numpy as np

from slimeml import languages
from slimeml.exercises.diagnosis import Trial
from slimeml.exercises.running import Function, run, syntax_tree
from slimeml.exercises.values import agree
from slimeml.homework import plain
from slimeml.homework.results import ResultScheme

SPARE_SEED = 20_011  # for examples, when the teacher gives none; the hidden inputs' seed is 0


@dataclass
class Problem:
    """A function to write. Made by `Homework.exercise`."""

    scheme: ResultScheme
    points: float
    title: str
    statement: str
    hints: list[str]
    examples: list[tuple] | None
    visible_judge: Function | None

    @property
    def name(self) -> str:
        return self.scheme.solution.__name__

    def slip(self, message: str) -> Callable[[Function], Function]:
        """Decorate a wrong function. A student whose results match it is given the message."""

        def declare(function: Function) -> Function:
            self.scheme.add_slip(message, function)
            return function

        return declare

    def texts(self) -> Iterator[str]:
        yield from (self.title, self.statement, *self.hints)
        yield from (message for message, _ in self.scheme.slips)
        for judge in filter(None, (self.scheme.judge, self.visible_judge)):
            yield from (str(node.value) for node in _complaints(syntax_tree(judge)))

    @cached_property
    def shown(self) -> list[Trial]:
        """The solution's trials on the examples."""
        return self._trials(self._spare_cases() if self.examples is None else self.examples)

    @cached_property
    def hidden(self) -> list[Trial]:
        """The solution's trials on the inputs that give the mark. No example is among them."""
        shown = [trial.case for trial in self.shown if trial.case or not self.scheme.judge]
        return self._trials([case for case in self.scheme.cases() if not _is_in(case, shown)])

    def visible(self) -> str:
        """All that the students' copy knows about the right answers, for `Check`."""
        is_open = bool(self.scheme.judge)
        return plain.dumps(
            {
                "parameters": self.scheme.parameters,
                "examples": [(t.case, None if is_open else t.expected) for t in self.shown],
                "tolerance": self.scheme.tolerance,
                "is_open": is_open,
                "judge": self._visible_judge_source(),
            }
        )

    def _visible_judge_source(self) -> str:
        if not self.visible_judge:
            return ""
        tree = syntax_tree(self.visible_judge)
        if not isinstance(tree, ast.FunctionDef):
            raise ValueError(f"Write the visible judge of {self.name} with `def`.")
        tree.name, tree.decorator_list = "judge", []
        for node in _complaints(tree):
            node.value = self.scheme.translated(str(node.value))
        return ast.unparse(tree)

    def _spare_cases(self) -> list[tuple]:
        """Two more inputs, which share not even an array with the hidden ones."""
        hidden = self.scheme.cases()
        if self.scheme.judge and not self.scheme.parameters:
            return [()]
        secrets = [*hidden, *(a for case in hidden for a in case if not np.isscalar(a))]
        spare = self.scheme.cases(SPARE_SEED)
        return [case for case in spare if not any(_is_in(a, secrets) for a in (case, *case))][:2]

    def _trials(self, cases: list[tuple]) -> list[Trial]:
        if not all(isinstance(case, tuple) for case in cases):
            raise ValueError(f"Each example of {self.name} must be a tuple of arguments: `(x,)`.")
        outcomes = [run(self.scheme.solution, case, seconds=None) for case in cases]
        return [Trial(case, o.value, o) for case, o in zip(cases, outcomes, strict=True)]


@dataclass
class Written:
    """A question that is answered in words, and marked by a person."""

    title: str
    prompt: str
    points: float
    guide: str

    def texts(self) -> Iterator[str]:
        yield from (self.title, self.prompt, self.guide)


class Homework:
    """Holds the tasks in the order declared. The declaring file's docstring introduces them."""

    def __init__(self) -> None:
        module = sys._getframe(1).f_globals
        self.introduction = cleandoc(module.get("__doc__") or "")
        self.file = Path(module.get("__file__", "problems.py")).resolve()
        self.tasks: list[Problem | Written] = []

    @property
    def name(self) -> str:
        """Such as "week1"."""
        return self.file.parent.name if self.file.stem == "problems" else self.file.stem

    @property
    def title(self) -> str:
        """The introduction's heading."""
        first = self.translated(self.introduction).partition("\n")[0]
        return first.lstrip("# ") if first.startswith("#") else self.name

    @property
    def problems(self) -> list[Problem]:
        return [task for task in self.tasks if isinstance(task, Problem)]

    @property
    def questions(self) -> list[Written]:
        return [task for task in self.tasks if isinstance(task, Written)]

    def exercise(
        self,
        inputs: Callable[[np.random.Generator], Iterable[tuple]],
        *,
        points: float = 1,
        title: str = "",
        statement: str = "",
        examples: Iterable[tuple] | None = None,
        hints: Iterable[str] = (),
        judge: Callable[..., str | None] | None = None,
        visible_judge: Callable[..., str | None] | None = None,
        tolerance: float = 1e-6,
    ) -> Callable[[Function], Problem]:
        """Decorate a solution, to make a problem of it.

        inputs(rng) yields a tuple of arguments for each hidden call, smallest first.
        examples holds a tuple of arguments for each call that the students can see.
        judge(answer, *arguments) returns what is wrong with the answer, or None. It stays hidden.
        visible_judge does the same on the examples. Its source goes into the students' copy.
        """

        def declare(solution: Function) -> Problem:
            problem = Problem(
                ResultScheme(solution, inputs, judge, tolerance, translated=self.translated),
                points,
                title or solution.__name__,
                cleandoc(statement),
                [cleandoc(hint) for hint in hints],
                None if examples is None else list(examples),
                visible_judge,
            )
            self.tasks.append(problem)
            return problem

        return declare

    def written(self, title: str, prompt: str, points: float = 1, guide: str = "") -> Written:
        """Declare a question to answer in words. Only the marker sees the guide."""
        question = Written(title, cleandoc(prompt), points, cleandoc(guide))
        self.tasks.append(question)
        return question

    def texts(self) -> Iterator[str]:
        """Each text that a catalogue beside the set can translate, once."""
        texts = [self.introduction, *(text for task in self.tasks for text in task.texts())]
        yield from dict.fromkeys(filter(None, texts))

    def translated(self, text: str) -> str:
        """One of the set's texts, in the language that is in use."""
        return _catalogue(self.file.with_name(f"{languages.current()}.po")).get(text, text)


@cache
def _catalogue(path: Path) -> dict[Any, Any]:
    from babel.messages.pofile import read_po  # a student's browser does not have Babel

    if not path.exists():
        return {}
    with path.open("rb") as file:
        return {m.id: m.string for m in read_po(file) if m.id and m.string and not m.fuzzy}


def _is_in(value: Any, others: list) -> bool:
    return any(agree(value, other, 0) for other in others)


def _complaints(judge: ast.AST | None) -> Iterator[ast.Constant]:
    """The plain texts that a judge can return."""
    nodes = ast.walk(judge) if judge else ()
    values = [node.value for node in nodes if isinstance(node, ast.Return)]
    for value in values:
        if isinstance(value, ast.IfExp):
            values += [value.body, value.orelse]
        elif isinstance(value, ast.Constant) and isinstance(value.value, str):
            yield value
