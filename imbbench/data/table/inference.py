"""Learns a table's schema from its cells and the user's options, and reads the table by it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.copies import row_hashes
from imbbench.data.dataset import Dataset
from imbbench.data.table import screen
from imbbench.data.table.assemble import assemble
from imbbench.data.table.columns import (
    Levels,
    Numbers,
    are_codes,
    learn_levels,
    learn_numbers,
    typed_numbers,
)
from imbbench.data.table.dates import holds_dates
from imbbench.data.table.formats.files import read_whole, reading, table_name
from imbbench.data.table.labels import Labels, check_class_sizes, learn_labels
from imbbench.data.table.names import counted, listed
from imbbench.data.table.options import TableOptions
from imbbench.data.table.raw import Cells, Hints, RawTable, Source, is_numeric, is_plain
from imbbench.data.table.roles import LABEL_NAMES, Roles, assign_roles
from imbbench.data.table.rows import keep_labelled
from imbbench.data.table.schema import TableSchema
from imbbench.data.table.text import BLANKS, Text, read_text, sorted_levels
from imbbench.errors import InputError

_MOST_GUESSED_CLASSES = 20


@dataclass(frozen=True)
class _Finding:
    """What a column could be as a feature, and why it should be none.

    Attributes:
        repeats: It has many names or whole numbers, and some occur more than once.
    """

    feature: Numbers | Levels | None = None
    objection: str = ""
    repeats: bool = False
    notes: tuple[str, ...] = ()


def load(source: Source, options: TableOptions, name: str | None) -> Dataset:
    """Infers a schema from a table and applies it to that table."""
    spelt = [part for text in options.categorical for part in (text, *text.split(","))]
    hints = Hints(options.header, textual=(*spelt, *filter(None, [options.time])))
    with reading(source):
        table = read_whole(source, hints)
        roles = assign_roles(table, options)
        guessed = options.target is None and roles.target != table.target
        rows = keep_labelled(table, roles.target, roles.time)
        labels = _labels(table, roles, options.positive, guessed)
        findings = _examine(table, roles, labels)
        features, notes = _features(findings, roles)
        others = {name: found for name, found in findings.items() if name not in features}
        clocks = tuple(name for name, found in others.items() if found.objection == screen.DATES)
        schema = TableSchema(
            tuple(table.columns),
            tuple(features.values()),
            labels,
            roles.group,
            roles.time,
            roles.amount,
            roles.baseline,
            time_layout=rows.clock.layout if rows.clock else "",
            keys=tuple(name for name in others if others[name].repeats and name not in clocks),
            clocks=clocks,
            allow_synthetic=options.allow_synthetic,
        )
        return assemble(schema, table, rows, name or table_name(source), notes, guessed)


def _labels(table: RawTable, roles: Roles, positive: tuple[str, ...], guessed: bool) -> Labels:
    cells = table.columns[roles.target]
    labels = learn_labels(roles.target, cells, positive, guessed)
    if labels.classes and guessed and _may_be_no_label(table, roles, len(labels.classes)):
        raise InputError(
            f"the last column, {roles.target!r}, has {len(labels.classes)} values and may not be "
            "the label; name the label's column with --target"
        )
    if labels.classes and roles.baseline:
        raise InputError(
            f"--baseline-column scores one class, but column {roles.target!r} has "
            f"{len(labels.classes)}; choose the positive ones with --positive"
        )
    check_class_sizes(labels, labels.read(cells, table.decimal_comma))
    return labels


def _may_be_no_label(table: RawTable, roles: Roles, classes: int) -> bool:
    """Whether only its place speaks for it, while it has many values or a rival has two."""
    if roles.target.lower() in LABEL_NAMES:
        return False
    rivals = (cells for name, cells in table.columns.items() if name not in roles.drop)
    return classes > _MOST_GUESSED_CLASSES or any(
        len(read_text(cells[:1_000]).spellings) <= 2 and len(read_text(cells).spellings) == 2
        for cells in filter(is_plain, rivals)
    )


def _examine(table: RawTable, roles: Roles, labels: Labels) -> dict[str, _Finding]:
    taken = (labels.column, roles.group, roles.time, roles.baseline)
    names = [name for name in table.columns if name not in taken]
    distinct_rows = cache(lambda: _distinct_rows([table.columns[name] for name in names]))
    return {name: _finding(name, table, name in roles.categorical, distinct_rows) for name in names}


def _features(
    findings: dict[str, _Finding], roles: Roles
) -> tuple[dict[str, Numbers | Levels], list[str]]:
    """The features, and lines on the other columns and on what was assumed."""
    features, left_out = {}, defaultdict(list)
    wanted = roles.categorical | roles.keep | {roles.amount}
    for name, found in findings.items():
        if name in roles.drop:
            left_out["as asked"].append(name)
        elif found.feature is None or (found.objection and name not in wanted):
            left_out[found.objection].append(name)
        else:
            features[name] = found.feature
    if roles.amount and not isinstance(features.get(roles.amount), Numbers):
        raise InputError(f"--amount: column {roles.amount!r} does not hold numbers")
    notes = [f"left out {listed(names, 20)}: {reason}" for reason, names in left_out.items()]
    if not features:
        raise InputError("; ".join(["no column is left as a feature", *notes]))
    remarks = [f"{name}: {note}" for name in features for note in findings[name].notes]
    return features, notes + remarks[:20]


def _finding(
    name: str, table: RawTable, categorical: bool, distinct_rows: screen.RowCount
) -> _Finding:
    cells = table.columns[name]
    if not is_plain(cells):
        return _Finding(objection="lists, records or bytes")
    if pa.types.is_dictionary(cells.type):
        return _as_levels(name, read_text(cells, ("",)), distinct_rows, merge=False)
    if categorical:
        return _as_levels(name, read_text(cells, BLANKS), distinct_rows)
    if is_numeric(cells):
        numbers = typed_numbers(name, cells, table.decimal_comma)
        return _as_numbers(numbers, [], table, distinct_rows)
    if pa.types.is_temporal(cells.type):
        return _Finding(objection=screen.DATES)
    text, filled = read_text(cells), len(cells) - cells.null_count
    if not len(text.spellings) and filled in (0, len(cells)):
        return _Finding(objection="empty")
    if are_codes(text, declared_text=table.typed and text.counts.sum() == filled):
        return _as_levels(name, text, distinct_rows)
    if learnt := learn_numbers(name, text, table.decimal_comma):
        return _as_numbers(*learnt, table, distinct_rows)
    if len(text.spellings) and holds_dates(text):
        return _Finding(objection=screen.DATES)
    return _as_levels(name, read_text(cells, BLANKS), distinct_rows)


def _as_numbers(
    numbers: Numbers, notes: list[str], table: RawTable, distinct_rows: screen.RowCount
) -> _Finding:
    cells = table.columns[numbers.name]
    values = numbers.read(cells, table.decimal_comma)[0]
    objection = screen.about_numbers(numbers.name, values, distinct_rows)
    if objection == screen.CODES:
        return _as_levels(numbers.name, read_text(cells), distinct_rows)
    whole = screen.whole_numbers(values)
    repeats = whole is not None and screen.MANY_VALUES <= len(whole) < np.isfinite(values).sum()
    return _Finding(
        None if objection == "empty" else numbers, objection, bool(repeats), tuple(notes)
    )


def _as_levels(
    name: str, text: Text, distinct_rows: screen.RowCount, merge: bool = True
) -> _Finding:
    levels = sorted_levels(text, merge)
    count = len(levels.spellings)
    merged = len(text.spellings) - count
    note = f"merged {counted(merged, 'other spelling')} of its levels, such as in capitals"
    return _Finding(
        learn_levels(name, levels) if count else None,
        screen.about_levels(name, levels, distinct_rows),
        bool(screen.MANY_VALUES <= count < levels.counts.sum()),
        (note,) if merged else (),
    )


def _distinct_rows(columns: list[Cells]) -> int:
    """A lone column cannot tell a copied row from a repeated value, so there all rows count."""
    if len(columns) == 1:
        return len(columns[0])
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)
    for cells in filter(is_plain, columns):
        if not pa.types.is_floating(cells.type):
            cells = pc.dictionary_encode(cells.cast(pa.large_string()).combine_chunks()).indices
        hashes = hashes * np.uint64(31) + row_hashes([cells.to_numpy(zero_copy_only=False)])
    return len(pd.unique(hashes))
