"""The questions that a reader brings to a leaderboard, answered without statistical terms."""

from dataclasses import dataclass

import numpy as np

from imbbench.analysis import effects, findings
from imbbench.analysis.gains import gain, has_intervals, typical_gain
from imbbench.analysis.standings import Standings
from imbbench.analysis.words import counted, listed, score_text, seconds_text
from imbbench.store.results import Results

MUCH_FASTER = 10
NO_EVIDENCE = "These results cannot say"


@dataclass(frozen=True)
class Answer:
    """`short` is a few words or, where it `names_pipeline`, the spec of the one to use."""

    short: str
    reasons: tuple[str, ...]
    names_pipeline: bool = False


def what_to_use(results: Results, table: Standings, winner: int | None) -> Answer:
    """The winner, how sure its lead is, and its gain over a middling and the nearest rival."""
    working = _working(table)
    if winner is None:
        return Answer(NO_EVIDENCE, ("Every fit failed.",))
    score = f"a mean {metric_words(table)} of {score_text(table.means[winner])}"
    rivals = [column for column in working if column != winner]
    if not rivals:
        return Answer(NO_EVIDENCE, (f"Only {table.methods[winner]} has results, with {score}.",))
    standing = f"It ranks first over {sources(table)}, with {score}. {_how_sure(table)}"
    if table.mean_ranks[winner] > table.mean_ranks[0]:
        standing = f"It has {score}. The stored scores of {table.methods[0]} rank higher."
    model = model_of(results, table.methods[winner])
    others = [at for at in rivals if model_of(results, table.methods[at]) != model]
    nearest, middle = (others or rivals)[0], rivals[len(rivals) // 2]
    compared = {middle: "a middling choice"} if middle > nearest else {}
    compared[nearest] = "the best other model" if others else "the runner-up"
    gaps = (
        f"Against {who}, {table.methods[column]}, it is {gain(table, winner, column)}."
        for column, who in compared.items()
    )
    return Answer(table.methods[winner], (standing, " ".join(gaps)), names_pipeline=True)


def when_time_is_short(results: Results, table: Standings) -> Answer:
    """A faster pipeline that is probably about as good, or else what speed would cost."""
    seconds = table.seconds
    if seconds is None or np.isnan(seconds[0]) or len(_working(table)) < 2:
        return Answer(NO_EVIDENCE, ("No two pipelines here have a time.",))

    def trade(column: int) -> str:
        times = f"{seconds_text(seconds[column])} against {seconds_text(seconds[0])}"
        return f"fits in {times}, and is {gain(table, column, 0)}."

    near = findings.cheaper(table)
    quick = [
        column
        for column in _working(table)
        if seconds[column] * MUCH_FASTER <= seconds[0]
        and not has_role(results, model_of(results, table.methods[column]), "baseline")
    ]
    reasons = [f"No faster pipeline is shown to be about as good as {table.methods[0]}."]
    if near:
        reasons = [f"It is probably about as good as {table.methods[0]}. It {trade(near)}"]
    if quick and not (near and near in quick):
        reasons.append(
            f"Of those at least {MUCH_FASTER} times as fast, {table.methods[quick[0]]} ranks "
            f"highest. It {trade(quick[0])}"
        )
    if near:
        return Answer(table.methods[near], tuple(reasons), names_pipeline=True)
    if quick and gain(table, quick[0], 0).size < 0:
        return Answer(f"{table.methods[quick[0]]}, at a price", tuple(reasons))
    return Answer(table.methods[0], tuple(reasons), names_pipeline=True)


def whether_to_resample(results: Results, table: Standings) -> Answer:
    """What a sampler alone typically changes, and how often it clearly helps or hurts."""
    found = effects.tested(table, effects.imbalance_changes(table, results.pipelines))
    alone = [
        at
        for at, change in enumerate(found.changes)
        if change.resamples and not results.pipelines[table.methods[change.treated]].wrapper
    ]
    if not alone:
        return Answer(NO_EVIDENCE, ("No model was run both with and without a sampler.",))
    duels, pairs = found.duels, counted(len(alone), "sampler–model pair")
    typical = typical_gain(table, duels.a[alone], duels.b[alone])
    effect = f"With a sampler, {metric_words(table)} is typically {typical}."
    if table.too_few(len(found.changes)):
        untested = f"No one of the {pairs} can be judged on {sources(table)}."
        short = {1: "Probably", -1: "Probably not", 0: "Too little data to say"}[typical.sign]
        return Answer(short, (f"{effect} {untested}",))
    helped = [at for at in alone if duels.outcome[at] > 0]
    hurt = (duels.outcome[alone] < 0).sum()
    tally = (
        f"Of {pairs}, it clearly helped in {len(helped) or 'none'} and hurt in {hurt or 'none'}."
    )
    short = "No" if hurt or typical.sign < 0 else "No sign that it helps"
    if typical.sign > 0:
        short = "Yes, as a rule"
    elif helped:
        short = "Only in some cases"
        tally += f" It helped {listed([table.methods[duels.a[at]] for at in helped], 3)}."
    return Answer(short, (f"{effect} {tally}",))


def about_the_threshold(results: Results, table: Standings | None) -> Answer:
    """What choosing the threshold typically changes. `table` ranks by a thresholded metric."""
    by_wrapper: dict[str, list[effects.Change]] = {}
    for change in effects.imbalance_changes(table, results.pipelines) if table else ():
        if has_role(results, change.treatment, "threshold"):
            by_wrapper.setdefault(change.treatment, []).append(change)
    if table is None or not by_wrapper:
        return Answer(NO_EVIDENCE, ("No model was run both with and without a tuned threshold.",))
    # The one that was tried on most models: choosing by the gain would flatter it.
    wrapper = max(by_wrapper, key=lambda name: (len(by_wrapper[name]), name))
    changes = by_wrapper[wrapper]
    typical = typical_gain(table, [c.treated for c in changes], [c.plain for c in changes])
    reasons = [
        f"The threshold is the score from which a row counts as positive. With {wrapper}(…) "
        f"choosing it, {metric_words(table)} is typically {typical}, over "
        f"{counted(len(changes), 'model')}."
    ]
    short = {1: "Tune it", -1: "Keep the default", 0: "No clear gain from tuning it"}[typical.sign]
    return Answer(short if has_intervals(table) else "Too little data to say", tuple(reasons))


def model_of(results: Results, spec: str) -> str:
    """`xgboost` of `smote+xgboost(max_depth=3)`."""
    return results.pipelines[spec].base.partition("(")[0]


def has_role(results: Results, method: str, role: str) -> bool:
    return method in results.methods and results.methods[method].role == role


def metric_words(table: Standings) -> str:
    return table.scores.metric.replace("_", " ")


def sources(table: Standings) -> str:
    """What the tests count as independent evidence."""
    if table.over_folds or not table.grouped:
        return table.units_text
    return f"{counted(len(table.values), 'source')} of data"


def _working(table: Standings) -> list[int]:
    return np.flatnonzero(table.fittable).tolist()


def _how_sure(table: Standings) -> str:
    rivals, tied = len(table.methods) - 1, int(table.tied.sum()) - 1
    if not findings.testable(table):
        return "That is too little data to be sure that it beats any other."
    if tied == 0:
        return f"It clearly beats {'the other' if rivals == 1 else f'all {rivals} others'}."
    if tied == rivals:
        return "Its lead may be luck: it clearly beats no other."
    return f"It clearly beats {rivals - tied} of the other {rivals}; {tied} may be just as good."
