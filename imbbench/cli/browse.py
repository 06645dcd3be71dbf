"""The commands that look at what is registered."""

import json
import sys
from typing import Annotated, Literal

from typer import Argument, Option

from imbbench.api import listing
from imbbench.errors import InputError
from imbbench.plugins.loading import load_registry
from imbbench.plugins.registry import Registry

Plugins = Annotated[
    list[str] | None, Option("--plugin", metavar="FILE.py", help="Load a plugin file.")
]
AsSuite = Annotated[
    bool, Option("--suite", help="Take openml:NUMBER for a suite rather than a data set.")
]


def list_entries(
    section: Annotated[str | None, Argument(help=f"{', '.join(listing.SECTIONS)}.")] = None,
    format: Literal["table", "json"] = "table",
    check: Annotated[bool, Option("--check", help="Import each method to test it.")] = False,
    plugins: Plugins = None,
) -> None:
    """List methods, data sets, suites, studies and metrics."""
    registry = load_registry(plugins or ())
    sections = [section] if section else [s for s in listing.SECTIONS if s != "datasets"]
    found = {name: listing.entries(name, registry, check) for name in sections}
    for owner, cause in registry.broken_plugins.items():
        print(f"The plugin {owner} is unavailable: {cause}", file=sys.stderr)
    if format == "json":
        print(json.dumps([entry for entries in found.values() for entry in entries], indent=1))
        return
    for name, entries in found.items():
        print(name.capitalize())
        width = max((len(entry["name"]) for entry in entries), default=0)
        for entry in entries:
            reason = entry.get("unavailable")
            text = f"unavailable: {reason}" if reason else entry["summary"]
            if entry.get("multiclass") is False:
                text += " (two classes)"
            print(f"  {entry['name']:{width}}  {text}".rstrip())
    if not section:
        print(f"There are also {len(registry.datasets)} data sets: imbbench list datasets")


def show(name: str, suite: AsSuite = False, plugins: Plugins = None) -> None:
    """Describe a method, data set, suite, study or metric, or an address such as openml:31."""
    for entry in _details(name, suite, load_registry(plugins or ())):
        print(f"{entry.pop('name')} ({entry.pop('kind')}): {entry.pop('summary')}")
        entry.pop("available", None)
        for fact, value in entry.items():
            if value != "":
                print(f"{fact.replace('_', ' ').capitalize()}: {value}")


def fetch(
    name: Annotated[str, Argument(help="A suite, or a data set's name, glob or address.")],
    suite: AsSuite = False,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Leave some out.")] = None,
    folds: Annotated[
        Literal["official"] | None, Option(help="Fetch the published folds too.")
    ] = None,
    plugins: Plugins = None,
) -> None:
    """Download a suite's data now, for a machine that will be offline."""
    from imbbench.runner.planning.prepare import load
    from imbbench.runner.planning.request import Request
    from imbbench.runner.planning.selection import requested_suite, select

    registry = load_registry(plugins or ())
    is_suite = suite or name in registry.suites or name.lower().endswith(".toml")
    request = Request.of(exclude=exclude, **{"suite" if is_suite else "datasets": name})
    for source in select(request, requested_suite(request, registry), registry):
        dataset, _ = load(source, official=folds is not None)
        labels = (
            f"{dataset.n_classes} classes" if dataset.classes else f"{dataset.y.sum():,} positive"
        )
        print(f"{source.name}: {len(dataset.y):,} rows, {labels}")


def _details(name: str, suite: bool, registry: Registry) -> list[listing.Entry]:
    """All that is known of whatever has this name, or else is at this address."""
    try:
        return listing.details(name, registry)
    except InputError:
        from imbbench.catalogue import address

        if not address.is_address(name):
            raise
    if suite:
        found = address.suite_at(name)
        facts = {"name": found.name, "summary": found.summary}
        return [{"kind": "suite", **facts, "data sets": ", ".join(found.datasets)}]
    shown = ("name", "family", "summary", "source", "licence", "citation")
    entries = (address.entry_of(member, registry) for member in address.members(name))
    return [{"kind": "dataset"} | {fact: getattr(e, fact) for fact in shown} for e in entries]
