"""Hashes of the code that a result depends on, so that a change reruns just what it touches."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import cloudpickle

from imbbench.plugins.entries import Lazy
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.sources import (
    LIBRARIES,
    hash_sources,
    imports_of,
    is_released,
    sources_of,
    version_of,
)
from imbbench.spec.steps import Spec

CORE = "imbbench"
# The core's files that can change a result on a given fold.
EVALUATION_FILES = (
    "data/context.py",
    "data/copies.py",
    "data/forward.py",
    "data/inner_folds.py",
    "data/partition.py",
    "data/preprocess.py",
    "metrics/*.py",
    "plugins/live.py",
    "runner/evaluation/*.py",
    "spec/build.py",
    "spec/steps.py",
    "toolkit/*.py",
)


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
        {name: hash_sources(_package_sources(name)) for name in hashed},
    )


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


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
        self._sources = {CORE: hash_sources(_package_sources(CORE))}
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
        return digest(parts, hash_sources({"": cloudpickle.dumps(target)}) if live else "")

    def _package(self, name: str) -> str:
        """Its hash, with all that it imports: the source of local code, the version of the rest."""
        if name == CORE or name in LIBRARIES:
            return self._base
        if name not in self._packages:
            found: dict[str, str] = {}
            waiting = [name]
            while waiting:
                if (package := waiting.pop()) not in found:
                    found[package], imports = self._read(package, whole=package == name)
                    waiting += imports - self._optional - {CORE, *LIBRARIES}
            self._packages[name] = digest(found) if found[name] else ""
        return self._packages[name]

    def _read(self, name: str, whole: bool) -> tuple[str, set[str]]:
        """A hash of it, and what it imports. Unless `whole`, a version stands for released code."""
        for file in self._registry.files.values():
            beside = {Path(part).parts[0].removesuffix(".py") for part in file.sources}
            if name == file.module or name in beside:
                return hash_sources(file.sources), imports_of(file.sources)
        released = is_released(name)
        if released and not whole:
            return self._version(name), set()
        sources = sources_of(name)
        own = hash_sources(sources)
        if own and name != "__main__":
            self._sources[name] = own
        # A library that a dotted path names imports much that no result depends on.
        followed = not released or name in self._registry.packages.values()
        return own and digest(own, self._version(name)), imports_of(sources) if followed else set()

    def _version(self, package: str) -> str:
        if package not in self._versions:
            self._versions[package] = version_of(package)
        return self._versions[package]


def _package_sources(name: str) -> dict[str, bytes]:
    if name != CORE:
        return sources_of(name)
    root = Path(__file__).parents[2]
    files = (path for pattern in EVALUATION_FILES for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}
