"""Two stages round a temporary class."""

from typing import Any

import numpy as np

from imbbench.toolkit import (
    FoldContext,
    Seed,
    after_sampling,
    class_scores,
    fit_model,
    fresh,
    require_count,
    require_probabilities,
)
from imbbench_methods.combiners.base import Composite
from imbbench_methods.samplers.safe_level import SafeLevelSMOTE
from imbbench_methods.samplers.tempc import hard_region


class TempC(Composite):
    """One model finds the hard region, and a second tells the classes apart inside it.

    The region, or temporary class, is every minority row and its nearest majority rows. The
    minority's probability is the product of the two models'. This is a reconstruction: the
    description of TempC gives the idea, but neither the region nor the rule that joins the stages.

    Args:
        estimator: The classifier of both stages. It must give probabilities.
        k_neighbors: How many majority rows each minority row brings into the region.
        oversample: Whether Safe-Level-SMOTE first balances the region (TempC-SSMOTE).

    Attributes:
        region_: Which training rows form the region.
        region_model_: The first stage, or None where the region is the whole table.

    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> int(TempC(GaussianNB()).fit(X, y).region_.sum())
    35
    """

    multiclass = False
    accepts = "numbers"

    def __init__(
        self,
        estimator: Any,
        *,
        k_neighbors: int = 5,
        oversample: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.k_neighbors = k_neighbors
        self.oversample = oversample
        self.random_state = random_state

    def check_spec(self) -> None:
        require_probabilities(self.estimator)
        require_count("k_neighbors", self.k_neighbors)

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        X = np.ascontiguousarray(X)
        self.minority_is_positive_ = bool(2 * y.sum() <= len(y))
        is_minority = y == self.minority_is_positive_
        self.region_ = hard_region(X, is_minority, self.k_neighbors)
        self.region_model_ = None
        if not self.region_.all():
            first = fresh(self.estimator, self.random_state)
            self.region_model_ = fit_model(first, X, self.region_.astype(np.intp), context)
        X, y = X[self.region_], is_minority[self.region_].astype(np.intp)
        context = context.take(np.flatnonzero(self.region_))
        if self.oversample and 2 * y.sum() < len(y):
            sampler, region = SafeLevelSMOTE(random_state=self.random_state), X
            X, y = sampler.fit_resample(region, y)
            context = after_sampling(context, sampler, region, X)
        self.class_model_ = fit_model(fresh(self.estimator, self.random_state), X, y, context)

    def _probability(self, X: Any) -> np.ndarray:
        probability = class_scores(self.class_model_, X)
        if self.region_model_ is not None:
            probability = probability * class_scores(self.region_model_, X)
        return probability if self.minority_is_positive_ else 1 - probability
