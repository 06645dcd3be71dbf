"""Carries out a plan: fits what the store lacks, and stores it."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext

import cloudpickle

from imbbench.errors import InputError, first_line
from imbbench.metrics.builtin import METRICS
from imbbench.metrics.costs import Costs
from imbbench.plugins.entries import Method
from imbbench.plugins.loading import FILE_MODULE_PREFIX
from imbbench.runner import batching, derived, resources
from imbbench.runner.evaluation.task import Setup, Task
from imbbench.runner.planning.describe import describe_methods, describe_run
from imbbench.runner.planning.fingerprint import package_of
from imbbench.runner.planning.plan import Pending, Plan, peek_pending, pending
from imbbench.runner.progress import Reporter
from imbbench.runner.workers.dispatch import dispatch
from imbbench.runner.workers.executors import Executor, LocalExecutor
from imbbench.runner.workers.process import WorkerPool
from imbbench.spec.steps import Step
from imbbench.store.outcome import Outcome
from imbbench.store.records import RunRecord
from imbbench.store.writer import Writer


def local_executor(plan: Plan, pool: WorkerPool) -> LocalExecutor:
    """Workers for the plan, once its steps have shown that they accept their parameters."""
    request = plan.request
    methods = {step.method.name: step.method for spec in plan.specs for step in spec.walk()}
    in_memory = {n: _pickled(m) for n, m in methods.items() if m.owner in plan.registry.in_memory}
    files = tuple(plan.registry.files.values())
    setup = Setup(uuid.uuid4().hex, files, in_memory, request.scale, request.timeout)
    fitting = resources.workers_in_memory(max(prepared.cells for prepared in plan.data))
    local = LocalExecutor(setup, pool, min(resources.cores(request.jobs), fitting))
    doubtful = {spec.text: list(filter(_deserves_trial, spec.walk())) for spec in plan.specs}
    if any(doubtful.values()):
        needed = {spec for item in peek_pending(plan) for spec in item.specs}
        for text in sorted({step.text for spec in needed for step in doubtful[spec]}):
            if objection := local.objection(text):
                raise InputError(objection)
    return local


def execute(plan: Plan, local: LocalExecutor, writer: Writer, reporter: Reporter) -> RunRecord:
    work = list(pending(plan, writer.connection))
    fits = sum(len(item.specs) for item in work)
    with _executor(plan, local, reporter) if work else nullcontext() as executor:
        record = record_run(plan, writer)
        reporter.say(f"{fits:,} fits to run, {plan.size - fits:,} already stored.")
        if executor:
            _fit(plan, work, executor, record, writer, reporter)
    writer.commit()
    derived.fill(
        writer,
        plan.derived,
        Costs.parse(plan.request.cost) if plan.request.cost else None,
        reporter.say,
    )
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
def _executor(plan: Plan, local: LocalExecutor, reporter: Reporter) -> Iterator[Executor]:
    client = plan.request.scheduler
    if client is None:
        if local.capacity() < (cores := resources.cores(plan.request.jobs)):
            reporter.say(f"Memory allows {local.capacity()} of the {cores} workers.")
        yield local
        return
    try:
        from imbbench.runner.workers import cluster
    except ImportError as error:
        raise InputError('--scheduler needs Dask: pip install ".[dask]"') from error
    with ExitStack() as stack:
        if isinstance(client, str):
            client = stack.enter_context(closing(cluster.connect(client)))
        remote = stack.enter_context(closing(cluster.DaskExecutor(client, local.setup, plan.code)))
        if not remote.capacity():
            reporter.say("Waiting for a Dask worker to join.")
        yield remote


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
        metrics=[*built_in, *(derived.metric.info for derived in plan.derived)],
        derived={derived.metric.name: derived.key for derived in plan.derived},
    )
    return writer.add_run(record)
