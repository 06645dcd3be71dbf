"""One metric as a table of data sets by methods, made from fold-level results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from imbbench.errors import InputError, unknown
from imbbench.metrics.builtin import ANALYST_METRICS
from imbbench.store.results import Results

TIME = "fit_seconds"
_FOLD = ["dataset", "repeat", "fold"]


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays have a row a data set and a column a method; NaN marks a missing cell.

    Attributes:
        means: The metric, averaged over folds.
        folds: Each data set's own table, a row a fold. Empty for a plain table.
        test_to_train: Each data set's ratio of test rows to training rows, for the t-test.
        constant: What the constant predictor gets on each data set, where that is known.
        stored: The columns that hold a baseline's stored scores, and cannot be fitted.
        failed: The share of folds that are not `ok`.
        seconds: What a fit takes, averaged over folds.
        noun: What the columns are, such as "pipeline" or "sampler".
        notes: What the reader must know about how the table was made.
    """

    metric: str
    lower_is_better: bool
    datasets: tuple[str, ...]
    families: tuple[str, ...]
    methods: tuple[str, ...]
    means: np.ndarray
    folds: Mapping[str, np.ndarray] = field(default_factory=dict)
    test_to_train: Mapping[str, float] = field(default_factory=dict)
    constant: Mapping[str, float] = field(default_factory=dict)
    stored: frozenset[str] = frozenset()
    failed: np.ndarray | None = None
    seconds: np.ndarray | None = None
    noun: str = "pipeline"
    notes: tuple[str, ...] = ()

    def on(self, datasets: Iterable[str]) -> Scores:
        """Only these data sets."""
        wanted = set(datasets)
        rows = [row for row, name in enumerate(self.datasets) if name in wanted]
        return replace(
            self,
            datasets=tuple(self.datasets[row] for row in rows),
            families=tuple(self.families[row] for row in rows),
            means=self.means[rows],
            folds={name: table for name, table in self.folds.items() if name in wanted},
            failed=None if self.failed is None else self.failed[rows],
            seconds=None if self.seconds is None else self.seconds[rows],
        )

    def of(self, columns: Sequence[int] | np.ndarray) -> Scores:
        """Only these columns, in this order."""
        chosen = np.asarray(columns, dtype=int)
        return self._with_columns([self.methods[at] for at in chosen], lambda t: t[:, chosen])

    def averaged(self, names: Sequence[str], groups: np.ndarray) -> Scores:
        """One column a name: the mean of the columns in its row of `groups`."""
        return self._with_columns(names, lambda table: table[:, groups].mean(axis=2))

    def _with_columns(
        self, names: Sequence[str], merge: Callable[[np.ndarray], np.ndarray]
    ) -> Scores:
        return replace(
            self,
            methods=tuple(names),
            means=merge(self.means),
            folds={name: merge(table) for name, table in self.folds.items()},
            failed=None if self.failed is None else merge(self.failed),
            seconds=None if self.seconds is None else merge(self.seconds),
        )

    def column(self, name: str) -> int:
        if name not in self.methods:
            raise unknown(self.noun, name, self.methods)
        return self.methods.index(name)

    def noting(self, *notes: str) -> Scores:
        return replace(self, notes=(*self.notes, *notes))


def chosen_metric(results: Results, metric: str | None) -> str:
    """`metric` if the results have it; by default, the one that the last run ranked by."""
    name = metric or results.runs[-1].metric
    if name not in metrics_of(results):
        raise unknown("metric", name, metrics_of(results))
    return name


def metrics_of(results: Results) -> list[str]:
    return [name for name in results.metrics if name in results.table]


def analyst_tables(tables: Mapping[str, Scores], ranked: Scores) -> list[Scores]:
    """The analyst's measures that have values on these data sets, less the one ranked by."""
    names = [name for name in (*ANALYST_METRICS, "money_saved") if name != ranked.metric]
    found = [tables[name] for name in names if name in tables]
    return [one for one in found if (~np.isnan(one.on(ranked.datasets).means)).all(axis=0).any()]


def read_scores(results: Results) -> dict[str, Scores]:
    """Every metric's table.

    A result that is not `ok` takes the worst value of any pipeline, or of the constant predictor,
    on its fold. A pipeline that lacks a value on any fold of a data set has a missing cell there.
    """
    table = results.table
    if table.empty:
        raise InputError("there are no results to compare")
    folds = results.folds.sort_values(_FOLD, ignore_index=True)
    rows = pd.MultiIndex.from_frame(folds[_FOLD]).get_indexer(
        pd.MultiIndex.from_frame(table[_FOLD])
    )
    columns, pipelines = pd.factorize(table["pipeline"], sort=True)
    spans = folds.groupby("dataset", sort=False, observed=True).indices
    sizes = folds[["test_rows", "train_rows"]].to_numpy(dtype=float)
    test_to_train = {
        name: _test_to_train(sizes[span], results.datasets[name].forward)
        for name, span in spans.items()
    }
    starts = [span[0] for span in spans.values()]
    counts = np.array([[len(span)] for span in spans.values()])

    def spread(values: pd.Series) -> np.ndarray:
        grid = np.full((len(folds), len(pipelines)), np.nan)
        grid[rows, columns] = values.to_numpy(dtype=float, na_value=np.nan)
        return np.where(np.isfinite(grid), grid, np.nan)

    def fold_means(grid: np.ndarray) -> np.ndarray:
        return np.add.reduceat(grid, starts) / counts

    not_ok = spread(table["status"] != "ok")

    def filled(metric: str) -> np.ndarray:
        grid = np.where(not_ok == 1, np.nan, spread(table[metric]))
        worse = np.fmin if results.metrics[metric].higher_is_better else np.fmax
        worst = worse.reduce(grid, axis=1)
        if metric in folds:
            worst = worse(worst, folds[metric].to_numpy(dtype=float, na_value=np.nan))
        return np.where(not_ok == 1, worst[:, None], grid)

    def constant(metric: str) -> dict[str, float]:
        if metric not in folds:
            return {}
        values = folds[[metric]].to_numpy(dtype=float, na_value=np.nan)
        return dict(zip(spans, fold_means(values)[:, 0].tolist(), strict=True))

    grids = {metric: filled(metric) for metric in metrics_of(results)}
    failed = fold_means(not_ok)
    seconds = fold_means(grids[TIME]) if TIME in grids else None
    return {
        metric: Scores(
            metric=metric,
            lower_is_better=not results.metrics[metric].higher_is_better,
            datasets=tuple(spans),
            families=tuple(results.datasets[name].family or name for name in spans),
            methods=tuple(pipelines),
            means=fold_means(grid),
            folds={name: grid[span] for name, span in spans.items()},
            test_to_train=test_to_train,
            constant=constant(metric),
            stored=frozenset(spec for spec, info in results.pipelines.items() if info.stored),
            failed=failed,
            seconds=seconds,
        )
        for metric, grid in grids.items()
    }


def _test_to_train(sizes: np.ndarray, forward: bool) -> float:
    """`sizes` has each fold's test rows and training rows.

    With k folds that go forward, the ratio of rows follows `--window` and `--horizon` from near 0
    to far above 1, and says nothing of how alike the folds are. They get k-fold's 1 / (k − 1).
    """
    if forward:
        return 1 / max(len(sizes) - 1, 1)
    return float(np.divide(*sizes.sum(axis=0)))
