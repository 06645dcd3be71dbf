"""TempC's hard region, and the oversampler that works inside it."""

from dataclasses import dataclass

import numpy as np

from imbbench_methods.samplers.adapt import shrunk
from imbbench_methods.samplers.generators import Barren
from imbbench_methods.samplers.neighbourhood import reached_from
from imbbench_methods.samplers.oversampler import NeighbourOversampler
from imbbench_methods.samplers.safe_level import SafeLevelGenerator


def hard_region(X: np.ndarray, is_minority: np.ndarray, k: int) -> np.ndarray:
    """A mask of the minority rows and the `k` nearest majority rows of each."""
    majority = X[~is_minority]
    k = shrunk("k_neighbors", k, len(majority))
    region = is_minority.copy()
    region[~is_minority] = reached_from(X[is_minority], majority, k)
    return region


@dataclass
class TempCGenerator(SafeLevelGenerator):
    """Safe-Level-SMOTE on the hard region. A draw holds no more rows than balance that region."""

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        region = hard_region(X, is_minority, self.k_neighbors)
        self.shortfall_ = int(region.sum()) - 2 * len(self.minority_)
        if self.shortfall_ <= 0:
            raise Barren("the minority already fills half of the hard region")
        super()._learn(X[region], is_minority[region], rng)

    def _draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return super()._draw(min(count, self.shortfall_), rng)


class TempCSSMOTE(NeighbourOversampler):
    """Adds the Safe-Level-SMOTE rows that balance the hard region, and no more.

    A reconstruction: the thesis that proposed TempC-SSMOTE was available only as an excerpt. The
    hard region is the minority and each minority row's `k_neighbors` nearest majority rows.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(TempCSSMOTE().fit_resample(X, y)[1]).tolist()
    [161, 72]
    """

    def _generator(self) -> TempCGenerator:
        return TempCGenerator(self.k_neighbors)
