"""imbalanced-learn's SMOTE family, adapted to classes of few rows.

Each takes the library's parameters and, where it notes no adaptation, returns the library's rows.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np
from imblearn import over_sampling
from scipy import sparse

from imbbench_methods.samplers.adapt import (
    FloatRows,
    Rows,
    note,
    note_nothing_synthesised,
    shrunk,
    using,
)

# ADASYN and k-means SMOTE round per row or cluster, so a small miss is no news.
_TOLERATED_MISS = 0.05


class CannotApply(ValueError):
    """The library found nothing to draw a class's rows from."""


class _Adapted(FloatRows):
    """Grows all classes as the library does or, where that cannot work, each as far as it can."""

    sampling_strategy_: dict[Any, int]
    _minority_neighbours: ClassVar[str] = "k_neighbors"
    _why_nothing: ClassVar[str] = "no row could be a seed"
    # How the library's errors start when it cannot apply, and whether those fail two classes.
    _refusals: ClassVar[tuple[str, ...]] = ()
    _fails_two_classes: ClassVar[bool] = True

    def _fit_resample(self, X: Any, y: np.ndarray) -> Rows:
        asked = {label: count for label, count in self.sampling_strategy_.items() if count}
        sizes = {label: int(np.count_nonzero(y == label)) for label in asked}
        k = getattr(self, self._minority_neighbours)
        if len(asked) > 1 and min(sizes.values()) > (k if isinstance(k, int | np.integer) else 1):
            with suppress(CannotApply), using(self, **self._counts(min(sizes.values()), len(y))):
                return self._noted(self._library(X, y), y, asked)
        rows, labels = [X], [y]
        for label, count in asked.items():
            if sizes[label] < 2:
                note_nothing_synthesised("one minority row has no neighbour")
                continue
            counts = self._counts(sizes[label], len(y))
            try:
                with using(self, sampling_strategy_={label: count}, **counts):
                    grown = self._alone(X, y, count / sum(asked.values()))
            except CannotApply as error:
                if self._fails_two_classes and len(np.unique(y)) == 2:
                    raise
                note_nothing_synthesised(
                    str(error) if self._fails_two_classes else self._why_nothing
                )
                continue
            self._noted(grown, y, {label: count})
            if len(asked) == 1:
                return grown
            rows.append(grown[0][len(y) :])
            labels.append(grown[1][len(y) :])
        stacked = sparse.vstack(rows, X.format) if sparse.issparse(X) else np.concatenate(rows)
        return stacked, np.concatenate(labels)

    def _alone(self, X: Any, y: np.ndarray, share: float) -> Rows:
        """Grow the one class that is asked for, whose new rows are `share` of all classes'."""
        return self._library(X, y)

    def _library(self, X: Any, y: np.ndarray) -> Rows:
        try:
            return super()._fit_resample(X, y)  # type: ignore[misc]
        except (RuntimeError, ValueError) as error:
            if str(error).startswith(self._refusals):
                raise CannotApply(str(error)) from error
            raise

    def _counts(self, class_size: int, n_rows: int) -> dict[str, Any]:
        available = {self._minority_neighbours: class_size - 1, "m_neighbors": n_rows - 1}
        return {
            name: shrunk(name, getattr(self, name), limit)
            for name, limit in available.items()
            if hasattr(self, name)
        }

    def _noted(self, grown: Rows, y: np.ndarray, asked: dict[Any, int]) -> Rows:
        """`grown`, after a note for each class whose count of new rows is off."""
        for label, wanted in asked.items():
            made = np.count_nonzero(grown[1][len(y) :] == label)
            if not made:
                note_nothing_synthesised(self._why_nothing)
            elif abs(made - wanted) > _TOLERATED_MISS * wanted:
                note(f"synthesised {made} rows where {wanted} were asked for")
        return grown


class SMOTE(_Adapted, over_sampling.SMOTE):
    """Interpolates between minority rows and their nearest minority neighbours.

    >>> X, y = [[0], [1], [2], [3], [6], [7], [10], [11]], [0, 0, 0, 0, 1, 1, 2, 2]
    >>> SMOTE(k_neighbors=1).fit_resample(X, y)[1]
    [0, 0, 0, 0, 1, 1, 2, 2, 1, 1, 2, 2]
    """


class BorderlineSMOTE(_Adapted, over_sampling.BorderlineSMOTE):
    """SMOTE from the minority rows whose neighbours are mostly, but not all, of other classes.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(BorderlineSMOTE().fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    _why_nothing = "no minority row is on the borderline"


class SVMSMOTE(_Adapted, over_sampling.SVMSMOTE):
    """SMOTE from an SVM's minority support vectors. Of two classes, it raises if all are noise.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(SVMSMOTE(random_state=0).fit_resample(X, y)[1]).tolist()
    [161, 161]
    """

    _refusals = ("All support vectors",)


class ADASYN(_Adapted, over_sampling.ADASYN):
    """SMOTE with more rows from the minority rows that have more neighbours of other classes.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(ADASYN().fit_resample(X, y)[1]).tolist()
    [161, 154]
    """

    _minority_neighbours = "n_neighbors"
    _why_nothing = "the classes are well separated or nearly balanced"
    _refusals = ("Not any neig", "No samples will be generated")
    _fails_two_classes = False


class KMeansSMOTE(_Adapted, over_sampling.KMeansSMOTE):
    """SMOTE inside the k-means clusters that the minority dominates.

    If there is none, it tries 32 clusters, and then accepts every cluster in which the minority is
    at least as common as overall. A setting that the user gave is never changed.

    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(200, weights=[0.8], flip_y=0, random_state=0)
    >>> np.bincount(KMeansSMOTE(random_state=0).fit_resample(X, y)[1]).tolist()
    [161, 162]
    """

    _refusals = ("No clusters found", "cannot convert float NaN")

    def _library(self, X: Any, y: np.ndarray) -> Rows:
        # Clusters whose minority rows are all copies get the weight 0 / 0.
        with np.errstate(invalid="ignore"):
            return super()._library(X, y)

    def _alone(self, X: Any, y: np.ndarray, share: float) -> Rows:
        for settings, change in self._attempts(y, share):
            with suppress(CannotApply), using(self, **settings):
                rows = self._library(X, y)
                if change:
                    note(f"no cluster was safe for the minority: {change}")
                return rows
        raise CannotApply(
            "k-means SMOTE cannot apply: no cluster has enough distinct minority rows"
        )

    def _attempts(self, y: np.ndarray, share: float) -> Iterator[tuple[dict[str, Any], str]]:
        is_auto = self.cluster_balance_threshold == "auto"
        # The library's own threshold, which it cannot work out while it sees one class at a time.
        usual = {"cluster_balance_threshold": share / 2} if is_auto else {}
        yield usual, ""
        if self.kmeans_estimator is None and len(y) >= 32:
            yield {**usual, "kmeans_estimator": 32}, "used 32 clusters"
        if is_auto:
            (label,) = self.sampling_strategy_
            overall = {"cluster_balance_threshold": float(np.mean(y == label))}
            yield overall, "lowered the threshold to its overall share"
