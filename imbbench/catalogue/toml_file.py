"""Reads a TOML file, and checks the names and types of its keys."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from imbbench.errors import InputError, unknown

_DESCRIPTIONS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    tuple: 'a list of names, such as ["a", "b"]',
    list: "one or more [[sections]]",
    dict: "a section",
}


def read_toml(path: Path, what: str, types: Mapping[str, type]) -> dict[str, Any]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read the {what} {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    return checked(document, types, str(path))


def checked(section: dict[str, Any], types: Mapping[str, type], where: str) -> dict[str, Any]:
    """`tuple` stands for a list of texts, and `list` for a list of sections."""
    found = {}
    for key, value in section.items():
        if key not in types:
            raise InputError(f"{where}: {unknown('key', key, types)}")
        found[key] = _converted(value, types[key])
        if found[key] is None:
            raise InputError(f"{where}: {key} must be {_DESCRIPTIONS[types[key]]}, not {value!r}")
    return found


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
    if wanted is float and type(value) is int:
        return float(value)
    return value if type(value) is wanted else None
