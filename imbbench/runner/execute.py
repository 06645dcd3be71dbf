"""Carries out a plan: fits what the store lacks, and stores it."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

import cloudpickle

from imbbench.entries import Method
from imbbench.errors import InputError, first_line
from imbbench.metric_info import METRICS
from imbbench.plugins import FILE_MODULE_PREFIX
from imbbench.runner import batching, derived, resources
from imbbench.runner.describe import describe_methods, describe_run
from imbbench.runner.dispatch import dispatch
from imbbench.runner.executors import Executor, LocalExecutor
from imbbench.runner.fingerprint import package_of
from imbbench.runner.plan import Pending, Plan, pending
from imbbench.runner.process import Yard
from imbbench.runner.progress import Reporter
from imbbench.runner.task import Setup, Task
from imbbench.spec.steps import Step
from imbbench.store.outcome import Outcome
from imbbench.store.records import RunRecord
from imbbench.store.writer import Writer


def execute(plan: Plan, yard: Yard, writer: Writer, reporter: Reporter) -> RunRecord:
    work = list(pending(plan, writer.connection))
    fits = sum(len(item.specs) for item in work)
    with ExitStack() as stack:
        executor = stack.enter_context(_executor(plan, work, yard, reporter)) if work else None
        record = record_run(plan, writer)
        reporter.say(f"{fits:,} fits to run, {plan.size - fits:,} already stored.")
        if executor:
            _fit(plan, work, executor, record, writer, reporter)
    writer.commit()
    derived.fill(writer, plan.derived, reporter.say)
    writer.commit()
    return record


def _fit(
    plan: Plan,
    work: Sequence[Pending],
    executor: Executor,
    record: RunRecord,
    writer: Writer,
    reporter: Reporter,
) -> None:
    jobs = {spec.text: batching.job_of(spec) for spec in plan.specs}
    tasks = batching.make_tasks(work, jobs, executor.capacity())
    cost = {prepared.info.name: batching.cost(prepared) for prepared in plan.data}
    fits = sum(len(task.jobs) for task in tasks)
    with reporter.progress(fits, sum(cost[t.dataset] * len(t.jobs) for t in tasks)) as advance:

        def receive(task: Task, outcome: Outcome) -> None:
            fold = record.fold_ids[task.dataset][task.fold]
            writer.add(fold, record.pipeline_ids[outcome.spec], outcome)
            advance(cost[task.dataset])

        dispatch(tasks, executor, plan.request.timeout, receive, writer.commit_if_due)


@contextmanager
def _executor(
    plan: Plan, work: Sequence[Pending], yard: Yard, reporter: Reporter
) -> Iterator[Executor]:
    """An executor for the work, once the steps have shown that they accept their parameters."""
    request, needed = plan.request, {spec for item in work for spec in item.specs}
    steps = {step.text: step for spec in plan.specs if spec.text in needed for step in spec.walk()}
    files = tuple(plan.registry.files.values())
    in_memory = [s.method for s in steps.values() if s.method.owner in plan.registry.in_memory]
    pickled = {method.name: _pickled(method) for method in in_memory}
    setup = Setup(uuid.uuid4().hex, files, pickled, request.scale, request.timeout)
    cores = resources.cores(request.jobs)
    workers = min(cores, resources.workers_in_memory(max(item.data.cells for item in work)))
    local = LocalExecutor(setup, yard, workers)
    for text, step in steps.items():
        if _deserves_trial(step) and (objection := local.objection(text)):
            raise InputError(objection)
    if request.scheduler is None:
        if workers < cores:
            reporter.say(f"Memory allows {workers} of the {cores} workers.")
        yield local
        return
    try:
        from imbbench.runner import cluster
    except ImportError as error:
        raise InputError('--scheduler needs Dask: pip install ".[dask]"') from error
    with ExitStack() as stack:
        client = request.scheduler
        if isinstance(client, str):
            client = stack.enter_context(closing(cluster.connect(client)))
        executor = stack.enter_context(closing(cluster.DaskExecutor(client, setup, plan.code)))
        if not executor.capacity():
            reporter.say("Waiting for a Dask worker to join.")
        yield executor


def _pickled(method: Method) -> bytes:
    try:
        return bytes(cloudpickle.dumps(method))
    except Exception as error:
        raise InputError(f"{method.name} cannot reach a worker: {first_line(error)}") from error


def _deserves_trial(step: Step) -> bool:
    """A plugin file is work in progress, so it is fitted on nothing but the real folds."""
    in_a_file = package_of(step.method.factory).startswith((FILE_MODULE_PREFIX, "__main__"))
    return bool(step.params.keys() - step.method.members.keys()) and not (
        in_a_file or step.method.raw_input
    )


def record_run(plan: Plan, writer: Writer) -> RunRecord:
    built_in = [info for name, info in METRICS.items() if name != "savings"]
    record = RunRecord(
        info=describe_run(plan.request, plan.data[0].repeats, plan.code),
        datasets=[prepared.info for prepared in plan.data],
        fold_ids={p.info.name: [writer.add_fold(fold) for fold in p.folds] for p in plan.data},
        pipelines=plan.pipelines,
        pipeline_ids={p.spec: writer.add_pipeline(p.spec, p.code_hash) for p in plan.pipelines},
        methods=describe_methods(plan.specs, plan.registry),
        metrics=[*built_in, *(metric.info for metric in plan.derived)],
        derived={metric.info.name: metric.key for metric in plan.derived},
    )
    return writer.add_run(record)
