"""Recognises dates, and reads a column that orders the rows in time."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from imbbench.data.table.columns import Numbers, learn_numbers
from imbbench.data.table.names import quoted
from imbbench.data.table.numbers import plain_numbers
from imbbench.data.table.periods import period_starts
from imbbench.data.table.raw import Cells, is_numeric, is_text
from imbbench.data.table.text import Text, read_text
from imbbench.errors import InputError

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_CLOCK = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|[a-z]{3,4})? ?([-+]\d\d(:?\d\d)?)?"
_DAYS = (
    r"[12]\d{3}[-/.]\d{1,2}[-/.]\d{1,2}",
    r"(19|20)\d\d[-/](0[1-9]|1[0-2])",
    r"[0-3]?\d[-/.][0-3]?\d[-/.][12]\d{3}",
    r"[0-3]?\d[-/][0-3]?\d[-/]\d\d",
    r"[0-3]\d\.[01]\d\.\d\d",
    rf"([a-z]+,? )?(\d{{1,2}}(st|nd|rd|th|\.)?[- ]?)?{_MONTH},?[- ]?\d{{2,4}}",
    rf"([a-z]+,? )?{_MONTH} \d{{1,2}}(st|nd|rd|th)?,? \d{{4}}",
)
_DATE = rf"^(({'|'.join(_DAYS)})(,?[t ]{_CLOCK})?|{_CLOCK})$"
# From 1950 to 2050 as a spreadsheet's days, and from 1990 as Unix seconds and milliseconds:
# the least and the greatest count, the count in 1970, and the seconds in one.
_COUNTED = ((18_264, 54_789, 25_569, 86_400), (6.3e8, 2.5e9, 0, 1), (6.3e11, 2.5e12, 0, 1e-3))


@dataclass(frozen=True, eq=False)
class Clock:
    """A number for each row that grows with time; NaN where it is missing.

    Attributes:
        dated: The numbers are seconds since 1970.
        layout: The `strptime` format of the dates, which settles 01/02 in a later file.
        note: What was assumed, for the user.
    """

    values: np.ndarray
    dated: bool = True
    layout: str = ""
    note: str = ""


def read_clock(cells: Cells, decimal_comma: bool, layout: str = "", strict: bool = True) -> Clock:
    """Dates, periods or plain numbers. Unless `strict`, a cell that is no date is missing."""
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        microseconds = cells.cast(pa.timestamp("us"), safe=False).cast(pa.int64())
        return Clock(microseconds.cast(pa.float64(), safe=False).to_numpy() / 1e6)
    if is_text(cells) and (numbers := plain_numbers(cells, ".")) is not None:
        # As numbers, 2021.1 and 2021.10 would be the same month.
        is_year = 1900 < np.fmax.reduce(numbers.to_numpy()) < 2100
        cells = cells if is_year or decimal_comma else numbers
    if is_text(cells):
        with suppress(pa.ArrowInvalid):  # ISO dates, by far the quickest way.
            cells[:100].cast(pa.timestamp("us"))
            return read_clock(cells.cast(pa.timestamp("us")), decimal_comma)
    if is_numeric(cells):
        values = Numbers("").read(cells, decimal_comma)[0]
        seconds = calendar_numbers(values)
        return Clock(values, dated=False) if seconds is None else Clock(seconds)
    text = read_text(cells)
    if (starts := _periods(text)) is not None:
        return Clock(text.spread(starts, np.nan))
    if not holds_dates(text) and (learnt := learn_numbers("", text, decimal_comma)):
        return read_clock(pa.chunked_array([learnt[0].read(cells, decimal_comma)[0]]), False)
    return _read_dates(text, layout, strict)


def holds_dates(text: Text) -> bool:
    """Whether nearly all cells are dates or times of day, or all are periods."""
    step = max(1, len(text.spellings) // 2_000)
    sample = Text(text.codes, text.spellings[::step])
    counts = text.counts[::step]
    return counts[sample.matching(_DATE)].sum() > 0.9 * counts.sum() or _periods(text) is not None


def calendar_numbers(values: np.ndarray) -> np.ndarray | None:
    """Seconds since 1970, if all the numbers are spelt like 20240131, 202401 or 1.2024."""
    head = values[:100]
    if len(head) < len(values) and not np.isnan(head).all() and calendar_numbers(head) is None:
        return None
    codes, distinct = pd.factorize(values)
    decimals = 4 if len(distinct) and distinct.max() < 54 else 0
    if not len(distinct) or distinct.min() < 1 or (distinct.round(decimals) != distinct).any():
        return None
    spellings = [f"{value:.{decimals}f}" for value in distinct]
    seconds: np.ndarray | None
    if distinct.min() > 19_000_000 and distinct.max() < 21_000_000:
        seconds = _seconds(pd.Series(spellings), "%Y%m%d")
    else:
        seconds = period_starts(spellings)
    return None if seconds is None or np.isnan(seconds).any() else np.append(seconds, np.nan)[codes]


def counted_seconds(values: np.ndarray) -> np.ndarray | None:
    """Seconds since 1970, if the numbers could all be a spreadsheet's dates or Unix times."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    for least, greatest, start, seconds in _COUNTED:
        if least <= low and high <= greatest:
            return (values - start) * seconds
    return None


def _periods(text: Text) -> np.ndarray | None:
    return period_starts(spelling.as_py() for spelling in text.spellings)


def _read_dates(text: Text, layout: str, strict: bool) -> Clock:
    """Refuses to guess whether 01/02 is in January, where that changes the order."""
    spellings = text.spellings.to_pandas()
    example = spellings[int(text.matching(_DATE).argmax())]
    readings = {}
    for tried in filter(None, [layout, "ISO8601", *_layouts(example)]):
        readings[tried] = _seconds(spellings, tried)
        if tried in (layout, "ISO8601") and not np.isnan(readings[tried]).any():
            return Clock(text.spread(readings[tried], np.nan), layout=tried)
    unread = {tried: np.isnan(seconds).sum() for tried, seconds in readings.items()}
    best = [tried for tried in readings if unread[tried] == min(unread.values())]
    first, last = readings[best[0]], readings[best[-1]]
    if strict and unread[best[0]]:
        odd = spellings[np.isnan(first).argmax()]
        raise InputError(f"cannot read {quoted(odd)} as a time; write dates as 2024-01-31")
    note = ""
    if (differs := np.abs(first - last) > 0).any():
        odd = quoted(spellings[differs.argmax()])
        if not np.array_equal(np.argsort(first), np.argsort(last)):
            raise InputError(f"{odd} may be day or month first; write dates as 2024-01-31")
        note = f"{odd} is read as {pd.Timestamp(first[differs.argmax()], unit='s'):%Y-%m-%d}"
    return Clock(text.spread(first, np.nan), layout=best[0], note=note)


def _layouts(example: str) -> list[str]:
    if short := re.match(r"(\d{1,2}[-/.]\w{1,3}[-/.])(\d\d\b.*)", example):
        return [layout.replace("%Y", "%y") for layout in _layouts("20".join(short.groups()))]
    with warnings.catch_warnings(action="ignore"):
        guesses = {guess_datetime_format(example, dayfirst=first) for first in (False, True)}
    layouts = {guess for guess in guesses if guess and not guess.startswith(("%Y-%d", "%Y/%d"))}
    # "May" does not show whether the other months are spelt in full.
    return sorted(layouts | {layout.replace("%B", "%b") for layout in layouts})


def _seconds(spellings: pd.Series, layout: str) -> np.ndarray:
    moments = pd.to_datetime(spellings, format=layout, errors="coerce", utc=True)
    return (moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(np.float64)
