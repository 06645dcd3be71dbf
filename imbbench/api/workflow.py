"""A run from end to end: plan, fit, store, and build the site."""

import shutil
import tempfile
import weakref
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from imbbench.errors import InputError
from imbbench.plugins.loading import load_registry
from imbbench.runner.planning.config import write_config
from imbbench.runner.planning.request import Request
from imbbench.runner.progress import Reporter
from imbbench.runner.workers.process import WorkerPool
from imbbench.stats import power_warning

if TYPE_CHECKING:
    from imbbench.runner.execute import Execution
    from imbbench.runner.planning.plan import Plan
    from imbbench.store.results import Results


@dataclass(frozen=True)
class Finished:
    """A run whose fits are done.

    Attributes:
        own: Its own results. `results` are those that it is ranked among.
        config: The file that repeats it, unless it took live objects.
        index: The site's first page, once that is built.
    """

    plan: Plan
    own: Results
    results: Results
    config: Path | None
    index: Path | None = None


def run_request(
    request: Request,
    reporter: Reporter,
    site: bool = True,
    ranked: bool = True,
    announce: Callable[[Finished], None] | None = None,
) -> Finished:
    """Plan, fit and store; then call `announce`, and build the site.

    Without `ranked`, nothing is said of whether the data suffice to rank all the pipelines.
    """
    with closing(WorkerPool()) as pool:
        if request.scheduler is None:
            # Before the imports below, which the workers then do at the same time.
            pool.warm(1 if request.jobs == 1 else 2)
        from imbbench.runner.execute import Execution, local_executor
        from imbbench.store.writer import writing

        plan = _plan(request, pool, reporter, ranked)
        local = local_executor(plan, pool)
        with writing(request.out) as writer:
            execution = Execution(plan, local, writer, reporter)
            execution.cross_validate()
            if request.test is not None:
                _score_held_out(execution)
            pool.close()
            finished = _finish(execution)
            if announce:
                announce(finished)
            return replace(finished, index=_build_site(finished)) if site else finished


def run_in_memory(request: Request, reporter: Reporter) -> Results:
    """A run in a scratch folder, which goes when its results do."""
    folder = tempfile.mkdtemp(prefix="imbbench-results-")
    try:
        results = run_request(replace(request, out=Path(folder)), reporter, site=False).results
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    weakref.finalize(results.outputs, shutil.rmtree, folder, ignore_errors=True)
    return replace(results, folder=None)


def _score_held_out(execution: Execution) -> None:
    """The winner is chosen from the folds, before any pipeline sees the test file."""
    from imbbench.analysis.winner import winner
    from imbbench.store.reader import load

    results = load(execution.plan.request.out, run=execution.record.info.number)
    try:
        best = winner(results)
    except InputError as error:
        execution.reporter.say(f"The test file is not scored: {error}")
    else:
        execution.score_held_out(best)


def _finish(execution: Execution) -> Finished:
    from imbbench.api import published
    from imbbench.store.reader import load

    plan, info = execution.plan, execution.record.info
    request = plan.request
    results = own = load(request.out, run=info.number)
    if request.with_published:
        results = published.join(own, plan.registry, execution.reporter.say)
    config = request.out / f"run-{info.number}.toml" if info.options else None
    if config:
        write_config(info.options, config)
    return Finished(plan, own, results, config)


def _build_site(finished: Finished) -> Path:
    from imbbench.site.build import build_site

    request, number = finished.plan.request, finished.own.runs[-1].number
    source = [str(request.out), "--run", str(number)] + [
        "--with-published"
    ] * request.with_published
    own = finished.own.pipelines if request.with_published else ()
    return build_site(finished.results, request.out / "site", source=source, own=own)


def preview_request(request: Request, reporter: Reporter, ranked: bool = True) -> str:
    from imbbench.runner.planning.preview import preview

    with closing(WorkerPool()) as pool:
        return preview(_plan(request, pool, reporter, ranked))


def _plan(request: Request, pool: WorkerPool, reporter: Reporter, ranked: bool) -> Plan:
    from imbbench.api import published
    from imbbench.runner.planning.plan import make_plan

    registry = load_registry(request.plugins)
    plan = make_plan(request, registry, pool.folder, reporter.say)
    datasets = {prepared.info.name: prepared.info for prepared in plan.data}
    specs = {pipeline.spec for pipeline in plan.pipelines}
    if request.with_published:
        known = published.published(registry, datasets)
        published.check_joinable(known, request.protocol(plan.data[0].repeats), datasets.values())
        specs |= known.pipelines.keys()
    for owner, cause in registry.broken_plugins.items():
        reporter.say(f"The plugin {owner} is unavailable: {cause}")
    families = len({info.family for info in datasets.values()})
    if ranked and len(plan.data) > 1 and (warning := power_warning(families, len(specs))):
        reporter.say(warning)
    return plan
