"""The questions that a reader brings to a leaderboard, answered without statistical terms."""

from dataclasses import dataclass

import numpy as np

from imbbench.analysis import effects, findings
from imbbench.analysis.gains import Gain, gain, has_intervals, typical_gain
from imbbench.analysis.standings import Standings
from imbbench.analysis.words import counted, listed, score_text, seconds_text
from imbbench.store.results import Results

# What counts as much faster: the first of these factors that any pipeline reaches.
SPEEDUPS = {10: "ten times", 2: "twice"}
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
    compared[nearest] = "the next model in rank" if others else "the runner-up"
    gaps = (
        f"Against {who}, {table.methods[column]}, it is {gain(table, winner, column)}."
        for column, who in compared.items()
    )
    summary = results.methods[model].summary if model in results.methods else ""
    about = [f"{model}: {summary.rstrip('.')}."] if summary else []
    return Answer(table.methods[winner], (standing, " ".join(gaps), *about), names_pipeline=True)


def when_time_is_short(results: Results, table: Standings) -> Answer:
    """A faster pipeline that is probably about as good, or else what speed would cost."""
    seconds = table.seconds
    if seconds is None or np.isnan(seconds[0]) or len(_working(table)) < 2:
        return Answer(NO_EVIDENCE, ("No two pipelines here have a time.",))

    def trade(column: int) -> str:
        times = f"{seconds_text(seconds[column])} against {seconds_text(seconds[0])}"
        return f"fits in {times}, and is {gain(table, column, 0)}."

    def at_least(times: int) -> list[int]:
        fast = (at for at in _working(table) if seconds[at] * times <= seconds[0])
        models = ((at, model_of(results, table.methods[at])) for at in fast)
        return [at for at, model in models if not has_role(results, model, "baseline")]

    best, near = table.methods[0], findings.cheaper(table)
    times = next((times for times in SPEEDUPS if at_least(times)), 0)
    quick = at_least(times)[0] if times else None
    reasons = [
        f"It is probably about as good as {best}. It {trade(near)}"
        if near
        else f"No faster pipeline is shown to be about as good as {best}, which fits in "
        f"{seconds_text(seconds[0])}."
    ]
    if quick and quick != near:
        reasons.append(
            f"Of those at least {SPEEDUPS[times]} as fast, {table.methods[quick]} ranks highest. "
            f"It {trade(quick)}"
        )
    if quick and not near:
        catch = "at a price" if gain(table, quick, 0).sign < 0 else "at some risk"
        return Answer(f"{table.methods[quick]}, {catch}", tuple(reasons))
    return Answer(table.methods[near or 0], tuple(reasons), names_pipeline=True)


def whether_to_resample(results: Results, table: Standings, alerts: Standings | None) -> Answer:
    """What a sampler alone typically changes, and how often it clearly helps or hurts.

    `alerts` ranks the same data by a thresholded metric, which resampling moves in another way.
    """
    changes = effects.imbalance_changes(table, results.pipelines)
    alone = [at for at, change in enumerate(changes) if _only_resamples(results, table, change)]
    if not alone:
        return Answer(NO_EVIDENCE, ("No model was run both with and without a sampler.",))
    pairs, typical = (
        counted(len(alone), "sampler–model pair"),
        _typical(table, [changes[at] for at in alone]),
    )
    effect = resampling_effect(results, table)
    aside = []
    if alerts and alerts is not table and (moved := resampling_effect(results, alerts)):
        aside = [f"Resampling also shifts the threshold. {moved}"]
    if table.too_few(len(changes)):
        untested = f"No one of the {pairs} can be judged on {sources(table)}."
        short = {1: "Probably", -1: "Probably not", 0: "Too little data to say"}[typical.sign]
        return Answer(short, (f"{effect} {untested}", *aside))
    outcome = effects.tested(table, changes).duels.outcome
    helped = [table.methods[changes[at].treated] for at in alone if outcome[at] > 0]
    hurt = (outcome[alone] < 0).sum()
    tally = f"Of {pairs}, it clearly helped in {len(helped) or 'none'}"
    tally += f" and hurt in {hurt or 'none'}."
    short = "No" if hurt or typical.sign < 0 else "No sign that it helps"
    if typical.sign > 0:
        short = "Yes, as a rule"
    elif helped:
        short = "Only in some cases"
        tally += f" It helped {listed(helped, 3)}."
    return Answer(short, (f"{effect} {tally}", *aside))


def resampling_effect(results: Results, table: Standings) -> str | None:
    """The sentence on what a sampler alone typically changes, if any pair shows that."""
    changes = effects.imbalance_changes(table, results.pipelines)
    alone = [change for change in changes if _only_resamples(results, table, change)]
    if not alone:
        return None
    return f"With a sampler, {metric_words(table)} is typically {_typical(table, alone)}."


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
    typical = _typical(table, changes)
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


def _only_resamples(results: Results, table: Standings, change: effects.Change) -> bool:
    return change.resamples and not results.pipelines[table.methods[change.treated]].wrapper


def _typical(table: Standings, changes: list[effects.Change]) -> Gain:
    return typical_gain(table, [c.treated for c in changes], [c.plain for c in changes])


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
