"""`imbbench report`: one page that needs no other file."""

from importlib.resources import files
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from imbbench.analysis import baseline, findings, formats
from imbbench.analysis.scores import read_scores
from imbbench.analysis.standings import standings
from imbbench.analysis.verdict import advice, ranking_grid
from imbbench.errors import InputError
from imbbench.site.panels import Panels
from imbbench.site.templating import environment
from imbbench.store.results import Results

MOST_COLUMNS = 20


def write_report(
    path: Path, results: Results, dataset: str, panels: Panels, columns: pd.DataFrame | None
) -> Path:
    """`columns` are the permutation importances of the pipeline in `panels`."""
    tables = read_scores(results)
    table = standings(tables[results.runs[-1].metric].on([dataset]))
    held_out = baseline.held_out_grid(results)
    static = files("imbbench.site") / "static"
    page = (
        environment(None)
        .get_template("report.html")
        .render(
            info=results.datasets[dataset],
            run=results.runs[-1],
            finding=findings.finding(table),
            advice=advice(results, tables, table),
            ranking=Markup(formats.html([ranking_grid(table, tables)])),
            held_out=held_out and Markup(formats.html([held_out])),
            panels=panels,
            columns=[] if columns is None else list(columns.head(MOST_COLUMNS).itertuples()),
            inline=lambda name: Markup((static / name).read_text(encoding="utf-8")),
        )
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    return path
