"""Makes a data set of a user's table: picks its rows, then its features, then its positives."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from imbbench.data.copies import row_ids
from imbbench.data.dataset import Dataset
from imbbench.data.table.columns import read_column
from imbbench.data.table.formats.files import read_file, table_name
from imbbench.data.table.formats.frames import read_frame
from imbbench.data.table.names import counted, listed, quoted
from imbbench.data.table.options import TableOptions
from imbbench.data.table.oversampling import without_oversampling
from imbbench.data.table.raw import RawTable
from imbbench.data.table.report import describe_columns, suspicions
from imbbench.data.table.roles import Roles, assign_roles, read_groups, read_time
from imbbench.data.table.rows import at, usable_rows
from imbbench.data.table.screen import is_empty, why_left_out
from imbbench.data.table.target import check_class_sizes, class_level
from imbbench.data.table.text import Text, read_text, sorted_levels
from imbbench.errors import InputError


def load(source: Path | str | pd.DataFrame, options: TableOptions, name: str | None) -> Dataset:
    """An error about a file begins with its path."""
    try:
        if isinstance(source, pd.DataFrame):
            return _assemble(read_frame(source), options, name or "table")
        if not isinstance(source, Path | str):
            raise InputError(f"a table is a path or a DataFrame, not {type(source).__name__}")
        path = Path(source).expanduser()
        try:
            return _assemble(read_file(path, options.header), options, name or table_name(path))
        except InputError as error:
            raise InputError(f"{source}: {error}") from error
    finally:
        pa.default_memory_pool().release_unused()


def _assemble(table: RawTable, options: TableOptions, name: str) -> Dataset:
    roles = assign_roles(table, options)
    rows, row_notes = usable_rows(table, roles)
    cells = table.columns
    labels = sorted_levels(read_text(at(cells.pop(roles.target), rows)), merge=True)
    level = class_level(
        labels, roles.target, next(iter(options.positive), None), guessed=options.target is None
    )
    groups = time = None
    if roles.group:
        groups, alone = read_groups(at(cells[roles.group], rows))
        apart = f"; {counted(alone, 'row')} without one stand alone" if alone else ""
        row_notes.append(f"groups: {groups.max() + 1:,}, by {roles.group}{apart}")
    if roles.time:
        time = read_time(roles.time, at(cells[roles.time], rows), table.decimal_comma)
        row_notes.append(f"time order: by {roles.time}")
    X, column_notes = _features(table, roles, rows)
    y = (labels.codes == level).astype(np.int64)
    dataset, copy_notes = without_oversampling(
        Dataset(name, X, y, rows=rows, groups=groups, time=time, amount=roles.amount),
        options.keep_oversampled or options.allow_synthetic,
    )
    # Only now is it known which class is rarer: oversampling hides it.
    if not options.positive and 2 * dataset.y.sum() > len(dataset.y):
        level, dataset = 1 - level, replace(dataset, y=1 - dataset.y)
    positive = labels.spellings[level].as_py()
    check_class_sizes(dataset.y, positive)
    guess = " (a guess; --target names another)" if options.target is None else ""
    report = (
        f"{counted(len(dataset.y), 'row')}, {counted(X.shape[1], 'feature')}",
        f"label: {roles.target}{guess}; positive: {quoted(positive)}, "
        f"in {counted(dataset.y.sum(), 'row')} ({100 * dataset.y.mean():.3g}%)",
        *describe_columns(dataset.X),
        *copy_notes,
        *table.notes,
        *row_notes,
        *column_notes,
        *suspicions(dataset.X, dataset.y),
    )
    return replace(dataset, positive=positive, report=report)


def _features(table: RawTable, roles: Roles, rows: np.ndarray) -> tuple[pd.DataFrame, list[str]]:
    left_out = defaultdict(list)
    columns, remarks = {}, {}
    for name in list(table.columns):
        cells = table.columns.pop(name)
        if name in roles.drop:
            left_out["as asked"].append(name)
        elif name not in (roles.group, roles.time):
            column = read_column(at(cells, rows), table.decimal_comma, name in roles.categorical)
            if column.values is None or is_empty(column.values):
                left_out[column.unusable or "empty"].append(name)
            else:
                columns[name], remarks[name] = column.values, column.notes
        if len(rows) > 100_000:
            pa.default_memory_pool().release_unused()
    if roles.amount and not isinstance(columns.get(roles.amount), np.ndarray):
        raise InputError(f"--amount: column {roles.amount!r} does not hold numbers")
    arrays = [values.codes if isinstance(values, Text) else values for values in columns.values()]
    distinct_rows = cache(lambda: int(row_ids(arrays).max()) + 1 if len(arrays) > 1 else len(rows))
    features = {}
    for name, values in columns.items():
        wanted = name in roles.categorical or name in roles.keep or name == roles.amount
        if not wanted and (reason := why_left_out(name, values, distinct_rows)):
            left_out[reason].append(name)
        else:
            features[name] = values.categorical() if isinstance(values, Text) else values
    notes = [f"left out {listed(names, 20)}: {reason}" for reason, names in left_out.items()]
    if not features:
        raise InputError("; ".join(["no column is left as a feature", *notes]))
    notes += [f"{name}: {remark}" for name in features for remark in remarks[name]][:20]
    return pd.DataFrame(features, copy=False), notes
