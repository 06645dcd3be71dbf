"""Undersampling that keeps the majority rows where the classes overlap."""

from typing import Any

import numpy as np
from imblearn.under_sampling.base import BaseUnderSampler
from scipy import sparse
from sklearn.metrics import pairwise_distances_argmin_min

from imbbench_methods.kernels.neighbours import NeighbourSearch
from imbbench_methods.samplers.adapt import ListsOrigins, QuickChecks, shrunk, smallest_class


class OverlapUnderSampler(QuickChecks, ListsOrigins, BaseUnderSampler):
    """Keeps the majority rows with the most minority rows among their `n_neighbors` nearest.

    Ties go to the row that is nearer to the minority. A reconstruction: the class-overlap
    undersampling that inspired it was available only as an abstract, without its formula.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(OverlapUnderSampler().fit_resample(X, y)[1]).tolist()
    [39, 39]
    """

    def __init__(self, *, sampling_strategy: Any = "auto", n_neighbors: int = 5) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.n_neighbors = n_neighbors

    def _fit_resample(self, X: Any, y: np.ndarray) -> tuple[Any, np.ndarray]:
        dense = X.toarray() if sparse.issparse(X) else X
        is_minority = y == smallest_class(y)
        k = shrunk("n_neighbors", self.n_neighbors, len(y) - 1)
        rows, neighbours = NeighbourSearch(dense, is_minority).mixed(~is_minority, k)
        overlap = np.zeros(len(y), dtype=int)
        overlap[rows] = is_minority[neighbours].sum(axis=1)
        distance = pairwise_distances_argmin_min(dense, dense[is_minority])[1]
        ranking = np.lexsort((distance, -overlap))
        is_kept = np.ones(len(y), dtype=bool)
        for label, count in self.sampling_strategy_.items():
            is_kept[ranking[y[ranking] == label][count:]] = False
        self.sample_indices_ = np.flatnonzero(is_kept)
        return X[self.sample_indices_], y[self.sample_indices_]
