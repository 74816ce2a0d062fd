"""Questions, predictions and worked solutions, from their declarations, as HTML without Python."""

import re
from string import ascii_uppercase
from types import SimpleNamespace

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from markup import block, inline, parts
from slimeml.exercises.prediction import NOT_A_NUMBER, Prediction
from slimeml.exercises.question import Question
from slimeml.exercises.remarks import translated_source
from slimeml.languages import tr


def options(task):
    """Each option. A browser leaves formulas out of a button's name, so that is given as text."""
    return [
        SimpleNamespace(
            label=inline(tr(option.text), f"{letter}."),
            name=re.sub(r"[$`]", "", f"{letter}. {tr(option.text)}"),
            why=tr(option.why),
            is_right=option.is_right,
        )
        for letter, option in zip(ascii_uppercase, task.options, strict=False)
    ]


def ask(task, name):
    """The card of `task.ask()`. `name` joins a prediction's card to its result."""
    if isinstance(task, Question):
        leads = {True: tr("✓ Right."), False: tr("✗ Not this one.")}
        explained = [
            (option, block(option.why, leads[option.is_right])) for option in options(task)
        ]
        return parts.question(name, block(tr(task.prompt), tr("Question.")), explained)
    words = {
        "guess": tr("Your guess"),
        "example": tr("a few words") if task.answer is None else tr("a number"),
        "not_a_number": tr(NOT_A_NUMBER),
        "final": tr("Your guess is final."),
    }
    prompt = block(tr(task.prompt), tr("Predict."))
    return parts.prediction(name, prompt, options(task), task.answer, task.within, words)


def reveal(task, name, figure):
    """The card of `task.reveal()`. `figure` is the address of the live figure, if there is one."""
    if not isinstance(task, Prediction):
        code = highlight(translated_source(task.scheme.solution), PythonLexer(), HtmlFormatter())
        return parts.solution(tr("Show the worked version"), Markup(code))
    link = parts.link(figure, tr("See it happen in the live figure")) if figure else ""
    return parts.result(
        name, tr("Show what happens"), outcomes(task), answers(task), block(tr(task.seen)), link
    )


def outcomes(prediction):
    """What to say of each kind of guess. predictions.js shows the one that the reader made."""
    right, different = tr("✓ Your guess was right:"), tr("Your guess was different:")
    if prediction.options:
        return {
            number: parts.line(right if option.is_right else different, option.label)
            + block(option.why)
            for number, option in enumerate(options(prediction))
        }
    leads = {
        "words": tr("Your guess:"),
        "right": right,
        "close": tr("✓ Your guess was close:"),
        "high": tr("Your guess was too high:"),
        "low": tr("Your guess was too low:"),
    }
    return {outcome: parts.line(lead, parts.typed()) for outcome, lead in leads.items()}


def answers(prediction):
    texts = [option.label for option in options(prediction) if option.is_right]
    if prediction.answer is not None:
        texts = [f"{prediction.answer:.10g}"]
    return [parts.line(tr("The answer:"), text) for text in texts]
