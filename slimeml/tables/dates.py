"""Dates as people write them."""

import re
from calendar import month_abbr, month_name

import numpy as np
import pandas as pd

from slimeml.languages import phrase, tr

ORDERS = {"dmy": phrase("day first"), "mdy": phrase("month first"), "ymd": phrase("year first")}

_MONTH = f"(?:{'|'.join([*month_name[1:], *month_abbr[1:]])}|Sept)[.]?"
_YEAR = r"(?:1[6-9]|20)\d\d"
DATE = re.compile(
    r"(?i)(\d\d?[-/]\d\d?[-/](?:\d\d){1,2}|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d"
    rf"|{_YEAR}(?:(?:[-/]\d\d?){{2}}|(?:\. ?\d\d?){{2}}\.?|[-M/]\d\d|/\d|年\d\d?月(?:\d\d?日)?)"
    rf"|(?:\d\d?/|{_MONTH}[- ](?:\d\d?[-, ]+)?){_YEAR}|{_MONTH}-\d\d"
    rf"|\d\d?[- ]{_MONTH}[-, ]+\d{{2,4}})(?:[T, ]+([午上下]?[前後午]? ?\d\d?:\d\d.*))?"
)
_CLEAR = ["%Y %m %d", "%Y %m", "%m %Y", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y"]
_BY_ORDER = {"dmy": ["%d %m %Y", "%d %m %y"], "mdy": ["%m %d %Y", "%m %d %y"], "ymd": ["%y %m %d"]}
_RESPELT = {
    r"(?:午前|上午) ?([\d:]+)|(:\d\d) ?(?:午前|上午)": r"\1\2 AM",
    r"(?:午後|下午) ?([\d:]+)|(:\d\d) ?(?:午後|下午)": r"\1\2 PM",
    r"\b(?:GMT|UTC|[A-Z]{2,3}T$)": "",  # dateutil would take GMT+9 for nine hours behind
    "01 24:": "02 00:",
}


def _parse(days: pd.Series, formats: list[str]) -> pd.Series:
    dates = pd.Series(pd.NaT, index=days.index, dtype="datetime64[us]")
    for pattern in formats if len(days) else []:
        found = pd.to_datetime(days[dates.isna()], format=pattern, errors="coerce")
        if "%y" in pattern:
            found = found.where(found.dt.year < 2030, found - pd.DateOffset(years=100))
        dates = dates.fillna(found)
    return dates


def _evidence(dates: pd.DatetimeIndex) -> tuple[int, int]:
    """How many dates an order reads, and how many signs of a real calendar they then show."""
    in_order = len(dates) > 5 and (dates.is_monotonic_increasing or dates.is_monotonic_decreasing)
    monthly = len(dates) > 2 and dates.year.nunique() > 1 and all(dates.day == 1)
    return len(dates), in_order + monthly + (dates.day.nunique() > max(dates.year.nunique(), 12))


def _are_labels(days: list[list[str]]) -> bool:
    """Seasons (2008-09, 2009-10) and days with no year (Jan-01, Jan-02) only look like months."""
    if any(len(day) != 2 or len(day[1]) != 2 for day in days):
        return False
    if lengths := [(int(end) - int(year)) % 100 for year, end in days if year.isdigit()]:
        return lengths == [1] or len(set(lengths)) == 1 < len(days) == len(lengths)
    return len({month for month, _ in days[:12]}) < len({number for _, number in days[:12]})


def read_dates(texts: list[str], name: str, order: str | None) -> tuple[pd.Series, list[str]]:
    """A date or NaT for each text, and notes on what was assumed."""
    found = [DATE.fullmatch(text) for text in texts]
    codes, written = pd.factorize(np.array([match[1] if match else "" for match in found], object))
    words = [re.findall(r"[0-9]+|(?<![A-Za-z])[A-Za-z]{3}", day) for day in written]
    days = pd.Series(map(" ".join, words), dtype=object)
    dates = _parse(days, [] if _are_labels(list(filter(None, words))) else _CLEAR)

    unclear = days[dates.isna() & (days != "")]
    if order is None and any("." in written[i] for i in unclear.index):
        order = "dmy"  # nobody puts the month first between dots
    readings = {key: _parse(unclear, _BY_ORDER[key]) for key in ([order] if order else ORDERS)}
    scores = {key: _evidence(pd.DatetimeIndex(read.dropna())) for key, read in readings.items()}
    order, *rivals = (key for key in scores if scores[key] == max(scores.values()))
    for rival in rivals:
        if (differs := readings[order].notna() & (readings[order] != readings[rival])).any():
            message = phrase(
                "In column {name!r}, {cell!r} could have the {one} or the {other}, and no other "
                "date shows which. Say which, with dates={order!r} or dates={rival!r}."
            )
            cell = written[unclear.index[differs][0]]
            said = {"one": tr(ORDERS[order]), "other": tr(ORDERS[rival])}
            raise ValueError(tr(message, name=name, cell=cell, order=order, rival=rival, **said))
    dates = dates.fillna(readings[order])
    note = tr("dates in {name!r} {order}", name=name, order=tr(ORDERS[order]))
    notes = [note] if readings[order].count() else []
    if not days[dates.notna()].str.contains(r"\d{4}").all():
        notes.append(tr("two-digit years are 1930 to 2029, as in Excel"))

    times, clocks = pd.factorize(np.array([(m and m[2]) or "0:00" for m in found], object))
    respelt = ("2000-01-01 " + pd.Series(clocks)).replace(_RESPELT, regex=True)
    moments = pd.to_datetime(respelt, format="mixed", errors="coerce", utc=True)
    since_midnight = (moments - pd.Timestamp("2000-01-01", tz="UTC")).to_numpy()
    return pd.Series(dates.to_numpy()[codes] + since_midnight[times]), notes
