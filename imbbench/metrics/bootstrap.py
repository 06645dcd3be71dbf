"""Intervals for metrics of one set of test rows, by drawing the rows again."""

from collections.abc import Iterator, Sequence

import numpy as np

from imbbench.metrics.metric import Metric
from imbbench.metrics.scored import Scored

# A long table's intervals are narrow, so fewer draws place their ends as well.
MOST_DRAWS, FEWEST_DRAWS, ROWS_IN_ALL = 1000, 200, 10_000_000


def resampled(
    models: Sequence[Scored], metrics: Sequence[Metric], groups: np.ndarray | None, seed: int
) -> np.ndarray:
    """Each metric of each model in each draw, as (draw, model, metric).

    All models get the same draws, so their differences are paired. Groups are drawn whole.
    """
    values = []
    for rows in _draws(models[0].labels, groups, np.random.default_rng(seed)):
        drawn = [scored.take(rows) for scored in models]
        values.append([[metric(scored) for metric in metrics] for scored in drawn])
    return np.array(values)


def _draws(
    labels: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    positions = np.arange(len(labels))
    units = positions if groups is None else np.unique(groups, return_inverse=True)[1]
    count = units.max() + 1
    for _ in range(np.clip(ROWS_IN_ALL // len(labels), FEWEST_DRAWS, MOST_DRAWS)):
        times = np.bincount(rng.integers(count, size=count), minlength=count)
        rows = np.repeat(positions, times[units])
        if np.ptp(labels[rows]):
            yield rows
