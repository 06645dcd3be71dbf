"""Wilcoxon's two-sided signed-rank test, for many pairs at once.

Each p equals `scipy.stats.wilcoxon`'s for that pair alone. SciPy's own batch form will not do:
a tie in one pair changes the method for all, and small tied samples take it a second each.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtr

from imbbench.stats.ranks import sorted_ranks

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
    ranks, signs = _signed_ranks(np.atleast_2d(differences))
    units = ranks.shape[1]
    is_zero = signs == 0
    squares = np.einsum("pu,pu->p", ranks, ranks)
    untied = (squares == units * (units + 1) * (2 * units + 1) / 6) & ~is_zero[:, 0]
    if zeros == "drop":
        ranks = np.where(is_zero, 0, ranks - is_zero.sum(axis=1, keepdims=True))
        squares = np.einsum("pu,pu->p", ranks, ranks)

    balance = np.einsum("pu,pu->p", ranks, signs)
    excess = np.abs(balance) / 2
    statistic = ranks.sum(axis=1) / 2 - excess
    distance = np.maximum(excess - 0.5 * continuity, 0)
    p = 2 * ndtr(-distance / np.maximum(np.sqrt(squares) / 2, 0.5))

    exact = (untied & (units <= EXACT_UNITS)) | (units <= EXACT_UNITS_WITH_TIES)
    if exact.any():
        # Mean ranks are whole or half numbers, so twice them can index an array.
        doubled = np.where(is_zero[exact], 0, 2 * ranks[exact]).astype(np.uint8)
        smaller_sums = np.rint(doubled.sum(axis=1) / 2 - 2 * excess[exact]).astype(int)
        patterns, pattern = np.unique(doubled.view(f"V{units}").ravel(), return_inverse=True)
        tails = [_null_distribution(tuple(row)) for row in patterns.tolist()]
        starts = np.cumsum([0, *map(len, tails)])
        p[exact] = 2 * np.concatenate(tails)[starts[pattern] + smaller_sums]
    return SignedRank(statistic, np.minimum(p, 1.0), np.sign(balance))


def _signed_ranks(differences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's ranks of |difference|, smallest first, and the signs that go with them."""
    # Floats from zero up sort as their bits do. With the sign in the lowest bit, one plain sort
    # does the work of an argsort and two gathers.
    keys = np.ascontiguousarray(differences, dtype=float).view(np.uint64) << 1 | (differences > 0)
    keys.sort(axis=1)
    sizes = keys >> 1
    return sorted_ranks(sizes), (2.0 * (keys & 1) - 1) * (sizes > 0)


@lru_cache(maxsize=4096)
def _null_distribution(ranks: tuple[int, ...]) -> np.ndarray:
    """The cumulative distribution of the sum of those ranks that a fair coin picks."""
    ways = np.zeros(sum(ranks) + 1)
    ways[0] = 1
    for rank in ranks:
        ways[rank:] += ways[: len(ways) - rank].copy()
    return ways.cumsum() / 2 ** len(ranks)
