"""The rows that an ensemble and its members learn from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from imbbench_methods.kernels.ranking import Table


@dataclass(frozen=True)
class Sample:
    """What a member learns from.

    Attributes:
        labels: The class of each row of `table`, from 0. Of two classes, 1 is the minority.
        n_classes: How many the ensemble has; a member's rows may lack some.
        weights: The weight of each row of `table`, or None for equal weights.
        rows: The rows of `table` that take part, perhaps with repeats, or None for all.
        merge_repeats: Repeats count as one heavier row in a tree's limits on node sizes.
    """

    table: Table
    labels: np.ndarray
    n_classes: int = 2
    weights: np.ndarray | None = None
    rows: np.ndarray | None = None
    merge_repeats: bool = False

    def __len__(self) -> int:
        return len(self.table if self.rows is None else self.rows)

    @cached_property
    def by_class(self) -> dict[int, np.ndarray]:
        """Each class's rows in the whole table: the minority first, then by size."""
        if self.n_classes == 2:
            order = [1, 0]
        else:
            order = np.bincount(self.labels).argsort(kind="stable").tolist()
        return {label: np.flatnonzero(self.labels == label) for label in order}

    @property
    def minority(self) -> np.ndarray:
        """The smallest class's rows in the whole table."""
        return next(iter(self.by_class.values()))

    @property
    def majority(self) -> np.ndarray:
        """The largest class's rows in the whole table."""
        return next(reversed(self.by_class.values()))

    def on(self, *rows: np.ndarray) -> Sample:
        """The same table, with only these rows taking part."""
        return Sample(self.table, self.labels, self.n_classes, self.weights, np.concatenate(rows))

    def compact(self) -> Sample:
        """The same sample, with a table of only the rows that take part."""
        if self.rows is None:
            return self
        weights = None if self.weights is None else self.weights[self.rows]
        return Sample(self.table.take(self.rows), self.labels[self.rows], self.n_classes, weights)

    def with_synthetic(self, made: Mapping[int, np.ndarray], weight: float = 1.0) -> Sample:
        """The sample followed by each class's made rows, each of `weight` if it has weights."""
        counts = [len(rows) for rows in made.values()]
        if not any(counts):
            return self
        real = self.compact()
        weights = real.weights
        if weights is not None:
            weights = np.concatenate([weights, np.full(sum(counts), weight)])
        return replace(
            real,
            table=Table(np.concatenate([real.table.X, *made.values()])),
            labels=np.concatenate([real.labels, np.repeat(list(made), counts)]),
            weights=weights,
        )
