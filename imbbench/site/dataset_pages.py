"""What a data set's page says."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from imbbench.analysis import findings
from imbbench.analysis.formats import Grid
from imbbench.analysis.scores import Scores
from imbbench.analysis.standings import Standings, standings
from imbbench.analysis.verdict import ranking_grid
from imbbench.site.curves import Curves, mean_curves
from imbbench.store.results import DatasetInfo, Results

LEADERS = 3


@dataclass(frozen=True, eq=False)
class DatasetPage:
    """`table` is None where no pipeline has finished all folds."""

    info: DatasetInfo
    table: Standings | None = None
    finding: str = ""
    ranking: Grid | None = None
    leaders: tuple[tuple[str, Curves], ...] = ()


def describe_dataset(results: Results, tables: Mapping[str, Scores], name: str) -> DatasetPage:
    """The page by the first of `tables` that has values for this data set."""
    info = results.datasets[name]
    parts = (scores.on([name]) for scores in tables.values())
    scores = next((part for part in parts if not np.isnan(part.means).all()), None)
    if scores is None:
        return DatasetPage(info)
    table = standings(scores)
    stored = ((spec, results.scores(name, spec)) for spec in table.methods[:LEADERS])
    return DatasetPage(
        info,
        table,
        findings.finding(table),
        ranking_grid(table, tables),
        tuple((spec, mean_curves(rows)) for spec, rows in stored if len(rows)),
    )
