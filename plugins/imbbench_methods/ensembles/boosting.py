"""AdaBoost, AdaCost, and boosting that resamples in every round."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from imbbench.toolkit import Seed
from imbbench_methods.ensembles.base import OfAnyClassifier, TakesWeights
from imbbench_methods.ensembles.boosting_loop import BoostingLoop, Resample
from imbbench_methods.ensembles.models import Model, SammeProbability
from imbbench_methods.ensembles.table import Sample


@dataclass(eq=False, repr=False)
class _Booster(OfAnyClassifier, TakesWeights):
    estimator: Any = None
    n_estimators: int = 50
    learning_rate: float = 1.0
    criterion: str = "gini"
    max_depth: int | None = 3
    min_samples_leaf: float = 1
    random_state: Seed = None

    def _boost(self, loop: BoostingLoop, sample: Sample, rng: np.random.Generator) -> Model:
        boosted = loop.run(sample, rng)
        self.estimator_weights_, self.estimator_errors_ = boosted.alphas, boosted.errors
        return boosted.model


@dataclass(eq=False, repr=False)
class AdaBoost(_Booster):
    """Discrete AdaBoost (SAMME) on stumps, with the scores of scikit-learn's class.

    Its probabilities rank rows but are not calibrated: of two classes, they span 0.119 to 0.881.
    `criterion`, `max_depth` and `min_samples_leaf` shape the trees unless `estimator` is given.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> AdaBoost(random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    max_depth: int | None = 1

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Each class's vote, from -1 / (K - 1) to 1. Of two, the second's less the first's."""
        logs = np.log(self.predict_proba(X))
        if len(self.classes_) == 2:
            return logs[:, 1] - logs[:, 0]
        return (logs - logs.mean(axis=1, keepdims=True)) * (len(self.classes_) - 1)

    def _build(self, sample: Sample, rng: np.random.Generator) -> Model:
        learner = self._learner(len(sample), votes=True)
        loop = BoostingLoop(learner, self.n_estimators, self.learning_rate, samme=True)
        return SammeProbability(self._boost(loop, sample, rng))


@dataclass(eq=False, repr=False)
class AdaCost(_Booster):
    """AdaBoost whose costly rows gain more weight when missed and lose less when right.

    A minority row costs 1 and a majority row `majority_cost`, by default the ratio of the class
    sizes. Weights start in proportion to cost. A round's weight is AdaBoost's, half the log-odds
    of its weighted accuracy: the paper's cost-adjusted one is often negative. The score is the
    weighted share of votes.

    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> AdaCost(random_state=0).fit(X, y).predict([[0], [9]])
    array([0, 1])
    """

    majority_cost: float | None = None

    multiclass = False

    def _build(self, sample: Sample, rng: np.random.Generator) -> Model:
        majority_cost = self.majority_cost or len(sample.minority) / len(sample.majority)
        costs = np.where(sample.labels, 1.0, majority_cost)
        weights = costs if sample.weights is None else costs * sample.weights
        learner = self._learner(len(sample), votes=True)
        loop = BoostingLoop(learner, self.n_estimators, self.learning_rate / 2, costs=costs)
        return self._boost(loop, replace(sample, weights=weights), rng)


@dataclass(eq=False, repr=False)
class ResamplingBoost(_Booster):
    """AdaBoost.M2 that balances the classes afresh in every round.

    Each class grows to the size of the largest, or shrinks to that of the smallest. Real rows keep
    their boosting weights; a synthetic row has the weight that a real one starts with, and lasts
    one round. Errors are measured on all real rows. A round no better than chance is dropped and
    the weights are reset. The score is the rounds' weighted mean probability.

    Parameters:
        resampling: "smote" (SMOTEBoost), "msmote" (MSMOTEBoost), "under" (RUSBoost), "none", or
            "gan" (GAN-AdaBoost-DT). The last is a reconstruction: its authors give neither the
            networks nor the weight update. One GAN is trained, and every round draws from it.
        k_neighbors: The neighbours of SMOTE and MSMOTE.
        estimator: Any classifier, in place of trees of `max_depth`.

    >>> X, y = [[0], [1], [2], [5], [6], [9], [10]], [0, 0, 0, 1, 1, 2, 2]
    >>> ResamplingBoost(resampling="under", random_state=0).fit(X, y).predict([[0], [5], [10]])
    array([0, 1, 2])
    """

    resampling: str = "smote"
    k_neighbors: int = 5

    def _build(self, sample: Sample, rng: np.random.Generator) -> Model:
        learner = self._learner(len(sample))
        resample = self._resampler(sample, rng)
        loop = BoostingLoop(learner, self.n_estimators, self.learning_rate, resample)
        return self._boost(loop, sample, rng)

    def _resampler(self, sample: Sample, rng: np.random.Generator) -> Resample | None:
        minority, *others = sample.by_class.values()
        shortfalls = {label: len(others[-1]) - len(rows) for label, rows in sample.by_class.items()}
        if self.resampling == "none" or not any(shortfalls.values()):
            return None
        if self.resampling == "under":
            size = len(minority)
            return lambda real: real.on(minority, *(rng.choice(r, size, False) for r in others))
        generators = {
            label: self._generator().fit(sample.table.X, sample.labels == label, rng)
            for label, shortfall in shortfalls.items()
            if shortfall
        }

        def oversampled(real: Sample) -> Sample:
            made = {label: each.draw(shortfalls[label], rng) for label, each in generators.items()}
            return real.with_synthetic(made, 1.0 / len(sample))

        return oversampled

    def _generator(self) -> Any:
        # Imported here, so that AdaBoost loads no sampler and only the GAN needs PyTorch.
        if self.resampling == "gan":
            from imbbench_methods.samplers.gan import GanGenerator

            return GanGenerator()
        from imbbench_methods.samplers.generators import MsmoteGenerator, SmoteGenerator

        return (SmoteGenerator if self.resampling == "smote" else MsmoteGenerator)(self.k_neighbors)
