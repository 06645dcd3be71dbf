"""Class weights for any model that takes weights."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from imbbench.toolkit import (
    FoldContext,
    Seed,
    final_step,
    fit_model,
    fresh,
    name_of,
    require_positive,
    weight_parameter,
)
from imbbench_methods.combiners.base import Composite, Wrapper


class CostSensitive(Wrapper):
    """Weights the classes for the final model (Elkan 2001).

    The weights have mean 1, so that penalties and leaf sizes keep their meaning. In a pipeline
    they are worked out from the rows that reach the model, after any sampler.

    Args:
        estimator: A classifier that takes `class_weight` or `sample_weight`, or a pipeline that
            ends in one.
        ratio: How many negatives one positive weighs; by default, all classes weigh the same.

    >>> from sklearn.dummy import DummyClassifier
    >>> CostSensitive(DummyClassifier()).fit([[0]] * 4, [0, 0, 0, 1]).predict_proba([[0]])
    array([[0.5, 0.5]])
    """

    def __init__(
        self, estimator: Any, *, ratio: float | None = None, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.ratio = ratio
        self.random_state = random_state

    @property
    def multiclass(self) -> bool:  # type: ignore[override]
        return self.ratio is None

    def check_spec(self) -> None:
        super().check_spec()
        if self.ratio is not None:
            require_positive("ratio", self.ratio)
        model = final_step(self.estimator)
        if not _has_free_class_weight(model) and not weight_parameter(model):
            hint = "; put cost_sensitive(...) inside it" * isinstance(model, Composite)
            raise ValueError(f"{name_of(model)} takes no weights{hint}")

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        member = fresh(self.estimator, self.random_state)
        if isinstance(member, Pipeline):
            name, model = member.steps[-1]
            member.steps[-1] = name, CostSensitive(model, ratio=self.ratio)
            self.estimator_ = fit_model(member, X, y, context)
            return
        counts = np.bincount(y)
        if self.ratio is None:
            weights = len(y) / (len(counts) * counts)
        else:
            weights = np.array([1, self.ratio]) * len(y) / (counts @ [1, self.ratio])
        if _has_free_class_weight(member):
            member.set_params(class_weight=dict(enumerate(weights.tolist())))
            self.estimator_ = fit_model(member, X, y, context)
        else:
            self.estimator_ = fit_model(member, X, y, context, weights[y])


def _has_free_class_weight(model: Any) -> bool:
    return model.get_params(deep=False).get("class_weight", "absent") is None
