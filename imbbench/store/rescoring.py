"""Works a further metric out from stored scores, with no refit."""

from dataclasses import replace

import pandas as pd

from imbbench.errors import InputError, first_line
from imbbench.metrics.costs import Costs
from imbbench.metrics.metric import Metric
from imbbench.metrics.scored import Scored
from imbbench.store.results import Results

_FOLD = ["dataset", "repeat", "fold"]


def with_metric(results: Results, metric: Metric) -> Results:
    """The results with a column `metric.name`, unless they have it."""
    if metric.name in results.metrics:
        return results
    cost = results.runs[-1].cost
    costs = Costs.parse(cost) if cost else None

    def value(scored: Scored) -> float:
        try:
            return metric(replace(scored, costs=costs))
        except Exception as error:
            raise InputError(f"the metric {metric.name} failed: {first_line(error)}") from error

    values, constants = [], {}
    cells = results.table.query("status == 'ok'")[["dataset", "pipeline"]].drop_duplicates()
    for dataset, pipeline in cells.itertuples(index=False):
        outputs = list(results.outputs(dataset, pipeline))
        if not outputs:
            raise InputError(
                f"{metric.name} needs each row's score, and none is stored for {pipeline} on "
                f"{dataset}; published results have only {', '.join(results.metrics)}"
            )
        for test, scored in outputs:
            fold = dataset, test.repeat, test.fold
            values.append((*fold, pipeline, value(scored)))
            if fold not in constants:
                constants[fold] = (*fold, value(test.constant()))
    table = pd.DataFrame(values, columns=[*_FOLD, "pipeline", metric.name])
    if table[metric.name].isna().all():
        raise InputError(f"{metric.name} has no value on these results")
    folds = pd.DataFrame(constants.values(), columns=[*_FOLD, metric.name])
    return replace(
        results,
        table=results.table.merge(table, how="left"),
        folds=results.folds.merge(folds, how="left"),
        metrics={**results.metrics, metric.name: metric.info},
    )
