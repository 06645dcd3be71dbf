"""Random draws of row numbers, one line for each member."""

import numpy as np

from imbbench.toolkit import InputError
from imbbench_methods.ensembles.table import Sample

type Shape = tuple[int, int]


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


def undersampled_sizes(sample: Sample, strategy: str | float) -> list[int]:
    """The rows that undersampling keeps of each class in `sample.by_class`.

    Args:
        strategy: imbalanced-learn's name for the classes to cut to the smallest one's size. Of two
            classes, it may be the ratio of the minority's size to the majority's.
    """
    sizes = [len(rows) for rows in sample.by_class.values()]
    if strategy == "majority":
        return [*sizes[:-1], sizes[0]]
    if isinstance(strategy, str):
        return [sizes[0]] * len(sizes)
    if len(sizes) > 2:
        raise InputError(f"sampling_strategy={strategy} needs two classes; y has {len(sizes)}")
    count = int(sizes[0] / strategy)
    if count > sizes[1]:
        raise InputError(
            f"sampling_strategy={strategy} needs {count} majority rows, but there are {sizes[1]}"
        )
    return [sizes[0], count]


def balanced_draws(
    sample: Sample, lines: int, strategy: str | float, replacement: bool, rng: np.random.Generator
) -> np.ndarray:
    """Random undersampling. With the strategy "all", the minority is drawn afresh too."""
    parts = []
    counts = undersampled_sizes(sample, strategy)
    for rows, count in zip(sample.by_class.values(), counts, strict=True):
        if rows is sample.minority:
            is_drawn = strategy == "all" and replacement
        else:
            is_drawn = strategy != "majority" or rows is sample.majority
        shape = (lines, count)
        parts.append(
            draws_from(rows, shape, replacement, rng) if is_drawn else np.broadcast_to(rows, shape)
        )
    return np.hstack(parts)
