"""Which data sets a request means."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from imbbench.catalogue.address import Member, entry_of, is_address, members, suite_at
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
    """A data set not yet loaded.

    Attributes:
        entry: What the catalogue says of it. None for the user's own table.
        reading: For the user's own table, the arguments of `load_table` as Python.
        series, parameters: For one of a family of generated sets, as in `DatasetInfo`.
    """

    name: str
    load: Callable[[], Dataset]
    entry: DatasetEntry | None = None
    suite: str = ""
    reading: str = ""
    series: str = ""
    parameters: tuple[tuple[str, float], ...] = ()


def find_suite(name: str | Path, registry: Registry) -> Suite:
    """A registered suite, a TOML file, or an address such as `openml:99`."""
    if name in registry.suites:
        return read_suite(registry.suites[str(name)].path)
    if Path(name).suffix.lower() == ".toml":
        return read_suite(name)
    if is_address(str(name)):
        return suite_at(str(name))
    raise unknown("suite", str(name), registry.suites)


def requested_suite(request: Request, registry: Registry) -> Suite:
    if request.suite is not None:
        return find_suite(request.suite, registry)
    return find_suite(TABLE_SUITE if request.data or request.datasets else DEFAULT_SUITE, registry)


def select(request: Request, suite: Suite, registry: Registry) -> list[Source]:
    """The suite's sets and the user's tables, narrowed by `--dataset` and `--exclude`.

    They are sorted by name, so that the order of flags changes nothing.
    """
    tables = _own_sources([*suite.tables, *((table, request.table) for table in request.data)])
    narrows = bool(suite.datasets or suite.tables)
    listed = members_named(suite.datasets if narrows else request.datasets, registry)
    names = [member.name for member in listed] + [table.name for table in tables]
    unwanted = set()
    if narrows and request.datasets:
        in_suite = names[: len(listed) + len(suite.tables)]
        chosen = matching(request.datasets, in_suite, f"data set in {suite.name}:")
        unwanted = set(in_suite) - set(chosen)
    unwanted |= set(matching(request.exclude, names))
    label = suite.name if suite.datasets else ""
    sources = [_source(member, registry, label) for member in listed if member.name not in unwanted]
    sources += [table for table in tables if table.name not in unwanted]
    if not sources:
        raise InputError("no data set is left to run on: give --suite, --dataset or --data")
    for name, count in Counter(source.name for source in sources).items():
        if count > 1:
            raise InputError(f"two data sets are named {name}; rename a file or give it once")
    return sorted(sources, key=lambda source: source.name)


def source_named(name: str, registry: Registry) -> Source:
    """The one set of the catalogue, or at an address, that results store under this name."""
    found = members_named([name], registry)
    if len(found) > 1:
        raise InputError(f"{name} names {len(found)} data sets; give one, such as {found[0].name}")
    return _source(found[0], registry)


def members_named(patterns: Sequence[str], registry: Registry) -> list[Member]:
    """The sets that names, globs of the catalogue and addresses stand for, each once."""
    found: dict[str, Member] = {}
    for pattern in patterns:
        if pattern not in registry.datasets and is_address(pattern):
            named = members(pattern)
        else:
            named = [Member(name) for name in matching([pattern], registry.datasets)]
        for member in named:
            found.setdefault(member.name, member)
    return list(found.values())


def matching(patterns: Sequence[str], names: Collection[str], what: str = "data set") -> list[str]:
    """The names that any glob or address matches. One that matches none is probably misspelt."""
    found: dict[str, None] = {}
    for pattern in patterns:
        if pattern in names:
            matches = [pattern]
        elif is_address(pattern):
            matches = [member.name for member in members(pattern) if member.name in names]
        else:
            matches = [name for name in names if fnmatchcase(name, pattern)]
        if not matches:
            raise unknown(what, pattern, names)
        found |= dict.fromkeys(matches)
    return list(found)


def _source(member: Member, registry: Registry, suite: str = "") -> Source:
    entry = registry.datasets.get(member.name) or entry_of(member, registry)
    return Source(
        entry.name,
        lambda: resolve(entry.loader)(**entry.arguments),
        entry,
        suite,
        series=member.series,
        parameters=member.parameters,
    )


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
