"""The numbers and sentences that the pages' scripts display."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from imbbench.analysis import answers, baseline, effects, findings, verdict
from imbbench.analysis.gains import has_intervals
from imbbench.analysis.scores import Scores, analyst_tables
from imbbench.analysis.standings import UNITS, Duels, Standings, unit_names
from imbbench.analysis.subsets import SUBSETS
from imbbench.analysis.winner import companion_metric, winning_column
from imbbench.site import links
from imbbench.site.commands import compare_command
from imbbench.site.packing import Payload
from imbbench.site.parameters import plots
from imbbench.site.views import EVERYTHING, View
from imbbench.stats.groups import pareto_front
from imbbench.stats.ranks import win_rates
from imbbench.store.results import Results

# Enough for the whole percentages shown: the standard error is at most 1.1 points.
BAYESIAN_SAMPLES = 2000
CONTENDERS = 25


def catalogue(results: Results, views: Sequence[View], source: Sequence[str]) -> Payload:
    """What there is to choose from, and where each name leads."""
    return {
        "views": [_view(results, view, source) for view in views],
        "labels": {
            "band": {EVERYTHING: "All", **{name: one.label for name, one in SUBSETS.items()}},
            "unit": {unit: label.capitalize() for unit, label in UNITS.items()},
        },
        "thresholded": [name for name, info in results.metrics.items() if info.thresholded],
        "kinds": links.KINDS,
        "pipelines": [[spec, _pipeline(results, spec)] for spec in results.pipelines],
    }


def board(
    results: Results, tables: Mapping[str, Scores], view: View, own: Collection[str]
) -> Payload:
    """One view's ranking, its tests against the best, and its effects."""
    table, metric = view.table, results.metrics[view.table.scores.metric]
    alone = len(table.scores.datasets) == 1
    companion = tables.get(companion_metric(metric.name))
    advice = verdict.advice(results, tables, table) if alone else [findings.cheapest_tie(table)]
    imbalance = effects.tested(table, effects.imbalance_changes(table, results.pipelines))
    features = effects.tested(table, effects.feature_changes(table, results.pipelines))
    against_baseline = baseline.finding(results, table, winning_column(table, tables))
    # The first page's sentences, repeated on the pages that it gives as their evidence.
    on_time: list[str] = []
    on_resampling: list[str | None] = []
    if view.featured and not alone:
        on_time += answers.when_time_is_short(results, table).reasons
        on_resampling += [answers.resampling_effect(results, table)]
        if metric.thresholded:
            on_resampling += answers.about_the_threshold(results, table).reasons
    return {
        **_heading(table),
        "summary": metric.summary,
        "finding": findings.finding(table),
        "baseline": against_baseline,
        "advice": [paragraph for paragraph in advice if paragraph not in (None, against_baseline)],
        "code": verdict.python_lines(results, tables, table) if alone else None,
        "place": findings.places(table),
        "contenders": contenders(results, table, own),
        "interval": table.intervals,
        "margin": table.margins,
        "beside": [
            {"metric": other.metric, "summary": results.metrics[other.metric].summary}
            | {"mean": table.beside(other)}
            for other in filter(None, [companion, *analyst_tables(tables, table.scores)])
        ],
        "winRate": win_rates(table.mean_ranks),
        "seconds": table.seconds,
        "fronts": _fronts(table),
        "imbalance": _effects(table, imbalance),
        "features": _effects(table, features),
        "resamplingFinding": effects.resampling_finding(table, results.pipelines, imbalance),
        "thresholdFinding": effects.threshold_finding(table, results),
        "plainFindings": on_resampling,
        "plainTime": on_time,
        "plots": plots(results, table) if view.band == EVERYTHING else [],
    }


def pairs(view: View) -> Payload:
    """One view's tests of all pairs, along the upper triangle, and the scores behind them."""
    table = view.table
    duels, ranked = table.all_pairs, len(table.unit_ranks) > 1
    # Sampling for every rival in every view would take most of a large site's time.
    everyone = view.featured and view.band == EVERYTHING
    rivals = np.arange(1, len(table.methods))[: None if everyone else CONTENDERS]
    chances = gaps = None
    if len(rivals) and len(table.values) > 1:
        sampled = table.duels(rivals, np.zeros_like(rivals))
        chances = table.probabilities(sampled, table.rope, BAYESIAN_SAMPLES)
        gaps = table.difference_intervals(sampled) if has_intervals(table) else None
    return {
        **_tests(duels),
        "tooFew": table.too_few(len(duels.p)),
        "pairTooFew": table.too_few(1),
        "unitNames": unit_names(table),
        "unitScores": table.values.T,
        "sets": _sets(table),
        "setScores": table.scores.means.T if table.grouped else None,
        "bestGap": gaps,
        "rope": table.rope,
        "chances": chances,
        "overall": findings.overall(table) if ranked else None,
        "criticalDifference": table.critical_difference if ranked else None,
        "cliques": {"wilcoxon": table.cliques(), "nemenyi": ranked and table.cliques(nemenyi=True)},
    }


def contenders(results: Results, table: Standings, own: Collection[str]) -> list[int]:
    """The rows that a long table opens on: the best pipeline of each model, then the next best.

    The baseline, a plugin file's methods and a handful of `own` pipelines are never left out.
    """
    best_of: dict[str, int] = {}
    for row, spec in enumerate(table.methods):
        if not table.always_failed[row]:
            best_of.setdefault(answers.model_of(results, spec), row)
    if len(table.methods) <= CONTENDERS + 5:
        return list(range(len(table.methods)))
    rows = list(dict.fromkeys([*best_of.values(), *range(CONTENDERS)]))[:CONTENDERS]
    plugged = {name for name, info in results.methods.items() if info.plugin_file}
    kept = {results.runs[-1].baseline, *(own if len(own) <= CONTENDERS else ())}
    kept |= {spec for spec, info in results.pipelines.items() if plugged & set(info.methods)}
    return sorted({*rows, *(row for row, spec in enumerate(table.methods) if spec in kept)})


def _view(results: Results, view: View, source: Sequence[str]) -> Payload:
    return {
        **view.choices,
        "key": view.key,
        "paired": view.paired,
        "grouped": view.table.grouped,
        "units": len(view.table.values),
        "command": compare_command(results, source, view),
    }


def _pipeline(results: Results, spec: str) -> Payload:
    return {
        "parts": links.spec_parts(results, spec),
        "kinds": links.kinds_of(results, spec),
        "failures": links.failure_page(spec),
        "baseline": spec == results.runs[-1].baseline,
    }


def _heading(table: Standings) -> Payload:
    return {
        "metric": table.scores.metric,
        "lowerIsBetter": table.scores.lower_is_better,
        "overFolds": table.over_folds,
        "alone": len(table.scores.datasets) == 1,
        "grouped": table.grouped,
        "scope": findings.scope(table),
        "units": table.units_text,
        "unitCount": len(table.values),
        "test": table.test,
        "alpha": table.alpha,
        "notes": table.scores.notes,
        "names": table.methods,
        "rank": table.mean_ranks,
        "mean": table.means,
        "failed": table.failed,
        "testable": findings.testable(table),
        "tied": table.tied,
        "pBest": np.append(np.nan, table.against_best.p_holm),
    }


def _sets(table: Standings) -> list[Payload]:
    """Each data set, with the unit that it counts towards."""
    scores = table.scores
    units = scores.families if table.unit == "family" else scores.datasets
    return [
        {"name": name, "href": links.dataset_page(name), "unit": unit}
        for name, unit in zip(scores.datasets, units, strict=True)
    ]


def _tests(duels: Duels) -> Payload:
    return {
        "wins": duels.wins,
        "ties": duels.ties,
        "p": duels.p.astype(np.float32),
        "pHolm": duels.p_holm.astype(np.float32),
        "outcome": duels.outcome,
    }


def _effects(table: Standings, found: effects.Effects) -> Payload:
    return {
        **_tests(found.duels),
        "treatment": [change.treatment for change in found.changes],
        "resamples": [change.resamples for change in found.changes],
        "treated": found.duels.a,
        "plain": found.duels.b,
        "difference": found.duels.difference,
        "tooFew": table.too_few(len(found.changes)),
    }


def _fronts(table: Standings) -> Payload:
    if table.seconds is None or table.failed is None:
        return {"mean": [], "rank": []}
    timed = np.flatnonzero(~np.isnan(table.seconds) & (table.failed < 1))
    upwards = -table.means if table.scores.lower_is_better else table.means
    return {
        name: timed[pareto_front(table.seconds[timed], gains[timed])]
        for name, gains in (("mean", upwards), ("rank", -table.mean_ranks))
    }
