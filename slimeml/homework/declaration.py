"""A problem set, as its teacher declares it in `problems.py`."""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from inspect import cleandoc

import numpy as np

from slimeml.exercises.marking import Scheme
from slimeml.exercises.running import Function, syntax_tree


@dataclass
class Problem:
    """A function to write. Made by `Homework.exercise`."""

    scheme: Scheme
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
            yield from (str(node.value) for node in complaints(syntax_tree(judge)))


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
        self.introduction = cleandoc(sys._getframe(1).f_globals.get("__doc__") or "")
        self.tasks: list[Problem | Written] = []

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
                Scheme(solution, inputs, judge, tolerance),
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

    def written(self, title: str, prompt: str, *, points: float = 1, guide: str = "") -> Written:
        """Declare a question to answer in words. Only the marker sees the guide."""
        question = Written(title, cleandoc(prompt), points, cleandoc(guide))
        self.tasks.append(question)
        return question

    def texts(self) -> Iterator[str]:
        """Each text that a catalogue beside the set can translate, once."""
        texts = [self.introduction, *(text for task in self.tasks for text in task.texts())]
        yield from dict.fromkeys(filter(None, texts))


def complaints(judge: ast.AST | None) -> Iterator[ast.Constant]:
    """The plain texts that a judge can return."""
    nodes = ast.walk(judge) if judge else ()
    values = [node.value for node in nodes if isinstance(node, ast.Return)]
    for value in values:
        if isinstance(value, ast.IfExp):
            values += [value.body, value.orelse]
        elif isinstance(value, ast.Constant) and isinstance(value.value, str):
            yield value
