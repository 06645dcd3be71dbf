"""Many classes as several two-class problems."""

from itertools import combinations
from typing import Any

import numpy as np

from imbbench.toolkit import (
    FoldContext,
    Seed,
    class_scores,
    fit_on_rows,
    fresh,
    gives_probabilities,
)
from imbbench_methods.combiners.base import Decider


class _Decomposition(Decider):
    def __init__(self, estimator: Any, *, random_state: Seed = None) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def _fit_for(
        self, positive: int, rows: np.ndarray, X: Any, y: np.ndarray, context: FoldContext
    ) -> Any:
        member = fresh(self.estimator, self.random_state)
        return fit_on_rows(member, X, (y == positive).astype(np.intp), rows, context)


class OneVsRest(_Decomposition):
    """Fits a copy of a two-class model for each class against the others (Rifkin and Klautau 2004).

    Probabilities are scaled to sum to 1. The prediction is the best-scoring class among those whose
    model alerts, or among all if none does. Of two classes, it is the model itself.

    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = np.arange(90.0)[:, None], np.repeat(["low", "mid", "top"], 30)
    >>> OneVsRest(GaussianNB()).fit(X, y).predict([[5], [45], [85]]).tolist()
    ['low', 'mid', 'top']
    """

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        positives = range(len(self.classes_)) if len(self.classes_) > 2 else [1]
        self.estimators_ = [self._fit_for(c, np.arange(len(y)), X, y, context) for c in positives]

    def _scores(self, X: Any) -> np.ndarray:
        scores = np.column_stack([class_scores(model, X) for model in self.estimators_])
        if len(self.estimators_) == 1:
            return scores[:, 0]
        if not self._gives_probabilities():
            return scores
        scores[~scores.any(axis=1)] = 1.0
        return scores / scores.sum(axis=1, keepdims=True)

    def _decide(self, X: Any, scores: np.ndarray) -> np.ndarray:
        alerts = np.column_stack([model.predict(X) == 1 for model in self.estimators_])
        if scores.ndim == 1:
            return alerts[:, 0]
        alerts[~alerts.any(axis=1)] = True
        return np.where(alerts, scores, -np.inf).argmax(axis=1)


class OneVsOne(_Decomposition):
    """Fits a copy of a two-class model for each pair of classes; they vote (Fürnkranz 2002).

    The smaller class of a pair is its positive one. As in scikit-learn, a class's score is its
    votes, plus less than a third of a vote for its models' confidence. It gives no probabilities.

    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = np.arange(90.0)[:, None], np.repeat(["low", "mid", "top"], 30)
    >>> OneVsOne(GaussianNB()).fit(X, y).decision_function([[5]]).round().tolist()
    [[2.0, 1.0, -0.0]]
    """

    def _gives_probabilities(self) -> bool:
        return False

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        commonest_first = np.argsort(-np.bincount(y), kind="stable").tolist()
        self.pairs_ = list(combinations(commonest_first if y.max() > 1 else [0, 1], 2))
        self.estimators_ = [
            self._fit_for(pair[1], np.flatnonzero(np.isin(y, pair)), X, y, context)
            for pair in self.pairs_
        ]

    def _scores(self, X: Any) -> np.ndarray:
        votes, confidence = np.zeros((2, len(X), len(self.classes_)))
        for (negative, positive), model in zip(self.pairs_, self.estimators_, strict=True):
            margin = _margin(model, X)
            confidence[:, positive] += margin
            confidence[:, negative] -= margin
            votes[np.arange(len(X)), np.where(np.ravel(model.predict(X)), positive, negative)] += 1
        scores = votes + confidence / (3 * (abs(confidence) + 1))
        return scores if len(self.pairs_) > 1 else scores[:, 1] - 0.5

    def _decide(self, X: Any, scores: np.ndarray) -> np.ndarray:
        return scores > 0 if scores.ndim == 1 else scores.argmax(axis=1)


def _margin(model: Any, X: Any) -> np.ndarray:
    if gives_probabilities(model) and not hasattr(model, "decision_function"):
        return 2 * class_scores(model, X) - 1
    return model.decision_function(X)
