"""`--test`: the metrics of stored scores on the held-out file, with bootstrap intervals."""

import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from imbbench.metrics.bootstrap import resampled
from imbbench.metrics.metric import Metric, find_metric
from imbbench.metrics.scored import Scored
from imbbench.runner.planning.plan import Plan
from imbbench.store import lookup
from imbbench.store.results import HeldOutScore

METRICS = ("average_precision", "roc_auc", "f1", "precision", "recall")


def scores(
    plan: Plan,
    store: sqlite3.Connection,
    fold: int,
    pipeline_ids: Mapping[str, int],
    say: Callable[[str], None],
) -> list[HeldOutScore]:
    """Each pipeline's metrics and, if there are two, the first's less the second's."""
    (data,) = plan.data
    test, models = lookup.test_rows(store, fold), {}
    for spec, number in pipeline_ids.items():
        if scored := lookup.output(store, test, number):
            models[spec] = replace(scored, costs=plan.costs)
        else:
            say(f"{spec} failed on the test file: {lookup.note(store, fold, number)}")
    if not models:
        return []
    names = dict.fromkeys([plan.request.metric, *METRICS, *(d.metric.name for d in plan.derived)])
    metrics = [find_metric(name, plan.registry) for name in names]
    metrics = [m for m in metrics if all(_applies(m, scored) for scored in models.values())]
    values = np.array([[metric(scored) for metric in metrics] for scored in models.values()])
    draws = resampled(list(models.values()), metrics, data.test_groups, plan.request.seed)
    rows = [(spec, "", values[at], draws[:, at]) for at, spec in enumerate(models)]
    if len(models) == 2:
        first, second = models
        rows.append((first, second, values[0] - values[1], draws[:, 0] - draws[:, 1]))
    return [
        HeldOutScore(data.info.name, spec, metric.name, value, low, high, against)
        for spec, against, found, drawn in rows
        for metric, value, low, high in zip(
            metrics,
            found.tolist(),
            *np.nanquantile(drawn, [0.025, 0.975], axis=0).tolist(),
            strict=True,
        )
    ]


def _applies(metric: Metric, scored: Scored) -> bool:
    """A plugin's metric that raises has been reported with the folds."""
    try:
        return not np.isnan(metric(scored))
    except Exception:
        return False
