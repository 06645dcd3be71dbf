"""The scikit-learn estimator behind `auto_blend`."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from imbbench.toolkit import (
    POSITIVE,
    Adaptation,
    Classifier,
    FoldContext,
    InputError,
    Metric,
    Rule,
    Seed,
    Splits,
    as_metric,
    as_seed,
    inner_splits,
)
from imbbench_methods.blend.portfolio import PORTFOLIO, Blend, fit_blend
from imbbench_methods.blend.threshold import steady_threshold

_EFFORT = Rule("a number from 0.1 to 10", lambda v: POSITIVE.allows(v) and 0.1 <= v <= 10)


class Choice(Adaptation):
    """What a fit chose. A run stores it as the result's note; elsewhere it is not shown."""


warnings.filterwarnings("ignore", category=Choice)


class AutoBlend(Classifier):
    """Blends boosted trees, extra trees, an additive model and an SVM by their held-out scores.

    It takes gaps and categories as they are, gives calibrated probabilities, and alerts above a
    tuned threshold. With more than two classes, it fits one blend for each against the rest.

    Args:
        effort: Trades time for score, from 0.1 to 10. It scales the trees and the rows they see.
        scoring: The metric that the threshold is tuned for. By default it is "savings" where the
            context has amounts or costs, and "f1" otherwise.
        cv: The inner folds; by default, five.

    Attributes:
        weights_: Each member's share of the blend; with many classes, its mean share.
        threshold_: Rows whose probability is above it are predicted positive. With many classes
            there is one for each, and the class that is highest against its own is predicted.

    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": [*range(20, 79), None], "plan": ["basic", "plus", "pro"] * 20})
    >>> model = AutoBlend(random_state=0).fit(X, X["age"] > 65)
    >>> model.predict(pd.DataFrame({"age": [30, 75], "plan": ["pro", "new"]})).tolist()
    [False, True]
    """

    accepts = "tables"

    def __init__(
        self,
        effort: float = 1.0,
        *,
        scoring: str | Metric | None = None,
        cv: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.effort = effort
        self.scoring = scoring
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        """Raise `InputError` if the parameters cannot work on any data."""
        _EFFORT.require("effort", self.effort)
        if self.scoring is not None:
            as_metric(self.scoring)

    def fit(self, X: ArrayLike, y: ArrayLike, context: FoldContext | None = None) -> Self:
        self.check_spec()
        rows, labels = self._start_fit(X, y)
        if not self.n_features_in_:
            raise InputError("X has no columns")
        n_classes, seed = len(self.classes_), as_seed(self.random_state)
        facts = context if context and n_classes == 2 else FoldContext()
        priced = facts.amounts is not None or facts.costs is not None
        metric = as_metric(self.scoring or ("savings" if priced else "f1"))
        # Past five classes, the blends share the effort of five.
        effort = max(0.1, self.effort * min(1, 5 / n_classes))

        self.blends_: list[Blend] = []
        thresholds = []
        for label in [1] if n_classes == 2 else range(n_classes):
            target = (labels == label).astype(np.int64)
            splits = self._splits(rows, target, context, seed)
            blend, tested, scores = fit_blend(rows, target, splits, effort, seed)
            probability = expit(blend.weighting.apply(scores))
            amounts = None if facts.amounts is None else facts.amounts[tested]
            rng = np.random.default_rng(seed)
            cut = steady_threshold(metric, target[tested], probability, rng, amounts, facts.costs)
            self.blends_.append(blend)
            thresholds.append(max(cut, np.finfo(float).tiny))

        self.threshold_ = float(thresholds[0]) if n_classes == 2 else np.array(thresholds)
        self.weights_ = {
            name: float(np.mean([blend.shares.get(name, 0.0) for blend in self.blends_]))
            for name in PORTFOLIO
        }
        chosen = ", ".join(f"{name} {share:.0%}" for name, share in self.weights_.items())
        alerts = f", alerting above {self.threshold_:.4f}" if n_classes == 2 else ""
        warnings.warn(f"blended {chosen}{alerts} for {metric.name}", Choice, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The labels that `threshold_` gives."""
        rows = self._rows(X)
        found = self._handover.take(rows, self._probability)
        if found.ndim == 1:
            return self._labels(found > self.threshold_)
        return self._labels((found / self.threshold_).argmax(axis=1))

    def _probability(self, X: Any) -> np.ndarray:
        found = np.column_stack([blend.probability(X) for blend in self.blends_])
        return found[:, 0] if len(self.blends_) == 1 else found / found.sum(axis=1, keepdims=True)

    def _splits(self, X: Any, y: np.ndarray, context: FoldContext | None, seed: int) -> Splits:
        """The inner folds that train on both classes or, failing those, all rows on both sides."""
        splits = inner_splits(self.cv, X, y, context=context, random_state=seed)
        splits = [(train, test) for train, test in splits if len(test) and np.ptp(y[train])]
        if splits and np.ptp(np.concatenate([y[test] for _, test in splits])):
            return splits
        message = "too few distinct minority rows for inner folds: weights come from training rows"
        warnings.warn(message, Adaptation, stacklevel=3)
        return [(np.arange(len(y)), np.arange(len(y)))]
