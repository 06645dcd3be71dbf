"""Fitted members and their combinations.

Each scores rows from 0 to 1: a column for each class or, of two classes, just class 1's vector.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.special import expit, softmax

from imbbench_methods.kernels.ranking import Table
from imbbench_methods.kernels.trees import Trees, join


class Model(Protocol):
    def score(self, table: Table) -> np.ndarray: ...


@dataclass(frozen=True)
class TreeModel:
    """The sum of the trees' leaves, over `total`. Dividing last keeps tied scores tied."""

    trees: Trees
    total: float = 1.0

    def score(self, table: Table) -> np.ndarray:
        sums = self.trees.leaf_sums(table.columns)
        return sums if self.total == 1.0 else sums / self.total


@dataclass(frozen=True)
class EstimatorModel:
    """A fitted classifier's probability, or its vote if it has none or `votes` is set."""

    estimator: Any
    classes: np.ndarray
    n_classes: int
    votes: bool = False

    def score(self, table: Table) -> np.ndarray:
        if self.votes or not hasattr(self.estimator, "predict_proba"):
            places = np.asarray(self.estimator.predict(table.X), dtype=np.intp)
            return _votes(self.classes[places], self.n_classes)
        scores = np.zeros((len(table), self.n_classes))
        scores[:, self.classes] = self.estimator.predict_proba(table.X)
        return scores[:, 1] if self.n_classes == 2 else scores


@dataclass(frozen=True)
class Constant:
    """Stands in for a classifier whose sample held one class."""

    label: int
    n_classes: int

    def score(self, table: Table) -> np.ndarray:
        return _votes(np.full(len(table), self.label), self.n_classes)


def _votes(labels: np.ndarray, n_classes: int) -> np.ndarray:
    return labels.astype(float) if n_classes == 2 else np.eye(n_classes)[labels]


@dataclass(frozen=True)
class OnColumns:
    """A model that was fitted on some of the columns."""

    model: Model
    columns: np.ndarray

    def score(self, table: Table) -> np.ndarray:
        return self.model.score(Table(table.X.take(self.columns, axis=1)))


@dataclass(frozen=True)
class SammeProbability:
    """scikit-learn's map from AdaBoost's vote shares to probabilities; of two, 0.119 to 0.881."""

    vote_share: Model

    def score(self, table: Table) -> np.ndarray:
        shares = self.vote_share.score(table)
        if shares.ndim == 1:
            return expit(4.0 * shares - 2.0)
        n_classes = shares.shape[1]
        return softmax(shares * (n_classes / (n_classes - 1) ** 2), axis=1)


@dataclass(frozen=True)
class Mean:
    """The models' weighted mean."""

    models: Sequence[Model]
    weights: Sequence[float]

    def score(self, table: Table) -> np.ndarray:
        pairs = zip(self.models, self.weights, strict=True)
        total: Any = sum(weight * model.score(table) for model, weight in pairs)
        return total / sum(self.weights)


def mean_of(models: Sequence[Model], weights: Sequence[float] | None = None) -> Model:
    """The weighted mean of the models. Trees are merged, so that one call scores them all."""
    weights = [1.0] * len(models) if weights is None else weights
    parts = [model for model in models if isinstance(model, TreeModel)]
    if len(parts) < len(models):
        return Mean(models, weights)
    factors = [weight / part.total for part, weight in zip(parts, weights, strict=True)]
    return TreeModel(join([part.trees for part in parts], factors), sum(weights))
