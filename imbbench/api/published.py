"""The results that plugins publish, and how new results join them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from imbbench.errors import InputError
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.selection import find_suite, matching, members_named
from imbbench.store.bundle import pack
from imbbench.store.merge import check_comparable, check_protocol, check_same_data, merge, narrow
from imbbench.store.reader import load
from imbbench.store.results import DatasetInfo, Results
from imbbench.store.schema import BUNDLE_SUFFIX


def published(registry: Registry, datasets: Collection[str] | None = None) -> Results:
    """All published results, or those on some data sets."""
    parts = [load(path) for path in registry.published]
    if datasets is not None:
        parts = [narrow(part, datasets) for part in parts if part.datasets.keys() & set(datasets)]
    if not parts:
        raise InputError("no results are published" + " on this data" * (datasets is not None))
    return merge(parts)


def check_joinable(
    known: Results, protocol: Mapping[str, Any], datasets: Collection[DatasetInfo]
) -> None:
    """Refuse results that were not made on the published data and folds."""
    check_protocol(known.runs[-1].protocol, protocol)
    for info in datasets:
        if info.name not in known.datasets:
            raise InputError(f"no results are published on {info.name}; --exclude it")
        check_same_data(known.datasets[info.name], info)


def join(results: Results, registry: Registry, say: Callable[[str], None]) -> Results:
    """These results among the published ones on the same data sets."""
    known = published(registry, results.datasets)
    check_joinable(known, results.runs[-1].protocol, results.datasets.values())
    here = results.runs[-1].versions
    differences = {
        f"{name} {version} (here {here[name]})": None
        for run in known.runs
        for name, version in run.versions.items()
        if here.get(name, version) != version
    }
    if differences:
        say(f"The published results were made with {', '.join(differences)}.")
    return merge([known, results])


def submit(folder: Path, target: Path, registry: Registry, exclude: Sequence[str] = ()) -> None:
    """Write the file that publishes a folder's results, if they are complete and comparable.

    Args:
        exclude: Data sets that may be missing, provided that nothing is published on them.
    """
    if not target.name.endswith(BUNDLE_SUFFIX):
        raise InputError(f"the name of the file must end in {BUNDLE_SUFFIX}, and {target} does not")
    results = load(folder)
    others = [load(path) for path in registry.published if path.resolve() != target.resolve()]
    excused = set(matching(exclude, list(registry.datasets)))
    for name in sorted(excused.intersection(name for other in others for name in other.datasets)):
        raise InputError(f"{name} cannot be left out, since results are published on it")
    _check_complete(results, registry, excused - results.datasets.keys())
    check_comparable([*others, results])
    target.write_bytes(pack(folder))


def _check_complete(results: Results, registry: Registry, excused: Collection[str]) -> None:
    """Each pipeline has every fold of every data set in the suites that it was run on."""
    suite_of: dict[str, str] = {}
    for info in results.datasets.values():
        if not (suites := [name for name in info.suites if name in registry.suites]):
            raise InputError(f"{info.name} was not run as part of a registered suite")
        for suite in suites:
            names = [m.name for m in members_named(find_suite(suite, registry).datasets, registry)]
            suite_of |= {name: suite for name in names if name not in excused}
    stored = results.table.value_counts(["dataset", "pipeline"]).to_dict()
    for name, suite in suite_of.items():
        if name not in results.datasets:
            raise InputError(f"the results are incomplete: {suite} also has {name}")
        siblings = {dataset for dataset, other in suite_of.items() if other == suite}
        for spec in {spec for dataset, spec in stored if dataset in siblings}:
            found, wanted = stored.get((name, spec), 0), results.datasets[name].folds
            if found != wanted:
                raise InputError(
                    f"the results are incomplete: {spec} has {found} of {wanted} folds on {name}"
                )
