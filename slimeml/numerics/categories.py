"""Finding and numbering the categories in a table's columns, for `OneHot`."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.estimator import Estimator
from slimeml.numerics.inputs import Array, Table, check_size, is_missing, is_numeral


def found_in(X: Table, columns: Any) -> dict[Any, list[Any]]:
    """The sorted categories of each of these columns. With none, of those that hold categories."""
    columns = columns if isinstance(columns, tuple | list) else [columns]
    if any(isinstance(name, Estimator) or not isinstance(name, Hashable) for name in columns):
        raise TypeError(tr('Name each column on its own: OneHot("shop", "day", others=basis).'))
    columns = columns or [name for j, name in enumerate(X.labels) if _holds_categories(X, j)]
    for name in columns:
        if X.labels.count(name) != 1:
            raise ValueError(
                tr(
                    "OneHot needs one column called {name!r}, but the columns of X are {columns}.",
                    name=name,
                    columns=X.labels,
                )
            )
    found = {name: _sorted_values(X, j) for j, name in enumerate(X.labels) if name in columns}
    sizes = ", ".join(
        tr("{name!r} has {count:,}", name=name, count=len(values)) for name, values in found.items()
    )
    check_size(
        len(X),
        sum(map(len, found.values())),
        tr("Each category takes a column: {sizes}.", sizes=sizes),
    )
    return found


def numbered(X: Table, name: Any, known: list[Any], handle_unknown: str) -> Array:
    """The place in `known` of each row's category, shape (N,), or −1 for one that is ignored."""
    if handle_unknown not in ("error", "ignore"):
        raise ValueError(
            tr(
                'handle_unknown must be "error" or "ignore", not {handle_unknown!r}.',
                handle_unknown=handle_unknown,
            )
        )
    j, number_of = X.labels.index(name), {value: k for k, value in enumerate(known)}
    cells = X.column(j).tolist()
    numbers = np.array([number_of.get(cell, -1) for cell in cells])
    for row in np.flatnonzero(numbers < 0).tolist():
        if is_missing(cells[row]):
            X.refuse(row, j)
        if handle_unknown == "error":
            listed = ", ".join(map(repr, known[:10])) + ", …" * (len(known) > 10)
            raise ValueError(
                tr(
                    "The category {cell!r} in {place} was not in the training rows, so it has no "
                    "weight. The training rows had {listed}. To give such a row 0 for every "
                    'category, use OneHot(…, handle_unknown="ignore").',
                    cell=cells[row],
                    place=X.place(row, j),
                    listed=listed,
                )
            )
    return numbers


def column_names(basis: Any, inputs: list[str]) -> list[str]:
    """The names of a fitted `OneHot`'s columns, such as shop=2 or weight·shop=2."""
    name_of = dict(zip(basis.columns_ or range(len(inputs)), inputs, strict=True))
    rest = [name for column, name in name_of.items() if column not in basis.categories_]
    rest = basis.others_.column_names(rest) if basis.others_ else []
    codes = [
        f"{name_of[column]}={value}"
        for column, known in basis.categories_.items()
        for value in known[basis.drop_first :]
    ]
    if not basis.slopes:
        return rest + codes
    return rest * basis.drop_first + codes + [f"{x}·{code}" for code in codes for x in rest]


def _holds_categories(X: Table, j: int) -> bool:
    column = X.column(j)
    if column.dtype.kind in "biuf":
        return False
    if column.dtype.name == "category":
        return True
    cells = column.tolist()
    if len(cells) / 2 < sum(map(is_numeral, cells)) < len(cells):
        return False  # numbers with a typing mistake among them, which the fit then points at
    return any(isinstance(cell, str) for cell in cells)


def _sorted_values(X: Table, j: int) -> list[Any]:
    cells = X.column(j).tolist()
    distinct = set(cells)
    if any(map(is_missing, distinct)):
        X.refuse(list(map(is_missing, cells)).index(True), j)
    plain = [cell.item() if isinstance(cell, np.generic) else cell for cell in distinct]
    return sorted(plain, key=lambda cell: (isinstance(cell, str), cell))
