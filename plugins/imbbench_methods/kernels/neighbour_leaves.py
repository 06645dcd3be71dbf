"""Cuts a table into leaves: small groups of nearby rows of one kind, with bounds on each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

LEAF_ROWS = 256
_ROWS_TO_CHOOSE_A_COLUMN = 48


class Leaves(NamedTuple):
    """Rows in leaf order. Leaf `i` holds the positions from `starts[i]` up to `starts[i + 1]`.

    Attributes:
        rows: The table's row at each position, ascending inside a leaf.
        points: Its values, times one power of two that brings all of them inside [-1, 1].
        offsets: Its values less the leaf's centre, in single precision.
        norms: The squared length of that offset.
        low, high, centres, radii: Each leaf's bounding box and ball.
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


def cut_into_leaves(X: np.ndarray, kinds: np.ndarray) -> Leaves:
    """Leaves that each hold rows of one value of `kinds`."""
    groups = [
        leaf for kind in np.unique(kinds) for leaf in _halve(X, np.flatnonzero(kinds == kind))
    ]
    rows = np.concatenate(groups)
    points = X.take(rows, axis=0).astype(float, copy=False)
    # A power of two changes no comparison, and keeps single precision from overflowing.
    points *= np.ldexp(1.0, -max(int(np.frexp(max(points.max(), -points.min()))[1]), -1000))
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
    )


def _halve(X: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    if len(rows) <= LEAF_ROWS:
        yield rows
        return
    sample = X[rows[:: len(rows) // _ROWS_TO_CHOOSE_A_COLUMN]]
    values = X[rows, np.abs(sample - sample.mean(axis=0)).sum(axis=0).argmax()]
    median = np.partition(values, len(rows) // 2)[len(rows) // 2]
    # Equal values stay on one side if they can, so that the two boxes do not touch.
    below, up_to = values < median, values <= median
    left = min(below, up_to, key=lambda side: abs(2 * np.count_nonzero(side) - len(rows)))
    if not len(rows) // 8 <= np.count_nonzero(left) <= len(rows) - len(rows) // 8:
        left = below
        left[np.flatnonzero(values == median)[: len(rows) // 2 - np.count_nonzero(below)]] = True
    yield from _halve(X, rows[left])
    yield from _halve(X, rows[~left])
