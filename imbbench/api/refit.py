"""From results to a model: finds a run's data and code again, and fits a pipeline on them."""

import glob
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from imbbench.analysis.operating import parse_target
from imbbench.analysis.winner import winner
from imbbench.api.workflow import run_in_memory
from imbbench.data.dataset import Dataset
from imbbench.errors import InputError, unknown
from imbbench.metrics.costs import Costs
from imbbench.model.fitting import anchored, describe, fit_pipeline, with_schema
from imbbench.model.model import Model
from imbbench.model.trust import LIBRARIES, Trust
from imbbench.plugins.loading import load_registry
from imbbench.plugins.registry import Registry
from imbbench.runner.planning import prepare
from imbbench.runner.planning.fingerprint import Fingerprints
from imbbench.runner.planning.fold_records import content_hash
from imbbench.runner.planning.plan import code_hash
from imbbench.runner.planning.request import OFFICIAL, Request
from imbbench.runner.planning.selection import requested_suite, select
from imbbench.runner.progress import Reporter
from imbbench.spec.parse import parse
from imbbench.spec.steps import Spec
from imbbench.store.results import Results
from imbbench.toolkit.fitting import estimators_in


@dataclass(frozen=True, eq=False)
class Job:
    """A pipeline and its data set, found again, with results that hold its held-out scores."""

    request: Request
    registry: Registry
    spec: Spec
    dataset: Dataset
    official: list | None
    results: Results


def final_model(job: Job, operate_at: str | None) -> Model:
    """The pipeline fitted on all rows."""
    model, dataset = model_of(job, operate_at, job.request.seed), job.dataset
    tested = np.concatenate([t.rows for t, _ in job.results.outputs(dataset.name, job.spec.text)])
    numbers = np.arange(len(dataset.y)) if dataset.rows is None else dataset.rows
    positions = np.flatnonzero(np.isin(numbers, tested))
    return replace(model, card=anchored(model.card, model.estimator, dataset, positions))


def model_of(
    job: Job, operate_at: str | None, seed: int, rows: np.ndarray | slice = slice(None)
) -> Model:
    """The pipeline fitted on these rows, with the threshold that its held-out scores give."""
    target = parse_target(operate_at, job.registry) if operate_at else None
    card = describe(job.results, job.spec, job.dataset, target)
    estimator = fit_pipeline(job.spec, job.dataset, job.request, seed, rows)
    # Whoever fitted it has run these classes already.
    packages = {type(part).__module__.partition(".")[0] for part in estimators_in(estimator)}
    return Model(
        estimator, card, job.registry, Trust.of(job.registry, packages - {*LIBRARIES, "imbbench"})
    )


def find(
    results: Results,
    request_for: Callable[[str], Request],
    pipeline: str | None,
    name: str | None,
    plugins: Sequence[object],
    reporter: Reporter,
) -> Job:
    name = _dataset_name(results, name)
    pipeline = pipeline or winner(results, dataset=name)
    if pipeline in results.pipelines and results.pipelines[pipeline].stored:
        raise InputError(f"{pipeline} is a column of scores, which cannot be fitted")
    request = request_for(name)
    request = replace(request, plugins=(*request.plugins, *plugins))
    registry = load_registry(request.plugins)
    spec = parse(pipeline, registry)
    sources = select(request, requested_suite(request, registry), registry)
    source = next(source for source in sources if source.name == name)
    dataset, official = prepare.load(source, request.folds == OFFICIAL)
    wanted = results.datasets[name].content_hash
    # The probes for related rows need only run again where they changed something.
    for probed in (False, True) if source.entry is None else (False,):
        dataset, _ = prepare.arranged(dataset, request, probed)
        if content_hash(dataset) == wanted:
            break
    else:
        raise InputError(f"the data of {name} has changed since the run; repeat the run first")
    costs = Costs.parse(request.cost) if request.cost else None
    known = results.pipelines.get(spec.text)
    stored = (results.table["dataset"] == name) & (results.table["pipeline"] == spec.text)
    is_whole = stored.sum() == results.datasets[name].folds
    if not (
        known and is_whole and known.code_hash == code_hash(spec, Fingerprints(registry), costs)
    ):
        reporter.say(f"{spec.text} has no scores from today's code, so it runs on the folds first.")
        others = [glob.escape(other.name) for other in sources if other.name != name]
        results = run_in_memory(_alone(request, spec, others, results), reporter)
    return Job(request, registry, spec, replace(with_schema(dataset), name=name), official, results)


def _alone(request: Request, spec: Spec, others: Sequence[str], results: Results) -> Request:
    """The request for one pipeline on one data set, under the same folds."""
    return replace(
        request,
        pipelines=(spec.text,),
        features=(),
        samplers=(),
        classifiers=(),
        sweeps=(),
        baseline=None,
        test=None,
        with_published=False,
        exclude=(*request.exclude, *others),
        repeats=results.runs[-1].protocol["repeats"],
    )


def _dataset_name(results: Results, name: str | None) -> str:
    if name is None and len(results.datasets) > 1:
        first = next(iter(results.datasets))
        raise InputError(
            f"the results have {len(results.datasets)} data sets; name one, as in --dataset {first}"
        )
    if name is not None and name not in results.datasets:
        raise unknown("data set", name, results.datasets)
    return name or next(iter(results.datasets))
