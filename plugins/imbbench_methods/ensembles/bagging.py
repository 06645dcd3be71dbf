"""Ensembles that average members fitted on independent samples."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from imbbench.toolkit import InputError, Seed
from imbbench_methods.ensembles.base import OfAnyClassifier, TakesWeights
from imbbench_methods.ensembles.boosting_loop import BoostingLoop
from imbbench_methods.ensembles.draws import balanced_draws, bootstrap_draws, undersampled_sizes
from imbbench_methods.ensembles.models import Model, OnColumns, SammeProbability, mean_of
from imbbench_methods.ensembles.parameters import share_of
from imbbench_methods.ensembles.table import Sample
from imbbench_methods.kernels.ranking import Table


class _Averaging(OfAnyClassifier):
    @abstractmethod
    def _samples(self, sample: Sample, rng: np.random.Generator) -> Iterator[Sample]: ...

    def _member(self, sample: Sample, rng: np.random.Generator) -> Model:
        return self._learner(len(sample)).fit(sample, rng)

    def _build(self, sample: Sample, rng: np.random.Generator) -> Model:
        return mean_of([self._member(part, rng) for part in self._samples(sample, rng)])


@dataclass(eq=False, repr=False)
class _Bags(_Averaging):
    estimator: Any = None
    n_estimators: int = 10
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_leaf: float = 1
    random_state: Seed = None


@dataclass(eq=False, repr=False)
class _BagsOfColumns(_Bags):
    max_samples: float | None = None
    max_features: float = 1.0

    def _member(self, sample: Sample, rng: np.random.Generator) -> Model:
        n_columns = sample.table.X.shape[1]
        count = share_of(n_columns, self.max_features)
        if count > n_columns:
            raise InputError(f"max_features is {count}, but X has {n_columns} columns")
        if count == n_columns:
            return super()._member(sample, rng)
        columns = rng.choice(n_columns, count, replace=False)
        narrow = replace(sample, table=Table(sample.table.X.take(columns, axis=1)))
        return OnColumns(super()._member(narrow, rng), columns)


@dataclass(eq=False, repr=False)
class Bagging(_BagsOfColumns, TakesWeights):
    """Full trees, or any `estimator`, on bootstrap samples.

    The parameters and their defaults are those of scikit-learn's `BaggingClassifier`. As there,
    weights set the chances of the draws, and `max_features` picks columns once for each member.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> Bagging(random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    bootstrap: bool = True

    def _samples(self, sample: Sample, rng: np.random.Generator) -> Iterator[Sample]:
        n_rows, weights = len(sample), sample.weights
        count = share_of(n_rows, self.max_samples)
        available = n_rows if weights is None else np.count_nonzero(weights)
        if count > available and not self.bootstrap:
            raise InputError(f"cannot draw {count} of {available} rows with bootstrap=False")
        for _ in range(self.n_estimators):
            if self.bootstrap:
                rows = bootstrap_draws(sample, (1, count), rng)[0]
            else:
                chances = None if weights is None else weights / weights.sum()
                rows = rng.choice(n_rows, count, replace=False, p=chances)
            yield replace(sample, weights=None, rows=rows, merge_repeats=True)


@dataclass(eq=False, repr=False)
class BalancedBagging(_BagsOfColumns):
    """Bagging in which each bootstrap sample is randomly undersampled.

    The defaults are those of imbalanced-learn's `BalancedBaggingClassifier`. Where a bootstrap
    sample would lack a class, it gets one row of each.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> BalancedBagging(random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    max_samples: float | None = 1.0
    sampling_strategy: str | float = "auto"

    def _samples(self, sample: Sample, rng: np.random.Generator) -> Iterator[Sample]:
        classes = list(sample.by_class.values())
        size = share_of(len(sample), self.max_samples)
        ratios = np.array(undersampled_sizes(sample, self.sampling_strategy)) / len(classes[0])
        shares = [len(rows) / len(sample) for rows in classes]
        # Thinning a bootstrap sample leaves independent draws, so only those need be made.
        for drawn in rng.multinomial(size, shares, self.n_estimators):
            counts = (max(1, drawn.min()) * ratios).astype(int)
            if self.sampling_strategy == "majority":
                counts[1:-1] = drawn[1:-1]
            yield sample.on(*map(rng.choice, classes, counts, strict=True)).compact()


@dataclass(eq=False, repr=False)
class EasyEnsemble(_Bags):
    """AdaBoost on each of several random undersamples.

    The defaults are those of imbalanced-learn's `EasyEnsembleClassifier`: 10 samples, each with
    `n_rounds` = 50 stumps. An `estimator` takes the place of the whole AdaBoost.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> EasyEnsemble(random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    max_depth: int | None = 1
    n_rounds: int = 50
    sampling_strategy: str | float = "auto"
    replacement: bool = False

    def _samples(self, sample: Sample, rng: np.random.Generator) -> Iterator[Sample]:
        strategy = self.sampling_strategy
        for rows in balanced_draws(sample, self.n_estimators, strategy, self.replacement, rng):
            yield sample.on(rows)

    def _member(self, sample: Sample, rng: np.random.Generator) -> Model:
        if self.estimator is not None:
            return super()._member(sample, rng)
        loop = BoostingLoop(self._learner(len(sample), votes=True), self.n_rounds or 50, samme=True)
        return SammeProbability(loop.fit(sample, rng))


@dataclass(eq=False, repr=False)
class SmoteBagging(_Bags):
    """Bagging on balanced samples whose smaller classes are part copies and part SMOTE.

    Each member has a bootstrap sample of the largest class and as many rows of each other one. The
    share of those that are copies rises evenly over the members; with ten, from 10% to 100%.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> SmoteBagging(k_neighbors=1, random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    k_neighbors: int = 5

    def _samples(self, sample: Sample, rng: np.random.Generator) -> Iterator[Sample]:
        # Imported here, so that plain bagging loads no sampler.
        from imbbench_methods.samplers.generators import SmoteGenerator

        generators = {
            label: SmoteGenerator(self.k_neighbors).fit(sample.table.X, sample.labels == label, rng)
            for label in list(sample.by_class)[:-1]
        }
        size = len(sample.majority)
        for member in range(1, self.n_estimators + 1):
            copies = max(1, round(size * member / self.n_estimators))
            made = {label: each.draw(size - copies, rng) for label, each in generators.items()}
            real = [
                rng.choice(rows, size - len(made.get(label, ())))
                for label, rows in sample.by_class.items()
            ]
            yield sample.on(*real).with_synthetic(made)


@dataclass(eq=False, repr=False)
class PartitionEnsemble(_Averaging):
    """Splits the majority at random into parts of the minority's size, and fits one member on each.

    Every member also sees the whole minority. Members are full trees, or any `estimator`.

    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> PartitionEnsemble(random_state=0).fit(X, y).predict([[0], [9]])
    array([0, 1])
    """

    estimator: Any = None
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_leaf: float = 1
    random_state: Seed = None

    multiclass = False

    def _samples(self, sample: Sample, rng: np.random.Generator) -> Iterator[Sample]:
        n_parts = round(len(sample.majority) / len(sample.minority))
        for part in np.array_split(rng.permutation(sample.majority), n_parts):
            yield sample.on(sample.minority, part)
