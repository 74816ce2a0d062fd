"""The files that marking leaves. It replaces only its own, and keeps each earlier table."""

import re
from hashlib import sha256
from itertools import count
from pathlib import Path

from slimeml.homework import pages
from slimeml.homework.declaration import Homework
from slimeml.homework.handout import written_in
from slimeml.homework.marking import Marked
from slimeml.homework.submissions import Submission
from slimeml.homework.table import Table

TABLE, WRITTEN, MISTAKES = "marks.csv", "written.html", "mistakes.html"
FEEDBACK, EARLIER = "feedback", "earlier-marks"


class Output:
    def __init__(self, homework: Homework, folder: Path) -> None:
        """Refuse now, and not after the marking, if something is in the way."""
        self.homework, self.folder = homework, folder
        Table(homework, folder / TABLE)
        for path in folder / WRITTEN, folder / MISTAKES:
            if path.exists() and not _is_our_page(path):
                raise ValueError(f"{path} is in the way. Move it, or name another place: --out.")

    def holds(self, path: Path) -> bool:
        """Whether this file among the submissions comes from a marking."""
        is_table = re.fullmatch(r"marks.*\.(csv|xlsx|ods)", path.name)
        return path == self.folder or bool(is_table) or _is_our_page(path)

    def write(self, everyone: list[Marked]) -> list[str]:
        """Write the table and the pages, and return what the teacher should know."""
        homework, table = self.homework, Table(self.homework, self.folder / TABLE)
        names = [f"{FEEDBACK}/{_page_name(one.submission)}" for one in everyone]
        (self.folder / FEEDBACK).mkdir(parents=True, exist_ok=True)
        earlier = self._replace_table(table.text(everyone, names).encode("utf-8-sig", "replace"))
        texts = {
            WRITTEN: pages.written_answers(homework, everyone, table),
            MISTAKES: pages.mistakes(homework, everyone),
        }
        for name, one in zip(names, everyone, strict=True):
            with written_in(one.language):
                texts[name] = pages.feedback(homework, one, table)
        for stale in filter(_is_our_page, (self.folder / FEEDBACK).iterdir()):
            stale.unlink()
        for name, text in texts.items():
            (self.folder / name).write_text(text, "utf-8", "replace", newline="\n")
        return [
            *([f"The table that was there before is now {earlier}"] if earlier else []),
            *(
                f"What you typed for {f} has no row now: that file is gone."
                for f in table.unplaced(everyone)
            ),
        ]

    def _replace_table(self, content: bytes) -> Path | None:
        """Return where the old table is now, if it was different."""
        path, earlier = self.folder / TABLE, None
        if path.exists() and path.read_bytes() != content:
            (self.folder / EARLIER).mkdir(exist_ok=True)
            places = (self.folder / EARLIER / f"marks-{number}.csv" for number in count(1))
            earlier = next(place for place in places if not place.exists())
            earlier.write_bytes(path.read_bytes())
        draft = path.with_name(f".{TABLE}")
        draft.write_bytes(content)
        try:
            draft.replace(path)
        except PermissionError:
            draft.unlink()
            raise ValueError(f"{path} cannot be replaced. If it is open, close it.") from None
        return earlier


def _is_our_page(path: Path) -> bool:
    if path.suffix != ".html" or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(pages.START)) == pages.START.encode()


def _page_name(submission: Submission) -> str:
    """A name that any system allows, that no other file has, and that stays at each marking."""
    digest = sha256(submission.file.encode("utf-8", "replace")).hexdigest()[:8]
    return re.sub(r"\W+", "_", submission.student)[:50].strip("_") + f"-{digest}.html"
