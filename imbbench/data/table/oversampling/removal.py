"""Leaves out the rows that an oversampler added to a table before it was saved.

Left in, they put relatives of test rows in the training folds, and raise every score that depends
on the share of positives.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench.data.copies import columns_of, oversampled_rows, row_ids
from imbbench.data.dataset import Dataset
from imbbench.data.table.names import counted
from imbbench.data.table.oversampling.appended import appended_rows
from imbbench.data.table.oversampling.evidence import chance_of_excess, repeats_in_class
from imbbench.data.table.oversampling.interpolated import (
    fractional_rows,
    interpolated_rows,
    may_hide_smote,
)
from imbbench.errors import InputError

_FEWEST_REFUSED = 100


def without_oversampling(dataset: Dataset, keep: bool = False) -> tuple[Dataset, list[str]]:
    X, y = dataset.X, dataset.y
    ids = row_ids(columns_of(X))
    added = np.zeros(len(y), dtype=bool) if keep else _added_rows(X, y, ids)
    if not keep and _stays_balanced(y, added) and may_hide_smote(X, y, ids):
        raise InputError(
            "the table seems to be oversampled: its classes are equal in size and one repeats far "
            "more rows, but its columns are too coarse to tell which were added. Give the table "
            "from before resampling, or --keep-oversampled if every row is real"
        )
    notes = []
    if added.any():
        are_copies = np.isin(ids[added], ids[~added]).all()
        notes += [
            f"left out {counted(added.sum(), 'row')} that repeat others of their class: "
            "the table was oversampled, which would inflate the scores"
            if are_copies
            else f"left out {counted(added.sum(), 'row')} that an oversampler such as SMOTE seems "
            "to have made; some may remain, or real ones be lost, so prefer the original table",
            "if those rows are real, --keep-oversampled keeps them",
        ]
        kept = np.flatnonzero(~added)
        per_row = {name: getattr(dataset, name) for name in ("y", "rows", "groups", "time")}
        per_row = {name: values[kept] for name, values in per_row.items() if values is not None}
        dataset = replace(dataset, X=X.take(kept).reset_index(drop=True), **per_row)
        ids = ids[kept]
    elif 2 * y.sum() == len(y) and not keep:
        notes.append(
            "the classes are exactly equal in size; if the table was resampled, its scores are "
            "higher than the original's, so prefer that"
        )
    copies = len(ids) - len(pd.unique(ids))
    found = f"{counted(copies, 'row')} with an earlier row's features" if copies else "none"
    return dataset, [f"copies: {found}", *notes]


def _stays_balanced(y: np.ndarray, added: np.ndarray) -> bool:
    """Whether the classes are about equal, and the rows found to be added hardly explain that."""
    return bool(len(y) >= _FEWEST_REFUSED and abs(y.mean() - 0.5) <= 0.02 and added.mean() < 0.15)


@np.errstate(over="ignore", invalid="ignore")
def _added_rows(X: pd.DataFrame, y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """By the surest sign that there is: their place, their geometry, or their repeats."""
    for find in (appended_rows, interpolated_rows, fractional_rows):
        if (added := find(X, y, ids)).any():
            return added
    if ids.max() + 1 == len(y) or (added := oversampled_rows(X, y)).any():
        return added
    return _few_copies(y, ids)


def _few_copies(y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Slight oversampling: many minority rows occur twice or thrice, and hardly any other row."""
    minority = y == (y.mean() <= 0.5)
    own, other = (np.unique(ids[rows], return_counts=True)[1] for rows in (minority, ~minority))
    is_slight = np.mean(own > 1) >= 0.15 and np.mean(own > 3) <= 0.05
    is_alone = is_slight and np.mean(other > 1) <= np.mean(own > 1) / 5
    if not (is_alone and chance_of_excess(own > 1, other > 1) < 1e-3):
        return np.zeros(len(y), dtype=bool)
    return minority & repeats_in_class(y, ids)
