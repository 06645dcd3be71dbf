"""Which metrics a run adds to the standard ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from imbbench.errors import InputError
from imbbench.metrics import builtin
from imbbench.metrics.costs import Costs
from imbbench.metrics.metric import Metric, find_metric
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.fingerprint import Fingerprints, digest
from imbbench.store.results import RESULT_COLUMNS, DatasetInfo
from imbbench.store.schema import METRIC_COLUMNS


@dataclass(frozen=True)
class Derived:
    """A metric that is worked out from stored scores. `key` changes with its definition."""

    metric: Metric
    key: str


def derived_metrics(
    asked: Sequence[Metric],
    datasets: Sequence[DatasetInfo],
    costs: Costs | None,
    registry: Registry,
    fingerprints: Fingerprints,
) -> list[Derived]:
    """Those asked for, those of plugins, the costs if priced, and on own tables the analyst's."""
    priced = costs is not None or any(info.amount for info in datasets)
    many = [info.name for info in datasets if info.classes]
    for metric in asked:
        if many and not metric.entry.multiclass:
            raise InputError(f"{metric.name} takes two classes, and {many[0]} has more")
        if metric.entry.reads == "costs" and not priced:
            raise InputError(f"{metric.name} needs an amount column (--amount) or --cost FN:FP")
    names = ["savings", "money_saved"] if priced else []
    if not many and any(info.reading for info in datasets):
        names += builtin.ANALYST_METRICS
    of_plugins = (e for e in registry.metrics.values() if e.owner != builtin.__name__)
    names += [entry.name for entry in of_plugins if not Metric(entry).lacks_parameters]
    metrics = {m.name: m for m in (*(find_metric(name, registry) for name in names), *asked)}
    found = []
    for name, metric in metrics.items():
        entry = metric.entry
        if name in RESULT_COLUMNS:
            raise InputError(f"{name!r} is registered by both imbbench and {entry.owner}")
        if name not in METRIC_COLUMNS:
            code = fingerprints.of_callable(entry.function, entry.owner)
            found.append(
                Derived(metric, digest(name, entry.reads == "costs" and repr(costs), code))
            )
    return found
