"""Turn what the reader passes into arrays, or say what is wrong with it.

Messages count rows by position from 0, as `X[3]` and `X.iloc[3]` do.
"""

import copy
import math
from collections.abc import Callable, Container
from decimal import Decimal
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slimeml.languages import tr, tr_count

Array = NDArray[Any]  # of floats

EPSILON = 2.0**-52  # the gap between 1 and the next float
ROUNDING = 8 * EPSILON  # the relative error that a few operations may have left in a value
SHORT_FLOATS = {"float32": 2 * 2.0**-23, "float16": 2 * 2.0**-10}  # the same, for shorter floats
LARGEST = 1e150  # the square of anything much larger overflows
MOST_FEATURES = 2_500
MOST_ENTRIES = 250_000_000  # of a design matrix: 2 GB
BLOCK = 2048  # rows at a time: they stay in the cache, and the whole matrix is never copied
CACHED_ENTRIES = 2**15  # the same, for a formula that needs several arrays of this size


class Table:
    """N rows of D cells, which may still hold text. One-dimensional input is one column.

    `cells` has shape (N, D). `names` lists the columns' names, or is None if they have none.
    """

    def __init__(self, data: Any, title: str = "X", names: list[Any] | None = None) -> None:
        self.title, self.names, self.source = title, names, data
        cells = _cells(data, title)
        if cells.ndim == 2 and hasattr(type(data), "columns"):
            self.names = np.asarray(data.columns, dtype=object).tolist()
        elif hasattr(type(data), "name") and data.name not in (None, ""):
            self.names = [data.name]
        if cells.ndim not in (1, 2):
            found = (
                tr("shape {shape}", shape=cells.shape)
                if cells.ndim
                else tr("one {kind}", kind=type(data).__name__)
            )
            raise ValueError(
                tr(
                    "{title} must be a list of values, such as [250], or a table with a row for "
                    "each example, but it is {found}.",
                    title=title,
                    found="None" if data is None else found,
                )
            )
        if cells.size == 0:
            raise ValueError(
                tr(
                    "{title} is empty (shape {shape}): there is nothing to use.",
                    title=title,
                    shape=cells.shape,
                )
            )
        self.cells = cells if cells.ndim == 2 else cells[:, None]

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def labels(self) -> list[Any]:
        """The columns' names, or their positions if they have none."""
        return self.names or list(range(self.cells.shape[1]))

    @cached_property
    def precision(self) -> Array:
        """The relative rounding error of each column that came in fewer than 64 bits, or else 0."""
        D = self.cells.shape[1]
        is_frame = hasattr(type(self.source), "columns")
        types = self.source.dtypes if is_frame else [self.cells.dtype]
        return np.resize([SHORT_FLOATS.get(_type_name(each), 0.0) for each in types], D)

    def column(self, j: int) -> Any:
        """Column j in its own type: a DataFrame's whole numbers and categories stay as they are."""
        if hasattr(self.source, "iloc"):
            return self.source.iloc[:, j] if self.source.ndim == 2 else self.source
        return self.cells[:, j]

    def first_row(self) -> "Table":
        return self.take(np.array([0]))

    def take(self, rows: Array) -> "Table":
        """The rows at these positions."""
        is_pandas = hasattr(self.source, "iloc")
        part = Table(self.source.iloc[rows] if is_pandas else self.cells[rows], self.title)
        part.names, part.precision = self.names, self.precision
        return part

    def select(self, columns: list[int]) -> "Table":
        """The columns at these positions."""
        part = Table(self.cells[:, columns], self.title)
        part.names, part.precision = [self.labels[j] for j in columns], self.precision[columns]
        return part

    def without(self, labels: Container[Any]) -> "Table":
        return self.select([j for j, label in enumerate(self.labels) if label not in labels])

    def as_row_of(self, names: list[Any] | None) -> "Table":
        """A Series whose index holds these names, such as `table.iloc[0]`, is one row."""
        is_series = hasattr(self.source, "iloc") and self.source.ndim == 1
        if (
            is_series
            and names
            and all(isinstance(n, str) and n in self.source.index for n in names)
        ):
            return Table(self.source.to_frame().T, self.title)
        return self

    def matched_to(self, names: list[Any] | None, D: int) -> "Table":
        """The D columns of a fit, in its order: by name if both have names, or else by position."""
        table = copy.copy(self.as_row_of(names))
        given, count = table.names, table.cells.shape[1]
        if names is not None and given is not None and given != names:
            if not (len(given) == len(names) == len(set(given) & set(names))):
                raise ValueError(
                    tr(
                        "{title} has the columns {given}, but the fit was to {names}.",
                        title=self.title,
                        given=given,
                        names=names,
                    )
                )
            return table.select([given.index(name) for name in names])
        if count != D:
            problem = tr_count(
                "{title} has {count} column, but the fit was to {fitted}.",
                "{title} has {count} columns, but the fit was to {fitted}.",
                count,
                title=self.title,
                fitted=f"{D}: {names}" if names else D,
            )
            advice = (
                tr("Give a row for each example: [a, b] is two examples.")
                if D == 1
                else tr("Give a row for each example: [[a, b, …]] is one example.")
            )
            raise ValueError(f"{problem} {advice}")
        table.names = names
        return table

    def place(self, row: int, column: int) -> str:
        """Where a cell is, in words."""
        if self.names is None and self.cells.shape[1] == 1:
            return tr("row {row} of {title} (counting from 0)", row=row, title=self.title)
        name = self.names[column] if self.names else column
        return tr(
            "column {name!r}, row {row} of {title} (counting from 0)",
            name=name,
            row=row,
            title=self.title,
        )

    @cached_property
    def numbers(self) -> Array:
        """The cells as finite floats, shape (N, D). Floats are not copied, so never change it."""
        if self.cells.dtype.kind not in "biuf":
            for j, column in enumerate(self.cells.T):
                if not all(map(_is_number_type, set(map(type, column)))):
                    rows = [i for i, cell in enumerate(column) if not _is_number_type(type(cell))]
                    # In a column of numbers kept as text, point at the cell that caused it.
                    self.refuse(next((i for i in rows if not is_numeral(column[i])), rows[0]), j)
        try:
            values = self.cells.astype(float, copy=False)
        except OverflowError:  # a whole number that no float holds is refused just below
            values = self.cells
        if not -LARGEST <= values.min() <= values.max() <= LARGEST:  # false for NaN too
            self.refuse(*np.argwhere(~(np.abs(values) <= LARGEST))[0].tolist())
        return values

    def refuse(self, row: int, column: int) -> None:
        """Raise the error that explains why this cell cannot be used."""
        cell, place = self.cells[row, column], self.place(row, column)
        if is_missing(cell):
            raise ValueError(
                tr(
                    "A value is missing (NaN) in {place}. Fill it in or leave the row out.",
                    place=place,
                )
            )
        if isinstance(cell, str):
            problem = tr(
                "The text {cell!r} in {place} is not a number. Change it to a number.",
                cell=str(cell),
                place=place,
            )
            advice = tr(
                "If the column holds categories, name it: OneHot({name!r}).",
                name=self.labels[column],
            )
            raise ValueError(f"{problem} {advice}" if self.title == "X" else problem)
        if isinstance(cell, np.datetime64 | np.timedelta64) or hasattr(cell, "resolution"):
            raise ValueError(
                tr(
                    "The date or time {cell} in {place} is not a number. Count days from a start, "
                    "as in (dates - dates.min()).dt.days.",
                    cell=cell,
                    place=place,
                )
            )
        if not _is_number_type(type(cell)):
            raise ValueError(
                tr("The value {cell!r} in {place} is not a real number.", cell=cell, place=place)
            )
        if abs(cell) == math.inf:
            raise ValueError(
                tr(
                    "The value {cell} in {place} is infinite. Correct it or leave it out.",
                    cell=cell,
                    place=place,
                )
            )
        raise ValueError(
            tr(
                "The value {cell} in {place} is too large (past {largest:g}). Correct it or leave "
                "it out.",
                cell=cell,
                place=place,
                largest=LARGEST,
            )
        )


def _cells(data: Any, title: str) -> Array:
    """A list, an array, a sparse matrix, or a pandas or polars table, as an array."""
    if hasattr(data, "iloc"):
        # pandas makes an object of every cell when bool or nullable columns are among the numbers.
        # For a few rows, that costs less than looking at the types.
        large = data.ndim == 2 and len(data) > 1000
        numeric = large and all(dtype.kind in "biuf" for dtype in data.dtypes)
        return data.to_numpy(float) if numeric else data.to_numpy()
    if hasattr(data, "to_dicts") and not all(dtype.is_numeric() for dtype in data.dtypes):
        return np.array(data.rows(), dtype=object)  # polars would turn dates into numbers
    if hasattr(data, "toarray"):
        check_size(data.shape[0], data.shape[-1], tr("A sparse matrix is stored in full here."))
        return data.toarray()
    try:
        cells = np.asarray(data)
    except ValueError:
        raise ValueError(
            tr("The rows of {title} must all have the same length.", title=title)
        ) from None
    if cells.dtype.kind in "US":  # one text cell must not turn the numbers into text
        cells = np.asarray(data, dtype=object)
    return np.where(data.mask, np.nan, cells) if isinstance(data, np.ma.MaskedArray) else cells


def _type_name(dtype: Any) -> str:
    return (dtype.type.__name__ if isinstance(dtype, np.dtype) else str(dtype)).lower()


def checked_design(basis: Any, formula: Callable[[Any], Array], X: Any) -> Array:
    """The formula of a fitted basis on X, after checking X, with a check on the result."""
    table = as_table(X).matched_to(basis.columns_, basis.n_features_in_)
    check_size(len(table), basis.n_features_out_)
    with np.errstate(all="ignore"):
        if basis.stable_form.row_by_row and len(table) * basis.n_features_out_ > CACHED_ENTRIES:
            Phi = _in_blocks(formula, table.numbers, basis.n_features_out_)
        else:
            Phi = np.asarray(formula(table if basis.reads_text else table.numbers), dtype=float)
    if Phi.shape != (len(table), basis.n_features_out_):
        raise ValueError(
            tr(
                "The features of {basis!r} must have a row for each row of X and a column for "
                "each basis function. For {rows} rows, their shape is {shape}.",
                basis=basis,
                rows=len(table),
                shape=Phi.shape,
            )
        )
    if not -np.inf < Phi.min(initial=0) <= Phi.max(initial=0) < np.inf:  # false for NaN too
        row = np.argwhere(~np.isfinite(Phi))[0, 0]
        raise ValueError(
            tr(
                "{basis!r} is not finite at row {row} of X (counting from 0), which holds "
                "{cells}. Rescale X, or use a smaller basis.",
                basis=basis,
                row=row,
                cells=table.cells[row].tolist(),
            )
        )
    return Phi


def _in_blocks(formula: Callable[[Array], Array], X: Array, M: int) -> Array:
    """A few rows at a time, so that the formula's temporary arrays are small."""
    Phi = np.empty((len(X), M))
    for rows in row_blocks(len(X), CACHED_ENTRIES // M):
        Phi[rows] = formula(X[rows])
    return Phi


def row_blocks(N: int, size: int = BLOCK) -> list[slice]:
    return [slice(start, start + size) for start in range(0, N, size)]


def as_table(X: Any) -> Table:
    return X if isinstance(X, Table) else Table(X)


def is_missing(cell: Any) -> bool:
    """None, or a value that does not equal itself: NaN, NaT and pandas' NA."""
    equal = cell == cell
    return cell is None or equal is False or equal is np.False_ or type(cell).__name__ == "NAType"


def _is_number_type(kind: type) -> bool:
    return issubclass(kind, Real | Decimal | np.bool_) and kind is not np.timedelta64


def is_numeral(cell: Any) -> bool:
    try:
        return isinstance(cell, str) and math.isfinite(float(cell))
    except ValueError:
        return False


def is_rounding(spread: Array, level: Array) -> NDArray[np.bool_]:
    """Whether values that differ by `spread` around `level` are equal but for rounding."""
    return spread <= ROUNDING * np.abs(level)


def true_or_false(name: str, value: Any) -> bool:
    """A hyperparameter that switches something on or off."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(tr("{name} must be True or False, not {value!r}.", name=name, value=value))
    return bool(value)


def whole_number(name: str, value: Any, least: int = 1) -> int:
    """A hyperparameter that counts something."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool) or value < least:
        raise ValueError(
            tr(
                "{name} must be a whole number, {least} or more, not {value!r}.",
                name=name,
                least=least,
                value=value,
            )
        )
    return int(value)


def non_negative(name: str, value: Any) -> float:
    """A hyperparameter that may be zero, such as a penalty."""
    if not (isinstance(value, float | Real) and 0 <= float(value) < math.inf):
        raise ValueError(
            tr("{name} must be a finite number, 0 or more, not {value!r}.", name=name, value=value)
        )
    return float(value)


def positive(name: str, value: Any) -> float:
    """A hyperparameter that may not be zero, such as a width."""
    if not (isinstance(value, float | Real) and 0 < float(value) < math.inf):
        raise ValueError(
            tr("{name} must be a finite number above 0, not {value!r}.", name=name, value=value)
        )
    return float(value)


def check_size(N: int, M: int, advice: str = "") -> None:
    """Refuse a design matrix that is too large, before any of it is built."""
    if M > MOST_FEATURES or N * M > MOST_ENTRIES:
        advice = advice or tr("Use fewer basis functions or rows.")
        raise ValueError(
            tr(
                "The design matrix would have {N:,} rows and {M:,.15g} columns ({size:.2g} GB). "
                "The limits are {most_columns:,} columns and {most_entries:,} entries. {advice}",
                N=N,
                M=Decimal(M),
                size=Decimal(8 * N * M) / 10**9,
                most_columns=MOST_FEATURES,
                most_entries=MOST_ENTRIES,
                advice=advice,
            )
        )
