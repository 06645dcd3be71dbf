"""Gives each column a type: numbers, levels, or neither."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from imbbench.data.table.dates import holds_dates
from imbbench.data.table.names import counted
from imbbench.data.table.numbers import read_numbers
from imbbench.data.table.raw import Cells
from imbbench.data.table.text import Text, read_text, sorted_levels

DATE = "dates or times; --time can order the folds by them"


@dataclass(frozen=True)
class Column:
    """Float64 numbers, or levels; or else the reason why it can be no feature."""

    values: np.ndarray | Text | None = None
    unusable: str = ""
    notes: tuple[str, ...] = ()


def read_column(cells: Cells, decimal_comma: bool, categorical: bool = False) -> Column:
    """Categories that the source declares are taken as they are."""
    if not is_plain(cells):
        return Column(unusable="lists, records or bytes")
    if pa.types.is_dictionary(cells.type):
        return Column(sorted_levels(read_text(cells), merge=False))
    if categorical:
        return _levels(read_text(cells))
    if pa.types.is_duration(cells.type):
        return _numbers(cells.cast(pa.duration("us"), safe=False).cast(pa.int64()), unit=1e6)
    if pa.types.is_temporal(cells.type):
        return Column(unusable=DATE)
    if is_numeric(cells):
        return _numbers(cells)
    text = read_text(cells)
    if numbers := read_numbers(text, decimal_comma):
        return Column(numbers[0], notes=tuple(numbers[1]))
    return Column(unusable=DATE) if holds_dates(text) else _levels(text)


def is_plain(cells: Cells) -> bool:
    """Whether each cell is one number, date or text."""
    kind = cells.type
    binary = kind in (pa.binary(), pa.large_binary()) or pa.types.is_fixed_size_binary(kind)
    return not (binary or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def is_numeric(cells: Cells) -> bool:
    kind = cells.type
    return bool(
        pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind)
    )


def _numbers(cells: Cells, unit: float = 1) -> Column:
    values = cells.cast(pa.float64(), safe=False).to_numpy() / unit
    infinite = np.isinf(values)
    if not infinite.any():
        return Column(values)
    values[infinite] = np.nan
    return Column(values, notes=(f"{counted(infinite.sum(), 'infinite cell')} taken as missing",))


def _levels(text: Text) -> Column:
    levels = sorted_levels(text, merge=True)
    if merged := len(text.spellings) - len(levels.spellings):
        note = f"merged {counted(merged, 'other spelling')} of its levels, such as in capitals"
        return Column(levels, notes=(note,))
    return Column(levels)
