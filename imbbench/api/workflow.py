"""A run from end to end: plan, fit, store, and build the site."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from imbbench.plugins.loading import load_registry
from imbbench.runner.planning.request import Request
from imbbench.runner.progress import Reporter
from imbbench.runner.workers.process import WorkerPool
from imbbench.stats import power_warning

if TYPE_CHECKING:
    from imbbench.runner.planning.plan import Plan
    from imbbench.store.results import Results


@dataclass(frozen=True)
class Finished:
    """The run's own results, those that it is ranked among, and the site's first page, if any."""

    own: Results
    results: Results
    index: Path | None


def run_request(
    request: Request, reporter: Reporter, site: bool = True, ranked: bool = True
) -> Finished:
    """Without `ranked`, nothing is said of whether the data suffice to rank all the pipelines."""
    with closing(WorkerPool()) as pool:
        if request.scheduler is None:
            # Before the imports below, which the workers then do at the same time.
            pool.warm(1 if request.jobs == 1 else 2)
        from imbbench.api import published
        from imbbench.runner.execute import execute, local_executor
        from imbbench.store.reader import load
        from imbbench.store.writer import writing

        plan = _plan(request, pool, reporter, ranked)
        local = local_executor(plan, pool)
        with writing(request.out) as writer:
            record = execute(plan, local, writer, reporter)
            pool.close()
            results = own = load(request.out, run=record.info.number)
            if request.with_published:
                results = published.join(own, plan.registry, reporter.say)
            if not (site and own.table[request.metric].notna().any()):
                return Finished(own, results, None)
            from imbbench.site.build import build_site

            return Finished(own, results, build_site(results, request.out / "site"))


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
    specs = {spec.text for spec in plan.specs}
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
