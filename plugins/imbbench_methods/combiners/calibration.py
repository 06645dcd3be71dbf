"""Probabilities from any model's scores."""

from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV

from imbbench_methods.checks import require_choice
from imbbench_methods.combiners.base import Combiner
from imbbench_methods.combiners.members import fresh, require_model


class Calibrated(Combiner):
    """Maps a model's scores to probabilities, by a curve fitted to out-of-fold scores.

    This is scikit-learn's `CalibratedClassifierCV(ensemble=False)` on folds that keep copies
    together. Around a pipeline with a sampler, it restores the true share of positives.

    Args:
        estimator: A classifier or pipeline.
        method: "sigmoid" (Platt 1999) or "isotonic", which needs many positives.
        cv: The inner folds; by default, five.
    """

    def __init__(
        self, estimator: Any, *, method: str = "sigmoid", cv: Any = None, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        require_model(self.estimator)
        require_choice("method", self.method, ("sigmoid", "isotonic"))

    def _fit(self, X: Any, y: np.ndarray) -> None:
        self.estimator_ = CalibratedClassifierCV(
            fresh(self.estimator, self.random_state),
            method=self.method,
            cv=self._splits_or_all_rows(X, y, "the calibration"),
            ensemble=False,
        ).fit(X, y)

    def _probability(self, X: Any) -> np.ndarray:
        return self.estimator_.predict_proba(X)[:, 1]
