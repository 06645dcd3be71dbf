"""Hands a data set to the workers through a scratch file, a column at a time.

The planner can then forget the table, and a worker never holds more than its own fold's copy.
"""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from imbbench.data.dataset import Dataset, Fold, Split


@dataclass(frozen=True, eq=False)
class FoldData:
    """`dataset` has every row's label, group and time, but no columns."""

    dataset: Dataset
    fold: Fold
    train: pd.DataFrame
    test: pd.DataFrame


def stage(dataset: Dataset, split: Split, path: Path) -> None:
    with path.open("wb") as file:
        header = replace(dataset, X=pd.DataFrame(), rows=None, report=())
        pickle.dump((header, list(dataset.X.columns), split.folds), file, protocol=5)
        for _, column in dataset.X.items():
            categorical = isinstance(column.dtype, pd.CategoricalDtype)
            pickle.dump(column.array if categorical else column.to_numpy(), file, protocol=5)


def read_fold(path: Path, position: int) -> FoldData:
    train, test = {}, {}
    with path.open("rb") as file:
        dataset, names, folds = pickle.load(file)
        fold = folds[position]
        del folds
        for name in names:
            column = pickle.load(file)
            train[name], test[name] = column[fold.train], column[fold.test]
    return FoldData(dataset, fold, pd.DataFrame(train, copy=False), pd.DataFrame(test, copy=False))
