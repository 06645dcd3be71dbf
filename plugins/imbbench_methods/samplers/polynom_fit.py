"""Polynomial-fit SMOTE: evenly spaced rows along the edges of a graph over the minority."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from imbbench.toolkit import require_choice
from imbbench_methods.samplers.generators import RowGenerator, interpolate
from imbbench_methods.samplers.oversampler import Oversampler


def spread_over(edges: int, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """For each of `count` points, its edge and its share of the way along it."""
    used = rng.choice(edges, min(edges, count), replace=False)
    place, slot = np.divmod(np.arange(count), len(used))
    return used[slot], (place + 1) / (np.bincount(slot)[slot] + 1)


@dataclass
class TopologyGenerator(RowGenerator):
    topology: str = "star"

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        require_choice("topology", self.topology, ("star", "bus", "mesh"))

    def _draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        rows, size = self.minority_, len(self.minority_)
        edges = {"star": size, "bus": size - 1, "mesh": size * (size - 1) // 2}[self.topology]
        edge, gap = spread_over(edges, count, rng)
        # Edge e joins row e % size to the row e // size + 1 further on: no list of all pairs.
        stride, start = np.divmod(edge, size)
        if self.topology == "star":
            end = np.tile(rows.mean(axis=0).clip(rows.min(axis=0), rows.max(axis=0)), (count, 1))
        else:
            end = rows[(start + stride + 1) % size]
        return interpolate(rows[start], end, gap)


class PolynomFitSMOTE(Oversampler):
    """Places new rows at even steps along straight lines through the minority.

    Gazzah and Essoukri Ben Amara (2008). Where the count does not divide, lines chosen at random
    take one row more.

    Args:
        topology: `"star"` joins each minority row to their mean, `"bus"` each to the next in the
            table, and `"mesh"` each to every other.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(PolynomFitSMOTE().fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    def __init__(
        self, *, sampling_strategy: Any = "auto", random_state: Any = None, topology: str = "star"
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.random_state = random_state
        self.topology = topology

    def _generator(self) -> TopologyGenerator:
        return TopologyGenerator(self.topology)
