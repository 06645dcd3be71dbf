"""Finds identical rows, and judges whether chance explains them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from imbbench.data.dataset import Copies

Columns = Sequence[np.ndarray]


def columns_of(X: pd.DataFrame) -> list[np.ndarray]:
    """A table's columns as arrays of numbers, with codes for levels; floats are not copied."""
    return [
        column.to_numpy() if column.dtype == np.float64 else _level_codes(column)
        for _, column in X.items()
    ]


def row_hashes(columns: Columns) -> np.ndarray:
    """A 64-bit hash of each row's values; 0 equals -0, and all missing values are equal."""
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        values = np.add(column, 0.0, dtype=np.float64)
        values[~np.isfinite(values)] = np.nan
        hashes ^= values.view(np.uint64)
        # SplitMix64's mixing steps.
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            hashes ^= hashes >> np.uint64(shift)
            hashes *= np.uint64(factor)
        hashes ^= hashes >> np.uint64(31)
    return hashes


def row_ids(columns: Columns) -> np.ndarray:
    """Numbers the distinct rows from 0, in order of first appearance."""
    return pd.factorize(row_hashes(columns))[0]


def stay_together(copies: Copies, columns: Columns, ids: np.ndarray, y: np.ndarray) -> bool:
    """Whether identical rows must share a fold."""
    if copies != "auto":
        return copies == "together"
    if ids.max() + 1 == len(ids):
        return True
    return _chance_pairs(columns) < 1


def oversampled_rows(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Marks the surplus copies in a table that bears clear marks of random oversampling."""
    columns = columns_of(X)
    ids = row_ids(columns)
    surplus = np.zeros(len(y), dtype=bool)
    for label in (0, 1):
        rows = np.flatnonzero(y == label)
        own, other = np.bincount(ids[rows]), np.bincount(ids[y != label])
        repeated = [(counts > 1).sum() / max(1, (counts > 0).sum()) for counts in (own, other)]
        if repeated[0] > 0.6 and repeated[1] < 0.1:
            surplus[rows] = pd.Series(ids[rows]).duplicated()
    return surplus


def _chance_pairs(columns: Columns, rows: np.ndarray | slice = slice(None)) -> float:
    """How many identical pairs independent columns would give among these rows."""
    count = len(columns[0][rows])
    pairs = count**2 / 2
    for column in columns:
        shares = np.unique(column[rows], return_counts=True)[1] / count
        pairs *= float(shares @ shares)
        if pairs < 1e-3:
            break
    return pairs


def _level_codes(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes
    return pd.factorize(column)[0]
