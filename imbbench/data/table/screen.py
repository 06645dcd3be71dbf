"""Decides which columns are no features: constants, dates, identifiers and free text.

A column is left out on the evidence of its values. Its name only lowers the bar.
"""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from imbbench.data.table.columns import FEW_CODES
from imbbench.data.table.dates import calendar_numbers, counted_seconds
from imbbench.data.table.names import words
from imbbench.data.table.text import Text

DATES = "dates or times; --time can order the folds by them"
CODES = "a few codes"
MANY_VALUES = 20

_REPEATED = "an identifier that repeats; --group keeps its rows together, --keep makes it a feature"
_IDENTIFIER_NAME = re.compile(
    r"(.+ )?((user|cust|customer|client|patient|order|row|record|account|transaction)?id|[gu]uid)"
    r"( \d+)?|id .+|(row|record)( ?(no|num|number|names?))?|idx|index( level \d+)?|unnamed [01]"
)
# These are also the names of measurements, such as "floor number".
_SERIAL_NAME = re.compile(r"(.+ )?(no|nr|nbr|num|number|key|code|ref|phone|account|card)")
_DATE_NAME = re.compile(r"(?<!\bto )\b(date|datetime|timestamp|dob)\b")

type RowCount = Callable[[], int]


def about_levels(name: str, text: Text, distinct_rows: RowCount) -> str:
    """Why a text column is no feature, or "" if it is one."""
    levels, filled = len(text.spellings), int(text.counts.sum())
    if not levels:
        return "empty"
    if levels == 1 and filled == len(text.codes):
        return "constant"
    many = levels >= MANY_VALUES
    if many and pc.mean(pc.count_substring(text.spellings, " ")).as_py() >= 6:
        return "free text"
    if levels == filled > 2 or (many and levels > _uncopied(levels, filled, distinct_rows) / 2):
        return f"an identifier or free text, with {levels:,} different values"
    return _REPEATED if levels > FEW_CODES and _IDENTIFIER_NAME.fullmatch(_spaced(name)) else ""


def about_numbers(name: str, values: np.ndarray, distinct_rows: RowCount) -> str:
    """Why a numeric column is no feature; `CODES` if it holds categories; or else ""."""
    filled = int((~np.isnan(values)).sum())
    if not filled:
        return "empty"
    if values.min() == values.max():
        return "constant"
    if dates_in(name, values) is not None:
        return DATES
    distinct = whole_numbers(values)
    if distinct is None or len(distinct) <= 2:
        return ""
    count, low, high = len(distinct), float(distinct.min()), float(distinct.max())
    repeats = _uncopied(count, filled, distinct_rows) - count
    is_unique = count >= MANY_VALUES and repeats <= count / 100
    digits = len(f"{low:.0f}") if low > 0 and len(f"{low:.0f}") == len(f"{high:.0f}") else 0
    is_serial = _SERIAL_NAME.fullmatch(_spaced(name)) and (digits >= 5 or is_unique)
    if is_serial or digits >= 13 or _IDENTIFIER_NAME.fullmatch(_spaced(name)):
        if count <= min(FEW_CODES, filled / 2):
            return CODES
        return _REPEATED if repeats > count / 10 else "an identifier"
    # Measurements this crowded would repeat by chance; numbers that are handed out do not.
    chance_repeats = count**2 / (2 * (high - low + 1))
    if is_unique and chance_repeats >= 10 * max(1, repeats):
        return "a row number" if high - low + 1 == count and low <= 1 else "an identifier"
    return ""


def dates_in(name: str, values: np.ndarray) -> np.ndarray | None:
    """Numbers as seconds since 1970, if they are dates. But for 1.2024, the name must agree."""
    if _DATE_NAME.search(_spaced(name)):
        seconds = calendar_numbers(values)
        return counted_seconds(values) if seconds is None else seconds
    if np.fmax.reduce(values) < 54 and (seconds := calendar_numbers(values)) is not None:
        return seconds if len(pd.unique(seconds)) > 3 else None
    return None


def whole_numbers(values: np.ndarray) -> np.ndarray | None:
    """The distinct values, if all are whole."""
    if (values[:1_000] % 1 > 0).any():
        return None
    distinct = pd.unique(values)
    return None if (distinct % 1 > 0).any() else distinct[~np.isnan(distinct)]


def _uncopied(values: int, filled: int, distinct_rows: RowCount) -> int:
    """The filled rows that are no copies, since copying a row repeats its identifier too."""
    return min(filled, distinct_rows()) if filled / 3 < values < filled else filled


def _spaced(name: str) -> str:
    return " ".join(words(name))
