"""Finds the column names and the first data row among the top rows of a sheet or text file."""

from dataclasses import dataclass
from itertools import chain, compress
from statistics import median

import numpy as np

from imbbench.data.table.names import counted, letters, positional_names, unique_names
from imbbench.data.table.numbers import spelt_as_numbers
from imbbench.data.table.raw import Hints
from imbbench.data.table.text import MISSING
from imbbench.errors import InputError

HEAD_ROWS = 300
_TITLE_ROWS = 50


@dataclass(frozen=True)
class Header:
    """The names, how many rows come before the data, and what was skipped or assumed."""

    names: list[str]
    first_data_row: int
    notes: tuple[str, ...]


def find_header(rows: list[list[str]], width: int, hints: Hints) -> Header:
    """Skips titles above the names and units below them."""
    rows = [[cell.strip() for cell in row] for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        raise InputError("the file is empty")
    usual = median(count for count in filled if count)
    wide = (at for at, row in enumerate(rows) if len(row) >= width - 1 and filled[at] > usual / 2)
    known = known_names(rows, hints)
    named = hints.named or any(known)
    top = known.index(max(known)) if any(known) else next(wide, 0)
    data = [row for row in rows[top + 2 :] if len(row) == width and any(row)]
    body = _Body(data, rows[: top + 2], width)
    first_data_row, notes = top + 1, []
    if not any(known) and (not named or body.has_row_like(rows[top])):
        # Rows with many empty cells are still data; a title has one cell.
        while top and filled[top - 1] > 1 and body.has_row_like(rows[top - 1]):
            top -= 1
        if named and top and filled[top - 1] > 1:
            raise _misfit(rows[top - 1], width)
        names, first_data_row = positional_names(width), top
        if named:
            notes.append(f"the first row is data, so the columns are named 1 to {width}")
    else:
        if top + 1 < len(rows) and body.is_headed_by(below := rows[top + 1]):
            first_data_row += 1
            if not any(known) and len(set(below) - {""}) >= len(set(rows[top]) - {""}):
                top += 1
            else:
                notes.append("skipped the row of units or remarks below the column names")
        names = unique_names(body.padded(rows[top]))
    if above := sum(map(bool, filled[:top])):
        notes.append(f"skipped {counted(above, 'row')} above the table")
    return Header(names, first_data_row, tuple(notes))


def known_names(rows: list[list[str]], hints: Hints) -> list[int]:
    """How many of the names that are looked for each row holds."""
    known = set(map(letters, hints.known)) - {""}
    if not known:
        return [0] * len(rows)
    if hints.named:
        return [len(known.intersection(map(letters, row))) for row in rows[:_TITLE_ROWS]]
    # Names such as 1, 2, 3 could be data, unless the first row has them all and repeats none.
    first = [cell.strip() for cell in rows[0]] if rows else []
    return [int(len(set(first)) == len(first) > 2 and known <= set(first))]


def _misfit(names: list[str], width: int) -> InputError:
    return InputError(
        f"the header names {counted(sum(map(bool, names)), 'column')}, but the rows have "
        f"{width} values; a value that holds the separator needs quotes"
    )


class _Body:
    """Rows that are surely data, against which the rows above them are judged."""

    def __init__(self, rows: list[list[str]], above: list[list[str]], width: int) -> None:
        cells = np.array(rows, dtype=object).reshape(len(rows), width)
        # At one go, since compiling the patterns takes far longer than matching them.
        judged = list(set(chain(*above, *rows[:20])))
        self._numbers = set(compress(judged, spelt_as_numbers(judged)))
        self.has_row_names = len(set(cells[:, 0])) == len(rows)
        self.values = [set(column) for column in cells.T]
        numbers, words = self._kinds(cells[:20].ravel().tolist())
        self.numeric = numbers.reshape(-1, width).sum(0) > words.reshape(-1, width).sum(0)

    def has_row_like(self, row: list[str]) -> bool:
        if len(row) != len(self.values):
            return False
        numbers, words = self._kinds(row)
        counting = [cell for cell, number in zip(row, numbers, strict=True) if number]
        positions = [str(at) for at in range(len(counting) + 1)]
        if len(counting) > 2 and counting in (positions[:-1], positions[1:]):
            return False  # Columns named by their positions.
        if (words & self.numeric).any():
            return False
        recurring = self._recurring(row)
        if self.numeric.any():
            return bool(numbers.any() and (recurring.any() or not (words & ~self.numeric).any()))
        return bool(recurring.mean() > 0.5)

    def is_headed_by(self, row: list[str]) -> bool:
        if len(row) != len(self.values):
            return False
        numbers, words = self._kinds(row)
        headed = (words & self.numeric).any() and not (numbers & self.numeric).any()
        return bool(headed and not self._recurring(row).any())

    def padded(self, names: list[str]) -> list[str]:
        """R writes no name above its row names; other tools end only data rows in a separator."""
        width = len(self.values)
        if len(names) >= width and not any(names[width:]):
            return names[:width]
        if len(names) == width - 1 and self.values[-1] <= {""}:
            return [*names, ""]
        if len(names) == width - 1 and self.has_row_names:
            return ["", *names]
        raise _misfit(names, width)

    def _recurring(self, row: list[str]) -> np.ndarray:
        found = [bool(cell) and cell in seen for cell, seen in zip(row, self.values, strict=True)]
        return np.array(found) & ~self.numeric

    def _kinds(self, cells: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Which cells are numbers, and which are words; a missing cell is neither."""
        numbers = np.array([cell in self._numbers for cell in cells], dtype=bool)
        present = np.array([cell.lower() not in MISSING for cell in cells], dtype=bool)
        return numbers, present & ~numbers
