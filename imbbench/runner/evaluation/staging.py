"""Hands a data set to the workers through a scratch file, a column at a time.

The planner can then forget the table, and a worker never holds more than its own fold's copy.
"""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset, Fold, Split


def stage(dataset: Dataset, split: Split, path: Path) -> None:
    with path.open("wb") as file:
        # Narrow integers, since every worker holds these beside two copies of its rows.
        y = dataset.y.astype(np.uint8)
        header = replace(dataset, X=pd.DataFrame(), y=y, rows=None, report=())
        header = replace(header, keys={}, clocks={}, baseline=None, schema="")
        folds = [
            replace(fold, train=fold.train.astype(np.uint32), test=fold.test.astype(np.uint32))
            for fold in split.folds
        ]
        pickle.dump((header, folds, split.gap, list(dataset.X.columns)), file, protocol=5)
        for _, column in dataset.X.items():
            categorical = isinstance(column.dtype, pd.CategoricalDtype)
            pickle.dump(column.array if categorical else column.to_numpy(), file, protocol=5)


class StagedFold:
    """One fold of a staged file. `dataset` has every label, group and time, but no columns."""

    dataset: Dataset
    fold: Fold
    gap: float

    def __init__(self, path: Path, position: int) -> None:
        with path.open("rb") as file:
            self.dataset, folds, self.gap, self._names = pickle.load(file)
            self.fold, self._path, self._columns_start = folds[position], path, file.tell()

    def train(self) -> pd.DataFrame:
        return self._read(self.fold.train)

    def test(self) -> pd.DataFrame:
        return self._read(self.fold.test)

    def _read(self, rows: np.ndarray) -> pd.DataFrame:
        with self._path.open("rb") as file:
            file.seek(self._columns_start)
            return pd.DataFrame({name: pickle.load(file)[rows] for name in self._names}, copy=False)
