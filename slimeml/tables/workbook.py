"""From an .xlsx workbook to rows of cells."""

import io
import re
import warnings
import zlib
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from slimeml.languages import phrase, tr
from slimeml.tables.cells import Row, check_shape, check_size

DAMAGED = (BadZipFile, zlib.error, CalamineError)
_TOO_LARGE = phrase("The workbook unpacks to {size:,.1f} MB, over the limit of {limit:g} MB.")
_ARCHIVE = phrase("This is an archive or an .ods file. Save the table as .xlsx or CSV.")
_AS_CELL: dict = {int: float, float: float, bool: lambda truth: str(truth).upper()}


def open_workbook(content: bytes) -> CalamineWorkbook:
    """Refuse a small file that would fill the memory, before the library opens it."""
    with ZipFile(io.BytesIO(content)) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), _TOO_LARGE)
        for xml in map(archive.read, archive.namelist()):  # the cells up to the last take memory
            filled = re.findall(rb' r="([A-Z]+)(\d+)"[^>/]*>', xml)
            last = max({column.rjust(9) for column, _ in filled}, default=b"").strip()
            width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(last)))
            check_shape(max((int(row) for _, row in filled), default=0), width)
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError(tr(_ARCHIVE))
    return CalamineWorkbook.from_filelike(io.BytesIO(content))


def _rows(book: CalamineWorkbook, sheet: str, count: int | None = None) -> list[Row]:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of merged cells
        rows = book.get_sheet_by_name(sheet).to_python(skip_empty_area=False, nrows=count)
    return [tuple([_AS_CELL.get(type(cell), str)(cell) for cell in row]) for row in rows]


def read_sheet(content: bytes, sheet: str | None) -> tuple[list[Row], str]:
    """The rows and name of a sheet: by default the first visible one with rows of numbers."""
    try:
        book = open_workbook(content)
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is None and len(shown) > 1:
            tops = {name: _rows(book, name, 200) for name in shown}
            numeric = (name for name in shown if sum(float in map(type, r) for r in tops[name]) > 2)
            sheet = next(numeric, max(shown, key=lambda name: len(tops[name])))
        if (sheet := sheet or shown[0]) not in book.sheet_names:
            message = phrase("There is no sheet {sheet!r}. The sheets are {names}.")
            raise ValueError(tr(message, sheet=sheet, names=book.sheet_names))
        return _rows(book, sheet), sheet
    except DAMAGED as error:
        raise ValueError(tr("The file cannot be opened as a workbook: {why}.", why=error)) from None
