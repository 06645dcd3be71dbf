"""Reads numbers as people write them: 1,234.5, 1.234,5, (12), 12-, $12, 12 kg, '12' and <12."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.table.raw import Cells
from imbbench.data.table.text import MISSING

_EXPONENT = r"([eE][-+]?\d+)?$"
_WITH_POINT = r"^[-+]?((\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?|\.\d+)" + _EXPONENT
_WITH_COMMA = r"^[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?|,\d+)" + _EXPONENT
_REWRITES = (
    (r"[−–]", "-"),
    (r"\\x[0-9a-f]{2}", "¤"),  # A sign in another encoding, whose escape holds digits.
    (r"(^|[^\pL\d])([.,]\d)", r"\10\2"),
)
_PARTS = (
    r"^(?P<before>[^\d\[\]]*)"
    r"(?P<digits>\d+(?:[ '’]\d{3})*(?:[.,]\d+)*(?:\.?[eE][-+]?\d+)?)"
    r"(?P<after>[^\d\[\]]*| ?\pL[^\d\[\]]*[23])$"
)
# What may stand beside a number without being its unit.
_SIGNS = r"""[-+()\p{Sc}%‰°<>=≤≥~*'"‘’“” .,]+"""
_NULLS = pa.array(sorted({*MISSING, *map(str.upper, MISSING)}))


@dataclass(frozen=True)
class Parsed:
    """Spellings taken apart, with an entry for each.

    Attributes:
        point: Its value if the decimal mark is a point; NaN if it cannot be.
        comma: Its value if the decimal mark is a comma.
        digits: Its digits and marks.
        units: The words around those, such as "eur|" or "|kg"; "|" where there are none.
    """

    point: np.ndarray
    comma: np.ndarray
    digits: pa.Array
    units: pa.Array

    def has_unit(self, unit: str) -> np.ndarray:
        """Which spellings are numbers with this unit or with none."""
        fits = pc.is_in(self.units, pa.array([unit, "|"], self.units.type))
        return fits.to_numpy(zero_copy_only=False) & np.isfinite(np.fmin(self.point, self.comma))

    def decimal_mark(self, among: np.ndarray) -> str | None:
        """The mark that more of these spellings need; None on a tie."""
        lead = np.isnan(self.point[among]).sum() - np.isnan(self.comma[among]).sum()
        return None if lead == 0 else "," if lead > 0 else "."

    def has_mark(self, mark: str) -> np.ndarray:
        return pc.match_substring(self.digits, mark).to_numpy(zero_copy_only=False)


def parse(spellings: pa.Array) -> Parsed:
    """Splits each spelling into a number and the text around it."""
    spellings = spellings.cast(pa.string())
    for pattern, replacement in _REWRITES:
        spellings = pc.replace_substring_regex(spellings, pattern, replacement)
    parts = pc.extract_regex(spellings, _PARTS)
    before, digits, after = (part.fill_null("") for part in parts.flatten())
    around = pc.binary_join_element_wise(before, after, "|").dictionary_encode()
    # The dash in "12,-" is no minus: it says that there are no cents.
    minus = pc.match_substring_regex(around.dictionary, r"-.*\||\(.*\|.*\)|\|[^.,]*-( |$)")
    minus = minus.take(around.indices).to_numpy(zero_copy_only=False)
    sign = np.where(minus, -1, 1)
    digits = pc.replace_substring_regex(digits, r"[ '’]", "")
    units = pc.replace_substring_regex(pc.utf8_lower(around.dictionary), _SIGNS, "")
    units = pa.array(map(_singular, units.to_pylist()), pa.string())
    return Parsed(
        sign * _values(digits, _WITH_POINT, thousands=",", decimal="."),
        sign * _values(digits, _WITH_COMMA, thousands=".", decimal=","),
        digits,
        units.take(around.indices),
    )


def plain_numbers(cells: Cells, decimal: str) -> Cells | None:
    """Text cells as float64, by far the quickest way; None unless each is a bare number."""
    if len(cells) > 100 and plain_numbers(cells[:100], decimal) is None:
        return None
    if decimal == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.float64())
    cells = pc.ascii_trim_whitespace(cells)
    with suppress(pa.ArrowInvalid):
        return pc.if_else(pc.is_in(cells, _NULLS.cast(cells.type)), None, cells).cast(pa.float64())
    return None


def spelt_as_numbers(cells: list[str]) -> np.ndarray:
    """Which of these cells are numbers without a unit, with either decimal mark."""
    return parse(pa.array([cell.strip() for cell in cells], pa.string())).has_unit("|")


def writes_decimal_commas(cells: Iterable[str], usual: bool = False) -> bool:
    """Whether more of these cells can only have a decimal comma than only a decimal point.

    If none settles it, a comma in a number is a decimal mark where that is `usual`.
    """
    point, comma = re.compile(_WITH_POINT), re.compile(_WITH_COMMA)
    marked = [cell.strip() for cell in cells if "," in cell or "." in cell]
    lead = sum(bool(comma.match(cell)) - bool(point.match(cell)) for cell in marked)
    return lead > 0 or (lead == 0 and usual and any("," in c and comma.match(c) for c in marked))


def _singular(unit: str) -> str:
    # Not a pattern: for each column, Arrow would take 12 ms to compile one of three letters.
    return unit.removesuffix("s") if len(unit) > 3 and unit[-4:-1].isalpha() else unit


def _values(digits: pa.Array, pattern: str, thousands: str, decimal: str) -> np.ndarray:
    valid = pc.if_else(pc.match_substring_regex(digits, pattern), digits, None)
    plain = pc.replace_substring(pc.replace_substring(valid, thousands, ""), decimal, ".")
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
