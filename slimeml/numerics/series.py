"""The x and y of a trendline, as a spreadsheet's chart takes them: with dates and empty cells."""

from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import Array, Table, is_missing

DAY_ZERO = np.datetime64("1899-12-30")  # a spreadsheet stores a date as the days since this one
DAY = np.timedelta64(1, "D")


def as_series(values: Any, title: str) -> tuple[Array, bool]:
    """A number for each row, or NaN if it is empty; and whether these are the days of dates."""
    table = Table([values] if np.ndim(values) == 0 else values, title)
    if table.cells.shape[1] != 1:
        raise ValueError(
            tr(
                "{title} must be one column, but its shape is {shape}.",
                title=title,
                shape=table.cells.shape,
            )
        )
    cells = table.cells[:, 0]
    if cells.dtype == object:
        empty = np.array([is_missing(cell) or cell == "" for cell in cells])
        is_date = np.array([hasattr(cell, "toordinal") for cell in cells]) & ~empty
        if is_date.any():
            for row in np.flatnonzero(~is_date & ~empty).tolist():
                raise ValueError(
                    tr(
                        "The value {cell!r} in {place} is not a date.",
                        cell=cells[row],
                        place=table.place(row, 0),
                    )
                )
            written = (
                c.isoformat()[:19] if ok else "NaT" for c, ok in zip(cells, is_date, strict=True)
            )
            cells = np.array(list(written), "datetime64[s]")
    else:
        empty = cells != cells
    if cells.dtype.kind == "M" and title == "x":
        return (cells - DAY_ZERO) / DAY, True
    filled = cells.copy()
    filled[empty] = 0
    return np.where(empty, np.nan, Table(filled, title, table.names).numbers[:, 0]), False


def as_asked(x: Any, fitted_to_dates: bool) -> Array:
    """The x of a prediction, which must be of the same kind as the x of the fit."""
    numbers, are_dates = as_series(x, "x")
    if fitted_to_dates and not are_dates:
        raise ValueError(
            tr(
                "This trendline was fitted to dates, so give it dates, not numbers: for example, "
                "np.datetime64('2025-01-01')."
            )
        )
    if are_dates and not fitted_to_dates:
        raise ValueError(
            tr(
                "This trendline was fitted to numbers, so give it numbers in the same units, not "
                "dates."
            )
        )
    return Table(numbers, "x").numbers[:, 0]


def as_dates(days: Array) -> Array:
    return DAY_ZERO + np.round(days * 86_400).astype("timedelta64[s]")


def logarithm(values: Array, name: str, kind: str) -> Array:
    if (rows := np.flatnonzero(values <= 0)).size:
        cell, row, more = values[rows[0]], rows[0], rows.size - 1
        raise ValueError(
            tr(
                "The {kind} trendline takes ln {name}, so {name} must be above 0, but it is "
                "{cell:g} in row {row} (counting from 0) and 0 or less in {more} more.",
                kind=kind,
                name=name,
                cell=cell,
                row=row,
                more=more,
            )
            if more
            else tr(
                "The {kind} trendline takes ln {name}, so {name} must be above 0, but it is "
                "{cell:g} in row {row} (counting from 0).",
                kind=kind,
                name=name,
                cell=cell,
                row=row,
            )
        )
    return np.log(values)


def skipped_note(rows: list[int]) -> str:
    """A sentence on the rows that have an empty cell, or nothing if there are none."""
    listed = ", ".join(map(str, rows[:10])) + ", …" * (len(rows) > 10)
    return (
        tr("Rows skipped for an empty cell (counting from 0): {listed}.", listed=listed)
        if rows
        else ""
    )
