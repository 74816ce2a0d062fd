"""A prediction: the reader makes a guess above a figure, and compares it with the result below."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from ipywidgets import HTML, Box, DOMWidget, Text

from slimeml.exercises import cards
from slimeml.exercises.keyboard import half_width
from slimeml.exercises.markup import to_markdown, with_lead
from slimeml.exercises.question import Option, as_text, lettered, option_texts
from slimeml.exercises.work import Task, Work
from slimeml.languages import phrase, tr

NOT_A_NUMBER = phrase("Please type only a number, such as 12 or -0.5.")


def read_number(text: str) -> float | None:
    """The number in the text, which may be typed in full-width digits, or None."""
    try:
        number = float(half_width(text))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


class Prediction(Task):
    """Made by `Lesson.prediction`."""

    def __init__(
        self,
        work: Work,
        title: str,
        prompt: str,
        options: tuple[Option, ...],
        seen: str,
        answer: float | None,
        within: float,
    ) -> None:
        if options and answer is not None:
            raise ValueError(f"Give the prediction {title!r} options or an answer, but not both.")
        if answer is not None and (isinstance(answer, str) or not math.isfinite(answer)):
            raise ValueError(f"The answer of the prediction {title!r} must be a number.")
        if not within >= 0 or (within and answer is None):
            raise ValueError(f"In {title!r}, `within` must be 0 or more, and needs an `answer`.")
        super().__init__(work, "prediction", title)
        self.title, self.prompt, self.options = title, prompt, options
        self.seen, self.answer, self.within = seen, answer, within
        self._letters = lettered(title, options) if options else {}

    def __repr__(self) -> str:
        return f"Prediction {self.title!r}: {self.guess or 'no guess yet'}"

    @property
    def guess(self) -> str:
        """The text of the option that the reader picked, or what they typed. Empty if neither."""
        guess = self.entry.get("guess", "")
        return guess if self._accepts(guess) else ""

    @property
    def is_final(self) -> bool:
        """A guess cannot be changed after the reader has compared it with the result."""
        return bool(self.guess and self.entry.get("opened"))

    def texts(self) -> Iterator[tuple[str, str]]:
        yield self.prompt, f'asks for the prediction "{self.title}"'
        yield from option_texts(self.title, self.options)
        yield self.seen, f'what the figure shows, after the prediction "{self.title}"'

    def ask(self) -> None:
        """Show the prompt, and take a guess. The card does not say whether the guess is right."""
        note = HTML()
        inputs, draw_inputs = self._buttons() if self.options else self._text_box(note)

        def draw() -> cards.Fallback:
            kept = tr("Your guess is final.") if self.is_final else tr("Your guess is kept.")
            note.value = cards.paragraph("", kept) if self.guess else ""
            draw_inputs()
            notes = [(tr("Your guess:"), self._shown_guess())] if self.guess else []
            return as_text(tr("Predict."), self.prompt, self._letters, notes)

        prompt = HTML(cards.paragraph(tr("Predict."), tr(self.prompt)))
        row = Box([*inputs, note]).add_class("slime-row")
        self.work.show(cards.frame("prediction", prompt, row), draw, self.key)

    def reveal(self) -> None:
        """Show a button that unfolds the result, and compares it with the guess."""

        def clicked() -> None:
            self.keep(opened=bool(self.guess))

        fold = cards.Fold(tr("Show what happens"), tr("Hide what happens"), clicked)
        fold.is_open = was_final = self.is_final

        def draw() -> cards.Fallback:
            nonlocal was_final
            if was_final and not self.is_final:  # the answers have been cleared
                fold.is_open = False
            was_final = self.is_final
            return fold.draw("\n\n".join([*self._comparison(), to_markdown(tr(self.seen))]))

        self.work.show(cards.frame("reveal", fold.button, fold.body), draw, self.key)

    def _buttons(self) -> tuple[list[DOMWidget], Callable[[], None]]:
        """The widgets for picking a guess, and a function that brings them up to date."""
        boxes = {
            option.text: cards.option(letter, tr(option.text), partial(self._commit, option.text))
            for letter, option in self._letters.items()
        }

        def draw() -> None:
            for text, box in boxes.items():
                cards.tint(box, cards.CHOSEN if text == self.guess else None)
                box.children[0].disabled = self.is_final

        return list(boxes.values()), draw

    def _text_box(self, note: HTML) -> tuple[list[DOMWidget], Callable[[], None]]:
        """The widgets for typing a guess, and a function that brings them up to date."""
        kept = self.guess
        placeholder = tr("a few words") if self.answer is None else tr("a number")
        box = Text(
            kept, description=tr("Your guess"), placeholder=placeholder, continuous_update=False
        )

        def submit() -> None:
            typed = box.value.strip()
            self._commit(typed if self._accepts(typed) else self.guess)

        def draw() -> None:
            nonlocal kept
            if kept != self.guess or self.is_final:
                kept = box.value = self.guess
            box.disabled = button.disabled = self.is_final
            if not self._accepts(box.value.strip()):
                note.value = cards.paragraph("", tr(NOT_A_NUMBER))

        box.observe(lambda _: submit(), "value")
        button = cards.button(tr("Keep my guess"), submit)
        return [box, button], draw

    def _accepts(self, guess: str) -> bool:
        if self.options:
            return any(guess == option.text for option in self.options)
        return self.answer is None or not guess or read_number(guess) is not None

    def _commit(self, guess: str) -> None:
        if not self.is_final:
            self.keep(guess=guess, opened=False)

    def _shown_guess(self) -> str:
        """The option with its letter, or the reader's own words with no markup in them."""
        for letter, option in self._letters.items():
            if option.text == self.guess:
                return f"{letter}. {tr(option.text)}"
        return self.guess.translate({ord(c): f"\\{c}" for c in "$*`"})

    def _comparison(self) -> list[str]:
        """The guess and the answer, as paragraphs of Markdown."""
        answers = [
            f"{a}. {tr(option.text)}" for a, option in self._letters.items() if option.is_right
        ]
        picked = [option for option in self.options if option.text == self.guess]
        whys = [tr(option.why) for option in picked if option.why]
        lead = tr("Your guess:")
        if self.answer is not None:
            answers = [f"{self.answer:.10g}"]
            if (number := read_number(self.guess)) is not None:
                distance = abs(number - self.answer)
                if distance <= self.within or math.isclose(distance, self.within):
                    lead = (
                        tr("✓ Your guess was close:") if distance else tr("✓ Your guess was right:")
                    )
                else:
                    too_high = number > self.answer
                    lead = (
                        tr("Your guess was too high:")
                        if too_high
                        else tr("Your guess was too low:")
                    )
        elif any(option.is_right for option in picked):
            lead, answers = tr("✓ Your guess was right:"), []
        elif self.options:
            lead = tr("Your guess was different:")
        guess = [with_lead(lead, self._shown_guess()), *map(to_markdown, whys)]
        return (guess if self.guess else []) + [with_lead(tr("The answer:"), a) for a in answers]
