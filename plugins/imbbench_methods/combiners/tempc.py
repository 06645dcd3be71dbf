"""Two stages round a temporary class."""

from typing import Any

import numpy as np
from sklearn.utils import check_array

from imbbench_methods.checks import require_count
from imbbench_methods.combiners.base import Combiner
from imbbench_methods.combiners.members import fresh, positive_scores, require_probabilities
from imbbench_methods.samplers.safe_level import SafeLevelSMOTE
from imbbench_methods.samplers.tempc import hard_region


class TempC(Combiner):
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
    """

    def __init__(
        self,
        estimator: Any,
        *,
        k_neighbors: int = 5,
        oversample: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.k_neighbors = k_neighbors
        self.oversample = oversample
        self.random_state = random_state

    def check_spec(self) -> None:
        require_probabilities(self.estimator)
        require_count("k_neighbors", self.k_neighbors)

    def _fit(self, X: Any, y: np.ndarray) -> None:
        X = _numbers(X)
        self.minority_is_positive_ = bool(2 * y.sum() <= len(y))
        is_minority = y == self.minority_is_positive_
        self.region_ = hard_region(X, is_minority, self.k_neighbors)
        self.region_model_ = None
        if not self.region_.all():
            first = fresh(self.estimator, self.random_state)
            self.region_model_ = first.fit(X, self.region_.astype(np.intp))
        X, y = X[self.region_], is_minority[self.region_].astype(np.intp)
        if self.oversample and 2 * y.sum() < len(y):
            X, y = SafeLevelSMOTE(random_state=self.random_state).fit_resample(X, y)
        self.class_model_ = fresh(self.estimator, self.random_state).fit(X, y)

    def _probability(self, X: Any) -> np.ndarray:
        X = _numbers(X)
        probability = positive_scores(self.class_model_, X)
        if self.region_model_ is not None:
            probability = probability * positive_scores(self.region_model_, X)
        return probability if self.minority_is_positive_ else 1 - probability


def _numbers(X: Any) -> np.ndarray:
    return check_array(X, dtype=np.float64, order="C")
