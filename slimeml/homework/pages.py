"""The pages that marking writes: each student's feedback, the written answers, the mistakes."""

from collections import defaultdict
from html import escape
from importlib.resources import files

from slimeml import languages
from slimeml.exercises import cards
from slimeml.exercises.marking import SOLVED
from slimeml.exercises.markup import to_html
from slimeml.homework.declaration import Homework, Problem, Written
from slimeml.homework.examples import card_style
from slimeml.homework.marking import Marked
from slimeml.homework.scoring import Score
from slimeml.homework.table import Table
from slimeml.homework.written import ELSEWHERE
from slimeml.languages import tr

START = "<!DOCTYPE html>\n<!-- Written by slimeml-homework. -->\n"
LONGEST_ANSWER = 20_000  # characters


def feedback(homework: Homework, one: Marked, table: Table) -> str:
    """A student's page. It names no other student."""
    out_of = sum(task.points for task in homework.tasks)
    parts = [
        f"<p>{escape(one.submission.student)} · <code>{escape(one.submission.file)}</code></p>",
        f'<p class="total">{_out_of(table.total(one), out_of)}</p>',
        *(cards.paragraph("⚠", note) for note in one.feedback.notes),
    ]
    if adjustment := table.given(one):
        text = tr("Your teacher changed the total by {points:+g}.", points=adjustment)
        parts.append(cards.paragraph("", text))
    scores = iter(one.feedback.scores)
    for number, task in enumerate(homework.tasks, start=1):
        if isinstance(task, Written):
            card = _written_card(task, one.answers.get(number, ""), table.given(one, task))
        elif score := next(scores, None):
            card = _problem_card(task, score)
        else:
            continue
        parts += [_heading(homework, task), card]
    return _page(homework.title, parts)


def _problem_card(problem: Problem, score: Score) -> str:
    verdict, count = score.verdict, len(problem.hidden)
    lead = f"{tr(cards.MARKS[verdict.status])} {_out_of(score.points, problem.points)}"
    tally = tr(
        "Hidden inputs with the right result: {right} of {total}.", right=score.right, total=count
    )
    body = cards.paragraph(lead, tally) + cards.paragraph("", verdict.message)
    body += cards.evidence_html(verdict)
    return f'<div class="slime-card {cards.TINTS.get(verdict.status, "")}">{body}</div>'


def _written_card(question: Written, answer: str, points: float | None) -> str:
    if points is not None:
        lead = cards.paragraph(_out_of(points, question.points), "")
    elif answer:
        lead = cards.paragraph("", tr("Your teacher has not marked this answer yet."))
    else:
        lead = cards.paragraph("", tr("No answer was found under this question."))
    return f'<div class="slime-card">{lead}{_quoted(answer)}</div>'


def written_answers(homework: Homework, everyone: list[Marked], table: Table) -> str:
    parts = []
    for column, question in table.written.items():
        number = homework.tasks.index(question) + 1
        guide = cards.paragraph("Guide.", homework.translated(question.guide))
        where = f"Type each mark, from 0 to {question.points:g}, in the column `{column}`."
        parts += [
            _heading(homework, question),
            to_html(homework.translated(question.prompt)),
            f'<div class="slime-card slime-reveal">{guide}{cards.paragraph("", where)}</div>',
        ]
        for one in everyone:
            parts += [_name(one), _quoted(one.answers.get(number, "")) or "<p>No answer.</p>"]
            if other := _quoted(one.answers.get(ELSEWHERE, "")):
                parts.append(f"<details open><summary>Text elsewhere</summary>{other}</details>")
    return _page(f"Written answers · {homework.title}", parts)


def mistakes(homework: Homework, everyone: list[Marked]) -> str:
    ran = [one for one in everyone if one.report.scores]
    parts = [f"<p>Submissions: {len(everyone)}. Of these, {len(ran)} could be run.</p>"]
    for index, problem in enumerate(homework.problems):
        students = defaultdict(list)
        for one in ran:
            if (verdict := one.report.scores[index].verdict).status != SOLVED:
                students[verdict.message].append(one.submission.student)
        right = len(ran) - sum(map(len, students.values()))
        rows = [
            f"<tr><th>{len(names)}</th><td>{cards.paragraph('', message)}"
            f"<details><summary>Who</summary>{escape(', '.join(names))}</details></td></tr>"
            for message, names in sorted(students.items(), key=lambda item: -len(item[1]))
        ]
        parts += [
            _heading(homework, problem),
            f"<p>Full marks: {right} of {len(ran)}.</p>",
            f'<table class="mistakes">{"".join(rows)}</table>',
        ]
    return _page(f"Commonest mistakes · {homework.title}", parts)


def _out_of(points: float, most: float) -> str:
    return tr("Points: {points:g} of {most:g}.", points=points, most=most)


def _heading(homework: Homework, task: Problem | Written) -> str:
    title = cards.paragraph("", homework.translated(task.title)).strip()
    inline = title.removeprefix("<p>").removesuffix("</p>")
    return f"<h2>{homework.tasks.index(task) + 1}. {inline}</h2>"


def _name(one: Marked) -> str:
    return f"<h3>{escape(one.submission.student)} <code>{escape(one.submission.file)}</code></h3>"


def _quoted(text: str) -> str:
    """A student's own words, exactly as typed."""
    cut = " […]" if len(text) > LONGEST_ANSWER else ""
    return f"<blockquote>{escape(text[:LONGEST_ANSWER])}{cut}</blockquote>" if text else ""


def _page(title: str, parts: list[str]) -> str:
    style = card_style() + files("slimeml.homework").joinpath("pages.css").read_text("utf-8")
    return "\n".join(
        [
            f'{START}<html lang="{languages.current()}"><meta charset="utf-8">',
            """<meta http-equiv="Content-Security-Policy" content="script-src 'none'">""",
            '<meta name="viewport" content="width=device-width">',
            f"<title>{escape(title)}</title><style>{style}</style><h1>{escape(title)}</h1>",
            *parts,
            "</html>\n",
        ]
    )
