"""Data sets that are named by address: `openml:31`, or `synthetic(ratio=[5, 20], overlap=0.3)`."""

import ast
import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from itertools import product
from typing import Any

from imbbench.catalogue import openml
from imbbench.catalogue.suite import Suite
from imbbench.catalogue.synthetic import Recipe
from imbbench.errors import InputError, unknown
from imbbench.plugins.entries import DatasetEntry
from imbbench.plugins.registry import Registry

MAX_SETS = 200
_OWNER = "imbbench"
# With a * in it, it is a glob.
_ADDRESS = re.compile(r"\s*(openml:[^*]*|synthetic\s*(\([^*]*)?)")


@dataclass(frozen=True)
class Member:
    """One of the data sets that an address stands for.

    Attributes:
        name: Its own address, in standard spelling.
        series: Where the address has lists, the address without them.
        parameters: This set's values from those lists.
    """

    name: str
    series: str = ""
    parameters: tuple[tuple[str, float], ...] = ()


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def members(address: str) -> list[Member]:
    """The sets at an address. Nothing is downloaded or generated.

    >>> [member.name for member in members("synthetic(overlap=.30, ratio=[5, 20])")]
    ['synthetic(ratio=5, overlap=0.3)', 'synthetic(ratio=20, overlap=0.3)']
    """
    if _on_openml(address):
        return [Member(f"openml:{_number(address)}")]
    choices = _choices(address)
    if (count := math.prod(map(len, choices.values()))) > MAX_SETS:
        raise InputError(f"one synthetic(...) makes at most {MAX_SETS} sets, not {count:,}")
    varied = [name for name, values in choices.items() if len(values) > 1]
    series = _spelt({name: values[0] for name, values in choices.items() if name not in varied})
    found = []
    for values in product(*choices.values()):
        given = dict(zip(choices, values, strict=True))
        Recipe(**given)
        parameters = tuple((name, float(given[name])) for name in varied)
        found.append(Member(_spelt(given), series if varied else "", parameters))
    return found


def entry_of(member: Member, registry: Registry) -> DatasetEntry:
    """What the catalogue would say of the set. For OpenML, this fetches its description."""
    name = member.name
    if not _on_openml(name):
        recipe = Recipe(**{key: values[0] for key, values in _choices(name).items()})
        summary = "Generated with " + ", ".join(f"{k}={v}" for k, v in asdict(recipe).items())
        family = member.series or name
        return DatasetEntry(name, recipe.generate, _OWNER, {"name": name}, family, summary)
    number = _number(name)
    described, page = openml.describe(number), f"{openml.SITE}/d/{number}"
    status = "" if described.status == "active" else f" ({described.status})"
    families = (entry.family for entry in registry.datasets.values() if entry.source == page)
    return DatasetEntry(
        name,
        openml.load,
        _OWNER,
        arguments={"name": name, "number": number},
        family=next(families, name),
        summary=f"OpenML's {described.name}, version {described.version}{status}",
        source=page,
        licence=described.licence,
        citation=openml.CITATION,
    )


def suite_at(address: str) -> Suite:
    """The sets of an OpenML suite, or of `synthetic(...)`. It has no grids of its own."""
    if not _on_openml(address):
        return Suite(address.strip(), "Generated sets", (address,))
    number = _number(address)
    datasets = tuple(f"openml:{member}" for member in openml.suite_members(number))
    return Suite(f"openml:{number}", f"OpenML's suite {number}", datasets)


def _on_openml(address: str) -> bool:
    return address.lstrip().startswith("openml:")


def _number(address: str) -> int:
    if not (digits := re.fullmatch(r"\s*openml:\s*([0-9]{1,9})\s*", address)):
        raise InputError(f"OpenML's sets and suites go by number, as in openml:31, not {address!r}")
    return int(digits[1])


def _choices(address: str) -> dict[str, list[Any]]:
    """The values that are given for each parameter, in the order of `Recipe`'s fields."""
    try:
        tree = ast.parse(address.strip(), mode="eval").body
        match tree:
            case ast.Name():
                given = []
            case ast.Call(func=ast.Name(), args=[], keywords=keywords):
                given = [(word.arg or "**", ast.literal_eval(word.value)) for word in keywords]
            case _:
                raise ValueError
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        raise InputError(
            f"malformed address {address[:200]!r}; write names and numbers, "
            "as in synthetic(ratio=[5, 20], overlap=0.3)"
        ) from None
    known = [field.name for field in fields(Recipe)]
    choices = {}
    for name, value in given:
        if name not in known:
            raise unknown("parameter of synthetic:", name, known)
        values = list(value) if isinstance(value, list | tuple) else [value]
        if name in choices or not values:
            raise InputError(f"give {name} of synthetic once, with at least one value")
        # 5.0 and 5, or 1e4 and 10000, name the same set.
        choices[name] = [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
    return {name: choices[name] for name in known if name in choices}


def _spelt(values: Mapping[str, Any]) -> str:
    return f"synthetic({', '.join(f'{name}={value}' for name, value in values.items())})"
