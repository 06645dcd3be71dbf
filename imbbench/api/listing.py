"""Describes what is registered, for `imbbench list` and `imbbench show`."""

import inspect
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from imbbench.catalogue.study import read_study
from imbbench.catalogue.suite import read_suite
from imbbench.errors import unknown
from imbbench.plugins.entries import Method
from imbbench.plugins.registry import Registry
from imbbench.spec.factories import UnavailableMethod, load_factory, missing_requirement

_METHOD_SECTIONS = {
    "samplers": "sampler",
    "classifiers": "classifier",
    "ensembles": "ensemble",
    "features": "features",
}
SECTIONS = (*_METHOD_SECTIONS, "datasets", "suites", "studies", "metrics")
_DATASET_FACTS = ("name", "family", "summary", "source", "licence", "citation")

Entry = dict[str, Any]


def entries(section: str, registry: Registry, check: bool = False) -> list[Entry]:
    """Everything in a section. `check` imports each method, to find those that are broken."""
    if section in _METHOD_SECTIONS:
        kind = _METHOD_SECTIONS[section]
        return [_method(m, check) for m in registry.methods.values() if m.kind == kind]
    if section == "datasets":
        return [
            {"kind": "dataset"} | {fact: getattr(entry, fact) for fact in _DATASET_FACTS}
            for entry in registry.datasets.values()
        ]
    if section == "suites":
        return [
            {"kind": "suite", "name": s.name, "summary": s.summary or read_suite(s.path).summary}
            for s in registry.suites.values()
        ]
    if section == "studies":
        return [
            {"kind": "study", "name": s.name, "summary": read_study(s.path).title}
            for s in registry.studies.values()
        ]
    if section == "metrics":
        facts = ("name", "summary", "higher_is_better", "multiclass")
        return [
            {"kind": "metric"} | {fact: getattr(metric, fact) for fact in facts}
            for metric in registry.metrics.values()
        ]
    raise unknown("list", section, SECTIONS)


def details(name: str, registry: Registry) -> list[Entry]:
    """All that is known of whatever has this name; a suite and a data set may share one."""
    everything = [entry for section in SECTIONS for entry in entries(section, registry)]
    everything += [
        {"kind": "undefined", "name": undefined, "summary": reason}
        for undefined, reason in registry.undefined_methods.items()
    ]
    found = [entry for entry in everything if entry["name"] == name]
    if not found:
        raise unknown("name", name, [entry["name"] for entry in everything])
    for entry in found:
        if entry["kind"] in _METHOD_SECTIONS.values():
            entry |= _method(registry.methods[name], check=True)
            entry |= dict(_definition(registry.methods[name]) if entry["available"] else ())
        elif entry["kind"] == "suite":
            suite = read_suite(registry.suites[name].path)
            entry["data sets"] = ", ".join(suite.datasets)
            entry["default grid"] = "".join(
                f"\n  {_cross_line(asdict(cross))}" for cross in suite.grids.get("default", ())
            )
        elif entry["kind"] == "study":
            study = read_study(registry.studies[name].path)
            entry["source"] = study.source
            entry["experiments"] = ", ".join(experiment.name for experiment in study.experiments)
            entry["claims"] = "".join(f"\n  {says}" for says in study.statements)
            entry["differences"] = "".join(f"\n  {line}" for line in study.differences)
    return found


def _method(method: Method, check: bool) -> Entry:
    cause = missing_requirement(method)
    if check and not cause:
        try:
            load_factory(method)
        except UnavailableMethod as error:
            cause = str(error).partition("unavailable: ")[2]
    return {
        "kind": method.kind,
        "name": method.name,
        "summary": method.summary,
        "citation": method.citation,
        "reconstruction": method.reconstruction,
        "multiclass": method.multiclass,
        "plugin": method.owner,
        "available": not cause,
        "unavailable": cause,
    }


def _definition(method: Method) -> Iterator[tuple[str, str]]:
    factory = load_factory(method)
    parameters = inspect.signature(factory).parameters.values()
    defaults = {p.name: repr(p.default) for p in parameters if p.default is not p.empty}
    defaults |= {name: repr(value) for name, value in method.defaults.items()}
    defaults |= {name: spec or "SPEC" for name, spec in method.members.items()}
    yield "class", f"{factory.__module__}.{getattr(factory, '__name__', method.name)}"
    yield "parameters", ", ".join(f"{name}={value}" for name, value in defaults.items())
    yield "search space", ", ".join(f"{name} in {list(v)}" for name, v in method.space.items())
    # A library's docstring goes on to list every parameter and attribute.
    yield "description", (inspect.getdoc(factory) or "").partition("\n\nParameters\n---")[0]


def _cross_line(cross: Entry) -> str:
    lists = [cross.pop(role) for role in ("features", "samplers", "classifiers")]
    conditions = [f"{name} = {value}" for name, value in cross.items() if value is not None]
    line = " × ".join(f"[{', '.join(specs)}]" for specs in lists if specs)
    return f"{line} if {' and '.join(conditions)}" if conditions else line
