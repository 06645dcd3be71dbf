"""What a method's page says."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from imbbench.analysis.answers import has_role
from imbbench.analysis.effects import Change, feature_changes, imbalance_changes
from imbbench.analysis.formats import Grid
from imbbench.analysis.scores import Scores
from imbbench.analysis.snippets import fitting_code
from imbbench.analysis.standings import Standings, standings
from imbbench.analysis.verdict import ranking_grid
from imbbench.analysis.winner import THRESHOLDED_METRIC
from imbbench.analysis.words import counted
from imbbench.site.links import step_names
from imbbench.site.notes import Note, causes
from imbbench.store.results import MethodInfo, PipelineInfo, Results

EXTREMES = 5


@dataclass(frozen=True)
class Extremes:
    """A method's largest real wins and losses, as (where, change in the metric) rows.

    `where` is a data set or, in results on one data set, the pipeline that it was added to.
    """

    explanation: str
    wins: list[tuple[str, float]]
    losses: list[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class MethodPage:
    """A method as a step of pipelines, and as a member of other methods.

    Attributes:
        specs: The pipelines that have it as a step; `hosts` only have it as a member.
        table: The first ranking with any of `specs`, whose positions are `rows`.
        own_row: The row that stands for it: the method on its own, or else its best pipeline.
    """

    info: MethodInfo
    specs: list[str]
    hosts: list[str]
    code: str
    notes: list[Note]
    table: Standings | None = None
    ranking: Grid | None = None
    rows: tuple[int, ...] = ()
    own_row: int = 0
    extremes: Extremes | None = None


def describe_methods(
    results: Results,
    tables: Mapping[str, Scores],
    rankings: Sequence[Standings],
    notes: Sequence[Note],
) -> Iterator[MethodPage]:
    """A page for each method that some pipeline uses."""
    grid_of = cache(partial(ranking_grid, tables=tables))
    changes_in = cache(partial(_changes, results))
    steps = {spec: _steps(info) for spec, info in results.pipelines.items()}
    dataset = next(iter(results.datasets.values())) if len(results.datasets) == 1 else None
    for name, info in sorted(results.methods.items()):
        users = [spec for spec, pipeline in results.pipelines.items() if name in pipeline.methods]
        if not users:
            continue
        specs = [spec for spec in users if name in steps[spec]]
        hosts = [spec for spec in users if spec not in specs]
        noted = causes([note for note in notes if note.pipeline in (specs or hosts)])
        page = MethodPage(info, specs, hosts, "", noted)
        example = (specs or hosts)[0]
        if table := next((t for t in rankings if not set(specs).isdisjoint(t.methods)), None):
            rows = tuple(at for at, spec in enumerate(table.methods) if spec in specs)
            own_row = table.methods.index(name) if name in table.methods else rows[0]
            example = table.methods[own_row]
            extremes = _as_step(results, tables, table, name, changes_in)
            page = replace(
                page,
                table=table,
                ranking=grid_of(table),
                rows=rows,
                own_row=own_row,
                extremes=extremes or _against_the_field(table, own_row),
            )
        yield replace(page, code=fitting_code(results, example, dataset))


def _steps(info: PipelineInfo) -> set[str]:
    parts = (info.features, info.sampler, info.wrapper, info.base)
    return {name for part in parts for name in step_names(part)} | {info.spec}


def _changes(results: Results, table: Standings) -> dict[str, list[Change]]:
    """By method, the pairs of pipelines that differ in that step alone."""
    found: dict[str, list[Change]] = {}
    for find in (imbalance_changes, feature_changes):
        for change in find(table, results.pipelines):
            found.setdefault("+".join(step_names(change.treatment)), []).append(change)
    return found


def _as_step(
    results: Results,
    tables: Mapping[str, Scores],
    table: Standings,
    name: str,
    changes_in: Callable[[Standings], dict[str, list[Change]]],
) -> Extremes | None:
    """For a step that can be left out: what adding it changes, on a metric that it can move."""
    if not (changes := changes_in(table).get(name)):
        return None
    gaps, why = _gaps(table, changes), ""
    immovable = has_role(results, name, "threshold") or not gaps.any()
    if immovable and not results.metrics[table.scores.metric].thresholded:
        why = f" It does not move {table.scores.metric}, which reads only the scores."
        table = standings(tables[THRESHOLDED_METRIC].on(table.scores.datasets))
        if not (changes := changes_in(table).get(name)):
            return None
        gaps = _gaps(table, changes)
    adding = f"in {table.scores.metric} from adding {name}"
    if len(gaps) == 1:
        contexts = [change.context for change in changes]
        return _extremes(table, contexts, gaps[0], f"The change {adding} to each pipeline.{why}")
    explanation = f"The mean change {adding} to {counted(len(changes), 'pipeline')}.{why}"
    return _extremes(table, table.scores.datasets, gaps.mean(axis=1), explanation)


def _gaps(table: Standings, changes: Sequence[Change]) -> np.ndarray:
    means = table.scores.means
    return means[:, [c.treated for c in changes]] - means[:, [c.plain for c in changes]]


def _against_the_field(table: Standings, column: int) -> Extremes | None:
    means = table.scores.means
    if min(means.shape) < 2:
        return None
    others = np.delete(means, column, axis=1)
    explanation = (
        f"The {table.scores.metric} of {table.methods[column]}, less the median of the "
        f"{counted(others.shape[1], 'other pipeline')} on the same data set."
    )
    gaps = means[:, column] - np.median(others, axis=1)
    return _extremes(table, table.scores.datasets, gaps, explanation)


def _extremes(
    table: Standings, places: Sequence[str], gaps: np.ndarray, explanation: str
) -> Extremes:
    upwards = -1 if table.scores.lower_is_better else 1
    rows = sorted(zip(places, gaps.round(12).tolist(), strict=True), key=lambda row: -abs(row[1]))
    wins, losses = ([row for row in rows if side * upwards * row[1] > 0] for side in (1, -1))
    tally = f"Wins: {len(wins)}. Ties: {len(rows) - len(wins + losses)}. Losses: {len(losses)}."
    return Extremes(f"{explanation} {tally}", wins[:EXTREMES], losses[:EXTREMES])
