"""SMOM: SMOTE that avoids directions which cross the majority."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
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


@dataclass
class SmomGenerator(PairGenerator):
    """Every minority row seeds equally often; outside dense clusters it weighs its partners."""

    k_neighbors: int = 12

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        neighbours = partners(self.minority_, self.k_neighbors)
        self._pair_up(neighbours)
        weights = np.ones(neighbours.size)
        is_trapped = ~in_dense_cluster(X, is_minority)[self.seeds_]
        if is_trapped.any():
            ends = [self.minority_[rows[is_trapped]] for rows in (self.seeds_, self.partners_)]
            others = count_in_balls(X[~is_minority], *ends)
            kin = np.maximum(count_in_balls(self.minority_, *ends), 2)
            weights[is_trapped] = np.exp(-others / (6 * kin)) + 0.2 * np.exp(-kin / (others + kin))
        totals = np.bincount(self.seeds_, weights)[self.seeds_]
        self.chances_ = weights / totals / len(neighbours)


class SMOM(NeighbourOversampler):
    """SMOTE that prefers partners with few majority rows between them and the seed.

    Zhu, Lin and Liu (2017) define it for many classes; the weights for two are our reconstruction.
    With v majority and w minority rows in the ball between seed and partner, both included, the
    partner weighs exp(-v / 6w) + 0.2 exp(-w / (v + w)). Seeds in dense clusters choose evenly.
    """

    def __init__(
        self, *, sampling_strategy: Any = "auto", random_state: Any = None, k_neighbors: int = 12
    ) -> None:
        super().__init__(
            sampling_strategy=sampling_strategy, random_state=random_state, k_neighbors=k_neighbors
        )

    def _generator(self) -> SmomGenerator:
        return SmomGenerator(self.k_neighbors)
