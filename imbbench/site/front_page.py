"""The answers that the first page opens with, overall and by situation, and their evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from imbbench.analysis import answers
from imbbench.analysis.answers import Answer
from imbbench.analysis.findings import FEW_UNITS
from imbbench.analysis.scores import Scores
from imbbench.analysis.standings import FEWEST_UNITS_FOR_INTERVALS, Standings
from imbbench.analysis.subsets import SITUATIONS, Subset
from imbbench.analysis.winner import THRESHOLDED_METRIC, winning_column
from imbbench.site.views import EVERYTHING, View
from imbbench.store.results import Results


@dataclass(frozen=True)
class Card:
    """`evidence` is the address of the page and view that the answer was read from."""

    question: str
    answer: Answer
    evidence: str


@dataclass(frozen=True, eq=False)
class Situation:
    """`table` is None where no data set fits; `cards` is empty where too few do."""

    label: str
    table: Standings | None = None
    cards: Sequence[Card] = ()


def cards(
    results: Results, tables: Mapping[str, Scores], views: Sequence[View], view: View
) -> list[Card]:
    """The four answers, on the data sets of `view`."""
    table, metric = view.table, view.table.scores.metric
    thresholded = metric if results.metrics[metric].thresholded else THRESHOLDED_METRIC
    wanted = view.choices | {"metric": thresholded}
    beside = next((other.table for other in views if other.choices == wanted), None)
    choices = urlencode(view.choices)
    return [
        Card(
            "What should I use?",
            answers.what_to_use(results, table, winning_column(table, tables)),
            f"index.html#{choices}&at=leaderboard",
        ),
        Card(
            "And when time is short?",
            answers.when_time_is_short(results, table),
            f"time.html#{choices}&height=rank",
        ),
        Card(
            "Should I resample?",
            answers.whether_to_resample(results, table, beside),
            f"resampling.html#{choices}",
        ),
        Card(
            "What about the threshold?",
            answers.about_the_threshold(results, beside),
            f"resampling.html#{urlencode(wanted)}",
        ),
    ]


def situations(
    results: Results, tables: Mapping[str, Scores], views: Sequence[View]
) -> list[Situation]:
    """The answers again for each kind of table; none at all for results on a few sources."""
    if len(views[0].table.unit_ranks) < FEW_UNITS:
        return []
    metric = views[0].table.scores.metric
    # Where sets share a source, the view that counts it once comes first, and wins below.
    candidates = [view for view in views if view.table.scores.metric == metric]
    found = []
    for name, subset in SITUATIONS.items():
        fitting = [v for v in candidates if v.band == name or _all_in(results, v, subset)]
        ample = [v for v in fitting if _sources(v) >= FEWEST_UNITS_FOR_INTERVALS]
        if ample:
            answered = cards(results, tables, views, ample[0])
            found.append(Situation(subset.label, ample[0].table, answered))
        else:
            found.append(Situation(subset.label, fitting[0].table if fitting else None))
    return found


def _all_in(results: Results, view: View, subset: Subset) -> bool:
    infos = (results.datasets[name] for name in view.table.scores.datasets)
    return view.band == EVERYTHING and all(map(subset.holds, infos))


def _sources(view: View) -> int:
    return len(set(view.table.scores.families))
