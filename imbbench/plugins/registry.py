"""Collects what plugins register and looks it up by name."""

import keyword
from pathlib import Path
from typing import TYPE_CHECKING, Any

from imbbench.errors import InputError, unknown
from imbbench.plugins.entries import (
    DatasetEntry,
    Kind,
    Lazy,
    Method,
    MetricEntry,
    StudyEntry,
    SuiteEntry,
)
from imbbench.plugins.live import live_options

if TYPE_CHECKING:
    from imbbench.plugins.loading import PluginFile


class NameClash(InputError):
    """Two plugins registered one name."""


class Registry:
    """Everything that a run can name. Keyword options are the fields in `entries`."""

    def __init__(self) -> None:
        self.methods: dict[str, Method] = {}
        self.datasets: dict[str, DatasetEntry] = {}
        self.suites: dict[str, SuiteEntry] = {}
        self.studies: dict[str, StudyEntry] = {}
        self.metrics: dict[str, MetricEntry] = {}
        self.undefined_methods: dict[str, str] = {}
        self.files: dict[str, PluginFile] = {}
        self.in_memory: set[str] = set()
        self.published: list[Path] = []
        self.published_studies: dict[str, Path] = {}
        self.packages: dict[str, str] = {}
        self.broken_plugins: dict[str, str] = {}
        self.owner = "__main__"

    def features(self, name: str, factory: Lazy, **options: Any) -> None:
        """Register a step with `fit_transform(X, y)` and `transform(X)`."""
        self._method(name, "features", factory, options)

    def sampler(self, name: str, factory: Lazy, **options: Any) -> None:
        """Register a step with `fit_resample(X, y)`."""
        self._method(name, "sampler", factory, options)

    def classifier(self, name: str, factory: Lazy, **options: Any) -> None:
        """Register a model with `fit`, `predict`, and `predict_proba` or `decision_function`."""
        self._method(name, "classifier", factory, options)

    def ensemble(self, name: str, factory: Lazy, **options: Any) -> None:
        """Register a classifier that is made of other classifiers."""
        self._method(name, "ensemble", factory, options)

    def estimator(self, name: str, estimator: Any, **options: Any) -> None:
        """Register a scikit-learn classifier object, of which each fit gets an unfitted copy.

        A pipeline that begins with a transformer gets the table as it was read.
        """
        factory, found = live_options(name, estimator)
        self._method(name, "classifier", factory, found | options)

    def dataset(self, name: str, loader: Lazy, **options: Any) -> None:
        """Register a data set."""
        _add(self.datasets, DatasetEntry(name, loader, self.owner, **options))

    def suite(self, name: str, path: Path | str, **options: Any) -> None:
        """Register a suite's TOML file."""
        _add(self.suites, SuiteEntry(name, Path(path), self.owner, **options))

    def study(self, name: str, path: Path | str) -> None:
        """Register a study's TOML file."""
        _add(self.studies, StudyEntry(name, Path(path), self.owner))

    def metric(self, name: str, function: Lazy, **options: Any) -> None:
        """Register `function(labels, scores, predictions) -> float`."""
        _add(self.metrics, MetricEntry(name, function, self.owner, **options))

    def results(self, path: Path | str) -> None:
        """Publish a file that `imbbench submit` wrote."""
        self.published.append(Path(path))

    def study_results(self, name: str, folder: Path | str) -> None:
        """Publish the folder that `imbbench study NAME --submit` wrote."""
        self.published_studies[name] = Path(folder)

    def undefined(self, name: str, reason: str) -> None:
        """List a method that the literature names but does not define well enough to build."""
        self.undefined_methods[name] = reason

    def include(self, other: Registry) -> None:
        """Take over another registry's entries."""
        for table in ("methods", "datasets", "suites", "studies", "metrics"):
            for entry in getattr(other, table).values():
                _add(getattr(self, table), entry)
        self.undefined_methods |= other.undefined_methods
        self.packages |= other.packages
        self.published += other.published
        self.published_studies |= other.published_studies

    def method(self, name: str) -> Method:
        """The method of that name, or an error with the nearest names."""
        if name in self.methods:
            return self.methods[name]
        broken = "".join(
            f" (plugin {owner} did not load: {cause})"
            for owner, cause in self.broken_plugins.items()
        )
        raise InputError(f"{unknown('method', name, self.methods)}{broken}")

    def _method(self, name: str, kind: Kind, factory: Lazy, options: dict[str, Any]) -> None:
        if not name.isidentifier() or keyword.iskeyword(name):
            raise InputError(f"{name!r} cannot stand in a spec: use letters, digits and _")
        _add(self.methods, Method(name, kind, factory, self.owner, **options))


def _add[Entry: (Method, DatasetEntry, SuiteEntry, StudyEntry, MetricEntry)](
    entries: dict[str, Entry], entry: Entry
) -> None:
    if entry.name in entries:
        first = entries[entry.name].owner
        raise NameClash(f"{entry.name!r} is registered by both {first} and {entry.owner}")
    entries[entry.name] = entry
