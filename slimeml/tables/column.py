"""One column of cells, read as numbers, dates or text."""

import re
from statistics import mode

import numpy as np
import pandas as pd

from slimeml.languages import phrase, tr
from slimeml.tables.cells import as_text, kind
from slimeml.tables.dates import read_dates
from slimeml.tables.numerals import CURRENCY, MISSING, PLAIN, are_labels, seconds, take_apart

_DIGITS, _INNER_ZERO = str.maketrans("23456789", "11111111"), re.compile(r"0(?<=\d0)(?=\d)")
_UNIT_NAMES = {"%": phrase("fractions of 100%"), "seconds": phrase("seconds")}
_FOR_PYTHON = {".": str.maketrans(", '", "___"), ",": str.maketrans(",. '", ".___")}


class Column:
    """Each distinct cell is read once; `codes` says which of them each row holds."""

    def __init__(self, name: str, cells: np.ndarray) -> None:
        self.name, self.notes = name, list[str]()
        self.codes, self.cells = pd.factorize(cells)
        self.stored = np.array([isinstance(cell, float) for cell in self.cells])  # by a workbook
        texts = [c.strip().replace("\n", " ") if isinstance(c, str) else "" for c in self.cells]
        self.text = "\n".join(texts).translate(PLAIN)  # a line for each distinct cell
        # $25.50 and $34.90 share the shape $11.10, and each shape is taken apart only once.
        shapes = self.shapes = _INNER_ZERO.sub("1", self.text.translate(_DIGITS)).split("\n")
        blank = set(filter(MISSING.fullmatch, distinct := dict.fromkeys(shapes)))
        self.missing = np.array([s in blank for s in shapes]) & ~self.stored

        numerals = {shape: numeral for shape in distinct if (numeral := take_apart(shape))}
        self.unit = mode([n.unit for n in map(numerals.get, shapes[:1000]) if n] or [""])
        units = {numeral.unit for numeral in numerals.values()} - {""}
        # 7 among dollars is dollars, and 58.3 beside 1:06.2 is seconds. 7 among % is unclear.
        is_timed = units == {"seconds"} and all(re.match(r"\d\d\b|\d+:", s) for s in numerals)
        if is_timed or (len(units) == 1 and re.fullmatch(CURRENCY, min(units))):
            self.unit = min(units)
        else:
            numerals = {shape: n for shape, n in numerals.items() if n.unit == self.unit}
        self.numerals = {} if are_labels(list(numerals)) else numerals
        self.is_numbers = self._mostly(self.stored | [s in self.numerals for s in shapes])
        votes = [n.marks for n in map(self.numerals.get, [*shapes[:1000], *distinct]) if n]
        self.decimal = mode([v for v in votes if v != ".," and self.is_numbers] or [None])

    def _mostly(self, understood: np.ndarray) -> bool:
        """Whether the other cells are slips, not categories (0, 1, 2, 3+) or codes (71, A5, 80)."""
        others = ~understood & ~self.missing
        good, bad = understood[self.codes].sum(), others[self.codes].sum()
        if bad >= max(5, good / 20) and all(as_text(c).isdigit() for c in self.cells[understood]):
            return bool(good > bad and others.sum() < 10 < understood.sum())
        return bool(good > bad)

    def usual_decimal(self, separator: str | None, rows: list[int]) -> str:
        """The decimal mark when no cell shows it, unless that would be a guess."""
        doubtful = [shape for shape in self.numerals if re.search(r"[.,]\d", shape)]
        if not (self.is_numbers and doubtful) or separator == "," or self.unit in list("$£¥円元"):
            return "."
        # A format that kept the zeros of 1,200 as decimals would not also write a bare 950.
        grouped = any(s.endswith("0") for s in doubtful) and any(map(str.isdigit, self.numerals))
        if separator != ";" and grouped == any("," in shape for shape in doubtful):
            return "."
        at = self.shapes.index(doubtful[0])
        message = phrase(
            "In column {name!r}, row {row}, {cell!r} could have a decimal mark or a thousands "
            "separator, and no other number shows which. "
            "Say which mark is the decimal one, with decimal='.' or decimal=','."
        )
        row = rows[np.argmax(self.codes == at)]
        raise ValueError(tr(message, name=self.name, row=row, cell=self.cells[at]))

    def read(self, decimal: str, dates: str | None) -> pd.Series:
        """A value for each row, with the cells that cannot be read left as they were typed."""
        values = self._numbers(decimal) if self.is_numbers else None
        if values is None and "date" in map(kind, self.cells[:50]):
            days, notes = read_dates(self.text.split("\n"), self.name, dates)
            if self._mostly(days.notna().to_numpy()):
                values, self.notes = days, notes
        if values is None:
            values = pd.Series([as_text(cell) or np.nan for cell in self.cells])
        elif (slips := values.isna().to_numpy() & ~self.missing).any():
            values = values.astype(object)
            values[slips] = [as_text(cell) for cell in self.cells[slips]]
        return values.take(self.codes).reset_index(drop=True)

    def _numbers(self, decimal: str) -> pd.Series:
        usable = {shape: n for shape, n in self.numerals.items() if decimal in n.marks}
        parse = seconds if self.unit == "seconds" else float
        texts = self.text.translate(_FOR_PYTHON[decimal]).split("\n")
        cells = zip(map(usable.get, self.shapes), texts, strict=True)
        values = np.array([n.sign * parse(t[n.digits] or "0") if n else np.nan for n, t in cells])
        values /= 100 if self.unit == "%" else 1
        values[np.isinf(values)] = np.nan
        values[self.stored] = self.cells[self.stored]
        if re.search(r"[.,]\d", " ".join(usable)):
            self.notes.append(tr("decimal comma") if decimal == "," else tr("decimal point"))
        if self.unit:
            unit = tr(_UNIT_NAMES[self.unit]) if self.unit in _UNIT_NAMES else self.unit
            self.notes.append(tr("{name!r} in {unit}", name=self.name, unit=unit))
        whole = np.all((values == np.round(values)) & (np.abs(values) < 2**53))
        return pd.Series(values.astype(np.int64) if whole else values)
