"""Holm's correction for many tests."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike


def holm(p_values: ArrayLike) -> np.ndarray:
    """Step-down adjusted p-values, in the order given."""
    return step_down(p_values, lambda p: p * np.arange(len(p), 0, -1))


def step_down(p_values: ArrayLike, adjust: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Apply `adjust` to the sorted p-values, and let none fall below that of a smaller one."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(adjust(p[order]))
    return np.minimum(adjusted, 1.0)
