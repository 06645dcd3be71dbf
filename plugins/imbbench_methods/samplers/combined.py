"""SMOTE followed by a cleaning sampler."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np
from imblearn.base import BaseSampler

from imbbench.toolkit import require_choice
from imbbench_methods.samplers.adapt import FloatRows, ListsOrigins, smallest_class
from imbbench_methods.samplers.cleaning import EditedNearestNeighbours, TomekLinks
from imbbench_methods.samplers.smote import SMOTE


class _SmoteThenClean(FloatRows, ListsOrigins, BaseSampler):
    # BaseSampler asks these two of its subclasses.
    _sampling_type = "over-sampling"
    _parameter_constraints: ClassVar[dict[str, Any]] = {}

    def __init__(
        self, *, sampling_strategy: Any = "auto", random_state: Any = None, k_neighbors: int = 5
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.random_state = random_state
        self.k_neighbors = k_neighbors

    @abstractmethod
    def _cleaner(self, y: np.ndarray) -> BaseSampler: ...

    def _fit_resample(self, X: Any, y: np.ndarray) -> tuple[Any, np.ndarray]:
        cleaner = self._cleaner(y)
        smote = SMOTE(
            sampling_strategy=self.sampling_strategy,
            random_state=self.random_state,
            k_neighbors=self.k_neighbors,
        )
        resampled = cleaner.fit_resample(*smote.fit_resample(X, y))
        kept = cleaner.sample_indices_
        self.sample_indices_ = np.where(kept < len(y), kept, -1)
        return resampled


class SMOTETomek(_SmoteThenClean):
    """SMOTE, then both rows of every Tomek link are removed.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(SMOTETomek(random_state=0).fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    def _cleaner(self, y: np.ndarray) -> TomekLinks:
        return TomekLinks(sampling_strategy="all")


class SMOTEENN(_SmoteThenClean):
    """SMOTE, then edited nearest neighbours.

    Args:
        clean: `"all"` removes any row with another class among its `n_neighbors` nearest, as
            imbalanced-learn does. `"majority_vote"` removes only outvoted rows, and none of the
            smallest class.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(SMOTEENN(random_state=0).fit_resample(X, y)[1]).tolist()
    [107, 161]
    """

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
        k_neighbors: int = 5,
        n_neighbors: int = 3,
        clean: str = "all",
    ) -> None:
        super().__init__(
            sampling_strategy=sampling_strategy, random_state=random_state, k_neighbors=k_neighbors
        )
        self.n_neighbors = n_neighbors
        self.clean = clean

    def _cleaner(self, y: np.ndarray) -> EditedNearestNeighbours:
        require_choice("clean", self.clean, ("all", "majority_vote"))
        if self.clean == "all":
            return EditedNearestNeighbours(sampling_strategy="all", n_neighbors=self.n_neighbors)
        # Named now, because after SMOTE the counts no longer tell which class was the majority.
        minority = smallest_class(y)
        return EditedNearestNeighbours(
            sampling_strategy=[label for label in np.unique(y) if label != minority],
            n_neighbors=self.n_neighbors,
            kind_sel="mode",
        )
