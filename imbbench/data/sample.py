"""A small, weighted sample of a table, coded as numbers, for quick trial models."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Sample:
    """Ascending positions in a table, and how many rows of the table each stands for."""

    rows: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, y: np.ndarray, rows: np.ndarray, size: int, rng: np.random.Generator) -> Self:
        """About `size` of `rows`. Only the larger classes are thinned, all to one size."""
        counts = np.bincount(y[rows])
        ascending = np.sort(counts)
        spare = size - (ascending.cumsum() - ascending)
        level = (spare / np.arange(len(counts), 0, -1)).max()
        chance = np.minimum(1, level / np.maximum(counts, 1))
        kept = rows[rng.random(len(rows)) < chance[y[rows]]]
        return cls(kept, 1 / chance[y[kept]])


def as_numbers(X: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    """These rows as each column's ranks, with gaps lowest; levels rank by their codes."""
    values = np.empty((len(rows), X.shape[1]), dtype=np.float32, order="F")
    for place, (_, column) in enumerate(X.items()):
        part = column.iloc[rows]
        numbers = (part.cat.codes if is_category(column) else part).to_numpy(np.float64)
        # Ranks keep long numbers apart, which single precision would round to one.
        known = np.isfinite(numbers)
        values[:, place] = np.unique(np.where(known, numbers, -np.inf), return_inverse=True)[1]
    return values


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)
