"""The two ways to fit a member: the compiled tree, or any classifier."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from imbbench_methods.ensembles.draws import weighted_draws
from imbbench_methods.ensembles.models import Constant, EstimatorModel, Model, TreeModel
from imbbench_methods.ensembles.table import Sample
from imbbench_methods.kernels.trees import TreeSettings, grow

# A sample this many times smaller than its table is cheaper to rank than the table is, once.
_SMALL_SAMPLE = 32


class Learner(Protocol):
    def fit(self, sample: Sample, rng: np.random.Generator) -> Model: ...


@dataclass(frozen=True)
class TreeLearner:
    """Fits one compiled tree."""

    settings: TreeSettings

    def fit(self, sample: Sample, rng: np.random.Generator) -> Model:
        if len(sample) * _SMALL_SAMPLE < len(sample.table) and not sample.merge_repeats:
            sample = sample.compact()
        table = sample.table
        tree = grow(
            table,
            sample.labels,
            sample.n_classes,
            np.ones(len(table)) if sample.weights is None else sample.weights,
            (table.all_rows if sample.rows is None else sample.rows)[None],
            self.settings,
            rng,
            merge_repeats=sample.merge_repeats,
        )
        return TreeModel(tree)


@dataclass(frozen=True)
class EstimatorLearner:
    """Fits a freshly seeded clone. One that takes no weights gets rows drawn by weight."""

    estimator: Any
    votes: bool = False

    def fit(self, sample: Sample, rng: np.random.Generator) -> Model:
        sample = sample.compact()
        weights = sample.weights
        present = np.flatnonzero(np.bincount(sample.labels, weights))
        if len(present) == 1:
            return Constant(int(present[0]), sample.n_classes)
        estimator = _seeded_clone(self.estimator, rng)
        X, y, options = sample.table.X, sample.labels, {}
        if weights is not None and weights.min() < weights.max():
            if has_fit_parameter(estimator, "sample_weight"):
                # Weights that sum to 1 would let a learner's penalty swamp the data.
                options["sample_weight"] = weights / weights.mean()
            else:
                rows = _draw_every_class(sample, weights, rng)
                X, y = X[rows], y[rows]
        # Some classifiers need their labels numbered without gaps.
        classes, y = np.unique(y, return_inverse=True)
        estimator.fit(X, y, **options)
        return EstimatorModel(estimator, classes, sample.n_classes, self.votes)


def _seeded_clone(estimator: Any, rng: np.random.Generator) -> Any:
    """A copy with new seeds even where it had some, so that the members differ."""
    fresh = clone(estimator)
    names = [name for name in fresh.get_params() if name.split("__")[-1] == "random_state"]
    fresh.set_params(**{name: int(rng.integers(2**31)) for name in sorted(names)})
    return fresh


def _draw_every_class(sample: Sample, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    drawn = []
    for rows in sample.by_class.values():
        if not weights[rows].any():
            continue
        count = max(1, round(len(weights) * weights[rows].sum() / weights.sum()))
        drawn.append(rows[weighted_draws(weights[rows], (1, count), rng)[0]])
    return np.concatenate(drawn)
