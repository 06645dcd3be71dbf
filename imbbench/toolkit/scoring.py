"""Turns a method's `scoring` parameter into a metric."""

from functools import cache

from imbbench.errors import InputError
from imbbench.metrics.metric import Metric, find_metric
from imbbench.plugins.loading import load_registry
from imbbench.plugins.registry import Registry


def as_metric(scoring: str | Metric) -> Metric:
    """The metric of an installed plugin that a text names, or the metric itself.

    >>> as_metric("f_beta(beta=2)").name
    'f_beta(2)'
    """
    if not isinstance(scoring, str | Metric):
        raise InputError(f"scoring must name a metric, not {scoring!r}")
    metric = _installed(scoring) if isinstance(scoring, str) else scoring
    if metric.entry.reads == "clock":
        raise InputError(f"scoring cannot be {metric.name}, which predictions do not decide")
    return metric


def portable(metric: Metric) -> str | Metric:
    """The metric's name if `as_metric` finds it by that: text is safe to save with a model."""
    return metric.name if _registry().metrics.get(metric.entry.name) == metric.entry else metric


@cache
def _registry() -> Registry:
    return load_registry()


@cache
def _installed(text: str) -> Metric:
    return find_metric(text, _registry())
