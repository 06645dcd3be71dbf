"""The rows that an ensemble's members share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbbench_methods.kernels.ranking import RankedColumns, rank_columns, to_columns


@dataclass(frozen=True)
class Table:
    """A matrix and the layouts that trees need of it, each made at most once."""

    X: np.ndarray

    def __len__(self) -> int:
        return len(self.X)

    @cached_property
    def columns(self) -> np.ndarray:
        return to_columns(self.X)

    @cached_property
    def ranked(self) -> RankedColumns:
        return rank_columns(self.columns)

    @cached_property
    def all_rows(self) -> np.ndarray:
        return np.arange(len(self), dtype=np.uint32)

    def take(self, rows: np.ndarray) -> Table:
        return Table(self.X.take(rows, axis=0))


@dataclass(frozen=True)
class Sample:
    """What a member learns from.

    Attributes:
        is_minority: The label of each row of `table`. Inside an ensemble, class 1 is the minority.
        weights: The weight of each row of `table`, or None for equal weights.
        rows: The rows of `table` that take part, perhaps with repeats, or None for all.
        merge_repeats: Repeats count as one heavier row in a tree's limits on node sizes.
    """

    table: Table
    is_minority: np.ndarray
    weights: np.ndarray | None = None
    rows: np.ndarray | None = None
    merge_repeats: bool = False

    def __len__(self) -> int:
        return len(self.table if self.rows is None else self.rows)

    @cached_property
    def minority(self) -> np.ndarray:
        """The minority rows of the whole table."""
        return np.flatnonzero(self.is_minority)

    @cached_property
    def majority(self) -> np.ndarray:
        """The majority rows of the whole table."""
        return np.flatnonzero(~self.is_minority)

    def on(self, *rows: np.ndarray) -> Sample:
        """The same table, with only these rows taking part."""
        return Sample(self.table, self.is_minority, self.weights, np.concatenate(rows))

    def compact(self) -> Sample:
        """The same sample, with a table of only the rows that take part."""
        if self.rows is None:
            return self
        weights = None if self.weights is None else self.weights[self.rows]
        return Sample(self.table.take(self.rows), self.is_minority[self.rows], weights)

    def with_synthetic(self, X: np.ndarray, weight: float = 1.0) -> Sample:
        """The sample followed by the minority rows `X`, each of `weight` if it has weights."""
        if not len(X):
            return self
        real = self.compact()
        weights = real.weights
        return Sample(
            Table(np.concatenate([real.table.X, X])),
            np.concatenate([real.is_minority, np.ones(len(X), bool)]),
            None if weights is None else np.concatenate([weights, np.full(len(X), weight)]),
        )
