"""Reads a suite's TOML file: its data sets, its own tables and its grids of pipelines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from imbbench.catalogue.toml_file import checked, read_toml
from imbbench.data.table import TableOptions
from imbbench.errors import InputError

_SUITE_KEYS = {
    "name": str,
    "summary": str,
    "datasets": tuple,
    "tables": list,
    "grids": dict,
    "grids_from": str,
    "run": dict,
}
_TABLE_KEYS = {
    **dict.fromkeys(("target", "group", "time", "amount", "baseline_column"), str),
    **dict.fromkeys(("positive", "drop", "categorical", "keep"), tuple),
    **dict.fromkeys(("header", "allow_synthetic"), bool),
}
#: The keywords of `imbbench.run` that a file may hold.
RUN_KEYS = {
    **_TABLE_KEYS,
    **dict.fromkeys(("suite", "test", "baseline", "grid", "metric", "cost", "out"), str),
    **dict.fromkeys(("folds", "scale", "copies", "split", "gap", "window", "horizon"), str),
    **dict.fromkeys(("datasets", "exclude", "data", "plugins", "sweeps"), tuple),
    **dict.fromkeys(("pipelines", "features", "samplers", "classifiers"), tuple),
    **dict.fromkeys(("repeats", "seed", "jobs"), int),
    **dict.fromkeys(("retry_failed", "with_published"), bool),
    "timeout": float,
    "scheduler": str,
}
_CROSS_KEYS = {
    **dict.fromkeys(("pipelines", "features", "samplers", "classifiers"), tuple),
    **dict.fromkeys(("min_rows", "max_rows"), int),
    **dict.fromkeys(("categorical", "amount"), bool),
}
_GRID_KEYS = {"default": list, "full": list}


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
    keys = read_toml(path, "suite", _SUITE_KEYS)
    tables = tuple(
        _table(section, path, f"{path}, table {number}")
        for number, section in enumerate(keys.get("tables", ()), 1)
    )
    grids = _grids(keys, path)
    if "grids_from" in keys:
        if grids:
            raise InputError(f"{path}: give grids or grids_from, not both")
        lender = path.parent / keys["grids_from"]
        grids = _grids(read_toml(lender, "suite", _SUITE_KEYS), lender)
    if not (keys.get("datasets") or tables or grids):
        raise InputError(f"{path} names no datasets, [[tables]] or [[grids.default]]")
    name = keys.get("name", path.stem)
    return Suite(name, keys.get("summary", ""), keys.get("datasets", ()), tables, grids)


def read_config(path: Path) -> dict[str, Any]:
    """A suite file's `[run]` table. A file that names data or grids is that run's suite too."""
    keys = read_toml(path, "config", _SUITE_KEYS)
    options = checked(keys.get("run", {}), RUN_KEYS, f"{path}, [run]")
    if keys.keys() & {"datasets", "tables", "grids", "grids_from"}:
        if "suite" in options:
            raise InputError(f"{path} is a suite itself, so its [run] cannot name another")
        options["suite"] = path.name
    if not options:
        raise InputError(f"{path} has no [run] table, and names no data")
    return options


def _table(section: dict[str, Any], suite: Path, where: str) -> tuple[Path, TableOptions]:
    keys = checked(section, {"path": str, **_TABLE_KEYS}, where)
    if "path" not in keys:
        raise InputError(f"{where}: needs a path")
    return suite.parent / Path(keys.pop("path")).expanduser(), TableOptions(**keys)


def _grids(document: dict[str, Any], path: Path) -> dict[str, tuple[Cross, ...]]:
    sections = checked(document.get("grids", {}), _GRID_KEYS, f"{path}, grids")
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
    keys = checked(section, _CROSS_KEYS, where)
    if "pipelines" in keys:
        if keys.keys() & {"features", "samplers", "classifiers"}:
            raise InputError(f"{where}: pipelines are not crossed; give them their own entry")
        keys["classifiers"] = keys.pop("pipelines")
    if not keys.get("classifiers"):
        raise InputError(f"{where}: needs classifiers or pipelines")
    return Cross(**keys)
