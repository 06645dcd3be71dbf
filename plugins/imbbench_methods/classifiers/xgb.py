"""XGBoost's booster, without the bookkeeping that costs a third of a fit on a small table."""

import warnings
from typing import Any, Self

import numpy as np
import xgboost
from numpy.typing import ArrayLike

from imbbench.toolkit import Classifier, Seed, checked_weights, require_count
from imbbench_methods.classifiers.settings import given_settings

# Above this many cells, the matrix that keeps only bin numbers saves more than it costs to set up.
_LARGE = 1_000_000


class _Booster(xgboost.Booster):
    # Every round would otherwise ask the C library for these, and columns here have no names.
    feature_names = None
    feature_types = None


class _Matrix(xgboost.DMatrix):
    feature_names = None
    feature_types = None


class XGBoost(Classifier):
    """Gives the probabilities of `xgboost.XGBClassifier`, for any labels.

    The parameters are XGBoost's, and None stands for its default. For others, such as callbacks
    and early stopping, use `xgboost.XGBClassifier` itself.

    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> XGBoost().fit(X, y).predict([[10], [90]]).tolist()
    [False, True]
    """

    accepts = "gaps"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_depth: int | None = None,
        learning_rate: float | None = None,
        min_child_weight: float | None = None,
        gamma: float | None = None,
        subsample: float | None = None,
        colsample_bytree: float | None = None,
        colsample_bylevel: float | None = None,
        colsample_bynode: float | None = None,
        reg_alpha: float | None = None,
        reg_lambda: float | None = None,
        scale_pos_weight: float | None = None,
        max_delta_step: float | None = None,
        base_score: float | None = None,
        max_leaves: int | None = None,
        max_bin: int | None = None,
        grow_policy: str | None = None,
        tree_method: str | None = None,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.min_child_weight = min_child_weight
        self.gamma = gamma
        self.subsample = subsample
        self.colsample_bytree = colsample_bytree
        self.colsample_bylevel = colsample_bylevel
        self.colsample_bynode = colsample_bynode
        self.reg_alpha = reg_alpha
        self.reg_lambda = reg_lambda
        self.scale_pos_weight = scale_pos_weight
        self.max_delta_step = max_delta_step
        self.base_score = base_score
        self.max_leaves = max_leaves
        self.max_bin = max_bin
        self.grow_policy = grow_policy
        self.tree_method = tree_method
        self.n_jobs = n_jobs
        self.random_state = random_state

    def check_spec(self) -> None:
        """Refuse settings that XGBoost refuses, in its words."""
        try:
            # Some versions need `num_feature` to check anything, and others warn that it is unused.
            with warnings.catch_warnings(action="ignore"):
                _Booster({**self._settings(), "num_feature": 1}).save_config()
        except xgboost.core.XGBoostError as error:
            raise ValueError(str(error).splitlines()[0]) from error

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows, labels = self._start_fit(X, y)
        settings = self._settings()
        if len(self.classes_) > 2:
            settings |= {"objective": "multi:softprob", "num_class": len(self.classes_)}
        weights = checked_weights(sample_weight, len(rows))
        inputs: dict[str, Any] = {"label": labels, "weight": weights, "nthread": self.n_jobs}
        matrix: xgboost.DMatrix
        if rows.size > _LARGE and self.tree_method in (None, "auto", "hist"):
            matrix = xgboost.QuantileDMatrix(rows, max_bin=self.max_bin, **inputs)
        else:
            matrix = _Matrix(rows, **inputs)
        self.booster_ = _Booster(settings, [matrix])
        for round_ in range(self.n_estimators):
            self.booster_.update(matrix, round_)
        if rows.size > _LARGE:
            self.booster_.reset()  # Frees the gradients and caches of the training rows.
        return self

    def _probability(self, X: np.ndarray) -> np.ndarray:
        return self.booster_.inplace_predict(X, validate_features=False)

    def _settings(self) -> dict[str, Any]:
        require_count("n_estimators", self.n_estimators)
        settings = given_settings(self)
        del settings["n_estimators"]
        return {"objective": "binary:logistic", **settings}
