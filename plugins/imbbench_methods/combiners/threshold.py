"""Wrappers that keep a model's scores and change where it alerts."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.metaestimators import available_if

from imbbench_methods.checks import require_choice, require_positive
from imbbench_methods.combiners.base import Wrapper
from imbbench_methods.combiners.members import (
    fresh,
    gives_probabilities,
    held_out_scores,
    positive_scores,
    require_probabilities,
)
from imbbench_methods.combiners.objectives import LABEL_OBJECTIVES, Objective


class _MovedThreshold(Wrapper):
    @available_if(lambda self: gives_probabilities(self.estimator))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._both_columns(self._handover.leave(rows, self._scores(rows)))

    @available_if(lambda self: not gives_probabilities(self.estimator))
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._towards_greater_label(self._handover.leave(rows, self._scores(rows)))

    def _scores(self, X: Any) -> np.ndarray:
        return positive_scores(self.estimator_, X)


class TunedThreshold(_MovedThreshold):
    """Alerts above the score that does best on inner folds (Sheng and Ling 2006).

    Every cut between two out-of-fold scores is tried. scikit-learn's `TunedThresholdClassifierCV`
    tries 100 evenly spaced ones, which misses the best where scores crowd near 0 or 1, as they do
    for a class-weighted model on a very skewed table.

    Args:
        estimator: A classifier or pipeline. Its scores pass through unchanged.
        scoring: "f1", "macro_f1", "g_mean", "balanced_accuracy", "accuracy" or "mcc".
        cv: The inner folds; by default, five.

    Attributes:
        threshold_: Rows that score above it are predicted positive.
    """

    def __init__(
        self, estimator: Any, *, scoring: str = "f1", cv: Any = None, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.scoring = scoring
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        super().check_spec()
        require_choice("scoring", self.scoring, LABEL_OBJECTIVES)

    def _fit(self, X: Any, y: np.ndarray) -> None:
        member = fresh(self.estimator, self.random_state)
        self.threshold_ = 0.5 if gives_probabilities(member) else 0.0
        if splits := self._inner_splits(X, y, "the threshold is not moved"):
            labels, scores = held_out_scores(member, X, y, splits)
            self.threshold_ = _best_threshold(labels, scores, LABEL_OBJECTIVES[self.scoring])
        self.estimator_ = member.fit(X, y)

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self._labels(self._handover.take(rows, self._scores) > self.threshold_)


class MinRisk(_MovedThreshold):
    """Alerts where probability × amount exceeds an alert's cost (Correa Bahnsen et al. 2013).

    Args:
        estimator: A classifier with probabilities, or a pipeline that holds any scaling, since
            the amount must reach this wrapper unscaled. Its probabilities pass through unchanged.
        amount: The name or position of the column with the cost of a miss. A missing amount counts
            as the training median.
        alert_cost: What any alert costs, true or false.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        amount: str | int | None = None,
        alert_cost: float = 10.0,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.amount = amount
        self.alert_cost = alert_cost
        self.random_state = random_state

    def check_spec(self) -> None:
        require_probabilities(self.estimator)
        require_positive("alert_cost", self.alert_cost)

    def _fit(self, X: Any, y: np.ndarray) -> None:
        amounts = self._amounts(X)
        if not np.isfinite(amounts).any():
            raise ValueError(f"the amount column {self.amount!r} is empty")
        self.median_amount_ = float(np.median(amounts[np.isfinite(amounts)]))
        self.estimator_ = fresh(self.estimator, self.random_state).fit(X, y)

    def predict(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        amounts = self._amounts(rows)
        amounts = np.where(np.isfinite(amounts), amounts, self.median_amount_)
        return self._labels(self._handover.take(rows, self._scores) * amounts > self.alert_cost)

    def _amounts(self, X: Any) -> np.ndarray:
        table = pd.DataFrame(X, copy=False)
        if self.amount is None:
            raise ValueError("min_risk needs the column that holds the amount; none is named")
        if isinstance(self.amount, str) and self.amount not in table.columns:
            raise ValueError(f"there is no amount column {self.amount!r}")
        column = table[self.amount] if isinstance(self.amount, str) else table.iloc[:, self.amount]
        return column.to_numpy(dtype=np.float64, na_value=np.nan)


def _best_threshold(y: np.ndarray, scores: np.ndarray, objective: Objective) -> float:
    """The best cut, halfway between two distinct scores or below them all."""
    levels, places = np.unique(scores, return_inverse=True)
    # The counts of alerts when the lowest score that alerts is each level in turn.
    tp, fp = (np.bincount(places, rows)[::-1].cumsum()[::-1] for rows in (y == 1, y == 0))
    best = int(np.argmax(objective(tp, fp, tp[0] - tp, fp[0] - fp)))
    if best == 0:
        return -np.inf
    below, above = float(levels[best - 1]), float(levels[best])
    # Between neighbouring floats, the midpoint may round up to the score that has to alert.
    return min((below + above) / 2, float(np.nextafter(above, below)))
