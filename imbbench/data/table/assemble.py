"""Applies a schema to raw cells, which gives features, or a whole data set."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from imbbench.data.dataset import Dataset
from imbbench.data.table.columns import Levels, Numbers
from imbbench.data.table.dates import read_clock
from imbbench.data.table.names import counted, quoted
from imbbench.data.table.raw import Cells, RawTable
from imbbench.data.table.report import describe, odd_cells, suspicions
from imbbench.data.table.rows import Rows
from imbbench.data.table.screen import dates_in
from imbbench.data.table.synthetic import refuse_synthetic
from imbbench.data.table.text import BLANKS, read_text, sorted_levels
from imbbench.errors import InputError

if TYPE_CHECKING:
    from imbbench.data.table.schema import TableSchema

type Tallies = dict[str, Counter[str]]

_FLAGS = Levels("", ("no", "yes", "false", "true"))


def read_features(
    features: Sequence[Numbers | Levels], table: RawTable
) -> tuple[pd.DataFrame, Tallies, Tallies]:
    """Takes the features out of `table`. Also gives the unseen levels and the unreadable cells."""
    columns = {}
    unseen: Tallies = {}
    unreadable: Tallies = {}
    for feature in features:
        values, odd = feature.read(table.columns.pop(feature.name), table.decimal_comma)
        columns[feature.name] = values
        if odd:
            (unseen if isinstance(feature, Levels) else unreadable)[feature.name] = odd
        if len(values) > 1_000_000:
            pa.default_memory_pool().release_unused()
    return pd.DataFrame(columns, copy=False), unseen, unreadable


def assemble(
    schema: TableSchema,
    table: RawTable,
    rows: Rows,
    name: str,
    notes: Sequence[str] = (),
    guessed: bool = False,
) -> Dataset:
    """The data set of a table that was cut down to `rows`. `notes` go into its report."""
    cells, labels = table.columns, schema.labels
    y = labels.read(cells[labels.column], table.decimal_comma)
    lines = [*table.notes, *rows.notes]
    groups = baseline = None
    if schema.group is not None and schema.group in cells:
        groups = _key(cells[schema.group])
        alone = groups < 0
        groups[alone] = groups.max() + 1 + np.arange(alone.sum())
        apart = (
            f"; {counted(int(alone.sum()), 'row')} without one stand alone" if alone.any() else ""
        )
        lines.append(f"groups: {groups.max() + 1:,}, by {schema.group}{apart}")
    if schema.baseline is not None and schema.baseline in cells:
        baseline = _baseline(schema.baseline, table)
        lines.append(f"baseline: the scores in {schema.baseline}")
    keys = {key: _key(cells[key]) for key in schema.keys if key in cells}
    clocks = _clocks([clock for clock in schema.clocks if clock in cells], table)
    X, unseen, unreadable = read_features(schema.features, table)
    cells.clear()
    dataset = Dataset(
        name,
        X,
        y,
        positive=labels.name,
        classes=labels.classes,
        rows=rows.numbers,
        groups=groups,
        time=rows.clock.values if rows.clock else None,
        dated=rows.clock is not None and rows.clock.dated,
        amount=schema.amount,
        keys=keys,
        clocks=clocks,
        baseline=baseline,
        schema=schema.to_json(),
    )
    if not schema.allow_synthetic:
        refuse_synthetic(dataset)
    report = (
        *describe(dataset, labels.column + " (a guess; --target names another)" * guessed),
        *lines,
        *notes,
        *odd_cells(unreadable, "with no number, such as {}, taken as missing"),
        *odd_cells(unseen, "with a level that the first table lacked, such as {}"),
        *suspicions(dataset),
    )
    return replace(dataset, report=report)


def _key(cells: Cells) -> np.ndarray:
    """An integer for each distinct value; -1 where it is missing."""
    return sorted_levels(read_text(cells, BLANKS), merge=True).codes.astype(np.int64)


def _clocks(names: list[str], table: RawTable) -> dict[str, np.ndarray]:
    """The columns that can be put in order without a guess."""
    clocks = {}
    for name in names:
        with suppress(InputError):
            clock = read_clock(table.columns[name], table.decimal_comma, strict=False)
            seconds = clock.values if clock.dated else dates_in(name, clock.values)
            if seconds is not None and not np.isnan(seconds).all():
                clocks[name] = seconds
    return clocks


def _baseline(name: str, table: RawTable) -> np.ndarray:
    """Scores, or yes and no. Filling a gap would make the baseline better or worse than it is."""
    cells = table.columns[name]
    scores = Numbers(name).read(cells, table.decimal_comma)[0]
    if np.isnan(scores).all():
        text = read_text(cells)
        places = _FLAGS.places(text.spellings)
        scores = text.spread(np.where(places < 0, np.nan, places % 2), np.nan)
    if (gaps := np.isnan(scores)).any():
        example = quoted(str(cells[int(gaps.argmax())].as_py() or ""))
        raise InputError(
            f"--baseline-column: column {name!r} has no score in {counted(gaps.sum(), 'row')}, "
            f"such as {example}; every labelled row needs one"
        )
    return scores
