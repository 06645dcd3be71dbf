"""A parsed spec, and its one canonical spelling."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from imbbench.plugins.entries import Method

NONE = "none"


@dataclass(frozen=True, eq=False)
class Step:
    """A method with the parameters that the spec sets; a value may be a `Spec`, or hold some.

    `members` has the method's nested pipelines, its default ones too.
    """

    method: Method
    params: Mapping[str, Any] = field(default_factory=dict)
    default_members: Mapping[str, Any] = field(default_factory=dict)

    @property
    def members(self) -> dict[str, Any]:
        arguments = {**self.default_members, **self.params}
        return {name: arguments[name] for name in self.method.members if name in arguments}

    @cached_property
    def text(self) -> str:
        first_member = next(iter(self.method.members), None)
        spelt = {
            name: spell(value)
            for name, value in sorted(self.params.items())
            if name not in self.default_members or spell(value) != spell(self.default_members[name])
        }
        arguments = [spelt.pop(first_member)] if first_member in spelt else []
        arguments += [f"{name}={value}" for name, value in spelt.items()]
        return f"{self.method.name}({', '.join(arguments)})" if arguments else self.method.name

    def walk(self) -> Iterator[Step]:
        """This step and every step nested in it."""
        yield self
        for spec in specs_in(list({**self.default_members, **self.params}.values())):
            yield from spec.walk()


@dataclass(frozen=True, eq=False)
class Spec:
    """`[features+][sampler+]model`. As a parameter's value, `model` may be a step of any kind."""

    model: Step
    features: Step | None = None
    sampler: Step | None = None

    @property
    def steps(self) -> list[Step]:
        return [step for step in (self.features, self.sampler, self.model) if step]

    @cached_property
    def text(self) -> str:
        return "+".join(step.text for step in self.steps)

    def walk(self) -> Iterator[Step]:
        for step in self.steps:
            yield from step.walk()


def text_of(step: Step | None) -> str:
    return step.text if step else NONE


def specs_in(value: Any) -> Iterator[Spec]:
    """The outermost specs in a parameter's value."""
    if isinstance(value, Spec):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from specs_in(item)


def map_specs(value: Any, change: Any) -> Any:
    """A copy of a parameter's value with `change(spec)` in place of each outermost spec."""
    if isinstance(value, Spec):
        return change(value)
    if isinstance(value, dict):
        return {key: map_specs(item, change) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map_specs(item, change) for item in value)
    return value


def spell(value: Any) -> str:
    if isinstance(value, Spec):
        return value.text
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(spell, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        items = sorted(f"{spell(key)}: {spell(item)}" for key, item in value.items())
        return f"{{{', '.join(items)}}}"
    return repr(value)
