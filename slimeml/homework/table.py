"""marks.csv: writing it so that Excel shows it as it is, and keeping what the teacher typed."""

import csv
import io
import math
import re
from pathlib import Path

from slimeml.exercises.marking import SOLVED
from slimeml.homework.declaration import Homework, Written
from slimeml.homework.marking import Marked
from slimeml.tables.encoding import guess_encoding

ADJUSTMENT = "adjustment"
COMPUTED = re.compile(r"file|student|total|out of|notes|feedback|\d+ \w+")
# Where Excel would start a formula. In some countries, it starts a new cell at a semicolon.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@－＝＋＠])")
# What Excel would turn into a date, or into a number with other digits.
ALTERED = re.compile(r"(?![1-9]\d{0,10}$)\d[-\d.,:/ eE%]*")


def as_text(text: str) -> str:
    """The text, with an apostrophe wherever a spreadsheet would take it for something else."""
    return f"'{text}" if ALTERED.fullmatch(text) else FORMULA.sub(r"\1'", text)


class Table:
    """Reads the table of an earlier marking, if there is one, for the teacher's own entries."""

    def __init__(self, homework: Homework, path: Path) -> None:
        self.homework, self.path = homework, path
        self.written = {f"written {n}": q for n, q in enumerate(homework.questions, start=1)}
        self.columns = [*self.written, ADJUSTMENT]  # those that the teacher fills in
        self.typed: dict[str, dict[str, str]] = {}  # by file, and then by column
        if path.exists():
            self._read()

    def _read(self) -> None:
        content = self.path.read_bytes()
        text = content.decode(guess_encoding(content), "replace").lstrip("\ufeff")
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, restval="")
        if not {"file", "total"} <= set(rows.fieldnames or ()):
            raise ValueError(f"{self.path} has no columns `file` and `total`. Move it away first.")
        own = [name for name in rows.fieldnames or () if not COMPUTED.fullmatch(name)]
        self.columns = list(dict.fromkeys([*self.columns, *filter(None, own)]))
        for row in rows:
            typed = {name: row[name].strip() for name in self.columns if row.get(name, "").strip()}
            self.typed[row["file"]] = typed
            for name in typed.keys() & {*self.written, ADJUSTMENT}:
                typed[name] = f"{self._number(row['file'], name, typed[name]):g}"

    def _number(self, file: str, column: str, text: str) -> float:
        try:
            number = float(text.replace(",", "."))
        except ValueError:
            number = math.nan
        question = self.written.get(column)
        if 0 <= number <= question.points if question else math.isfinite(number):
            return number
        wanted = f"a number from 0 to {question.points:g}" if question else "a number"
        raise ValueError(f"In {self.path}, `{column}` of {file} is {text!r}. It must be {wanted}.")

    def _entries(self, one: Marked) -> dict[str, str]:
        return self.typed.get(as_text(one.submission.file), {})

    def given(self, one: Marked, task: Written | None = None) -> float | None:
        """The teacher's mark for this question or, with no question, their adjustment."""
        column = next((name for name, q in self.written.items() if q is task), ADJUSTMENT)
        entries = self._entries(one)
        return float(entries[column]) if column in entries else None

    def total(self, one: Marked) -> float:
        given = [self.given(one, task) for task in (*self.homework.questions, None)]
        return one.points + sum(filter(None, given))

    def unplaced(self, everyone: list[Marked]) -> list[str]:
        """The files for which the teacher typed something, and which are no longer there."""
        files = {as_text(one.submission.file) for one in everyone}
        return [file for file, entries in self.typed.items() if entries and file not in files]

    def text(self, everyone: list[Marked], pages: list[str]) -> str:
        names = [f"{self.homework.tasks.index(p) + 1} {p.name}" for p in self.homework.problems]
        out_of = sum(task.points for task in self.homework.tasks)
        writer = csv.writer(text := io.StringIO())
        writer.writerow(
            ["file", "student", "total", "out of", *names, *self.columns, "notes", "feedback"]
        )
        for one, page in zip(everyone, pages, strict=True):
            points = [score.points for score in one.report.scores] or [0] * len(names)
            reasons = [
                f"{name}: {score.verdict.message}"
                for name, score in zip(names, one.report.scores, strict=False)
                if score.verdict.status != SOLVED
            ]
            notes = " | ".join([*one.flags, *one.report.notes, *reasons]).replace("`", "")
            writer.writerow(
                [
                    *map(as_text, (one.submission.file, one.submission.student)),
                    *(f"{number:g}" for number in (self.total(one), out_of, *points)),
                    *(self._entries(one).get(column, "") for column in self.columns),
                    *map(as_text, (" ".join(notes.split())[:2000], page)),
                ]
            )
        return text.getvalue()
