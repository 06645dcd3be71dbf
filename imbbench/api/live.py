"""Lets a run take objects in memory: arrays, estimators and a metric function."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from imbbench.errors import InputError
from imbbench.plugins.hookspecs import hookimpl
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.request import listed

LABEL = "label"


def with_live_objects(options: Mapping[str, Any]) -> dict[str, Any]:
    """The same options, with `X` and `y` as a table, and live objects as a plugin's names."""
    options, live = dict(options), Live()
    if "X" in options or "y" in options:
        if options.keys() & {"data", "target"} or not {"X", "y"} <= options.keys():
            raise InputError("give both X and y, or else data and its target")
        options["data"], options["target"] = _table(options.pop("X"), options.pop("y"))
        if isinstance(test := options.get("test"), tuple):
            options["test"] = _table(test[0], test[1], options["target"])[0]
    if isinstance(pipelines := options.get("pipelines", ()), Mapping):
        options["pipelines"] = [live.pipeline(item, name) for name, item in pipelines.items()]
        if options.get("baseline") in list(pipelines):
            options["baseline"] = options["pipelines"][list(pipelines).index(options["baseline"])]
    else:
        options["pipelines"] = [live.pipeline(item) for item in listed(pipelines)]
    if "baseline" in options:
        options["baseline"] = live.pipeline(options["baseline"], "baseline")
    if callable(options.get("metric")):
        options["metric"] = live.metric(options["metric"])
    if live.estimators or live.metrics:
        options["plugins"] = (*listed(options.get("plugins", ())), live)
    return options


@dataclass
class Live:
    """A plugin that registers the estimators and metric of one call."""

    estimators: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, Callable[..., float]] = field(default_factory=dict)

    def pipeline(self, item: Any, name: str | None = None) -> str:
        """The spec that stands for an estimator. A spec stands for itself."""
        if isinstance(item, str):
            return item
        if isinstance(item, type) or not hasattr(item, "fit"):
            raise InputError(f"a pipeline is a spec or an estimator object, not {item!r}")
        name = name or type(item).__name__
        if self.estimators.setdefault(name, item) is not item:
            raise InputError(f"two estimators are named {name}; give them as {{name: estimator}}")
        return name

    def metric(self, function: Callable[..., float]) -> str:
        from imbbench.plugins.loading import load_registry

        name = getattr(function, "__name__", "")
        name = name if name.isidentifier() else "own_metric"
        name = f"own_{name}" if name in load_registry().metrics else name
        self.metrics[name] = function
        return name

    @hookimpl
    def imbbench_register(self, registry: Registry) -> None:
        for name, estimator in self.estimators.items():
            registry.estimator(name, estimator)
        for name, function in self.metrics.items():
            # scikit-learn's rule for names.
            lower = name.endswith(("_loss", "_error"))
            registry.metric(name, _of_rows(function), higher_is_better=not lower, multiclass=True)


def _of_rows(function: Callable[..., float]) -> Callable[..., float]:
    """A function of two arguments, as scikit-learn's are, gets what its second one names."""
    parameters = inspect.signature(function).parameters.values()
    kinds = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    positional = [p for p in parameters if p.kind in kinds]
    if len(positional) < 2 or any(p.default is p.empty for p in positional[2:]):
        return function
    if "pred" in positional[1].name:
        return lambda labels, _, predictions: function(labels, predictions)
    return lambda labels, scores, _: function(labels, scores)


def _table(X: Any, y: Any, label: str | None = None) -> tuple[Any, str]:
    import numpy as np
    import pandas as pd

    from imbbench.data.frames import as_frame

    frame = as_frame(X)
    if np.ndim(y) == 2 and np.shape(y)[1] == 1:
        y = np.asarray(y)[:, 0]
    if np.ndim(y) != 1 or len(y) != len(frame):
        raise InputError(f"y must have one label for each of the {len(frame):,} rows of X")
    if isinstance(y, pd.Series) and any(column.equals(y) for _, column in frame.items()):
        raise InputError("X holds y as one of its columns; leave it out")
    if label is None:
        label = LABEL
        while label in {str(name).lower() for name in frame.columns}:
            label += "_y"
    return frame.assign(**{label: pd.Series(y).array}), label
