"""`--sweep`: a parameter's values become pipelines."""

from collections.abc import Sequence
from dataclasses import dataclass

from imbbench.errors import InputError, unknown
from imbbench.plugins.registry import Registry
from imbbench.spec.parse import split_list
from imbbench.spec.steps import Spec
from imbbench.spec.sweep import with_parameter

MAX_PIPELINES = 10_000


@dataclass(frozen=True)
class Swept:
    """A pipeline, the spec that it was made from, and the parameters and values that were set."""

    spec: Spec
    origin: str
    values: tuple[tuple[str, str], ...] = ()


def expand(specs: Sequence[Spec], sweeps: Sequence[str], registry: Registry) -> list[Swept]:
    """Each spec once for every combination of the values that apply to its steps."""
    found = [Swept(spec, spec.text) for spec in specs]
    names = {step.method.name for spec in specs for step in spec.walk()}
    done = set()
    for text in sweeps:
        name, _, listed = (part.strip() for part in text.partition("="))
        step, _, parameter = name.rpartition(".")
        if not (step and parameter and listed):
            raise InputError(f"--sweep takes the form knn.n_neighbors=1,3,5, not {text!r}")
        if step not in names:
            raise InputError(f"--sweep: among the pipelines, {unknown('step', step, names)}")
        if name in done:
            raise InputError(f"--sweep names {name} twice; give its values in one list")
        done.add(name)
        values, before, found = list(dict.fromkeys(split_list(listed))), found, []
        for item in before:
            changed = [with_parameter(item.spec, step, parameter, v, registry) for v in values]
            found += [
                Swept(spec, item.origin, (*item.values, (name, value)))
                for spec, value in zip(changed, values, strict=True)
                if spec
            ] or [item]
            if len(found) > MAX_PIPELINES:
                raise InputError(f"a sweep may make {MAX_PIPELINES:,} pipelines")
    return found
