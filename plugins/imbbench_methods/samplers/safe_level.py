"""Safe-Level-SMOTE."""

from dataclasses import dataclass

import numpy as np

from imbbench_methods.samplers.generators import PairGenerator
from imbbench_methods.samplers.neighbourhood import minority_neighbours, partners
from imbbench_methods.samplers.oversampler import NeighbourOversampler


def gap_range(seed_level: np.ndarray, partner_level: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and greatest gap from seed to partner. One of each two levels must be positive."""
    greater = np.maximum(seed_level, partner_level)
    return 1 - seed_level / greater, partner_level / greater


@dataclass
class SafeLevelGenerator(PairGenerator):
    """Points between minority neighbours, on the side of the one with more minority around it."""

    k_neighbors: int = 5

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        level = minority_neighbours(X, is_minority, self.k_neighbors).sum(axis=1)
        self._pair_up(partners(self.minority_, self.k_neighbors))
        self._keep_pairs(
            level[self.seeds_] + level[self.partners_] > 0, "every minority row is noise"
        )
        self.least_gap_, self.greatest_gap_ = gap_range(level[self.seeds_], level[self.partners_])

    def _gaps(self, pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.uniform(self.least_gap_[pairs], self.greatest_gap_[pairs])


class SafeLevelSMOTE(NeighbourOversampler):
    """SMOTE that places each new row nearer to the safer of its two parents.

    Bunkhumpornpat, Sinapiromsaran and Lursinsap (2009). A row's safe level is the number of
    minority rows among its `k_neighbors` nearest. Two rows of level 0 make nothing.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(SafeLevelSMOTE().fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    def _generator(self) -> SafeLevelGenerator:
        return SafeLevelGenerator(self.k_neighbors)
