"""ProWSyn: proximity-weighted synthetic oversampling."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from imbbench.toolkit import require_count
from imbbench_methods.samplers.generators import Barren, RowGenerator, interpolate
from imbbench_methods.samplers.neighbourhood import reached_from
from imbbench_methods.samplers.oversampler import NeighbourOversampler


def proximity_levels(minority: np.ndarray, majority: np.ndarray, k: int, levels: int) -> np.ndarray:
    """Peel the minority: level 0 is among some majority row's `k` nearest, and so on inwards."""
    level = np.full(len(minority), levels - 1)
    remaining = np.arange(len(minority))
    for depth in range(levels - 1):
        if len(remaining) <= k:
            level[remaining] = depth
            break
        is_outer = reached_from(majority, minority[remaining], k)
        level[remaining[is_outer]] = depth
        remaining = remaining[~is_outer]
    return level


@dataclass
class ProWSynGenerator(RowGenerator):
    k_neighbors: int = 5
    n_levels: int = 5
    theta: float = 1.0

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        require_count("k_neighbors", self.k_neighbors)
        require_count("n_levels", self.n_levels)
        check_scalar(self.theta, "theta", Real, min_val=0)
        level = proximity_levels(self.minority_, X[~is_minority], self.k_neighbors, self.n_levels)
        self.by_level_ = self.minority_[level.argsort(kind="stable")]
        self.sizes_ = np.bincount(level)
        self.levels_ = np.flatnonzero(self.sizes_ > 1)
        if not len(self.levels_):
            raise Barren("no proximity level holds two rows")
        weights = np.exp(-self.theta * (self.levels_ - self.levels_[0]))
        self.chances_ = weights / weights.sum()

    def _draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        level = rng.choice(self.levels_, count, p=self.chances_)
        size, first = self.sizes_[level], (np.cumsum(self.sizes_) - self.sizes_)[level]
        seed = rng.integers(size)
        partner = (seed + rng.integers(1, size)) % size
        rows = self.by_level_
        return interpolate(rows[first + seed], rows[first + partner], rng.random(count))


class ProWSyn(NeighbourOversampler):
    """Interpolates between any two minority rows that are similarly near to the majority.

    Barua, Islam and Murase (2013). The minority is peeled into at most `n_levels` levels. As in
    smote-variants, level l, counted from 0, gets a share of new rows proportional to
    exp(-theta * l), whatever its size.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(ProWSyn().fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
        n_levels: int = 5,
        theta: float = 1.0,
    ) -> None:
        super().__init__(
            sampling_strategy=sampling_strategy, random_state=random_state, k_neighbors=k_neighbors
        )
        self.n_levels = n_levels
        self.theta = theta

    def _generator(self) -> ProWSynGenerator:
        return ProWSynGenerator(self.k_neighbors, self.n_levels, self.theta)
