"""The numbers and sentences that the pages' scripts display.

They are scripts rather than JSON files, because a page opened from disk may not fetch.
"""

import json
from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

import numpy as np

from imbbench.analysis import effects, findings, verdict
from imbbench.analysis.scores import Scores
from imbbench.analysis.standings import DEFAULT_ROPE, UNITS, Duels, Standings, unit_names
from imbbench.site.links import KINDS, dataset_page, kinds_of, spec_parts
from imbbench.site.views import BANDS, EVERYTHING, View
from imbbench.stats.groups import pareto_front
from imbbench.stats.ranks import win_rates
from imbbench.store.results import Results

# Enough for the whole percentages shown: the standard error is at most 0.8 points.
BAYESIAN_SAMPLES = 4000
Payload = dict[str, Any]


def script(key: str, payload: Payload) -> str:
    content = json.dumps(payload, separators=(",", ":"), allow_nan=False)
    return f"receive({json.dumps(key)},{content});\n"


def catalogue(results: Results, views: Sequence[View]) -> Payload:
    """What there is to choose from, and where each name leads."""
    return {
        "views": [{**view.choices, "key": view.key} for view in views],
        "labels": {
            "band": {EVERYTHING: "Any", **{band: label for band, (label, *_) in BANDS.items()}},
            "unit": {unit: label.capitalize() for unit, label in UNITS.items()},
        },
        "thresholded": [name for name, info in results.metrics.items() if info.thresholded],
        "kinds": KINDS,
        "pipelines": [
            [spec, {"parts": spec_parts(results, spec), "kinds": kinds_of(results, spec)}]
            for spec in results.pipelines
        ],
    }


def board(results: Results, tables: Mapping[str, Scores], table: Standings) -> Payload:
    """One view's ranking, its tests against the best, and its effects."""
    companion = tables.get(verdict.companion_metric(table.scores.metric))
    advice = [findings.cheapest_tie(table)]
    if table.over_folds:
        advice = [*verdict.advice(results, tables, table)]
    imbalance = effects.tested(table, effects.imbalance_changes(table, results.pipelines))
    features = effects.tested(table, effects.feature_changes(table, results.pipelines))
    return {
        **_heading(table),
        "summary": results.metrics[table.scores.metric].summary,
        "finding": findings.finding(table),
        "advice": [paragraph for paragraph in advice if paragraph],
        "code": verdict.python_lines(results, tables, table) if table.over_folds else None,
        "testable": findings.testable(table),
        "place": findings.places(table),
        "interval": None if table.intervals is None else [*map(_numbers, table.intervals)],
        "margin": _numbers(table.margins),
        "companion": companion and companion.metric,
        "companionMean": companion and _numbers(table.beside(companion)),
        "winRate": _numbers(win_rates(table.mean_ranks)),
        "seconds": _numbers(table.seconds),
        "tied": table.tied.tolist(),
        "pBest": [None, *(_numbers(table.against_best.p_holm) or ())],
        "fronts": _fronts(table),
        "imbalance": _effects(table, imbalance),
        "features": _effects(table, features),
        "resamplingFinding": effects.resampling_finding(table, results.pipelines, imbalance),
        "thresholdFinding": effects.threshold_finding(table, results.pipelines),
    }


def pairs(table: Standings) -> Payload:
    """One view's tests of all pairs, along the upper triangle, and the scores behind them."""
    duels = table.all_pairs
    if table.over_folds:
        points = [{"name": name} for name in unit_names(table)]
    else:
        points = [{"name": name, "href": dataset_page(name)} for name in table.scores.datasets]
    scores = table.values if table.over_folds else table.scores.means
    chances = table.probabilities(table.against_best, DEFAULT_ROPE, BAYESIAN_SAMPLES)
    return {
        **_heading(table),
        **_tests(duels),
        "tooFew": table.too_few(len(duels.p)),
        "pairTooFew": table.too_few(1),
        "points": points,
        "scores": [_numbers(column, 5) for column in scores.T],
        "rope": DEFAULT_ROPE,
        "chances": [None, *chances.round(3).tolist()],
        "overall": None if len(table.unit_ranks) < 2 else findings.overall(table),
        "criticalDifference": table.critical_difference,
        "cliques": {"wilcoxon": table.cliques(), "nemenyi": table.cliques(nemenyi=True)},
    }


def _heading(table: Standings) -> Payload:
    return {
        "metric": table.scores.metric,
        "lowerIsBetter": table.scores.lower_is_better,
        "overFolds": table.over_folds,
        "scope": findings.scope(table),
        "units": table.units_text,
        "unitCount": len(table.values),
        "test": table.test,
        "alpha": table.alpha,
        "notes": table.scores.notes,
        "names": table.methods,
        "rank": table.mean_ranks.tolist(),
        "mean": table.means.tolist(),
        "failed": _numbers(table.failed),
    }


def _tests(duels: Duels) -> Payload:
    return {
        "wins": duels.wins.tolist(),
        "ties": duels.ties.tolist(),
        "p": _numbers(duels.p, 4),
        "pHolm": _numbers(duels.p_holm, 4),
        "outcome": duels.outcome.tolist(),
    }


def _effects(table: Standings, found: effects.Effects) -> Payload:
    return {
        **_tests(found.duels),
        "treatment": [change.treatment for change in found.changes],
        "resamples": [change.resamples for change in found.changes],
        "treated": found.duels.a.tolist(),
        "plain": found.duels.b.tolist(),
        "difference": _numbers(found.duels.difference),
        "tooFew": table.too_few(len(found.changes)),
    }


def _fronts(table: Standings) -> Payload:
    if table.seconds is None or table.failed is None:
        return {"mean": [], "rank": []}
    timed = np.flatnonzero(~np.isnan(table.seconds) & (table.failed < 1))
    upwards = -table.means if table.scores.lower_is_better else table.means
    return {
        name: timed[pareto_front(table.seconds[timed], gains[timed])].tolist()
        for name, gains in (("mean", upwards), ("rank", -table.mean_ranks))
    }


def _numbers(values: np.ndarray | None, digits: int = 7) -> list[float | None] | None:
    if values is None:
        return None
    shape = f".{digits}g"
    return [float(format(value, shape)) if isfinite(value) else None for value in values.tolist()]
