"""What a sampler, a wrapper or a feature step adds to the same pipeline without it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from imbbench.analysis.duels import Duels
from imbbench.analysis.standings import Standings
from imbbench.analysis.words import counted, score_text
from imbbench.store.results import PipelineInfo, Results

type Pipelines = Mapping[str, PipelineInfo]


@dataclass(frozen=True)
class Change:
    """Column `treated` is column `plain`, the `context`, with `treatment` added."""

    treatment: str
    context: str
    resamples: bool
    treated: int
    plain: int


@dataclass(frozen=True, eq=False)
class Effects:
    """Changes and their tests, corrected together."""

    changes: list[Change]
    duels: Duels


def imbalance_changes(table: Standings, pipelines: Pipelines) -> list[Change]:
    """Samplers and wrappers (class weights, a tuned threshold) against the bare classifier."""
    columns = _columns(table, pipelines)
    changes = []
    for (features, sampler, wrapper, base), column in columns.items():
        plain = columns.get((features, "none", "", base), column)
        if plain != column:
            treatment = " + ".join(part for part in (sampler, wrapper) if part not in ("", "none"))
            changes.append(
                Change(treatment, table.methods[plain], sampler != "none", column, plain)
            )
    return changes


def feature_changes(table: Standings, pipelines: Pipelines) -> list[Change]:
    """Feature steps against the same pipeline without one."""
    columns = _columns(table, pipelines)
    changes = []
    for (features, sampler, wrapper, base), column in columns.items():
        plain = columns.get(("none", sampler, wrapper, base), column)
        if plain != column:
            changes.append(Change(features, table.methods[plain], False, column, plain))
    return changes


def resampling_finding(table: Standings, pipelines: Pipelines, effects: Effects) -> str | None:
    """How often a sampler alone helped or hurt, among the effects of `imbalance_changes`."""
    alone = [
        at
        for at, change in enumerate(effects.changes)
        if change.resamples and not pipelines[table.methods[change.treated]].wrapper
    ]
    if not alone:
        return None
    median = score_text(float(np.median(effects.duels.difference[alone])), "+")
    pairs = counted(len(alone), "sampler–classifier pair")
    start = f"On {table.scores.metric}, resampling"
    if table.too_few(len(effects.changes)):
        return (
            f"{start} made a median change of {median} in {pairs}, with too few units to test it."
        )
    outcome = effects.duels.outcome[alone]
    return (
        f"{start} significantly helped in {(outcome > 0).sum() or 'none'} of {pairs} and hurt in "
        f"{(outcome < 0).sum() or 'none'}; the median change is {median}."
    )


def threshold_wrappers(results: Results) -> list[str]:
    """The methods in these results that only move their member's threshold."""
    return sorted(name for name, info in results.methods.items() if info.role == "threshold")


def threshold_finding(table: Standings, results: Results) -> str | None:
    """Whether any sampler beat a tuned threshold on the same classifier."""
    columns = _columns(table, results.pipelines)
    pairs = [
        (column, columns[features, "none", threshold, base])
        for threshold in threshold_wrappers(results)
        for (features, sampler, wrapper, base), column in columns.items()
        if sampler != "none" and not wrapper and (features, "none", threshold, base) in columns
    ]
    if not pairs:
        return None
    duels = table.duels(*zip(*pairs, strict=True))
    better, worse = (duels.outcome > 0).sum(), (duels.outcome < 0).sum()
    metric, tried = table.scores.metric, counted(len(pairs), "pair")
    if table.too_few(len(pairs)):
        answer = f"There are too few units to test resampling against a tuned threshold on {metric}"
    elif better:
        answer = (
            f"On {metric}, resampling significantly beat a tuned threshold on the same classifier "
            f"in {better} of {tried}, and lost in {worse or 'none'}"
        )
    else:
        answer = (
            f"On {metric}, resampling did not significantly beat a tuned threshold on the same "
            f"classifier ({tried} tested; it lost in {worse or 'none'})"
        )
    resampled, tuned = (
        f"{table.methods[column]} ({score_text(table.means[column])})"
        for column in (duels.a.min(), duels.b.min())
    )
    return f"{answer}. The best of each in those pairs: {resampled} and {tuned}."


def _columns(table: Standings, pipelines: Pipelines) -> dict[tuple[str, str, str, str], int]:
    """Each pipeline's column by its steps. Of two with the same steps the first by name counts,
    so that the choice does not depend on their scores. One that always failed shows no effect."""
    columns: dict[tuple[str, str, str, str], int] = {}
    for spec, column in sorted((spec, column) for column, spec in enumerate(table.methods)):
        if not table.fittable[column]:
            continue
        info = pipelines[spec]
        wrapper = info.wrapper
        if wrapper and info.classifier != f"{wrapper}({info.base})":
            wrapper = info.classifier.replace(info.base, "…", 1)
        columns.setdefault((info.features, info.sampler, wrapper, info.base), column)
    return columns


def tested(table: Standings, changes: list[Change]) -> Effects:
    treated, plain = [change.treated for change in changes], [change.plain for change in changes]
    return Effects(changes, table.duels(treated, plain))
