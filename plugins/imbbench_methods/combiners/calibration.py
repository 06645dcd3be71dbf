"""Probabilities from any model's scores."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV

from imbbench.toolkit import (
    Adaptation,
    FoldContext,
    Seed,
    checked_weights,
    fit_model,
    fresh,
    held_out_scores,
    name_of,
    require_choice,
    require_model,
    rows_of,
    weight_parameter,
)
from imbbench_methods.combiners.base import Composite


class Calibrated(Composite):
    """Maps a model's scores to probabilities, by a curve fitted to out-of-fold scores.

    This is scikit-learn's `CalibratedClassifierCV(ensemble=False)` on folds that follow the run's
    rules. Around a pipeline with a sampler, it restores the true share of positives.

    Args:
        estimator: A classifier or pipeline.
        method: "sigmoid" (Platt 1999) or "isotonic", which needs many positives.
        cv: The inner folds; by default, five.

    >>> from sklearn.svm import SVC
    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> Calibrated(SVC(), random_state=0).fit(X, y).predict_proba([[10], [90]]).round(1)
    array([[1., 0.],
           [0., 1.]])
    """

    def __init__(
        self, estimator: Any, *, method: str = "sigmoid", cv: Any = None, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        require_model(self.estimator)
        require_choice("method", self.method, ("sigmoid", "isotonic"))

    def fit(  # type: ignore[override]
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        context: FoldContext | None = None,
    ) -> Self:
        """Fit the model and the curve. Weights reach both, or the curve alone with a note."""
        self.check_spec()
        rows, labels = self._start_fit(X, y)
        weights = checked_weights(sample_weight, len(labels))
        self._fit(rows, labels, context or FoldContext(), weights)
        return self

    def _fit(
        self, X: Any, y: np.ndarray, context: FoldContext, weights: np.ndarray | None = None
    ) -> None:
        member = fresh(self.estimator, self.random_state)
        own_weights = weights if weight_parameter(member) else None
        if own_weights is not weights:
            message = f"{name_of(member)} takes no weights here: only the calibration has them"
            warnings.warn(message, Adaptation, stacklevel=2)
        self.response_ = "decision_function" if hasattr(member, "decision_function") else ""
        splits = self._splits_or_all_rows(X, y, context, "the calibration")
        tested, scores = held_out_scores(member, X, y, splits, context, own_weights, self.response_)
        everything = np.arange(len(tested))
        self.curve_ = CalibratedClassifierCV(
            GivenScores(), method=self.method, cv=[(everything, everything)], ensemble=False
        ).fit(scores.reshape(len(tested), -1), y[tested], rows_of(weights, tested))
        self.curve_.cv = None
        self.estimator_ = fit_model(member, X, y, context, own_weights)

    def _probability(self, X: Any) -> np.ndarray:
        scores = self._scores_of(self.estimator_, X, self.response_)
        return self._scores_of(self.curve_, scores.reshape(len(scores), -1))


class GivenScores(ClassifierMixin, BaseEstimator):
    """Takes X for its decision values, so that scikit-learn can calibrate scores made elsewhere."""

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: ArrayLike | None = None) -> Self:
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        # The folds may have tested only some of many classes.
        known = X if X.shape[1] == 1 else X[:, self.classes_]
        return known if len(self.classes_) > 2 else known[:, -1]

    def predict(self, X: np.ndarray) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0) * 1]
