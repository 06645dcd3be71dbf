"""Reads `--config`, and writes the file that repeats a run. Paths start from the file's folder."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from imbbench.catalogue.suite import read_config
from imbbench.runner.planning.request import Request, listed

_PATHS = ("data", "test", "plugins", "out")
# Pipelines that are named beside a config replace all of its own, and likewise data.
_REPLACED_TOGETHER = (
    {"pipelines", "features", "samplers", "classifiers", "grid"},
    {"datasets", "exclude"},
)


def configured(config: Path | str | None, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are not None, over those in the config."""
    given = {name: value for name, value in options.items() if value is not None}
    if config is None:
        return given
    stored = from_folder(read_config(Path(config)), Path(config).parent)
    replaced = {name for names in _REPLACED_TOGETHER if names & given.keys() for name in names}
    return {name: value for name, value in stored.items() if name not in replaced} | given


def from_folder(options: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """With paths that start from `folder` made to start from the current one."""

    def moved(path: str) -> str:
        # The folder's links are followed first, or `..` would lead elsewhere.
        whole = Path(os.path.normpath(folder.resolve() / Path(path).expanduser()))
        return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)

    return _with_paths(options, moved)


def portable_options(request: Request) -> dict[str, Any]:
    """The run's options as plain values, with paths from its folder; none if it used live objects.

    Paths inside the current folder stay relative, so that the folder can move as a whole.
    """
    options = {"seed": request.seed} | request.options()
    options.pop("out", None)
    items = [item for value in options.values() for item in listed(value)]
    if not all(isinstance(item, str | int | float | os.PathLike) for item in items):
        return {}
    out = request.out.resolve()

    def moved(path: str) -> str:
        whole = Path(path).expanduser().absolute()
        together = whole.is_relative_to(Path.cwd()) and out.is_relative_to(Path.cwd())
        return (whole.relative_to(out, walk_up=True) if together else whole).as_posix()

    return _with_paths(options, moved)


def write_config(options: Mapping[str, Any], path: Path) -> None:
    lines = [f"# To repeat this run: imbbench run --config {path.name}", "[run]"]
    for name, value in options.items():
        long = isinstance(value, list | tuple) and len(value) > 3
        # These values are spelt alike in JSON and TOML, which also wants DEL escaped.
        spelt = json.dumps(value, ensure_ascii=False, indent=4 if long else None)
        lines.append(f"{name} = {spelt}".replace("\x7f", r"\u007f"))
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", errors="backslashreplace")


def _with_paths(options: Mapping[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    def changed(name: str, value: Any) -> Any:
        if name in _PATHS or (name == "suite" and str(value).lower().endswith(".toml")):
            return list(map(change, value)) if isinstance(value, list | tuple) else change(value)
        return value

    return {name: changed(name, value) for name, value in options.items()}
