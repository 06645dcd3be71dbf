"""Compare the pipelines of a run, or the columns of any score table."""

from collections.abc import Sequence
from math import isfinite
from pathlib import Path

import pandas as pd

from imbbench.analysis.comparison import POSTHOC_TESTS, Comparison
from imbbench.analysis.plain import plain_scores, read_table
from imbbench.analysis.scores import Scores, chosen_metric, read_scores
from imbbench.analysis.standings import DEFAULT_ROPE, standings
from imbbench.analysis.steps import by_step
from imbbench.errors import InputError, unknown
from imbbench.store.results import Results

__all__ = ["Comparison", "compare"]

# All pairs of this many are half a million tests.
MOST_METHODS = 1000


def compare(
    source: Results | pd.DataFrame | Path | str,
    *,
    metric: str | None = None,
    unit: str | None = None,
    by: str | None = None,
    baseline: str | None = None,
    lower_is_better: bool = False,
    alpha: float = 0.05,
    rope: float = DEFAULT_ROPE,
    posthoc: str = "wilcoxon",
    suite: str | None = None,
    only: Sequence[str] = (),
) -> Comparison:
    """Rank methods and test their differences.

    Args:
        source: Results, or a table (or its CSV file) with a data set a row and a method a column.
        metric: By default the last run's. For a plain table it is only a label.
        unit: "family" (the default, where data sets share one) or "dataset".
        by: "features", "sampler" or "classifier": compare that step, paired across the others.
        baseline: Test every method against this one, rather than against the best.
        lower_is_better: For a plain table of errors or times. Results know their direction.
        rope: Differences up to this size count as equivalent in the Bayesian test.
        posthoc: "wilcoxon", or "nemenyi" to add that test and draw the diagram by it.
        suite: Only this suite's data sets.
        only: Only these methods, and the baseline.
    """
    if posthoc not in POSTHOC_TESTS:
        raise unknown("post-hoc test", posthoc, POSTHOC_TESTS)
    if not (isfinite(rope) and rope >= 0):
        raise InputError(f"the region of equivalence must be zero or more, not {rope:g}")
    if isinstance(source, Results):
        scores = _from_results(source, metric, suite, lower_is_better)
        if by is not None:
            scores = by_step(scores, source.pipelines, by, baseline, only)
    elif by is not None or suite is not None:
        raise InputError("--by and --suite need a results folder; a table has no steps or suites")
    else:
        table = source if isinstance(source, pd.DataFrame) else read_table(Path(source))
        scores = plain_scores(table, metric or "score", lower_is_better)
    if only and by is None:
        scores = scores.of(sorted({scores.column(name) for name in [*only, baseline] if name}))
    if len(scores.methods) > MOST_METHODS:
        raise InputError(
            f"{len(scores.methods):,} {scores.noun}s are more than the {MOST_METHODS:,} that can "
            "be compared; choose some with --only"
        )
    ranked = standings(scores, unit, alpha, keep=baseline)
    if posthoc == "nemenyi" and ranked.over_folds:
        raise InputError("Nemenyi's test needs several data sets; these results have one")
    return Comparison(ranked, baseline, rope, posthoc)


def _from_results(
    results: Results, metric: str | None, suite: str | None, lower_is_better: bool
) -> Scores:
    scores = read_scores(results)[chosen_metric(results, metric)]
    if lower_is_better and not scores.lower_is_better:
        raise InputError(f"higher {scores.metric} is better; --lower-is-better is for plain tables")
    if suite is None:
        return scores
    suites = {name for info in results.datasets.values() for name in info.suites}
    if suite not in suites:
        raise unknown("suite", suite, suites)
    return scores.on(name for name, info in results.datasets.items() if suite in info.suites)
