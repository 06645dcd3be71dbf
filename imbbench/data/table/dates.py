"""Recognises dates, and reads the column that orders the rows in time."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from imbbench.data.table.names import quoted
from imbbench.data.table.text import Text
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


def holds_dates(text: Text) -> bool:
    """Whether nearly all cells are dates or times of day."""
    return bool(text.counts[text.matching(_DATE)].sum() > 0.9 * text.counts.sum())


def read_seconds(text: Text) -> np.ndarray:
    """Seconds since 1970, NaN where missing. Refuses to guess whether 01/02 is in January."""
    spellings = pd.Series(text.spellings.to_pylist(), dtype=object)
    readings = [_seconds(spellings, "ISO8601")]
    if np.isnan(readings[0]).any():
        readings += [_seconds(spellings, layout) for layout in _layouts(spellings[0])]
    complete = [seconds for seconds in readings if not np.isnan(seconds).any()]
    if not complete:
        best = min(readings, key=lambda seconds: np.isnan(seconds).sum())
        odd = spellings[np.isnan(best).argmax()]
        raise InputError(f"cannot read {quoted(odd)} as a time; write dates as 2024-01-31")
    if not np.array_equal(np.argsort(complete[0]), np.argsort(complete[-1])):
        odd = spellings[(complete[0] != complete[-1]).argmax()]
        raise InputError(f"{quoted(odd)} may be day or month first; write dates as 2024-01-31")
    return text.spread(complete[0], np.nan)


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
