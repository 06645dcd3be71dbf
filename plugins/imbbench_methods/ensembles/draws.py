"""Random draws of row numbers, one line for each member."""

import numpy as np

from imbbench import InputError
from imbbench_methods.ensembles.table import Sample

Shape = tuple[int, int]


def weighted_draws(weights: np.ndarray, shape: Shape, rng: np.random.Generator) -> np.ndarray:
    """Rows drawn with replacement, each by its weight."""
    bounds = np.cumsum(weights)
    # A search for sorted points stays in the cache.
    points = np.sort(rng.random(shape))
    return np.searchsorted(bounds / bounds[-1], points, side="right")


def bootstrap_draws(sample: Sample, shape: Shape, rng: np.random.Generator) -> np.ndarray:
    """Rows drawn with replacement; as in scikit-learn, weights act through the draw."""
    if sample.weights is None:
        return rng.integers(len(sample.table), size=shape, dtype=np.uint32)
    return weighted_draws(sample.weights, shape, rng)


def draws_from(
    rows: np.ndarray, shape: Shape, replacement: bool, rng: np.random.Generator
) -> np.ndarray:
    """Even draws from `rows`."""
    if replacement:
        return rows[rng.integers(len(rows), size=shape)]
    return np.array([rng.choice(rows, shape[1], replace=False) for _ in range(shape[0])])


def majority_count(n_minority: int, n_majority: int, strategy: str | float) -> int:
    """The majority rows that undersampling keeps; a number is the minority's size over theirs."""
    if isinstance(strategy, str):
        return n_minority
    count = int(n_minority / strategy)
    if count > n_majority:
        raise InputError(
            f"sampling_strategy={strategy} needs {count} majority rows, but there are {n_majority}"
        )
    return count


def balanced_draws(
    sample: Sample, lines: int, strategy: str | float, replacement: bool, rng: np.random.Generator
) -> np.ndarray:
    """Random undersampling. With the strategy "all", the minority is drawn afresh too."""
    minority, majority = sample.minority, sample.majority
    shape = (lines, len(minority))
    if strategy == "all" and replacement:
        kept = draws_from(minority, shape, replacement, rng)
    else:
        kept = np.broadcast_to(minority, shape)
    count = majority_count(len(minority), len(majority), strategy)
    return np.hstack([kept, draws_from(majority, (lines, count), replacement, rng)])
