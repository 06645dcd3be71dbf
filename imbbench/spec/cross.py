"""Joins a feature step, a sampler and a model without a leak, and takes them apart again."""

from collections.abc import Callable
from dataclasses import replace

from imbbench.errors import InputError
from imbbench.spec.steps import Chain, Spec, Step, map_specs, specs_in, text_of


def has_inner_folds(model: Step) -> bool:
    """Whether it, or a model inside it, cross-validates in `fit`."""
    methods = (step.method for step in model.walk())
    return any(m.inner_folds and (m.members or m.kind != "features") for m in methods)


def _takes_sampler_inside(model: Step) -> bool:
    return bool(model.members) and has_inner_folds(model)


def cross(features: Step | None, sampler: Step | Chain | None, spec: Spec) -> Spec:
    """`spec` behind the given steps.

    A sampler goes inside a model with inner folds: outside, synthetic relatives of an inner
    test row would be among the rows that the members train on.
    """
    if spec.model.must_read_table:
        return Spec(_change_members(spec.model, lambda member: cross(features, sampler, member)))
    if (features and spec.features) or (sampler and spec.sampler):
        raise InputError(
            f"{spec.text} already has such a step as {text_of(sampler or features)}; "
            "give it with --pipeline, which is not crossed"
        )
    spec = replace(spec, features=features or spec.features)
    return _with_sampler(spec, sampler) if sampler else spec


def _with_sampler(spec: Spec, sampler: Step | Chain) -> Spec:
    if spec.sampler:
        return spec
    if not _takes_sampler_inside(spec.model):
        return replace(spec, sampler=sampler)
    model = _change_members(spec.model, lambda member: _with_sampler(member, sampler))
    return replace(spec, model=model)


def uncross(spec: Spec) -> tuple[Step | None, Step | Chain | None, Step]:
    """The features, sampler and model that `cross` would join into this spec."""
    model = spec.model
    if spec.sampler or not (model.must_read_table or _takes_sampler_inside(model)):
        return spec.features, spec.sampler, model
    parts = [uncross(member) for member in specs_in(model.members)]
    if len({text_of(sampler) for _, sampler, _ in parts}) != 1:
        return spec.features, None, model
    lift_features = model.must_read_table and len({text_of(part[0]) for part in parts}) == 1

    def bare(member: Spec) -> Spec:
        features, _, inner = uncross(member)
        return Spec(inner, None if lift_features else features)

    features = parts[0][0] if lift_features else spec.features
    return features, parts[0][1], _change_members(model, bare)


def _change_members(model: Step, change: Callable[[Spec], Spec]) -> Step:
    return replace(model, params={**model.params, **map_specs(model.members, change)})
