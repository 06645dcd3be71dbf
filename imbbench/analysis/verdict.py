"""The text that ends a run: the top of the ranking and what it means."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from imbbench.analysis import effects, findings
from imbbench.analysis.formats import Block, Grid, text
from imbbench.analysis.scores import Scores, chosen_metric, read_scores
from imbbench.analysis.standings import Standings, standings
from imbbench.analysis.words import listed, score_text, seconds_text, share_text
from imbbench.errors import InputError
from imbbench.store.results import DatasetInfo, Results

RANKING_METRIC = "average_precision"
THRESHOLDED_METRIC = "f1"


def summary(
    results: Results, metric: str | None = None, top: int = 10, also: Collection[str] = ()
) -> str:
    """The first `top` pipelines, those in `also` wherever they rank, and the verdict, as text."""
    metric = chosen_metric(results, metric)
    tables = read_scores(results)
    try:
        table = standings(tables[metric])
    except InputError as error:
        return f"No ranking: {error}."
    shown = [row for row, name in enumerate(table.methods) if row < top or name in also]
    blocks: list[Block] = [
        _only(ranking_grid(table, tables), shown),
        findings.finding(table),
        *advice(results, tables, table),
        *table.scores.notes,
    ]
    if table.over_folds:
        return f"{text(blocks)}\n\nTo fit the winner:\n\n{python_lines(results, tables, table)}"
    if len(table.values) < findings.FEW_UNITS and len(table.methods) > 1:
        blocks.append(_each_dataset(table))
    return text(blocks)


def companion_metric(metric: str) -> str:
    """A threshold cannot change a ranking metric, so each is shown beside the other kind."""
    return RANKING_METRIC if metric == THRESHOLDED_METRIC else THRESHOLDED_METRIC


def advice(results: Results, tables: Mapping[str, Scores], table: Standings) -> list[str]:
    """The paragraphs that follow the finding."""
    paragraphs = []
    tied = [table.methods[column] for column in np.flatnonzero(table.tied)[1:]]
    if table.over_folds and 1 < len(tied) == len(table.methods) - 1:
        paragraphs.append("Every pipeline ties with the best: these folds cannot tell them apart.")
    elif table.over_folds and tied:
        paragraphs.append(f"Tied with the best: {listed(tied, 20)}.")
    paragraphs.append(findings.cheapest_tie(table) or "")
    metric = table.scores.metric
    thresholded = metric if results.metrics[metric].thresholded else THRESHOLDED_METRIC
    if thresholded in tables and len(table.methods) > 1:
        same_sets = tables[thresholded].on(table.scores.datasets)
        answer = effects.threshold_finding(standings(same_sets), results.pipelines)
        resampled = [spec for spec in table.methods if results.pipelines[spec].sampler != "none"]
        if answer is None and table.over_folds and resampled:
            base = results.pipelines[resampled[0]].base
            answer = (
                "This run cannot say whether resampling beats a tuned threshold; add the pipeline "
                f"{effects.TUNED_THRESHOLD}({base}) to find out."
            )
        paragraphs.append(answer or "")
    paragraphs.append(findings.optimism(table) or "")
    return [paragraph for paragraph in paragraphs if paragraph]


def python_lines(results: Results, tables: Mapping[str, Scores], table: Standings) -> str:
    """Code that fits the winner on the one data set of `table`.

    A classifier and its tuned threshold rank rows alike, so the second metric settles a dead heat.
    """
    level = np.flatnonzero(table.mean_ranks == table.mean_ranks[0])
    winner, remark = 0, ""
    if len(level) > 1 and (companion := tables.get(companion_metric(table.scores.metric))):
        winner = level[np.nan_to_num(table.beside(companion)[level]).argmax()]
        remark = f"# Of the {len(level)} that share first place, the best on {companion.metric}.\n"
    dataset = results.datasets[table.scores.datasets[0]]
    return fitting_code(results, table.methods[winner], dataset).replace("\n", f"\n{remark}", 1)


def fitting_code(results: Results, spec: str, dataset: DatasetInfo | None = None) -> str:
    """Code that fits a pipeline as the run did."""
    protocol = results.runs[-1].protocol
    options = "".join(f", {key}={protocol[key]!r}" for key in ("seed", "scale") if key in protocol)
    if dataset and dataset.amount and results.pipelines[spec].wrapper:
        options += f", amount={dataset.amount!r}"
    methods = filter(None, map(results.methods.get, results.pipelines[spec].methods))
    if files := sorted({method.plugin_file for method in methods} - {""}):
        options += f", plugins={files!r}"
    model = f"model = imbbench.pipeline({spec!r}{options})"
    if dataset and dataset.reading:
        return (
            "import imbbench\nfrom imbbench.data.table import TableOptions, load_table\n"
            f"data = load_table({dataset.reading})\n{model}\nmodel.fit(data.X, data.y)"
        )
    label = "the rare class" if dataset is None else f"the label {dataset.positive!r}"
    return (
        f"import imbbench\n{model}\n"
        f"model.fit(X, y)  # X: a DataFrame of the features; y: 1 for {label}, otherwise 0"
    )


def ranking_grid(table: Standings, tables: Mapping[str, Scores]) -> Grid:
    """The ranking in brief, with a second metric beside the first."""
    companion = tables.get(companion_metric(table.scores.metric))
    names, footer = findings.marked_names(table)
    columns = {"#": [str(place) for place in findings.places(table)], "pipeline": names}
    if not table.over_folds:
        columns["mean rank"] = [f"{rank:.2f}" for rank in table.mean_ranks]
    figures = {table.scores.metric: table.means, "±95%": table.margins}
    if companion:
        figures[companion.metric] = table.beside(companion)
    for header, values in figures.items():
        if values is not None:
            columns[header] = [score_text(value) for value in values.tolist()]
    if table.seconds is not None:
        columns["fit time"] = [seconds_text(seconds) for seconds in table.seconds.tolist()]
    if table.failed is not None:
        columns["failed"] = [share_text(share) for share in table.failed.tolist()]
    return Grid(findings.scope(table), columns, ("pipeline",), footer)


def _only(grid: Grid, rows: list[int]) -> Grid:
    hidden = len(grid.columns["#"]) - len(rows)
    return replace(
        grid,
        columns={header: [cells[row] for row in rows] for header, cells in grid.columns.items()},
        footer=f"{grid.footer} {hidden} more not shown.".strip() if hidden > 0 else grid.footer,
    )


def _each_dataset(table: Standings) -> Grid:
    each = [standings(table.scores.on([name])) for name in table.scores.datasets]
    return Grid(
        "Each data set alone (corrected t-test over its folds, with Holm)",
        {
            "data set": list(table.scores.datasets),
            "best": [one.methods[0] for one in each],
            table.scores.metric: [score_text(one.means[0]) for one in each],
            "significantly worse": [f"{(~one.tied).sum()} of {len(one.tied) - 1}" for one in each],
        },
        left=("data set", "best"),
    )
