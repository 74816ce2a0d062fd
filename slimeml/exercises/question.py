"""A concept question, whose options each explain themselves when picked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from string import ascii_uppercase

from ipywidgets import HTML

from slimeml.exercises import cards
from slimeml.exercises.marking import NOT_STARTED, NOT_YET, SOLVED
from slimeml.exercises.markup import with_lead
from slimeml.exercises.work import Task, Work
from slimeml.jupyter.record import Entry
from slimeml.languages import tr


@dataclass
class Option:
    text: str
    why: str
    is_right: bool


def right(text: str, why: str = "") -> Option:
    """The right option of a question or a prediction, and why it is right."""
    return Option(text, why, is_right=True)


def wrong(text: str, why: str = "") -> Option:
    """A wrong option of a question or a prediction, and why it is wrong."""
    return Option(text, why, is_right=False)


def lettered(title: str, options: tuple[Option, ...]) -> dict[str, Option]:
    """The options by their letters, if they make a fair choice."""
    if not all(isinstance(option, Option) for option in options):
        raise TypeError(f"Make each option of {title!r} with right(...) or wrong(...).")
    if not any(option.is_right for option in options):
        raise ValueError(f"{title!r} needs an option made with right(...).")
    if len({option.text for option in options}) < len(options):
        raise ValueError(f"Two options of {title!r} have the same text.")
    if len(options) > len(ascii_uppercase):
        raise ValueError(f"{title!r} has more options than there are letters from A to Z.")
    return dict(zip(ascii_uppercase, options, strict=False))


def option_texts(title: str, options: tuple[Option, ...]) -> Iterator[tuple[str, str]]:
    for option in options:
        yield option.text, f'option of "{title}"'
        kind = "right" if option.is_right else "wrong"
        yield option.why, f'why the option "{option.text}" of "{title}" is {kind}'


def as_text(
    lead: str, prompt: str, letters: dict[str, Option], notes: list[tuple[str, str]]
) -> cards.Fallback:
    """A prompt, its options, and the (lead, text) of each note on what was answered."""
    prompt, texts = tr(prompt), {letter: tr(option.text) for letter, option in letters.items()}
    plain = [f"{lead} {prompt}"]
    plain += [f"  {letter}. {text}" for letter, text in texts.items()]
    plain += [" ".join(note) for note in notes]
    options = [f"- {with_lead(f'{letter}.', text)}" for letter, text in texts.items()]
    markdown = [with_lead(lead, prompt), "\n".join(options), *(with_lead(*n) for n in notes)]
    return {"text/plain": "\n".join(plain), "text/markdown": "\n\n".join(filter(None, markdown))}


class Question(Task):
    """Made by `Lesson.question`."""

    def __init__(self, work: Work, title: str, prompt: str, options: tuple[Option, ...]) -> None:
        super().__init__(work, "question", title)
        self.title, self.prompt, self.options = title, prompt, options
        self._letters = lettered(title, options)

    def __repr__(self) -> str:
        return f"Question {self.title!r}: {self.status.lower()}"

    @property
    def status(self) -> str:
        return self.status_in(self.entry)

    def status_in(self, entry: Entry) -> str:
        """Solved once a right option is picked: reading why the others are wrong costs nothing."""
        picked = [o.is_right for o in self.options if o.text in entry.get("picked", [])]
        return SOLVED if any(picked) else NOT_YET if picked else NOT_STARTED

    def texts(self) -> Iterator[tuple[str, str]]:
        yield self.title, "title of a question, in the list of progress"
        yield self.prompt, f'question "{self.title}"'
        yield from option_texts(self.title, self.options)

    def ask(self) -> None:
        """Show the question, with a button for each option."""
        rows = {
            letter: (
                cards.option(letter, tr(option.text), partial(self._pick, option)),
                HTML().add_class("slime-why"),
            )
            for letter, option in self._letters.items()
        }

        def draw() -> cards.Fallback:
            notes = []
            for letter, option in self._letters.items():
                button, why = rows[letter]
                picked = option.text in self.entry.get("picked", [])
                lead = tr("✓ Right.") if option.is_right else tr("✗ Not this one.")
                cards.tint(button, (SOLVED if option.is_right else NOT_YET) if picked else None)
                why.value = cards.paragraph(lead, tr(option.why)) if picked else ""
                if picked:
                    choice = tr("You picked {letter}.", letter=letter)
                    notes.append((f"{choice} {lead}", tr(option.why)))
            return as_text(tr("Question."), self.prompt, self._letters, notes)

        prompt = HTML(cards.paragraph(tr("Question."), tr(self.prompt)))
        card = cards.frame("question", prompt, *(part for row in rows.values() for part in row))
        self.work.show(card, draw, self.key)

    def _pick(self, option: Option) -> None:
        picked = self.entry.get("picked", [])
        if option.text not in picked:
            self.keep(picked=[*picked, option.text])
