"""Undersamplers that keep a set number of majority rows."""

import warnings

import numpy as np
from imblearn import under_sampling

from imbbench.toolkit import require_choice
from imbbench_methods.samplers.adapt import (
    FloatRows,
    ListsOrigins,
    QuickChecks,
    Rows,
    note,
    shrunk,
    using,
)


class NearMiss(QuickChecks, under_sampling.NearMiss):
    """imbalanced-learn's NearMiss, with neighbour counts that shrink to the data.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(NearMiss().fit_resample(X, y)[1]).tolist()
    [39, 39]
    """

    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> Rows:
        require_choice("version", self.version, (1, 2, 3))
        sizes = dict(zip(*np.unique(y, return_counts=True), strict=True))
        counts = {"n_neighbors": shrunk("n_neighbors", self.n_neighbors, min(sizes.values()))}
        if self.version == 3:
            fewest = min(sizes[label] for label in self.sampling_strategy_)
            counts["n_neighbors_ver3"] = shrunk("n_neighbors_ver3", self.n_neighbors_ver3, fewest)
        with using(self, **counts), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of the samples to be selected")
            X_out, y_out = super()._fit_resample(X, y)
        for label, wanted in self.sampling_strategy_.items():
            if (kept := np.count_nonzero(y_out == label)) < wanted:
                note(f"kept {kept} majority rows where {wanted} were asked for")
        return X_out, y_out


class ClusterCentroids(FloatRows, ListsOrigins, under_sampling.ClusterCentroids):
    """Replaces the majority with k-means centres, or with their nearest rows (`voting="hard"`).

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(ClusterCentroids(random_state=0).fit_resample(X, y)[1]).tolist()
    [39, 39]
    """

    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> Rows:
        X_out, y_out = super()._fit_resample(X, y)
        # The library returns class after class, and those that it leaves alone in their order.
        is_real = ~np.isin(y_out, list(self.sampling_strategy_))
        real = np.flatnonzero(np.isin(y, y_out[is_real]))
        self.sample_indices_ = np.full(len(y_out), -1)
        self.sample_indices_[is_real] = real[y[real].argsort(kind="stable")]
        return X_out, y_out
