"""What every ensemble shares: its rows as a `Sample`, and a fitted `Model` that scores them."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from imbbench.toolkit import (
    Classifier,
    InputError,
    Seed,
    as_seed,
    check_parameters,
    checked_weights,
)
from imbbench_methods.ensembles.learners import EstimatorLearner, Learner, TreeLearner
from imbbench_methods.ensembles.models import Model
from imbbench_methods.ensembles.parameters import RULES, tree_settings
from imbbench_methods.ensembles.table import Sample
from imbbench_methods.kernels.ranking import Table
from imbbench_methods.kernels.trees import MAX_ROWS

_LARGEST_VALUE = float(np.finfo(np.float32).max)


class Ensemble(Classifier, ABC):
    """A classifier whose `model_` scores each class or, of two, the minority.

    Attributes:
        swapped_: Of two classes, the positive one is the larger, so `model_` scores the other.
    """

    random_state: Seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Of two classes, the rarer is the minority; on a tie, the greater label."""
        return self._fit(X, y, None)

    @abstractmethod
    def _build(self, sample: Sample, rng: np.random.Generator) -> Model: ...

    def _fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Self:
        check_parameters(vars(self), RULES)
        rows, labels = self._start_fit(X, y)
        n_classes = len(self.classes_)
        self.swapped_ = n_classes == 2 and bool(2 * labels.sum() > len(labels))
        weights = scaled_weights(sample_weight, len(labels), "sample_weight")
        sample = Sample(_table(rows), self._renumbered(labels), n_classes, weights)
        self.model_ = self._build(sample, np.random.default_rng(as_seed(self.random_state)))
        return self

    def _renumbered(self, labels: np.ndarray) -> np.ndarray:
        """The base class's numbers as the model's, or the model's as the base class's."""
        return 1 - labels if self.swapped_ else labels

    def _score(self, rows: np.ndarray) -> np.ndarray:
        return self.model_.score(_table(rows)).clip(0.0, 1.0)

    def _probability(self, X: np.ndarray) -> np.ndarray:
        score = self._score(X)
        return np.column_stack([score, 1.0 - score]) if self.swapped_ else score

    def _input_rules(self, X: ArrayLike) -> dict[str, Any]:
        # `_table` has a stricter rule.
        return {"dtype": np.float64, "ensure_all_finite": False}


class TakesWeights(Ensemble):
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Only the weights' proportions matter."""
        return self._fit(X, y, sample_weight)


class OfAnyClassifier(Ensemble):
    """Members are clones of `estimator` or, without one, trees with the ensemble's parameters."""

    estimator: Any
    criterion: str
    max_depth: int | None
    min_samples_leaf: float

    def _learner(self, n_rows: int, votes: bool = False) -> Learner:
        if self.estimator is not None:
            return EstimatorLearner(self.estimator, votes)
        limits = self.criterion, self.max_depth, self.min_samples_leaf
        return TreeLearner(tree_settings(n_rows, *limits, votes=votes))


def _table(X: np.ndarray) -> Table:
    # SMOTE may double the rows.
    if 2 * len(X) > MAX_ROWS:
        raise InputError(f"X has {len(X):,} rows; the ensembles take at most {MAX_ROWS // 2:,}")
    if not -_LARGEST_VALUE <= X.min() <= X.max() <= _LARGEST_VALUE:
        raise InputError("X contains NaN, infinity or a value too large for single precision")
    return Table(X)


def scaled_weights(given: ArrayLike | None, n_rows: int, name: str) -> np.ndarray | None:
    """Checked weights, scaled by a power of two so that none overflows and none is rounded."""
    weights = checked_weights(given, n_rows, name)
    return None if weights is None else np.ldexp(weights, -np.frexp(weights.max())[1])
