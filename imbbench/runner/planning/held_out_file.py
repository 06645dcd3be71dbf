"""`--test`: joins the held-out file to the table, as one more fold."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from imbbench.data.copies import columns_of, row_ids
from imbbench.data.dataset import Dataset, Fold, Split
from imbbench.data.splits import fold_seed
from imbbench.errors import InputError

# Copies in the test file are remarked on past this share, plus twice the table's own.
TOLERATED_COPIES = 0.01


def joined(table: Dataset, test: Dataset, seed: int) -> tuple[Dataset, Split, tuple[str, ...]]:
    """Both as one data set, the fold that trains on the first, and any cautions."""
    if not np.ptp(test.y):
        raise InputError("the test file has only one class, so no ranking of it can be scored")
    if table.baseline is not None and test.baseline is None:
        raise InputError("the test file lacks the --baseline-column")
    count = len(table.y)

    def both(name: str) -> np.ndarray | None:
        first, second = getattr(table, name), getattr(test, name)
        if first is None:
            return None
        # Only the training rows' groups and times are read.
        return np.concatenate(
            [first, np.zeros(len(test.y), first.dtype) if second is None else second]
        )

    X = pd.DataFrame({name: _stacked(table.X[name], test.X[name]) for name in table.X}, copy=False)
    rows = [np.arange(len(part.y)) if part.rows is None else part.rows for part in (table, test)]
    dataset = replace(
        table,
        X=X,
        y=np.concatenate([table.y, test.y]),
        rows=np.concatenate(rows),
        groups=both("groups"),
        time=both("time"),
        baseline=both("baseline"),
    )
    positions = np.arange(len(X), dtype=np.int32)
    fold = Fold(0, 0, fold_seed(seed, 0, 0), positions[:count], positions[count:])
    return dataset, Split((fold,), "a held-out file", 0), tuple(_cautions(table, test, X))


def _stacked(first: pd.Series, second: pd.Series) -> object:
    if isinstance(first.dtype, pd.CategoricalDtype):
        return union_categoricals([first.array, second.array])
    return np.concatenate([first, second])


def _cautions(table: Dataset, test: Dataset, X: pd.DataFrame) -> list[str]:
    lines, ids = [], row_ids(columns_of(X))
    distinct = ids[: len(table.y)].max() + 1
    copies = int((ids[len(table.y) :] < distinct).sum())
    own = 1 - distinct / len(table.y)
    if copies / len(test.y) > min(TOLERATED_COPIES + 2 * own, (1 + own) / 2):
        lines.append(
            f"{copies:,} of the test file's {len(test.y):,} rows are copies of training rows, "
            "so its scores are too high."
        )
    early = 0
    if table.time is not None and test.time is not None:
        early = int((test.time < table.time.max()).sum())
    if early:
        lines.append(
            f"{early:,} of the test file's rows are earlier than the last training row, so "
            "its scores may be too high."
        )
    return lines
