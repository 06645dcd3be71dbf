"""Reads specs with `ast`. Nothing in them is evaluated."""

import ast
import math
from collections.abc import Iterator, Sequence
from typing import Any, Literal, overload

from imbbench.errors import InputError, unknown
from imbbench.metrics.metric import Metric, find_metric
from imbbench.plugins.entries import Method, resolve
from imbbench.plugins.registry import Registry
from imbbench.spec.factories import dotted_method, load_factory, parameter_names
from imbbench.spec.steps import NONE, Chain, Spec, Step, specs_in

MAX_LENGTH = 5000
MAX_DEPTH = 20
SHAPE = "[features+][sampler+]...model"
MODELS = ("classifier", "ensemble")


def parse(text: str, registry: Registry) -> Spec:
    """A whole pipeline."""
    spec = _Reader(registry).spec(_tree(text))
    _require_model(spec)
    _require_table(spec, True)
    return spec


@overload
def parse_step(text: str, kind: Literal["features"], registry: Registry) -> Step | None: ...
@overload
def parse_step(text: str, kind: str, registry: Registry) -> Step | Chain | None: ...
def parse_step(text: str, kind: str, registry: Registry) -> Step | Chain | None:
    """One feature step, or a sampler or a chain of them; None for `none`."""
    terms = [term for term in _terms(_tree(text)) if not _is_none(term)]
    steps = [_Reader(registry).step(term, last=False) for term in terms]
    for step in steps:
        if step.method.kind != kind:
            raise InputError(f"{step.method.name} is of kind {step.method.kind}, not {kind}")
    if len(steps) > 1 and kind != "sampler":
        raise InputError(f"malformed spec {text!r}: only samplers chain")
    return Chain.of(steps)


def parse_value(text: str, registry: Registry) -> Any:
    """A parameter's value. A bare word that names no method counts as text."""
    node = _tree(text)
    if isinstance(node, ast.Name) and node.id not in registry.methods:
        return node.id
    return _Reader(registry).value(node)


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


def _require_table(spec: Spec, has_table: bool) -> None:
    """Refuse a method that must read the table where only preprocessed rows would reach it."""
    for step in spec.steps:
        reached, method = has_table and len(spec.steps) == 1, step.method
        if method.raw_input and step.members and not reached:
            name = method.name
            raise InputError(f"{name} reads the raw table: write {name}(...) around the whole spec")
        for nested in step.nested:
            _require_table(nested, reached and (method.passes_tables or method.raw_input))


def _no_such_parameter(method: Method, name: str, known: Sequence[str]) -> InputError:
    if method.library and name in (parameter_names(resolve(method.library)) or ()):
        remedy = f"{method.library}({name}=...)"
        return InputError(f"{method.name} has no {name}; for that, write {remedy}")
    return unknown(f"parameter of {method.name}:", name, known)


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
        features = steps[0] if steps and steps[0].method.kind == "features" else None
        samplers = steps[1:] if features else steps
        if any(step.method.kind != "sampler" for step in samplers):
            found = ", ".join(f"{step.method.name} is {step.method.kind}" for step in steps)
            raise InputError(f"malformed spec {ast.unparse(node)!r}: the form is {SHAPE} ({found})")
        return Spec(self.step(last, last=True), features, Chain.of(samplers))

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
        params = self.params(method, call)
        metrics = self.metrics(method, params)
        params |= {name: metric.name for name, metric in metrics.items() if name in params}
        step = Step(method, params, defaults, metrics)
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
                raise _no_such_parameter(method, name, known or ())
            if name in params:
                raise InputError(f"{method.name} is given {name} twice")
            if name in method.metric_parameters and isinstance(value, ast.Name | ast.Call):
                value = ast.Constant(ast.unparse(value))
            if isinstance(value, ast.Name) and not self.may_be_method(method, name, value.id):
                raise InputError(
                    f'{value.id} is not a method; to give text, write {name}="{value.id}"'
                )
            params[name] = self.value(value)
        return params

    def metrics(self, method: Method, params: dict[str, Any]) -> dict[str, Metric]:
        given = {**method.defaults, **params}
        texts = {name: given.get(name) for name in method.metric_parameters}
        return {n: find_metric(t, self.registry) for n, t in texts.items() if isinstance(t, str)}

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
