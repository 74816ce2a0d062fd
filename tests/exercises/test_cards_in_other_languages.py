"""Nothing on a card stays in English, and a Chinese or Japanese keyboard does no harm."""

import ast
import gettext
import linecache
import re
from html import unescape
from importlib import import_module
from pathlib import Path
from string import Formatter

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from ipywidgets import HTML, Button, Text

from slimeml import exercises, languages
from slimeml.exercises import (
    Lesson,
    causes,
    keyboard,
    lesson01,
    lesson04,
    lesson06,
    marking,
    right,
    wrong,
)
from slimeml.exercises.errors import explain_error
from slimeml.exercises.exercise import Exercise
from slimeml.exercises.marking import NOT_YET, SOLVED
from slimeml.exercises.markup import to_html, to_markdown
from slimeml.exercises.prediction import read_number
from slimeml.exercises.remarks import translated_source
from slimeml.exercises.running import run, source
from slimeml.jupyter import cells

FILES = sorted(Path(exercises.__file__).parent.glob("*.py"))
TREES = {path.stem: ast.parse(path.read_text(encoding="utf-8")) for path in FILES}
LESSONS = {
    name: import_module(f"slimeml.exercises.{name}").lesson
    for name in TREES
    if re.fullmatch(r"lesson\d\d", name)
}
MARKED = {
    argument.value
    for tree in TREES.values()
    for node in ast.walk(tree)
    if getattr(getattr(node, "func", None), "id", "") in ("tr", "tr_count", "phrase")
    for argument in node.args
    if isinstance(argument, ast.Constant)
}
DECLARED = {text for lesson in LESSONS.values() for text, _ in lesson.texts()}
each_lesson = pytest.mark.parametrize("name", LESSONS)


def foreign(text):
    """The text with a Chinese character for each letter, except in code, formulas and fields."""
    return re.sub(
        r"(`[^`]*`|\$[^$]*\$|\{[^}]*\})|[A-Za-z]",
        lambda found: found[1] or chr(0x4E00 + ord(found[0])),
        text,
    )


class Catalogue(gettext.NullTranslations):
    """Translates only what a translator would be given."""

    def __init__(self, *texts):
        super().__init__()
        self.known = {*MARKED, *DECLARED, *texts}

    def gettext(self, text):
        return foreign(text) if text in self.known else text

    def ngettext(self, one, many, count):
        return self.gettext(many)


@pytest.fixture
def translated(monkeypatch):
    monkeypatch.setattr(languages, "_catalogue", Catalogue())


@pytest.fixture
def shown(monkeypatch):
    """The widgets of each card that is displayed. The course's lessons are left unanswered."""
    cards = []
    monkeypatch.setattr(cells, "show", lambda card, *_: cards.append(list(cells.parts(card))))
    for lesson in LESSONS.values():
        monkeypatch.setattr(lesson._work, "record", type(lesson._work.record)())
        monkeypatch.setattr(lesson._work, "_redraws", [])
        for task in each_exercise(lesson):
            monkeypatch.setattr(task, "status", task.status)
    return cards


def each_exercise(lesson):
    return [task for task in lesson.tasks.values() if isinstance(task, Exercise)]


def english(html):
    prose = re.sub(r"<(code|pre|math|style)\b.*?</\1>|<[^>]*>", " ", html, flags=re.DOTALL)
    return re.findall(r"[A-Za-z_]{2,}\w*", unescape(prose), flags=re.ASCII)


def english_in_text(text):
    return english(to_html(to_markdown(text)))


def english_on(card):
    words = []
    for part in card:
        if isinstance(part, HTML):
            words += english(part.value)
        elif isinstance(part, Text):
            words += english(f"{part.description} {part.placeholder}")
        elif isinstance(part, Button) and not re.match(r"[A-Z]\. ", part.description):
            words += english(part.description)  # an option's label is laid over its button
    return words


def use_every_button(card):
    """The English on the card at any time."""
    words = english_on(card)
    for button in (part for part in card if isinstance(part, Button)):
        for _ in range(2):
            button.click()
            words += english_on(card)
    return set(words)


def defined(scheme, body):
    code = f"def answer({', '.join(scheme.parameters)}):\n    " + body.replace("\n", "\n    ")
    linecache.cache["<cell>"] = (len(code), None, code.splitlines(True), "<cell>")
    exec(compile(code, "<cell>", "exec"), notebook := {"np": np, "N": 11})
    return notebook["answer"]


def assert_translated(scheme, function):
    verdict = scheme.mark(function)
    labels = [label for label, _ in verdict.evidence if label not in scheme.parameters]
    assert not english_in_text(" ".join([verdict.message, verdict.caption, *labels])), verdict
    values = [text for label, text in verdict.evidence if label in scheme.parameters]
    assert not re.search("[a-z]{2,} [a-z(]", " ".join(values)), verdict
    return verdict


@each_lesson
def test_cards_are_translated(name, translated, shown):
    lesson = LESSONS[name]
    for task in lesson.tasks.values():
        if isinstance(task, Exercise):
            task.check(defined(task.scheme, "return ..."))
            task.reveal()
        else:
            task.ask()
    for prediction in lesson.predictions.values():
        prediction.ask()
        for box in (part for part in shown[-1] if isinstance(part, Text)):
            box.value = "很多"
            assert not english_on(shown[-1])
            box.value = "３"
        prediction.reveal()
    lesson.progress()
    for card in shown:
        assert not use_every_button(card)


@pytest.mark.slow
@each_lesson
def test_slips_and_judges_are_translated(name, translated):
    for task in each_exercise(LESSONS[name]):
        scheme = task.scheme
        assert assert_translated(scheme, scheme.solution).status == SOLVED
        for message, slip in scheme.slips:
            assert assert_translated(scheme, slip).message == foreign(message)
            for case in scheme.cases() if scheme.judge else ():
                assert not english_in_text(run(scheme.judge, (slip(*case), *case)).value or "")


R = "r = (y - w * x - b) ** 2\n"
WRONG_ANSWERS = {
    lesson01.mean_squared_error: [
        "print(x)",
        "return 3",
        "return np.log(-x.sum())",
        "return np.random.rand()",
        "return mean(x)",
        "return x @ np.ones(7)",
        "return {}['w']",
        "return x.mean",
        "return x, y",
        "return 'x'",
        "x -= 1\nreturn 0",
        "return (y[:, None] - x) ** 2",
        "return np.mean((y - w * x - b) ^ 2)",
        "return np.mean(np.sin(y * x * w)) / N",
        R + "return r.sum()",
        R + "return -r.mean() / 2",
        R + "return r.sum() / N",
        R + "return np.cosh(np.sin(r)).mean()",
        R + "r.mean()\nreturn r",
    ],
    lesson01.least_squares: [
        "return x.mean()",
        "return np.polyfit(x, y, 1)[::-1]",
        "w = np.polyfit(x, y, 1)[0]\nreturn w, np.sin(w)",
    ],
    lesson04.descend: ["return start - learning_rate * steps * gradient(start)"],
    lesson06.design_matrix: ["return np.outer(x, centres) / width"],
    lesson06.broken_line_basis: ["return x", "return 'x'", "return np.ones((len(x), 1))"],
}


@pytest.mark.parametrize(
    ("scheme", "body"),
    [(task.scheme, body) for task, bodies in WRONG_ANSWERS.items() for body in bodies],
)
def test_verdicts_are_translated(scheme, body, translated, monkeypatch, capsys):
    monkeypatch.setattr(causes, "SEARCH_SECONDS", 0.1)  # whatever is found must be translated
    assert assert_translated(scheme, defined(scheme, body)).status == NOT_YET
    assert not english(capsys.readouterr().out)


def test_stopped_call_is_translated(translated, monkeypatch):
    monkeypatch.setattr(marking, "SECONDS", 0.05)
    scheme = lesson01.least_squares.scheme
    verdict = assert_translated(scheme, defined(scheme, "while True:\n    x = y"))
    assert verdict.message == foreign(marking.STOPPED["time"])


def sentences(node):
    """The sentences in the code, except for docstrings and errors, which are for teachers."""
    if isinstance(node, ast.Constant):
        if re.search(r"[a-z`] [a-z`].*[.?]$", str(node.value)):
            yield node.value
    elif not isinstance(node, ast.Raise) and not (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    ):
        for child in ast.iter_child_nodes(node):
            yield from sentences(child)


@pytest.mark.parametrize("name", sorted(set(TREES) - {"limits"}))
def test_every_sentence_reaches_the_translators(name):
    never_shown = set(LESSONS[name].predictions) if name in LESSONS else set()  # their titles
    assert not set(sentences(TREES[name])) - MARKED - DECLARED - never_shown


def test_fields_have_names():
    fields = {field for text in MARKED for _, field, _, _ in Formatter().parse(text)}
    assert all(field.isidentifier() for field in fields - {None})


def test_answers_outlast_a_change_of_language(shown, monkeypatch):
    lesson = Lesson()
    question = lesson.question("Sum", "Two and two?", right("Four", "Yes."), wrong("Five"))
    prediction = lesson.prediction("Slope", "Which way?", right("Up"), wrong("Down"), seen="Up!")
    texts = [text for text, _ in lesson.texts()]
    assert texts == [
        "Sum",
        "Two and two?",
        "Four",
        "Yes.",
        "Five",
        "Which way?",
        "Up",
        "Down",
        "Up!",
    ]
    monkeypatch.setattr(languages, "_catalogue", Catalogue(*texts))
    for task in question, prediction:
        task.ask()
        next(part for part in shown[-1] if isinstance(part, Button)).click()
    assert foreign("Your guess was right") in prediction._comparison()[0]
    monkeypatch.setattr(languages, "_catalogue", gettext.NullTranslations())
    assert (question.entry["picked"], question.status) == (["Four"], SOLVED)
    assert prediction.guess == "Up"


def test_solution_is_shown_with_its_words_translated_and_its_code_unchanged(monkeypatch):
    lesson = Lesson()

    @lesson.exercise(lambda rng: [(double,)])
    def apply(function):
        """Call it."""
        # once
        once = function("# once")  # once
        return once

    def double(x):
        """twice x

        This is not shown.
        """
        return 2 * x

    texts = [text for text, _ in lesson.texts()]
    assert texts == ["Call it.", "once", "once", "twice x"]
    monkeypatch.setattr(languages, "_catalogue", Catalogue(*texts))
    expected = source(apply.scheme.solution).replace("Call it.", foreign("Call it."))
    expected = expected.replace("# once\n", f"# {foreign('once')}\n")
    assert translated_source(apply.scheme.solution) == expected
    assert apply.scheme.mark(lambda function: 0).evidence[0] == ("function", foreign("twice x"))


@pytest.mark.parametrize("typed", ["－１２．５", "ー１２。５", "−12.5", "\u3000-１2.５\u3000"])
def test_full_width_number_is_read(typed):
    assert read_number(typed) == -12.5


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("x = 1\nabs（x)", "Line 2 has the character `（`, but Python needs `(`"),
        ("max(1，2)", "needs `,`"),
        ("max(1、2)", "needs `,`"),
        ("if True：\n    pass", "needs `:`"),
        ("x = ２", "needs `2`"),
        ("x = 【1】", "needs `[`"),
        ("def f():\n\u3000return 1", "Line 2 has a full-width space"),
        ("x = 2²", "cannot read line 1."),
        ("x = 1\nx = (", "cannot read line 2."),
        ("if True:\nx = 1", "cannot read line 2."),
        ("1 / 0", None),
        ("x = '（'  # ，", None),
    ],
)
def test_syntax_error_in_a_cell_is_explained(code, told, monkeypatch):
    shell, notes = InteractiveShell.instance(), []
    monkeypatch.setattr(keyboard, "display", lambda note: notes.append(repr(note)))
    try:
        Lesson(), Lesson()
        shell.run_cell(code)
    finally:
        InteractiveShell.clear_instance()
    assert [told in note for note in notes] == ([True] if told else [])


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("是**「重み」**です。", "是<strong>「重み」</strong>です。"),
        ("**注意：**SSE很大", "<strong>注意：</strong>SSE很大"),
        ("SSE**（残差）**2个", "SSE<strong>（残差）</strong>2个"),
        ("是*（不）*线性", "是<em>（不）</em>线性"),
        ("用**$x$**和$y_1$，$z$。", "用<strong>M</strong>和M，M。"),
        ("对吗？ 不对。 **看** `。 `", "对吗？不对。<strong>看</strong> <code>。 </code>"),
    ],
)
def test_markup_needs_no_spaces(text, html):
    assert re.sub("<math.*?</math>", "M", to_html(to_markdown(text))) == f"<p>{html}</p>\n"


@pytest.mark.parametrize(("name", "is_minus"), [("ーx", True), ("yーw", True), ("データ", False)])
def test_long_vowel_typed_for_a_minus_is_named(name, is_minus):
    told = explain_error(f"NameError: name '{name}' is not defined", in_library=False)
    assert ("minus sign" in told) == is_minus
