"""Weighted means of the members' probabilities."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from cmaes import CMA
from scipy.special import softmax

from imbbench.toolkit import (
    Adaptation,
    FoldContext,
    Seed,
    draw_seed,
    fit_model,
    fresh,
    gives_probabilities,
    held_out_scores,
    name_of,
    require_count,
    require_models,
)
from imbbench_methods.combiners.base import Composite
from imbbench_methods.combiners.calibration import Calibrated


class _WeightedMean(Composite):
    estimators: Sequence[Any]

    def _members(self) -> list[Any]:
        members = []
        for member in self.estimators:
            if not gives_probabilities(member):
                message = f"{name_of(member)} gives no probabilities, so it is calibrated"
                warnings.warn(message, Adaptation, stacklevel=2)
                member = Calibrated(member, cv=self.cv)
            members.append(fresh(member, self.random_state))
        return members

    def _probability(self, X: Any) -> np.ndarray:
        scores = [self._scores_of(member, X) for member in self.estimators_]
        return np.average(scores, axis=0, weights=self.weights_)


class Voting(_WeightedMean):
    """The mean of the members' probabilities: soft voting.

    Args:
        estimators: The members: classifiers or pipelines. One without probabilities is calibrated.
        weights: One for each member; by default, equal.
        cv: The inner folds for any calibration; by default, five.

    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> Voting([GaussianNB(), KNeighborsClassifier()]).fit(X, y).predict([[10], [90]]).tolist()
    [False, True]
    """

    def __init__(
        self,
        estimators: Sequence[Any],
        *,
        weights: Sequence[float] | None = None,
        cv: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.estimators = estimators
        self.weights = weights
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        require_models(self.estimators)
        weights = self._given_weights()
        if weights.shape != (len(self.estimators),) or weights.min() < 0 or not weights.any():
            raise ValueError("weights needs one number for each member, none negative, not all 0")

    def _given_weights(self) -> np.ndarray:
        weights = [1] * len(self.estimators) if self.weights is None else self.weights
        return np.asarray(weights, dtype=np.float64)

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        self.weights_ = self._given_weights()
        self.estimators_ = [fit_model(member, X, y, context) for member in self._members()]


class CMAESEnsemble(_WeightedMean):
    """A mean of the members' probabilities, with weights that CMA-ES finds on inner folds.

    The search (Hansen and Ostermeier 2001) ranks weights by out-of-fold F1 at 0.5, and ties by
    Brier score. Equal weights and each member alone are candidates too. The objective, the
    members and the budget are a reconstruction: the method's description leaves them open.

    Args:
        estimators: The members: classifiers or pipelines. One without probabilities is calibrated.
        generations: How long to search.
        cv: The inner folds; by default, five.

    Attributes:
        weights_: One for each member; they are not negative and sum to 1.

    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> model = CMAESEnsemble([DummyClassifier(), KNeighborsClassifier()], random_state=0)
    >>> int(model.fit(X, y).weights_.argmax())
    1
    """

    multiclass = False

    def __init__(
        self,
        estimators: Sequence[Any],
        *,
        generations: int = 50,
        cv: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.estimators = estimators
        self.generations = generations
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        require_models(self.estimators)
        require_count("generations", self.generations, 0)
        if len(self.estimators) < 2:
            raise ValueError("estimators needs at least two members to weigh")

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        members = self._members()
        self.weights_ = np.full(len(members), 1 / len(members))
        if splits := self._inner_splits(X, y, context, "the weights are equal"):
            held_out = [held_out_scores(member, X, y, splits, context) for member in members]
            scores, labels = np.array([scores for _, scores in held_out]), y[held_out[0][0]]
            seed = draw_seed(self.random_state)
            self.weights_ = _search_weights(scores, labels, self.generations, seed)
        self.estimators_ = [fit_model(member, X, y, context) for member in members]


def _search_weights(scores: np.ndarray, y: np.ndarray, generations: int, seed: int) -> np.ndarray:
    members = len(scores)
    best = np.vstack([np.full(members, 1 / members), np.eye(members)])
    best = best[_best_first(best, scores, y)[0]]
    search = CMA(mean=np.zeros(members), sigma=1.0, seed=seed)
    for _ in range(generations):
        points = np.array([search.ask() for _ in range(search.population_size)])
        # The best so far stands first, so that it wins a tie.
        candidates = np.vstack([best, softmax(points, axis=1)])
        order = _best_first(candidates, scores, y)
        best = candidates[order[0]]
        search.tell([(points[i - 1], rank) for rank, i in enumerate(order) if i > 0])
    return best


def _best_first(weights: np.ndarray, scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    probability = weights @ scores
    alerts = probability > 0.5
    f1 = 2 * alerts[:, y == 1].sum(axis=1) / (alerts.sum(axis=1) + y.sum())
    brier = ((probability - y) ** 2).mean(axis=1)
    return np.lexsort((brier, -f1))
