"""The imbalanced-learn sampler that stands on a generator."""

from abc import abstractmethod
from typing import Any

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler
from scipy import sparse

from imbbench.toolkit import draw_seed
from imbbench_methods.samplers.adapt import FloatRows
from imbbench_methods.samplers.generators import RowGenerator


class Oversampler(FloatRows, BaseOverSampler):
    """Appends generated rows to the data. With more than two classes, each faces all the rest."""

    random_state: Any

    @abstractmethod
    def _generator(self) -> RowGenerator: ...

    def _fitted(
        self, X: np.ndarray, y: np.ndarray, label: Any, rng: np.random.Generator
    ) -> RowGenerator:
        return self._generator().fit(X, y == label, rng)

    def _fit_resample(self, X: Any, y: np.ndarray) -> tuple[Any, np.ndarray]:
        rng = np.random.default_rng(draw_seed(self.random_state))
        dense = X.toarray() if sparse.issparse(X) else X
        rows, labels = [dense], [y]
        for label, count in self.sampling_strategy_.items():
            if count:
                rows.append(self._fitted(dense, y, label, rng).draw(count, rng))
                labels.append(np.full(len(rows[-1]), label, dtype=y.dtype))
        stacked = np.concatenate(rows, dtype=X.dtype)
        return type(X)(stacked) if sparse.issparse(X) else stacked, np.concatenate(labels)


class NeighbourOversampler(Oversampler):
    """An oversampler whose one setting is the size of a neighbourhood."""

    def __init__(
        self, *, sampling_strategy: Any = "auto", random_state: Any = None, k_neighbors: int = 5
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.random_state = random_state
        self.k_neighbors = k_neighbors
