"""Metrics that are worked out from stored scores, so that adding one needs no refit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from imbbench.errors import InputError, first_line
from imbbench.metrics.costs import Costs
from imbbench.metrics.fold import constant_predictor
from imbbench.metrics.info import MetricInfo
from imbbench.metrics.metric import Metric, find_metric
from imbbench.metrics.scored import Scored
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.fingerprint import Fingerprints, digest
from imbbench.store import lookup
from imbbench.store.lookup import TestRows
from imbbench.store.records import current_cells, read_records
from imbbench.store.results import RESULT_COLUMNS
from imbbench.store.schema import CONSTANT
from imbbench.store.writer import Writer


@dataclass(frozen=True)
class Derived:
    """`key` changes whenever the metric's definition does."""

    info: MetricInfo
    key: str
    compute: Callable[[TestRows, np.ndarray, np.ndarray], float]


def derived_metrics(
    registry: Registry, fingerprints: Fingerprints, costs: Costs | None, priced: bool
) -> list[Derived]:
    names = ["savings"] * priced + [n for n, e in registry.metrics.items() if e.reads == "rows"]
    found = []
    for metric in (find_metric(name, registry) for name in names):
        entry = metric.entry
        if entry.name in RESULT_COLUMNS:
            raise InputError(f"{entry.name!r} is registered by both imbbench and {entry.owner}")
        key = digest(
            metric.name, repr(costs), fingerprints.of_callable(entry.function, entry.owner)
        )
        found.append(Derived(metric.info, key, partial(_compute, metric, costs)))
    return found


def fill(writer: Writer, metrics: Sequence[Derived], say: Callable[[str], None]) -> None:
    """Compute these metrics wherever the folder's current results lack them."""
    if not metrics:
        return
    cells = current_cells(read_records(writer.connection))
    for metric in metrics:
        try:
            for dataset, by_spec in cells.items():
                pipelines = {record.pipeline_ids[spec] for spec, record in by_spec.items()}
                for fold in next(iter(by_spec.values())).fold_ids[dataset]:
                    _fill_fold(writer, metric, fold, pipelines | {CONSTANT})
        except _MetricFailed as failure:
            say(f"The metric {metric.info.name} failed and is left empty: {failure}")
            writer.forget_derived(metric.key)


class _MetricFailed(Exception):
    pass


def _fill_fold(writer: Writer, metric: Derived, fold: int, pipelines: set[int]) -> None:
    missing = pipelines - lookup.derived_pipelines(writer.connection, metric.key, fold)
    if not missing:
        return
    test, rows = lookup.test_rows(writer.connection, fold), []
    for pipeline in missing:
        output = (
            constant_predictor(np.array([1 - test.prior, test.prior]), len(test.rows))
            if pipeline == CONSTANT
            else lookup.output(writer.connection, fold, pipeline)
        )
        if output:
            rows.append((metric.key, fold, pipeline, metric.compute(test, *output)))
    writer.add_derived(rows)


def _compute(
    metric: Metric, costs: Costs | None, test: TestRows, scores: np.ndarray, predictions: np.ndarray
) -> float:
    try:
        return metric(Scored(test.labels, scores, predictions, amounts=test.amounts, costs=costs))
    except Exception as error:
        raise _MetricFailed(first_line(error)) from error
