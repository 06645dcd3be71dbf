"""Samplers made of other samplers."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Self

from sklearn.base import BaseEstimator

from imbbench.data.context import FoldContext
from imbbench.toolkit.fitting import call_with_context, wants_context
from imbbench.toolkit.tracking import after_sampling


class SamplerChain(BaseEstimator):
    """Runs samplers one after another."""

    def __init__(self, samplers: Sequence[Any]) -> None:
        self.samplers = samplers

    def fit_resample(self, X: Any, y: Any, context: FoldContext | None = None) -> tuple[Any, Any]:
        for place, sampler in enumerate(self.samplers):
            before = X
            X, y = call_with_context(sampler, "fit_resample", X, y, context)
            if context is not None and any(map(wants_context, self.samplers[place + 1 :])):
                context = after_sampling(context, sampler, before, X)
        return X, y


class SampleAdapter(BaseEstimator):
    """Gives `fit_resample` to a sampler that has only smote_variants' `sample(X, y)`.

    Its parameters are the sampler's own.
    """

    def __init__(self, sampler: Any) -> None:
        self.sampler = sampler

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        return self.sampler.sample(X, y)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return getattr(self.sampler, "get_params", dict)()

    def set_params(self, **params: Any) -> Self:
        vars(self.sampler).update(params)
        return self

    def __sklearn_clone__(self) -> Self:
        return deepcopy(self)

    def __repr__(self) -> str:
        return f"SampleAdapter({type(self.sampler).__name__})"
