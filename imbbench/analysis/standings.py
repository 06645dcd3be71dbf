"""A complete score table in rank order, with the tests that suit its units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbbench.analysis.scores import Scores
from imbbench.analysis.words import counted, listed
from imbbench.errors import InputError, unknown
from imbbench.stats import bayes
from imbbench.stats.blocks import complete_block
from imbbench.stats.friedman import Friedman, critical_difference, friedman
from imbbench.stats.groups import cliques
from imbbench.stats.holm import holm
from imbbench.stats.power import too_few_units
from imbbench.stats.ranks import differences, mean_intervals, ranks
from imbbench.stats.ttest import corrected_t_test, margin
from imbbench.stats.wilcoxon import wilcoxon

UNITS = {"family": "family", "dataset": "data set"}
DEFAULT_ROPE = 0.01
# Below this a bootstrap has too few distinct samples to mean anything.
FEWEST_UNITS_FOR_INTERVALS = 5
_CELLS_AT_ONCE = 200_000

Columns = Sequence[int] | np.ndarray


@dataclass(frozen=True, eq=False)
class Duels:
    """Columns `a` against columns `b`, pair by pair, with Holm's correction over all of them.

    `difference` is a's mean less b's; `wins` counts the units where a is better. `lead` is 1
    where the test leans to a, -1 where it leans to b, and `outcome` keeps only significant leads.
    """

    a: np.ndarray
    b: np.ndarray
    difference: np.ndarray
    wins: np.ndarray
    ties: np.ndarray
    losses: np.ndarray
    statistic: np.ndarray
    p: np.ndarray
    p_holm: np.ndarray
    lead: np.ndarray
    outcome: np.ndarray


@dataclass(frozen=True, eq=False)
class Standings:
    """Made by `standings`. The best method is column 0.

    Attributes:
        unit: "family" or "dataset"; "fold" where one data set is tested over its folds.
        values: The scores that the tests see, a row a unit.
        unit_ranks: Their ranks. Folds are averaged first, so one data set has one row.
    """

    scores: Scores
    unit: str
    values: np.ndarray
    unit_ranks: np.ndarray
    alpha: float

    @property
    def methods(self) -> tuple[str, ...]:
        return self.scores.methods

    @property
    def over_folds(self) -> bool:
        return self.unit == "fold"

    @property
    def test(self) -> str:
        return "corrected t-test" if self.over_folds else "Wilcoxon"

    @property
    def units_text(self) -> str:
        noun = UNITS.get(self.unit, self.unit)
        return counted(len(self.values), noun if self.over_folds or self.grouped else "data set")

    @property
    def grouped(self) -> bool:
        """Whether any unit holds several data sets."""
        return len(self.unit_ranks) < len(self.scores.datasets)

    @cached_property
    def mean_ranks(self) -> np.ndarray:
        return self.unit_ranks.mean(axis=0)

    @cached_property
    def means(self) -> np.ndarray:
        return self.values.mean(axis=0)

    @cached_property
    def dataset_ranks(self) -> np.ndarray:
        """The ranks on each data set, whatever the unit."""
        return ranks(_upwards(self.scores.means, self.scores))

    @cached_property
    def intervals(self) -> np.ndarray | None:
        """(low, high) for each mean rank, where there are enough units."""
        if len(self.unit_ranks) < FEWEST_UNITS_FOR_INTERVALS:
            return None
        return mean_intervals(self.unit_ranks, self.alpha)

    @cached_property
    def margins(self) -> np.ndarray | None:
        """Half the width of each mean score's interval, on one data set."""
        return margin(self.values.T, self._test_to_train, self.alpha) if self.over_folds else None

    @cached_property
    def failed(self) -> np.ndarray | None:
        return None if self.scores.failed is None else self.scores.failed.mean(axis=0)

    @cached_property
    def seconds(self) -> np.ndarray | None:
        if self.scores.seconds is None:
            return None
        return _per_unit(self.scores.seconds, self.scores, self.unit).mean(axis=0)

    @cached_property
    def friedman(self) -> Friedman:
        return friedman(self.unit_ranks)

    @cached_property
    def critical_difference(self) -> float:
        return critical_difference(len(self.unit_ranks), len(self.methods), self.alpha)

    @cached_property
    def against_best(self) -> Duels:
        return self.against(0)

    @cached_property
    def all_pairs(self) -> Duels:
        return self.duels(*np.triu_indices(len(self.methods), 1))

    @cached_property
    def tied(self) -> np.ndarray:
        """Which methods are not significantly worse than the best.

        Some method always comes first, even among equals, so none counts as worse unless the
        overall test finds a difference too.
        """
        tied = np.append(True, self.against_best.outcome >= 0)
        gated = not self.over_folds and len(self.methods) > 2
        return tied | (gated and self.friedman.f_p >= self.alpha)

    def too_few(self, comparisons: int) -> str | None:
        """Why none of so many comparisons could be significant, if that is so."""
        if self.over_folds:
            return None
        sentence = too_few_units(len(self.values), comparisons, self.alpha)
        if sentence and self.grouped:
            return f"{sentence} The sets of a family count as one."
        return sentence

    def against(self, column: int) -> Duels:
        """Every other method against this one."""
        others = np.delete(np.arange(len(self.methods)), column)
        return self.duels(others, np.full_like(others, column))

    def duels(self, a: Columns, b: Columns) -> Duels:
        a, b = np.asarray(a, dtype=int), np.asarray(b, dtype=int)
        parts = zip(*(self._tested(gains) for gains in self._gains(a, b)), strict=True)
        gain, wins, losses, statistic, p, lead = (np.concatenate(part) for part in parts)
        p_holm = holm(p)
        return Duels(
            a=a,
            b=b,
            difference=(-gain if self.scores.lower_is_better else gain) + 0.0,
            wins=wins,
            ties=len(self.values) - wins - losses,
            losses=losses,
            statistic=statistic,
            p=p,
            p_holm=p_holm,
            lead=lead,
            outcome=np.where(p_holm < self.alpha, lead, 0),
        )

    def difference_intervals(self, duels: Duels) -> np.ndarray:
        """(low, high) for each duel's difference, each on its own."""
        gaps = self.values[:, duels.a] - self.values[:, duels.b]
        if not self.over_folds:
            return mean_intervals(gaps, self.alpha)
        margins = margin(gaps.T, self._test_to_train, self.alpha)
        return duels.difference[:, None] + np.outer(margins, (-1, 1))

    def probabilities(self, duels: Duels, rope: float, samples: int = 50_000) -> np.ndarray:
        """For each duel: the probability that a is better, equivalent, or worse."""
        gains = np.concatenate(list(self._gains(duels.a, duels.b)))
        if self.over_folds:
            return bayes.correlated_t(gains, rope, self._test_to_train)
        return bayes.signed_rank(gains, rope, samples=samples)

    def cliques(self, nemenyi: bool = False) -> list[tuple[int, int]]:
        """Runs of methods that the all-pairs test does not tell apart."""
        if nemenyi:
            gaps = np.abs(self.mean_ranks[:, None] - self.mean_ranks)
            return cliques(gaps > self.critical_difference)
        differs = np.zeros((len(self.methods),) * 2, dtype=bool)
        differs[self.all_pairs.a, self.all_pairs.b] = self.all_pairs.outcome != 0
        return cliques(differs | differs.T)

    def beside(self, other: Scores) -> np.ndarray:
        """These methods' means on another metric, over the same units; NaN where it has none."""
        position = {name: column for column, name in enumerate(other.methods)}
        table = other.on(self.scores.datasets).means[:, [position[name] for name in self.methods]]
        return _per_unit(table, self.scores, self.unit).mean(axis=0)

    @property
    def _test_to_train(self) -> float:
        return self.scores.test_to_train[self.scores.datasets[0]]

    def _gains(self, a: np.ndarray, b: np.ndarray) -> Iterator[np.ndarray]:
        """By how much a is better than b on each unit, a few pairs at a time."""
        columns = np.ascontiguousarray(_upwards(self.values, self.scores).T)
        step = max(_CELLS_AT_ONCE // len(self.values), 1)
        for start in range(0, max(len(a), 1), step):
            yield differences(columns[a[start : start + step]], columns[b[start : start + step]])

    def _tested(self, gains: np.ndarray) -> tuple[np.ndarray, ...]:
        if self.over_folds:
            statistic, p = corrected_t_test(gains, self._test_to_train)
            lead = np.sign(statistic)
        else:
            statistic, p, lead = wilcoxon(gains)
        wins, losses = (gains > 0).sum(axis=1), (gains < 0).sum(axis=1)
        return gains.mean(axis=1), wins, losses, statistic, p, lead.astype(int)


def standings(
    scores: Scores, unit: str | None = None, alpha: float = 0.05, keep: str | None = None
) -> Standings:
    """Rank the largest complete part of `scores` that holds the method `keep`.

    The unit is the family by default, where the data sets have families.
    """
    if unit is not None and unit not in UNITS:
        raise unknown("unit", unit, UNITS)
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha:g}")
    scores = _complete(scores, keep)
    if len(scores.datasets) == 1 and len(scores.folds.get(scores.datasets[0], ())) > 1:
        unit = "fold"
    elif unit is None:
        unit = "dataset" if scores.families == scores.datasets else "family"
    means = _per_unit(scores.means, scores, unit)
    upwards = _upwards(means, scores)
    unit_ranks = ranks(upwards)
    # Among equals, one that did not fail goes first: it is the one that the verdict names.
    failed = np.zeros(len(scores.methods)) if scores.failed is None else scores.failed.sum(axis=0)
    order = np.lexsort((failed, ranks(upwards.mean(axis=0)), unit_ranks.sum(axis=0)))
    scores = scores.of(order)
    values = scores.folds[scores.datasets[0]] if unit == "fold" else means[:, order]
    return Standings(scores, unit, values, unit_ranks[:, order], alpha)


def unit_names(table: Standings) -> list[str]:
    """The name of each row of `table.values`."""
    if table.over_folds:
        return [f"fold {number + 1}" for number in range(len(table.values))]
    return (
        sorted(set(table.scores.families)) if table.unit == "family" else [*table.scores.datasets]
    )


def _upwards(table: np.ndarray, scores: Scores) -> np.ndarray:
    return -table if scores.lower_is_better else table


def _per_unit(table: np.ndarray, scores: Scores, unit: str) -> np.ndarray:
    if unit != "family":
        return table
    _, family, sizes = np.unique(scores.families, return_inverse=True, return_counts=True)
    grouped = table[np.argsort(family, kind="stable")]
    return np.add.reduceat(grouped, sizes.cumsum() - sizes) / sizes[:, None]


def _complete(scores: Scores, keep: str | None) -> Scores:
    present = ~np.isnan(scores.means)
    rows, columns = complete_block(present, None if keep is None else scores.column(keep))
    if not len(rows):
        subject = f"{keep} has no" if keep else f"no {scores.noun} has a"
        raise InputError(f"{subject} complete {scores.metric} result on any data set")
    if present.all():
        return scores
    notes = []
    # Whatever was never run here is no news; whatever was run and is not ranked is.
    tried = present if scores.failed is None else present | ~np.isnan(scores.failed)
    for noun, names, kept, seen in (
        (scores.noun, scores.methods, columns, tried.any(axis=0) | (scores.failed is None)),
        ("data set", scores.datasets, rows, np.ones(len(present), dtype=bool)),
    ):
        if left_out := [names[at] for at in np.setdiff1d(np.flatnonzero(seen), kept)]:
            notes.append(
                f"Left out for missing {scores.metric} values, {counted(len(left_out), noun)}: "
                f"{listed(left_out)}."
            )
    return scores.on(scores.datasets[row] for row in rows).of(columns).noting(*notes)
