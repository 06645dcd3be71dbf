"""Decides which columns are no features: constants, row numbers, identifiers and free text."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from imbbench.data.table.columns import DATE
from imbbench.data.table.names import words
from imbbench.data.table.text import Text

_IDENTIFIER_NAME = re.compile(
    r"(.+ )?((user|cust|customer|client|patient|order|row|record|account|transaction)?id|[gu]uid)"
    r"( \d+)?|id .+|(row|record)( ?(no|num|number|names?))?|idx"
    r"|index( level \d+)?"
)
# These name an identifier only if most values are distinct, unlike "floor number".
_SERIAL_NAME = re.compile(r"(.+ )?(no|nr|nbr|num|number|key|code|ref|phone)")
_DATE_WORDS = {"date", "datetime", "timestamp", "dob"}
_FEWEST_SERIALS = 20
_PROBE_ROWS = 1_000


def is_empty(values: np.ndarray | Text) -> bool:
    return not len(values.spellings) if isinstance(values, Text) else bool(np.isnan(values).all())


def why_left_out(name: str, values: np.ndarray | Text, distinct_rows: Callable[[], int]) -> str:
    """The reason, or "" for a feature.

    Distinct values are weighed against the table's distinct rows, since repeating whole rows
    repeats their identifiers too.
    """
    if isinstance(values, Text):
        return _about_levels(name, values, distinct_rows)
    if values.min() == values.max():
        return "constant"
    whole = whole_numbers(values)
    return "" if whole is None else _about_whole_numbers(name, whole, distinct_rows)


def whole_numbers(values: np.ndarray) -> np.ndarray | None:
    """The distinct values, if all are whole."""
    if (values[:_PROBE_ROWS] % 1 > 0).any():
        return None
    distinct = pd.unique(values)
    return None if (distinct % 1 > 0).any() else distinct[~np.isnan(distinct)]


def _about_levels(name: str, text: Text, distinct_rows: Callable[[], int]) -> str:
    levels, filled = len(text.spellings), int(text.counts.sum())
    if levels == 1 and filled == len(text.codes):
        return "constant"
    if reason := _named_identifier(name, levels, filled):
        return reason
    many = levels >= _FEWEST_SERIALS
    if many and pc.mean(pc.count_substring(text.spellings, " ")).as_py() >= 6:
        return "free text"
    if levels == filled > 2 or (many and levels > min(filled, distinct_rows()) / 2):
        return f"an identifier or free text, with {levels:,} different values"
    return ""


def _about_whole_numbers(name: str, distinct: np.ndarray, distinct_rows: Callable[[], int]) -> str:
    count, low, high = len(distinct), float(distinct.min()), float(distinct.max())
    # Spreadsheet serials, 20240131 and Unix times are all above this.
    if _DATE_WORDS & set(words(name)) and low > 10_000:
        return DATE
    if count < _FEWEST_SERIALS:
        return _named_identifier(name, count, count)
    if _IDENTIFIER_NAME.fullmatch(" ".join(words(name))):
        return _named_identifier(name, count, distinct_rows())
    if words(name)[:1] == ["unnamed"]:
        return "a row number"
    if _SERIAL_NAME.fullmatch(" ".join(words(name))) and count > distinct_rows() / 2:
        return "an identifier"
    # Measurements this crowded would repeat by chance; numbers that are handed out do not.
    chance_repeats = count**2 / (2 * (high - low + 1))
    long_code = low >= 1e7 and len(f"{low:.0f}") == len(f"{high:.0f}")
    if chance_repeats < 10 and not long_code:
        return ""
    repeats = distinct_rows() - count
    if repeats > count / 100 or (chance_repeats < 10 * repeats and not long_code):
        return ""
    return "a row number" if high - low + 1 == count and low <= 1 else "an identifier"


def _named_identifier(name: str, values: int, rows: int) -> str:
    if values <= 2 or not _IDENTIFIER_NAME.fullmatch(" ".join(words(name))):
        return ""
    if values > 0.9 * rows and values >= _FEWEST_SERIALS:
        return "an identifier"
    return "named as an identifier; --group keeps its rows together, --keep makes it a feature"
