"""Shaffer's and Finner's corrections, which reject more than Holm's.

Neither SciPy, statsmodels nor scikit-posthocs has them. Each returns adjusted p-values in the
order given.
"""

from functools import cache
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from imbbench.stats.holm import step_down


def finner(p_values: ArrayLike) -> np.ndarray:
    """The i-th smallest of m p-values becomes 1 − (1 − p)^(m / i)."""

    def adjust(p: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return -np.expm1(np.log1p(-p) * len(p) / np.arange(1, len(p) + 1))

    return step_down(p_values, adjust)


def shaffer(p_values: ArrayLike, methods: int) -> np.ndarray:
    """Shaffer's static procedure, for the p-values of all pairs of so many methods.

    Holm multiplies each p by the number of hypotheses not yet rejected. This multiplies it by the
    most of those that can be true at once, given that equality is transitive.
    """
    possible = _possible_equal_pairs(methods)

    def adjust(p: np.ndarray) -> np.ndarray:
        if len(p) != comb(methods, 2):
            raise ValueError(f"{methods} methods have {comb(methods, 2)} pairs, not {len(p)}")
        left = np.arange(len(p), 0, -1)
        return p * possible[np.searchsorted(possible, left, side="right") - 1]

    return step_down(p_values, adjust)


@cache
def _possible_equal_pairs(methods: int) -> np.ndarray:
    """How many pairs are equal, over every way to put the methods in groups of equals."""
    # Bit n of possible[k] is set where k methods can have n equal pairs.
    possible = [1]
    for count in range(1, methods + 1):
        bits = 0
        for group in range(1, count + 1):
            bits |= possible[count - group] << comb(group, 2)
        possible.append(bits)
    return np.flatnonzero([bit == "1" for bit in reversed(f"{possible[-1]:b}")])
