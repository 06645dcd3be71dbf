"""Gives each row a fold number. Labels are 0 and 1; a unit is a set of rows that share a fold."""

import numpy as np
import pandas as pd

# Only the largest units are worth placing one by one; the rest are too small to upset a fold.
_PLACED_PER_FOLD = 50


def most_folds(y: np.ndarray, units: np.ndarray) -> int:
    """How many folds can each hold both classes."""
    return int(np.count_nonzero(_class_counts(y, units), axis=1).min())


def stratified_folds(
    y: np.ndarray, units: np.ndarray, folds: int, rng: np.random.Generator
) -> np.ndarray:
    """Random folds with near-equal counts of each class, at most `most_folds` of them."""
    counts = _class_counts(y, units)
    weights = counts.sum(axis=1) ** -2.0
    loads = np.zeros((2, folds))
    fold_of_unit = np.zeros(counts.shape[1], dtype=np.int32)
    negative, positive = counts > 0
    # Units with both classes go first, since the others can then fill whatever a fold lacks.
    for label, kind in ((1, positive & negative), (1, positive & ~negative), (0, ~positive)):
        members = rng.permutation(np.flatnonzero(kind))
        several = np.flatnonzero(counts[0, members] + counts[1, members] > 1)
        # Sizes are blurred, or every repeat would place units of unequal size in the same way.
        sizes = np.sqrt(weights) @ counts[:, members[several]] * rng.uniform(1, 2, len(several))
        largest = several[np.argsort(-sizes)[: _PLACED_PER_FOLD * folds]]
        for unit in members[largest]:
            fold = np.argmin((weights * counts[:, unit]) @ loads)
            fold_of_unit[unit] = fold
            loads[:, fold] += counts[:, unit]
        rest = np.delete(members, largest)
        fold_of_unit[rest] = _top_up(loads[label], counts[label, rest])
        loads += [np.bincount(fold_of_unit[rest], count[rest], folds) for count in counts]
    return rng.permutation(folds).astype(np.int32)[fold_of_unit][units]


def time_blocks(
    y: np.ndarray, time: np.ndarray, groups: np.ndarray | None, folds: int
) -> np.ndarray:
    """Up to `folds` contiguous blocks in time order, each with both classes.

    No cut falls inside one moment, one group (which lies at its first moment), or one event: a
    run of moments whose rows are mostly positive. Blocks are as even as can be in the sum of their
    shares of the rows and of the positives.
    """
    if groups is not None:
        time = pd.Series(time).groupby(groups, dropna=False).transform("min").to_numpy()
    moments = np.unique(time, return_inverse=True)[1]
    counts = _class_counts(y, moments)
    in_event = counts[1] > counts[0]
    cuts = np.flatnonzero(np.r_[True, ~(in_event[:-1] & in_event[1:]), True])
    before = np.pad(counts.cumsum(axis=1), ((0, 0), (1, 0)))[:, cuts]

    # From the end backwards: the last cut that leaves both classes for each further block.
    latest = [len(cuts) - 1]
    while len(latest) <= folds:
        cut = min(int(np.searchsorted(count, count[latest[-1]])) for count in before) - 1
        if cut < 0:
            break
        latest.append(cut)
    blocks = len(latest) - 1

    rows = before.sum(axis=0)
    progress = (rows / rows[-1] + before[1] / max(1, before[1, -1])) / 2
    chosen = [0]
    for block in range(1, blocks):
        earliest = max(int(np.searchsorted(count, count[chosen[-1]], "right")) for count in before)
        allowed = progress[earliest : latest[blocks - block] + 1]
        done = progress[chosen[-1]]
        target = done + (1 - done) / (blocks - block + 1)
        chosen.append(earliest + int(np.argmin(np.abs(allowed - target))))
    return np.searchsorted(cuts[chosen[1:]], moments, "right")


def merge_units(groups: np.ndarray, ids: np.ndarray, *, insist: bool) -> np.ndarray | None:
    """Units that keep both groups and identical rows together.

    Shared rows can chain groups up. Unless told to insist, this gives None where a chain would
    hold over half of the rows, as no fair split is then left.
    """
    if ids.max() + 1 == len(ids):
        return groups
    # SciPy is slow to import, and only grouped tables with copies need it.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first_group = groups[np.unique(ids, return_index=True)[1]]
    links = (np.ones(len(ids), dtype=bool), (groups, first_group[ids]))
    graph = coo_array(links, shape=(groups.max() + 1,) * 2)
    units = connected_components(graph, directed=False)[1][groups]
    tolerated = max(len(ids) / 2, np.bincount(groups).max())
    return units if insist or np.bincount(units).max() <= tolerated else None


def _class_counts(y: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Each unit's negatives in row 0, and its positives in row 1."""
    size = units.max() + 1
    return np.array([np.bincount(units[y == label], minlength=size) for label in (0, 1)])


def _top_up(loads: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Folds for small units, taken in order, that raise the lightest folds to one level."""
    level = ((sizes.sum() + np.sort(loads).cumsum()) / np.arange(1, len(loads) + 1)).min()
    bounds = np.maximum(level - loads, 0).cumsum()
    return np.searchsorted(bounds[:-1], sizes.cumsum() - sizes / 2)
