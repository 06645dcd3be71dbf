"""What standings show, in plain sentences."""

import numpy as np

from imbbench.analysis.standings import Standings
from imbbench.analysis.words import counted, listed, p_text, score_text, seconds_text, share_text
from imbbench.stats.friedman import friedman

# Below this many units, each data set is also tested over its own folds.
FEW_UNITS = 10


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
    if len(table.methods) == 1:
        return (
            f"{table.methods[0]} scores {score_text(table.means[0])} on {table.scores.metric}. "
            "There is nothing to compare it with."
        )
    if table.failed is not None and (table.failed == 1).all():
        return "Every fit failed, so there is nothing to rank."
    if (table.against_best.ties == len(table.values)).all():
        everyone = counted(len(table.methods), table.scores.noun)
        return f"All {everyone} have the same {table.scores.metric} everywhere."
    return f"{_leader(table)} {_certainty(table)}"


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


def cheapest_tie(table: Standings) -> str | None:
    """The fastest method that is not significantly worse than the best."""
    if table.seconds is None or table.failed is None or not testable(table):
        return None
    candidates = np.flatnonzero(table.tied & (table.failed < 1) & ~np.isnan(table.seconds))
    if len(candidates) < 2:
        return None
    cheapest = candidates[table.seconds[candidates].argmin()]
    time = seconds_text(table.seconds[cheapest])
    if cheapest == 0:
        return f"The best is also the cheapest of those that tie, at {time} a fit."
    sentence = (
        f"The cheapest that ties with the best is {table.methods[cheapest]}: "
        f"{score_text(table.means[cheapest])} at {time} a fit, against "
        f"{score_text(table.means[0])} at {seconds_text(table.seconds[0])}."
    )
    if table.margins is None:
        return sentence
    near = candidates[abs(table.means[candidates] - table.means[0]) <= table.margins[0]]
    if cheapest in near or not len(near):
        return sentence
    safer = near[table.seconds[near].argmin()]
    return (
        f"{sentence} That gap is wide, and a tie says only that these folds cannot prove it. "
        f"The cheapest within the best's interval is {table.methods[safer]}: "
        f"{score_text(table.means[safer])} at {seconds_text(table.seconds[safer])}."
    )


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


def _p(p: float) -> str:
    return f"= {p_text(p)}".replace("= <", "< ")


def _leader(table: Standings) -> str:
    first = np.flatnonzero(table.mean_ranks == table.mean_ranks[0])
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
    rivals = len(table.methods) - 1
    if too_few := table.too_few(rivals):
        return too_few
    test = f"({table.test} with Holm, α = {table.alpha:g})"
    tied = int(table.tied.sum()) - 1
    if tied == rivals:
        return f"No other is significantly worse {test}."
    subject = table.methods[0] if table.mean_ranks[1] == table.mean_ranks[0] else "It"
    if tied == 0:
        others = table.methods[1] if rivals == 1 else f"all {rivals} others"
        return f"{subject} is significantly better than {others} {test}."
    return (
        f"{subject} is significantly better than {rivals - tied} of the other {rivals}; "
        f"{tied} {'is' if tied == 1 else 'are'} not significantly worse {test}."
    )
