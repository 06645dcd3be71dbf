"""An exact test for whether a row has another class among its k nearest neighbours.

Most rows do not, and showing that is far cheaper than finding their neighbours:

1. The row's own leaf gives k rows of its class, and so a radius that holds its k nearest.
2. The other classes' leaves that reach into that radius are searched. Most rows end here.
3. If another class got into the list, the row's own class is searched, nearest leaves first,
   until it has pushed the others out. If it never does, the list is the exact k nearest.

Distances are Euclidean, no row is its own neighbour, and of two equally near rows the earlier wins.
"""

import numpy as np

from imbbench_methods.kernels.neighbour_leaves import cut_into_leaves
from imbbench_methods.kernels.neighbour_scan import SAFELY_BELOW, measure_leaves, scan


class NeighbourSearch:
    """A labelled table, prepared for the test. It takes about 1.5 times the table's memory.

    Args:
        among: Only the first `among` rows can be neighbours; by default all can.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, among: int | None = None) -> None:
        self._among = len(X) if among is None else among
        self._labels = np.searchsorted(np.unique(y), y)
        self._leaves = cut_into_leaves(X, 2 * self._labels + (np.arange(len(X)) >= self._among))
        measure_leaves(self._leaves)
        first_rows = self._leaves.rows[self._leaves.starts[:-1]]
        self._leaf_labels = self._labels[first_rows]
        self._is_searched = first_rows < self._among
        self._low, self._high = self._leaves.low.T.copy(), self._leaves.high.T.copy()

    def mixed(self, wanted: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the mask `wanted` that have another class among their `k` nearest.

        Returns:
            Those rows, ascending, and the `k` nearest rows of each, nearest first.
        """
        rows, _, neighbours = self.lists(wanted, k)
        found = np.flatnonzero((self._labels[neighbours] != self._labels[rows, None]).any(axis=1))
        found = found[np.argsort(rows[found])]
        return rows[found], neighbours[found]

    def lists(self, wanted: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows of the mask `wanted`, in any order, with the distances and rows of `k` others.

        Those are a row's nearest, unless its nearest are all of its own class.
        """
        if not 0 < k < self._among:
            raise ValueError(f"{self._among} rows cannot each have {k} neighbours")
        leaves = self._leaves
        positions = np.flatnonzero(wanted[leaves.rows])
        distances = np.full((len(positions), k), np.inf)
        neighbours = np.full((len(positions), k), -1)
        bounds = np.searchsorted(positions, leaves.starts)
        for leaf in np.flatnonzero(np.diff(bounds)).tolist():
            part = slice(bounds[leaf], bounds[leaf + 1])
            self._search_from(leaf, positions[part], distances[part], neighbours[part])
        return leaves.rows[positions], np.sqrt(distances) / leaves.scale, neighbours

    def _search_from(
        self, leaf: int, queries: np.ndarray, distances: np.ndarray, neighbours: np.ndarray
    ) -> None:
        leaves = self._leaves

        def search(targets: np.ndarray, only_mixed: bool = False) -> None:
            if len(targets):
                scan(leaves, self._labels, queries, targets, distances, neighbours, only_mixed)

        def nearest_first(targets: np.ndarray) -> np.ndarray:
            apart = leaves.centres[targets] - leaves.centres[leaf]
            return targets[np.vecdot(apart, apart).argsort(kind="stable")]

        is_kin = self._leaf_labels == self._leaf_labels[leaf]
        pending = self._is_searched.copy()
        if pending[leaf]:
            home = np.array([leaf])
        else:
            home = nearest_first(np.flatnonzero(pending & is_kin))[:1]
        search(home)
        pending[home] = False
        low, high = leaves.low[leaf, :, None], leaves.high[leaf, :, None]
        gaps = np.maximum(np.maximum(self._low - high, low - self._high), 0)
        pending &= (gaps * gaps).sum(axis=0) * SAFELY_BELOW <= distances[:, -1].max()
        in_reach = nearest_first(pending.nonzero()[0])
        search(in_reach[~is_kin[in_reach]])
        search(in_reach[is_kin[in_reach]], only_mixed=True)


def nearest_rows(X: np.ndarray, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances, to about 11 digits, and the positions of each query's `k` nearest in `X`."""
    is_query = np.arange(len(X) + len(queries)) >= len(X)
    search = NeighbourSearch(np.concatenate([X, queries]), is_query, among=len(X))
    rows, distances, neighbours = search.lists(is_query, k)
    order = rows.argsort()
    return distances[order], neighbours[order]


def count_votes(X: np.ndarray, marked: np.ndarray, queries: np.ndarray, k: int) -> np.ndarray:
    """How many of each query's `k` nearest rows of `X` are in the mask `marked`."""
    usual = 2 * np.count_nonzero(marked) > len(marked)
    labels = np.concatenate([marked, np.full(len(queries), usual)])
    search = NeighbourSearch(np.concatenate([X, queries]), labels, among=len(X))
    rows, neighbours = search.mixed(np.arange(len(labels)) >= len(X), k)
    votes = np.full(len(queries), k * usual)
    votes[rows - len(X)] = marked[neighbours].sum(axis=1)
    return votes
