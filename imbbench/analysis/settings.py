"""The table of the methods' settings: what each spec sets, and the defaults that it leaves."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from imbbench.analysis.blocks import Grid
from imbbench.analysis.sweeps import ordered
from imbbench.analysis.tables import Table
from imbbench.analysis.words import listed
from imbbench.errors import InputError
from imbbench.plugins.registry import Registry
from imbbench.spec.build import Context, build_step
from imbbench.spec.parse import parse
from imbbench.spec.steps import Step, spell
from imbbench.store.results import Results

# The run sets these, or they change no result.
_NOT_SETTINGS = {"random_state", "n_jobs", "thread_count", "verbose", "verbosity", "copy"}


def settings_table(results: Results, specs: Sequence[str], registry: Registry) -> Table:
    """A row a method. A parameter that differs between pipelines lists each of its values."""
    settings: dict[str, dict[str, dict[str, None]]] = {}
    kinds: dict[str, str] = {}
    for step in _steps(results, specs, registry):
        kinds[step.method.name] = step.method.kind
        own = settings.setdefault(step.method.name, {})
        for name, value in _parameters(step).items():
            own.setdefault(name, {})[spell(value)] = None
    texts = {
        method: "; ".join(
            f"{name}={', '.join(ordered(values))}" for name, values in sorted(own.items())
        )
        for method, own in settings.items()
    }
    names = sorted(texts, key=lambda name: (kinds[name], name))
    columns = {"kind": [kinds[n] for n in names], "settings": [texts[n] or "–" for n in names]}
    grid = Grid(
        "The methods' settings",
        {"method": names, **columns},
        left=("method", "kind", "settings"),
        footer=_protocol(results),
        label="settings",
    )
    return Table(grid, pd.DataFrame(columns, index=pd.Index(names, name="method")))


def _steps(results: Results, specs: Sequence[str], registry: Registry) -> Iterator[Step]:
    steps: dict[str, Step] = {}
    for info in (results.pipelines[spec] for spec in specs if not results.pipelines[spec].stored):
        for name in info.methods:
            file = name in results.methods and results.methods[name].plugin_file
            if file and name not in registry.methods:
                raise InputError(f"the settings of {name} are in its file; add --plugin {file}")
        steps |= {step.text: step for step in parse(info.spec, registry).walk()}
    return iter(steps.values())


def _parameters(step: Step) -> dict[str, Any]:
    """None stands for a library's own choice, and is listed only where the spec sets it."""
    estimator = build_step(step, Context(0))
    built = estimator.get_params(deep=False) if hasattr(estimator, "get_params") else {}
    defaults = {
        name: value
        for name, value in built.items()
        if isinstance(value, str | int | float | tuple) and value == value and value != "deprecated"
    }
    kept = {name: value for name, value in defaults.items() if name not in _NOT_SETTINGS}
    return {**kept, **step.default_members, **step.params}


def _protocol(results: Results) -> str:
    run = results.runs[-1]
    splits = list(dict.fromkeys(info.split for info in results.datasets.values()))
    versions = [f"{name} {version}" for name, version in run.versions.items()]
    return (
        f"Folds: {listed(splits, 3)}; seed {run.protocol.get('seed')}; "
        f"scaling: {run.protocol.get('scale')}. Run with {', '.join(versions)}."
    )
