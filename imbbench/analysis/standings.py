"""A complete score table in rank order, with the tests that suit its units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbbench.analysis.complete import complete
from imbbench.analysis.duels import Columns, Duels, gains, run_duels
from imbbench.analysis.scores import Scores
from imbbench.analysis.words import counted
from imbbench.errors import InputError, unknown
from imbbench.stats import bayes
from imbbench.stats.friedman import Friedman, critical_difference, friedman
from imbbench.stats.groups import cliques
from imbbench.stats.power import too_few_units
from imbbench.stats.ranks import mean_intervals, ranks
from imbbench.stats.ttest import margin
from imbbench.stats.weighted_ranks import WeightedRanks, aligned_ranks, quade

UNITS = {"family": "family", "dataset": "data set"}
PAIR_TESTS = {
    "wilcoxon": "Wilcoxon",
    "friedman": "Friedman post-hoc",
    "aligned": "aligned-ranks post-hoc",
    "quade": "Quade post-hoc",
}
CORRECTIONS = ("holm", "shaffer", "finner")
DEFAULT_ROPE = 0.01
# Below this a bootstrap has too few distinct samples to mean anything.
FEWEST_UNITS_FOR_INTERVALS = 5


@dataclass(frozen=True, eq=False)
class Standings:
    """Made by `standings`. The best method is column 0.

    Attributes:
        unit: "family" or "dataset"; "fold" where one data set is tested over its folds.
        values: The scores that the tests see, a row a unit.
        unit_ranks: Their ranks. Folds are averaged first, so one data set has one row.
        pair_test, correction: One of `PAIR_TESTS` and one of `CORRECTIONS`.
    """

    scores: Scores
    unit: str
    values: np.ndarray
    unit_ranks: np.ndarray
    alpha: float
    pair_test: str = "wilcoxon"
    correction: str = "holm"

    @property
    def methods(self) -> tuple[str, ...]:
        return self.scores.methods

    @property
    def over_folds(self) -> bool:
        return self.unit == "fold"

    @property
    def test(self) -> str:
        return "corrected t-test" if self.over_folds else PAIR_TESTS[self.pair_test]

    @property
    def corrected_test(self) -> str:
        return f"{self.test} with {self.correction.title()}"

    @property
    def test_to_train(self) -> float:
        """The t-test's correction for folds that share rows; data sets need none."""
        return self.scores.test_to_train[self.scores.datasets[0]] if self.over_folds else 0.0

    @property
    def units_text(self) -> str:
        noun = UNITS.get(self.unit, self.unit)
        return counted(len(self.values), noun if self.over_folds or self.grouped else "data set")

    @property
    def grouped(self) -> bool:
        """Whether any unit holds several data sets."""
        return len(self.unit_ranks) < len(self.scores.datasets)

    @property
    def upwards(self) -> np.ndarray:
        """`values`, with the sign that makes higher better."""
        return _upwards(self.values, self.scores)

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
        """Half the width of each mean score's interval, on one data set of two folds or more."""
        if not self.over_folds or len(self.values) < 2:
            return None
        return margin(self.values.T, self.test_to_train, self.alpha)

    @cached_property
    def failed(self) -> np.ndarray | None:
        return None if self.scores.failed is None else self.scores.failed.mean(axis=0)

    @cached_property
    def always_failed(self) -> np.ndarray:
        return np.zeros(len(self.methods), dtype=bool) if self.failed is None else self.failed == 1

    @cached_property
    def fittable(self) -> np.ndarray:
        """Which methods are neither a column of stored scores nor failed every fit."""
        return ~self.always_failed & [name not in self.scores.stored for name in self.methods]

    @cached_property
    def constant(self) -> float:
        """The constant predictor's mean over the same units; NaN where it is not known."""
        known = [[self.scores.constant.get(name, np.nan)] for name in self.scores.datasets]
        return float(_per_unit(np.array(known), self.scores, self.unit).mean())

    @cached_property
    def rope(self) -> float:
        """The gap too small to matter: 0.01, or 1% of a best score above 1, such as money."""
        return DEFAULT_ROPE * max(abs(float(self.means[0])), 1)

    @cached_property
    def seconds(self) -> np.ndarray | None:
        if self.scores.seconds is None:
            return None
        return _per_unit(self.scores.seconds, self.scores, self.unit).mean(axis=0)

    @cached_property
    def friedman(self) -> Friedman:
        return friedman(self.unit_ranks)

    @cached_property
    def weighted_ranks(self) -> dict[str, WeightedRanks]:
        return {"aligned": aligned_ranks(self.upwards), "quade": quade(self.upwards)}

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
        overall test finds a difference too. One that failed every fit ties with nothing.
        """
        tied = np.append(True, self.against_best.outcome >= 0)
        gated = not self.over_folds and len(self.methods) > 2
        return (tied | (gated and self._overall_p >= self.alpha)) & ~self.always_failed

    def too_few(self, comparisons: int) -> str | None:
        """Why none of so many comparisons could be significant, if that is so."""
        if self.over_folds:
            return None if len(self.values) > 1 else "One fold gives no test and no interval."
        if self.pair_test != "wilcoxon":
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
        return run_duels(self, np.asarray(a, dtype=int), np.asarray(b, dtype=int))

    def difference_intervals(self, duels: Duels) -> np.ndarray:
        """(low, high) for each duel's difference, each on its own."""
        gaps = self.values[:, duels.a] - self.values[:, duels.b]
        if not self.over_folds:
            return mean_intervals(gaps, self.alpha)
        return self._t_intervals(gaps, self.alpha)

    def joint_intervals(self, columns: Columns, reference: int) -> np.ndarray:
        """(low, high) for each column's gap to the reference; all hold at once (Bonferroni)."""
        gaps = self.values[:, columns] - self.values[:, [reference]]
        return self._t_intervals(gaps, self.alpha / len(columns))

    def probabilities(self, duels: Duels, rope: float, samples: int = 50_000) -> np.ndarray:
        """For each duel: the probability that a is better, equivalent, or worse."""
        leads = np.concatenate(list(gains(self, duels.a, duels.b)))
        if self.over_folds and len(self.values) > 1:
            return bayes.correlated_t(leads, rope, self.test_to_train)
        return bayes.signed_rank(leads, rope, samples=samples)

    def cliques(self, nemenyi: bool = False, among: Columns | None = None) -> list[tuple[int, int]]:
        """Runs of methods that the all-pairs test does not tell apart, as places in `among`."""
        if nemenyi:
            differs = np.abs(self.mean_ranks[:, None] - self.mean_ranks) > self.critical_difference
        else:
            differs = np.zeros((len(self.methods),) * 2, dtype=bool)
            differs[self.all_pairs.a, self.all_pairs.b] = self.all_pairs.outcome != 0
            differs = differs | differs.T
        return cliques(differs if among is None else differs[np.ix_(among, among)])

    def beside(self, other: Scores) -> np.ndarray:
        """These methods' means on another metric, over the same units; NaN where it has none."""
        position = {name: column for column, name in enumerate(other.methods)}
        table = other.on(self.scores.datasets).means[:, [position[name] for name in self.methods]]
        return _per_unit(table, self.scores, self.unit).mean(axis=0)

    @property
    def _overall_p(self) -> float:
        if self.pair_test not in ("aligned", "quade"):
            return self.friedman.f_p
        overall = self.weighted_ranks[self.pair_test].overall
        return overall.p if self.pair_test == "aligned" else overall.f_p

    def _t_intervals(self, gaps: np.ndarray, alpha: float) -> np.ndarray:
        if len(gaps) < 2:
            return np.tile([-np.inf, np.inf], (gaps.shape[1], 1))
        margins = margin(gaps.T, self.test_to_train, alpha)
        return gaps.mean(axis=0)[:, None] + np.outer(margins, (-1, 1))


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
    scores = complete(scores, keep)
    if len(scores.datasets) == 1 and scores.folds:
        unit = "fold"
    elif unit is None:
        unit = "dataset" if scores.families == scores.datasets else "family"
    means = _per_unit(scores.means, scores, unit)
    upwards = _upwards(means, scores)
    unit_ranks = ranks(upwards)
    # Among equals, one that did not fail goes first: it is the one that the verdict names.
    failed = np.zeros(len(scores.methods)) if scores.failed is None else scores.failed.mean(axis=0)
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
