"""Anomaly scores, chosen by how much they help a classifier."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from imbbench.toolkit import (
    Adaptation,
    FoldContext,
    class_scores,
    encode_labels,
    fresh,
    inner_splits,
    require_model,
)
from imbbench_methods.features.anomaly import FOUR_DETECTORS, AnomalyScores

_SPLITS = 3
_LEAST_GAIN = 1e-4

# An original column's position, or a detector's name.
type Feature = int | str


class GreedyAnomalyScores(TransformerMixin, BaseEstimator):
    """Adds anomaly scores one by one, while each raises average precision on inner folds.

    Detectors are fitted afresh in each inner fold. With fewer than three minority rows,
    all scores are kept. The classifier, the measure and the stopping rule are a reconstruction.

    Args:
        estimator: The classifier that judges; by default, logistic regression.
        detectors: The candidates, as for `AnomalyScores`; so are the next three parameters.
        select_original: Whether the original columns must also be chosen. That takes up to
            columns² / 2 fits a fold.
        cv: The inner folds; by default, three.

    Attributes:
        selected_: What was chosen, in order: detectors by name, original columns by position.
        path_: The inner average precision at the start and after each choice.

    >>> X = np.arange(-15.0, 16.0)[:, None]
    >>> GreedyAnomalyScores(detectors=["pca"], random_state=0).fit(X, abs(X[:, 0]) > 10).selected_
    ['pca']
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        detectors: Sequence[Any] = FOUR_DETECTORS,
        n_neighbors: int = 20,
        n_bins: int = 10,
        max_samples: int = 20_000,
        select_original: bool = False,
        cv: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.detectors = detectors
        self.n_neighbors = n_neighbors
        self.n_bins = n_bins
        self.max_samples = max_samples
        self.select_original = select_original
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        """Raise `ValueError` if the parameters cannot work on any data."""
        if self.estimator is not None:
            require_model(self.estimator)
        self._scores().check_spec()

    def fit(self, X: ArrayLike, y: ArrayLike, context: FoldContext | None = None) -> Self:
        self.fit_transform(X, y, context)
        return self

    def fit_transform(
        self, X: ArrayLike, y: ArrayLike, context: FoldContext | None = None
    ) -> np.ndarray:
        self.check_spec()
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        labels = encode_labels(labels, multiclass=False)[2]
        self.scores_ = self._scores()
        extended = self.scores_.fit_transform(rows, context=context)
        features = _features(self.scores_)
        given = [] if self.select_original else [f for f in features if isinstance(f, int)]
        self.selected_ = [feature for feature in features if feature not in given]
        self.path_: list[float] = []

        splits = inner_splits(
            self.cv, rows, labels, context=context, random_state=self.random_state, n_splits=_SPLITS
        )
        if not splits or np.bincount(labels).min() < _SPLITS:
            message = "too few minority rows to choose: all anomaly scores are kept"
            warnings.warn(message, Adaptation, stacklevel=2)
        else:
            folds = [_Fold.of(self._scores(), rows, labels, *split, context) for split in splits]
            judge = LogisticRegression(max_iter=1000) if self.estimator is None else self.estimator
            judge = fresh(judge, self.random_state)

            def merit(chosen: Sequence[Feature]) -> float:
                return float(np.mean([fold.merit(judge, [*given, *chosen]) for fold in folds]))

            start = merit([]) if given else -np.inf
            self.selected_, self.path_ = _forward_selection(self.selected_, merit, start)
        self.columns_ = _columns(features, [*given, *self.selected_])
        return extended.take(self.columns_, axis=1)

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        return self.scores_.transform(rows).take(self.columns_, axis=1)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """The names of the columns that were kept."""
        check_is_fitted(self)
        if input_features is None:
            input_features = getattr(self, "feature_names_in_", None)
        return self.scores_.get_feature_names_out(input_features)[self.columns_]

    def _scores(self) -> AnomalyScores:
        return AnomalyScores(
            self.detectors,
            n_neighbors=self.n_neighbors,
            n_bins=self.n_bins,
            max_samples=self.max_samples,
            random_state=self.random_state,
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


@dataclass(frozen=True, eq=False)
class _Fold:
    """An inner fold, with every score added by detectors that saw only its training rows."""

    features: list[Feature]
    train: np.ndarray
    train_labels: np.ndarray
    test: np.ndarray
    test_labels: np.ndarray

    @classmethod
    def of(
        cls,
        scores: AnomalyScores,
        X: np.ndarray,
        y: np.ndarray,
        train: np.ndarray,
        test: np.ndarray,
        context: FoldContext | None,
    ) -> Self:
        extended = scores.fit_transform(X[train], context=context and context.take(train))
        return cls(_features(scores), extended, y[train], scores.transform(X[test]), y[test])

    def merit(self, judge: Any, chosen: Sequence[Feature]) -> float:
        columns = _columns(self.features, chosen)
        if not columns:
            return float(self.test_labels.mean())
        model = fresh(judge).fit(self.train.take(columns, axis=1), self.train_labels)
        scores = class_scores(model, self.test.take(columns, axis=1))
        return average_precision_score(self.test_labels, scores)


def _features(scores: AnomalyScores) -> list[Feature]:
    """What stands in each output column."""
    originals = range(scores.n_features_in_)
    return [*originals[: scores.position_], *scores.detectors_, *originals[scores.position_ :]]


def _columns(features: Sequence[Feature], chosen: Sequence[Feature]) -> list[int]:
    wanted = set(chosen)
    return [column for column, feature in enumerate(features) if feature in wanted]


def _forward_selection(
    candidates: Sequence[Feature], merit: Callable[[Sequence[Feature]], float], start: float
) -> tuple[list[Feature], list[float]]:
    chosen: list[Feature] = []
    path = [start]
    while left := [candidate for candidate in candidates if candidate not in chosen]:
        merits = [merit([*chosen, candidate]) for candidate in left]
        if max(merits) - path[-1] <= _LEAST_GAIN:
            break
        chosen.append(left[int(np.argmax(merits))])
        path.append(max(merits))
    return chosen, path
