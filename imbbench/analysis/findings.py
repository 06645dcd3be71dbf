"""What standings show, in plain sentences."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from imbbench.analysis.formats import Grid
from imbbench.analysis.scores import TIME
from imbbench.analysis.standings import Standings
from imbbench.analysis.words import counted, listed, p_text, score_text, seconds_text, share_text
from imbbench.stats import bayes
from imbbench.stats.friedman import friedman

# Below this many units, each data set is also tested over its own folds.
FEW_UNITS = 10
# How sure we must be that a cheaper pipeline is close to the best, to recommend it.
PROBABLY = 0.9


def scope(table: Standings) -> str:
    """What was ranked, by what, and what the tests count as one observation."""
    scores = table.scores
    direction = " (lower is better)" if scores.lower_is_better else ""
    where = scores.datasets[0] if table.over_folds else counted(len(scores.datasets), "data set")
    unit = "data set" if table.unit == "dataset" else f"{table.unit} ({len(table.values)})"
    return (
        f"{counted(len(table.methods), scores.noun)} on {where}, "
        f"by {scores.metric}{direction}; unit: {unit}"
    )


def places(table: Standings) -> list[int]:
    """1, 2, 2, 4: methods with the same mean rank share a place."""
    return (np.searchsorted(table.mean_ranks, table.mean_ranks) + 1).tolist()


def testable(table: Standings) -> bool:
    """Whether any method could have been found worse than the best."""
    return len(table.methods) > 1 and not table.too_few(len(table.methods) - 1)


def marked_names(table: Standings) -> tuple[list[str], str]:
    """The names, starred where they tie with the best, and the line that explains the star."""
    if not testable(table):
        return list(table.methods), ""
    names = [
        name + " *" * tied for name, tied in zip(table.methods, table.tied.tolist(), strict=True)
    ]
    return names, "* Not significantly worse than the best."


def finding(table: Standings) -> str:
    """Who leads and how sure that is, in two sentences."""
    if table.always_failed.all():
        return "Every fit failed, so there is nothing to rank."
    if len(table.methods) == 1:
        return (
            f"{table.methods[0]} scores {score_text(table.means[0])} on {table.scores.metric}. "
            "There is nothing to compare it with."
        )
    broken = [table.methods[column] for column in np.flatnonzero(table.always_failed)]
    failures = f" Every fit of {listed(broken)} failed." * bool(broken)
    if not broken and (table.against_best.ties == len(table.values)).all():
        everyone = counted(len(table.methods), table.scores.noun)
        return f"All {everyone} have the same {table.scores.metric} everywhere."
    return f"{_leader(table)} {_certainty(table)}".strip() + failures


def baseline_finding(table: Standings, baseline: str) -> str:
    """Where one method stands, and how many it beats and loses to."""
    column, rivals = table.scores.column(baseline), len(table.methods) - 1
    standing = f"The baseline, {baseline}, is in place {places(table)[column]} of {rivals + 1}."
    if not testable(table):
        return standing
    outcome = table.against(column).outcome
    return (
        f"{standing} It is significantly better than {(outcome < 0).sum() or 'none'} of the "
        f"other {rivals} and worse than {(outcome > 0).sum() or 'none'}."
    )


def cheaper(table: Standings) -> int | None:
    """The fastest pipeline that beats the best's time and is probably within `small_margin` of it.

    The probability is the t posterior's, for the mean difference over the units. A pipeline with
    a failed fit is never offered.
    """
    if not _can_be_cheaper(table) or table.seconds is None:
        return None
    gap = small_margin(table)
    faster = np.flatnonzero((table.failed == 0) & (table.seconds < table.seconds[0]))
    losses = (table.values[:, [0]] - table.values[:, faster]).T
    losses *= -1 if table.scores.lower_is_better else 1
    beyond = bayes.correlated_t(losses, gap, table.test_to_train)[:, 0]
    close = faster[1 - beyond >= PROBABLY]
    return int(close[table.seconds[close].argmin()]) if len(close) and gap > 0 else None


def small_margin(table: Standings) -> float:
    """`table.rope`, but at most a twentieth of the best's lead over the constant predictor.

    Where positives are rare, 0.01 of accuracy can be all that there is to gain.
    """
    lead = table.means[0] - table.constant
    lead = -lead if table.scores.lower_is_better else lead
    return table.rope if np.isnan(lead) else float(np.clip(lead / 20, 0, table.rope))


def cheapest_tie(table: Standings) -> str | None:
    """The sentence that recommends `cheaper`, or says that there is none."""
    if not _can_be_cheaper(table) or table.seconds is None:
        return None
    best_time, gap = seconds_text(table.seconds[0]), small_margin(table)
    if not (table.seconds[table.fittable] < table.seconds[0]).any():
        return f"The best is also the cheapest, at {best_time} a fit."
    if gap == 0:
        return f"The best does no better on {table.scores.metric} than a constant prediction."
    within = f"probably within {gap:{',.0f' if gap >= 10 else '.2g'}} of the best"
    column = cheaper(table)
    if column is None:
        return f"No cheaper pipeline is {within}, which takes {best_time} a fit."
    return (
        f"The cheapest pipeline that is {within} is {table.methods[column]}: "
        f"{score_text(table.means[column])} at {seconds_text(table.seconds[column])} a fit, "
        f"against {score_text(table.means[0])} at {best_time}."
    )


def _can_be_cheaper(table: Standings) -> bool:
    enough = len(table.values) > 1 and table.fittable.sum() > 1 and table.fittable[0]
    return bool(enough) and table.scores.metric != TIME


def measures_apart(ranking: Grid, names: Collection[str]) -> list[Grid]:
    """The ranking, and then the analyst's measures in a table of their own, to fit a terminal."""
    if not names:
        return [ranking]
    first = {header: cells for header, cells in ranking.columns.items() if header not in names}
    second = {header: ranking.columns[header] for header in ("#", *ranking.left, *names)}
    return [
        replace(ranking, columns=first),
        Grid("The same by other measures", second, ranking.left),
    ]


def optimism(table: Standings) -> str | None:
    """The warning that goes with picking a winner on one data set."""
    if not table.over_folds or len(table.methods) < 2:
        return None
    return (
        f"The best of {len(table.methods)} scores is optimistic, since the same folds chose it and "
        "measured it: expect somewhat less on new data."
    )


def overall(table: Standings) -> str:
    """The tests of whether the methods differ at all."""
    corrected, uncorrected = table.friedman, friedman(table.unit_ranks, tie_correction=False)
    sentence = (
        f"Friedman χ² = {corrected.statistic:.3f}, p {_p(corrected.p)}; "
        f"Iman–Davenport F = {corrected.f:.2f}, p {_p(corrected.f_p)}"
    )
    if abs(uncorrected.statistic - corrected.statistic) > 1e-9:
        sentence += (
            f" (without the correction for ties, χ² = {uncorrected.statistic:.2f} "
            f"and F = {uncorrected.f:.2f})"
        )
    return f"{sentence}. Nemenyi's critical difference is {table.critical_difference:.2f}."


def weighted_overall(table: Standings) -> str:
    """The same question, by aligned ranks and by Quade's test."""
    aligned, quade = (table.weighted_ranks[name].overall for name in ("aligned", "quade"))
    return (
        f"Aligned ranks χ² = {aligned.statistic:.3f}, p {_p(aligned.p)}; "
        f"Quade F = {quade.f:.2f}, p {_p(quade.f_p)}."
    )


def _p(p: float) -> str:
    return f"= {p_text(p)}".replace("= <", "< ")


def _first(table: Standings) -> np.ndarray:
    return np.flatnonzero((table.mean_ranks == table.mean_ranks[0]) & ~table.always_failed)


def _leader(table: Standings) -> str:
    first = _first(table)
    # "none has the best rank" would say the opposite of what it means.
    spelt = {"none": f"Leaving out the {table.scores.noun}"} if table.scores.folds else {}
    names = listed([spelt.get(table.methods[at], table.methods[at]) for at in first], 3)
    verb = "has" if len(first) == 1 else "share"
    metric = table.scores.metric
    if table.over_folds:
        claim = f"the best mean {metric} over {table.units_text}, {score_text(table.means[0])}"
    else:
        claim = (
            f"the best mean rank on {metric} over {table.units_text}, "
            f"{table.mean_ranks[0]:.2f} among {counted(len(table.methods), table.scores.noun)}"
        )
    if table.failed is not None and table.failed[0] > 0:
        claim += f", although {share_text(table.failed[0])} of its fits failed"
    return f"{names} {verb} {claim}."


def _certainty(table: Standings) -> str:
    rivals = int((~table.always_failed).sum()) - 1
    if not rivals:
        return ""
    if too_few := table.too_few(len(table.methods) - 1):
        return too_few
    test = f"({table.corrected_test}, α = {table.alpha:g})"
    tied = int(table.tied.sum()) - 1
    if tied == rivals:
        return f"No other is significantly worse {test}."
    subject = table.methods[0] if len(_first(table)) > 1 else "It"
    if tied == 0:
        last = table.methods[np.flatnonzero(~table.always_failed)[-1]]
        others = last if rivals == 1 else f"all {rivals} others"
        return f"{subject} is significantly better than {others} {test}."
    return (
        f"{subject} is significantly better than {rivals - tied} of the other {rivals}; "
        f"{tied} {'is' if tied == 1 else 'are'} not significantly worse {test}."
    )
