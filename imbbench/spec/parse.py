"""Reads specs with `ast`. Nothing in them is evaluated."""

import ast
import math
from collections.abc import Iterator
from typing import Any

from imbbench.errors import InputError, unknown
from imbbench.plugins.entries import Method
from imbbench.plugins.registry import Registry
from imbbench.spec.factories import dotted_method, load_factory, parameter_names
from imbbench.spec.steps import NONE, Spec, Step, specs_in

MAX_LENGTH = 5000
MAX_DEPTH = 20
SHAPE = "[features+][sampler+]model"
MODELS = ("classifier", "ensemble")


def parse(text: str, registry: Registry) -> Spec:
    """A whole pipeline."""
    spec = _Reader(registry).spec(_tree(text))
    _require_model(spec)
    outermost = spec.model if len(spec.steps) == 1 else None
    for step in spec.walk():
        if step.method.raw_input and step is not outermost:
            name = step.method.name
            raise InputError(f"{name} reads the raw table: write {name}(...) around the whole spec")
    return spec


def parse_step(text: str, kind: str, registry: Registry) -> Step | None:
    """One feature step or sampler; None for `none`."""
    if text.strip() == NONE:
        return None
    step = _Reader(registry).step(_tree(text), last=False)
    if step.method.kind != kind:
        raise InputError(f"{step.method.name} is of kind {step.method.kind}, not {kind}")
    return step


def parse_any_step(text: str, registry: Registry) -> Step:
    return _Reader(registry).step(_tree(text), last=True)


def split_list(text: str) -> list[str]:
    """The items of a comma-separated list of specs, whose own commas do not count."""
    tree = _tree(text)
    return [ast.unparse(item) for item in (tree.elts if isinstance(tree, ast.Tuple) else [tree])]


def _tree(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a spec may have {MAX_LENGTH:,} characters, not {len(text):,}")
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", "it cannot be read")
        raise InputError(f"malformed spec {text!r}: {cause}; the form is {SHAPE}") from None
    level = [tree]
    for _ in range(4 * MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]  # type: ignore[misc]
    if level:
        raise InputError(f"a spec may nest {MAX_DEPTH} deep")
    return tree


def _require_model(spec: Spec) -> None:
    method = spec.model.method
    if method.kind not in MODELS:
        raise InputError(f"{spec.text} ends in a {method.kind} step, not a model; write {SHAPE}")


def _terms(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        yield from _terms(node.left)
        yield from _terms(node.right)
    else:
        yield node


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id == NONE


class _Reader:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry

    def spec(self, node: ast.expr) -> Spec:
        *prefix, last = _terms(node)
        steps = [self.step(term, last=False) for term in prefix if not _is_none(term)]
        kinds = [step.method.kind for step in steps]
        if kinds not in ([], ["features"], ["sampler"], ["features", "sampler"]):
            found = ", ".join(f"{step.method.name} is {step.method.kind}" for step in steps)
            raise InputError(f"malformed spec {ast.unparse(node)!r}: the form is {SHAPE} ({found})")
        by_kind = dict(zip(kinds, steps, strict=True))
        return Spec(self.step(last, last=True), by_kind.get("features"), by_kind.get("sampler"))

    def step(self, node: ast.expr, last: bool) -> Step:
        call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
        name = ast.unparse(call.func)
        if not all(part.isidentifier() for part in name.split(".")):
            raise InputError(f"malformed spec: {name!r} is no method's name; the form is {SHAPE}")
        method = dotted_method(name, last) if "." in name else self.registry.method(name)
        defaults = {
            parameter: self.value(_tree(text))
            for parameter, text in method.members.items()
            if text is not None
        }
        step = Step(method, self.params(method, call), defaults)
        for parameter in method.members:
            members = list(specs_in(step.members.get(parameter)))
            if not members:
                raise InputError(f"{name} needs pipelines as its {parameter}, as in {name}(knn)")
            if isinstance(defaults.get(parameter), list) != isinstance(
                step.members[parameter], list
            ):
                form = (
                    "one spec" if isinstance(step.members[parameter], list) else "a list of specs"
                )
                raise InputError(f"the {parameter} of {name} must be {form}")
            for member in members:
                _require_model(member)
        return step

    def params(self, method: Method, call: ast.Call) -> dict[str, Any]:
        known = parameter_names(load_factory(method))
        if len(call.args) > min(1, len(known or ())):
            raise InputError(f"name the parameters of {method.name}, as in name=value")
        named = [((known or ())[0], argument) for argument in call.args]
        named += [(keyword.arg or "**", keyword.value) for keyword in call.keywords]
        params: dict[str, Any] = {}
        for name, value in named:
            if name == "**" or (known is not None and name not in known):
                raise unknown(f"parameter of {method.name}:", name, known or ())
            if name in params:
                raise InputError(f"{method.name} is given {name} twice")
            if isinstance(value, ast.Name) and not self.may_be_method(method, name, value.id):
                raise InputError(
                    f'{value.id} is not a method; to give text, write {name}="{value.id}"'
                )
            params[name] = self.value(value)
        return params

    def may_be_method(self, method: Method, parameter: str, name: str) -> bool:
        holds_one = parameter in method.members or "estimator" in parameter
        return holds_one or name in self.registry.methods

    def value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.BinOp):
            return self.spec(node)
        if isinstance(node, ast.List):
            return [self.value(item) for item in node.elts]
        if isinstance(node, ast.Tuple):
            return tuple(self.value(item) for item in node.elts)
        if isinstance(node, ast.Dict):
            pairs = zip(node.keys, node.values, strict=True)
            return {_scalar(key or node): self.value(item) for key, item in pairs}
        return _scalar(node)


def _scalar(node: ast.expr) -> Any:
    try:
        value = ast.literal_eval(node)
    except ValueError, TypeError:
        value = ...
    if isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise InputError(
        f"malformed spec: {ast.unparse(node)!r} is not a number, a string, a list, a dict or a spec"
    )
