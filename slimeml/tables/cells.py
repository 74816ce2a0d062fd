"""Cells and rows, their limits, and how text is cut into them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any
from unicodedata import combining, normalize

from slimeml.languages import phrase, tr
from slimeml.tables.dates import DATE
from slimeml.tables.numerals import MISSING, PLAIN, take_apart

Cell = str | float  # only a workbook holds floats
Row = tuple[Cell, ...]

MAX_BYTES, MAX_CELLS, MAX_COLUMNS = 100 * 2**20, 50_000_000, 2_000
SEPARATORS = {"\t": phrase("tabs"), ";": phrase("semicolons"), ",": phrase("commas")}
SEPARATORS |= {"|": phrase("bars"), " ": phrase("spaces")}
_TOO_LARGE = phrase("The table is {size:,.1f} MB, over the limit of {limit:g} MB.")
_BETWEEN_SPACES = re.compile(r'"([^"]*)"(?!\S)|(\S+(?: \([^\d()][^()]*\))?)')  # "a b", time (s)


def check_size(size: int, found: str = _TOO_LARGE) -> None:
    if size > MAX_BYTES:
        advice = tr("Keep only the rows and columns that you need, and save it as CSV.")
        raise ValueError(f"{tr(found, size=size / 2**20, limit=MAX_BYTES / 2**20)} {advice}")


def check_shape(height: int, width: int) -> None:
    if width > MAX_COLUMNS or height * width > MAX_CELLS:
        message = phrase(
            "The table spans {rows:,} rows and {columns:,} columns, over the limit of "
            "{most:,} columns or {cells:,} cells. Delete the cells you do not need."
        )
        raise ValueError(tr(message, rows=height, columns=width, most=MAX_COLUMNS, cells=MAX_CELLS))


def as_text(cell: Cell) -> str:
    """Text in one spelling, so that names which look the same are the same category."""
    text = cell.strip().replace("\u00a0", " ") if isinstance(cell, str) else f"{cell:.15g}"
    # Only accents typed apart are joined: NFC would also replace some Japanese name characters.
    return text if text.isascii() or not any(map(combining, text)) else normalize("NFC", text)


@lru_cache(4096)
def kind(cell: Cell) -> str:
    """What a cell looks like alone: "number", "date", "word", or "" if it is missing or a slip."""
    text = as_text(cell).translate(PLAIN)
    if MISSING.fullmatch(text) or re.fullmatch(r"\d+[oOlI]\d*", text):
        return ""
    return "number" if take_apart(text) else "date" if DATE.fullmatch(text) else "word"


def count(cells: Iterable[Cell], wanted: str = "number") -> int:
    return sum(kind(cell) == wanted for cell in cells)


def is_comment(row: Sequence[Cell]) -> bool:
    return str(row[0])[:1] in "#%`" and bool(re.match(r"[#%]+(?:[-=* ]|$)|```", str(row[0])))


def find_separator(text: str) -> str:
    """The separator that most often cuts neighbouring rows into the same number of cells."""
    lines = text[:100_000].splitlines()
    top = [line for line in lines if line.strip() and not is_comment([line])][:200] or [""]

    def alike(separator: str) -> list[Row]:
        return [row for above, row in pairwise(_cut(top, separator)) if len(above) == len(row) > 1]

    # Commas come late in a tie, because they may be decimal marks.
    best = max("\t;,，、|", key=lambda separator: (len(alike(separator)), separator in top[-1]))
    if len(top[0].split()) == 1 and (kind(top[-1]) != "word" or count(top[-1].split()) < 2):
        return best  # a single column may hold 25 kg, or New York
    spaced, rows = alike(" "), alike(best)
    if not rows or not len(rows) <= len(spaced) <= 2 * len(rows):
        return " " if len(spaced) > len(rows) else best
    numbers, words = (count(spaced[-1], k) - count(rows[-1], k) for k in ("number", "word"))
    is_clearer = numbers > 0 > words or (numbers >= 0 >= words and len(spaced) > len(rows))
    return " " if is_clearer else best


def _cut(lines: Iterable[str], separator: str, **dialect: Any) -> Iterator[Row]:
    if separator == " ":
        return (tuple(map("".join, _BETWEEN_SPACES.findall(line))) for line in lines)
    return map(tuple, csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect))


def split(text: str, separator: str) -> list[Row]:
    """Every row of the text, blank ones too, so that rows keep their spreadsheet numbers."""
    if len(separator) != 1:
        raise ValueError(
            tr("separator must be one character, such as ';', not {s!r}.", s=separator)
        )
    text = re.sub(r"\A(?:[#%] .*\n|[#%]\s*\n)+", lambda top: top[0].replace('"', ""), text, count=1)
    # Between tabs, a spreadsheet copies a cell such as `"net" weight` with its quotes as typed.
    as_typed = separator == "\t" and re.search(r'(?m)(^|\t)"[^"\t\n]*"[^"\t\r\n]', text)
    quoting = csv.QUOTE_NONE if as_typed else csv.QUOTE_MINIMAL
    rows: list[Row] = []
    try:
        rows.extend(_cut(io.StringIO(text, newline=""), separator, strict=True, quoting=quoting))
    except csv.Error as error:
        found = tr("Row {row} cannot be split ({error}).", row=len(rows) + 1, error=error)
        advice = tr('Look there for a quotation mark (") that does not enclose a whole cell.')
        raise ValueError(f"{found} {advice}") from None
    return rows
