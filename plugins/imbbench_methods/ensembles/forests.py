"""Random forests, extra-trees and balanced random forests on the compiled tree."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.class_weight import compute_class_weight

from imbbench.toolkit import InputError, Seed
from imbbench_methods.ensembles.base import TakesWeights, scaled_weights
from imbbench_methods.ensembles.draws import balanced_draws, bootstrap_draws, undersampled_sizes
from imbbench_methods.ensembles.models import Model, TreeModel
from imbbench_methods.ensembles.parameters import share_of, tree_settings
from imbbench_methods.ensembles.table import Sample
from imbbench_methods.kernels.trees import grow, join

# Bounds the memory of one compiled call, and lets an interrupt through between calls.
_DRAWS_AT_ONCE = 1 << 16


@dataclass(eq=False, repr=False)
class _Forest(TakesWeights):
    n_estimators: int = 100
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: float = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: str | float | None = "sqrt"
    class_weight: str | dict[Any, float] | None = None
    random_state: Seed = None

    _random_cuts: ClassVar[bool] = False

    @abstractmethod
    def _rows_per_tree(self, sample: Sample) -> int: ...

    @abstractmethod
    def _draws(self, sample: Sample, n_trees: int, rng: np.random.Generator) -> np.ndarray: ...

    def _is_bootstrapped(self) -> bool:
        return False

    def _build(self, sample: Sample, rng: np.random.Generator) -> Model:
        n_rows, n_columns = sample.table.X.shape
        bootstrapped = self._is_bootstrapped()
        balance_each = bootstrapped and self.class_weight == "balanced_subsample"
        if self.class_weight is not None and not balance_each:
            sample = replace(sample, weights=self._class_weighted(sample))
        weights = np.ones(n_rows) if bootstrapped or sample.weights is None else sample.weights
        per_tree = self._rows_per_tree(sample)
        limits = tree_settings(
            n_rows if bootstrapped else per_tree,
            self.criterion,
            self.max_depth,
            self.min_samples_leaf,
            self.min_samples_split,
        )
        settings = replace(
            limits,
            max_features=min(n_columns, share_of(n_columns, self.max_features)),
            min_weight_fraction_leaf=float(self.min_weight_fraction_leaf),
            random_cuts=self._random_cuts,
        )
        batch = max(1, _DRAWS_AT_ONCE // per_tree)
        batches = [
            grow(
                sample.table,
                sample.labels,
                sample.n_classes,
                weights,
                self._draws(sample, min(batch, self.n_estimators - grown), rng),
                settings,
                rng,
                merge_repeats=bootstrapped,
                balance_classes=balance_each,
            )
            for grown in range(0, self.n_estimators, batch)
        ]
        return TreeModel(join(batches), self.n_estimators)

    def _class_weighted(self, sample: Sample) -> np.ndarray | None:
        weights = np.ones(len(sample)) if sample.weights is None else sample.weights
        if isinstance(self.class_weight, dict):
            y = self._labels(self._renumbered(sample.labels))
            by_class = compute_class_weight(self.class_weight, classes=self.classes_, y=y)
            factors = by_class[np.searchsorted(self.classes_, y)]
        else:
            totals = np.bincount(sample.labels, weights)
            # Each of two classes takes the other's total, which evens them out without rounding.
            by_class = totals[::-1] if len(totals) == 2 else 1 / np.where(totals, totals, 1)
            factors = by_class[sample.labels]
        return scaled_weights(weights * factors, len(sample), "class_weight")


@dataclass(eq=False, repr=False)
class RandomForest(_Forest):
    """Trees on bootstrap samples, each node cut on the best of a few random columns.

    The parameters and their defaults are those of scikit-learn's `RandomForestClassifier`. As
    there, sample and class weights set the chances of the bootstrap's draws. A fractional
    `max_samples` is a share of the rows, whatever the weights sum to.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> RandomForest(random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    bootstrap: bool = True
    max_samples: float | None = None

    def _is_bootstrapped(self) -> bool:
        return bool(self.bootstrap)

    def _rows_per_tree(self, sample: Sample) -> int:
        if not self.bootstrap and self.max_samples is not None:
            raise InputError("max_samples needs bootstrap=True")
        return share_of(len(sample.table), self.max_samples)

    def _draws(self, sample: Sample, n_trees: int, rng: np.random.Generator) -> np.ndarray:
        if self.bootstrap:
            return bootstrap_draws(sample, (n_trees, self._rows_per_tree(sample)), rng)
        return np.tile(sample.table.all_rows, (n_trees, 1))


@dataclass(eq=False, repr=False)
class ExtraTrees(RandomForest):
    """Trees on all rows, each node cut at the best of a few random thresholds.

    The parameters and their defaults are those of scikit-learn's `ExtraTreesClassifier`.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> ExtraTrees(random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    bootstrap: bool = False

    _random_cuts: ClassVar[bool] = True


@dataclass(eq=False, repr=False)
class BalancedRandomForest(_Forest):
    """A random forest whose trees each draw from every class as many rows as the smallest has.

    The parameters and their defaults are those of imbalanced-learn's
    `BalancedRandomForestClassifier`.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> BalancedRandomForest(random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    sampling_strategy: str | float = "all"
    replacement: bool = True

    def _rows_per_tree(self, sample: Sample) -> int:
        return sum(undersampled_sizes(sample, self.sampling_strategy))

    def _draws(self, sample: Sample, n_trees: int, rng: np.random.Generator) -> np.ndarray:
        return balanced_draws(sample, n_trees, self.sampling_strategy, self.replacement, rng)
