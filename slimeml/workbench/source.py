"""What the workbench was given, and the table in it."""

import re
from collections.abc import Callable
from contextlib import suppress
from os import PathLike, fspath
from typing import Any

import pandas as pd

from slimeml import datasets
from slimeml.languages import phrase, tr
from slimeml.tables import reading
from slimeml.tables.encoding import REGIONAL, guess_encoding
from slimeml.tables.workbook import DAMAGED, open_workbook
from slimeml.workbench import origin
from slimeml.workbench.columns import kind_of

EXAMPLES: dict[str, Callable[[], pd.DataFrame]] = {
    phrase("Mauna Loa CO₂"): datasets.co2,
    phrase("Palmer penguins"): datasets.penguins,
    phrase("Bread"): datasets.bread,
}
LONGEST_INLINE = 2_000  # characters of pasted text that are written into the code


class Source:
    """A table to fit. If it cannot be read, `problem` says why and `table` is empty.

    `name` is that of its file or example, if it has one, and `title` is what the page calls it.
    """

    table: pd.DataFrame
    name, title, problem, saved = "", "", "", ""

    def origin(self) -> origin.Origin:
        """How the code gets this table."""
        raise NotImplementedError

    def _keep(self, table: pd.DataFrame) -> None:
        self.table, self.kinds = table, {name: kind_of(table[name]) for name in table}


def open_source(given: Any, name: str | None = None) -> Source:
    return Frame(given) if isinstance(given, pd.DataFrame) else File(given, name)


class Frame(Source):
    """A DataFrame, which may be one of the examples."""

    def __init__(self, table: pd.DataFrame) -> None:
        if table.empty or not table.columns.is_unique:
            raise ValueError(
                tr("The table needs rows, and columns that each have a name of their own.")
            )
        self._keep(table.copy())
        self.name = next((name for name, make in EXAMPLES.items() if table.equals(make())), "")
        self.title = tr(self.name) or tr("Your table")

    def origin(self) -> origin.Origin:
        if self.name:
            return origin.Origin(f"datasets.{EXAMPLES[self.name].__name__}()")
        return origin.of_frame(self.table)


class File(Source):
    """A path, pasted text, or the bytes of an uploaded file called `name`.

    What has no path and is too long for the code is saved, and `saved` says where.
    """

    def __init__(self, given: Any, name: str | None = None) -> None:
        try:
            self.content = reading.load(given)
        except ValueError as error:
            if name is None:
                raise
            raise ValueError(tr("{name} was not opened. {why}", name=name, why=error)) from None
        self.options: dict[str, Any] = {}
        self.sheets = sheets(self.content)
        self.encodings: dict[str, str] = {}
        self._path_or_text = ""
        if isinstance(self.content, str):
            self.title, self.name = tr("Pasted cells"), "pasted.txt"
            if len(self.content) <= LONGEST_INLINE:
                self._path_or_text = self.content.replace("\r\n", "\n").rstrip("\n") + "\n"
        else:
            self.title, self.name = name or tr("Your table"), name or "table"
            self.encodings = {} if self.sheets else other_encodings(self.content)
            if isinstance(given, str | PathLike):
                self.title = self.name = self._path_or_text = fspath(given)
        self.read()

    def read(self, **options: Any) -> None:
        """Read it again with some of `read_table`'s options changed. None is automatic."""
        self.options = {k: v for k, v in (self.options | options).items() if v is not None}
        try:
            table, self.problem = reading.read(self.content, **self.options), ""
        except ValueError as error:
            table, self.problem = pd.DataFrame(), str(error)
        self._keep(table)
        if not self.problem and not self._path_or_text:
            self._save()

    def origin(self) -> origin.Origin:
        return origin.of_text(self._path_or_text, self.options)

    def _save(self) -> None:
        content = self.content.encode() if isinstance(self.content, str) else self.content
        try:
            self._path_or_text = origin.save_copy(content, self.name).as_posix()
            self.saved = tr("It is saved as {path}, for the code to read.", path=self._path_or_text)
        except OSError as error:
            self._path_or_text = self.name
            self.saved = tr(
                "No copy could be saved ({why}). Before you run the code, "
                "put your file's path in its last line.",
                why=error.strerror,
            )


def sheets(content: bytes | str) -> list[str]:
    """The names of a workbook's sheets. Anything else has none."""
    with suppress(ValueError, *DAMAGED):
        return open_workbook(content).sheet_names if isinstance(content, bytes) else []
    return []


def other_encodings(content: bytes | str) -> dict[str, str]:
    """If the encoding is a guess, the header in each encoding that fits, the guess first."""
    shown: dict[str, str] = {}
    if isinstance(content, bytes) and (guess := guess_encoding(content)) in REGIONAL:
        lines = [line for line in content.splitlines() if not line.isascii()]
        header = next((line for line in lines if re.search(rb"[,;\t][^,;\t]", line)), lines[0])
        for name in [guess, *REGIONAL]:
            with suppress(UnicodeError):
                content.decode(name)
                shown[name] = header.decode(name)
    return shown
