"""The bases of estimators that are made of other estimators."""

import warnings
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.metaestimators import available_if

from imbbench.toolkit import (
    Accepts,
    Adaptation,
    Classifier,
    FoldContext,
    Splits,
    class_scores,
    gives_probabilities,
    inner_splits,
    require_model,
)


class Composite(Classifier, ABC):
    """Checks the input once. Members see numbered classes, and a DataFrame as it was given."""

    accepts: Accepts = "tables"

    @abstractmethod
    def check_spec(self) -> None:
        """Raise `ValueError` if the parameters cannot work on any data."""

    @abstractmethod
    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None: ...

    def fit(self, X: ArrayLike, y: ArrayLike, context: FoldContext | None = None) -> Self:
        """Fit the members, whose inner folds keep to the context's groups and times."""
        self.check_spec()
        self._fit(*self._start_fit(X, y), context or FoldContext())
        return self

    def _scores_of(self, member: Any, X: Any, method: str = "") -> np.ndarray:
        return class_scores(member, X, len(self.classes_), method)

    def _decisions(self, scores: np.ndarray) -> np.ndarray:
        """Decision values that favour the second of `classes_`, as scikit-learn's do."""
        return scores if self.positive_ else -scores

    def _inner_splits(
        self, X: Any, y: np.ndarray, context: FoldContext, otherwise: str, **options: int
    ) -> Splits:
        """The folds for `cv`. If there can be none, a note says what happens `otherwise`."""
        seed = self.random_state
        splits = inner_splits(self.cv, X, y, context=context, random_state=seed, **options)
        if not splits:
            message = f"too few distinct minority rows for inner folds: {otherwise}"
            warnings.warn(message, Adaptation, stacklevel=2)
        return splits

    def _splits_or_all_rows(
        self, X: Any, y: np.ndarray, context: FoldContext, learner: str
    ) -> Splits:
        splits = self._inner_splits(X, y, context, f"{learner} learns from training scores")
        return splits or [(np.arange(len(y)), np.arange(len(y)))]


class Wrapper(Composite):
    """Fits its `estimator` in some way, as `estimator_`, and answers as that does."""

    estimator: Any
    estimator_: Any

    def check_spec(self) -> None:
        require_model(self.estimator)

    @available_if(lambda self: gives_probabilities(self.estimator))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._columns(self._scores_of(self.estimator_, rows))

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._decisions(self._scores_of(self.estimator_, rows, "decision_function"))

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._labels(np.ravel(self.estimator_.predict(rows)))


class Decider(Composite):
    """Makes its own labels from `_scores`, which are probabilities if its `estimator` has any."""

    estimator: Any

    @abstractmethod
    def _scores(self, X: Any) -> np.ndarray: ...

    @abstractmethod
    def _decide(self, X: Any, scores: np.ndarray) -> np.ndarray:
        """Each row's class number."""

    def check_spec(self) -> None:
        require_model(self.estimator)

    def _gives_probabilities(self) -> bool:
        return gives_probabilities(self.estimator)

    @available_if(lambda self: self._gives_probabilities())
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._columns(self._handover.leave(rows, self._scores(rows)))

    @available_if(lambda self: not self._gives_probabilities())
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._decisions(self._handover.leave(rows, self._scores(rows)))

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._labels(self._decide(rows, self._handover.take(rows, self._scores)))
