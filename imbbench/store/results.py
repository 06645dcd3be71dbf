"""Results in memory: all that statistics, exports and the site read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from imbbench.metrics.info import MetricInfo
from imbbench.metrics.scored import Scored
from imbbench.store.lookup import TestRows

RESULT_COLUMNS = ("dataset", "pipeline", "repeat", "fold", "seed", "status", "note")
SCORE_COLUMNS = ("dataset", "pipeline", "repeat", "fold", "row", "label", "score", "prediction")


@dataclass(frozen=True)
class DatasetInfo:
    """A data set as a run saw it.

    Attributes:
        folds: How many, in all repeats; `split` says in words how they were made.
        amount: The amount column, if it has one.
        reading: For a user's table, the arguments of `load_table` as Python, to show them.
        classes, class_counts: The labels and their rows, where there are more than two.
            `positives` and `positive` are then those of the smallest class.
        cautions: What a verdict must open with, such as columns that give the label away.
        schema: For a user's table, its `TableSchema` as JSON.
        report: For a user's table, what the reader understood and left out.
        forward: Whether the folds go forward in time, numbered from the earliest.
        series: For one of a family of generated sets, its address without the parameters that
            vary; `parameters` has those, as (name, value) pairs.
    """

    name: str
    family: str
    suites: tuple[str, ...]
    rows: int
    features: int
    categorical: int
    positives: int
    positive: str
    missing_cells: int
    copies: int
    folds: int
    split: str
    content_hash: str
    summary: str = ""
    source: str = ""
    licence: str = ""
    citation: str = ""
    split_hash: str = ""
    amount: str = ""
    reading: str = ""
    classes: tuple[str, ...] = ()
    class_counts: tuple[int, ...] = ()
    cautions: tuple[str, ...] = ()
    schema: str = ""
    report: tuple[str, ...] = ()
    forward: bool = False
    series: str = ""
    parameters: tuple[tuple[str, float], ...] = ()

    @property
    def imbalance_ratio(self) -> float:
        """Rows of the largest class for each row of the smallest."""
        counts = self.class_counts or (self.positives, self.rows - self.positives)
        return max(counts) / max(min(counts), 1)


def combined_datasets(infos: Iterable[DatasetInfo]) -> dict[str, DatasetInfo]:
    """The last description of each data set, with every suite that it was run in."""
    found: dict[str, DatasetInfo] = {}
    for info in infos:
        earlier = found.get(info.name, info).suites
        found[info.name] = replace(info, suites=tuple(dict.fromkeys(earlier + info.suites)))
    return found


@dataclass(frozen=True)
class PipelineInfo:
    """A pipeline's steps as specs; `"none"` where it has no such step.

    `tuned_threshold(smote+xgboost)` has the sampler `smote`, the classifier
    `tuned_threshold(xgboost)`, the wrapper `tuned_threshold` and the base `xgboost`. Without a
    wrapper, `wrapper` is empty and `base` is the classifier. `methods` names every method in it.

    Attributes:
        sweep: The spec that `--sweep` made this one from. `swept` has what it set, as pairs
            such as `("xgboost.max_depth", "3")`.
        stored: It is no pipeline but the scores in `--baseline-column`, and cannot be fitted.
    """

    spec: str
    features: str
    sampler: str
    classifier: str
    wrapper: str
    base: str
    methods: tuple[str, ...]
    code_hash: str
    sweep: str = ""
    swept: tuple[tuple[str, str], ...] = ()
    stored: bool = False


@dataclass(frozen=True)
class MethodInfo:
    """`kind` is features, sampler, classifier or ensemble; `factory` is `module:name`.

    `role` is its registry entry's, and `plugin_file` the `--plugin` file that registered it.
    """

    name: str
    kind: str
    factory: str
    summary: str = ""
    citation: str = ""
    reconstruction: str = ""
    plugin_file: str = ""
    role: str = ""


@dataclass(frozen=True)
class RunInfo:
    """One run's provenance.

    `protocol` holds folds, repeats, seed, scale and copies as they were asked for; results are
    ranked together only where it is equal. `metric` is the one that the run ranked by.

    Attributes:
        baseline: The spec of what is in use now, if the run named it.
        cost: `--cost` as it was typed.
        options: The keywords of `imbbench.run` that repeat it, with paths from the results folder.
        roles: For each role, the first registered method that has it, for advice on what to run.
    """

    number: int
    started: str
    command: str
    protocol: Mapping[str, Any]
    metric: str
    platform: str
    versions: Mapping[str, str]
    baseline: str = ""
    cost: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class HeldOutScore:
    """A metric on the `--test` file, with its 95% bootstrap interval.

    With `against`, it is the pipeline's value less that of the baseline named there.
    """

    dataset: str
    pipeline: str
    metric: str
    value: float
    low: float
    high: float
    against: str = ""


@dataclass(frozen=True, eq=False)
class Results:
    """Fold-level results under one protocol.

    Attributes:
        table: `RESULT_COLUMNS`, then one column a metric. A metric is NaN where the status is
            not `ok`, or where it does not apply (`brier` without probabilities). An interrupted
            run, or runs on different data sets, leave rows out.
        folds: `dataset, repeat, fold, train_rows, test_rows`, then what the constant predictor
            gets on each metric there (`fit_seconds` is NaN).
        runs: The runs that these results come from, oldest first.
        scores: `scores(dataset, pipeline)` gives `SCORE_COLUMNS` for its `ok` folds; no rows
            where scores are not stored. More than two classes have a `score_<class>` each,
            and their names as `label` and `prediction`.
        failures: `failures()` gives `dataset, pipeline, repeat, fold, status, note, traceback`.
        outputs: `outputs(dataset, pipeline)` gives each `ok` fold with its `Scored` rows.
        held_out: The winner's and the baseline's scores on the `--test` file.
        folder: Where they are stored, as it was named; None for merged or temporary results.
    """

    table: pd.DataFrame = field(repr=False)
    folds: pd.DataFrame = field(repr=False)
    datasets: Mapping[str, DatasetInfo] = field(repr=False)
    pipelines: Mapping[str, PipelineInfo] = field(repr=False)
    methods: Mapping[str, MethodInfo] = field(repr=False)
    metrics: Mapping[str, MetricInfo] = field(repr=False)
    runs: tuple[RunInfo, ...] = field(repr=False)
    scores: Callable[[str, str], pd.DataFrame] = field(repr=False)
    failures: Callable[[], pd.DataFrame] = field(repr=False)
    outputs: Callable[[str, str], Iterable[tuple[TestRows, Scored]]] = field(
        default=lambda *_: (), repr=False
    )
    held_out: tuple[HeldOutScore, ...] = field(default=(), repr=False)
    folder: Path | None = field(default=None, repr=False)

    @property
    def cautions(self) -> list[str]:
        """What to know before any ranking, such as columns that give the label away."""
        prefix = "{}: " if len(self.datasets) > 1 else ""
        return [prefix.format(n) + line for n, d in self.datasets.items() for line in d.cautions]

    def __repr__(self) -> str:
        size = f"<Results: {len(self.pipelines)} pipelines on {len(self.datasets)} data sets>"
        return "\n".join([*self.cautions, size])
