"""Every choice of suite, imbalance band, metric and unit that the pages offer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf

import numpy as np

from imbbench.analysis.scores import Scores
from imbbench.analysis.standings import Standings, standings
from imbbench.site.files import slug
from imbbench.store.results import Results

EVERYTHING = "all"
# KEEL's own dividing line is 9.
BANDS = {"low": ("Below 9", 0, 9), "middle": ("9 to 30", 9, 30), "high": ("30 and above", 30, inf)}


@dataclass(frozen=True, eq=False)
class View:
    suite: str
    band: str
    table: Standings

    @property
    def choices(self) -> dict[str, str]:
        metric, unit = self.table.scores.metric, self.table.unit
        return {"suite": self.suite, "band": self.band, "metric": metric, "unit": unit}

    @property
    def key(self) -> str:
        return ".".join(map(slug, self.choices.values()))


def all_views(results: Results, tables: Mapping[str, Scores]) -> Iterator[View]:
    """The views that have anything to rank. The first of each choice is its default."""
    for suite, members in _suites(results, next(iter(tables.values()))).items():
        for band, datasets in _bands(results, members).items():
            for scores in tables.values():
                part = scores.on(datasets)
                if np.isnan(part.means).all():
                    continue
                table = standings(part)
                yield View(suite, band, table)
                if table.grouped:
                    yield View(suite, band, standings(part, "dataset"))


def _suites(results: Results, scores: Scores) -> dict[str, list[str]]:
    """Named suites, the largest first. All data sets together lead if no cell is missing."""
    members: dict[str, list[str]] = {}
    for name in scores.datasets:
        for suite in results.datasets[name].suites:
            members.setdefault(suite, []).append(name)
    suites = dict(sorted(members.items(), key=lambda item: (-len(item[1]), item[0])))
    everything = list(scores.datasets)
    if everything in suites.values():
        return suites
    name = EVERYTHING if EVERYTHING not in suites else f"{EVERYTHING} data sets"
    if np.isnan(scores.means).any():
        return {**suites, name: everything}
    return {name: everything, **suites}


def _bands(results: Results, datasets: list[str]) -> dict[str, list[str]]:
    bands = {EVERYTHING: datasets}
    for band, (_, low, high) in BANDS.items():
        inside = [name for name in datasets if low <= results.datasets[name].imbalance_ratio < high]
        if 0 < len(inside) < len(datasets):
            bands[band] = inside
    return bands
