"""The two kinds of feature, numbers and levels: how each is learnt from cells and reads cells."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.table.names import quoted
from imbbench.data.table.numbers import Parsed, parse, plain_numbers
from imbbench.data.table.raw import Cells, is_numeric, is_text
from imbbench.data.table.text import MISSING, Text, level_key, read_text

# As many levels as the preprocessing codes without pooling any.
FEW_CODES = 64
_NO_VALUE = r"^([-+]?inf(inity)?|[-+]?∞|none|nil|unknown|missing|n\.a\.?|[-–—.*]+)$"
_CURRENCY_FIRST = r"^((?-i:[A-Z]{3}) |(usd|eur|gbp|chf|inr|rs|kr)\.? ?\d|\pL+\p{Sc})"
_SCREENED = 2_000


@dataclass(frozen=True)
class Numbers:
    """A numeric column.

    Attributes:
        unit: The words before and after each number, such as "eur|" or "|kg".
        decimal: The decimal mark.
        marks: Which of the point and the comma were seen. They keep their meaning in a later
            file that does not itself settle what 1,234 is.
    """

    name: str
    unit: str = "|"
    decimal: str = "."
    marks: str = ""

    def read(self, cells: Cells, decimal_comma: bool) -> tuple[np.ndarray, Counter[str]]:
        """The values, NaN where there is none, and a count of the cells that are no numbers."""
        if is_text(cells):
            marks = (mark for mark in ".," if self._is_decimal(mark, decimal_comma))
            tried = (plain_numbers(cells, mark) for mark in marks)
            cells = next((numbers for numbers in tried if numbers is not None), cells)
        if is_numeric(cells) or cells.type == pa.bool_():
            return _finite(cells)
        text = read_text(cells)
        values = self.values(parse(text.spellings), decimal_comma)
        return text.spread(values, np.nan), text.tally(np.isnan(values) & ~text.matching(_NO_VALUE))

    def values(self, parsed: Parsed, decimal_comma: bool) -> np.ndarray:
        """Each spelling's value, or NaN."""
        fits = parsed.has_unit(self.unit)
        if mark := parsed.decimal_mark(fits):
            by_comma = np.full(len(fits), mark == ",")
        else:
            comma, point = (self._is_decimal(mark, decimal_comma) for mark in ",.")
            by_comma = np.where(parsed.has_mark(","), comma, not point)
        by_comma = np.isnan(parsed.point) | (by_comma & ~np.isnan(parsed.comma))
        return np.where(fits, np.where(by_comma, parsed.comma, parsed.point), np.nan)

    def _is_decimal(self, mark: str, decimal_comma: bool) -> bool:
        return mark == self.decimal if mark in self.marks else (mark == ",") == decimal_comma


@dataclass(frozen=True)
class Levels:
    """A categorical column.

    Attributes:
        blank: The level, such as "NA", of an empty cell, where the first table had none. Other
            programs turn that word into an empty cell when they convert a file.
    """

    name: str
    levels: tuple[str, ...]
    blank: str | None = None

    def read(self, cells: Cells, decimal_comma: bool) -> tuple[pd.Categorical, Counter[str]]:
        """The values, and a count of the unseen levels, which are put after the known ones."""
        text = read_text(cells, missing=("",))
        places = self.places(text.spellings)
        absent = pc.is_in(pc.utf8_lower(text.spellings), pa.array(MISSING, pa.large_string()))
        unseen = (places < 0) & ~absent.to_numpy(zero_copy_only=False)
        blank = -1 if self.blank is None else self.levels.index(self.blank)
        places[places < 0] = blank
        places[unseen] = len(self.levels) + np.arange(unseen.sum())
        new = text.tally(unseen)
        dtype = pd.CategoricalDtype([*self.levels, *new]) if new else self._dtype
        return pd.Categorical.from_codes(text.spread(places, blank), dtype=dtype), new

    def places(self, spellings: pa.Array) -> np.ndarray:
        """Each spelling's level or -1: the same text, or else up to case, or the same number."""
        known = self._spellings
        places = np.array(pc.index_in(spellings, known).fill_null(-1), dtype=np.int64)
        for key in (level_key, _as_numbers):
            if (left := places < 0).any():
                found = pc.index_in(key(spellings.filter(left)), key(known), skip_nulls=True)
                places[left] = found.fill_null(-1).to_numpy()
            if key is level_key and not self._numbers_differ:
                break
        return places

    @cached_property
    def _spellings(self) -> pa.Array:
        return pa.array(self.levels, pa.large_string())

    @cached_property
    def _numbers_differ(self) -> bool:
        numbers = _as_numbers(self._spellings).drop_null()
        return len(numbers.unique()) == len(numbers) > 0

    @cached_property
    def _dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(self.levels)


def learn_levels(name: str, levels: Text) -> Levels:
    spellings = tuple(levels.spellings.to_pylist())
    gap_words = [level for level in spellings if level.lower() in (*MISSING, "none")]
    stands_for_gaps = len(gap_words) == 1 and levels.codes.min() >= 0
    return Levels(name, spellings, gap_words[0] if stands_for_gaps else None)


def typed_numbers(name: str, cells: Cells, decimal_comma: bool) -> Numbers:
    """A column that is numeric already. Any fractions in it had the table's decimal mark."""
    decimal = "," if decimal_comma else "."
    has_fractions = (_finite(cells[:_SCREENED])[0] % 1 > 0).any()
    return Numbers(name, decimal=decimal, marks=decimal * int(has_fractions))


def learn_numbers(name: str, text: Text, decimal_comma: bool) -> tuple[Numbers, list[str]] | None:
    """How the text spells its numbers, with notes on what was assumed; None if it has none."""
    sample = text.spellings[:: max(1, len(text.spellings) // _SCREENED)]
    if not len(sample):
        return None
    unit = _shared_unit(sample, sampled := parse(sample))
    if len(sample) < len(text.spellings) and sampled.has_unit(unit).mean() < 0.5:
        return None
    parsed = sampled if len(sample) == len(text.spellings) else parse(text.spellings)
    fits = parsed.has_unit(unit)
    if not _mostly_numbers(text.counts[fits], text.counts[~fits & ~text.matching(_NO_VALUE)]):
        return None
    settled = parsed.decimal_mark(fits)
    marks = "".join(mark for mark in ".," if parsed.has_mark(mark)[fits].any())
    numbers = Numbers(name, unit, settled or ("," if decimal_comma else "."), marks)
    values = numbers.values(parsed, decimal_comma)
    if _are_bands(text, values):
        return None
    doubtful = (np.abs(parsed.point - parsed.comma) > 0) & (settled is None)
    shown = np.flatnonzero(fits & (doubtful | text.matching(r"[^-+\d.,e ]")))[:1]
    return numbers, [
        f"{quoted(text.spellings[at].as_py())} is read as {values[at]:.12g}" for at in shown
    ]


def are_codes(text: Text, declared_text: bool) -> bool:
    """Whether a few whole numbers are names: padded as 007 is, or declared to be text."""
    if not 0 < len(text.spellings) <= FEW_CODES or not text.matching(r"^\d+$").all():
        return False
    return declared_text or bool(text.matching(r"^0\d").any())


def _shared_unit(spellings: pa.Array, parsed: Parsed) -> str:
    """The words around nine in ten of the numbers. Those of A11 and "v1.10" make a code."""
    numeric = np.isfinite(np.fmin(parsed.point, parsed.comma))
    units = Counter(parsed.units.filter(numeric).to_pylist())
    unit = max(units, key=units.__getitem__, default="|")
    if units[unit] < 0.9 * units.total():
        return "|"
    is_code = len(spellings) <= FEW_CODES or not (parsed.has_mark(".") | parsed.has_mark(",")).any()
    is_money = pc.any(pc.match_substring_regex(spellings, _CURRENCY_FIRST, ignore_case=True))
    return "|" if re.match(r"[^|]", unit) and is_code and not is_money.as_py() else unit


def _mostly_numbers(numbers: np.ndarray, strays: np.ndarray) -> bool:
    """From the cells of each spelling. Among few values, "5more" is a level and no accident."""
    if strays.sum() <= 1:
        return bool(numbers.sum() > strays.sum())
    if len(numbers) > 20 and len(strays) <= 3:
        return True
    return bool(strays.sum() <= numbers.sum() * (0.1 if len(numbers) > 10 else 0.002))


def _are_bands(text: Text, values: np.ndarray) -> bool:
    """Whether a few spellings such as <50 and >=50 would become one number."""
    if len(values) > 10:
        return False
    return bool((pd.Series(values).duplicated(keep=False) & text.matching(r"[<>≤≥]|\d[+*]")).any())


def _finite(cells: Cells) -> tuple[np.ndarray, Counter[str]]:
    """A new float64 array, with durations in seconds and without infinities."""
    if pa.types.is_duration(cells.type):
        microseconds = cells.cast(pa.duration("us"), safe=False).cast(pa.int64())
        return microseconds.cast(pa.float64(), safe=False).to_numpy() / 1e6, Counter()
    values = np.array(cells.cast(pa.float64(), safe=False).to_numpy())
    infinite = np.isinf(values)
    values[infinite] = np.nan
    return values, +Counter(inf=int(infinite.sum()))


def _as_numbers(spellings: pa.Array) -> pa.Array:
    """Null where there is no number, or one too long for float64 to tell from the next."""
    values = pd.to_numeric(spellings.to_pandas(), errors="coerce").to_numpy(np.float64)
    return pa.array(values, mask=~(np.abs(values) < 2.0**53))
