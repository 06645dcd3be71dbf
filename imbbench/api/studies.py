"""A study from end to end: run its experiments, judge its claims, and publish them."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from imbbench.analysis.claims import Findings, judge
from imbbench.api.workflow import preview_request, run_request
from imbbench.catalogue.study import Study, read_study
from imbbench.errors import InputError, unknown
from imbbench.metrics.metric import find_metric
from imbbench.plugins.loading import load_registry
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.request import Request, listed
from imbbench.runner.progress import Reporter
from imbbench.site.build import build_study_site
from imbbench.spec.spelling import respell
from imbbench.store.bundle import pack
from imbbench.store.reader import load
from imbbench.store.rescoring import with_metric
from imbbench.store.results import Results
from imbbench.store.schema import BUNDLE_SUFFIX

DEFAULT_OUT = Path("imbbench-studies")
_OWN_OPTIONS = ("only", "out", "submit", "plugins")
_RUN_OPTIONS = ("jobs", "timeout", "scheduler", "retry_failed")


@dataclass(frozen=True)
class StudyRequest:
    """What a user asks of a study. Each experiment is stored in its own folder under `out`."""

    study: Study
    registry: Registry
    out: Path
    submit: Path | None
    run_options: Mapping[str, Any]
    command: str

    @classmethod
    def of(cls, name: str | Path, **options: Any) -> StudyRequest:
        for option in options.keys() - {*_OWN_OPTIONS, *_RUN_OPTIONS}:
            raise unknown("option", option, (*_OWN_OPTIONS, *_RUN_OPTIONS))
        only, out, submit = (options.pop(option, None) for option in ("only", "out", "submit"))
        only, plugins = listed(only or ()), listed(options.get("plugins") or ())
        if only and submit:
            raise InputError("--submit publishes a whole study, so it cannot go with --only")
        registry = load_registry(plugins)
        study = _find(name, registry).only(only)
        flags = [("--only", part) for part in only]
        flags += [("--plugin", str(file)) for file in plugins if isinstance(file, str | Path)]
        command = shlex.join(["imbbench", "study", str(name), *(w for f in flags for w in f)])
        folder = Path(out or DEFAULT_OUT / study.name)
        return cls(study, registry, folder, submit and Path(submit), options, command)

    @property
    def site(self) -> Path:
        return self.out / "site"


def run_study(request: StudyRequest, reporter: Reporter) -> Findings:
    study = _checked(request)
    runs = dict(_runs(study, request))
    # What is wrong with the last experiment must not come to light hours into the first.
    for run in list(runs.values())[1:]:
        preview_request(run, Reporter(quiet=True))
    results: dict[str, Results] = {}
    for name, run in runs.items():
        reporter.say(f"Experiment {name}:")
        results[name] = run_request(run, reporter, site=False, ranked=False).own
        for metric in study.metrics:
            results[name] = with_metric(results[name], find_metric(metric, request.registry))
    findings = judge(study, results, request.command)
    build_study_site(findings, request.site)
    if request.submit:
        _submit(findings, request, request.submit)
    return findings


def preview_study(request: StudyRequest, reporter: Reporter) -> str:
    return "\n\n".join(
        f"Experiment {name}:\n{preview_request(run, reporter, ranked=False)}"
        for name, run in _runs(_checked(request), request)
    )


def published_findings(request: StudyRequest) -> Findings:
    name = request.study.name
    folder = request.registry.published_studies.get(name)
    if folder is None or name not in request.registry.studies:
        raise InputError(f"no results of the study {name} are published")
    return _judge_folder(request.study, folder, request.command)


def all_published_findings(registry: Registry) -> list[Findings]:
    return [
        _judge_folder(_find(name, registry), folder, shlex.join(["imbbench", "study", name]))
        for name, folder in registry.published_studies.items()
        if name in registry.studies
    ]


def _find(name: str | Path, registry: Registry) -> Study:
    if name in registry.studies:
        return read_study(registry.studies[str(name)].path, str(name))
    if Path(name).suffix.lower() == ".toml":
        return read_study(Path(name))
    raise unknown("study", str(name), registry.studies)


def _checked(request: StudyRequest) -> Study:
    from imbbench.spec.parse import parse

    for metric in request.study.metrics:
        if (spelt := find_metric(metric, request.registry).name) != metric:
            raise InputError(f"in a study, the metric {metric} must be spelt {spelt}")
    return request.study.respelt(cache(lambda text: parse(text, request.registry).text))


def _runs(study: Study, request: StudyRequest) -> Iterator[tuple[str, Request]]:
    for experiment in study.experiments:
        run = Request.of(
            **experiment.options,
            **request.run_options,
            pipelines=study.pipelines_of(experiment),
            metric=study.claims_in(experiment)[0].metric,
            out=request.out / experiment.name,
        )
        yield experiment.name, run


def _judge_folder(study: Study, folder: Path, command: str) -> Findings:
    """Imports no method, so it needs none of them installed."""
    results = {e.name: load(folder / f"{e.name}{BUNDLE_SUFFIX}") for e in study.experiments}
    known = {spec for part in results.values() for spec in part.pipelines}
    return judge(study.respelt(partial(respell, known=known)), results, command)


def _submit(findings: Findings, request: StudyRequest, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, results in findings.results.items():
        bundle = pack(request.out / name, results.runs[-1].number)
        (folder / f"{name}{BUNDLE_SUFFIX}").write_bytes(bundle)
    try:
        _judge_folder(request.study, folder, request.command)
    except InputError as error:
        raise InputError(f"to be published, specs must be spelt as results are: {error}") from error
