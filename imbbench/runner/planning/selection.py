"""Which data sets a request means."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from imbbench.catalogue.suite import Suite, read_suite
from imbbench.data.dataset import Dataset
from imbbench.data.table import TableOptions, load_table
from imbbench.errors import InputError, unknown
from imbbench.plugins.entries import DatasetEntry, resolve
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.request import Request

DEFAULT_SUITE = "quick"
TABLE_SUITE = "table"
_PACKED = (".gz", ".bz2", ".xz", ".zip", ".zst")


@dataclass(frozen=True)
class Source:
    """A data set not yet loaded. `entry` is None for the user's own table."""

    name: str
    load: Callable[[], Dataset]
    entry: DatasetEntry | None = None
    suite: str = ""
    reading: str = ""


def find_suite(name: str | Path, registry: Registry) -> Suite:
    if name in registry.suites:
        return read_suite(registry.suites[str(name)].path)
    if Path(name).suffix.lower() == ".toml":
        return read_suite(name)
    raise unknown("suite", str(name), registry.suites)


def requested_suite(request: Request, registry: Registry) -> Suite:
    if request.suite is not None:
        return find_suite(request.suite, registry)
    return find_suite(TABLE_SUITE if request.data or request.datasets else DEFAULT_SUITE, registry)


def select(request: Request, suite: Suite, registry: Registry) -> list[Source]:
    """Sorted by name, so that the order of flags changes nothing."""
    own = [*suite.tables, *((table, request.table) for table in request.data)]
    tables = _own_sources(own)
    names = matching(suite.datasets, list(registry.datasets))
    if request.datasets and (names or suite.tables):
        in_suite = [*names, *(table.name for table in tables[: len(suite.tables)])]
        chosen = matching(request.datasets, in_suite, f"data set in {suite.name}:")
        unwanted = set(in_suite) - set(chosen)
    else:
        names += matching(request.datasets, list(registry.datasets))
        unwanted = set()
    label = suite.name if suite.datasets else ""
    sources = [*(catalogue_source(registry.datasets[name], label) for name in names), *tables]
    unwanted |= set(matching(request.exclude, [source.name for source in sources]))
    sources = [source for source in sources if source.name not in unwanted]
    if not sources:
        raise InputError("no data set is left to run on: give --suite, --dataset or --data")
    for name, count in Counter(source.name for source in sources).items():
        if count > 1:
            raise InputError(f"two data sets are named {name}; rename a file or give it once")
    return sorted(sources, key=lambda source: source.name)


def matching(globs: Sequence[str], names: Sequence[str], what: str = "data set") -> list[str]:
    """The names that any glob matches. One that matches none is probably misspelt."""
    found: dict[str, None] = {}
    for glob in globs:
        matches = [glob] if glob in names else [name for name in names if fnmatchcase(name, glob)]
        if not matches:
            raise unknown(what, glob, names)
        found |= dict.fromkeys(matches)
    return list(found)


def catalogue_source(entry: DatasetEntry, suite: str = "") -> Source:
    return Source(entry.name, lambda: resolve(entry.loader)(**entry.arguments), entry, suite)


def _own_sources(tables: Sequence[tuple[Any, TableOptions]]) -> list[Source]:
    stems = [_stem(table) for table, _ in tables]
    sources = []
    for number, (name, (table, options)) in enumerate(zip(stems, tables, strict=True), 1):
        if stems.count(name) > 1:
            name = Path(table).as_posix() if isinstance(table, str | Path) else f"{name}{number}"
        load = partial(load_table, table, options, name)
        sources.append(Source(name, load, reading=_arguments(table, options)))
    return sources


def _arguments(table: Any, options: TableOptions) -> str:
    usual = asdict(TableOptions())
    given = [f"{name}={value!r}" for name, value in asdict(options).items() if value != usual[name]]
    source = repr(str(table)) if isinstance(table, str | Path) else "frame"
    return f"{source}, TableOptions({', '.join(given)})"


def _stem(table: Any) -> str:
    if not isinstance(table, str | Path):
        return "table"
    path = Path(table)
    return (path.with_suffix("") if path.suffix.lower() in _PACKED else path).stem
