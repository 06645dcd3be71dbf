"""Wilcoxon's two-sided signed-rank test, for many pairs at once.

Each p equals `scipy.stats.wilcoxon`'s for that pair alone. SciPy's own batch form will not do:
a tie in one pair changes the method for all, and small tied samples take it a second each.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtr
from scipy.stats import rankdata

EXACT_UNITS = 50
EXACT_UNITS_WITH_TIES = 13


class SignedRank(NamedTuple):
    """`statistic` is the smaller rank sum, T; `lead` is the sign of the side with the larger."""

    statistic: np.ndarray
    p: np.ndarray
    lead: np.ndarray


def wilcoxon(
    differences: np.ndarray,
    *,
    zeros: Literal["split", "drop"] = "split",
    continuity: bool = False,
) -> SignedRank:
    """Test each row of `differences`; all zeros give p = 1.

    Args:
        zeros: Whether the ranks of zero differences are shared between the sides, or left out.
        continuity: Apply the continuity correction to the normal approximation.
    """
    differences = np.atleast_2d(differences)
    units = differences.shape[1]
    is_zero = differences == 0
    ranks = rankdata(np.abs(differences), axis=1)
    untied = (ranks**2).sum(axis=1) == units * (units + 1) * (2 * units + 1) / 6
    untied &= ~is_zero.any(axis=1)
    if zeros == "drop":
        ranks = np.where(is_zero, 0, ranks - is_zero.sum(axis=1, keepdims=True))

    balance = (ranks * np.sign(differences)).sum(axis=1)
    excess = np.abs(balance) / 2
    statistic = ranks.sum(axis=1) / 2 - excess
    deviation = np.sqrt((ranks**2).sum(axis=1)) / 2
    distance = np.maximum(excess - 0.5 * continuity, 0)
    p = 2 * ndtr(-distance / np.maximum(deviation, 0.5))

    exact = (untied & (units <= EXACT_UNITS)) | (units <= EXACT_UNITS_WITH_TIES)
    # Mean ranks are whole or half numbers, so twice them can index an array.
    doubled = np.sort(np.where(is_zero[exact], 0, 2 * ranks[exact]).astype(int), axis=1)
    smaller_sums = np.rint(doubled.sum(axis=1) / 2 - 2 * excess[exact]).astype(int)
    p[exact] = [
        2 * _null_distribution(tuple(row))[smaller]
        for row, smaller in zip(doubled.tolist(), smaller_sums.tolist(), strict=True)
    ]
    return SignedRank(statistic, np.minimum(p, 1.0), np.sign(balance))


@lru_cache(maxsize=4096)
def _null_distribution(ranks: tuple[int, ...]) -> np.ndarray:
    """The cumulative distribution of the sum of those ranks that a fair coin picks."""
    ways = np.zeros(sum(ranks) + 1)
    ways[0] = 1
    for rank in ranks:
        ways[rank:] += ways[: len(ways) - rank].copy()
    return ways.cumsum() / 2 ** len(ranks)
