"""Finding a student's written answers: the text in their notebook that was not handed out."""

import re
from collections import defaultdict

from slimeml import languages
from slimeml.homework import handout
from slimeml.homework.declaration import Homework
from slimeml.homework.submissions import Cell
from slimeml.languages import tr

ELSEWHERE = 0  # in place of a task's number, for text that is under no question


class Reader:
    """Knows the students' copy in each language, so it needs no metadata to tell their text."""

    def __init__(self, homework: Homework) -> None:
        tasks = dict(enumerate(homework.tasks, start=1))
        self.questions = [number for number, task in tasks.items() if task in homework.questions]
        self.names = [problem.name for problem in homework.problems]
        self.given: set[str] = set()
        self.headings: dict[str, int] = {}
        self.placeholders: list[str] = []
        for language in languages.available():
            with handout.written_in(language):
                for cell in handout.notebook(homework).cells:
                    self.given.update(line.strip() for line in cell.source.splitlines())
                self.headings |= {handout.heading(homework, t): n for n, t in tasks.items()}
                self.placeholders.append(re.escape(tr(handout.PLACEHOLDER)))
        self.given.discard("")

    def has_functions(self, code: list[str]) -> bool:
        """Whether the code names any of this set's functions."""
        return not self.names or any(re.search(rf"\b{n}\b", "\n".join(code)) for n in self.names)

    def code_in_text(self, cells: list[Cell]) -> list[str]:
        """The text cells that define a function which no code cell defines."""
        code = "\n".join(cell.source for cell in cells if cell.is_code)
        missing = [n for n in self.names if not re.search(rf"def {n}\b|\b{n} *=", code)]
        return [
            cell.source
            for cell in cells
            if any(re.search(rf"^def {name}\(", cell.source, re.MULTILINE) for name in missing)
        ]

    def is_untouched(self, code: list[str]) -> bool:
        return {line.strip() for line in "\n".join(code).splitlines()} <= self.given | {""}

    def answers(self, cells: list[Cell]) -> dict[int, str]:
        """The text in each question's cell or under its heading, by the question's number."""
        ids = {handout.answer_id(number): number for number in self.headings.values()}
        found: dict[int, list[str]] = defaultdict(list)
        task = ELSEWHERE
        for cell in cells:
            task, lines = ids.get(cell.id, task), [*cell.source.splitlines(), ""]
            if cell.is_code and any(f"def {name}" in cell.source for name in self.names):
                continue
            # In their own cell, a student may quote the question, unless the two have been merged.
            is_own = cell.id in ids and self.headings.keys().isdisjoint(lines)
            for line in lines:
                task = self.headings.get(line.strip(), task)
                if line.strip() in self.given and not is_own:
                    continue
                line = re.sub(rf"\*?({'|'.join(self.placeholders)})\*?", "", line)
                if task in self.questions:
                    found[task].append(line)
                elif not cell.is_code:
                    found[ELSEWHERE].append(line)
        texts = {number: "\n".join(lines).strip() for number, lines in found.items()}
        return {number: re.sub(r"\n{3,}", "\n\n", text) for number, text in texts.items() if text}
