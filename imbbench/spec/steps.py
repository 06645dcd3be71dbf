"""A parsed spec, and its one canonical spelling."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from imbbench.plugins.entries import Method

if TYPE_CHECKING:
    from imbbench.metrics.metric import Metric

NONE = "none"


@dataclass(frozen=True, eq=False)
class Step:
    """A method with the parameters that the spec sets; a value may be a `Spec`, or hold some.

    `members` has the method's nested pipelines, its default ones too, and `metrics` has the
    metric that each of its `metric_parameters` names.
    """

    method: Method
    params: Mapping[str, Any] = field(default_factory=dict)
    default_members: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, Metric] = field(default_factory=dict)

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

    @property
    def nested(self) -> list[Spec]:
        """The outermost specs in its parameters."""
        return list(specs_in({**self.default_members, **self.params}))

    @property
    def reads_table(self) -> bool:
        """Whether it, or a member that it passes tables to, wants the table as it was read."""
        passes = self.method.passes_tables
        return self.method.raw_input or (passes and any(s.reads_table for s in self.nested))

    @property
    def must_read_table(self) -> bool:
        """Whether it holds a method that reads the table and preprocesses it for its members."""
        return any(step.method.raw_input and step.members for step in self.walk())

    @property
    def scores_by_cost(self) -> bool:
        return any(metric.entry.reads == "costs" for metric in self.metrics.values())

    @cached_property
    def reads_costs(self) -> bool:
        return any(step.method.costs or step.scores_by_cost for step in self.walk())

    def walk(self) -> Iterator[Step]:
        """This step and every step nested in it."""
        yield self
        for spec in self.nested:
            yield from spec.walk()


@dataclass(frozen=True, eq=False)
class Chain:
    """Two or more samplers, each of which resamples the rows that the one before it gives."""

    steps: tuple[Step, ...]

    @staticmethod
    def of(samplers: Sequence[Step]) -> Step | Chain | None:
        """No sampler, the only one, or their chain."""
        return Chain(tuple(samplers)) if len(samplers) > 1 else next(iter(samplers), None)

    @property
    def text(self) -> str:
        return "+".join(step.text for step in self.steps)

    def walk(self) -> Iterator[Step]:
        for step in self.steps:
            yield from step.walk()


@dataclass(frozen=True, eq=False)
class Spec:
    """`[features+][sampler+]...model`. As a parameter's value, `model` may be of any kind."""

    model: Step
    features: Step | None = None
    sampler: Step | Chain | None = None

    @property
    def samplers(self) -> tuple[Step, ...]:
        if isinstance(self.sampler, Chain):
            return self.sampler.steps
        return (self.sampler,) if self.sampler else ()

    @property
    def named_steps(self) -> dict[str, Step]:
        """The steps under their names in a pipeline: features, sampler, sampler2, ..., model."""
        samplers = {f"sampler{n if n > 1 else ''}": s for n, s in enumerate(self.samplers, 1)}
        features = {"features": self.features} if self.features else {}
        return features | samplers | {"model": self.model}

    @property
    def steps(self) -> list[Step]:
        return list(self.named_steps.values())

    @property
    def reads_table(self) -> bool:
        """Whether it begins with the table as it was read, and not with preprocessing."""
        return not (self.features or self.sampler) and self.model.reads_table

    @cached_property
    def text(self) -> str:
        return "+".join(step.text for step in self.steps)

    def walk(self) -> Iterator[Step]:
        for step in self.steps:
            yield from step.walk()


def text_of(step: Step | Chain | None) -> str:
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
