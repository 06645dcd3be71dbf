"""Neighbour look-ups for the minority rows. No row is its own neighbour."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from imbbench_methods.samplers.adapt import shrunk


def nearest(X: np.ndarray, rows: np.ndarray, k: int) -> np.ndarray:
    """The indices of the `k` nearest other rows of each of `rows`, nearest first."""
    # A tree costs more to build than a few queries save.
    algorithm = "brute" if len(rows) <= 100 else "auto"
    search = NearestNeighbors(n_neighbors=k + 1, algorithm=algorithm).fit(X)
    found = search.kneighbors(X[rows], return_distance=False)
    # Among copies, the row itself may come at any place, or not at all.
    surplus = found == rows[:, None]
    surplus[~surplus.any(axis=1), -1] = True
    return found[~surplus].reshape(len(rows), k)


def partners(minority: np.ndarray, k: int) -> np.ndarray:
    """Each minority row's nearest minority rows, as indices into `minority`."""
    k = shrunk("k_neighbors", k, len(minority) - 1)
    return nearest(minority, np.arange(len(minority)), k)


def minority_neighbours(X: np.ndarray, is_minority: np.ndarray, k: int) -> np.ndarray:
    """For each minority row, which of its nearest rows in the whole table are minority rows."""
    k = shrunk("k_neighbors", k, len(X) - 1)
    return is_minority[nearest(X, np.flatnonzero(is_minority), k)]


def reached_from(sources: np.ndarray, targets: np.ndarray, k: int) -> np.ndarray:
    """Which of `targets` are among the `k` nearest of any of `sources`."""
    search = NearestNeighbors(n_neighbors=k).fit(targets)
    is_reached = np.zeros(len(targets), dtype=bool)
    is_reached[search.kneighbors(sources, return_distance=False)] = True
    return is_reached
