"""Checks on parameters, each with a one-line error."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from imbbench.errors import InputError, unknown


@dataclass(frozen=True)
class Rule:
    """What a parameter may be, in words and as a test. `|` allows either of two.

    >>> (NONE | whole(1)).require("depth", 0)
    Traceback (most recent call last):
    imbbench.errors.InputError: depth must be None or a whole number of at least 1, not 0
    """

    text: str
    allows: Callable[[Any], bool]

    def __or__(self, other: Rule) -> Rule:
        return Rule(f"{self.text} or {other.text}", lambda v: self.allows(v) or other.allows(v))

    def require(self, name: str, value: Any) -> None:
        if not self.allows(value):
            raise InputError(f"{name} must be {self.text}, not {value!r}")


def whole(least: int) -> Rule:
    """Integers from `least` up."""
    return Rule(
        f"a whole number of at least {least}",
        lambda v: isinstance(v, Integral) and not isinstance(v, bool) and int(v) >= least,
    )


def one_of(*choices: str) -> Rule:
    """These texts."""
    return Rule(" or ".join(map(repr, choices)), lambda v: isinstance(v, str) and v in choices)


NONE = Rule("None", lambda v: v is None)
FLAG = Rule("True or False", lambda v: isinstance(v, bool | np.bool_))
POSITIVE = Rule("a number above 0", lambda v: isinstance(v, Real) and 0 < float(v) < math.inf)
RATIO = Rule("a ratio up to 1", lambda v: POSITIVE.allows(v) and v <= 1)
FRACTION = Rule("a fraction up to 1.0", lambda v: RATIO.allows(v) and not isinstance(v, Integral))
CLASSIFIER = Rule("a classifier", lambda v: hasattr(v, "fit") and hasattr(v, "predict"))


def check_parameters(parameters: Mapping[str, Any], rules: Mapping[str, Rule]) -> None:
    """Raise for the first parameter that breaks the rule of its name."""
    for name, value in parameters.items():
        if name in rules:
            rules[name].require(name, value)


def require_choice(name: str, value: Any, choices: Iterable[object]) -> None:
    """Raise, with the nearest choices, unless the value is one of them."""
    if not isinstance(value, str | Integral) or value not in choices:
        raise unknown(name, str(value), map(str, choices))


def require_count(name: str, value: Any, least: int = 1) -> None:
    whole(least).require(name, value)


def require_positive(name: str, value: Any) -> None:
    POSITIVE.require(name, value)


def checked_weights(
    sample_weight: ArrayLike | None, n_rows: int, name: str = "sample_weight"
) -> np.ndarray | None:
    """One finite weight a row, none negative and not all zero; None stays None."""
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (n_rows,):
        raise InputError(f"{name} has shape {weights.shape}, but X has {n_rows} rows")
    if not 0 <= weights.min() <= weights.max() < np.inf:
        raise InputError(f"{name} must be finite and not negative")
    if not weights.any():
        raise InputError(f"{name} makes every weight zero")
    return weights
