"""A lesson's exercises, questions and predictions, and the learner's progress through them."""

import sys
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from ipywidgets import HTML, Box

from slimeml.exercises import cards, keyboard
from slimeml.exercises.exercise import Exercise
from slimeml.exercises.marking import NOT_STARTED, NOT_YET, SOLVED, Scheme
from slimeml.exercises.prediction import Prediction
from slimeml.exercises.question import Option, Question
from slimeml.exercises.running import Function
from slimeml.exercises.work import Work
from slimeml.languages import phrase, tr

PROGRESS = {
    NOT_STARTED: phrase("{title}: not started"),
    NOT_YET: phrase("{title}: not yet"),
    SOLVED: phrase("{title}: solved"),
}


class Lesson:
    """Holds exercises, questions and predictions in the order declared. `lesson[name]` finds one.

    Answers are kept under `name`, which is the name of the declaring module unless it is given.
    """

    def __init__(self, name: str | None = None) -> None:
        module = sys._getframe(1).f_globals.get("__name__", "__main__")
        self.tasks: dict[str, Exercise | Question] = {}  # what there is to solve
        self.predictions: dict[str, Prediction] = {}
        self._declared: list[Exercise | Question | Prediction] = []
        self._work = Work(name or module.rpartition(".")[2])
        keyboard.watch_cells()

    def __getitem__(self, name: str) -> Exercise | Question | Prediction:
        return self.tasks[name] if name in self.tasks else self.predictions[name]

    def exercise(
        self,
        inputs: Callable[[np.random.Generator], Iterable[tuple]],
        *,
        hints: Iterable[str] = (),
        picture: Function | None = None,
        judge: Callable[..., str | None] | None = None,
        tolerance: float = 1e-6,
    ) -> Callable[[Function], Exercise]:
        """Decorate a solution, to make an exercise of it.

        inputs(rng) yields a tuple of arguments for each call, smallest first.
        picture(ax, yours, right, *arguments) draws the two functions' results on a failing input.
        judge(answer, *arguments), for a problem with many right answers, returns what is wrong
        with this one, or None. Without it, answers must match the solution's within `tolerance`.
        """

        def declare(solution: Function) -> Exercise:
            scheme = Scheme(solution, inputs, judge, tolerance)
            exercise = Exercise(self._work, scheme, list(hints), picture)
            self.tasks[solution.__name__] = exercise
            self._declared.append(exercise)
            return exercise

        return declare

    def question(self, title: str, prompt: str, *options: Option) -> Question:
        """Declare a question. The title names it in the list of progress."""
        question = self.tasks[title] = Question(self._work, title, prompt, options)
        self._declared.append(question)
        return question

    def prediction(
        self,
        title: str,
        prompt: str,
        *options: Option,
        seen: str,
        answer: float | None = None,
        within: float = 0,
    ) -> Prediction:
        """Declare a prediction. `seen` says what the figure shows, after the reader has guessed.

        The reader picks one of the options, or types a number that should be `within` so much
        of the `answer`. With neither options nor an answer, the reader types a few words.
        """
        prediction = Prediction(self._work, title, prompt, options, seen, answer, within)
        self.predictions[title] = prediction
        self._declared.append(prediction)
        return prediction

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each declared text that the cards show, in order, with a note for its translator."""
        for task in self._declared:
            yield from ((text, note) for text, note in task.texts() if text)

    def progress(self) -> None:
        """Show what has been solved so far. The list keeps itself up to date."""
        for task in self.tasks.values():
            if isinstance(task, Exercise):  # its cell may have been broken or deleted since
                task.set_status(task.status)

        def confirmed() -> None:
            clearing.is_open = False
            self.clear_answers()

        board = HTML()
        clearing = cards.Fold(tr("Clear my answers…"), tr("Keep my answers"), self._work.redraw)
        confirm = cards.button(tr("Yes, clear them"), confirmed)

        def draw() -> cards.Fallback:
            total, *lines = self._summary()
            rows = "".join(cards.paragraph("", line) for line in lines)
            board.value = cards.paragraph(total, "") + rows
            clearing.draw(
                tr("Clear your answers, guesses and hints in this lesson? Your code stays.")
            )
            confirm.layout.display = None if clearing.is_open else "none"
            return {"text/plain": "\n".join([total, *lines])}

        buttons = Box([clearing.button, confirm]).add_class("slime-row")
        self._work.show(cards.frame("progress", board, clearing.body, buttons), draw)

    def clear_answers(self) -> None:
        """Forget the answers to questions, the guesses and the hints seen. Code is not touched."""
        for task in [*self.tasks.values(), *self.predictions.values()]:
            task.keep(picked=None, guess=None, opened=None, hints=None)

    def _summary(self) -> list[str]:
        tasks = self.tasks.values()
        guesses = sum(bool(prediction.guess) for prediction in self.predictions.values())
        solved = sum(task.status == SOLVED for task in tasks)
        lines = [tr("Solved so far: {solved} of {total}", solved=solved, total=len(tasks))]
        for task in tasks:
            line = tr(PROGRESS[task.status], title=tr(task.title))
            lines.append(f"{tr(cards.MARKS[task.status])} {line}")
        if guesses:
            lines.append(tr("Predictions made: {count}", count=guesses))
        return lines
