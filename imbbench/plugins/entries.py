"""The declarations that plugins put in the registry."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

Kind = Literal["features", "sampler", "classifier", "ensemble"]
Reads = Literal["rows", "curve", "counts", "probabilities", "costs", "clock"]
type Lazy = Callable[..., Any] | str


def resolve(target: Lazy) -> Callable[..., Any]:
    """The callable itself, imported first if it is given as `"module:name"`."""
    return resolve_name(target) if isinstance(target, str) else target


@dataclass(frozen=True)
class Method:
    """A feature step, sampler, classifier or ensemble.

    Attributes:
        defaults: Arguments of the factory that make this variant; a spec may override them.
        space: Values that `tuned(...)` tries, by parameter.
        requires: Optional packages that it needs, as import name -> install command.
        reconstruction: Why the definition is ours rather than its authors', where it is.
        library: The dotted path of the class that it stands in for. A parameter that only that
            class has is refused with this path as the remedy.
        members: Parameters that hold other pipelines, each with its default spec (a list of
            specs in brackets), or None where the spec must give it.
        inner_folds: It cross-validates inside `fit`. Its `cv` parameter gets folds that follow
            the run's rules, and a crossed sampler goes inside its members.
        raw_input: It stands outside the preprocessing and sees the table as it was read, and
            its `amount` parameter, if it has one, gets the name of the amount column. Behind a
            feature step or a sampler, a method without members gets their output instead.
        passes_tables: It hands a DataFrame to its members as it is, so they may be `raw_input`.
        metric_parameters: Parameters that name a registered metric, for `toolkit.as_metric`.
        costs: Whether it reads the context's `costs`, which no other method is given. With
            "required" it is refused unless there are costs or an amount column.
        wrapper: It changes how its one member is fitted or read, and is no model of its own.
        multiclass: It takes more than two classes, provided that its members do.
        role: What it is for, where the core or a report must know. A "threshold" wrapper moves
            only where its member alerts, for a metric, and a "cost" one does so by the costs. A
            "tuning" one searches its member's parameters, and a "decomposition" gives its member
            two classes at a time. A "baseline" learns nothing from the features.
    """

    name: str
    kind: Kind
    factory: Lazy
    owner: str
    summary: str = ""
    citation: str = ""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    space: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    requires: Mapping[str, str] = field(default_factory=dict)
    reconstruction: str = ""
    members: Mapping[str, str | None] = field(default_factory=dict)
    inner_folds: bool = False
    raw_input: bool = False
    wrapper: bool = False
    multiclass: bool = False
    role: Literal["", "threshold", "cost", "tuning", "decomposition", "baseline"] = ""
    passes_tables: bool = False
    metric_parameters: Sequence[str] = ()
    costs: Literal["", "optional", "required"] = ""
    library: str = ""


@dataclass(frozen=True)
class DatasetEntry:
    """A data set that is loaded only when a run needs it.

    Attributes:
        loader: Called with `arguments`; returns an `imbbench.Dataset`, downloading if it must.
        family: Data sets cut from one source share a family. By default, its own name.
        official_folds: Called with the loaded data set and `arguments`; returns the published
            folds as (training rows, test rows) pairs.
    """

    name: str
    loader: Lazy
    owner: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    family: str = ""
    summary: str = ""
    source: str = ""
    licence: str = ""
    citation: str = ""
    official_folds: Lazy | None = None


@dataclass(frozen=True)
class SuiteEntry:
    """A TOML file that names data sets and grids of pipelines."""

    name: str
    path: Path
    owner: str
    summary: str = ""


@dataclass(frozen=True)
class StudyEntry:
    """A TOML file of claims, and of the experiments that test them."""

    name: str
    path: Path
    owner: str


@dataclass(frozen=True)
class MetricEntry:
    """A metric of one test fold. Its function's further parameters are given as `name(0.01)`.

    Attributes:
        reads: What the function is called with. "rows" is `(labels, scores, predictions)`.
            "curve" and "counts" are the summaries in `imbbench.metrics.scored`, "probabilities"
            is `(labels, scores)`, and "costs" is the cost with the model and without it.
        multiclass: It takes more than two classes, whose `scores` have a column each.
    """

    name: str
    function: Lazy
    owner: str
    summary: str = ""
    higher_is_better: bool = True
    reads: Reads = "rows"
    multiclass: bool = False

    @property
    def thresholded(self) -> bool:
        return self.reads in ("counts", "costs")
