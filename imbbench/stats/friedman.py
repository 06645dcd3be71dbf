"""Tests on mean ranks: Friedman's, Iman and Davenport's, and Nemenyi's."""

from dataclasses import dataclass
from functools import cache
from math import inf, sqrt

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr


@dataclass(frozen=True)
class Friedman:
    """Friedman's χ² with its p, and Iman and Davenport's F with its p.

    F is infinite when all units agree on the order; `f_p` is then the χ² test's.
    """

    statistic: float
    p: float
    f: float
    f_p: float


def friedman(unit_ranks: np.ndarray, *, tie_correction: bool = True) -> Friedman:
    """Do the methods differ at all? One unit, one method or nothing but ties gives p = 1."""
    units, methods = unit_ranks.shape
    centred = unit_ranks - (methods + 1) / 2
    total = (centred**2).sum() if tie_correction else units * methods * (methods**2 - 1) / 12
    return rank_test(centred, total)


def rank_test(centred: np.ndarray, total: float) -> Friedman:
    """The test of any ranks that sum to zero in each unit; `total` is their sum of squares."""
    units, methods = centred.shape
    if units < 2 or total == 0:
        return Friedman(0.0, 1.0, 0.0, 1.0)
    freedom = methods - 1
    statistic = float(freedom * (centred.sum(axis=0) ** 2).sum() / total)
    p = float(chdtrc(freedom, statistic))
    disagreement = units * freedom - statistic
    if disagreement < 1e-9:
        return Friedman(statistic, p, inf, p)
    f = (units - 1) * statistic / disagreement
    return Friedman(statistic, p, f, float(fdtrc(freedom, freedom * (units - 1), f)))


def friedman_pairs(
    rank_gaps: np.ndarray, units: int, methods: int
) -> tuple[np.ndarray, np.ndarray]:
    """Demšar's z for each gap in mean rank, and its two-sided p before any correction."""
    z = rank_gaps / (sqrt(2) * _rank_error(units, methods))
    return z, 2 * ndtr(-np.abs(z))


def critical_difference(units: int, methods: int, alpha: float = 0.05) -> float:
    """The gap in mean rank beyond which Nemenyi's test tells two methods apart."""
    return _range_quantile(methods, alpha) * _rank_error(units, methods) if methods > 1 else 0.0


def nemenyi(rank_gaps: np.ndarray, units: int, methods: int) -> np.ndarray:
    """Nemenyi's p for each gap in mean rank; it already allows for all pairs."""
    from scipy.stats import studentized_range  # slow to import

    gaps, position = np.unique(np.abs(rank_gaps).round(9), return_inverse=True)
    return studentized_range.sf(gaps / _rank_error(units, methods), methods, inf)[position]


def _rank_error(units: int, methods: int) -> float:
    return sqrt(methods * (methods + 1) / (12 * units))


@cache
def _range_quantile(methods: int, alpha: float) -> float:
    """`studentized_range.ppf(1 - alpha, methods, inf)`, without the slow import of scipy.stats."""
    z, step = np.linspace(-9, 9, 721, retstep=True)
    lowest = methods * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * step
    low, high = 0.0, 20.0
    for _ in range(50):
        width = (low + high) / 2
        # The chance that all the others lie within `width` above the lowest.
        within = lowest @ (ndtr(z + width) - ndtr(z)) ** (methods - 1)
        low, high = (width, high) if within < 1 - alpha else (low, width)
    return low
