"""A registered metric with its parameters, such as `recall_at_fpr(0.01)`."""

import ast
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from imbbench.errors import InputError, first_line, unknown
from imbbench.metrics.costs import row_costs
from imbbench.metrics.info import MetricInfo
from imbbench.metrics.scored import Scored
from imbbench.plugins.entries import MetricEntry, resolve
from imbbench.plugins.registry import Registry

MAX_LENGTH = 200
# Of a metric's parameters, how many are the data that it reads.
_INPUTS = {"rows": 3, "curve": 1, "counts": 1, "probabilities": 2, "costs": 2, "clock": 0}


@dataclass(frozen=True)
class Metric:
    """Calling it on `Scored` rows gives its value, or NaN where it does not apply.

    >>> from imbbench.plugins.loading import load_registry
    >>> metric = find_metric("recall_at_k(k=2)", load_registry())
    >>> labels = np.array([1, 0, 0, 1])
    >>> metric.name, metric(Scored(labels, np.array([0.9, 0.8, 0.2, 0.1]), labels))
    ('recall_at_k(2)', 0.5)
    """

    entry: MetricEntry
    arguments: tuple[Any, ...] = ()

    @property
    def name(self) -> str:
        listed = ", ".join(map(repr, self.arguments))
        return f"{self.entry.name}({listed})" if listed else self.entry.name

    @property
    def info(self) -> MetricInfo:
        entry = self.entry
        return MetricInfo(self.name, entry.summary, entry.higher_is_better, entry.thresholded)

    @cached_property
    def _function(self) -> Callable[..., Any]:
        return resolve(self.entry.function)

    @property
    def lacks_parameters(self) -> bool:
        """Whether it cannot be called as it stands. One that does not import fails when called."""
        try:
            parameters = list(inspect.signature(self._function).parameters.values())
        except Exception:
            return False
        rest = parameters[_INPUTS[self.entry.reads] + len(self.arguments) :]
        return any(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in rest)

    def of(self, *inputs: Any) -> Any:
        """The registered function's value on the inputs that its entry `reads`."""
        return self._function(*inputs, *self.arguments)

    def __call__(self, scored: Scored) -> float:
        if scored.n_classes > 2 and not self.entry.multiclass:
            return math.nan
        labels = scored.labels
        match self.entry.reads:
            case "curve":
                return sum(map(self.of, scored.curves)) / len(scored.curves)
            case "counts":
                return float(self.of(scored.counts))
            case "probabilities" if scored.probabilities:
                return float(self.of(labels, scored.scores))
            case "costs" if costs := row_costs(labels, scored.amounts, scored.costs):
                (miss, alert), alerted = costs, scored.predictions == 1
                cost = miss[~alerted].sum() + alert[alerted].sum()
                return float(self.of(cost, min(miss.sum(), alert.sum())))
            case "rows":
                copies = labels.copy(), scored.scores.copy(), scored.predictions.copy()
                return float(self.of(*copies))
        return math.nan

    def gain(self, scored: Scored) -> float:
        """Its value, with the sign that makes higher better."""
        return self(scored) * (1 if self.entry.higher_is_better else -1)


def find_metric(text: str, registry: Registry) -> Metric:
    """The metric that this text names. Its parameters are numbers or text, never evaluated."""
    name, values, named = _parse(text)
    if name not in registry.metrics:
        raise unknown("metric", name, registry.metrics)
    entry = registry.metrics[name]
    if not (values or named or Metric(entry).lacks_parameters):
        return Metric(entry)
    inputs = _INPUTS[entry.reads]
    try:
        bound = inspect.signature(resolve(entry.function)).bind(*[None] * inputs, *values, **named)
        if bound.kwargs:
            bound.apply_defaults()
        whole = (int(v) if isinstance(v, float) and v.is_integer() else v for v in bound.args)
        metric = Metric(entry, tuple(whole)[inputs:])
        # Formulas check their own parameters.
        if entry.reads != "rows":
            metric(Scored(*(np.arange(2),) * 3))
    except (TypeError, InputError) as error:
        cause = first_line(error).partition(": ")[2]
        raise InputError(f"metric {text}: {cause}; see `imbbench show {name}`") from error
    return metric


def _parse(text: str) -> tuple[str, list[Any], dict[str, Any]]:
    if "(" not in text:
        return text.strip(), [], {}
    try:
        call = ast.parse(text.strip()[:MAX_LENGTH], mode="eval").body
        if isinstance(call, ast.Call):
            named = {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
            return ast.unparse(call.func), list(map(ast.literal_eval, call.args)), named
    except SyntaxError, ValueError, TypeError:
        pass
    raise InputError(f"malformed metric {text!r}; write a name, or as in recall_at_fpr(0.01)")
