"""SMOM: SMOTE that avoids directions which cross other classes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import entr
from sklearn.metrics import pairwise_distances_chunked

from imbbench_methods.samplers.generators import PairGenerator
from imbbench_methods.samplers.neighbourhood import nearest, partners
from imbbench_methods.samplers.oversampler import NeighbourOversampler

_CORE_NEIGHBOURS = 8
_CORE_SUPPORT = 5
_SMALLEST_CLUSTER = 10
_CHUNK_MEBIBYTES = 32


def in_dense_cluster(X: np.ndarray, is_minority: np.ndarray) -> np.ndarray:
    """Which minority rows belong to a cluster of linked cores and their minority neighbours."""
    count = int(is_minority.sum())
    if count < _SMALLEST_CLUSTER:
        return np.zeros(count, dtype=bool)
    neighbours = nearest(X, np.flatnonzero(is_minority), _CORE_NEIGHBOURS)
    is_core = is_minority[neighbours].sum(axis=1) >= _CORE_SUPPORT
    cores, places = np.nonzero(is_minority[neighbours] & is_core[:, None])
    members = (np.cumsum(is_minority) - 1)[neighbours[cores, places]]
    # A row that is no core joins the first core that reaches it, and so never bridges two clusters.
    is_link = is_core[members]
    is_link[np.unique(members, return_index=True)[1]] = True
    links = coo_array((is_link[is_link], (cores[is_link], members[is_link])), shape=(count, count))
    clusters = connected_components(links, directed=False)[1]
    return np.bincount(clusters)[clusters] >= _SMALLEST_CLUSTER


def count_in_balls(X: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """How many rows lie in or on each ball whose diameter joins a `start` to its `end`."""
    origin = start.mean(axis=0)
    centres = (start + end) / 2 - origin
    # The two ends lie on the surface, so it is widened by the distances' rounding error.
    reach = ((end - start) ** 2).sum(axis=1) / 4 * (1 + 1e-9) + 1e-12 * (centres**2).sum(axis=1)

    def count(squares: np.ndarray, first: int) -> np.ndarray:
        return np.count_nonzero(squares <= reach[first : first + len(squares), None], axis=1)

    chunks = pairwise_distances_chunked(
        centres, X - origin, reduce_func=count, working_memory=_CHUNK_MEBIBYTES, squared=True
    )
    return np.concatenate(list(chunks))


def _mixture(counts: np.ndarray) -> np.ndarray:
    """The entropy of each column of class counts, from 0 to 1: over the log of the column's sum."""
    totals = counts.sum(axis=0)
    return entr(counts / np.maximum(totals, 1)).sum(axis=0) / np.log(np.maximum(totals, 2))


@dataclass
class SmomGenerator(PairGenerator):
    """Every minority row seeds equally often; outside dense clusters it weighs its partners.

    Attributes:
        labels: Each row's class. By default, all rows outside the minority are of one.
    """

    k_neighbors: int = 12
    labels: np.ndarray | None = None

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        neighbours = partners(self.minority_, self.k_neighbors)
        self._pair_up(neighbours)
        weights = np.ones(neighbours.size)
        is_trapped = ~in_dense_cluster(X, is_minority)[self.seeds_]
        if is_trapped.any():
            ends = [self.minority_[rows[is_trapped]] for rows in (self.seeds_, self.partners_)]
            weights[is_trapped] = self._weights(X, is_minority, *ends)
        totals = np.bincount(self.seeds_, weights)[self.seeds_]
        self.chances_ = weights / totals / len(neighbours)

    def _weights(
        self, X: np.ndarray, is_minority: np.ndarray, start: np.ndarray, end: np.ndarray
    ) -> np.ndarray:
        labels = is_minority if self.labels is None else self.labels
        classes, sizes = np.unique(labels[~is_minority], return_counts=True)
        counts = np.array([count_in_balls(X[labels == label], start, end) for label in classes])
        is_large = (sizes * (len(classes) + 1) >= len(X)) | (len(classes) == 1)
        large, small = counts[is_large], counts[~is_large]
        kin = np.maximum(count_in_balls(self.minority_, start, end), 2)
        crossed = (large.sum(axis=0) + 2 * small.sum(axis=0)) / (6 * kin)
        crossed += 0.1 * _mixture(large) + 0.2 * _mixture(small)
        return np.exp(-crossed) + 0.2 * np.exp(-kin / (counts.sum(axis=0) + kin))


class SMOM(NeighbourOversampler):
    """SMOTE that prefers partners with few rows of other classes between them and the seed.

    After Zhu, Lin and Liu (2017), in our reconstruction. Let the ball between seed and partner hold
    w rows of their class, v of classes of at least the mean size, and u of the other classes. Then
    the partner weighs exp(-(v + 2u) / 6w - (Ev + 2Eu) / 10) + 0.2 exp(-w / (u + v + w)), where E is
    the entropy of those rows' classes over the log of their number. Of two classes, the other
    counts as large. Seeds in dense clusters choose evenly.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(SMOM().fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    def __init__(
        self, *, sampling_strategy: Any = "auto", random_state: Any = None, k_neighbors: int = 12
    ) -> None:
        super().__init__(
            sampling_strategy=sampling_strategy, random_state=random_state, k_neighbors=k_neighbors
        )

    def _generator(self) -> SmomGenerator:
        return SmomGenerator(self.k_neighbors)

    def _fitted(
        self, X: np.ndarray, y: np.ndarray, label: Any, rng: np.random.Generator
    ) -> SmomGenerator:
        return replace(self._generator(), labels=y).fit(X, y == label, rng)
