"""CatBoost's classifier, silent, on one thread, and writing no files."""

import warnings
from typing import Self

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from numpy.typing import ArrayLike
from sklearn.dummy import DummyClassifier

from imbbench.toolkit import Adaptation, Classifier, Seed, checked_weights
from imbbench_methods.classifiers.settings import given_settings


class CatBoost(Classifier):
    """Gives the probabilities of `catboost.CatBoostClassifier`.

    The parameters are CatBoost's, and None stands for its default. For others, use
    `catboost.CatBoostClassifier` itself. Where every column is constant, it gives the priors.

    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> CatBoost(20).fit(X, y).predict([[10], [90]]).tolist()
    [False, True]
    """

    accepts = "gaps"

    def __init__(
        self,
        iterations: int | None = None,
        *,
        depth: int | None = None,
        learning_rate: float | None = None,
        l2_leaf_reg: float | None = None,
        random_strength: float | None = None,
        border_count: int | None = None,
        subsample: float | None = None,
        rsm: float | None = None,
        scale_pos_weight: float | None = None,
        auto_class_weights: str | None = None,
        boosting_type: str | None = None,
        grow_policy: str | None = None,
        thread_count: int = 1,
        random_state: Seed = None,
    ) -> None:
        self.iterations = iterations
        self.depth = depth
        self.learning_rate = learning_rate
        self.l2_leaf_reg = l2_leaf_reg
        self.random_strength = random_strength
        self.border_count = border_count
        self.subsample = subsample
        self.rsm = rsm
        self.scale_pos_weight = scale_pos_weight
        self.auto_class_weights = auto_class_weights
        self.boosting_type = boosting_type
        self.grow_policy = grow_policy
        self.thread_count = thread_count
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows, labels = self._start_fit(X, y)
        settings = given_settings(self)
        if all(len(pd.unique(column)) == 1 for column in rows.T):
            warnings.warn("every column is constant: the priors decide", Adaptation, stacklevel=2)
            self.model_ = DummyClassifier()
        else:
            self.model_ = CatBoostClassifier(
                **settings, logging_level="Silent", allow_writing_files=False
            )
        weights = checked_weights(sample_weight, len(rows))
        # A view, since CatBoost makes the array that it is given read-only.
        self.model_.fit(rows.view(), labels, sample_weight=weights)
        return self

    def _probability(self, X: np.ndarray) -> np.ndarray:
        if isinstance(self.model_, DummyClassifier):
            return self.model_.predict_proba(X)
        return self.model_.predict_proba(X.view(), thread_count=self.thread_count)
