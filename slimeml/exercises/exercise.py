"""A coding exercise as the learner meets it: a check, hints one at a time, and a solution."""

from collections.abc import Callable, Iterator
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display
from ipywidgets import HTML, Box

from slimeml.exercises import cards
from slimeml.exercises.marking import NOT_STARTED, NOT_YET, SOLVED, Scheme
from slimeml.exercises.markup import to_markdown
from slimeml.exercises.pictures import picture_html
from slimeml.exercises.remarks import comments, docstring, translated_source
from slimeml.exercises.running import Function
from slimeml.exercises.work import Task, Work
from slimeml.jupyter.record import Entry
from slimeml.languages import tr


class Exercise(Task):
    """Made by `Lesson.exercise`. Its status comes from the code that this kernel has checked."""

    def __init__(
        self, work: Work, scheme: Scheme, hints: list[str], picture: Function | None
    ) -> None:
        super().__init__(work, "exercise", scheme.solution.__name__)
        self.scheme, self.hints, self.picture = scheme, hints, picture
        self.title = f"`{scheme.solution.__name__}`"
        self.status = NOT_STARTED
        self._checked_in: str | None = None  # the id of the cell that holds the learner's code
        self._just_checked = False

    def __repr__(self) -> str:
        return f"Exercise {self.title}: {self.status.lower()}"

    @property
    def hints_seen(self) -> int:
        return min(self.entry.get("hints", 0), len(self.hints))

    def status_in(self, entry: Entry) -> str:
        """The status at the last check, for a notebook that is not running here."""
        return entry.get("status", NOT_STARTED)

    def set_status(self, status: str) -> None:
        self.status = status
        self.keep(status=None if status == NOT_STARTED else status)

    def slip(self, message: str) -> Callable[[Function], Function]:
        """Decorate a wrong function. A learner whose results match it is given the message."""

        def declare(function: Function) -> Function:
            self.scheme.add_slip(message, function)
            return function

        return declare

    def texts(self) -> Iterator[tuple[str, str]]:
        solution = self.scheme.solution
        name = solution.__name__
        yield from ((hint, f"hint for {name}") for hint in self.hints)
        yield from ((text, f"verdict on a mistake in {name}") for text, _ in self.scheme.slips)
        yield docstring(solution), f"docstring of the solution of {name}"
        for _, comment in comments(solution):
            yield comment, f"comment in the solution of {name}, on one line"
        for case in self.scheme.cases():
            for function in filter(callable, case):
                summary = docstring(function).strip().partition("\n")[0]
                yield summary, f"describes a function that is given to {name}"

    def check(self, function: Function) -> Function:
        """Decorate the learner's function: show the verdict, and hand the function back."""
        verdict = self.scheme.mark(function)
        self.set_status(verdict.status)
        self._watch_cell()
        feedback = cards.verdict_html(verdict)
        if self.picture and verdict.arguments is not None:
            solution = self.scheme.solution
            feedback += picture_html(self.picture, function, solution, verdict.arguments)

        offers_hints = bool(self.hints) and verdict.status != SOLVED
        hints, hint_button = HTML(), cards.button(tr("Hint"), self._next_hint)
        hint_button.layout.display = None if offers_hints else "none"
        fold = cards.Fold(tr("Show solution"), tr("Hide solution"), self.work.redraw)

        def draw() -> cards.Fallback:
            seen = self._hints_so_far() if offers_hints else []
            hints.value = "".join(cards.paragraph(*hint) for hint in seen)
            hint_button.disabled = len(seen) == len(self.hints)
            label = tr("Another hint") if seen else tr("Hint")
            hint_button.description = tr("No more hints") if hint_button.disabled else label
            fold.draw(self._solution_markdown() if fold.is_open else "")
            return {"text/plain": "\n".join([cards.verdict_text(verdict), *map(" ".join, seen)])}

        buttons = Box([hint_button, fold.button]).add_class("slime-row")
        card = cards.frame("exercise", HTML(feedback), buttons, hints, fold.body)
        cards.tint(card, verdict.status)
        self.work.show(card, draw, self.key)
        return function

    def hint(self) -> None:
        """Show the next hint, under those already seen."""
        self._next_hint()
        display(cards.Paragraphs(self._hints_so_far()))

    def solution(self) -> None:
        """Print the worked solution."""
        print(translated_source(self.scheme.solution))

    def reveal(self) -> None:
        """Show the worked solution, folded until the exercise is solved or the reader opens it."""
        fold = cards.Fold(
            tr("Show the worked version"), tr("Hide the worked version"), self.work.redraw
        )
        markdown, was_solved = self._solution_markdown(), False
        note = HTML()
        advice = tr("It opens by itself when you solve {exercise}.", exercise=self.title)

        def draw() -> cards.Fallback:
            nonlocal was_solved
            if was_solved != (self.status == SOLVED):
                fold.is_open = was_solved = not was_solved
            note.value = "" if fold.is_open or was_solved else cards.paragraph("", advice)
            return fold.draw(markdown)

        row = Box([fold.button, note]).add_class("slime-row")
        self.work.show(cards.frame("reveal", row, fold.body), draw)

    def _solution_markdown(self) -> str:
        return to_markdown(f"````python\n{translated_source(self.scheme.solution)}\n````")

    def _next_hint(self) -> None:
        self.keep(hints=min(self.hints_seen + 1, len(self.hints)))

    def _hints_so_far(self) -> list[tuple[str, str]]:
        return [
            (tr("Hint {number} of {total}.", number=number, total=len(self.hints)), tr(text))
            for number, text in enumerate(self.hints[: self.hints_seen], start=1)
        ]

    def _watch_cell(self) -> None:
        """Notice if this cell later runs without reaching the check, as after a syntax error."""
        self._just_checked = True
        shell = get_ipython()
        if shell and self._after_cell not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", self._after_cell)

    def _after_cell(self, result: Any) -> None:
        cell = getattr(getattr(result, "info", None), "cell_id", None)
        if self._just_checked:
            self._checked_in, self._just_checked = cell, False
        elif cell and cell == self._checked_in:
            self._checked_in = None
            self.set_status(NOT_STARTED if result.success else NOT_YET)
