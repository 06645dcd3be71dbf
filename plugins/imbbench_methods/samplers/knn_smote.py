"""SMOTE screened by a nearest-neighbour vote."""

import numpy as np

from imbbench_methods.kernels.neighbours import NeighbourSearch
from imbbench_methods.samplers.adapt import note_nothing_synthesised, shrunk
from imbbench_methods.samplers.generators import SmoteGenerator
from imbbench_methods.samplers.oversampler import NeighbourOversampler


class ScreenedGenerator(SmoteGenerator):
    """Draws SMOTE rows and returns those that the real rows around them vote for."""

    def _learn(self, X: np.ndarray, is_minority: np.ndarray, rng: np.random.Generator) -> None:
        super()._learn(X, is_minority, rng)
        self.real_, self.is_minority_ = X, is_minority

    def _draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        candidates, real = super()._draw(count, rng), len(self.real_)
        k = shrunk("k_neighbors", self.k_neighbors, real - 1)
        labels = np.concatenate([self.is_minority_, np.ones(count, dtype=bool)])
        search = NeighbourSearch(np.concatenate([self.real_, candidates]), labels, among=real)
        contested, voters = search.mixed(np.arange(len(labels)) >= real, k)
        rejected = contested[2 * labels[voters].sum(axis=1) <= k]
        if len(rejected) == count:
            note_nothing_synthesised("the vote rejected every candidate")
        return np.delete(candidates, rejected - real, axis=0)


class KNNSMOTE(NeighbourOversampler):
    """Keeps the SMOTE rows whose `k_neighbors` nearest real rows are mostly minority rows.

    A reconstruction of the sampling stage of kNN-SMOTE-LSTM, of which only the abstract was
    available. Rejected rows are not replaced, so the classes need not end up balanced.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(KNNSMOTE(random_state=0).fit_resample(X, y)[1]).tolist()
    [161, 138]
    """

    def _generator(self) -> ScreenedGenerator:
        return ScreenedGenerator(self.k_neighbors)
