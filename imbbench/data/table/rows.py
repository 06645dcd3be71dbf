"""Picks the rows of a user's table that count."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.copies import columns_of, oversampled_rows, row_ids
from imbbench.data.dataset import Dataset
from imbbench.data.table.names import counted
from imbbench.data.table.raw import Cells, RawTable
from imbbench.data.table.roles import Roles, read_time
from imbbench.data.table.synthetic import synthetic_rows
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


def without_oversampling(dataset: Dataset, keep: bool = False) -> tuple[Dataset, list[str]]:
    """Rows added to balance the classes would raise every score that depends on their ratio."""
    X, y = dataset.X, dataset.y
    ids = row_ids(columns_of(X))
    none = np.zeros(len(y), dtype=bool)
    copied = none if keep or ids.max() + 1 == len(y) else oversampled_rows(X, y)
    made = none if keep else synthetic_rows(X, y) & ~copied
    notes = []
    if copied.any():
        notes.append(
            f"left out {counted(copied.sum(), 'row')} that repeat others of their class: "
            "the table was oversampled, which would inflate the scores"
        )
        # Appended copies make a run too, which may take in the real table's last few rows.
        made &= made.sum() > 10
    if made.any():
        notes.append(
            f"left out {counted(made.sum(), 'row')} that an oversampler such as SMOTE seems to "
            "have made; some may remain and inflate the scores, so prefer the original table"
        )
    if notes:
        notes.append("if those rows are real, --keep-oversampled keeps them")
        kept = np.flatnonzero(~(copied | made))
        per_row = {name: getattr(dataset, name) for name in ("y", "rows", "groups", "time")}
        per_row = {name: values[kept] for name, values in per_row.items() if values is not None}
        dataset = replace(dataset, X=X.take(kept).reset_index(drop=True), **per_row)
        ids = ids[kept]
    copies = len(ids) - len(pd.unique(ids))
    found = f"{counted(copies, 'row')} with an earlier row's features" if copies else "none"
    return dataset, [f"copies: {found}", *notes]
