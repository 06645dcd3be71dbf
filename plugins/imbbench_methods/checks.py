"""Checks on parameters, each with a one-line error."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

from imbbench.errors import InputError, unknown


def require_choice(name: str, value: Any, choices: Iterable[object]) -> None:
    if not isinstance(value, str | Integral) or value not in choices:
        raise unknown(name, str(value), map(str, choices))


def require_count(name: str, value: Any, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def require_positive(name: str, value: Any) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < float("inf"):
        raise InputError(f"{name} must be a number above 0, not {value!r}")
