"""Scores against a parameter: of a pipeline that was swept, or of a family of generated sets."""

from collections.abc import Iterator

import numpy as np

from imbbench.analysis.standings import Standings
from imbbench.analysis.sweeps import BAND, Sweep, sweeps
from imbbench.site.packing import Payload
from imbbench.store.results import Results


def has_parameters(results: Results) -> bool:
    swept = any(info.swept for info in results.pipelines.values())
    return swept or any(info.parameters for info in results.datasets.values())


def plots(results: Results, table: Standings) -> list[Payload]:
    """Each has `lines` over the values of one parameter, or `cells` over those of two."""
    return [*map(_sweep_plot, sweeps(table, results)), *_series_plots(results, table)]


def _sweep_plot(sweep: Sweep) -> Payload:
    plot = {
        "title": sweep.title,
        "parameters": sweep.parameters,
        "values": sweep.values,
        "note": sweep.note,
    }
    if len(sweep.parameters) == 2:
        return plot | {"cells": sweep.means, "best": sweep.best}
    line = {"name": sweep.title, "mean": sweep.means, "low": sweep.low, "high": sweep.high}
    return plot | {"lines": [line], "caption": "" if np.isnan(sweep.low).all() else BAND}


def _series_plots(results: Results, table: Standings) -> Iterator[Payload]:
    """A plot for each parameter that varies, with a line for each pipeline, the best first."""
    rows_at: dict[tuple[str, str], dict[float, list[int]]] = {}
    for row, name in enumerate(table.scores.datasets):
        info = results.datasets[name]
        for parameter, value in info.parameters:
            rows_at.setdefault((info.series, parameter), {}).setdefault(value, []).append(row)
    for (series, parameter), rows in rows_at.items():
        if len(rows) < 2:
            continue
        values = sorted(rows)
        means = np.array([table.scores.means[rows[value]].mean(axis=0) for value in values])
        averaged = any(len(at) > 1 for at in rows.values())
        yield {
            "title": f"{series} by {parameter}",
            "parameters": [parameter],
            "values": [[f"{value:.10g}" for value in values]],
            "lines": [
                {"name": table.methods[column], "mean": means[:, column]}
                for column in np.flatnonzero(~table.always_failed)
            ],
            "caption": "Each point is the mean over the folds of one generated data set"
            + (", and then over the other parameters that vary." if averaged else "."),
        }
