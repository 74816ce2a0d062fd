"""Names, numbers and dates from the reader's table, written so that they fit on a picture.

Room is counted in Latin letters.
"""

import math
import re
import unicodedata

import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator

from slimeml import plots

WIDE = 1.8  # a Chinese or Japanese character, in Latin letters
CALENDAR = {  # NumPy's units of time, and the steps between ticks that look round in each
    "s": [1, 5, 15, 30],
    "m": [1, 2, 5, 15, 30],
    "h": [1, 2, 3, 6, 12],
    "D": [1, 2, 4, 7, 14],
    "M": [1, 2, 3, 6],
    "Y": [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000],
}


def width(text: str) -> float:
    """The room that the longest line takes."""
    return max(sum(map(_letter_width, line)) for line in text.split("\n"))


def _letter_width(letter: str) -> float:
    return WIDE if unicodedata.east_asian_width(letter) in "WF" else 1.2 if letter.isupper() else 1


def _start(text: str, room: float) -> str:
    """As much of the text as fits."""
    return text[: int(np.searchsorted(np.cumsum([*map(_letter_width, text)]), room, "right"))]


def wrapped(text: str, room: float, lines: int) -> str:
    """The text on up to so many lines, broken between words where it can be, and then cut."""
    text = " ".join(text.splitlines())
    if width(text) <= room:
        return text
    if lines == 1:
        return _start(text, room - 1) + "…"
    start = _start(text, room)
    between_words = re.match(r".*[ /_-]", text[: len(start) + 1])
    if between_words and 2 * between_words.end() > len(start):
        start = between_words[0]
    rest = text[len(start) :]
    return start.rstrip() + ("\n" + wrapped(rest, room, lines - 1) if rest else "")


def distinct(names: list[str], room: float, lines: int) -> list[str]:
    """The names wrapped, and cut so that no two look the same."""
    labels = [wrapped(name, room, lines) for name in names]
    if len(set(labels)) < len(labels):
        labels = [
            wrapped(_from_difference(name, names, room), room, lines)
            if label[-1:] == "…"
            else label
            for name, label in zip(names, labels, strict=True)
        ]
    if len(set(labels)) < len(labels):
        labels = [wrapped(f"{n}: {label}", room, lines) for n, label in enumerate(labels, 1)]
    return labels


def _from_difference(name: str, names: list[str], room: float) -> str:
    """The name's first letters, then the part where it differs from the name most like it."""
    others = [other for other in names if other != name]
    length = next((n for n in range(len(name), 0, -1) if any(o[:n] == name[:n] for o in others)), 0)
    start = _start(name, room / 3)
    resume = len(re.sub(r"[A-Za-z0-9]{1,4}$", "", name[:length]))  # at the start of a short word
    return name if resume <= len(start) else f"{start.rstrip()}…{name[resume:]}"


def name_ticks(axis: Axis, labels: list[str], size: float = 11) -> None:
    axis.set_tick_params(labelsize=size)
    _set_ticks(axis, np.arange(len(labels)), [plots.literal(label) for label in labels])


def _set_ticks(axis: Axis, places: np.ndarray, labels: list[str]) -> None:
    """As `axis.set_ticks`, which also builds every tick. The explorer needs that only once."""
    axis.set_major_locator(FixedLocator(places.tolist()))
    axis.set_major_formatter(FixedFormatter(labels))


def value_ticks(axis: Axis, room: float, origin: pd.Timestamp | None = None, most: int = 7) -> None:
    """As many round values as can be read apart. With an `origin`, the axis counts days from it."""
    low, high = axis.get_view_interval()
    for count in most, 5, 4, 3:
        places, labels = _dates(low, high, count, origin) if origin else _numbers(low, high, count)
        if len(places) > 1:
            gap = np.diff(places).min() / (high - low) * room
            is_crowded = gap < max(map(width, labels)) + 1.5
            step = len(places) - 1 if is_crowded else 1  # the two ends, unless fewer ticks fit
            _set_ticks(axis, places[::step], labels[::step])
            if not is_crowded:
                break


def _numbers(low: float, high: float, most: int) -> tuple[np.ndarray, list[str]]:
    places = np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high))
    last_digit = math.floor(math.log10(1.01 * (places[1] - places[0])))
    places = places[(places >= low) & (places <= high)]
    largest = max(abs(low), abs(high))
    if largest >= 1e10 or largest < 1e-4:
        digits = math.floor(math.log10(largest)) - last_digit + 1
        labels = [f"{round(place, -last_digit):z.{digits}g}" for place in places.tolist()]
    else:
        comma = "," if largest >= 10_000 else ""  # years have none
        labels = [f"{place:z{comma}.{max(-last_digit, 0)}f}" for place in places]
    return places, [label.replace("-", "−") for label in labels]


def _dates(
    low: float, high: float, most: int, origin: pd.Timestamp
) -> tuple[np.ndarray, list[str]]:
    """The finest unit of the calendar that gives few enough ticks."""
    start = origin.tz_localize(None).to_datetime64().astype("M8[s]")
    first, last = (start + np.timedelta64(round(days * 86_400), "s") for days in (low, high))
    for unit, steps in CALENDAR.items():
        begin, end = (int(moment.astype(f"M8[{unit}]").astype(int)) for moment in (first, last))
        if step := next((step for step in steps if end - begin <= step * most), None):
            break
    step, epoch = step or end - begin, 1970 if unit == "Y" else 0
    counts = np.arange(begin + 1 + -(begin + 1 + epoch) % step, end + 1, step)
    moments = counts.astype(f"M8[{unit}]")
    labels = np.datetime_as_string(moments.astype("M8[m]") if unit == "h" else moments)
    return (moments - start) / np.timedelta64(1, "D"), [t.replace("T", "\n") for t in labels]
