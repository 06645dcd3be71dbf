"""Mahalanobis distance oversampling."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from imbbench.toolkit import require_count
from imbbench_methods.samplers.generators import Barren, RowGenerator
from imbbench_methods.samplers.neighbourhood import minority_neighbours
from imbbench_methods.samplers.oversampler import NeighbourOversampler

# Axes this much shorter than the longest are rounding error, not spread.
_NULL_AXIS = 1e-8


@dataclass
class MdoGenerator(RowGenerator):
    """Points on the seeds' ellipsoids of equal Mahalanobis distance."""

    k_neighbors: int = 5
    min_support: int = 2

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        require_count("min_support", self.min_support)
        support = minority_neighbours(X, is_minority, self.k_neighbors).sum(axis=1)
        is_seed = support >= self.min_support
        seeds = self.minority_[is_seed]
        if len(seeds) < 2:
            raise Barren(
                f"fewer than two minority rows have {self.min_support} minority neighbours"
            )
        self.chances_ = support[is_seed] / support[is_seed].sum()
        # Measured from one seed, a constant column is exactly zero and stays constant.
        offsets = seeds - seeds[0]
        self.centre_ = seeds[0] + offsets.mean(axis=0)
        whitened, lengths, axes = np.linalg.svd(offsets - offsets.mean(axis=0), full_matrices=False)
        is_real = lengths > _NULL_AXIS * lengths[0]
        self.radii_ = np.linalg.norm(whitened[:, is_real], axis=1)
        self.axes_ = lengths[is_real, None] * axes[is_real] * offsets.any(axis=0)

    def _draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        directions = rng.standard_normal((count, len(self.axes_)))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        radii = rng.choice(self.radii_, (count, 1), p=self.chances_)
        return self.centre_ + (radii * directions) @ self.axes_


class MDO(NeighbourOversampler):
    """New rows at a seed's Mahalanobis distance from the seeds' mean, in a random direction.

    Abdi and Hashemi (2016). Seeds are the minority rows with at least `min_support` minority rows
    among their `k_neighbors` nearest, drawn in proportion to that count.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(MDO().fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
        min_support: int = 2,
    ) -> None:
        super().__init__(
            sampling_strategy=sampling_strategy, random_state=random_state, k_neighbors=k_neighbors
        )
        self.min_support = min_support

    def _generator(self) -> MdoGenerator:
        return MdoGenerator(self.k_neighbors, self.min_support)
