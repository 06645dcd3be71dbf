"""Nadeau and Bengio's t-test, for folds whose training rows overlap.

Each function takes one row of fold values a method or pair, and `test_to_train`, the ratio of
test rows to training rows (1/4 for five folds).
"""

import numpy as np
from scipy.special import stdtr, stdtrit


def standard_error(values: np.ndarray, test_to_train: float) -> np.ndarray:
    """The corrected standard error of each row's mean. It needs two folds or more."""
    return np.sqrt((1 / values.shape[-1] + test_to_train) * values.var(axis=-1, ddof=1))


def margin(values: np.ndarray, test_to_train: float, alpha: float = 0.05) -> np.ndarray:
    """Half the width of the confidence interval for each row's mean."""
    return stdtrit(values.shape[-1] - 1, 1 - alpha / 2) * standard_error(values, test_to_train)


def t_statistic(differences: np.ndarray, test_to_train: float, shift: float = 0.0) -> np.ndarray:
    """How many standard errors each mean lies above `shift`; infinite where nothing varies."""
    distance = differences.mean(axis=-1) - shift
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(distance == 0, 0.0, distance / standard_error(differences, test_to_train))


def corrected_t_test(
    differences: np.ndarray, test_to_train: float
) -> tuple[np.ndarray, np.ndarray]:
    """The statistic t and the two-sided p of each row; all zeros, or one fold, give p = 1."""
    differences = np.atleast_2d(differences)
    pairs, folds = differences.shape
    if folds < 2:
        return np.zeros(pairs), np.ones(pairs)
    t = t_statistic(differences, test_to_train)
    return t, 2 * stdtr(folds - 1, -np.abs(t))
