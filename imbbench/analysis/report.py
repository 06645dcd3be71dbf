"""A comparison as a document, for people or for programs."""

import json
from collections.abc import Callable, Iterator
from math import comb, isfinite
from typing import TYPE_CHECKING, Any

import pandas as pd

from imbbench.analysis import baseline, findings, formats
from imbbench.analysis.blocks import Block, Grid, Line
from imbbench.analysis.sweeps import BAND, Sweep
from imbbench.analysis.words import p_text, score_text, seconds_text, share_text
from imbbench.errors import unknown
from imbbench.stats.friedman import friedman

if TYPE_CHECKING:
    from imbbench.analysis.comparison import Comparison

_WRITERS = {
    "table": formats.text,
    "markdown": formats.markdown,
    "html": formats.html,
    "latex": formats.latex,
}
# With more pairs than this, only JSON lists them all.
_MOST_PAIRS_SHOWN = 45


def render(comparison: Comparison, format: str) -> str:
    if format == "json":
        return json.dumps(_finite(_data(comparison)), indent=2, allow_nan=False)
    if format not in _WRITERS:
        raise unknown("format", format, [*_WRITERS, "json"])
    return _WRITERS[format](list(_blocks(comparison)))


def _data(comparison: Comparison) -> dict[str, Any]:
    table = comparison.standings
    overall, uncorrected = table.friedman, friedman(table.unit_ranks, tie_correction=False)
    aligned, quade, count = comparison.aligned_ranks, comparison.quade, len(table.methods)
    pairs = count - 1 if comparison.baseline else comb(count, 2)
    weighted = {
        "aligned_ranks": {"statistic": aligned.statistic, "p": aligned.p},
        "quade": {"statistic": quade.f, "p": quade.f_p},
    }
    return {
        "metric": comparison.metric,
        "lower_is_better": table.scores.lower_is_better,
        "unit": table.unit,
        "units": len(table.values),
        "datasets": list(table.scores.datasets),
        "test": table.test,
        "correction": table.correction,
        "alpha": table.alpha,
        "rope": comparison.rope,
        "best": comparison.best,
        "baseline": comparison.baseline,
        "finding": comparison.finding,
        "cautions": list(comparison.cautions),
        "notes": [*comparison.notes, *filter(None, [table.too_few(pairs)])],
        "methods": count,
        "mean_ranks": comparison.mean_ranks.to_dict(),
        "ranking": comparison.ranking.reset_index().to_dict("records"),
        "friedman": {
            "applies": len(table.unit_ranks) > 1,
            "statistic": overall.statistic,
            "p": overall.p,
            "iman_davenport": {"statistic": overall.f, "p": overall.f_p},
            "without_tie_correction": {
                "statistic": uncorrected.statistic,
                "p": uncorrected.p,
                "iman_davenport": {"statistic": uncorrected.f, "p": uncorrected.f_p},
            },
        },
        **(weighted if len(table.unit_ranks) > 1 else dict.fromkeys(weighted)),
        "nemenyi": {"critical_difference": table.critical_difference},
        "pairs": comparison.pairs.to_dict("records"),
        "against": comparison.against.to_dict("records"),
        "per_dataset": comparison.per_dataset.to_dict("records"),
        "sweeps": [_sweep_data(sweep) for sweep in comparison.sweeps],
    }


def _sweep_data(sweep: Sweep) -> dict[str, Any]:
    arrays = {name: getattr(sweep, name).tolist() for name in ("specs", "means", "low", "high")}
    names = {"spec": sweep.spec, "parameters": sweep.parameters, "values": sweep.values}
    return {**names, "fixed": dict(sweep.fixed), **arrays, "note": sweep.note}


def _finite(value: Any) -> Any:
    """JSON has no infinity, which t and F reach when nothing varies; it becomes null."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not isfinite(value) else value


def _blocks(comparison: Comparison) -> Iterator[Block]:
    table = comparison.standings
    yield from map(Line, comparison.cautions)
    yield comparison.finding
    if comparison.baseline:
        yield findings.baseline_finding(table, comparison.baseline)
        yield from filter(None, [baseline.gain(table, comparison.baseline, judge=False)])
    yield from comparison.notes
    yield from findings.measures_apart(_ranking(comparison), comparison.measures)
    if len(table.methods) < 2:
        return
    if len(table.unit_ranks) > 1:
        yield f"{findings.overall(table)} {findings.weighted_overall(table)}"
    yield from _tests(comparison)
    for sweep in comparison.sweeps:
        yield from (_sweep_grid(sweep, comparison.metric), *sweep.blocks)


def _tests(comparison: Comparison) -> Iterator[Block]:
    table = comparison.standings
    how = f"{table.corrected_test} over {table.units_text}"
    reference = comparison.baseline or f"the best, {comparison.best}"
    bayesian = "correlated t-test" if table.over_folds else "signed-rank test"
    footer = (
        f"Better, same and worse are probabilities from the Bayesian {bayesian}; same means "
        f"within ±{comparison.rope:g}."
    ) * ("p_rope" in comparison.against)
    yield _pairs(
        f"Against {reference}: {how}", comparison.against, {table.scores.noun: "a"}, footer
    )
    if comparison.baseline is None and len(comparison.shown) > 2:
        pairs = comparison.pairs
        if too_few := table.too_few(comb(len(table.methods), 2)):
            yield f"All pairs. {too_few}"
        if len(pairs) <= _MOST_PAIRS_SHOWN:
            yield _pairs(f"All pairs: {how}", pairs, {"a": "a", "b": "b"})
        elif not too_few:
            yield (
                f"All pairs ({how}): {(pairs['outcome'] != 0).sum():,} of {len(pairs):,} differ "
                "significantly. The JSON format lists them."
            )
    if len(comparison.per_dataset):
        yield _pairs(
            f"Each data set alone: corrected t-test with {table.correction.title()} over its folds",
            comparison.per_dataset,
            {"data set": "dataset", "a": "a", "b": "b"},
        )


def _ranking(comparison: Comparison) -> Grid:
    table, ranking = comparison.standings, comparison.ranking
    level = f"{100 * (1 - table.alpha):g}%"
    names, footer = findings.marked_names(table)
    names = [names[column] for column in comparison.shown]
    if hidden := len(table.methods) - len(names):
        footer = f"{footer} {hidden} more are ranked and tested, but not shown.".strip()
    columns = {"#": [str(place) for place in ranking["place"]], table.scores.noun: names}
    if not table.over_folds:
        columns["mean rank"] = [f"{rank:.3f}" for rank in ranking["mean_rank"]]
    if table.intervals is not None:
        intervals = ranking[["rank_low", "rank_high"]].to_numpy()
        columns[f"{level} interval"] = [f"{low:.2f}–{high:.2f}" for low, high in intervals]
    columns[f"mean {comparison.metric}"] = [score_text(mean) for mean in ranking["mean"]]
    optional: tuple[tuple[str, str, Callable[[float], str]], ...] = (
        (f"±{level}", "margin", score_text),
        ("aligned rank", "aligned_rank", "{:.2f}".format),
        ("Quade rank", "quade_rank", "{:.3f}".format),
        ("win rate", "win_rate", "{:.0%}".format),
        ("fit time", "fit_seconds", seconds_text),
        ("failed", "failed", share_text),
        *((name, name, score_text) for name in comparison.measures),
    )
    for header, name, write in optional:
        if name in ranking:
            columns[header] = [write(value) for value in ranking[name]]
    return Grid(findings.scope(table), columns, (table.scores.noun,), footer)


def _sweep_grid(sweep: Sweep, metric: str) -> Grid:
    """A row for each value of the first parameter, and a column for each of a second."""
    first, *second = sweep.parameters
    columns = {first: list(sweep.values[0])}
    title = f"Mean {metric} of {sweep.title}"
    if second:
        for value, means in zip(sweep.values[1], sweep.means.T, strict=True):
            columns[value] = [score_text(mean) for mean in means]
        return Grid(f"{title}; across: {second[0]}", columns, (first,))
    columns["mean"] = [score_text(mean) for mean in sweep.means]
    if not isfinite(sweep.low[sweep.best]):
        return Grid(title, columns, (first,))
    bands = zip(sweep.low, sweep.high, strict=True)
    columns["band"] = [f"{score_text(low)} to {score_text(high)}" for low, high in bands]
    return Grid(title, columns, (first,), BAND)


def _pairs(title: str, pairs: pd.DataFrame, names: dict[str, str], footer: str = "") -> Grid:
    columns = {header: list(pairs[name]) for header, name in names.items()}
    columns["difference"] = [score_text(value, "+") for value in pairs["difference"]]
    columns["win/tie/loss"] = [
        "/".join(map(str, counts)) for counts in pairs[["wins", "ties", "losses"]].to_numpy()
    ]
    for header, name, write in (
        ("p", "p", p_text),
        ("Holm p", "p_holm", p_text),
        ("Shaffer p", "p_shaffer", p_text),
        ("Finner p", "p_finner", p_text),
        ("Nemenyi p", "p_nemenyi", p_text),
        ("better", "p_a_better", "{:.2f}".format),
        ("same", "p_rope", "{:.2f}".format),
        ("worse", "p_b_better", "{:.2f}".format),
    ):
        if name in pairs:
            columns[header] = [write(value) for value in pairs[name]]
    return Grid(title, columns, tuple(names), footer)
