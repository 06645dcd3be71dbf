"""Stacked generalisation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression

from imbbench_methods.combiners.base import Combiner
from imbbench_methods.combiners.members import fresh, require_models, require_probabilities


class Stacking(Combiner):
    """A second model learns from the members' out-of-fold scores (Wolpert 1992).

    This is scikit-learn's `StackingClassifier` on folds that keep copies together. Put a sampler
    inside the members, so that the second model sees only real rows.

    Args:
        estimators: The members: classifiers or pipelines. One without probabilities gives its
            decision values.
        final_estimator: The second model; by default, logistic regression.
        passthrough: Whether the second model also sees the columns of X.
        cv: The inner folds; by default, five.
    """

    def __init__(
        self,
        estimators: Sequence[Any],
        *,
        final_estimator: Any = None,
        passthrough: bool = False,
        cv: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimators = estimators
        self.final_estimator = final_estimator
        self.passthrough = passthrough
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        require_models(self.estimators)
        if self.final_estimator is not None:
            require_probabilities(self.final_estimator)

    def _fit(self, X: Any, y: np.ndarray) -> None:
        final = self.final_estimator
        self.stack_ = StackingClassifier(
            [
                (str(i), fresh(member, self.random_state))
                for i, member in enumerate(self.estimators)
            ],
            fresh(LogisticRegression(max_iter=1000) if final is None else final, self.random_state),
            cv=self._splits_or_all_rows(X, y, "the second model"),
            passthrough=self.passthrough,
        ).fit(X, y)

    def _probability(self, X: Any) -> np.ndarray:
        return self.stack_.predict_proba(X)[:, 1]
