"""Reads numbers as people write them: 1,234.5, 1.234,5, (12), 12-, $12 and 12%."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.table.names import counted, listed, quoted
from imbbench.data.table.text import Text

_EXPONENT = r"([eE][-+]?\d+)?$"
_WITH_POINT = r"^[-+]?((\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?|\.\d+)" + _EXPONENT
_WITH_COMMA = r"^[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?|,\d+)" + _EXPONENT
_REWRITES = (
    (r"[−–]", "-"),
    (r"\s?[$€£¥₹%]\s?", ""),
    (r"(\d)[ '’](\d{3})", r"\1\2"),
    (r"(\d)[ '’](\d{3})", r"\1\2"),  # Matches cannot overlap, so millions take a second pass.
    (r"^\((.+)\)$", r"-\1"),
    (r"^([^-]+)-$", r"-\1"),
)
_NO_VALUE = r"^([-+]?inf(inity)?|[-+]?∞|none|nil|unknown|missing|n\.a\.?|[-–—.*]+)$"
_SCREENED = 2_000


def spelt_as_numbers(cells: list[str]) -> np.ndarray:
    """Which of these cells are numbers, with either decimal mark."""
    return np.isfinite(_values(pa.array([cell.strip() for cell in cells], pa.string()), False)[0])


def writes_decimal_commas(cells: Iterable[str]) -> bool:
    """Whether more of these cells can only have a decimal comma than only a decimal point."""
    point, comma = re.compile(_WITH_POINT), re.compile(_WITH_COMMA)
    return sum(bool(comma.match(c)) - bool(point.match(c)) for c in map(str.strip, cells)) > 0


def read_numbers(text: Text, decimal_comma: bool) -> tuple[np.ndarray, list[str]] | None:
    """The column as float64 with notes on what was assumed, or None if it is not numbers."""
    if len(text.spellings) > _SCREENED:
        sample = text.spellings[:: len(text.spellings) // _SCREENED]
        if np.isnan(_values(sample, decimal_comma)[0]).mean() > 0.5:
            return None
    values, doubtful = _values(text.spellings, decimal_comma)
    numeric = np.isfinite(values)
    stray = np.isnan(values) & ~text.matching(_NO_VALUE)
    if not _mostly_numbers(text.counts[numeric], text.counts[stray]):
        return None
    notes = []
    if doubtful is not None:
        notes.append(f"{quoted(text.spellings[doubtful].as_py())} is read as {values[doubtful]:g}")
    if stray.any():
        examples = [quoted(cell) for cell in text.spellings.filter(stray)[:3].to_pylist()]
        cells = counted(text.counts[stray].sum(), "cell")
        notes.append(f"{cells} with no number, such as {listed(examples)}, taken as missing")
    return text.spread(np.where(numeric, values, np.nan), np.nan), notes


def _mostly_numbers(numbers: np.ndarray, strays: np.ndarray) -> bool:
    """From the cells of each spelling. Among few values, "5more" is a level and no accident."""
    if strays.sum() <= 1:
        return bool(numbers.sum() > strays.sum())
    if len(numbers) > 20 and len(strays) <= 3:
        return True
    return bool(strays.sum() <= numbers.sum() * (0.1 if len(numbers) > 10 else 0.002))


def _values(spellings: pa.Array, decimal_comma: bool) -> tuple[np.ndarray, int | None]:
    """Each spelling's value or NaN, and one whose decimal mark the column does not settle."""
    for pattern, replacement in _REWRITES:
        spellings = pc.replace_substring_regex(spellings, pattern, replacement)
    point = _parsed(spellings, _WITH_POINT, thousands=",", decimal=".")
    comma = _parsed(spellings, _WITH_COMMA, thousands=".", decimal=",")
    lead = np.isnan(point).sum() - np.isnan(comma).sum()
    first, second = (comma, point) if lead > 0 or (lead == 0 and decimal_comma) else (point, comma)
    doubtful = np.flatnonzero(((point < comma) | (point > comma)) & (lead == 0))
    return np.where(np.isnan(first), second, first), int(doubtful[0]) if len(doubtful) else None


def _parsed(spellings: pa.Array, pattern: str, thousands: str, decimal: str) -> np.ndarray:
    valid = pc.if_else(pc.match_substring_regex(spellings, pattern), spellings, None)
    plain = pc.replace_substring(pc.replace_substring(valid, thousands, ""), decimal, ".")
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
