"""Tests of pairs of ranked methods, corrected together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING

import numpy as np

from imbbench.stats.corrections import finner, shaffer
from imbbench.stats.friedman import friedman_pairs
from imbbench.stats.holm import holm
from imbbench.stats.ranks import differences
from imbbench.stats.ttest import corrected_t_test
from imbbench.stats.wilcoxon import wilcoxon

if TYPE_CHECKING:
    from imbbench.analysis.standings import Standings

# Few enough for the temporary arrays to stay in the cache.
_CELLS_AT_ONCE = 50_000

type Columns = Sequence[int] | np.ndarray


@dataclass(frozen=True, eq=False)
class Duels:
    """Columns `a` against columns `b`, pair by pair, corrected over all of them.

    `difference` is a's mean less b's; `wins` counts the units where a is better. `lead` is 1
    where the test leans to a, -1 where it leans to b, and `outcome` keeps only significant leads.
    It goes by `p_adjusted`, which is `p_holm` unless another correction was chosen.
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
    p_adjusted: np.ndarray
    lead: np.ndarray
    outcome: np.ndarray

    def among(self, columns: Columns) -> Duels:
        """The pairs of these columns, still corrected as they were among all."""
        kept = np.isin(self.a, columns) & np.isin(self.b, columns)
        return Duels(**{name: values[kept] for name, values in vars(self).items()})


def run_duels(table: Standings, a: np.ndarray, b: np.ndarray) -> Duels:
    """Each pair's test and correction, by the choices that `table` holds."""
    parts = zip(*(_tested(table, some) for some in gains(table, a, b)), strict=True)
    gain, wins, losses, statistic, p, lead = (np.concatenate(part) for part in parts)
    if table.pair_test != "wilcoxon":
        statistic, p = _rank_tested(table, a, b)
        lead = np.sign(statistic).astype(int)
    p_holm = p_adjusted = holm(p)
    if table.correction == "finner":
        p_adjusted = finner(p)
    # Against one method, any of the hypotheses can hold together, and Shaffer's is Holm's.
    elif table.correction == "shaffer" and len(p) == comb(len(table.methods), 2):
        p_adjusted = shaffer(p, len(table.methods))
    return Duels(
        a=a,
        b=b,
        difference=(-gain if table.scores.lower_is_better else gain) + 0.0,
        wins=wins,
        ties=len(table.values) - wins - losses,
        losses=losses,
        statistic=statistic,
        p=p,
        p_holm=p_holm,
        p_adjusted=p_adjusted,
        lead=lead,
        outcome=np.where(p_adjusted < table.alpha, lead, 0),
    )


def gains(table: Standings, a: np.ndarray, b: np.ndarray) -> Iterator[np.ndarray]:
    """By how much a is better than b on each unit, a few pairs at a time."""
    columns = np.ascontiguousarray(table.upwards.T)
    step = max(_CELLS_AT_ONCE // len(table.values), 1)
    for start in range(0, max(len(a), 1), step):
        yield differences(columns[a[start : start + step]], columns[b[start : start + step]])


def _tested(table: Standings, gains: np.ndarray) -> tuple[np.ndarray, ...]:
    if table.over_folds:
        statistic, p = corrected_t_test(gains, table.test_to_train)
        lead = np.sign(statistic)
    else:
        statistic, p, lead = wilcoxon(gains)
    wins, losses = (gains > 0).sum(axis=1), (gains < 0).sum(axis=1)
    return gains.mean(axis=1), wins, losses, statistic, p, lead.astype(int)


def _rank_tested(table: Standings, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if table.pair_test == "friedman":
        return friedman_pairs(table.mean_ranks[b] - table.mean_ranks[a], *table.values.shape)
    return table.weighted_ranks[table.pair_test].pairs(a, b)
