"""The one boosting loop. AdaBoost, AdaCost and the resampling boosters are settings of it."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from imbbench.toolkit import Adaptation
from imbbench_methods.ensembles.learners import Learner
from imbbench_methods.ensembles.models import Model, mean_of
from imbbench_methods.ensembles.table import Sample

_LEAST_ERROR = 1e-10
_SAFE_EXPONENT = 100.0
_LEAST_WEIGHT = np.finfo(np.float64).eps

type Resample = Callable[[Sample], Sample]


@dataclass(frozen=True)
class Boosted:
    """The kept rounds' weighted mean, their weights and errors, and the loop's last weights."""

    model: Model
    alphas: np.ndarray
    errors: np.ndarray
    row_weights: np.ndarray


@dataclass(frozen=True)
class BoostingLoop:
    """AdaBoost.M2, or SAMME. Of two classes, both are discrete AdaBoost when the learner votes.

    With q the score that a round's model gives to a row's true class, the round's error is the
    weighted mean of 1 - q over the real rows, its weight is alpha = ln((1 - error) / error), and
    each row's weight is multiplied by exp(-alpha q).

    Of K > 2 classes, SAMME adds ln(K - 1) to alpha. M2 instead weighs each pair of a row and a
    wrong class, and its q is (1 + the true class's score - the wrong one's) / 2.

    Attributes:
        resample: Turns the weighted real rows into the sample that a round learns from.
        costs: Each row's cost from 0 to 1, for AdaCost's update.
        samme: Use SAMME, by scikit-learn's rules: a round no better than chance ends the loop,
            where otherwise the weights are reset; a faultless round has weight 1; and no row's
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
        table, labels, n_classes = sample.table, sample.labels, sample.n_classes
        # SAMME judges a vote among all classes; M2, the true class against one other.
        rivals = n_classes - 1 if self.samme else 1
        truth = labels.astype(float)
        initial = np.ones(len(table)) if sample.weights is None else sample.weights
        if by_pair := n_classes > 2 and not self.samme:
            initial = initial[:, None] * (labels[:, None] != np.arange(n_classes))
        weights = initial = initial / initial.sum()
        floor = np.where(initial > 0, _LEAST_WEIGHT, 0.0)
        kept: list[tuple[Model, float, float]] = []
        first: tuple[Model, float, float] | None = None
        for _ in range(self.n_rounds):
            if self.samme:
                weights = np.maximum(weights, floor)
            weighted = Sample(table, labels, n_classes, weights.sum(axis=1) if by_pair else weights)
            model = self.learner.fit(self.resample(weighted) if self.resample else weighted, rng)
            scores = model.score(table)
            if n_classes == 2:
                misses = np.abs(scores - truth)
            else:
                misses = 1.0 - scores[table.all_rows, labels]
                misses = (misses[:, None] + scores) / 2.0 if by_pair else misses
            error = float(np.vdot(weights, misses))
            first = first or (model, 1.0, error)
            # Rounding must not let a coin toss through as a round of almost no weight.
            if error >= rivals / (rivals + 1) - _LEAST_ERROR:
                if self.samme:
                    break
                weights = initial
                continue
            is_faultless = error == 0 if self.samme else error < _LEAST_ERROR
            alpha = self._alpha(error, is_faultless, rivals)
            kept.append((model, alpha, error))
            if is_faultless:
                break
            factors = self._factors(alpha, misses)
            weights = weights * factors / np.vdot(weights, factors)
        if not kept and first:
            message = "no boosting round did better than chance; kept the first model"
            warnings.warn(message, Adaptation, stacklevel=2)
            kept = [first]
        models, alphas, errors = zip(*kept, strict=True)
        return Boosted(mean_of(models, alphas), np.array(alphas), np.array(errors), weights)

    def _alpha(self, error: float, is_faultless: bool, rivals: int) -> float:
        if is_faultless and self.samme:
            return 1.0
        error = _LEAST_ERROR if is_faultless else error
        return self.learning_rate * (math.log((1.0 - error) / error) + math.log(rivals))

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
