"""Fitted members and their combinations. Each gives every row a minority score from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.special import expit

from imbbench_methods.ensembles.table import Table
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
    votes: bool = False

    def score(self, table: Table) -> np.ndarray:
        if self.votes or not hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.estimator.predict(table.X), dtype=float)
        return np.asarray(self.estimator.predict_proba(table.X)[:, 1], dtype=float)


@dataclass(frozen=True)
class Constant:
    """Stands in for a classifier whose sample held one class."""

    value: float

    def score(self, table: Table) -> np.ndarray:
        return np.full(len(table), self.value)


@dataclass(frozen=True)
class OnColumns:
    """A model that was fitted on some of the columns."""

    model: Model
    columns: np.ndarray

    def score(self, table: Table) -> np.ndarray:
        return self.model.score(Table(table.X.take(self.columns, axis=1)))


@dataclass(frozen=True)
class SammeProbability:
    """scikit-learn's map from AdaBoost's vote share to a probability, from 0.119 to 0.881."""

    vote_share: Model

    def score(self, table: Table) -> np.ndarray:
        return expit(4.0 * self.vote_share.score(table) - 2.0)


@dataclass(frozen=True)
class Mean:
    models: Sequence[Model]
    weights: Sequence[float]

    def score(self, table: Table) -> np.ndarray:
        total = np.zeros(len(table))
        for model, weight in zip(self.models, self.weights, strict=True):
            total += weight * model.score(table)
        return total / sum(self.weights)


def mean_of(models: Sequence[Model], weights: Sequence[float] | None = None) -> Model:
    """The weighted mean of the models. Trees are merged, so that one call scores them all."""
    weights = [1.0] * len(models) if weights is None else weights
    parts = [model for model in models if isinstance(model, TreeModel)]
    if len(parts) < len(models):
        return Mean(models, weights)
    trees = join([part.trees for part in parts])
    factors = [weight / part.total for part, weight in zip(parts, weights, strict=True)]
    by_node = np.repeat(factors, [len(part.trees.links) for part in parts])
    return TreeModel(trees.with_values(trees.values * by_node), sum(weights))
