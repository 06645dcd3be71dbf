"""Deals rows into stratified folds. A unit is a set of rows that must share a fold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

type TrainTest = tuple[np.ndarray, np.ndarray]

# Only the largest units are worth placing one by one; the rest are too small to upset a fold.
_PLACED_PER_FOLD = 50


def numbered(values: np.ndarray) -> np.ndarray:
    """Numbers the distinct values from 0, in order of first appearance."""
    return pd.factorize(values, use_na_sentinel=False)[0]


def by_size(y: np.ndarray) -> np.ndarray:
    """Numbers the classes that occur from the largest, as 0, to the smallest."""
    counts = np.bincount(y)
    return np.argsort(np.argsort(-counts, kind="stable")).astype(np.int32)[y]


def units_per_class(y: np.ndarray, units: np.ndarray) -> np.ndarray:
    """How many units each class occurs in."""
    return np.array([len(pd.unique(units[y == label])) for label in range(y.max() + 1)])


def most_folds(y: np.ndarray, units: np.ndarray) -> int:
    """How many folds can each hold two classes. Smaller classes are in only some of them."""
    return int(np.sort(np.append(units_per_class(y, units), 0))[-2])


def stratified_folds(
    y: np.ndarray, units: np.ndarray, folds: int, rng: np.random.Generator
) -> np.ndarray:
    """Each row's fold: random, with near-equal counts of each class.

    Args:
        y: Class numbers from 0. Higher ones are placed first, so they should be the rarer.
        folds: At most `most_folds`.
    """
    classes, size = int(y.max()) + 1, np.bincount(units)
    weights = np.maximum(np.bincount(y), 1) ** -2.0
    rarest = np.zeros(len(size), dtype=y.dtype)
    np.maximum.at(rarest, units, y)
    mixed = np.zeros(len(size), dtype=bool)
    mixed[units[y != rarest[units]]] = True
    kind = (mixed * classes + rarest).astype(np.int16 if classes < 2**14 else np.int64)
    kind_of_row = kind[units]

    loads = np.zeros((classes, folds))
    fold_of_unit = np.zeros(len(size), dtype=np.int32)
    place = np.zeros(len(size), dtype=np.intp)
    # Units of several classes go first, since the others can then fill whatever a fold lacks.
    for current in np.flatnonzero(np.bincount(kind))[::-1]:
        members = rng.permutation(np.flatnonzero(kind == current))
        place[members] = np.arange(len(members))
        rows = np.flatnonzero(kind_of_row == current)
        fold_of_unit[members] = _deal(
            y[rows], place[units[rows]], size[members], current % classes, weights, loads, rng
        )
    return rng.permutation(folds).astype(np.int32)[fold_of_unit][units]


def train_test_pairs(fold_of_row: np.ndarray) -> Iterator[TrainTest]:
    """The ascending training and test positions of each fold. Rows of fold -1 are never tested."""
    positions = np.arange(len(fold_of_row), dtype=np.int32)
    for index in range(fold_of_row.max() + 1):
        tested = fold_of_row == index
        if tested.any():
            yield positions[~tested], positions[tested]


def holds_two_classes(y: np.ndarray, pair: TrainTest) -> bool:
    """Whether the training rows, and the test rows too, are of more than one class."""
    return all(len(rows) > 0 and np.ptp(y[rows]) > 0 for rows in pair)


def groups_apart(
    y: np.ndarray, groups: np.ndarray, pair: TrainTest, rng: np.random.Generator
) -> TrainTest:
    """The fold with no group on both sides: half of such groups only train, half are only tested.

    Dropping them all from one side would empty it where every group spans the whole table.
    """
    train, test = pair
    shared = test[np.isin(groups[test], groups[train])]
    if not len(shared):
        return pair
    names, units = np.unique(groups[shared], return_inverse=True)
    tested = np.zeros(len(names), dtype=bool)
    tested[units] = stratified_folds(by_size(y[shared]), units, 2, rng) == 1
    return train[~np.isin(groups[train], names[tested])], test[
        ~np.isin(groups[test], names[~tested])
    ]


def linked(groups: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The smallest units that keep two groupings together. Both are numbered from 0, gap-free."""
    if others.max() + 1 == len(others):
        return groups
    # SciPy is slow to import, and most tables have no groups.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first_group = groups[np.unique(others, return_index=True)[1]]
    links = (np.ones(len(others), dtype=bool), (groups, first_group[others]))
    graph = coo_array(links, shape=(groups.max() + 1,) * 2)
    return connected_components(graph, directed=False)[1][groups]


def is_chained(units: np.ndarray, groups: np.ndarray) -> bool:
    """Whether linking groups made a unit of over half of the rows, which leaves no fair split."""
    largest = np.bincount(units).max()
    return bool(largest > len(units) / 2 and largest > np.bincount(groups).max())


def _deal(
    y: np.ndarray,
    units: np.ndarray,
    size: np.ndarray,
    label: int,
    weights: np.ndarray,
    loads: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Folds for units whose rarest class is `label`; adds their rows to `loads` (class by fold)."""
    classes, folds = loads.shape
    several = np.flatnonzero(size > 1)
    # Sizes are blurred, or every repeat would place units of unequal size in the same way.
    heft = np.bincount(units, np.sqrt(weights)[y], len(size))[several]
    largest = several[
        np.argsort(-heft * rng.uniform(1, 2, len(several)))[: _PLACED_PER_FOLD * folds]
    ]
    rank = np.full(len(size), len(largest))
    rank[largest] = np.arange(len(largest))
    counts = np.bincount(rank[units] * classes + y, minlength=(len(largest) + 1) * classes)

    # Each further class starts at another fold, or all tiny classes would land in the same ones.
    turn = np.roll(np.arange(folds), max(0, label - 1))
    fold_of_unit = np.zeros(len(size), dtype=np.int32)
    for unit, count in zip(largest, counts.reshape(-1, classes), strict=False):
        fold = fold_of_unit[unit] = turn[np.argmin(((weights * count) @ loads)[turn])]
        loads[:, fold] += count
    rest = rank == len(largest)
    own = np.bincount(units[y == label], minlength=len(size))
    fold_of_unit[rest] = turn[_top_up(loads[label, turn], own[rest])]
    cells = (y.astype(np.intp) * folds + fold_of_unit[units])[rest[units]]
    loads += np.bincount(cells, minlength=loads.size).reshape(loads.shape)
    return fold_of_unit


def _top_up(loads: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Folds for small units, taken in order, that raise the lightest folds to one level."""
    level = ((sizes.sum() + np.sort(loads).cumsum()) / np.arange(1, len(loads) + 1)).min()
    bounds = np.maximum(level - loads, 0).cumsum()
    return np.searchsorted(bounds[:-1], sizes.cumsum() - sizes / 2)
