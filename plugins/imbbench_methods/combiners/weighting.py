"""Class weights for any model that takes weights."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from imbbench_methods.checks import require_positive
from imbbench_methods.combiners.base import Composite, Wrapper
from imbbench_methods.combiners.members import final_step, fresh, name_of


class CostSensitive(Wrapper):
    """Weights the classes for the final model (Elkan 2001).

    The weights have mean 1, so that penalties and leaf sizes keep their meaning. In a pipeline
    they are worked out from the rows that reach the model, after any sampler.

    Args:
        estimator: A classifier that takes `class_weight` or `sample_weight`, or a pipeline that
            ends in one.
        ratio: How many negatives one positive weighs; by default, both classes weigh the same.
    """

    def __init__(
        self, estimator: Any, *, ratio: float | None = None, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.ratio = ratio
        self.random_state = random_state

    def check_spec(self) -> None:
        super().check_spec()
        if self.ratio is not None:
            require_positive("ratio", self.ratio)
        model = final_step(self.estimator)
        if not _has_free_class_weight(model) and not has_fit_parameter(model, "sample_weight"):
            hint = "; put cost_sensitive(...) inside it" * isinstance(model, Composite)
            raise ValueError(f"{name_of(model)} takes no weights{hint}")

    def _fit(self, X: Any, y: np.ndarray) -> None:
        member = fresh(self.estimator, self.random_state)
        if isinstance(member, Pipeline):
            name, model = member.steps[-1]
            member.steps[-1] = name, CostSensitive(model, ratio=self.ratio)
            self.estimator_ = member.fit(X, y)
            return
        counts = np.bincount(y)
        if self.ratio is None:
            weights = len(y) / (2 * counts)
        else:
            weights = np.array([1, self.ratio]) * len(y) / (counts @ [1, self.ratio])
        if _has_free_class_weight(member):
            member.set_params(class_weight=dict(enumerate(weights.tolist())))
            self.estimator_ = member.fit(X, y)
        else:
            self.estimator_ = member.fit(X, y, sample_weight=weights[y])


def _has_free_class_weight(model: Any) -> bool:
    return model.get_params(deep=False).get("class_weight", "absent") is None
