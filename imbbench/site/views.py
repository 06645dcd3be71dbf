"""Every choice of suite, subset of data sets, metric and unit that the pages offer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from imbbench.analysis.findings import FEW_UNITS
from imbbench.analysis.scores import Scores
from imbbench.analysis.standings import Standings, standings
from imbbench.analysis.subsets import BANDS, SITUATIONS, in_subset
from imbbench.analysis.suites import of_suite, suite_members
from imbbench.analysis.winner import companion_metric
from imbbench.site.files import slug
from imbbench.stats.blocks import complete_block
from imbbench.store.results import Results

EVERYTHING = "all"
# Up to this many pipelines, testing all pairs in every view costs next to nothing.
FEW_PIPELINES = 40


@dataclass(frozen=True, eq=False)
class View:
    """One ranking.

    Attributes:
        band: `EVERYTHING`, or one of `analysis.subsets.SUBSETS`.
        featured: It ranks by the metric that the site opens on, or by the one shown beside that.
    """

    suite: str
    band: str
    table: Standings
    featured: bool

    @property
    def choices(self) -> dict[str, str]:
        metric, unit = self.table.scores.metric, self.table.unit
        return {"suite": self.suite, "band": self.band, "metric": metric, "unit": unit}

    @property
    def key(self) -> str:
        return ".".join(map(slug, self.choices.values()))

    @property
    def paired(self) -> bool:
        """Whether all its pairs are tested, for the diagram and for head to head."""
        small = len(self.table.methods) <= FEW_PIPELINES
        return self.band == EVERYTHING or small or (self.featured and self.band in BANDS)


def all_views(results: Results, tables: Mapping[str, Scores]) -> Iterator[View]:
    """The views that have anything to rank. The first of each choice is its default.

    Situations are offered in the first suite only, by the featured metrics and the default unit.
    """
    opening = next(iter(tables.values()))
    featured = (opening.metric, companion_metric(opening.metric))
    for number, (suite, members) in enumerate(_suites(results, opening).items()):
        infos = [results.datasets[name] for name in members]
        varied = number == 0 and len({info.family for info in infos}) >= FEW_UNITS
        for band in (EVERYTHING, *BANDS, *(SITUATIONS if varied else ())):
            datasets = members if band == EVERYTHING else in_subset(band, infos)
            if band != EVERYTHING and len(datasets) in (0, len(members)):
                continue
            for metric, scores in tables.items():
                if band in SITUATIONS and metric not in featured:
                    continue
                part = of_suite(results, scores, suite).on(datasets)
                if np.isnan(part.means).all():
                    continue
                table = standings(part)
                yield View(suite, band, table, metric in featured)
                if table.grouped and band not in SITUATIONS:
                    yield View(suite, band, standings(part, "dataset"), metric in featured)


def _suites(results: Results, scores: Scores) -> dict[str, list[str]]:
    """The data sets of each suite, the largest first.

    All data sets together make a suite too, which leads unless it ranks fewer pipelines than
    the largest suite does. Where a real suite is called `all`, that one leads.
    """
    members = suite_members(results.datasets[name] for name in scores.datasets)
    order = sorted(members, key=lambda suite: (suite != EVERYTHING, -len(members[suite]), suite))
    suites = {suite: members[suite] for suite in order}
    everything = list(scores.datasets)
    if EVERYTHING in suites:
        strays = any(not results.datasets[name].suites for name in everything)
        return suites | ({"every data set": everything} if strays else {})
    if everything in suites.values():
        return suites
    if suites and _ranked(scores) < _ranked(scores.on(suites[order[0]])):
        return {**suites, EVERYTHING: everything}
    return {EVERYTHING: everything, **suites}


def _ranked(scores: Scores) -> int:
    return len(complete_block(~np.isnan(scores.means))[1])
