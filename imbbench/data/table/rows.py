"""Picks the rows of a user's table that count."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from imbbench.data.table.dates import Clock, read_clock
from imbbench.data.table.names import counted
from imbbench.data.table.raw import RawTable, is_text
from imbbench.data.table.text import read_text
from imbbench.errors import InputError

_TOTALS = ("total", "totals", "grand total", "sum")


@dataclass(frozen=True, eq=False)
class Rows:
    """The numbers of the rows that were kept, their times, and lines on those that were not."""

    numbers: np.ndarray
    clock: Clock | None
    notes: tuple[str, ...]


def keep_labelled(table: RawTable, target: str, time: str | None, layout: str = "") -> Rows:
    """Cuts `table` down to its rows with a label, and with a time if one is asked for."""
    is_data, notes = data_rows(table)
    labelled = read_text(table.columns[target]).codes >= 0
    if unlabelled := (is_data & ~labelled).sum():
        notes.append(f"left out {counted(unlabelled, 'row')} without a label")
    numbers = keep_rows(table, is_data & labelled)
    if not len(numbers):
        raise InputError(f"column {target!r} has no labels")
    if time is None:
        return Rows(numbers, None, tuple(notes))
    try:
        clock = read_clock(table.columns[time], table.decimal_comma, layout)
    except InputError as error:
        raise InputError(f"--time: in column {time!r}, {error}") from error
    timed = ~np.isnan(clock.values)
    if not timed.any():
        raise InputError(f"--time: column {time!r} is empty")
    if not timed.all():
        notes.append(f"left out {counted((~timed).sum(), 'row')} without a time")
    notes.append(f"time order: by {time}" + (f"; {clock.note}" if clock.note else ""))
    clock = replace(clock, values=clock.values[timed])
    return Rows(numbers[keep_rows(table, timed)], clock, tuple(notes))


def data_rows(table: RawTable, ends: bool = True) -> tuple[np.ndarray, list[str]]:
    """Which rows are neither repeats of the header nor, where the file `ends`, its totals."""
    is_data = ~_repeats_of_header(table)
    notes = []
    if not is_data.all():
        notes.append(f"left out {counted((~is_data).sum(), 'repeat')} of the header")
    if ends and (row := _totals(table)) is not None:
        is_data[row] = False
        notes.append("left out the last row, which holds totals")
    return is_data, notes


def keep_rows(table: RawTable, kept: np.ndarray) -> np.ndarray:
    """Cuts `table` down in place, to spare memory. Gives the positions of the rows kept."""
    positions = np.flatnonzero(kept)
    if len(positions) < len(kept):
        for name, cells in table.columns.items():
            table.columns[name] = cells.take(positions)
    return positions


def _repeats_of_header(table: RawTable) -> np.ndarray:
    """Files that were joined end to end keep their headers."""
    found = np.ones(len(table), dtype=bool)
    for name, cells in table.columns.items():
        if name.startswith("unnamed") and cells.null_count == len(cells):
            continue
        if not is_text(cells) or name.isdecimal() or not found.any():
            return np.zeros_like(found)
        same = pc.equal(pc.utf8_trim_whitespace(cells), name)
        found &= same.fill_null(name.startswith("unnamed")).to_numpy()
    return found


def _totals(table: RawTable) -> int | None:
    """The last row, if it alone begins with "Total"."""
    cells = next((cells for cells in table.columns.values() if cells.null_count < len(cells)), None)
    if cells is None or not is_text(cells):
        return None
    row = int(np.flatnonzero(cells.is_valid().to_numpy())[-1])
    word = cells[row].as_py()
    if not row or word.strip(" :").lower() not in _TOTALS:
        return None
    others = (
        other[row + 1 :].null_count == len(other) - row - 1 for other in table.columns.values()
    )
    return row if all(others) and pc.index(cells, word).as_py() == row else None
