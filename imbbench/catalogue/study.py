"""Reads a study's TOML file: its claims, and the experiments that test them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from imbbench.catalogue.suite import RUN_KEYS
from imbbench.catalogue.toml_file import checked, read_toml
from imbbench.errors import InputError, unknown

MAX_CLAIMS = 10_000

_STUDY_KEYS = {
    **dict.fromkeys(("title", "source"), str),
    **dict.fromkeys(("differences", "metrics"), tuple),
    **dict.fromkeys(("experiments", "claims"), list),
}
_PROTOCOL = ("folds", "repeats", "seed", "scale", "copies", "split", "gap", "window", "horizon")
_EXPERIMENT_KEYS = {"name": str} | {
    key: RUN_KEYS[key] for key in ("suite", "datasets", "exclude", "pipelines", "cost", *_PROTOCOL)
}
_CLAIM_KEYS = {
    "says": str,
    **dict.fromkeys(("better", "than", "metrics", "on"), tuple),
    "min_ratio": int,
}


@dataclass(frozen=True)
class Experiment:
    """One run.

    Attributes:
        options: Its data and protocol, as keyword arguments of `imbbench.run`.
        pipelines: Those to show beside the ones that claims name.
    """

    name: str
    options: Mapping[str, Any]
    pipelines: tuple[str, ...]


@dataclass(frozen=True)
class Claim:
    """`better` beats `than` on `metric`, in an experiment.

    Attributes:
        says: The statement that it puts to the test, which several claims may share.
        min_ratio: Only data sets of at least this imbalance ratio count.
    """

    says: str
    better: str
    than: str
    metric: str
    experiment: str
    min_ratio: int = 0


@dataclass(frozen=True)
class Study:
    """`metrics` are shown for every pipeline; `differences` are those from the source's work."""

    name: str
    title: str
    source: str
    differences: tuple[str, ...]
    metrics: tuple[str, ...]
    experiments: tuple[Experiment, ...]
    claims: tuple[Claim, ...]

    @property
    def statements(self) -> list[str]:
        return list(dict.fromkeys(claim.says for claim in self.claims))

    def claims_in(self, experiment: Experiment) -> list[Claim]:
        return [claim for claim in self.claims if claim.experiment == experiment.name]

    def pipelines_of(self, experiment: Experiment) -> list[str]:
        named = [spec for c in self.claims_in(experiment) for spec in (c.better, c.than)]
        return list(dict.fromkeys([*named, *experiment.pipelines]))

    def respelt(self, spell: Callable[[str], str]) -> Study:
        """With every spec in the spelling that `spell` gives it."""
        claims = [replace(c, better=spell(c.better), than=spell(c.than)) for c in self.claims]
        for claim in claims:
            if claim.better == claim.than:
                raise InputError(f"{self.name} claims that {claim.better} beats itself")
        experiments = [
            replace(e, pipelines=tuple(map(spell, e.pipelines))) for e in self.experiments
        ]
        return replace(self, experiments=tuple(experiments), claims=tuple(dict.fromkeys(claims)))

    def only(self, names: tuple[str, ...]) -> Study:
        """With only these experiments; with all if none is named."""
        known = [experiment.name for experiment in self.experiments]
        for name in set(names) - set(known):
            raise unknown("experiment", name, known)
        wanted = names or known
        return replace(
            self,
            experiments=tuple(e for e in self.experiments if e.name in wanted),
            claims=tuple(claim for claim in self.claims if claim.experiment in wanted),
        )


def read_study(path: Path, name: str | None = None) -> Study:
    """The study in a TOML file, by default under the file's name."""
    keys = read_toml(path, "study", _STUDY_KEYS)
    _require(keys, ("experiments", "claims"), str(path))
    experiments = [
        _experiment(section, path, f"{path}, experiment {number}")
        for number, section in enumerate(keys["experiments"], 1)
    ]
    names = [experiment.name for experiment in experiments]
    if len(set(names)) < len(names):
        raise InputError(f"{path}: two experiments have the same name")
    claims: list[Claim] = []
    for number, section in enumerate(keys["claims"], 1):
        claims += _claims(section, names, MAX_CLAIMS - len(claims), f"{path}, claim {number}")
    for idle in sorted(set(names) - {claim.experiment for claim in claims}):
        raise InputError(f"{path}: no claim is on the experiment {idle}")
    return Study(
        name=name or path.stem,
        title=keys.get("title", path.stem),
        source=keys.get("source", ""),
        differences=keys.get("differences", ()),
        metrics=tuple(dict.fromkeys([*(c.metric for c in claims), *keys.get("metrics", ())])),
        experiments=tuple(experiments),
        claims=tuple(claims),
    )


def _experiment(section: dict[str, Any], path: Path, where: str) -> Experiment:
    keys = checked(section, _EXPERIMENT_KEYS, where)
    _require(keys, ("name",), where)
    # It names a folder.
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", keys["name"]) or keys["name"] == "site":
        raise InputError(f"{where}: the name takes a-z, 0-9, - and _, and cannot be 'site'")
    if not (keys.get("suite") or keys.get("datasets")):
        raise InputError(f"{where}: needs a suite or datasets")
    if keys.get("suite", "").lower().endswith(".toml"):
        keys["suite"] = path.parent / keys["suite"]
    name, pipelines = keys.pop("name"), keys.pop("pipelines", ())
    return Experiment(name, keys, pipelines)


def _claims(section: dict[str, Any], experiments: list[str], room: int, where: str) -> list[Claim]:
    """One for each combination of the section's lists."""
    keys = checked(section, _CLAIM_KEYS, where)
    _require(keys, ("better", "than", "metrics"), where)
    for name in set(keys.get("on", ())) - set(experiments):
        raise InputError(f"{where}: {unknown('experiment', name, experiments)}")
    says = keys.get("says") or f"{', '.join(keys['better'])} against {', '.join(keys['than'])}"
    claims = []
    lists = (keys.get("on") or experiments, keys["metrics"], keys["better"], keys["than"])
    for experiment, metric, better, than in product(*lists):
        claims.append(Claim(says, better, than, metric, experiment, keys.get("min_ratio", 0)))
        if len(claims) > room:
            raise InputError(f"{where}: a study may have {MAX_CLAIMS:,} claims")
    return claims


def _require(keys: Mapping[str, Any], names: tuple[str, ...], where: str) -> None:
    for name in names:
        if not keys.get(name):
            raise InputError(f"{where}: needs {name}")
