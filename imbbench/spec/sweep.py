"""Sets one parameter of a named step, wherever in a spec that step stands."""

from dataclasses import replace

from imbbench.plugins.registry import Registry
from imbbench.spec.parse import parse, parse_value
from imbbench.spec.steps import Chain, Spec, Step, map_specs


def with_parameter(
    spec: Spec, step_name: str, parameter: str, value: str, registry: Registry
) -> Spec | None:
    """The spec with `parameter=value` in every step of that name; None if it has no such step.

    A bare word that names no method counts as text.

    >>> from imbbench.plugins.loading import load_registry
    >>> registry = load_registry()
    >>> with_parameter(parse("smote+knn", registry), "knn", "weights", "distance", registry).text
    'smote+knn(weights="distance")'
    """
    if all(step.method.name != step_name for step in spec.walk()):
        return None

    def in_step(step: Step) -> Step:
        params = map_specs({**step.default_members, **step.params}, in_spec)
        if step.method.name == step_name:
            is_metric = parameter in step.method.metric_parameters
            params[parameter] = value.strip("\"' ") if is_metric else parse_value(value, registry)
        return replace(step, params=params)

    def in_spec(outer: Spec) -> Spec:
        sampler = Chain.of([in_step(step) for step in outer.samplers])
        return Spec(in_step(outer.model), outer.features and in_step(outer.features), sampler)

    # Reading the text again checks the new parameter as if it had been typed.
    return parse(in_spec(spec).text, registry)
