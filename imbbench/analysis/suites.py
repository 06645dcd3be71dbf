"""Which data sets and pipelines make up a suite's ranking, where suites overlap."""

from collections.abc import Iterable

import numpy as np

from imbbench.analysis.scores import Scores
from imbbench.store.results import DatasetInfo, Results


def suite_members(datasets: Iterable[DatasetInfo]) -> dict[str, list[str]]:
    """The names of the data sets that were run in each suite."""
    members: dict[str, list[str]] = {}
    for info in datasets:
        for suite in info.suites:
            members.setdefault(suite, []).append(info.name)
    return members


def of_suite(results: Results, scores: Scores, suite: str, keep: Iterable[str] = ()) -> Scores:
    """The suite's data sets, less the pipelines that are there only by way of other suites.

    Many pipelines run on a part of the suite would otherwise outnumber those run on all of it,
    and the ranking would shrink to that part. Those in `keep` stay even so.
    """
    members = suite_members(results.datasets.values())
    if suite not in members or scores.failed is None:
        return scores
    tried = ~np.isnan(scores.failed)
    rows = {name: np.isin(scores.datasets, names) for name, names in members.items()}
    in_a_whole_suite = np.zeros_like(tried)
    for own in rows.values():
        in_a_whole_suite[own] |= tried[own].all(axis=0)
    here = rows[suite]
    is_guest = ~tried[here].all(axis=0) & (tried == in_a_whole_suite)[here].all(axis=0)
    is_guest &= ~np.isin(scores.methods, list(keep))
    part = scores.on(members[suite])
    return part if is_guest.all() else part.of(np.flatnonzero(~is_guest))
