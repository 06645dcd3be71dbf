"""Whether anything beats what is in use now, on the folds and on a held-out file."""

import numpy as np

from imbbench.analysis.formats import Grid
from imbbench.analysis.standings import Standings
from imbbench.analysis.words import counted, score_text
from imbbench.store.results import HeldOutScore, Results


def finding(results: Results, table: Standings, winner: int | None = None) -> str | None:
    """`gain` over the last run's baseline, if it named one."""
    baseline = results.runs[-1].baseline
    if not baseline:
        return None
    if baseline not in table.methods:
        return f"The baseline, {baseline}, has no {table.scores.metric} to compare with."
    return gain(table, baseline, winner)


def gain(
    table: Standings, baseline: str, winner: int | None = None, judge: bool = True
) -> str | None:
    """By how much the winner, or else the best other method, differs from the baseline.

    The interval holds for all the other methods at once, and so for the one that was picked.
    With `judge`, the text opens with how many of those intervals lie wholly on the better side.
    """
    column = table.scores.column(baseline)
    if table.always_failed[column]:
        return f"The baseline, {baseline}, failed every fit, so nothing can be compared with it."
    rivals = [at for at in np.flatnonzero(~table.always_failed).tolist() if at != column]
    if not rivals:
        return None
    best = rivals.index(winner) if winner in rivals else 0
    name, mean = table.methods[rivals[best]], table.means[rivals[best]]
    figures = (
        f"{name} has {table.scores.metric} {score_text(mean)} against the baseline's "
        f"{score_text(table.means[column])}, a difference of "
        f"{score_text(mean - table.means[column], '+')}"
    )
    if len(table.values) < 2:
        return f"{figures}. With {table.units_text} there is no interval, so that may be chance."

    intervals = table.joint_intervals(rivals, column)
    beating = intervals[:, 1] < 0 if table.scores.lower_is_better else intervals[:, 0] > 0
    low, high = (score_text(end, "+") for end in intervals[best])
    picked = f", allowing for its being the best of {len(rivals)}" * (len(rivals) > 1)
    answer = f"Nothing is shown to beat the baseline, {baseline}"
    if beating.any():
        verb = "beats" if beating.sum() == 1 else "beat"
        who = f"{beating.sum()} of {counted(len(rivals), table.scores.noun)}"
        answer = f"{who if len(rivals) > 1 else name} {verb} the baseline, {baseline}"
    interval = f"{100 * (1 - table.alpha):g}% interval {low} to {high}{picked}"
    return f"{answer}. " * judge + f"{figures} ({interval})."


def held_out_grid(results: Results) -> Grid | None:
    """The scores on the `--test` file: a row a metric, a column a pipeline or their difference."""
    if not results.held_out:
        return None
    several = len({score.dataset for score in results.held_out}) > 1
    cells: dict[str, dict[str, str]] = {}
    for score in results.held_out:
        header = "difference" if score.against else score.pipeline
        row = f"{score.dataset}: {score.metric}" if several else score.metric
        cells.setdefault(header, {})[row] = _with_interval(score)
    rows = list(dict.fromkeys(row for column in cells.values() for row in column))
    headers = sorted(cells, key=lambda header: header == "difference")
    columns = {header: [cells[header].get(row, "–") for row in rows] for header in headers}
    return Grid(
        "On the test file, which had no part in choosing the winner",
        {"metric": rows, **columns},
        ("metric",),
        "In brackets: 95% bootstrap intervals."
        + " The difference is the winner's value less the baseline's." * ("difference" in cells),
    )


def _with_interval(score: HeldOutScore) -> str:
    sign = "+" if score.against else ""
    value, low, high = (score_text(number, sign) for number in (score.value, score.low, score.high))
    return f"{value} ({low} to {high})"
