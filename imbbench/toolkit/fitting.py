"""Fits a step of any kind, and gives it the fold's context if it asks for that.

A step asks by naming a `context` parameter in `fit`, `fit_resample` or `fit_transform`.
"""

import inspect
import warnings
from annotationlib import Format
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline

from imbbench.data.context import FoldContext
from imbbench.data.inner_folds import InnerFolds
from imbbench.errors import Adaptation

_FITTING = ("fit", "fit_resample", "fit_transform")


def fit_model(
    model: Any,
    X: Any,
    y: Any,
    context: FoldContext | None = None,
    sample_weight: np.ndarray | None = None,
) -> Any:
    """Fit a classifier or a pipeline in place, and return it."""
    weights = {} if sample_weight is None else {weight_parameter(model) or "": sample_weight}
    call_with_context(model, "fit", X, y, context, **weights)
    return model


def weight_parameter(model: Any) -> str | None:
    """The keyword by which `fit` takes row weights, if it can: none survive a sampler."""
    if not isinstance(model, Pipeline):
        return "sample_weight" if "sample_weight" in _parameters(model, "fit") else None
    name, last = model.steps[-1]
    resamples = any(hasattr(step, "fit_resample") for _, step in model.steps)
    keyword = None if resamples else weight_parameter(last)
    return keyword and f"{name}__{keyword}"


def call_with_context(
    step: Any, method: str, X: Any, y: Any, context: FoldContext | None, **params: Any
) -> Any:
    """The result of `step.method(X, y, **params)`, with `context=` too if it names that.

    If it does not, any `InnerFolds` that it holds as `cv` follow the context during the call.
    """
    if context is None:
        return getattr(step, method)(X, y, **params)
    # scikit-learn's own `fit_transform` hands any keywords on to `fit`.
    named = _parameters(step, method)
    if "context" in named or ("fit_params" in named and "context" in _parameters(step, "fit")):
        return getattr(step, method)(X, y, context=context, **params)
    holders = [(part, part.cv) for part in estimators_in(step) if _has_inner_folds(part)]
    for part, cv in holders:
        part.cv = _FoldsOfRows(cv.n_splits, cv.seed, cv.copies, labels=y, context=context)
    try:
        return getattr(step, method)(X, y, **params)
    finally:
        for part, cv in holders:
            part.cv = cv


def wants_context(step: Any) -> bool:
    """Whether a context could change how the step, or anything in it, is fitted."""
    return any(
        _has_inner_folds(part) or any("context" in _parameters(part, m) for m in _FITTING)
        for part in estimators_in(step)
    )


def estimators_in(step: Any) -> Iterator[Any]:
    """The step, then every estimator among its public attributes, at any depth."""
    yield step
    waiting = [v for name, v in getattr(step, "__dict__", {}).items() if not name.startswith("_")]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list | tuple):
            waiting += value
        elif hasattr(value, "get_params") and not isinstance(value, type):
            yield from estimators_in(value)


def _has_inner_folds(step: Any) -> bool:
    return isinstance(getattr(step, "__dict__", {}).get("cv"), InnerFolds)


def _parameters(step: Any, method: str) -> frozenset[str]:
    function = getattr(type(step), method, None)
    return _named_by(function) if inspect.isfunction(function) else frozenset()


@lru_cache(maxsize=1024)
def _named_by(function: Any) -> frozenset[str]:
    return frozenset(inspect.signature(function, annotation_format=Format.STRING).parameters)


@dataclass(frozen=True, eq=False, kw_only=True)
class _FoldsOfRows(InnerFolds):
    """Inner folds that hold the context themselves, for a step that calls `cv.split(X, y)`."""

    labels: np.ndarray = field(repr=False)
    context: FoldContext = field(repr=False)

    def split(self, X: ArrayLike, y: ArrayLike, groups: Any = None, **facts: Any) -> Any:
        if facts.get("context") is None:
            if np.array_equal(y, self.labels):
                facts["context"] = self.context
            elif self.context.groups is not None or self.context.time is not None:
                message = "inner folds ignore groups and time: a step hands its members no context"
                warnings.warn(message, Adaptation, stacklevel=2)
        return super().split(X, y, groups, **facts)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None, **facts: Any) -> int:
        if X is None or y is None:
            return super().get_n_splits()
        return sum(1 for _ in self.split(X, y, groups, **facts))

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return self
