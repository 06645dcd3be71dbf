"""Picks the rows of a user's table that count."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.table.names import counted
from imbbench.data.table.raw import Cells, RawTable
from imbbench.data.table.roles import Roles, read_time
from imbbench.data.table.text import read_text
from imbbench.errors import InputError

_TOTALS = ("total", "totals", "grand total", "sum")


def at(cells: Cells, rows: np.ndarray) -> Cells:
    return cells if len(rows) == len(cells) else cells.take(rows)


def usable_rows(table: RawTable, roles: Roles) -> tuple[np.ndarray, list[str]]:
    """The rows with a label, and with a time if one is asked for."""
    usable = read_text(table.columns[roles.target]).codes >= 0
    notes = []
    if not usable.all():
        notes.append(f"left out {counted((~usable).sum(), 'row')} without a label")
    if (headers := _repeats_of_header(table)).any():
        usable &= ~headers
        notes.append(f"left out {counted(headers.sum(), 'repeat')} of the header")
    if usable.any() and _is_total(table, last := np.flatnonzero(usable)[-1]):
        usable[last] = False
        notes.append("left out the last row, which holds totals")
    rows = np.flatnonzero(usable)
    if roles.time and len(rows):
        cells = at(table.columns[roles.time], rows)
        timeless = np.isnan(read_time(roles.time, cells, table.decimal_comma))
        if timeless.all():
            raise InputError(f"--time: column {roles.time!r} is empty")
        if timeless.any():
            notes.append(f"left out {counted(timeless.sum(), 'row')} without a time")
        rows = rows[~timeless]
    return rows, notes


def _repeats_of_header(table: RawTable) -> np.ndarray:
    """Files that were joined end to end keep their headers."""
    found = np.ones(len(next(iter(table.columns.values()))), dtype=bool)
    for name, cells in table.columns.items():
        if cells.type not in (pa.string(), pa.large_string()):
            return np.zeros_like(found)
        found &= pc.equal(cells, name).fill_null(name.startswith("unnamed")).to_numpy()
    return found


def _is_total(table: RawTable, row: int) -> bool:
    """Whether the row begins with "Total", in a column where no other row has that."""
    cells = next(iter(table.columns.values()))
    word = cells[row].as_py()
    if not isinstance(word, str) or word.strip(" :").lower() not in _TOTALS:
        return False
    return word not in cells[:row].unique().to_pylist()
