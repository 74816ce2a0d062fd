"""Where the table sits among titles, comments, units, totals and footnotes."""

import re
from collections import Counter
from itertools import dropwhile, groupby, islice, pairwise, takewhile, zip_longest
from statistics import mode

import numpy as np
import pandas as pd

from slimeml.languages import phrase, tr
from slimeml.tables.cells import Row, as_text, check_shape, count, is_comment, kind
from slimeml.tables.numerals import CURRENCY, UNIT

_YEAR = re.compile(r"(?:18|19|20)\d\d(?:年度?)?")
_UNIT = re.compile(rf"[(\[（].*[)\]）]|{UNIT}|{CURRENCY}")
_REMARK = re.compile(r"(?i)(?:notes?|sources?)\b|[*※(（注]|\D*[:：]|(?:\S+ ){7}")
_MEAN = re.compile(r"(?i)(?:average|mean|平均[值値]?)[:：]?")
_TOTAL = r"(?:grand |sub-?)?(?:total[es]?|sum|summe|gesamt|итого|합계)\b.*|\w+ total"
_SUM = re.compile(rf"(?i){_TOTAL}|全国|[計计]|\w*[合总總総小]\s?[計计和数][:：]?")


class Line:
    """What one row looks like, beside its table's usual rows. The header has the most `merit`."""

    def __init__(self, layout: "Layout", n: int) -> None:
        row, width, spaced = list(map(as_text, layout.rows[n])), layout.width, layout.spaced
        texts, self.after_gap = list(filter(None, row)), n - 1 not in layout.rows
        is_alone, self.is_full = len(texts) == 1 < width, len(texts) >= width
        # Above a column of numbers, a number is a value, and a word or a date is a heading.
        cells = {j: text for j, text in enumerate(row) if j in layout.kinds and kind(text)}
        values = {j: text for j, text in cells.items() if kind(text) == layout.kinds[j]}
        counts_up = row == list(map(str, range(width))) and "." in str(layout.sample[-1])  # 0, 1, 2
        has_empty_corner = not row[0] and len(set(texts)) == width - 1
        names_on_top = n == 1 and width > 2 and (counts_up or has_empty_corner)
        values = {} if names_on_top or layout.are_years(values, n == 1 < width) else values
        headings = [t for j, t in cells.items() if j not in values and layout.seen[j, t] < 2]
        units = list(filter(_UNIT.fullmatch, headings))
        self.is_data = len(values) > len(headings) and (len(row) == width or not spaced)

        first = re.sub(r"^[#%]+|^.*:$" if spaced else r"^# (?!of )", "", row[0])  # `# x`, `Data: x`
        self.names = [first, *row[1:]] if first or not spaced else row[1:]
        names = list(filter(None, self.names))
        fits = not is_alone or (width == 2 and n + 1 in layout.rows)
        if spaced or is_comment(row):  # R writes no name above its row names, which all differ
            unnamed = not is_comment(row) and layout.seen[0, layout.sample[-1][0]] == 1
            fits = len(self.names) in (width, width - unnamed)
        fits = fits and not self.is_data and bool(headings or count(row, "word"))
        self.has_names = fits and units != headings and (spaced or not is_comment(row))
        several = count(set(headings), "word") > 1 or len(headings) >= min(4, max(width, 2))
        self.is_heading = several and not values
        order = n if spaced or len(headings) == width == 2 else -n  # a title often has two cells
        self.merit = (self.has_names, len(names), count(set(names), "word"), order) if fits else ()

        is_stray = is_alone and (len(row) < width or bool(headings))
        qualifies = not values and bool(units or (headings and (is_alone or not row[0])))
        self.is_subheader = self.is_heading or qualifies or not "".join(row).strip("#-=:")
        self.lacks_values = len(values) <= len(headings) if layout.kinds else is_alone
        is_set_apart = self.after_gap and width > 1 and 2 * len(texts) <= width + 1
        self.is_remark = is_set_apart or is_stray or bool(_REMARK.match(texts[0]))


class Layout:
    """`rows` are those that are not blank, by their number in the file; `body` is what is kept."""

    def __init__(self, rows: list[Row], separator: str | None) -> None:
        check_shape(len(rows), max(map(len, rows), default=0))
        self.rows = {n: r for n, r in enumerate(rows, 1) if any(map(str.strip, map(str, r)))}
        self.body, self.separator, self.spaced = self.rows.copy(), separator, separator == " "
        # The lower half of the longest run of equally long rows shows what each column holds.
        top = islice((row for row in self.rows.values() if not is_comment(row)), 200)
        if not (runs := [list(run) for _, run in groupby(top, len)]):
            raise ValueError(tr("The table is empty."))
        run = max(runs[::-1], key=lambda run: sum((len(row) > 1) + count(row[:9]) for row in run))
        self.width, self.sample = len(run[0]), run[len(run) // 2 :][-40:]
        columns = (sorted(filter(None, map(kind, c))) for c in zip(*self.sample, strict=True))
        self.kinds = {j: mode(c) for j, c in enumerate(columns) if c and mode(c) != "word"}
        self.seen = Counter(cell for row in self.sample for cell in enumerate(row))

    def are_years(self, cells: dict[int, str], on_top: bool) -> bool:
        """Whether the cells read like 2019, 2020, 2021, above numbers that are not years."""
        if len(cells) < (1 if on_top else 2) or not all(map(_YEAR.fullmatch, cells.values())):
            return False
        steps = {abs(int(a[:4]) - int(b[:4])) for a, b in pairwise(cells.values())}
        below = mode(bool(_YEAR.fullmatch(as_text(row[j]))) for row in self.sample for j in cells)
        return not below and (steps <= {1, 5, 10} or (len(cells) > 3 and min(steps) <= 10))

    def find_header(self) -> int:
        """The number of the fullest row of names above the data, or 0 if there is none."""
        above, data = dict[int, Line](), 0
        for n in islice(self.rows, 500):
            line = Line(self, n)
            if line.merit and not self.kinds:  # with no numbers, a header's words are rare
                again = sum(self.seen[name] > 1 for name in enumerate(line.names))
                return 0 if again > self.width / 2 else n
            if (data := data + line.is_data) > min(10, len(self.rows) / 3):
                break  # a preamble may have a few rows such as `Height, 94`
            if line.has_names and line.after_gap and line.is_full:
                above = {n: line}
            elif not line.is_data and (line.is_heading or not data):
                above[n] = line
        near = list(above)[-2:] if self.spaced else above  # a line of prose may have as many words
        return max((n for n in near if above[n].merit), key=lambda n: above[n].merit, default=0)

    def skip(self, numbers: list[int], why: str) -> None:
        """Leave out a run of rows, and say so."""
        if numbers:
            one = phrase("skipped row {first} ({why})")
            note = phrase("skipped rows {first} to {last} ({why})") if numbers[1:] else one
            self.notes.append(tr(note, first=numbers[0], last=numbers[-1], why=why))
        for n in numbers:
            del self.body[n]

    def find_table(self, header_row: int | None) -> None:
        """Find the columns' `names`, and skip every row that is not one of the table's."""
        if header_row and header_row not in self.rows:
            message = phrase("header_row is {row!r}, but that row is blank or missing.")
            raise ValueError(tr(message, row=header_row))
        start = self.find_header() if header_row is None else header_row
        header = self.body.pop(start, ())
        self.names = Line(self, start).names if header else []
        self.notes = [tr("header in row {row}", row=start) if header else tr("no header")]
        start = start or next((n for n in self.rows if Line(self, n).is_data or not self.kinds), 0)
        self.skip(list(takewhile(lambda n: n < start, self.body)), tr("above the table"))
        under = list(takewhile(lambda n: Line(self, n).is_subheader, self.body))
        self.skip(under if len(under) < len(self.body) else [], tr("part of the header"))
        for n in [n for n, row in self.body.items() if row == header or is_comment(row)]:
            if self.kinds and not Line(self, n).is_data:
                self.skip([n], tr("a comment or the header again"))
        after_gaps = islice((n for n in self.body if n - 1 not in self.rows), 100)
        if other := next((n for n in after_gaps if Line(self, n).is_heading), 0):
            self.skip([n for n in self.body if n >= other], tr("another table"))
        last = list(takewhile(lambda n: Line(self, n).lacks_values, reversed(self.body)))[::-1]
        below = list(dropwhile(lambda n: not Line(self, n).is_remark, last))
        self.skip(below, tr("below the table"))

    def columns(self) -> dict[str, np.ndarray]:
        """The cells of each column that has a name or a value."""
        if not (rows := list(self.body.values())):
            raise ValueError(tr("The table has a header, but no rows below it."))
        one_more = all(len(row) == len(self.names) + 1 and row[-1] for row in rows)
        is_clear = self.separator != "," or len(self.names) > 2  # or else 1,5 may have been cut
        has_row_names = one_more and is_clear and len({row[0] for row in rows}) == len(rows)
        names = ["", *self.names] if has_row_names else self.names
        width, columns = len(names or rows[0]), dict[str, np.ndarray]()
        for n, row in ((n, row) for n, row in self.body.items() if len(row) != width):
            if any(row[width:]) or (self.spaced and row is not rows[-1]):
                message = phrase(
                    "Row {row} has {count} cells, but the table starts with {width}: "
                    "{cells!r:.200}. Put quotes around a cell that holds the separator, "
                    "write NA in an empty cell, or set separator= or header_row=."
                )
                raise ValueError(tr(message, row=n, count=len(row), width=width, cells=list(row)))
        grid = np.array([(row + ("",) * (width - len(row)))[:width] for row in rows], object)
        for j, (typed, cells) in enumerate(zip_longest(names, grid.T)):
            name = typed or f"column {len(columns) + 1}"
            while name in columns:
                name += f" ({j + 1})"
            if typed or any(map(as_text, cells)):
                columns[name] = cells
        return columns


def find_totals(table: pd.DataFrame) -> list[int]:
    """The rows that sum up the others. One of them, near either end, must show that it does."""
    texts, rows = table.select_dtypes(exclude=["number", "datetime"]), table.index
    words = set(map(str, texts.to_numpy().flat))
    says_sum = texts.isin(list(filter(_SUM.fullmatch, words))).any(axis=1)
    says_mean = texts.isin(list(filter(_MEAN.fullmatch, words))).any(axis=1)
    named = says_sum | says_mean if says_mean.sum() == 1 else says_sum  # "average" may be a rating
    numbers = table.loc[:, [dtype in (int, float, object) for dtype in table.dtypes]]
    numbers = numbers.apply(pd.to_numeric, errors="coerce")
    for n in [*rows[-6:][named.iloc[-6:]], rows[-1], rows[0]]:
        row, rest = numbers.loc[n], numbers[~named & (rows < n if n > rows[0] else rows > n)]
        sums = sum((abs(row / rest.sum() - 1) < (0.05 if named[n] else 1e-4)) & (row > rest.max()))
        means = sum(abs(row / rest.mean() - 1) < 0.01) if n > rows[0] and len(rest) > 1 else 0
        if named[n] and (sums if says_sum[n] else means > row.count() / 2):
            return list(rows[named if says_sum[n] else named | (rows > n)])  # SD may follow Mean
        needed = 1 if table.loc[n].isna().any() else 2  # an empty name is a sign too
        if len(rest) > needed + 1 and sums >= max(needed, row.count() / 2):
            return [n]
    return []
