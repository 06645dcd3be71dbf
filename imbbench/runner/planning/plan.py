"""Turns a request into a checked plan, before anything is fitted or stored."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from imbbench.errors import InputError
from imbbench.metrics.costs import Costs
from imbbench.metrics.metric import find_metric
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.describe import describe_pipeline
from imbbench.runner.planning.fingerprint import Code, Fingerprints
from imbbench.runner.planning.grid import grid_pipelines, named_pipelines
from imbbench.runner.planning.measures import Derived, derived_metrics
from imbbench.runner.planning.prepare import Prepared, prepare
from imbbench.runner.planning.request import Request
from imbbench.runner.planning.selection import requested_suite, select
from imbbench.runner.resources import return_freed_memory
from imbbench.spec.build import Context, check_buildable
from imbbench.spec.steps import Spec
from imbbench.store import lookup, schema
from imbbench.store.results import PipelineInfo


@dataclass(frozen=True, eq=False)
class Plan:
    """Every pipeline runs on every fold of every data set."""

    request: Request
    registry: Registry
    data: Sequence[Prepared]
    specs: Sequence[Spec]
    pipelines: Sequence[PipelineInfo]
    derived: Sequence[Derived]
    code: Code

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
    find_metric(request.metric, registry)
    costs = Costs.parse(request.cost) if request.cost is not None else None
    suite = requested_suite(request, registry)
    sources = select(request, suite, registry)
    specs = named_pipelines(request, suite, registry)
    data = [prepare(source, request, len(sources) == 1, scratch, say) for source in sources]
    return_freed_memory()
    specs = specs or grid_pipelines(request, suite, data, registry, say)
    _check_specs(specs, data, request)
    priced = costs is not None or any(prepared.info.amount for prepared in data)
    if request.metric == "savings" and not priced:
        raise InputError("savings needs an amount column (--amount) or --cost FN:FP")
    fingerprints = Fingerprints(registry)
    pipelines = [describe_pipeline(spec, fingerprints.of_pipeline(spec)) for spec in specs]
    code = fingerprints.code
    derived = derived_metrics(
        [find_metric(request.metric, registry)],
        [p.info for p in data],
        costs,
        registry,
        fingerprints,
    )
    return Plan(request, registry, data, specs, pipelines, derived, code)


def pending(plan: Plan, store: sqlite3.Connection | None) -> Iterator[Pending]:
    code_of: Mapping[str, str] = {info.spec: info.code_hash for info in plan.pipelines}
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


def _check_specs(specs: Sequence[Spec], data: Sequence[Prepared], request: Request) -> None:
    amounts = [prepared.info.amount for prepared in data]
    context = Context(request.seed, request.scale, amount=amounts[0] if all(amounts) else None)
    checked: set[str] = set()
    for spec in specs:
        model = spec.model
        if model.method.raw_input and context.amount is None and "amount" not in model.params:
            raise InputError(
                f"{model.method.name} needs an amount column in every data set (--amount)"
            )
        check_buildable(spec, context, checked)
