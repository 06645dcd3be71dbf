"""Reads months, weeks and quarters: 01.2021, 202101, Jan-21, 2021-W05, Q1 2021 and their like."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

import numpy as np

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKS = 53
_PERIODS_A_YEAR = {
    **dict.fromkeys(("h", "half"), 2),
    **dict.fromkeys(("q", "qtr", "quarter"), 4),
    **dict.fromkeys(("m", "month"), 12),
    **dict.fromkeys(("w", "wk", "cw", "kw", "week"), _WEEKS),
}
_YEAR = re.compile(r"(19|20)\d\d")


def period_starts(spellings: Iterable[str]) -> np.ndarray | None:
    """When each period begins, in seconds since 1970; None unless every spelling is one.

    Bare numbers beside a year are months, or weeks if any is over 12.
    """
    periods = []
    for spelling in spellings:
        if (period := _period(spelling.lower())) is None:
            return None
        periods.append(period)
    bare = _WEEKS if any(number > 12 for _, number, _ in periods) else 12
    days = []
    for year, number, stated in periods:
        a_year = stated or bare
        if a_year == _WEEKS and number <= _WEEKS:
            days.append(date.fromisocalendar(year, 1, 1) + timedelta(weeks=number - 1))
        elif 1 <= number <= a_year:
            days.append(date(year, (number - 1) * 12 // a_year + 1, 1))
        else:
            return None
    return np.array(days, dtype="datetime64[s]").astype(np.float64)


def _period(spelling: str) -> tuple[int, int, int | None] | None:
    """The year, the period's number in it, and how many a year has if the spelling says."""
    numbers = re.findall(r"[0-9]+", spelling)
    words = [word for word in re.findall(r"[^\W\d_]+", spelling) if word not in ("fy", "of")]
    word = " ".join(words)
    if len(numbers) == 1 and len(digits := numbers[0]) == 6:
        numbers = [digits[:4], digits[4:]] if _YEAR.match(digits) else [digits[2:], digits[:2]]
    months = [at for at, name in enumerate(_MONTHS, 1) if len(word) > 2 and name.startswith(word)]
    a_year = 12 if months else _PERIODS_A_YEAR.get(word)
    numbers += map(str, months)
    if len(numbers) != 2 or (word and not a_year):
        return None
    year, number = sorted(numbers, key=len, reverse=True)
    # Jan-21 and Q1 21 give a year; 21 Jan, Jan 21 and 01/21 may give a day.
    if len(year) == 2 and (a_year in (2, 4) or (months and re.match(r"\D+[-'’/]", spelling))):
        year = ("19" if year >= "69" else "20") + year
    return (int(year), int(number), a_year) if _YEAR.fullmatch(year) and len(number) < 3 else None
