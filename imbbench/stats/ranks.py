"""Ranks and differences in which floating-point noise breaks no tie."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata

SIGNIFICANT_DIGITS = 12
BOOTSTRAP_SAMPLES = 2000


def _rounded(values: np.ndarray, magnitude: np.ndarray) -> np.ndarray:
    exponent = np.ceil(np.log10(np.maximum(magnitude, 1e-280)))
    scale = 10.0 ** (SIGNIFICANT_DIGITS - exponent)
    return np.rint(values * scale) / scale


def ranks(table: ArrayLike) -> np.ndarray:
    """Each row's ranks: 1 for its highest value, and the mean rank for ties."""
    values = np.asarray(table, dtype=float)
    return rankdata(-_rounded(values, np.abs(values).max(axis=-1, keepdims=True)), axis=-1)


def differences(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    """`a - b` along the last axis, rounded so that 0.825 - 0.775 equals 0.375 - 0.325."""
    first, second = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    magnitude = np.maximum(np.abs(first), np.abs(second)).max(axis=-1, keepdims=True)
    return _rounded(first - second, magnitude)


def win_rates(mean_ranks: np.ndarray) -> np.ndarray:
    """The share of (unit, rival) duels that each method wins, a tie counting half."""
    rivals = len(mean_ranks) - 1
    return (rivals + 1 - mean_ranks) / rivals if rivals else np.ones(1)


def mean_intervals(table: np.ndarray, alpha: float = 0.05) -> np.ndarray:
    """Percentile bootstrap intervals for the columns' means, as a (low, high) row a column."""
    means = np.sort(table.T @ _resamples(len(table)), axis=1) / len(table)
    tail = int(BOOTSTRAP_SAMPLES * alpha / 2)
    return means[:, [tail, -tail - 1]]


@lru_cache(maxsize=8)
def _resamples(units: int) -> np.ndarray:
    """How often each unit is drawn in each sample; seeded, so that a table has one answer."""
    draws = np.random.default_rng(0).multinomial(units, [1 / units] * units, BOOTSTRAP_SAMPLES)
    return draws.T.astype(float)
