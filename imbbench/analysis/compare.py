"""Compare the pipelines of a run, or the columns of any score table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.analysis.comparison import Comparison
from imbbench.analysis.labels import Labels, labelled
from imbbench.analysis.plain import plain_scores
from imbbench.analysis.scores import Scores, analyst_tables, chosen_metric, read_scores
from imbbench.analysis.standings import CORRECTIONS, DEFAULT_ROPE, PAIR_TESTS, Standings, standings
from imbbench.analysis.steps import by_step
from imbbench.analysis.subsets import in_subset
from imbbench.analysis.suites import of_suite
from imbbench.analysis.sweeps import sweeps
from imbbench.errors import InputError, unknown
from imbbench.store.results import Results

__all__ = ["Comparison", "compare"]

# All pairs of this many are half a million tests.
MOST_METHODS = 1000
POSTHOC_TESTS = (*PAIR_TESTS, "nemenyi")
EVERY_SUITE = "all"


def compare(
    source: Results | pd.DataFrame | Path | str,
    *,
    metric: str | None = None,
    unit: str | None = None,
    by: str | None = None,
    baseline: str | None = None,
    lower_is_better: bool = False,
    alpha: float = 0.05,
    rope: float | None = None,
    posthoc: str = "wilcoxon",
    correction: str = "holm",
    suite: str | None = None,
    subset: str | None = None,
    only: Sequence[str] = (),
    top: int | None = None,
    also: Collection[str] = (),
    labels: Labels = (),
) -> Comparison:
    """Rank methods and test their differences; `imbbench.compare` describes the options.

    Args:
        also: Pipelines to show wherever they rank, beside the first `top`.
    """
    _check(posthoc, correction, rope, top)
    results = source if isinstance(source, Results) else None
    tables: Mapping[str, Scores] = {}
    if isinstance(source, Results):
        tables = read_scores(source)
        named = [*only, *also, baseline or source.runs[-1].baseline]
        scores = of_suite(source, tables[chosen_metric(source, metric)], suite or "", named)
        scores = scores.on(_datasets(source, suite, subset))
        if lower_is_better and not scores.lower_is_better:
            raise InputError(
                f"higher {scores.metric} is better; --lower-is-better is for plain tables"
            )
        if by is not None:
            scores = by_step(scores, source.pipelines, by, baseline, only)
        baseline = baseline or _run_baseline(source, scores, only)
    elif by or suite or subset:
        raise InputError("--by, --suite and --subset need a folder of results, not a plain table")
    else:
        from imbbench.data.table import read_scores_table  # results need no file readers

        frame = source if isinstance(source, pd.DataFrame) else read_scores_table(source)
        scores = plain_scores(frame, metric or "score", lower_is_better)
    names = labelled(labels, scores.methods)
    if only and by is None:
        scores = scores.of(sorted({scores.column(name) for name in [*only, baseline] if name}))
    table = _ranked(scores, unit, alpha, baseline, posthoc, correction)

    wanted = {baseline, *also}
    whole = results is not None and by is None
    return Comparison(
        standings=_renamed(table, names),
        baseline=baseline and names[baseline],
        rope=(table.rope if results else DEFAULT_ROPE) if rope is None else rope,
        posthoc=posthoc,
        specs=table.methods,
        shown=tuple(
            at for at, name in enumerate(table.methods) if not top or at < top or name in wanted
        ),
        cautions=tuple(results.cautions) if results else (),
        measures={
            other.metric: table.beside(other)
            for other in (analyst_tables(tables, table.scores) if whole else ())
        },
        sweeps=tuple(sweeps(table, results)) if results and whole else (),
    )


def _check(posthoc: str, correction: str, rope: float | None, top: int | None) -> None:
    if posthoc not in POSTHOC_TESTS:
        raise unknown("post-hoc test", posthoc, POSTHOC_TESTS)
    if correction not in CORRECTIONS:
        raise unknown("correction", correction, CORRECTIONS)
    if rope is not None and not (isfinite(rope) and rope >= 0):
        raise InputError(f"the region of equivalence must be zero or more, not {rope:g}")
    if top is not None and top < 1:
        raise InputError(f"--top must be 1 or more, not {top}")


def _datasets(results: Results, suite: str | None, subset: str | None) -> list[str]:
    infos = list(results.datasets.values())
    suites = {name for info in infos for name in info.suites}
    if suite in suites:
        infos = [info for info in infos if suite in info.suites]
    elif suite not in (None, EVERY_SUITE):
        raise unknown("suite", str(suite), suites)
    names = [info.name for info in infos] if subset is None else in_subset(subset, infos)
    if not names:
        raise InputError(f"none of these data sets is in the subset {subset}")
    return names


def _run_baseline(results: Results, scores: Scores, only: Sequence[str]) -> str | None:
    """The baseline that the last run named, if it is among those compared and has values."""
    name = results.runs[-1].baseline
    if scores.noun != "pipeline" or name not in (only or scores.methods):
        return None
    return None if np.isnan(scores.means[:, scores.column(name)]).all() else name


def _ranked(
    scores: Scores,
    unit: str | None,
    alpha: float,
    baseline: str | None,
    posthoc: str,
    correction: str,
) -> Standings:
    if len(scores.methods) > MOST_METHODS:
        raise InputError(
            f"{len(scores.methods):,} {scores.noun}s are more than the {MOST_METHODS:,} that can "
            "be compared; choose some with --only"
        )
    table = standings(scores, unit, alpha, keep=baseline)
    if posthoc != "wilcoxon" and len(table.unit_ranks) < 2:
        raise InputError(f"--posthoc {posthoc} needs several unrelated data sets, and there is one")
    pair_test = posthoc if posthoc in PAIR_TESTS else table.pair_test
    return replace(table, pair_test=pair_test, correction=correction)


def _renamed(table: Standings, names: Mapping[str, str]) -> Standings:
    scores = replace(
        table.scores,
        methods=tuple(names[name] for name in table.methods),
        stored=frozenset(names.get(name, name) for name in table.scores.stored),
    )
    return replace(table, scores=scores)
