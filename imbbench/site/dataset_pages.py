"""What a data set's page says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from imbbench.analysis import findings
from imbbench.analysis.formats import Grid
from imbbench.analysis.scores import Scores
from imbbench.analysis.standings import Standings, standings
from imbbench.analysis.verdict import ranking_grid
from imbbench.analysis.winner import winning_column
from imbbench.site.commands import dataset_commands, report_command
from imbbench.site.curves import Curves, mean_curves
from imbbench.site.panels import Panels, panels
from imbbench.store.results import DatasetInfo, Results

LEADERS = 3


@dataclass(frozen=True, eq=False)
class DatasetPage:
    """`table` is None where no pipeline has finished all folds. The winner leads `leaders`.

    The winner's `panels` are for a user's own table, or for the only data set of a run.
    """

    info: DatasetInfo
    commands: Sequence[str] = ()
    table: Standings | None = None
    finding: str = ""
    ranking: Grid | None = None
    leaders: tuple[tuple[str, Curves], ...] = ()
    panels: Panels | None = None
    report_command: str = ""


def describe_dataset(results: Results, tables: Mapping[str, Scores], name: str) -> DatasetPage:
    """The page by the first of `tables` that has values for this data set."""
    info = results.datasets[name]
    parts = (scores.on([name]) for scores in tables.values())
    scores = next((part for part in parts if not np.isnan(part.means).all()), None)
    if scores is None:
        return DatasetPage(info)
    table = standings(scores)
    winner = winning_column(table, tables)
    columns = sorted(np.flatnonzero(~table.always_failed), key=lambda column: column != winner)
    specs = [table.methods[column] for column in columns[:LEADERS]]
    stored = ((spec, results.scores(name, spec)) for spec in specs)
    in_use = None
    if winner is not None and (info.reading or len(results.datasets) == 1):
        in_use = panels(results, name, table.methods[winner])
    return DatasetPage(
        info,
        dataset_commands(results, name, sorted(table.methods)),
        table,
        findings.finding(table),
        ranking_grid(table, tables),
        tuple((spec, mean_curves(rows, info.classes)) for spec, rows in stored if len(rows)),
        in_use,
        report_command(results, name, in_use.spec) if in_use else "",
    )
