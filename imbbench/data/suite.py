"""Reads a suite's TOML file: its data sets, its own tables and its grids of pipelines."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from imbbench.data.table import TableOptions
from imbbench.errors import InputError, unknown

_SUITE_KEYS = {
    "name": str,
    "summary": str,
    "datasets": tuple,
    "tables": list,
    "grids": dict,
    "grids_from": str,
}
_TABLE_KEYS = {
    **dict.fromkeys(("path", "target", "positive", "group", "time", "amount"), str),
    **dict.fromkeys(("drop", "categorical", "keep"), tuple),
    **dict.fromkeys(("header", "keep_oversampled"), bool),
}
_CROSS_KEYS = {
    **dict.fromkeys(("pipelines", "features", "samplers", "classifiers"), tuple),
    **dict.fromkeys(("min_rows", "max_rows"), int),
    **dict.fromkeys(("categorical", "amount"), bool),
}
_GRID_KEYS = {"default": list, "full": list}
_DESCRIPTIONS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    tuple: 'a list of names, such as ["a", "b"]',
    list: "one or more [[sections]]",
    dict: "a section",
}


@dataclass(frozen=True)
class Cross:
    """Lists of specs to cross, and what the data must be like. None sets no condition.

    Attributes:
        min_rows, max_rows: Bounds on the run's largest data set.
        categorical: Whether any data set of the run has a categorical column.
        amount: Whether all have an amount column.
    """

    features: tuple[str, ...] = ()
    samplers: tuple[str, ...] = ()
    classifiers: tuple[str, ...] = ()
    min_rows: int | None = None
    max_rows: int | None = None
    categorical: bool | None = None
    amount: bool | None = None


@dataclass(frozen=True)
class Suite:
    """Data to run on, and the pipelines to run when the user names none.

    Attributes:
        datasets: Names in the catalogue, or globs of them.
        grids: Empty, or "default" and "full"; the full grid begins with the default one.
    """

    name: str
    summary: str = ""
    datasets: tuple[str, ...] = ()
    tables: tuple[tuple[Path, TableOptions], ...] = ()
    grids: Mapping[str, tuple[Cross, ...]] = field(default_factory=dict)


def read_suite(path: Path | str) -> Suite:
    """The suite in a TOML file. Paths inside it start from the file's folder."""
    path = Path(path)
    keys = _document(path)
    tables = tuple(
        _table(section, path, f"{path}, table {number}")
        for number, section in enumerate(keys.get("tables", ()), 1)
    )
    grids = _grids(keys, path)
    if "grids_from" in keys:
        if grids:
            raise InputError(f"{path}: give grids or grids_from, not both")
        lender = path.parent / keys["grids_from"]
        grids = _grids(_document(lender), lender)
    if not (keys.get("datasets") or tables or grids):
        raise InputError(f"{path} names no datasets, [[tables]] or [[grids.default]]")
    name = keys.get("name", path.stem)
    return Suite(name, keys.get("summary", ""), keys.get("datasets", ()), tables, grids)


def _document(path: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read the suite {path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    return _checked(document, _SUITE_KEYS, str(path))


def _table(section: dict[str, Any], suite: Path, where: str) -> tuple[Path, TableOptions]:
    keys = _checked(section, _TABLE_KEYS, where)
    if "path" not in keys:
        raise InputError(f"{where}: needs a path")
    return suite.parent / Path(keys.pop("path")).expanduser(), TableOptions(**keys)


def _grids(document: dict[str, Any], path: Path) -> dict[str, tuple[Cross, ...]]:
    sections = _checked(document.get("grids", {}), _GRID_KEYS, f"{path}, grids")
    default, extra = (
        tuple(
            _cross(section, f"{path}, grids.{grid} entry {number}")
            for number, section in enumerate(sections.get(grid, ()), 1)
        )
        for grid in _GRID_KEYS
    )
    if extra and not default:
        raise InputError(f"{path}: grids.full adds to grids.default, which is missing")
    return {"default": default, "full": default + extra} if default else {}


def _cross(section: dict[str, Any], where: str) -> Cross:
    keys = _checked(section, _CROSS_KEYS, where)
    if "pipelines" in keys:
        if keys.keys() & {"features", "samplers", "classifiers"}:
            raise InputError(f"{where}: pipelines are not crossed; give them their own entry")
        keys["classifiers"] = keys.pop("pipelines")
    if not keys.get("classifiers"):
        raise InputError(f"{where}: needs classifiers or pipelines")
    return Cross(**keys)


def _checked(section: dict[str, Any], types: Mapping[str, type], where: str) -> dict[str, Any]:
    checked = {}
    for key, value in section.items():
        if key not in types:
            raise InputError(f"{where}: {unknown('key', key, types)}")
        checked[key] = _converted(value, types[key])
        if checked[key] is None:
            raise InputError(f"{where}: {key} must be {_DESCRIPTIONS[types[key]]}, not {value!r}")
    return checked


def _converted(value: Any, wanted: type) -> Any:
    """The value as the wanted type, or None. One item may stand for a list of one."""
    items = value if isinstance(value, list) else [value]
    if wanted is list:
        return items if all(isinstance(item, dict) for item in items) else None
    if wanted is tuple:
        names = tuple(_converted(item, str) for item in items)
        return None if None in names else names
    if wanted is str and isinstance(value, int | float):
        return str(value)
    return value if type(value) is wanted else None
