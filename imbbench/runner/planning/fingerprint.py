"""Hashes of the code that a result depends on, so that a change reruns just what it touches."""

import hashlib
import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import cloudpickle

from imbbench.plugins.entries import Lazy
from imbbench.plugins.loading import imported_packages
from imbbench.plugins.registry import Registry
from imbbench.spec.steps import Spec

CORE = "imbbench"
EVALUATION_FILES = (
    "data/copies.py",
    "data/inner_folds.py",
    "data/partition.py",
    "data/preprocess.py",
    "metrics/formulas.py",
    "metrics/scored.py",
    "metrics/threshold.py",
    "runner/evaluation/evaluate.py",
    "runner/evaluation/staging.py",
    "runner/evaluation/steps.py",
    "spec/build.py",
)
# Every result passes through these. They are released code, which a version identifies.
LIBRARIES = {
    "numpy": "numpy",
    "pandas": "pandas",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
}


@dataclass(frozen=True)
class Code:
    """Installed packages by import name: the versions of some, the source hashes of others."""

    versions: Mapping[str, str]
    sources: Mapping[str, str]

    def packages(self) -> tuple[list[str], list[str]]:
        return list(self.versions), list(self.sources)

    def difference(self, other: Code) -> str:
        for name, version in self.versions.items():
            if other.versions[name] != version:
                return f"{name} is {other.versions[name] or 'missing'} there and {version} here"
        for name, source in self.sources.items():
            if other.sources[name] != source:
                return f"the source of {name} is {'other' if other.sources[name] else 'missing'}"
        return ""


def installed(packages: tuple[Iterable[str], Iterable[str]]) -> Code:
    """What this machine has under the names in `Code.packages`."""
    versioned, hashed = packages
    return Code(
        {name: version_of(name) for name in versioned},
        {name: _hash_sources(_package_sources(name)) for name in hashed},
    )


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def version_of(package: str) -> str:
    """The version of whatever provides an import name; empty if nothing does."""
    if package == "python":
        return f"{sys.version_info.major}.{sys.version_info.minor}"
    try:
        return metadata.version(LIBRARIES.get(package, package))
    except metadata.PackageNotFoundError:
        if package not in sys.modules and find_spec(package) is None:
            return ""
        return " ".join(map(metadata.version, sorted(set(_providers().get(package, ())))))


def package_of(target: Lazy) -> str:
    name = target if isinstance(target, str) else getattr(target, "func", target).__module__
    return name.replace(":", ".").partition(".")[0]


class Fingerprints:
    """Reads each package once, and remembers all that it has read as `code`."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._optional = {name for m in registry.methods.values() for name in m.requires}
        self._packages: dict[str, str] = {}
        self._versions = {name: version_of(name) for name in ("python", *LIBRARIES)}
        self._sources = {CORE: _hash_sources(_package_sources(CORE))}
        self._base = digest(self._versions, self._sources)

    @property
    def code(self) -> Code:
        return Code({name: v for name, v in self._versions.items() if v}, dict(self._sources))

    def of_pipeline(self, spec: Spec) -> str:
        parts = set()
        for step in spec.walk():
            method = step.method
            parts.add(self.of_callable(method.factory, method.owner))
            parts |= {
                self.of_callable(m.entry.function, m.entry.owner) for m in step.metrics.values()
            }
            parts |= {f"{name} {self._version(name)}" for name in method.requires}
        return digest(self._base, sorted(parts))

    def of_callable(self, target: Lazy, owner: str) -> str:
        """Covers the package that defines it, and the one that registered its defaults."""
        packages = {package_of(target), self._registry.packages.get(owner, CORE)}
        parts = [self._package(name) for name in sorted(packages)]
        # A live object, or code typed into a notebook, is in no file: its pickle stands for it.
        live = owner in self._registry.in_memory or not all(parts)
        return digest(parts, _hash_sources({"": cloudpickle.dumps(target)}) if live else "")

    def _package(self, name: str) -> str:
        if name == CORE or name in LIBRARIES:
            return self._base
        if name not in self._packages:
            self._packages[name] = self._read(name)
        return self._packages[name]

    def _read(self, name: str) -> str:
        files = self._registry.files
        for file in files.values():
            if name in {Path(part).parts[0].removesuffix(".py") for part in file.sources}:
                name = file.module
        sources = files[name].sources if name in files else _package_sources(name)
        if not sources:
            return ""
        own = _hash_sources(sources)
        packages = set()
        if name not in files and name != "__main__":
            self._sources[name] = own
            packages.add(name)
        # A plugin's results also depend on the libraries that it calls.
        if name in self._registry.packages.values():
            imported = set().union(*map(imported_packages, sources.values()))
            packages |= imported - self._optional - {CORE, *sys.stdlib_module_names}
        versions = {package: self._version(package) for package in packages}
        return digest(own, {package: version for package, version in versions.items() if version})

    def _version(self, package: str) -> str:
        if package not in self._versions:
            self._versions[package] = version_of(package)
        return self._versions[package]


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def _package_sources(name: str) -> dict[str, bytes]:
    if name == CORE:
        root = Path(__file__).parents[2]
        return {part: (root / part).read_bytes() for part in EVALUATION_FILES}
    found = getattr(sys.modules.get(name), "__spec__", None)
    if name not in sys.modules:
        found = find_spec(name)
    if found and found.submodule_search_locations:
        return {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for folder in found.submodule_search_locations
            for path in Path(folder).rglob("*.py")
        }
    origin = found.origin if found else getattr(sys.modules.get(name), "__file__", None)
    return {"": Path(origin).read_bytes()} if origin and Path(origin).is_file() else {}


def _hash_sources(sources: Mapping[str, bytes]) -> str:
    hashes = {
        name: hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()
        for name, source in sources.items()
    }
    return digest(hashes) if hashes else ""
