"""Wrappers that keep a model's scores and change where it alerts."""

from typing import Any

import numpy as np
import pandas as pd

from imbbench.toolkit import (
    Costs,
    FoldContext,
    InputError,
    Metric,
    Seed,
    as_metric,
    best_threshold,
    class_scores,
    fit_model,
    fresh,
    gives_probabilities,
    held_out_scores,
    require_positive,
    require_probabilities,
    rows_of,
)
from imbbench_methods.combiners.base import Decider


class _MovedThreshold(Decider):
    multiclass = False

    def _scores(self, X: Any) -> np.ndarray:
        return class_scores(self.estimator_, X)


class TunedThreshold(_MovedThreshold):
    """Alerts above the score that does best on inner folds (Sheng and Ling 2006).

    Every cut between two out-of-fold scores is tried. scikit-learn's `TunedThresholdClassifierCV`
    tries 100 evenly spaced ones, which misses the best where scores crowd near 0 or 1, as they do
    for a class-weighted model on a very skewed table.

    Args:
        estimator: A classifier or pipeline. Its scores pass through unchanged.
        scoring: Any registered metric, such as "g_mean", "recall_at_fpr(0.01)" or "savings".
        cv: The inner folds; by default, five.

    Attributes:
        threshold_: Rows that score above it are predicted positive.

    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> model = TunedThreshold(GaussianNB(), scoring="f_beta(2)", random_state=0).fit(X, y)
    >>> model.predict([[60], [75]]).tolist()
    [False, True]
    """

    def __init__(
        self,
        estimator: Any,
        *,
        scoring: str | Metric = "f1",
        cv: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.scoring = scoring
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        super().check_spec()
        as_metric(self.scoring)

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        member = fresh(self.estimator, self.random_state)
        self.threshold_ = 0.5 if gives_probabilities(member) else 0.0
        if splits := self._inner_splits(X, y, context, "the threshold is not moved"):
            tested, scores = held_out_scores(member, X, y, splits, context)
            prices = rows_of(context.amounts, tested), context.costs
            self.threshold_ = best_threshold(as_metric(self.scoring), y[tested], scores, *prices)
        self.estimator_ = fit_model(member, X, y, context)

    def _decide(self, X: Any, scores: np.ndarray) -> np.ndarray:
        return scores > self.threshold_


class MinRisk(_MovedThreshold):
    """Alerts where that is expected to cost less than a miss (Correa Bahnsen et al. 2013).

    The costs are those of `savings`, which come with the context as FN:FP, by default 1:10. It
    alerts where probability × amount × FN exceeds FP or, without an amount, where probability × FN
    exceeds (1 - probability) × FP.

    Args:
        estimator: A classifier with probabilities, or a pipeline that holds any scaling, since
            the amount must reach this wrapper unscaled. Its probabilities pass through unchanged.
        amount: The name or position of the column with the cost of a miss. A missing amount counts
            as the training median.
        alert_cost: Replaces FP.

    >>> from sklearn.dummy import DummyClassifier
    >>> model = MinRisk(DummyClassifier(), amount=0).fit([[5], [50], [9], [20]], [0, 0, 0, 1])
    >>> model.predict([[30], [50]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        estimator: Any,
        *,
        amount: str | int | None = None,
        alert_cost: float | None = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.amount = amount
        self.alert_cost = alert_cost
        self.random_state = random_state

    def check_spec(self) -> None:
        require_probabilities(self.estimator)
        if self.alert_cost is not None:
            require_positive("alert_cost", self.alert_cost)

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        costs = context.costs or Costs()
        self.miss_cost_, self.alert_cost_ = costs.miss, self.alert_cost or costs.alert
        if self.amount is not None:
            amounts = self._amounts(X)
            if not np.isfinite(amounts).any():
                raise InputError(f"the amount column {self.amount!r} is empty")
            self.median_amount_ = float(np.median(amounts[np.isfinite(amounts)]))
        elif context.costs is None:
            raise InputError("min_risk needs costs, or the column of amounts; none is named")
        self.estimator_ = fit_model(fresh(self.estimator, self.random_state), X, y, context)

    def _decide(self, X: Any, scores: np.ndarray) -> np.ndarray:
        if self.amount is None:
            return scores * self.miss_cost_ > (1 - scores) * self.alert_cost_
        amounts = self._amounts(X)
        amounts = np.where(np.isfinite(amounts), amounts, self.median_amount_)
        return scores * amounts * self.miss_cost_ > self.alert_cost_

    def _amounts(self, X: Any) -> np.ndarray:
        table = pd.DataFrame(X, copy=False)
        if isinstance(self.amount, str) and self.amount not in table.columns:
            raise InputError(f"there is no amount column {self.amount!r}")
        column = table[self.amount] if isinstance(self.amount, str) else table.iloc[:, self.amount]
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
