"""read_table: a spreadsheet's file, or cells pasted from one, as a DataFrame."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from slimeml.languages import phrase, tr
from slimeml.tables import cells
from slimeml.tables.column import Column
from slimeml.tables.dates import ORDERS
from slimeml.tables.encoding import decode, guess_encoding
from slimeml.tables.layout import Layout, find_totals
from slimeml.tables.workbook import read_sheet

_PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0|\0...ftyp"
_NOT_TABLES = {
    _PICTURE: phrase("This is a picture."),
    rb"%PDF-": phrase("This is a PDF."),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": phrase("This is an archive."),
    rb"\xd0\xcf\x11\xe0": phrase("This is an old .xls workbook, or one with a password."),
}


def read_table(source: Any, **options: Any) -> pd.DataFrame:
    """Read CSV, TSV or xlsx of up to 100 MB: a path, bytes, an open file, an upload or pasted text.

    The options are `encoding`, `separator`, `header_row` (from 1, or 0 for none), `decimal`,
    `dates` and `sheet`. Those left out are worked out, and `table.attrs["reading"]` says how.
    """
    return read(load(source), **options).reset_index(drop=True)


def load(source: Any) -> bytes | str:
    """The bytes of a file or the pasted text, refused if it is too large or is no table."""
    if isinstance(source, dict) and "content" in source:  # one file of a FileUpload
        source = source["content"]
    pasted = isinstance(source, str) and re.search(r"[\r\n\t]|^$", source)
    if isinstance(source, str | PathLike) and not pasted:
        cells.check_size((path := Path(source).expanduser()).stat().st_size)
        with path.open("rb") as file:
            return load(file)
    if hasattr(source, "read"):
        source = source.read(cells.MAX_BYTES + 1)
    if not isinstance(source, str | bytes | bytearray | memoryview):
        kind = type(source).__name__
        raise TypeError(tr("Give a path, bytes or pasted cells, not a {kind}.", kind=kind))
    cells.check_size(len(source))
    for start, what in _NOT_TABLES.items():
        if not isinstance(source, str) and re.match(start, source, re.DOTALL):
            raise ValueError(tr(what) + " " + tr("Save the table as .xlsx or CSV."))
    return source if isinstance(source, str) else bytes(source)


def read(
    content: bytes | str,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """The table, indexed by its rows' numbers in the file."""
    if decimal not in (None, ".", ","):
        raise ValueError(tr("decimal must be '.' or ',', not {given!r}.", given=decimal))
    if dates not in (None, *ORDERS):
        raise ValueError(tr("dates must be 'dmy', 'mdy' or 'ymd', not {given!r}.", given=dates))
    notes = []
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        rows, sheet = read_sheet(content, sheet)
        notes.append(tr("sheet {name!r}", name=sheet))
    else:
        if isinstance(content, bytes):
            encoding = encoding or guess_encoding(content)
            notes.append(tr("encoding {name}", name=encoding))
            content = decode(content, encoding)
        content = content.strip("\ufeff\x1a")  # marks of the start and the end of a file
        separator = separator or cells.find_separator(content)
        rows = cells.split(content, separator)
        name = tr(cells.SEPARATORS.get(separator, repr(separator)))
        notes.append(tr("split at {separator}", separator=name))

    layout = Layout(rows, separator)
    layout.find_table(header_row)
    table, of_columns = _values(layout, decimal, dates)
    if totals := find_totals(table):
        for number in totals:
            layout.skip([number], tr("a total or average"))
        table, of_columns = _values(layout, decimal, dates)
    table.attrs["reading"] = tr("; ").join(dict.fromkeys(notes + layout.notes + of_columns))
    return table


def _values(layout: Layout, decimal: str | None, dates: str | None) -> tuple[pd.DataFrame, list]:
    columns = [Column(name, column) for name, column in layout.columns().items()]
    marks = {column.decimal for column in columns} - {None}
    shared, rows, values = marks.pop() if len(marks) == 1 else None, list(layout.body), {}
    for column in columns:
        mark = decimal or column.decimal or shared or column.usual_decimal(layout.separator, rows)
        values[column.name] = column.read(mark, dates)
    table = pd.DataFrame(values).set_index(pd.Index(rows, name="row"))
    return table, [note for column in columns for note in column.notes]
