"""Refuses a table with rows that SMOTE or its like made, where the evidence is overwhelming.

Such a row lies exactly on the line between two others of its class, at a random place. Real rows
can too: on a grid, in a series whose gaps were filled, or where one column follows from another.
But those are evenly spaced, or adjacent in the file, or on few lines, or in every class alike.
"""

from functools import cache

import numpy as np

from imbbench.data.copies import row_ids
from imbbench.data.dataset import Dataset
from imbbench.errors import InputError

_TESTED_ROWS = 100
_NEIGHBOURS = 40
_FEWEST_ROWS = 30
_MOST_ROWS = 300_000
_MOST_COLUMNS = 30
_FEWEST_FOUND = 15
_FEWEST_DIRECTIONS = 6
_EVEN_SPACINGS = np.array([a / b for b in range(1, 7) for a in range(1, b + 1)])


def refuse_synthetic(dataset: Dataset) -> None:
    """Raises if a class has many such rows, and one at least half its size has hardly any."""
    sizes = np.bincount(dataset.y)
    columns = [column.to_numpy() for _, column in dataset.X.items() if column.dtype == np.float64]

    @cache
    def evidence(label: int) -> tuple[int, int, int]:
        return _rows_on_lines(columns, np.flatnonzero(dataset.y == label))

    for label in np.flatnonzero(sizes >= _FEWEST_ROWS):
        controls = [other for other in np.flatnonzero(2 * sizes >= sizes[label]) if other != label]
        found, tested, directions = evidence(label) if controls else (0, 0, 0)
        if found < _FEWEST_FOUND or directions < _FEWEST_DIRECTIONS:
            continue
        for usual, among, _ in map(evidence, controls):
            if 10 * usual * tested <= found * among:
                name = (dataset.classes or ("negative", "positive"))[label]
                raise InputError(
                    f"the table holds synthetic rows: {found} of {tested} rows tested in class "
                    f"{name!r} lie exactly between two others, as SMOTE's do, and {usual} in "
                    "another class. Every score would be too high. Give the table from before "
                    "resampling, or --allow-synthetic"
                )


@np.errstate(all="ignore")
def _rows_on_lines(columns: list[np.ndarray], rows: np.ndarray) -> tuple[int, int, int]:
    """How many sampled rows lie between two others, out of how many, in how many directions."""
    random = np.random.default_rng(0)
    rows = random.permutation(rows)[:_MOST_ROWS]
    # A sampler may have rounded whole numbers back, which takes its rows off their lines.
    fine = (column for column in columns if (column[rows[:1_000]] % 1 > 0).any())
    fine = (column for column in fine if np.isnan(column[rows[:1_000]]).mean() < 0.1)
    values = [column[rows] for column, _ in zip(fine, range(_MOST_COLUMNS), strict=False)]
    if len(values) < 2:
        return 0, 0, 0
    kept = np.unique(row_ids(values), return_index=True)[1]
    points = np.column_stack(values)[kept]
    points = (points - np.nanmean(points, 0)) / np.maximum(np.nanstd(points, 0), 1e-300)
    complete = np.isfinite(points).all(1)
    points, rows = points[complete], rows[kept][complete]
    if len(points) < _FEWEST_ROWS:
        return 0, 0, 0
    lengths = (points**2).sum(1)
    tested, count = min(_TESTED_ROWS, len(points)), min(_NEIGHBOURS, len(points) - 1)
    directions = []
    for at, products in enumerate(points[:tested] @ points.T):
        distances = lengths - 2 * products
        distances[at] = np.inf
        near = np.argpartition(distances, count - 1)[:count]
        near = near[np.argsort(distances[near])]
        directions += _line_through(points[near] - points[at], rows[near] - rows[at])
    found = np.array(directions).reshape(-1, points.shape[1])
    repeated = np.tril(np.abs(found @ found.T) > 0.999, -1).any(1)
    return len(found), tested, int((~repeated).sum())


def _line_through(steps: np.ndarray, rows_apart: np.ndarray) -> list[np.ndarray]:
    """The direction of a line through a row, if it has one, from the steps to its neighbours."""
    lengths = np.linalg.norm(steps, axis=1)
    directions = steps / lengths[:, None]
    # Chance lines up a pair about once in a million, however many columns differ.
    moving = (steps != 0).sum(1)
    angle = np.minimum(1e-6 ** (1 / np.maximum(moving - 1, 1)), 3e-3)
    opposite = (1 + directions @ directions.T < angle[:, None] ** 2 / 2) & (moving[:, None] > 1)
    if not opposite.any():
        return []
    first, second = np.argwhere(opposite)[0]
    nearer, farther = sorted(lengths[[first, second]])
    is_even = np.abs(nearer / farther - _EVEN_SPACINGS).min() < 0.005
    is_series = np.abs(rows_apart[[first, second]]).max() <= 2
    return [] if is_even or is_series else [directions[first]]
