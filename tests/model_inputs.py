"""Training and test rows for the tests of classifiers, combiners and features."""

from functools import cache

import numpy as np

from imbbench.data.preprocess import Preprocessor
from imbbench.data.splits import make_split
from imbbench_suites import keel


@cache
def keel_fold(name):
    """Training rows, their labels, test rows and their labels, as a run prepares them."""
    dataset = keel.load(name)
    fold = make_split(dataset).folds[0]
    prepare = Preprocessor().fit(dataset.X.iloc[fold.train])
    X, y = prepare.transform(dataset.X), dataset.y.astype(int)
    return X[fold.train], y[fold.train], X[fold.test], y[fold.test]


def awkward_tables():
    """Training sets that have broken other implementations, by name."""
    X = np.random.default_rng(0).normal(size=(60, 3))
    y = (np.arange(60) < 10).astype(int)
    return {
        "a constant column": (np.c_[X, np.full(60, 1e6)], y),
        "only constant columns": (np.zeros((60, 2)), y),
        "mostly one row": (np.where(np.arange(60)[:, None] % 3, 0.0, X), y),
        "one minority row repeated": (np.where(y[:, None], X[0], X), y),
        "two minority rows": (X[8:], y[8:]),
        "one minority row": (X[9:], y[9:]),
        "four rows": (X[8:12], y[8:12]),
        "more columns than rows": (X.T.reshape(6, 30), np.array([1, 1, 0, 0, 0, 0])),
    }
