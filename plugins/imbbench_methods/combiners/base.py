"""The bases of estimators that are made of other estimators."""

import warnings
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import check_consistent_length
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from imbbench import Adaptation
from imbbench.data.inner_folds import inner_splits
from imbbench.data.splits import TrainTest
from imbbench.toolkit import Handover
from imbbench_methods.binary import TwoClassEstimator
from imbbench_methods.combiners.members import require_model


class Composite(TwoClassEstimator, ABC):
    """Checks the input once. Members see 0/1 labels, and a DataFrame as it was given."""

    @abstractmethod
    def check_spec(self) -> None:
        """Raise `ValueError` if the parameters cannot work on any data."""

    @abstractmethod
    def _fit(self, X: Any, y: np.ndarray) -> None: ...

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.check_spec()
        rows, labels = validate_data(self, X, y, **_input_rules(X))
        check_consistent_length(rows, labels)
        self._handover = Handover()
        self._fit(rows, self._encoded(labels))
        return self

    def _rows(self, X: ArrayLike) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_input_rules(X))

    def _inner_splits(
        self, X: Any, y: np.ndarray, otherwise: str, **options: int
    ) -> list[TrainTest]:
        """The folds for `cv`. If there can be none, a note says what happens `otherwise`."""
        splits = inner_splits(self.cv, X, y, random_state=self.random_state, **options)
        if not splits:
            message = f"too few distinct minority rows for inner folds: {otherwise}"
            warnings.warn(message, Adaptation, stacklevel=2)
        return splits

    def _splits_or_all_rows(self, X: Any, y: np.ndarray, learner: str) -> list[TrainTest]:
        splits = self._inner_splits(X, y, f"{learner} learns from training scores")
        return splits or [(np.arange(len(y)), np.arange(len(y)))]


class Combiner(Composite):
    """Makes one probability of its members', and predicts the positive class above 0.5."""

    @abstractmethod
    def _probability(self, X: Any) -> np.ndarray: ...

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._both_columns(self._handover.leave(rows, self._probability(rows)))

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._labels(self._handover.take(rows, self._probability) > 0.5)


class Wrapper(Composite):
    """Fits its `estimator` in some way, as `estimator_`, and answers as that does."""

    estimator: Any
    estimator_: Any

    def check_spec(self) -> None:
        require_model(self.estimator)

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._both_columns(self.estimator_.predict_proba(rows)[:, 1])

    @available_if(lambda self: hasattr(self.estimator, "decision_function"))
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._towards_greater_label(self.estimator_.decision_function(rows))

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._labels(self.estimator_.predict(rows) == 1)

    def _towards_greater_label(self, scores: np.ndarray) -> np.ndarray:
        return scores if self.positive_ else -scores


def _input_rules(X: ArrayLike) -> dict[str, bool]:
    # Whether text or missing values will do is for the members to say.
    return (
        {"skip_check_array": True} if isinstance(X, pd.DataFrame) else {"ensure_all_finite": False}
    )
