"""Finds the source and the version of whatever an import name stands for."""

import hashlib
import re
import site
import sys
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

from imbbench.plugins.loading import imported_packages

# Every result passes through these. They are released code, which a version identifies.
LIBRARIES = {
    "numpy": "numpy",
    "pandas": "pandas",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
}
_IMPORTS_BY_NAME = re.compile(rb"import_module|__import__|resolve_name")
_QUOTED_NAME = re.compile(rb"[\"']([A-Za-z_]\w*)[\w.:]*[\"']")


def version_of(package: str) -> str:
    """The version of whatever provides an import name; empty if nothing does."""
    if package == "python":
        return f"{sys.version_info.major}.{sys.version_info.minor}"
    return " ".join(sorted({distribution.version for distribution in _distributions(package)}))


def is_released(package: str) -> bool:
    """Whether its version identifies its code: it was installed from an index."""
    found = _distributions(package) if _is_installed(package) else []
    return bool(found) and all(
        # conda's packages record the folder that they were built in.
        not d.read_text("direct_url.json") or (d.read_text("INSTALLER") or "").strip() == "conda"
        for d in found
    )


def sources_of(package: str) -> dict[str, bytes]:
    """A package's Python files, or a module's one file; none if it cannot be found."""
    sources = {}
    for place in _places(package):
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            sources[path.relative_to(place).as_posix()] = path.read_bytes()
    return sources


def imports_of(sources: Mapping[str, bytes]) -> set[str]:
    """What these files import from outside the standard library, also by a name in quotes."""
    names: set[str] = set()
    for source in sources.values():
        names |= imported_packages(source)
        if _IMPORTS_BY_NAME.search(source):
            names |= {name.decode() for name in _QUOTED_NAME.findall(source)}
    return {name for name in names - sys.stdlib_module_names - {"__main__"} if _places(name)}


def hash_sources(sources: Mapping[str, bytes]) -> str:
    """Empty for no source. Line ends do not count."""
    content = hashlib.sha256()
    for name in sorted(sources):
        content.update(f"{name}\0".encode())
        content.update(hashlib.sha256(sources[name].replace(b"\r\n", b"\n")).digest())
    return content.hexdigest()[:20] if sources else ""


def _places(package: str) -> list[Path]:
    module = sys.modules.get(package)
    found = getattr(module, "__spec__", None) if module else find_spec(package)
    if found and found.submodule_search_locations:
        return list(map(Path, found.submodule_search_locations))
    origin = found.origin if found else getattr(module, "__file__", None)
    return [Path(origin)] if origin and Path(origin).is_file() else []


def _distributions(package: str) -> list[metadata.Distribution]:
    for distribution in metadata.distributions(name=LIBRARIES.get(package, package)):
        return [distribution]
    if not _is_installed(package):
        return []
    # Reading every distribution's list of files is slow, so those of a like name are tried first.
    like = (
        folder.glob(f"{package.partition('_')[0]}[-_]*.dist-info")
        for folder in {p.parent for p in _places(package)}
    )
    for distribution in map(metadata.Distribution.at, chain.from_iterable(like)):
        if f"\n{package}/" in f"\n{distribution.read_text('RECORD')}":
            return [distribution]
    return list(map(metadata.distribution, _providers().get(package, ())))


def _is_installed(package: str) -> bool:
    """Whether it is imported from where installers put packages."""
    places, folders = _places(package), [*site.getsitepackages(), site.getusersitepackages()]
    return bool(places) and all(any(map(place.is_relative_to, folders)) for place in places)


@cache
def _providers() -> Mapping[str, list[str]]:
    return metadata.packages_distributions()
