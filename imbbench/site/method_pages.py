"""What a method's page says."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbbench.analysis.effects import feature_changes, imbalance_changes
from imbbench.analysis.formats import Grid
from imbbench.analysis.scores import Scores
from imbbench.analysis.standings import Standings
from imbbench.analysis.verdict import fitting_code, ranking_grid
from imbbench.analysis.words import counted, score_text
from imbbench.site.links import method_name
from imbbench.store.results import MethodInfo, Results

EXTREMES = 5
NOTES_SHOWN = 12


@dataclass(frozen=True)
class Extremes:
    """The data sets where a method does best and worst, as (data set, figure) rows."""

    explanation: str
    header: str
    best: list[tuple[str, str]]
    worst: list[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class MethodPage:
    """`rows` are its pipelines' positions in `table`, the first ranking that has any of them."""

    info: MethodInfo
    pipelines: int
    code: str
    notes: list[dict]
    more_notes: int
    table: Standings | None = None
    ranking: Grid | None = None
    rows: tuple[int, ...] = ()
    extremes: Extremes | None = None


def describe_methods(
    results: Results, tables: Mapping[str, Scores], rankings: Sequence[Standings]
) -> Iterator[MethodPage]:
    """A page for each method that some pipeline uses."""
    noted = results.table.loc[
        (results.table["status"] != "ok") | (results.table["note"].fillna("") != ""),
        ["dataset", "pipeline", "status", "note"],
    ].fillna("")
    tracebacks = _tracebacks(results)
    for name, info in sorted(results.methods.items()):
        specs = [spec for spec, pipeline in results.pipelines.items() if name in pipeline.methods]
        if not specs:
            continue
        notes = _notes(noted[noted["pipeline"].isin(specs)], tracebacks)
        shown, more = notes[:NOTES_SHOWN], max(len(notes) - NOTES_SHOWN, 0)
        for table in rankings:
            if rows := tuple(at for at, spec in enumerate(table.methods) if spec in specs):
                grid = ranking_grid(table, tables)
                code = fitting_code(results, table.methods[rows[0]])
                extremes = _changes(results, table, name) or _places(table, rows[0])
                yield MethodPage(info, len(specs), code, shown, more, table, grid, rows, extremes)
                break
        else:
            yield MethodPage(info, len(specs), fitting_code(results, specs[0]), shown, more)


def _tracebacks(results: Results) -> dict[tuple[str, ...], str]:
    """One traceback for each data set, pipeline and note."""
    if (results.table["status"] == "ok").all():
        return {}
    rows = results.failures().reindex(columns=["dataset", "pipeline", "note", "traceback"])
    return {tuple(key): text for *key, text in rows.fillna("").to_numpy().tolist()}


def _notes(rows: pd.DataFrame, tracebacks: Mapping[tuple[str, ...], str]) -> list[dict]:
    """Notes that differ in more than their numbers, each with a count; failures first."""
    groups: dict[tuple[str, str], dict] = {}
    for dataset, pipeline, status, note in rows.to_numpy().tolist():
        example = {"status": status, "note": note, "dataset": dataset, "pipeline": pipeline}
        example["traceback"] = tracebacks.get((dataset, pipeline, note), "")
        kind = (status, re.sub(r"\d[\d.,]*", "0", note))
        groups.setdefault(kind, {**example, "fits": 0})["fits"] += 1
    return sorted(groups.values(), key=lambda group: (group["status"] == "ok", -group["fits"]))


def _changes(results: Results, table: Standings, name: str) -> Extremes | None:
    """For a step that can be left out: what adding it changes on each data set."""
    changes = [
        change
        for find in (imbalance_changes, feature_changes)
        for change in find(table, results.pipelines)
        if " + " not in change.treatment and method_name(change.treatment) == name
    ]
    if not changes or table.over_folds:
        return None
    means = table.scores.means
    change = np.mean([means[:, one.treated] - means[:, one.plain] for one in changes], axis=0)
    return _extremes(
        table,
        change if table.scores.lower_is_better else -change,
        [score_text(value, "+") for value in change.round(12)],
        f"The mean change in {table.scores.metric} from adding {name} to "
        f"{counted(len(changes), 'pipeline')}.",
        "Change",
    )


def _places(table: Standings, column: int) -> Extremes | None:
    if len(table.scores.datasets) < 2:
        return None
    places = table.dataset_ranks[:, column]
    return _extremes(
        table,
        places,
        [f"{place:g}" for place in places],
        f"The rank of its best pipeline, {table.methods[column]}, by {table.scores.metric} among "
        f"{len(table.methods)}. Tied pipelines share their mean rank.",
        "Rank",
    )


def _extremes(
    table: Standings, badness: np.ndarray, figures: list[str], explanation: str, header: str
) -> Extremes:
    rows = [(table.scores.datasets[at], figures[at]) for at in np.argsort(badness, kind="stable")]
    count = min(EXTREMES, len(rows) // 2)
    return Extremes(explanation, header, rows[:count], rows[::-1][:count])
