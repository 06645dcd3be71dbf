"""`imbbench.compare`."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from imbbench.errors import InputError
from imbbench.plugins.loading import load_registry

if TYPE_CHECKING:
    import pandas as pd

    from imbbench.analysis.comparison import Comparison
    from imbbench.store.results import Results


def compare(
    source: Results | pd.DataFrame | Path | str | None = None,
    *,
    metric: str | None = None,
    unit: str | None = None,
    by: str | None = None,
    baseline: str | None = None,
    only: Sequence[str] = (),
    suite: str | None = None,
    subset: str | None = None,
    run: int | None = None,
    with_published: bool = False,
    top: int | None = None,
    labels: Mapping[str, str] | Sequence[str] = (),
    plugins: Sequence[object] = (),
    lower_is_better: bool = False,
    alpha: float = 0.05,
    rope: float | None = None,
    posthoc: str = "wilcoxon",
    correction: str = "holm",
) -> Comparison:
    """Rank methods and test their differences.

    Args:
        source: Results or their folder; or a table, or its file, with a data set a row and a
            method a column. Without one, the published results.
        metric: By default the last run's. Any registered metric is worked out from the stored
            scores. For a plain table it is only a label.
        unit: "family" (the default, where data sets share one) or "dataset".
        by: "features", "sampler" or "classifier": compare that step, paired across the others.
        baseline: Test every method against this one; by default, the run's baseline or the best.
        only: Only these methods, and the baseline.
        suite, subset: Only these data sets; `imbbench.analysis.subsets` names the subsets.
        run: Only this run of the folder.
        with_published: Rank among the published results on the same data sets.
        top: Show the best so many, the baseline, and your own pipelines among published ones.
            Ranks and tests still count all.
        labels: Names to show, by spec or step; or as texts, "SPEC=TEXT".
        plugins: Files or modules that register your own metrics.
        lower_is_better: For a plain table of errors or times. Results know their direction.
        rope: Differences up to this size count as equivalent in the Bayesian test; 0.01.
        posthoc: "wilcoxon", "friedman", "aligned" or "quade"; or "nemenyi", to add that test
            and draw the diagram by it.
        correction: "holm", "shaffer" or "finner".
    """
    from imbbench.analysis.compare import compare as compare_scores
    from imbbench.store.results import Results
    from imbbench.store.schema import is_bundle

    own: Collection[str] = ()
    if isinstance(source, str | Path):
        is_table = Path(source).suffix and not (Path(source).is_dir() or is_bundle(source))
    else:
        is_table = not (source is None or isinstance(source, Results))
    if not is_table:
        source, metric, own = open_results(source, run, with_published, metric, plugins)
        baseline = baseline and stored_spelling(baseline, source)
        only = [stored_spelling(name, source) for name in only]
    elif with_published or run is not None:
        raise InputError("--run and --with-published need a folder of results, not a plain table")
    return compare_scores(
        source,
        metric=metric,
        unit=unit,
        by=by,
        baseline=baseline,
        only=only,
        suite=suite,
        subset=subset,
        top=top,
        also=own,
        labels=labels,
        lower_is_better=lower_is_better,
        alpha=alpha,
        rope=rope,
        posthoc=posthoc,
        correction=correction,
    )


def open_results(
    source: Results | Path | str | None,
    run: int | None,
    with_published: bool,
    metric: str | None,
    plugins: Sequence[object],
) -> tuple[Results, str | None, Collection[str]]:
    """The results, the metric's name in them, and which pipelines are new among published ones."""
    from imbbench.api import published
    from imbbench.metrics.metric import find_metric
    from imbbench.runner.progress import Reporter
    from imbbench.store.reader import load
    from imbbench.store.rescoring import with_metric
    from imbbench.store.results import Results

    # Results alone are read without importing any plugin.
    registry = cache(lambda: load_registry(plugins))
    own: Collection[str] = ()
    if source is None:
        if run is not None:
            raise InputError("--run needs a folder of results")
        results = published.published(registry())
    else:
        results = source if isinstance(source, Results) else load(source, run)
        if with_published:
            own, results = results.pipelines, published.join(results, registry(), Reporter().say)
    if metric and metric not in results.metrics:
        found = find_metric(metric, registry())
        results, metric = with_metric(results, found), found.name
    return results, metric, own


def stored_spelling(name: str, results: Results) -> str:
    """The pipeline or step of these results that differs from `name` only in its spelling."""
    from imbbench.spec.spelling import respell

    steps = [(p.spec, p.features, p.sampler, p.classifier) for p in results.pipelines.values()]
    return respell(name, {step for names in steps for step in names})
