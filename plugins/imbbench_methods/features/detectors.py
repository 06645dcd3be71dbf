"""Unsupervised anomaly detectors for standardised columns; a higher score is more unusual.

They have pyod's interface: `fit(X)` sets `decision_scores_`, and `decision_function` scores new
rows. Heavy-tailed scores are given as log(1 + score).
"""

import warnings
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.neighbors import LocalOutlierFactor
from sklearn.utils import check_random_state

from imbbench.toolkit import Adaptation, row_hashes
from imbbench_methods.features.mcd import robust_gaussian

# A component with less than this share of the first one's variance is rounding noise.
_NULL_VARIANCE = 1e-9
# Below either of these, scikit-learn's neighbour search is done before ours has compiled.
_MANY_PAIRS, _MANY_COLUMNS = 200_000_000, 8
# Two distances this close may be equal but for rounding.
_TIE = 1e-9


class _Detector(BaseEstimator, ABC):
    @abstractmethod
    def _learn(self, X: np.ndarray) -> None: ...

    @abstractmethod
    def decision_function(self, X: np.ndarray) -> np.ndarray: ...

    def fit(self, X: np.ndarray) -> Self:
        self._learn(X)
        self.decision_scores_ = self.decision_function(X)
        return self


class PCADetector(_Detector):
    """The sum of squared projections, each over its component's variance (Shyu et al. 2003)."""

    def _learn(self, X: np.ndarray) -> None:
        self.mean_, self.axes_ = _whitening(X)

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        whitened = (X - self.mean_) @ self.axes_
        return np.log1p(np.einsum("ij,ij->i", whitened, whitened))


class MCDDetector(PCADetector):
    """The squared distance under the minimum covariance determinant (Hardin and Rocke 2004)."""

    def __init__(self, max_samples: int = 20_000, random_state: Any = None) -> None:
        self.max_samples = max_samples
        self.random_state = random_state

    def _learn(self, X: np.ndarray) -> None:
        rng = check_random_state(self.random_state)
        rows = X[_distinct_sample(row_hashes(list(X.T)), self.max_samples, rng)]
        mean, axes = _whitening(rows)
        whitened = (rows - mean) @ axes
        core = robust_gaussian(whitened, rng)
        self.mean_ = mean + core.mean @ np.linalg.pinv(axes)
        self.axes_ = axes @ core.axes


class HBOSDetector(_Detector):
    """The sum over columns of how much rarer a value's bin is than the fullest bin, in logs.

    After Goldstein and Dengel (2012). Bins are equally wide and hold counts, so units do not
    matter. Any value outside the training range counts as lying in an empty bin.
    """

    def __init__(self, n_bins: int = 10) -> None:
        self.n_bins = n_bins

    def _learn(self, X: np.ndarray) -> None:
        self.low_, self.high_ = X.min(axis=0), X.max(axis=0)
        self.rarity_ = []
        for column in range(X.shape[1]):
            counts = 1 + np.bincount(self._bins(X, column), minlength=self.n_bins + 1)
            self.rarity_.append(np.log(counts.max() / counts))

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        scores = np.zeros(len(X))
        for column, rarity in enumerate(self.rarity_):
            scores += rarity[self._bins(X, column)]
        return scores

    def _bins(self, X: np.ndarray, column: int) -> np.ndarray:
        """One rule for counting and look-up; the bin after the last is for values out of range."""
        values, low, high = X[:, column], self.low_[column], self.high_[column]
        # The nudge keeps a value on an edge in the upper bin, however scaling has rounded it.
        places = (values - low) / (high - low) * self.n_bins + 1e-9
        bins = np.clip(places, 0, self.n_bins - 1).astype(np.intp)
        return np.where((values < low) | (values > high), self.n_bins, bins)


class _PrunedLOF(LocalOutlierFactor):
    """`LocalOutlierFactor` on a faster exact search for long tables, with the same neighbours."""

    def fit(self, X: np.ndarray, y: None = None) -> Self:
        self.references_ = X
        return super().fit(X)

    def kneighbors(self, X: np.ndarray | None = None, n_neighbors: int = 20) -> Any:
        known, k = self.references_, n_neighbors
        is_long = X is not None and len(X) * len(known) >= _MANY_PAIRS and len(known) > k + 1
        if X is None or not is_long or known.shape[1] < _MANY_COLUMNS:
            return super().kneighbors(X, k)
        from imbbench_methods.kernels.neighbours import nearest_rows

        distances, neighbours = nearest_rows(known, X, k + 1)
        # Where the last neighbour ties with the next, the library's own search chooses.
        tied = distances[:, k] <= distances[:, k - 1] * (1 + _TIE)
        if tied.any():
            distances[tied, :k], neighbours[tied, :k] = super().kneighbors(X[tied], k)
        return distances[:, :k], neighbours[:, :k]


class LOFDetector(_Detector):
    """scikit-learn's local outlier factor (Breunig et al. 2000), among distinct rows.

    Copies would make densities infinite. A row that is one of the reference rows is never its own
    neighbour, whether it is scored in training or later.
    """

    def __init__(
        self, n_neighbors: int = 20, max_samples: int = 20_000, random_state: Any = None
    ) -> None:
        self.n_neighbors = n_neighbors
        self.max_samples = max_samples
        self.random_state = random_state

    def _learn(self, X: np.ndarray) -> None:
        hashes = row_hashes(list(X.T))
        kept = _distinct_sample(hashes, self.max_samples, check_random_state(self.random_state))
        k = min(self.n_neighbors, len(kept) - 1)
        if k < self.n_neighbors:
            message = f"LOF uses {k} neighbours, not {self.n_neighbors}: too few distinct rows"
            warnings.warn(message, Adaptation, stacklevel=2)
        self.hashes_ = hashes[kept]
        self.lof_ = _PrunedLOF(k, novelty=True).fit(X[kept])

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        places = pd.Index(self.hashes_).get_indexer(row_hashes(list(X.T)))
        factors = -self.lof_.negative_outlier_factor_[places]
        if (new := places < 0).any():
            factors[new] = -self.lof_.score_samples(X[new])
        return np.log1p(factors)


def _whitening(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and axes that give unit variance along each component that has any."""
    pca = PCA(svd_solver="covariance_eigh" if len(X) > X.shape[1] else "full").fit(X)
    kept = pca.explained_variance_ > _NULL_VARIANCE * pca.explained_variance_[0]
    return pca.mean_, pca.components_[kept].T / np.sqrt(pca.explained_variance_[kept])


def _distinct_sample(hashes: np.ndarray, limit: int, rng: np.random.RandomState) -> np.ndarray:
    """The positions of up to `limit` distinct rows."""
    distinct = np.flatnonzero(~pd.Index(hashes).duplicated())
    return distinct if len(distinct) <= limit else rng.choice(distinct, limit, replace=False)
