"""Turns a request into a checked plan, before anything is fitted or stored."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from imbbench.errors import InputError
from imbbench.metrics.costs import Costs
from imbbench.metrics.metric import find_metric
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.describe import describe_pipeline
from imbbench.runner.planning.fingerprint import Code, Fingerprints, digest
from imbbench.runner.planning.grid import grid_pipelines, named_pipelines
from imbbench.runner.planning.measures import Derived, derived_metrics
from imbbench.runner.planning.prepare import Prepared, prepare
from imbbench.runner.planning.request import Request
from imbbench.runner.planning.selection import requested_suite, select
from imbbench.runner.planning.stored_scores import describe_column
from imbbench.runner.planning.sweep import Swept, expand
from imbbench.runner.resources import return_freed_memory
from imbbench.spec.build import Context, check_buildable
from imbbench.spec.needs import needs_amount, reads_costs, require_multiclass
from imbbench.spec.parse import parse
from imbbench.spec.steps import Spec
from imbbench.store import lookup, schema
from imbbench.store.results import PipelineInfo


@dataclass(frozen=True, eq=False)
class Plan:
    """Every pipeline runs on every fold of every data set.

    Attributes:
        specs: What is fitted. `pipelines` describes those, and any `--baseline-column`.
        baseline: The spec to beat, if there is one.
        grid: The specs that the suite's grid stood for, if none was named.
    """

    request: Request
    registry: Registry
    data: Sequence[Prepared]
    specs: Sequence[Spec]
    pipelines: Sequence[PipelineInfo]
    derived: Sequence[Derived]
    code: Code
    costs: Costs | None
    baseline: str
    grid: Sequence[str]

    @property
    def size(self) -> int:
        return len(self.specs) * sum(len(prepared.folds) for prepared in self.data)


@dataclass(frozen=True, eq=False)
class Pending:
    """The pipelines that one fold still lacks."""

    data: Prepared
    fold: int
    specs: tuple[str, ...]


def make_plan(
    request: Request, registry: Registry, scratch: Path, say: Callable[[str], None]
) -> Plan:
    metric = find_metric(request.metric, registry)
    request = replace(request, metric=metric.name)
    costs = Costs.parse(request.cost) if request.cost is not None else None
    suite = requested_suite(request, registry)
    sources = select(request, suite, registry)
    named = named_pipelines(request, suite, registry)
    baseline = [parse(request.baseline, registry)] if request.baseline else []
    data = [prepare(source, request, len(sources) == 1, scratch, say) for source in sources]
    return_freed_memory()
    grid = [] if named else grid_pipelines(request, suite, data, registry, say)
    swept = {item.spec.text: item for item in expand(named or grid, request.sweeps, registry)}
    swept = {spec.text: Swept(spec, spec.text) for spec in baseline} | swept
    specs = [swept[text].spec for text in sorted(swept)]
    _check_specs(specs, data, request, costs)
    fingerprints = Fingerprints(registry)
    pipelines = [_described(swept[spec.text], fingerprints, costs) for spec in specs]
    column = describe_column({prepared.info.name: prepared.baseline for prepared in data})
    code = fingerprints.code
    derived = derived_metrics([metric], [p.info for p in data], costs, registry, fingerprints)
    return Plan(
        *(request, registry, data, specs),
        pipelines=[*pipelines, column] if column else pipelines,
        derived=derived,
        code=code,
        costs=costs,
        baseline=baseline[0].text if baseline else column.spec if column else "",
        grid=[spec.text for spec in grid],
    )


def code_hash(spec: Spec, fingerprints: Fingerprints, costs: Costs | None) -> str:
    """What a stored result must have been made with to stand for this spec."""
    code = fingerprints.of_pipeline(spec)
    return digest(code, repr(costs)) if costs and reads_costs(spec) else code


def _described(item: Swept, fingerprints: Fingerprints, costs: Costs | None) -> PipelineInfo:
    info = describe_pipeline(item.spec, code_hash(item.spec, fingerprints, costs))
    return replace(info, sweep=item.origin, swept=item.values) if item.values else info


def pending(plan: Plan, store: sqlite3.Connection | None) -> Iterator[Pending]:
    code_of = {info.spec: info.code_hash for info in plan.pipelines if not info.stored}
    for prepared in plan.data:
        for position, fold in enumerate(prepared.folds):
            stored = lookup.statuses(store, fold.key, code_of) if store else ()
            done = {spec for spec, status, limit in stored if _stands(status, limit, plan.request)}
            if specs := tuple(spec for spec in code_of if spec not in done):
                yield Pending(prepared, position, specs)


def peek_pending(plan: Plan) -> list[Pending]:
    """As `pending`, without making or locking the folder."""
    path = plan.request.out / schema.FILE_NAME
    if not path.is_file():
        return list(pending(plan, None))
    with schema.reading(path) as store:
        return list(pending(plan, None if schema.is_empty(store) else store))


def _stands(status: str, limit: float | None, request: Request) -> bool:
    if status == "ok":
        return True
    return not request.retry_failed and (limit is None or limit >= request.timeout)


def _check_specs(
    specs: Sequence[Spec], data: Sequence[Prepared], request: Request, costs: Costs | None
) -> None:
    amounts = [prepared.info.amount for prepared in data]
    amount = amounts[0] if all(amounts) else None
    context = Context(request.seed, request.scale, amount=amount, costs=costs)
    checked: set[str] = set()
    for spec in specs:
        if any(prepared.info.classes for prepared in data):
            require_multiclass(spec)
        if needs_amount(spec) and not (amount or costs):
            raise InputError(
                f"{spec.text} needs an amount column in every data set (--amount), or --cost FN:FP"
            )
        check_buildable(spec, context, checked)
