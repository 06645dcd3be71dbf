"""Cuts a table into leaves: small groups of nearby rows of one kind, with bounds on each."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

LEAF_ROWS = 256
_ROWS_TO_CHOOSE_A_COLUMN = 48


class Leaves(NamedTuple):
    """Rows in leaf order. Leaf `i` holds the positions from `starts[i]` up to `starts[i + 1]`.

    Attributes:
        rows: The table's row at each position, ascending inside a leaf.
        points: Its values, times `scale`, the power of two that brings all of them inside [-1, 1].
        offsets: Its values less the leaf's centre, in single precision.
        norms: The squared length of that offset.
        low, high, centres, radii: Each leaf's bounding box and ball.
        quantum: What every squared distance is a multiple of, if the values are whole; else 0.
    """

    starts: np.ndarray
    rows: np.ndarray
    points: np.ndarray
    offsets: np.ndarray
    norms: np.ndarray
    low: np.ndarray
    high: np.ndarray
    centres: np.ndarray
    radii: np.ndarray
    quantum: float
    scale: float


def cut_into_leaves(X: np.ndarray, kinds: np.ndarray) -> Leaves:
    """Leaves that each hold rows of one value of `kinds`, small whole numbers.

    Their bounds and offsets are left for `measure_leaves` to fill in.
    """
    groups = [
        leaf
        for kind in np.flatnonzero(np.bincount(kinds))
        for leaf in _halve(X, np.flatnonzero(kinds == kind))
    ]
    rows = np.concatenate(groups)
    points = X.take(rows, axis=0).astype(float, copy=False)
    is_whole = all((part == np.rint(part)).all() for part in (points[-1], points))
    # A power of two changes no comparison, and keeps single precision from overflowing.
    scale = 2.0 ** -max(math.frexp(max(points.max(), -points.min()))[1], -1000)
    points *= scale
    per_leaf = (len(groups), X.shape[1])
    return Leaves(
        starts=np.cumsum([0, *map(len, groups)]),
        rows=rows,
        points=points,
        offsets=np.empty(points.shape, np.float32),
        norms=np.empty(len(rows), np.float32),
        low=np.full(per_leaf, np.inf),
        high=np.full(per_leaf, -np.inf),
        centres=np.zeros(per_leaf),
        radii=np.zeros(len(groups)),
        quantum=scale * scale if is_whole else 0.0,
        scale=scale,
    )


def _halve(X: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    if len(rows) <= LEAF_ROWS:
        yield rows
        return
    half = len(rows) // 2
    sample = X[rows[:: len(rows) // _ROWS_TO_CHOOSE_A_COLUMN]]
    values = X[:, np.abs(sample - sample.sum(axis=0) / len(sample)).sum(axis=0).argmax()][rows]
    median = np.partition(values, half)[half]
    left = values < median
    if missing := half - np.count_nonzero(left):
        # Equal values stay on one side if they can, so that the two boxes do not touch.
        tied = np.flatnonzero(values == median)
        if min(missing, len(tied) - missing) > 0.75 * half:
            left[tied[:missing]] = True
        elif len(tied) - missing < missing:
            left[tied] = True
    yield from _halve(X, rows.compress(left))
    yield from _halve(X, rows.compress(~left))
