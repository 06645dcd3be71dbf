"""Imports the class behind a method's name or a dotted path, and reads its parameters."""

import inspect
import sys
from annotationlib import Format
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from imbbench.errors import InputError, first_line, unknown
from imbbench.plugins.entries import Kind, Method, resolve

DOTTED = "dotted path"


class UnavailableMethod(InputError):
    """A registered method that cannot be imported here."""


def missing_requirement(method: Method) -> str:
    """Why the method cannot run, as far as can be told without importing it."""
    for package, command in method.requires.items():
        if find_spec(package) is None:
            return f"needs {package}: {command}"
    return ""


def load_factory(method: Method) -> Callable[..., Any]:
    if cause := missing_requirement(method):
        raise UnavailableMethod(f"{method.name} is unavailable: it {cause}")
    try:
        return resolve(method.factory)
    except Exception as error:
        raise UnavailableMethod(f"{method.name} is unavailable: {first_line(error)}") from error


def dotted_method(path: str, last: bool) -> Method:
    """The method that a dotted path names; `last` says that it ends a spec."""
    module, _, name = path.rpartition(".")
    refusal = InputError(f"{path} is not an estimator or sampler class")
    # Some standard modules act when imported, and none holds an estimator.
    if path.partition(".")[0] in sys.stdlib_module_names or "__" in path:
        raise refusal
    try:
        owner = resolve_name(module)
    except Exception as error:
        raise InputError(f"cannot import {module}: {first_line(error)}") from error
    if not hasattr(owner, name):
        raise unknown(f"class in {module}:", name, [n for n in dir(owner) if n[0].isupper()])
    found = getattr(owner, name)
    if not inspect.isclass(found) or not (hasattr(found, "fit") or _resamples(found)):
        raise refusal
    return Method(path, _kind(found, last), path, DOTTED)


def _resamples(found: type) -> bool:
    """By imbalanced-learn's `fit_resample(X, y)`, or by smote_variants' `sample(X, y)`."""
    if hasattr(found, "fit_resample"):
        return True
    # Density models and tables have a `sample` too, which takes a number of rows.
    if not inspect.isfunction(sample := getattr(found, "sample", None)):
        return False
    _, *taken = inspect.signature(sample, annotation_format=Format.STRING).parameters.values()
    return sum(p.default is p.empty and p.kind == p.POSITIONAL_OR_KEYWORD for p in taken) == 2


def _kind(found: type, last: bool) -> Kind:
    if _resamples(found):
        return "sampler"
    transforms, predicts = hasattr(found, "transform"), hasattr(found, "predict")
    return "features" if transforms and not (last and predicts) else "classifier"


@cache
def parameter_names(factory: Callable[..., Any]) -> tuple[str, ...] | None:
    """The factory's parameters in order; None if it takes any and does not say which count."""
    parameters = inspect.signature(factory, annotation_format=Format.STRING).parameters.values()
    names = [p.name for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    if len(names) == len(parameters):
        return tuple(names)
    # XGBoost takes any keyword and ignores a misspelt one.
    try:
        return tuple(dict.fromkeys([*names, *factory().get_params(deep=False)])) or None
    except TypeError, AttributeError, RuntimeError:
        return None
