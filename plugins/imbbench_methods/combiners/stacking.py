"""Stacked generalisation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from imbbench.toolkit import (
    FoldContext,
    Preprocessor,
    Seed,
    fit_model,
    fresh,
    held_out_scores,
    require_models,
    require_probabilities,
    rows_of,
)
from imbbench_methods.combiners.base import Composite


class Stacking(Composite):
    """A second model learns from the members' out-of-fold scores (Wolpert 1992).

    It gives the scores of scikit-learn's `StackingClassifier`, on folds that follow the run's
    rules. Put a sampler inside the members, so that the second model sees only real rows.

    Args:
        estimators: The members: classifiers or pipelines. One without probabilities gives its
            decision values.
        final_estimator: The second model; by default, logistic regression.
        passthrough: Whether the second model also sees the columns of X, preprocessed if X is a
            DataFrame.
        cv: The inner folds; by default, five.

    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> model = Stacking([GaussianNB(), KNeighborsClassifier()], random_state=0).fit(X, y)
    >>> model.predict([[10], [90]]).tolist()
    [False, True]
    """

    def __init__(
        self,
        estimators: Sequence[Any],
        *,
        final_estimator: Any = None,
        passthrough: bool = False,
        cv: Any = None,
        random_state: Seed = None,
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

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        members = [fresh(member, self.random_state) for member in self.estimators]
        final = self.final_estimator
        final = fresh(
            LogisticRegression(max_iter=1000) if final is None else final, self.random_state
        )
        splits = self._splits_or_all_rows(X, y, context, "the second model")
        held_out = [held_out_scores(member, X, y, splits, context) for member in members]
        tested = held_out[0][0]
        is_table = self.passthrough and isinstance(X, pd.DataFrame)
        self.preprocessor_ = Preprocessor().fit(X) if is_table else None
        columns = self._stacked([scores for _, scores in held_out], rows_of(X, tested))
        part = replace(context.take(tested), categories=())
        self.final_estimator_ = fit_model(final, columns, y[tested], part)
        self.estimators_ = [fit_model(member, X, y, context) for member in members]

    def _probability(self, X: Any) -> np.ndarray:
        scores = [self._scores_of(member, X) for member in self.estimators_]
        return self._scores_of(self.final_estimator_, self._stacked(scores, X))

    def _stacked(self, scores: list[np.ndarray], X: Any) -> np.ndarray:
        if self.passthrough:
            scores.append(self.preprocessor_.transform(X) if self.preprocessor_ else X)
        return np.column_stack(scores)
