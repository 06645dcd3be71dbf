"""Which pipeline to fit: the winner, and a cheaper one that is all but as good."""

from collections.abc import Mapping

import numpy as np

from imbbench.analysis.scores import Scores, chosen_metric, read_scores
from imbbench.analysis.standings import Standings, standings
from imbbench.errors import InputError, unknown
from imbbench.store.results import Results

RANKING_METRIC = "average_precision"
THRESHOLDED_METRIC = "f1"


def winner(results: Results, metric: str | None = None, dataset: str | None = None) -> str:
    """The spec of the best-ranked pipeline that can be fitted, on one data set or on all.

    It is never a baseline column, nor a pipeline that failed every fit.
    """
    if dataset is not None and dataset not in results.datasets:
        raise unknown("data set", dataset, results.datasets)
    tables = read_scores(results)
    scores = tables[chosen_metric(results, metric)]
    table = standings(scores if dataset is None else scores.on([dataset]))
    column = winning_column(table, tables)
    if column is None:
        raise InputError("no pipeline was fitted without failing, so there is no winner")
    return table.methods[column]


def winning_column(table: Standings, tables: Mapping[str, Scores]) -> int | None:
    """The winner's place in `table`; None if no pipeline can be fitted.

    A classifier and its tuned threshold rank rows alike, so the second metric settles a dead heat.
    """
    level = leaders(table)
    companion = tables.get(companion_metric(table.scores.metric))
    if len(level) > 1 and companion:
        return int(level[np.nan_to_num(table.beside(companion)[level]).argmax()])
    return int(level[0]) if len(level) else None


def leaders(table: Standings) -> np.ndarray:
    """The columns that share the best rank among those that can be fitted."""
    columns = np.flatnonzero(table.fittable)
    return columns[table.mean_ranks[columns] == table.mean_ranks[columns[:1]]]


def companion_metric(metric: str) -> str:
    """A threshold cannot change a ranking metric, so each is shown beside the other kind."""
    return RANKING_METRIC if metric == THRESHOLDED_METRIC else THRESHOLDED_METRIC
