"""BalanceCascade and its variants."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from imbbench.toolkit import Adaptation, Seed
from imbbench_methods.ensembles.base import OfAnyClassifier
from imbbench_methods.ensembles.boosting_loop import BoostingLoop
from imbbench_methods.ensembles.learners import EstimatorLearner, Learner
from imbbench_methods.ensembles.models import Model, mean_of
from imbbench_methods.ensembles.table import Sample


@dataclass(eq=False, repr=False)
class BalanceCascade(OfAnyClassifier):
    """Stages on balanced samples, each dropping the majority rows that it finds easiest.

    With p minority and n majority rows, a stage keeps the share f = (p / n) ** (1 / (stages - 1))
    of the pool that scores highest, so the last stage has p rows left. The score is the stages'
    mean: AdaBoost's weighted share of votes, or a classifier's probability.

    Parameters:
        estimator: Any classifier, in place of a stage's whole booster.
        n_estimators: The number of stages.
        booster: "adaboost" or "xgboost".
        n_rounds: Trees in a stage; by default 10 for AdaBoost and 50 for XGBoost.
        criterion, min_samples_leaf: For AdaBoost's trees; `max_depth` is for XGBoost's too.
        bootstrap: Each stage draws its minority rows with replacement.
        borderline: Borderline-SMOTE first doubles the minority, up to the majority's size.
        threshold: `predict` cuts at "half", or with "fpr" at the mean of `stage_thresholds_`.

    Attributes:
        pools_: The majority rows that each stage drew from.
        stage_thresholds_: The score at which each stage passes the share f of its pool.

    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> BalanceCascade(random_state=0).fit(X, y).predict([[0], [9]])
    array([0, 1])
    """

    estimator: Any = None
    n_estimators: int = 4
    booster: str = "adaboost"
    n_rounds: int | None = None
    criterion: str = "gini"
    max_depth: int | None = 3
    min_samples_leaf: float = 1
    bootstrap: bool = False
    borderline: bool = False
    threshold: str = "half"
    random_state: Seed = None

    multiclass = False

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The label on the score's side of the threshold."""
        if self.threshold == "half":
            return super().predict(X)
        is_minority = self._score(self._rows(X)) > self.threshold_
        return self._labels(self._renumbered(is_minority))

    def _build(self, sample: Sample, rng: np.random.Generator) -> Model:
        # Drawn in any case, so that the stages' draws do not depend on `borderline`.
        smote_seed = int(rng.integers(2**31))
        if self.borderline:
            sample = sample.with_synthetic({1: _borderline_rows(sample, smote_seed)})
        minority, pool = sample.minority, sample.majority
        p, n = len(minority), len(pool)
        prunes = self.n_estimators > 1 and n > p
        rate = (p / n) ** (1 / (self.n_estimators - 1)) if prunes else 1.0
        learner = self._stage_learner(2 * p)
        stages, thresholds, self.pools_ = [], [], []
        for stage in range(1, self.n_estimators + 1):
            self.pools_.append(pool)
            positives = rng.choice(minority, p) if self.bootstrap else minority
            model = learner.fit(sample.on(positives, rng.choice(pool, p, replace=False)), rng)
            stages.append(model)
            scores = model.score(sample.table.take(pool))
            descending = np.sort(scores)[::-1]
            thresholds.append(descending[max(1, round(rate * len(pool))) - 1])
            size = max(p, round(n * rate**stage))
            pool = _highest(pool, scores, size, descending[size - 1], rng)
        self.stage_thresholds_ = np.array(thresholds)
        self.threshold_ = 0.5
        if self.threshold == "fpr" and prunes:
            self.threshold_ = float(self.stage_thresholds_.mean())
        elif self.threshold == "fpr":
            message = "the cascade pruned nothing, so it has no false-positive rate; cut at 0.5"
            warnings.warn(message, Adaptation, stacklevel=2)
        return mean_of(stages)

    def _stage_learner(self, n_rows: int) -> Learner:
        if self.estimator is not None:
            return self._learner(n_rows)
        if self.booster == "adaboost":
            return BoostingLoop(self._learner(n_rows, votes=True), self.n_rounds or 10, samme=True)
        from xgboost import XGBClassifier

        booster = XGBClassifier(
            n_estimators=self.n_rounds or 50,
            max_depth=self.max_depth or 0,
            learning_rate=0.3,
            # The default of 1 forbids every split of a stage with fewer than eight rows.
            min_child_weight=min(1.0, n_rows / 32),
        )
        return EstimatorLearner(booster)


def _highest(
    pool: np.ndarray, scores: np.ndarray, size: int, lowest: float, rng: np.random.Generator
) -> np.ndarray:
    """The `size` rows that score highest, with a random choice of those tied at `lowest`."""
    kept = scores > lowest
    tied = np.flatnonzero(scores == lowest)
    kept[rng.choice(tied, size - np.count_nonzero(kept), replace=False)] = True
    return pool[kept]


def _borderline_rows(sample: Sample, seed: int) -> np.ndarray:
    from imbbench_methods.samplers.smote import BorderlineSMOTE

    p, n = len(sample.minority), len(sample.majority)
    if p == n:
        return sample.table.X[:0]
    sampler = BorderlineSMOTE(sampling_strategy={1: min(2 * p, n)}, random_state=seed)
    X, _ = sampler.fit_resample(sample.table.X, sample.labels)
    return X[len(sample) :]
