"""What ends a run: the cautions, the top of the ranking and what it means."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from imbbench.analysis import baseline, effects, findings, formats
from imbbench.analysis.blocks import Block, Code, Grid, Line
from imbbench.analysis.scores import Scores, analyst_tables, chosen_metric, read_scores
from imbbench.analysis.snippets import fitting_code, fitting_command
from imbbench.analysis.standings import Standings, standings
from imbbench.analysis.sweeps import sweeps
from imbbench.analysis.winner import THRESHOLDED_METRIC, companion_metric, leaders, winning_column
from imbbench.analysis.words import listed, score_text, seconds_text, share_text
from imbbench.errors import InputError
from imbbench.store.results import Results

_MOST_SWEEPS_TOLD = 3


def summary(
    results: Results, metric: str | None = None, top: int = 10, also: Collection[str] = ()
) -> str:
    """The verdict as text, with the first `top` pipelines, the baseline and those in `also`."""
    return formats.text(list(_blocks(results, metric, top, also)))


def summary_html(results: Results, metric: str | None = None, top: int = 10) -> str:
    """The same as HTML, for a notebook."""
    return formats.html(list(_blocks(results, metric, top, ())))


def _blocks(
    results: Results, metric: str | None, top: int, also: Collection[str]
) -> Iterator[Block]:
    yield from map(Line, results.cautions)
    metric = chosen_metric(results, metric)
    try:
        tables = read_scores(results)
        table = standings(tables[metric])
    except InputError as error:
        yield f"No ranking: {error}."
        return
    wanted = {*also, results.runs[-1].baseline}
    shown = [row for row, name in enumerate(table.methods) if row < top or name in wanted]
    yield from _top_rows(table, tables, shown)
    yield findings.finding(table)
    yield from advice(results, tables, table)
    for sweep in sweeps(table, results)[:_MOST_SWEEPS_TOLD]:
        yield from sweep.blocks
    yield from table.scores.notes
    if held_out := baseline.held_out_grid(results):
        yield held_out
    if table.over_folds:
        yield from _how_to_fit(results, tables, table)
    elif len(table.values) < findings.FEW_UNITS and len(table.methods) > 1:
        yield _each_dataset(table)


def advice(results: Results, tables: Mapping[str, Scores], table: Standings) -> list[str]:
    """The paragraphs that follow the finding."""
    paragraphs = [
        baseline.finding(results, table, winning_column(table, tables)),
        _ties(table),
        findings.cheapest_tie(table),
        _resampling(results, tables, table),
        findings.optimism(table),
    ]
    return [paragraph for paragraph in paragraphs if paragraph]


def python_lines(results: Results, tables: Mapping[str, Scores], table: Standings) -> str | None:
    """Code that fits the winner on the one data set of `table`; None if there is no winner."""
    column = winning_column(table, tables)
    if column is None:
        return None
    code = fitting_code(results, table.methods[column], results.datasets[table.scores.datasets[0]])
    level, companion = len(leaders(table)), companion_metric(table.scores.metric)
    if level == 1 or companion not in tables:
        return code
    remark = f"# Of the {level} that share first place, the best on {companion}."
    *opening, last = code.split("\n")
    return "\n".join([*opening[:1], remark, *opening[1:], last])


def ranking_grid(table: Standings, tables: Mapping[str, Scores]) -> Grid:
    """The ranking in brief, with a second metric and the analyst's measures beside the first."""
    names, footer = findings.marked_names(table)
    columns = {"#": [str(place) for place in findings.places(table)], "pipeline": names}
    if not table.over_folds:
        columns["mean rank"] = [f"{rank:.2f}" for rank in table.mean_ranks]
    figures = {table.scores.metric: table.means, "±95%": table.margins}
    companion = tables.get(companion_metric(table.scores.metric))
    for other in filter(None, [companion, *analyst_tables(tables, table.scores)]):
        figures[other.metric] = table.beside(other)
    for header, values in figures.items():
        if values is not None:
            columns[header] = [score_text(value) for value in values.tolist()]
    if table.seconds is not None:
        columns["fit time"] = [seconds_text(seconds) for seconds in table.seconds.tolist()]
    if table.failed is not None:
        columns["failed"] = [share_text(share) for share in table.failed.tolist()]
    return Grid(findings.scope(table), columns, ("pipeline",), footer)


def _top_rows(table: Standings, tables: Mapping[str, Scores], rows: Sequence[int]) -> list[Grid]:
    grid = ranking_grid(table, tables).only(rows)
    if hidden := len(table.methods) - len(rows):
        grid = replace(grid, footer=f"{grid.footer} {hidden} more not shown.".strip())
    return findings.measures_apart(
        grid, [one.metric for one in analyst_tables(tables, table.scores)]
    )


def _ties(table: Standings) -> str | None:
    if not (table.over_folds and findings.testable(table)):
        return None
    tied = [table.methods[column] for column in np.flatnonzero(table.tied)[1:]]
    if 1 < len(tied) == len(table.methods) - 1:
        return "Every pipeline ties with the best: these folds cannot tell them apart."
    return f"Tied with the best: {listed(tied, 20)}." if tied else None


def _resampling(results: Results, tables: Mapping[str, Scores], table: Standings) -> str | None:
    """Whether resampling beat a tuned threshold, or what to run to find out."""
    metric = table.scores.metric
    thresholded = metric if results.metrics[metric].thresholded else THRESHOLDED_METRIC
    if thresholded not in tables or len(table.methods) < 2:
        return None
    same_sets = standings(tables[thresholded].on(table.scores.datasets))
    if answer := effects.threshold_finding(same_sets, results):
        return answer
    # More than two classes have no one threshold to tune.
    if not table.over_folds or results.datasets[table.scores.datasets[0]].classes:
        return None
    infos = [results.pipelines[table.methods[at]] for at in np.flatnonzero(table.fittable)]
    resampled = [info for info in infos if info.sampler != "none"]
    if not resampled or not (wrapper := results.runs[-1].roles.get("threshold")):
        return None
    missing = f"{wrapper}({resampled[0].base})"
    if missing in results.pipelines:
        return None
    return (
        "This run cannot say whether resampling beats a tuned threshold; add the pipeline "
        f"{missing} to find out."
    )


def _how_to_fit(
    results: Results, tables: Mapping[str, Scores], table: Standings
) -> Iterator[Block]:
    column = winning_column(table, tables)
    if column is None:
        return
    spec, dataset = table.methods[column], results.datasets[table.scores.datasets[0]]
    yield "To fit the winner:" if table.fittable[0] else "To fit the best pipeline:"
    if command := fitting_command(results, spec, dataset):
        yield Code(command)
        yield "Or in Python:"
    yield Code(python_lines(results, tables, table) or "")


def _each_dataset(table: Standings) -> Grid:
    each = [standings(table.scores.on([name])) for name in table.scores.datasets]
    worse = [
        f"{(~one.tied).sum()} of {len(one.tied) - 1}" if findings.testable(one) else "–"
        for one in each
    ]
    return Grid(
        "Each data set alone (corrected t-test over its folds, with Holm)",
        {
            "data set": list(table.scores.datasets),
            "best": ["–" if one.always_failed[0] else one.methods[0] for one in each],
            table.scores.metric: [score_text(one.means[0]) for one in each],
            "significantly worse": worse,
        },
        left=("data set", "best"),
    )
