"""imbalanced-learn's cleaning samplers, on a much faster exact neighbour search.

They take the library's parameters and keep the library's rows, in its order, wherever distances do
not tie. Sparse tables and custom neighbour estimators go to the library's own search.
"""

from abc import abstractmethod
from typing import Any

import numpy as np
from imblearn import under_sampling
from scipy import sparse

from imbbench.toolkit import require_choice
from imbbench_methods.kernels.neighbours import NeighbourSearch
from imbbench_methods.samplers.adapt import QuickChecks, note, shrunk, smallest_class


class _Cleaner(QuickChecks):
    """Removes rows of the classes that `sampling_strategy` names. Raises if one class is left."""

    sampling_strategy: Any
    sampling_strategy_: dict[Any, int]

    @abstractmethod
    def _kept(self, X: np.ndarray, y: np.ndarray, cleanable: np.ndarray) -> np.ndarray: ...

    def _is_customised(self) -> bool:
        return hasattr(getattr(self, "n_neighbors", None), "kneighbors")

    def _fit_resample(self, X: Any, y: np.ndarray) -> tuple[Any, np.ndarray]:
        labels = np.unique(y)
        if self.sampling_strategy in ("auto", "not minority") and len(labels) == 2:
            # On a tie the library would spare the lesser label and clean the positives.
            minority = smallest_class(y)
            size = int(np.count_nonzero(y == minority))
            self.sampling_strategy_ = {label: size for label in labels if label != minority}
        if sparse.issparse(X) or self._is_customised():
            super()._fit_resample(X, y)  # type: ignore[misc]
        else:
            self.sample_indices_ = self._kept(X, y, np.isin(y, list(self.sampling_strategy_)))
        y_kept = y[self.sample_indices_]
        lost = [label for label in labels if not (y_kept == label).any()]
        if len(labels) - len(lost) < 2:
            kind = "minority" if smallest_class(y) in lost else "majority"
            raise ValueError(f"cleaning left no {kind} rows")
        if len(lost):
            note(f"cleaning left no rows of {len(lost)} of the {len(labels)} classes")
        return X[self.sample_indices_], y_kept


def _vote(ballots: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The commonest label in each row of `ballots`; on a tie, the lesser."""
    labels = np.unique(y)
    return labels[np.argmax([(ballots == label).sum(axis=1) for label in labels], axis=0)]


class EditedNearestNeighbours(_Cleaner, under_sampling.EditedNearestNeighbours):
    """Removes rows with a neighbour of another class, or outvoted ones (`kind_sel="mode"`).

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(EditedNearestNeighbours().fit_resample(X, y)[1]).tolist()
    [131, 39]
    """

    def _kept(self, X: np.ndarray, y: np.ndarray, cleanable: np.ndarray) -> np.ndarray:
        require_choice("kind_sel", self.kind_sel, ("all", "mode"))
        k = shrunk("n_neighbors", self.n_neighbors, len(y) - 1)
        removed, neighbours = NeighbourSearch(X, y).mixed(cleanable, k)
        if self.kind_sel == "mode":
            removed = removed[_vote(y[neighbours], y) != y[removed]]
        kept = np.delete(np.arange(len(y)), removed)
        return kept[y[kept].argsort(kind="stable")]


class TomekLinks(_Cleaner, under_sampling.TomekLinks):
    """Removes rows from pairs of different classes that are each other's nearest neighbour.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(TomekLinks().fit_resample(X, y)[1]).tolist()
    [156, 39]
    """

    def _kept(self, X: np.ndarray, y: np.ndarray, cleanable: np.ndarray) -> np.ndarray:
        search = NeighbourSearch(X, y)
        partner = np.full(len(y), -1)
        # Every link has an end outside the largest class, so the search starts from those.
        labels, counts = np.unique(y, return_counts=True)
        in_largest = y == labels[counts.argmax()]
        rows, neighbours = search.mixed(~in_largest, 1)
        partner[rows] = neighbours[:, 0]
        is_pointed_at = np.zeros(len(y), dtype=bool)
        is_pointed_at[neighbours] = True
        rows, neighbours = search.mixed(in_largest & is_pointed_at, 1)
        partner[rows] = neighbours[:, 0]
        is_linked = (partner >= 0) & (partner[partner] == np.arange(len(y)))
        return np.flatnonzero(~(is_linked & cleanable))


class NeighbourhoodCleaningRule(_Cleaner, under_sampling.NeighbourhoodCleaningRule):
    """Removes outvoted majority rows, and the majority neighbours of outvoted minority rows.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(NeighbourhoodCleaningRule().fit_resample(X, y)[1]).tolist()
    [141, 39]
    """

    def _is_customised(self) -> bool:
        return super()._is_customised() or self.edited_nearest_neighbours is not None

    def _kept(self, X: np.ndarray, y: np.ndarray, cleanable: np.ndarray) -> np.ndarray:
        k = shrunk("n_neighbors", self.n_neighbors, len(y) - 1)
        _, classes, counts = np.unique(y, return_inverse=True, return_counts=True)
        # Of many classes that tie as the smallest, the library takes the first in the table here.
        is_minority = y == (y[counts[classes].argmin()] if len(counts) > 2 else smallest_class(y))
        rows, neighbours = NeighbourSearch(X, y).mixed(cleanable | is_minority, k)
        outvoted = rows[cleanable[rows] & (_vote(y[neighbours], y) != y[rows])]
        # As in the library, a minority row takes part in its own vote.
        ballots = y[np.column_stack([rows, neighbours[:, :-1]])]
        culprits = neighbours[is_minority[rows] & (_vote(ballots, y) != y[rows])].ravel()
        least = self.threshold_cleaning * np.count_nonzero(is_minority)
        self.classes_to_clean_ = [
            label for label in self.sampling_strategy_ if np.count_nonzero(y == label) > least
        ]
        culprits = culprits[np.isin(y[culprits], self.classes_to_clean_)]
        return np.delete(np.arange(len(y)), np.concatenate([outvoted, culprits]))
