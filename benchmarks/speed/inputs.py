"""The preprocessed folds that the speed benchmarks run on."""

from collections.abc import Iterator

import numpy as np

from imbbench import Dataset
from imbbench.data.preprocess import Preprocessor
from imbbench.data.splits import make_split
from imbbench_suites import keel, large

Fold = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def keel_folds(
    every: int = 1,
) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """(name, X_train, y_train, X_test, y_test) for the first fold of every n-th KEEL set."""
    for name in list(keel.NAMES)[::every]:
        yield name, *_first_fold(keel.load(name))


def card_fold() -> Fold:
    """X_train, y_train, X_test and y_test for the first fold of the card fraud data."""
    return _first_fold(large.creditcard())


def _first_fold(dataset: Dataset) -> Fold:
    fold = make_split(dataset).folds[0]
    train, test = dataset.X.iloc[fold.train], dataset.X.iloc[fold.test]
    preprocessor = Preprocessor().fit(train)
    y = dataset.y.astype(int)
    return preprocessor.transform(train), y[fold.train], preprocessor.transform(test), y[fold.test]
