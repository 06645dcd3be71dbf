"""LightGBM's classifier, silent and on one thread."""

from typing import Self

import numpy as np
from lightgbm import LGBMClassifier
from numpy.typing import ArrayLike

from imbbench.toolkit import Classifier, Seed, checked_weights
from imbbench_methods.classifiers.settings import given_settings


class LightGBM(Classifier):
    """Gives the probabilities of `lightgbm.LGBMClassifier`.

    The parameters are LightGBM's, and None stands for its default. For others, use
    `lightgbm.LGBMClassifier` itself.

    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> LightGBM().fit(X, y).predict([[10], [90]]).tolist()
    [False, True]
    """

    accepts = "gaps"

    def __init__(
        self,
        n_estimators: int | None = None,
        *,
        num_leaves: int | None = None,
        max_depth: int | None = None,
        learning_rate: float | None = None,
        min_child_samples: int | None = None,
        min_child_weight: float | None = None,
        min_split_gain: float | None = None,
        subsample: float | None = None,
        subsample_freq: int | None = None,
        colsample_bytree: float | None = None,
        reg_alpha: float | None = None,
        reg_lambda: float | None = None,
        scale_pos_weight: float | None = None,
        max_bin: int | None = None,
        boosting_type: str | None = None,
        n_jobs: int = 1,
        random_state: Seed = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.num_leaves = num_leaves
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.min_child_samples = min_child_samples
        self.min_child_weight = min_child_weight
        self.min_split_gain = min_split_gain
        self.subsample = subsample
        self.subsample_freq = subsample_freq
        self.colsample_bytree = colsample_bytree
        self.reg_alpha = reg_alpha
        self.reg_lambda = reg_lambda
        self.scale_pos_weight = scale_pos_weight
        self.max_bin = max_bin
        self.boosting_type = boosting_type
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows, labels = self._start_fit(X, y)
        settings = given_settings(self)
        # Left to itself, it times two ways of summing and takes the faster, so reruns may differ.
        model = LGBMClassifier(**settings, verbose=-1, force_col_wise=True)
        weights = checked_weights(sample_weight, len(rows))
        self.booster_ = model.fit(rows, labels, sample_weight=weights).booster_
        return self

    def _probability(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(self.booster_.predict(X, num_threads=self.n_jobs))
