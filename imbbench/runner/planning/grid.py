"""Which pipelines a request means."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from imbbench.catalogue.suite import Cross, Suite
from imbbench.errors import InputError
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.prepare import Prepared
from imbbench.runner.planning.request import Request
from imbbench.runner.planning.selection import TABLE_SUITE, find_suite
from imbbench.spec.cross import cross
from imbbench.spec.factories import UnavailableMethod
from imbbench.spec.needs import two_class_step
from imbbench.spec.parse import parse, parse_step, split_list
from imbbench.spec.steps import NONE, Spec


def named_pipelines(request: Request, suite: Suite, registry: Registry) -> list[Spec]:
    """Those that the flags name; none if the suite's grid is to run."""
    specs = [parse(text, registry) for text in request.pipelines]
    features, samplers, classifiers = (
        tuple(item for text in texts for item in split_list(text))
        for texts in (request.features, request.samplers, request.classifiers)
    )
    if features or samplers or classifiers:
        classifiers = classifiers or _grid(suite, "default", registry)[0].classifiers
        entry = Cross(features, samplers, classifiers)
        specs += [_crossed(*texts, registry) for texts in _combinations(entry)]
    return _distinct(specs)


def grid_pipelines(
    request: Request,
    suite: Suite,
    data: Sequence[Prepared],
    registry: Registry,
    say: Callable[[str], None],
) -> list[Spec]:
    """The suite's grid for this data, less the methods that are not installed or cannot take it."""
    specs, left_out = [], {}
    for entry in _grid(suite, request.grid, registry):
        for texts in _combinations(entry) if _suits(entry, data) else ():
            try:
                specs.append(_crossed(*texts, registry))
            except UnavailableMethod as error:
                left_out[str(error)] = True
    for reason in left_out:
        say(f"Left out of the grid: {reason}")
    if any(prepared.info.classes for prepared in data):
        binary = {step.method.name for spec in specs if (step := two_class_step(spec))}
        specs = [spec for spec in specs if not two_class_step(spec)]
        if binary:
            say(f"Left out of the grid, for taking two classes only: {', '.join(sorted(binary))}")
    if not specs:
        raise InputError(f"no pipeline in the grid of {suite.name} suits this data")
    return _distinct(specs)


def _grid(suite: Suite, name: str, registry: Registry) -> tuple[Cross, ...]:
    return (suite.grids or find_suite(TABLE_SUITE, registry).grids)[name]


def _combinations(entry: Cross) -> Iterator[tuple[str, str, str]]:
    return product(entry.features or [NONE], entry.samplers or [NONE], entry.classifiers)


def _crossed(features: str, sampler: str, model: str, registry: Registry) -> Spec:
    return cross(
        parse_step(features, "features", registry),
        parse_step(sampler, "sampler", registry),
        parse(model, registry),
    )


def _suits(entry: Cross, data: Sequence[Prepared]) -> bool:
    """Judged on the run as a whole, so that every data set gets the same pipelines."""
    rows = max(prepared.info.rows for prepared in data)
    return (
        (entry.min_rows or 0) <= rows <= (entry.max_rows or rows)
        and entry.categorical in (None, any(prepared.info.categorical for prepared in data))
        and entry.amount in (None, all(prepared.info.amount for prepared in data))
    )


def _distinct(specs: Sequence[Spec]) -> list[Spec]:
    by_text = {spec.text: spec for spec in specs}
    return [by_text[text] for text in sorted(by_text)]
