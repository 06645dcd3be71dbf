"""Undersamplers that keep a set number of majority rows."""

import warnings

import numpy as np
from imblearn import under_sampling

from imbbench_methods.checks import require_choice
from imbbench_methods.samplers.adapt import FloatRows, note, shrunk, using


class NearMiss(under_sampling.NearMiss):
    """imbalanced-learn's NearMiss, with neighbour counts that shrink to the data."""

    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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


class ClusterCentroids(FloatRows, under_sampling.ClusterCentroids):
    """Replaces the majority with k-means centres, or with their nearest rows (`voting="hard"`)."""
