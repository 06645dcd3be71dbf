"""The one boosting loop. AdaBoost, AdaCost and the resampling boosters are settings of it."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from imbbench import Adaptation
from imbbench_methods.ensembles.learners import Learner
from imbbench_methods.ensembles.models import Model, mean_of
from imbbench_methods.ensembles.table import Sample

_LEAST_ERROR = 1e-10
_SAFE_EXPONENT = 100.0
_LEAST_WEIGHT = np.finfo(np.float64).eps

Resample = Callable[[Sample], Sample]


@dataclass(frozen=True)
class Boosted:
    """The kept rounds' weighted mean, their weights and errors, and the rows' last weights."""

    model: Model
    alphas: np.ndarray
    errors: np.ndarray
    row_weights: np.ndarray


@dataclass(frozen=True)
class BoostingLoop:
    """Binary AdaBoost.M2, which is discrete AdaBoost when the learner votes.

    With q the score that a round's model gives to a row's true class, the round's error is the
    weighted mean of 1 - q over the real rows, its weight is alpha = ln((1 - error) / error), and
    each row's weight is multiplied by exp(-alpha q).

    Attributes:
        resample: Turns the weighted real rows into the sample that a round learns from.
        costs: Each row's cost from 0 to 1, for AdaCost's update.
        samme: Keep to scikit-learn's rules: a round no better than chance ends the loop, where
            otherwise the weights are reset; a faultless round has weight 1; and no row's
            weight falls below the machine's epsilon.
    """

    learner: Learner
    n_rounds: int
    learning_rate: float = 1.0
    resample: Resample | None = None
    costs: np.ndarray | None = None
    samme: bool = False

    def fit(self, sample: Sample, rng: np.random.Generator) -> Model:
        return self.run(sample, rng).model

    def run(self, sample: Sample, rng: np.random.Generator) -> Boosted:
        sample = sample.compact()
        table, is_minority = sample.table, sample.is_minority
        truth = is_minority.astype(float)
        initial = np.ones(len(table)) if sample.weights is None else sample.weights
        weights = initial = initial / initial.sum()
        floor = np.where(initial > 0, _LEAST_WEIGHT, 0.0)
        kept: list[tuple[Model, float, float]] = []
        first: tuple[Model, float, float] | None = None
        for _ in range(self.n_rounds):
            if self.samme:
                weights = np.maximum(weights, floor)
            weighted = Sample(table, is_minority, weights)
            model = self.learner.fit(self.resample(weighted) if self.resample else weighted, rng)
            misses = np.abs(model.score(table) - truth)
            error = float(weights.dot(misses))
            first = first or (model, 1.0, error)
            # Rounding must not let a coin toss through as a round of almost no weight.
            if error >= 0.5 - _LEAST_ERROR:
                if self.samme:
                    break
                weights = initial
                continue
            is_faultless = error == 0 if self.samme else error < _LEAST_ERROR
            alpha = self._alpha(error, is_faultless)
            kept.append((model, alpha, error))
            if is_faultless:
                break
            factors = self._factors(alpha, misses)
            weights = weights * factors / weights.dot(factors)
        if not kept and first:
            message = "no boosting round did better than chance; kept the first model"
            warnings.warn(message, Adaptation, stacklevel=2)
            kept = [first]
        models, alphas, errors = zip(*kept, strict=True)
        return Boosted(mean_of(models, alphas), np.array(alphas), np.array(errors), weights)

    def _alpha(self, error: float, is_faultless: bool) -> float:
        if is_faultless and self.samme:
            return 1.0
        error = _LEAST_ERROR if is_faultless else error
        return self.learning_rate * math.log((1.0 - error) / error)

    def _factors(self, alpha: float, misses: np.ndarray) -> np.ndarray:
        if self.costs is None:
            exponents = alpha * misses
        else:
            right = 1.0 - 2.0 * misses
            exponents = -alpha * right * (1.0 - right * self.costs) / 2.0
        if alpha > _SAFE_EXPONENT:
            # Only proportions matter, and this way no learning rate overflows.
            exponents -= exponents.max()
        return np.exp(exponents, out=exponents)
