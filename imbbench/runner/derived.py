"""Metrics that are worked out from stored scores, so that adding one needs no refit."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from imbbench.errors import first_line
from imbbench.metrics.costs import Costs
from imbbench.runner.planning.measures import Derived
from imbbench.store import lookup
from imbbench.store.records import current_cells, read_records
from imbbench.store.schema import CONSTANT
from imbbench.store.writer import Writer


def fill(
    writer: Writer, metrics: Sequence[Derived], costs: Costs | None, say: Callable[[str], None]
) -> None:
    """Compute these metrics wherever the folder's current results lack them."""
    if not metrics:
        return
    failed: dict[str, str] = {}
    for dataset, by_spec in current_cells(read_records(writer.connection)).items():
        pipelines = {CONSTANT, *(record.pipeline_ids[spec] for spec, record in by_spec.items())}
        for fold in next(iter(by_spec.values())).fold_ids[dataset]:
            working = [derived for derived in metrics if derived.key not in failed]
            failed |= _fill_fold(writer, working, costs, fold, pipelines)
    for derived in metrics:
        if derived.key in failed:
            say(f"The metric {derived.metric.name} failed and is left empty: {failed[derived.key]}")
            writer.forget_derived(derived.key)


def _fill_fold(
    writer: Writer, metrics: Sequence[Derived], costs: Costs | None, fold: int, pipelines: set[int]
) -> dict[str, str]:
    """Returns why any metric failed, by its key."""
    store, rows, failed = writer.connection, [], {}
    missing = {m.key: pipelines - lookup.derived_pipelines(store, m.key, fold) for m in metrics}
    if not any(missing.values()):
        return {}
    test = lookup.test_rows(store, fold)
    for pipeline in set().union(*missing.values()):
        scored = test.constant() if pipeline == CONSTANT else lookup.output(store, test, pipeline)
        if scored is None:
            continue
        scored = replace(scored, costs=costs)
        for derived in metrics:
            try:
                if pipeline in missing[derived.key]:
                    rows.append((derived.key, fold, pipeline, derived.metric(scored)))
            except Exception as error:
                failed[derived.key] = first_line(error)
    writer.add_derived(rows)
    return failed
