"""Finds identical rows, and judges whether chance explains them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from imbbench.data.dataset import Copies
from imbbench.data.partition import numbered, units_per_class

type Columns = Sequence[np.ndarray]

# In a tiny table, a few copies are half of a fold by themselves.
_FEWEST_SPREAD = 20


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
    return numbered(row_hashes(columns))


def stay_together(copies: Copies, columns: Columns, ids: np.ndarray, y: np.ndarray) -> bool:
    """Whether identical rows must share a fold.

    Under "auto" they must, unless independent columns would already give an identical pair and no
    class looks as if rows were copied into it.
    """
    if copies != "auto":
        return copies == "together"
    if ids.max() + 1 == len(ids) or _chance_pairs(columns) < 1:
        return True
    return any(
        _exceeds_chance(suspect, other) or _is_oversampled(suspect, other)
        for suspect, other in _suspects(columns, ids, y)
    )


def copy_units(copies: Copies, ids: np.ndarray, y: np.ndarray, folds: int) -> np.ndarray:
    """Numbers the sets of identical rows that share a fold.

    Under "auto", a set that would be over half of a fold is taken apart if it belongs to the class
    with the most distinct rows. It is a usual row, such as an empty form, that any model will have
    seen. Copies in a rarer class always stay together, as recognising them would earn a score.
    """
    huge = np.flatnonzero(np.bincount(ids) > max(_FEWEST_SPREAD, len(ids) / (2 * folds)))
    if copies != "auto" or not len(huge):
        return ids
    common = units_per_class(y, ids).argmax()
    spread = np.isin(ids, [unit for unit in huge if np.mean(y[ids == unit] == common) > 0.5])
    return numbered(np.where(spread, -1 - np.arange(len(ids)), ids))


@dataclass(frozen=True, eq=False)
class _Class:
    """One class's positions in the table, and how often each of its distinct rows occurs."""

    columns: Columns
    rows: np.ndarray
    counts: np.ndarray

    @cached_property
    def chance_pairs(self) -> float:
        return _chance_pairs(self.columns, self.rows)


def _suspects(columns: Columns, ids: np.ndarray, y: np.ndarray) -> Iterator[tuple[_Class, _Class]]:
    """Each class that may have been a minority before any copying, with one to compare it to."""
    members = (np.flatnonzero(y == label) for label in range(y.max() + 1))
    classes = [
        _Class(columns, rows, np.unique(ids[rows], return_counts=True)[1])
        for rows in members
        if len(rows)
    ]
    for own in classes:
        others = (other for other in classes if other is not own)
        other = max(others, key=lambda other: len(other.counts), default=None)
        if other and (
            len(own.rows) <= 1.1 * len(other.rows) or len(own.counts) <= 1.2 * len(other.counts)
        ):
            yield own, other


def _exceeds_chance(own: _Class, other: _Class) -> bool:
    """Whether a class has over three times the identical pairs that independent columns give."""
    pairs = _pairs(own.counts)
    if pairs < 5:
        return False
    # A designed table, which lists each combination once, repeats less than chance would.
    damping = min(1, (_pairs(other.counts) + 3) / (other.chance_pairs + 3))
    # Dependent columns raise natural tables to about 2.5 times the expected count.
    return pairs >= 5 + 3 * damping * own.chance_pairs


def _is_oversampled(own: _Class, other: _Class) -> bool:
    """Whether many rows repeat, unlike in the other class, and in the way that a sampler does."""
    counts = own.counts
    repeated, mean = np.mean(counts > 1), counts.mean()
    if repeated < 0.2 or not _repeats_more(counts, other.counts):
        return False
    if len(counts) >= 5 and np.gcd.reduce(counts) > 1:
        return True
    # Random draws spread over the rows as Poisson counts; natural repeats heap up on a few.
    if repeated < 0.75 * (1 - np.exp(1 - mean)):
        return False
    return len(own.rows) == len(other.rows)


def _repeats_more(counts: np.ndarray, others: np.ndarray) -> bool:
    """Whether the usual count is twice as common as among the others, and by 4 standard errors."""
    usual = max(2, np.quantile(counts, 0.25))
    own, other = counts >= usual, others >= usual
    pooled = np.concatenate([own, other]).mean()
    error = np.sqrt(pooled * (1 - pooled) * (1 / len(own) + 1 / len(other)))
    return bool(own.mean() > max(2 * other.mean(), other.mean() + 4 * error))


def _pairs(counts: np.ndarray) -> int:
    return int(counts @ (counts - 1)) // 2


def _chance_pairs(columns: Columns, rows: np.ndarray | slice = slice(None)) -> float:
    """How many identical pairs independent columns would give, unless that is next to none."""
    count = len(columns[0][rows])
    pairs = count**2 / 2
    for column in columns:
        shares = np.unique(column[rows], return_counts=True)[1] / count
        pairs *= float(shares @ shares)
        if pairs < 1e-3:
            return 0.0
    return pairs


def _level_codes(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes
    return pd.factorize(column)[0]
