"""A new sampler in one file: SMOTE that keeps only the rows it makes among the minority."""

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors

import imbbench


class SafeSmote(BaseEstimator):
    """Interpolates between minority neighbours, and drops new rows whose nearest row is not one.

    Args:
        k: Each new row lies between a minority row and one of its k nearest minority rows.
    """

    def __init__(self, k=5, random_state=None):
        self.k = k
        self.random_state = random_state

    def fit_resample(self, X, y):
        random = np.random.default_rng(self.random_state)
        minority, wanted = X[y == 1], int((y == 0).sum() - (y == 1).sum())
        k = min(self.k, len(minority) - 1)
        if k < 1 or wanted < 1:
            return X, y
        neighbours = NearestNeighbors(n_neighbors=k).fit(minority).kneighbors()[1]
        start = random.integers(len(minority), size=wanted)
        end = neighbours[start, random.integers(k, size=wanted)]
        new = minority[start] + random.random((wanted, 1)) * (minority[end] - minority[start])
        nearest = NearestNeighbors(n_neighbors=1).fit(X).kneighbors(new)[1][:, 0]
        new = new[y[nearest] == 1]
        return np.vstack([X, new]), np.append(y, np.ones(len(new), dtype=y.dtype))


@imbbench.hookimpl
def imbbench_register(registry):
    registry.sampler("safe_smote", SafeSmote, summary="SMOTE without the rows among the majority")
