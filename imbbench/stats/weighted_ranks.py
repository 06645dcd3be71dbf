"""Aligned ranks and Quade's test, which count a unit more where its methods differ more."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from imbbench.stats.friedman import Friedman, rank_test
from imbbench.stats.ranks import differences, ranks


@dataclass(frozen=True, eq=False)
class WeightedRanks:
    """Each method's mean rank, 1 being best, and each cell's rank less its unit's mean rank."""

    mean_ranks: np.ndarray
    centred: np.ndarray

    @property
    def overall(self) -> Friedman:
        """Do the methods differ at all? Aligned ranks read χ² here, and Quade's test reads F."""
        return rank_test(self.centred, (self.centred**2).sum())

    def pairs(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """z, positive where column a is better than column b, and its two-sided p.

        The variance is the exact one when each unit's scores are dealt to the methods at random.
        """
        totals = self.centred.sum(axis=0)
        variance = 2 * (self.centred**2).sum() / max(len(totals) - 1, 1)
        z = (totals[b] - totals[a]) / (np.sqrt(variance) or 1.0)
        return z, 2 * ndtr(-np.abs(z))


def aligned_ranks(table: np.ndarray) -> WeightedRanks:
    """Hodges and Lehmann's: all cells are ranked together, each less its unit's mean."""
    means = np.broadcast_to(table.mean(axis=1, keepdims=True), table.shape)
    ranked = ranks(differences(table.ravel(), means.ravel())).reshape(table.shape)
    return WeightedRanks(ranked.mean(axis=0), ranked - ranked.mean(axis=1, keepdims=True))


def quade(table: np.ndarray) -> WeightedRanks:
    """Each unit's ranks are weighted by the rank of its range, the widest counting most."""
    weights = ranks(differences(table.min(axis=1), table.max(axis=1)))
    within = ranks(table)
    centred = weights[:, None] * (within - (table.shape[1] + 1) / 2)
    return WeightedRanks(weights @ within / weights.sum(), centred)
