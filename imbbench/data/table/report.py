"""Describes a table as it was read, in lines for the user."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from imbbench.data.copies import columns_of, row_ids
from imbbench.data.dataset import Dataset
from imbbench.data.table.names import counted, listed, quoted, words
from imbbench.data.table.screen import MANY_VALUES, whole_numbers

_MOST_CODES = 12
_CODE_WORDS = {"code", "zip", "zipcode", "postcode", "postal", "type", "category", "region"}
# The years 1995 to 2035, as spreadsheets count days.
_RECENT_DAYS = (34_700, 49_700)


def describe(dataset: Dataset, label: str) -> list[str]:
    """Its size, classes, columns, gaps and copies."""
    X, y = dataset.X, dataset.y
    if dataset.classes:
        sizes = zip(dataset.classes, np.bincount(y, minlength=dataset.n_classes), strict=True)
        shown = listed([f"{quoted(name)} ({size:,})" for name, size in sizes], 20)
        classes = f"{dataset.n_classes} classes: {shown}"
    else:
        share = f"{counted(y.sum(), 'row')} ({100 * y.mean():.3g}%)"
        classes = f"positive: {quoted(dataset.positive)}, in {share}"
    copies = len(y) - 1 - row_ids(columns_of(X)).max()
    found = f"{counted(copies, 'row')} with an earlier row's features" if copies else "none"
    size = f"{counted(len(y), 'row')}, {counted(X.shape[1], 'feature')}"
    return [size, f"label: {label}; {classes}", *_columns(X), f"copies: {found}"]


def odd_cells(tallies: Mapping[str, Counter[str]], remark: str) -> list[str]:
    """A line for each column. `remark` has a {} for some examples."""
    return [
        f"{name}: {counted(tally.total(), 'cell')} "
        + remark.format(listed([quoted(cell) for cell, _ in tally.most_common(3)]))
        for name, tally in list(tallies.items())[:20]
    ]


def suspicions(dataset: Dataset) -> list[str]:
    """What was taken at face value, and may deserve another reading."""
    codes, days = [], []
    for name, column in dataset.X.items():
        distinct = whole_numbers(column.to_numpy()) if column.dtype == np.float64 else None
        if distinct is None or np.isin(distinct, (0, 1)).all():
            continue
        if len(distinct) <= min(_MOST_CODES, len(column) / 5) or _CODE_WORDS & set(words(name)):
            codes.append(name)
        elif len(distinct) >= MANY_VALUES and (distinct.clip(*_RECENT_DAYS) == distinct).all():
            days.append(name)
    sizes = np.bincount(dataset.y, minlength=dataset.n_classes)
    lone = [quoted(name) for name, size in zip(dataset.classes, sizes, strict=False) if size == 1]
    remarks = (
        (
            codes,
            "whole numbers that may be category codes in {}; "
            "name those without an order with --categorical",
        ),
        (days, "whole numbers that may be a spreadsheet's dates in {}; see --time and --drop"),
        (lone, "a class of one row, which may be a slip: {}; --positive makes two classes"),
    )
    lines = [f"check: {remark.format(listed(names, 20))}" for names, remark in remarks if names]
    if sizes.min() == sizes.max():
        lines.append(
            "check: the classes are exactly balanced; if the table was resampled to make them "
            "so, its scores are higher than the original's"
        )
    return lines


def _columns(X: pd.DataFrame) -> list[str]:
    numeric, categorical, gaps = [], [], {}
    for name, column in X.items():
        if column.dtype == np.float64:
            numeric.append(name)
        else:
            categorical.append(f"{name} ({len(column.cat.categories):,} levels)")
        if missing := column.isna().sum():
            gaps[name] = missing
    lines = [
        f"{kind} ({len(names):,}): {listed(names)}"
        for kind, names in (("numeric columns", numeric), ("categorical columns", categorical))
        if names
    ]
    where = listed([f"{name} ({count:,})" for name, count in gaps.items()], 20)
    return [*lines, f"missing cells: {f'{sum(gaps.values()):,}, in {where}' if gaps else 'none'}"]
