"""Carries out a plan: fits what the store lacks, and stores it."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import replace

import cloudpickle

from imbbench.errors import InputError, first_line
from imbbench.metrics.builtin import METRICS
from imbbench.plugins.entries import Method, MetricEntry
from imbbench.plugins.loading import FILE_MODULE_PREFIX
from imbbench.runner import batching, derived, held_out, resources
from imbbench.runner.evaluation.task import Setup, Task
from imbbench.runner.planning.describe import describe_methods, describe_run
from imbbench.runner.planning.fingerprint import package_of
from imbbench.runner.planning.plan import Pending, Plan, peek_pending, pending
from imbbench.runner.progress import Reporter
from imbbench.runner.workers.backlog import Backlog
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
    steps = [step for spec in plan.specs for step in spec.walk()]
    entries: list[Method | MetricEntry] = [step.method for step in steps]
    entries += [metric.entry for step in steps for metric in step.metrics.values()]
    live = {(e.name, type(e)): e for e in entries if e.owner in plan.registry.in_memory}
    in_memory = {
        entry.name if isinstance(entry, Method) else f"metric {entry.name}": _pickled(entry)
        for entry in live.values()
    }
    files = tuple(plan.registry.files.values())
    setup = Setup(uuid.uuid4().hex, files, in_memory, request.scale, request.timeout, plan.costs)
    fitting = resources.workers_in_memory(max(prepared.cells for prepared in plan.data))
    local = LocalExecutor(setup, pool, min(resources.cores(request.jobs), fitting))
    doubtful = {spec.text: list(filter(_deserves_trial, spec.walk())) for spec in plan.specs}
    if any(doubtful.values()):
        needed = {spec for item in peek_pending(plan) for spec in item.specs}
        for text in sorted({step.text for spec in needed for step in doubtful[spec]}):
            if objection := local.objection(text):
                raise InputError(objection)
    return local


class Execution:
    """A run in progress: its plan, its workers, and its record in the store."""

    record: RunRecord

    def __init__(
        self, plan: Plan, local: LocalExecutor, writer: Writer, reporter: Reporter
    ) -> None:
        self.plan, self.reporter = plan, reporter
        self._local, self._writer = local, writer

    def cross_validate(self) -> None:
        """Fit what the store lacks of the plan's folds."""
        plan, writer = self.plan, self._writer
        work = list(pending(plan, writer.connection))
        fits = sum(len(item.specs) for item in work)
        with _executor(plan, self._local, self.reporter) if work else nullcontext() as executor:
            self.record = record_run(plan, writer)
            self.reporter.say(f"{fits:,} fits to run, {plan.size - fits:,} already stored.")
            self._fit(plan, work, executor, self.record.fold_ids)
        derived.fill(writer, plan.derived, plan.costs, self.reporter.say)
        writer.commit()

    def score_held_out(self, winner: str) -> None:
        """Fit the winner and the baseline on all rows, and score them on the test file."""
        (data,) = self.plan.data
        assert data.held_out
        specs = list(dict.fromkeys(filter(None, (winner, self.record.info.baseline))))
        plan = replace(
            self.plan,
            data=[data.held_out],
            specs=[spec for spec in self.plan.specs if spec.text in specs],
            pipelines=[info for info in self.plan.pipelines if info.spec in specs],
        )
        fold = self._writer.add_fold(data.held_out.folds[0])
        work = list(pending(plan, self._writer.connection))
        with _executor(plan, self._local, self.reporter) if work else nullcontext() as executor:
            self._fit(plan, work, executor, {data.info.name: [fold]})
        ids = {spec: self.record.pipeline_ids[spec] for spec in specs}
        scores = held_out.scores(plan, self._writer.connection, fold, ids, self.reporter.say)
        self.record = replace(self.record, held_out=scores)
        self._writer.update_run(self.record)

    def _fit(
        self,
        plan: Plan,
        work: Sequence[Pending],
        executor: Executor | None,
        fold_ids: Mapping[str, Sequence[int]],
    ) -> None:
        def store(dataset: str, fold: int, outcome: Outcome) -> None:
            pipeline = self.record.pipeline_ids[outcome.spec]
            self._writer.add(fold_ids[dataset][fold], pipeline, outcome)

        for prepared in plan.data:
            for position, outcome in enumerate(prepared.baseline):
                store(prepared.info.name, position, outcome)
        if executor:
            jobs = {spec.text: batching.job_of(spec) for spec in plan.specs}
            tasks = batching.make_tasks(work, jobs)
            cost = {prepared.info.name: batching.cost(prepared) for prepared in plan.data}
            total = sum(cost[task.dataset] * len(task.jobs) for task in tasks)
            with self.reporter.progress(sum(len(task.jobs) for task in tasks), total) as advance:

                def receive(task: Task, outcome: Outcome) -> None:
                    store(task.dataset, task.fold, outcome)
                    advance(cost[task.dataset])

                backlog, limit = Backlog(tasks, cost), plan.request.timeout
                dispatch(backlog, executor, limit, receive, self._writer.commit_if_due)
        self._writer.commit()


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
        if not remote.threads():
            reporter.say("Waiting for a Dask worker to join.")
        yield remote


def _pickled(method: Method | MetricEntry) -> bytes:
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
    info = describe_run(plan.request, plan.data[0].repeats, plan.code, plan.baseline)
    methods = reversed(plan.registry.methods.values())
    info = replace(info, roles={method.role: method.name for method in methods if method.role})
    if info.options and plan.grid:
        # A later version's grid may differ.
        options = {name: value for name, value in info.options.items() if name != "grid"}
        info = replace(info, options=options | {"pipelines": plan.grid})
    record = RunRecord(
        info=info,
        datasets=[prepared.info for prepared in plan.data],
        fold_ids={p.info.name: [writer.add_fold(fold) for fold in p.folds] for p in plan.data},
        pipelines=plan.pipelines,
        pipeline_ids={p.spec: writer.add_pipeline(p.spec, p.code_hash) for p in plan.pipelines},
        methods=describe_methods(plan.specs, plan.registry),
        metrics=[*built_in, *(derived.metric.info for derived in plan.derived)],
        derived={derived.metric.name: derived.key for derived in plan.derived},
    )
    return writer.add_run(record)
