"""Finds identical rows, and judges whether chance explains them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
    """Whether identical rows must share a fold.

    Under "auto" they must, unless independent columns would already give an identical pair and
    neither class looks as if rows were copied into it.
    """
    if copies != "auto":
        return copies == "together"
    if ids.max() + 1 == len(ids) or _chance_pairs(columns) < 1:
        return True
    return any(
        suspect.exceeds_chance(columns) or suspect.is_oversampled(columns)
        for suspect in _suspects(ids, y)
    )


def oversampled_rows(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Marks the surplus copies in a class that bears clear marks of random oversampling.

    Keeping copies in one fold stops the leak, but not the inflated share of positives, which
    raises precision and every metric built on it. The first of each set of copies is not marked.
    """
    columns = columns_of(X)
    ids = row_ids(columns)
    surplus = np.zeros(len(y), dtype=bool)
    for suspect in _suspects(ids, y):
        if suspect.is_oversampled(columns):
            surplus[suspect.rows] = pd.Index(ids[suspect.rows]).duplicated()
    return surplus


@dataclass(frozen=True, eq=False)
class _Suspect:
    """A class's rows, with how often each distinct row occurs in it and in the other class."""

    rows: np.ndarray
    own: np.ndarray
    other: np.ndarray

    def exceeds_chance(self, columns: Columns) -> bool:
        """Far more identical pairs than independent columns would give within the class."""
        pairs = _pairs(self.own)
        if pairs < 5:
            return False
        # A designed table, which lists each combination once, repeats less than chance would.
        damping = min(1, (_pairs(self.other) + 3) / (_chance_pairs(columns, ~self.rows) + 3))
        # Dependent columns raise natural tables to about 2.5 times the expected count.
        return pairs >= 5 + 3 * damping * _chance_pairs(columns, self.rows)

    def is_oversampled(self, columns: Columns) -> bool:
        """Many rows repeat, unlike in the other class, and in the way that a sampler repeats."""
        repeated, mean = np.mean(self.own > 1), self.own.mean()
        if repeated < 0.2 or not self._repeats_more_than_other():
            return False
        if len(self.own) >= 5 and np.gcd.reduce(self.own) > 1:
            return True
        # Random draws spread over the rows as Poisson counts; natural repeats heap up on a few.
        if repeated < 0.75 * (1 - np.exp(1 - mean)):
            return False
        if self.own.sum() == self.other.sum():
            return True
        even = np.quantile(self.own, 0.25) >= 0.75 * mean - np.sqrt(mean)
        return bool(even) and self.exceeds_chance(columns)

    def _repeats_more_than_other(self) -> bool:
        """Whether its usual count is twice as common as there, and by four standard errors."""
        usual = max(2, np.quantile(self.own, 0.25))
        own, other = self.own >= usual, self.other >= usual
        pooled = np.concatenate([own, other]).mean()
        error = np.sqrt(pooled * (1 - pooled) * (1 / len(own) + 1 / len(other)))
        return bool(own.mean() > max(2 * other.mean(), other.mean() + 4 * error))


def _suspects(ids: np.ndarray, y: np.ndarray) -> Iterator[_Suspect]:
    """The classes that may have been the minority before any rows were copied."""
    counts = [np.bincount(ids[y == label]) for label in (0, 1)]
    counts = [count[count > 0] for count in counts]
    for label in (0, 1):
        own, other = counts[label], counts[1 - label]
        was_smaller = own.sum() <= 1.1 * other.sum() or len(own) <= 1.2 * len(other)
        if len(own) and len(other) and was_smaller:
            yield _Suspect(y == label, own, other)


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
