"""What a search over a model's parameters gains on its defaults, and the time that it costs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from imbbench.analysis.answers import has_role, sources
from imbbench.analysis.gains import Gain, gain
from imbbench.analysis.scores import Scores
from imbbench.analysis.standings import standings
from imbbench.store.results import Results


@dataclass(frozen=True)
class Tuning:
    """One pipeline with and without tuning. Each pair is (default, tuned).

    `evidence` says how much data both were run on, which may be less than a whole suite.
    """

    specs: tuple[str, str]
    means: tuple[float, float]
    seconds: tuple[float, float]
    gain: Gain
    evidence: str


def tunings(results: Results, scores: Scores) -> list[Tuning]:
    """Every tuned pipeline whose default was run on the same data, the best default first."""
    found = []
    for specs in _pairs(results):
        if not set(specs) <= set(scores.methods):
            continue
        both = scores.of([scores.column(spec) for spec in specs])
        if np.isnan(both.means).any(axis=1).all():
            continue
        table = standings(both)
        default, tuned = map(table.scores.column, specs)
        seconds = np.full(2, np.nan) if table.seconds is None else table.seconds
        means, times = ((row[default], row[tuned]) for row in (table.means, seconds))
        found.append(Tuning(specs, means, times, gain(table, tuned, default), sources(table)))
    return sorted(found, key=lambda one: one.means[0], reverse=not scores.lower_is_better)


def _pairs(results: Results) -> Iterator[tuple[str, str]]:
    infos = sorted(results.pipelines.values(), key=lambda info: info.spec)
    defaults = {(i.features, i.sampler, i.base): i.spec for i in infos if not i.wrapper}
    for info in infos:
        default = defaults.get((info.features, info.sampler, info.base))
        if default and has_role(results, info.wrapper, "tuning"):
            yield default, info.spec
