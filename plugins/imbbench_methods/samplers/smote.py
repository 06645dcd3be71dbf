"""imbalanced-learn's SMOTE family, adapted to few minority rows.

Each takes the library's parameters and, where it notes no adaptation, returns the library's rows.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from imblearn import over_sampling

from imbbench_methods.samplers.adapt import (
    FloatRows,
    note,
    note_nothing_synthesised,
    shrunk,
    using,
)

Rows = tuple[np.ndarray, np.ndarray]

# ADASYN and k-means SMOTE round per row or cluster, so a small miss is no news.
_TOLERATED_MISS = 0.05


class _Adapted(FloatRows):
    """Shrinks neighbour counts to the data, and notes a count of new rows that is off."""

    sampling_strategy_: dict[Any, int]
    _minority_neighbours: ClassVar[str] = "k_neighbors"
    _why_nothing: ClassVar[str] = "no row could be a seed"

    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> Rows:
        asked = {label: count for label, count in self.sampling_strategy_.items() if count}
        if not asked:
            return X.copy(), y.copy()
        fewest = min(int(np.count_nonzero(y == label)) for label in asked)
        if fewest < 2:
            note_nothing_synthesised("one minority row has no neighbour")
            return X.copy(), y.copy()
        available = {self._minority_neighbours: fewest - 1, "m_neighbors": len(y) - 1}
        counts = {
            name: shrunk(name, getattr(self, name), limit)
            for name, limit in available.items()
            if hasattr(self, name)
        }
        with using(self, **counts):
            X_out, y_out = self._synthesise(X, y)
        made, wanted = len(y_out) - len(y), sum(asked.values())
        if not made:
            note_nothing_synthesised(self._why_nothing)
        elif abs(made - wanted) > _TOLERATED_MISS * wanted:
            note(f"synthesised {made} rows where {wanted} were asked for")
        return X_out, y_out

    def _synthesise(self, X: np.ndarray, y: np.ndarray) -> Rows:
        return super()._fit_resample(X, y)  # type: ignore[misc]


class SMOTE(_Adapted, over_sampling.SMOTE):
    """Interpolates between minority rows and their nearest minority neighbours."""


class BorderlineSMOTE(_Adapted, over_sampling.BorderlineSMOTE):
    """SMOTE from the minority rows whose neighbours are mostly, but not all, majority rows."""

    _why_nothing = "no minority row is on the borderline"


class SVMSMOTE(_Adapted, over_sampling.SVMSMOTE):
    """SMOTE from an SVM's minority support vectors. Raises if all of them are noise."""


class ADASYN(_Adapted, over_sampling.ADASYN):
    """SMOTE with more rows from the minority rows that have more majority neighbours."""

    _minority_neighbours = "n_neighbors"
    _why_nothing = "the classes are well separated or nearly balanced"

    def _synthesise(self, X: np.ndarray, y: np.ndarray) -> Rows:
        try:
            return super()._synthesise(X, y)
        except (RuntimeError, ValueError) as error:
            if not str(error).startswith(("Not any neig", "No samples will be generated")):
                raise
            return X.copy(), y.copy()


class KMeansSMOTE(_Adapted, over_sampling.KMeansSMOTE):
    """SMOTE inside the k-means clusters that the minority dominates.

    If there is none, it tries 32 clusters, and then accepts every cluster in which the minority is
    at least as common as overall. A setting that the user gave is never changed.
    """

    def _synthesise(self, X: np.ndarray, y: np.ndarray) -> Rows:
        for settings, change in self._attempts(y):
            try:
                # Clusters whose minority rows are all copies get the weight 0 / 0.
                with using(self, **settings), np.errstate(invalid="ignore"):
                    rows = super()._synthesise(X, y)
            except (RuntimeError, ValueError) as error:
                if not str(error).startswith(("No clusters found", "cannot convert float NaN")):
                    raise
            else:
                if change:
                    note(f"no cluster was safe for the minority: {change}")
                return rows
        raise ValueError("k-means SMOTE cannot apply: no cluster has enough distinct minority rows")

    def _attempts(self, y: np.ndarray) -> Iterator[tuple[dict[str, Any], str]]:
        yield {}, ""
        if self.kmeans_estimator is None and len(y) >= 32:
            yield {"kmeans_estimator": 32}, "used 32 clusters"
        if self.cluster_balance_threshold == "auto":
            share = min(float(np.mean(y == label)) for label in self.sampling_strategy_)
            yield {"cluster_balance_threshold": share}, "lowered the threshold to its overall share"
