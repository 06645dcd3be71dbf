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
    """With `votes`, a leaf gives 0 or 1 instead of its minority share."""

    settings: TreeSettings
    votes: bool = False

    def fit(self, sample: Sample, rng: np.random.Generator) -> Model:
        if len(sample) * _SMALL_SAMPLE < len(sample.table) and not sample.merge_repeats:
            sample = sample.compact()
        table = sample.table
        tree = grow(
            table.ranked,
            sample.is_minority,
            np.ones(len(table)) if sample.weights is None else sample.weights,
            (table.all_rows if sample.rows is None else sample.rows)[None],
            self.settings,
            rng,
            merge_repeats=sample.merge_repeats,
        )
        return TreeModel(tree.with_values(tree.values > 0.5) if self.votes else tree)


@dataclass(frozen=True)
class EstimatorLearner:
    """Fits a freshly seeded clone. One that takes no weights gets rows drawn by weight."""

    estimator: Any
    votes: bool = False

    def fit(self, sample: Sample, rng: np.random.Generator) -> Model:
        sample = sample.compact()
        weights = sample.weights
        present = sample.is_minority if weights is None else sample.is_minority[weights > 0]
        if present.all() or not present.any():
            return Constant(float(present.any()))
        estimator = _seeded_clone(self.estimator, rng)
        X, y = sample.table.X, sample.is_minority.astype(int)
        if weights is None or weights.min() == weights.max():
            estimator.fit(X, y)
        elif has_fit_parameter(estimator, "sample_weight"):
            # Weights that sum to 1 would let the penalty of a regularised learner swamp the data.
            estimator.fit(X, y, sample_weight=weights / weights.mean())
        else:
            rows = _draw_both_classes(sample, weights, rng)
            estimator.fit(X[rows], y[rows])
        return EstimatorModel(estimator, self.votes)


def _seeded_clone(estimator: Any, rng: np.random.Generator) -> Any:
    fresh = clone(estimator)
    names = [name for name in fresh.get_params() if name.split("__")[-1] == "random_state"]
    fresh.set_params(**{name: int(rng.integers(2**31)) for name in sorted(names)})
    return fresh


def _draw_both_classes(sample: Sample, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    drawn = []
    for rows in (sample.minority, sample.majority):
        count = max(1, round(len(weights) * weights[rows].sum() / weights.sum()))
        drawn.append(rows[weighted_draws(weights[rows], (1, count), rng)[0]])
    return np.concatenate(drawn)
