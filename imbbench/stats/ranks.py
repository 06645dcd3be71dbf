"""Ranks and differences in which floating-point noise breaks no tie."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

SIGNIFICANT_DIGITS = 12
BOOTSTRAP_SAMPLES = 2000


def _rounded(values: np.ndarray, magnitude: np.ndarray) -> np.ndarray:
    exponent = np.ceil(np.log10(np.maximum(magnitude, 1e-280)))
    scale = 10.0 ** (SIGNIFICANT_DIGITS - exponent)
    return np.rint(values * scale) / scale


def ranks(table: ArrayLike) -> np.ndarray:
    """Each row's ranks: 1 for its highest value, and the mean rank for ties.

    `scipy.stats.rankdata` gives the same, but importing it would slow every run down.
    """
    values = np.asarray(table, dtype=float)
    values = -_rounded(values, np.abs(values).max(axis=-1, keepdims=True))
    order = np.argsort(values, axis=-1)
    ranked = np.empty(values.shape)
    np.put_along_axis(ranked, order, sorted_ranks(np.take_along_axis(values, order, -1)), -1)
    return ranked


def sorted_ranks(rising: np.ndarray) -> np.ndarray:
    """1, 2, 3, ... along rows that are already sorted, with the mean rank for equal values."""
    opens_run = np.ones(rising.shape, dtype=bool)
    opens_run[..., 1:] = rising[..., 1:] != rising[..., :-1]
    starts = np.flatnonzero(opens_run)
    lengths = np.diff(starts, append=rising.size)
    places = np.broadcast_to(np.arange(0.5, rising.shape[-1]), rising.shape).ravel()
    return np.repeat(places[starts] + lengths / 2, lengths).reshape(rising.shape)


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
    means = np.sort(table.T @ resamples(len(table)), axis=1) / len(table)
    tail = int(BOOTSTRAP_SAMPLES * alpha / 2)
    return means[:, [tail, -tail - 1]]


@lru_cache(maxsize=8)
def resamples(units: int) -> np.ndarray:
    """How often each unit is drawn in each sample; seeded, so that a table has one answer."""
    draws = np.random.default_rng(0).multinomial(units, [1 / units] * units, BOOTSTRAP_SAMPLES)
    return draws.T.astype(float)
