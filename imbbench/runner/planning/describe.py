"""Describes a run and its pipelines for the store."""

import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import imbbench
from imbbench.plugins.entries import Method
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.config import portable_options
from imbbench.runner.planning.fingerprint import Code
from imbbench.runner.planning.request import Request
from imbbench.runner.planning.sources import LIBRARIES
from imbbench.spec.cross import has_inner_folds, uncross
from imbbench.spec.steps import Spec, specs_in, text_of
from imbbench.store.results import MethodInfo, PipelineInfo, RunInfo


def samples_before_inner_folds(spec: Spec) -> bool:
    """As in `smote+stacking`, here or in a nested pipeline."""
    if spec.sampler and has_inner_folds(spec.model):
        return True
    return any(map(samples_before_inner_folds, specs_in(spec.model.members)))


def describe_pipeline(spec: Spec, code_hash: str) -> PipelineInfo:
    features, sampler, model = uncross(spec)
    outside = spec.sampler and has_inner_folds(model)
    wrapped = next(specs_in(model.members)) if model.method.wrapper else None
    return PipelineInfo(
        spec=spec.text,
        features=text_of(features),
        sampler=text_of(sampler) + " (before the inner folds)" * bool(outside),
        classifier=model.text,
        wrapper=model.method.name if wrapped else "",
        base=(wrapped or model).text,
        methods=tuple(dict.fromkeys(step.method.name for step in spec.walk())),
        code_hash=code_hash,
    )


def describe_methods(specs: Sequence[Spec], registry: Registry) -> list[MethodInfo]:
    methods = {step.method.name: step.method for spec in specs for step in spec.walk()}
    files = {file.path.name: _from_here(file.path) for file in registry.files.values()}
    described = [
        MethodInfo(
            *(m.name, m.kind, factory_name(m), m.summary, m.citation, m.reconstruction),
            plugin_file=files.get(m.owner, ""),
            role=m.role,
        )
        for m in methods.values()
    ]
    undefined = registry.undefined_methods.items()
    return described + [MethodInfo(name, "undefined", "", why) for name, why in undefined]


def _from_here(path: Path) -> str:
    here = Path.cwd().resolve()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


def factory_name(method: Method) -> str:
    factory = getattr(method.factory, "func", method.factory)
    if isinstance(factory, str):
        return factory if ":" in factory else ":".join(factory.rsplit(".", 1))
    return f"{factory.__module__}:{getattr(factory, '__qualname__', method.name)}"


def describe_run(request: Request, repeats: int, code: Code, baseline: str) -> RunInfo:
    versions = {LIBRARIES.get(name, name): version for name, version in code.versions.items()}
    return RunInfo(
        number=0,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        command=request.command(),
        protocol=request.protocol(repeats),
        metric=request.metric,
        platform=f"{platform.system()} {platform.machine()}",
        versions={
            "imbbench": imbbench.__version__,
            **dict(sorted(versions.items())),
            "python": platform.python_version(),
        },
        baseline=baseline,
        cost=request.cost or "",
        options=portable_options(request),
    )
