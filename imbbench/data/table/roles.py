"""Resolves the options to columns, and reads those that steer the split."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from imbbench.data.table.columns import is_numeric, is_plain, read_column
from imbbench.data.table.dates import read_seconds
from imbbench.data.table.names import find_column
from imbbench.data.table.numbers import read_numbers
from imbbench.data.table.options import TableOptions
from imbbench.data.table.raw import Cells, RawTable
from imbbench.data.table.target import likely_target
from imbbench.data.table.text import read_text, sorted_levels
from imbbench.errors import InputError


@dataclass(frozen=True)
class Roles:
    """The columns that the options name, as the table spells them."""

    target: str
    group: str | None
    time: str | None
    amount: str | None
    drop: frozenset[str]
    categorical: frozenset[str]
    keep: frozenset[str]


def assign_roles(table: RawTable, options: TableOptions) -> Roles:
    def one(option: str) -> str | None:
        wanted = getattr(options, option)
        if wanted is None:
            return None
        name = find_column(wanted, table.columns, f"--{option}")
        if not is_plain(table.columns[name]):
            raise InputError(f"--{option}: column {name!r} holds lists, records or bytes")
        return name

    def several(option: str) -> frozenset[str]:
        wanted = getattr(options, option)
        names: list[str] = []
        for text in map(str, [wanted] if isinstance(wanted, str) else wanted):
            names += [text] if text in table.columns else filter(None, text.split(","))
        return frozenset(find_column(name, table.columns, f"--{option}") for name in names)

    group, time, amount, drop = one("group"), one("time"), one("amount"), several("drop")
    free = [
        name
        for name, cells in table.columns.items()
        if name not in {group, time, amount} | drop
        and cells.null_count < len(cells)
        and is_plain(cells)
    ]
    if options.target is None and not free:
        raise InputError("no column is left to hold the label")
    target = one("target") or likely_target(free)
    roles = Roles(target, group, time, amount, drop, several("categorical"), several("keep"))
    if target in {group, time, amount} | drop:
        raise InputError(f"column {target!r} holds the label, so no other option may name it")
    if amount is not None and amount in {group, time} | drop | roles.categorical:
        raise InputError(f"--amount: column {amount!r} must stay a numeric feature")
    return roles


def read_groups(cells: Cells) -> tuple[np.ndarray, int]:
    """A number for each row's group, and how many rows name none and so stand alone."""
    levels = sorted_levels(read_text(cells), merge=True)
    groups = levels.codes.astype(np.int64)
    alone = groups < 0
    groups[alone] = len(levels.spellings) + np.arange(alone.sum())
    return groups, int(alone.sum())


def read_time(name: str, cells: Cells, decimal_comma: bool) -> np.ndarray:
    """A number for each row that grows with time; NaN where it is missing."""
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("us"), safe=False).cast(pa.int64())
    if is_numeric(cells) or pa.types.is_duration(cells.type):
        return np.asarray(read_column(cells, decimal_comma).values)
    text = read_text(cells)
    if numbers := read_numbers(text, decimal_comma):
        return numbers[0]
    try:
        return read_seconds(text)
    except InputError as error:
        raise InputError(f"--time: in column {name!r}, {error}") from error
