"""Finds the columns and orders that may tie rows together, by counting alone.

A model can gain from recognising a row's relatives only if relatives tend to share a label, so
most columns are ruled out here, before any model is fitted.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from imbbench.data.copies import columns_of
from imbbench.data.dataset import Dataset
from imbbench.data.forward import block_starts, event_free_cuts
from imbbench.data.partition import by_size, linked, numbered
from imbbench.data.sample import is_category

ROW_ORDER = "the row order"
# The fewest values of a key, and the largest share of the rows that one of them may hold.
_ANY_KEY, _FINE_KEY = (10, 0.2), (30, 0.03)
# Most features with few values are grades or categories, which fix far less of the label.
_COARSE_LIKENESS = 0.3
_MOST_KEYS, _MOST_CLOCKS = 3, 2
_STRETCHES, _NEIGHBOURS, _PIECE_ROWS = 30, 16, 256
_SLABS, _SLAB_ROWS = 20, 10_000


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way in which rows may be related.

    Attributes:
        name: The column, or `ROW_ORDER`.
        units: A number a row, shared by rows that a fair fold would keep together.
        pieces: Likewise for the rows that a sample must take together.
        time: For an order, each row's moment.
        coarse: It has so few values that it may be a plain category. It then counts as a key only
            if the other columns give its values away.
        doubtful: It may be no more than a feature's values, or the table sorted by a feature.
            Holding those out costs any model a little, so the evidence must be stronger.
    """

    name: str
    units: np.ndarray
    pieces: np.ndarray
    time: np.ndarray | None = None
    coarse: bool = False
    doubtful: bool = False


def candidates(dataset: Dataset) -> list[Candidate]:
    """Left-out keys, features, clocks and the row order, in that order of preference."""
    y = by_size(dataset.y)
    found = _keys(dataset, y)
    if dataset.time is None:
        clocks = [_order(name, clock, y) for name, clock in dataset.clocks.items()]
        found += [clock for clock in clocks if clock][:_MOST_CLOCKS]
        position = np.arange(len(y), dtype=np.float64)
        in_order = any((np.diff(c.time) >= 0).all() for c in found if c.time is not None)
        if not in_order and (order := _order(ROW_ORDER, position, y)):
            found.append(replace(order, doubtful=_is_sorted_by_a_feature(dataset.X)))
    return found


def _keys(dataset: Dataset, y: np.ndarray) -> list[Candidate]:
    rows = _slabs(len(y))
    columns = [
        (name, values, likeness)
        for name, values, ordered in _columns(dataset)
        if (likeness := _likeness(_units(values[rows]), y[rows], ordered))
    ]
    columns.sort(key=lambda column: (column[0] not in dataset.keys, -column[2]))
    found: list[Candidate] = []
    for name, values, likeness in columns:
        units = _units(values)
        sizes = np.bincount(units)
        if not _fits(sizes, *_ANY_KEY):
            continue
        coarse = name not in dataset.keys and not _fits(sizes, *_FINE_KEY)
        if coarse and (likeness < _COARSE_LIKENESS or np.any(values % 1 > 0)):
            continue
        same = any(np.array_equal(numbered(units), numbered(key.units)) for key in found)
        if not same and not _within_groups(units, dataset.groups):
            found.append(Candidate(name, units, units, coarse=coarse, doubtful=coarse))
        if len(found) == _MOST_KEYS:
            break
    return found


def _columns(dataset: Dataset) -> Iterator[tuple[str, np.ndarray, bool]]:
    """Each column's name, its values with NaN for gaps, and whether it may be a measurement."""
    for name, codes in dataset.keys.items():
        yield name, np.where(codes < 0, np.nan, codes), False
    for name, column in dataset.X.items():
        if not is_category(column):
            yield str(name), column.to_numpy(np.float64), True
        elif len(column.cat.categories) >= _ANY_KEY[0]:
            yield str(name), np.where(column.isna(), np.nan, column.cat.codes), False


def _order(name: str, clock: np.ndarray, y: np.ndarray) -> Candidate | None:
    """Stretches of the order, if neighbours share labels and forward folds can be cut from it."""
    missing = np.isnan(clock)
    if missing.mean() > 0.05:
        return None
    time = np.where(missing, np.nanmin(clock), clock)
    _, moments, sizes = np.unique(time, return_inverse=True, return_counts=True)
    earlier = sizes.cumsum() - sizes
    if not _likeness(earlier[moments] // _NEIGHBOURS, y, ordered=False):
        return None
    # This also passes over a table that is merely sorted by its label.
    if len(block_starts(y, time, 3)) < 3:
        return None
    cuts = event_free_cuts(y, moments)
    run_start = earlier[cuts][np.searchsorted(cuts, moments, "right") - 1]
    stretches = numbered(run_start * _STRETCHES // len(y))
    return Candidate(name, stretches, numbered(earlier[moments] // _PIECE_ROWS), time)


def _is_sorted_by_a_feature(X: pd.DataFrame) -> bool:
    """Whether a column's values come in order, or like levels, each in one run of rows."""
    for values in columns_of(X.iloc[:: 1 + len(X) // _SLAB_ROWS]):
        steps = np.diff(values[np.isfinite(values)])
        changes = np.count_nonzero(steps)
        in_runs = changes < len(steps) / 2 and changes < len(np.unique(values))
        if changes and (in_runs or (steps >= 0).all() or (steps <= 0).all()):
            return True
    return False


def _likeness(units: np.ndarray, y: np.ndarray, ordered: bool) -> float:
    """The correlation of the labels of two rows in one unit; 0 where chance explains it.

    With `ordered` it is also 0 where neighbouring values are over half as alike as equal ones,
    as they are for a measurement such as age.
    """
    sizes = np.bincount(units)
    shares = np.bincount(y) / len(y)
    repeated = sizes > 1
    if np.count_nonzero(repeated) < 2 or shares.max() == 1:
        return 0.0
    # Each row's label is a one-hot vector less the shares; these are sums of their dot products.
    variance = 1 - shares @ shares
    expected = np.bincount(units, shares[y], len(sizes))
    cells, counts = np.unique(units * len(shares) + y, return_counts=True)
    alike = np.bincount(cells // len(shares), counts * (counts - 1), len(sizes))
    size = sizes[repeated]
    within = alike[repeated] / (size - 1) - 2 * expected[repeated] + size * (shares @ shares)
    likeness = within.sum() / size.sum() / variance
    error = np.sqrt(2 * np.sum(size / (size - 1))) / size.sum()
    if likeness < max(0.005, 4 * error):
        return 0.0
    if ordered:
        following = cells + len(shares)
        places = np.minimum(np.searchsorted(cells, following), len(cells) - 1)
        matches = counts * counts[places] * (cells[places] == following)
        alike = np.bincount(cells // len(shares), matches, len(sizes))[:-1]
        usual = expected / sizes
        beside = alike / sizes[:-1] / sizes[1:] - usual[:-1] - usual[1:] + shares @ shares
        if np.average(beside, weights=(sizes * repeated)[:-1]) / variance > likeness / 2:
            return 0.0
    return float(likeness)


def _units(values: np.ndarray) -> np.ndarray:
    """Numbers the values in ascending order; each missing one stands alone, after them."""
    units, distinct = pd.factorize(values, sort=True)
    missing = units < 0
    units[missing] = len(distinct) + np.arange(np.count_nonzero(missing))
    return units


def _fits(sizes: np.ndarray, fewest: int, largest_share: float) -> bool:
    """Whether enough values repeat, over a tenth of the rows or more, and none is too common."""
    repeated, rows = sizes[sizes > 1], sizes.sum()
    enough = len(repeated) >= fewest and repeated.sum() >= rows / 10
    return bool(enough and repeated.max() <= largest_share * rows)


def _within_groups(units: np.ndarray, groups: np.ndarray | None) -> bool:
    if groups is None:
        return False
    groups = numbered(groups)
    return bool(linked(groups, units).max() == groups.max())


def _slabs(rows: int) -> np.ndarray | slice:
    """Evenly spaced runs of rows that stand for a large table."""
    if rows <= _SLABS * _SLAB_ROWS:
        return slice(None)
    starts = np.linspace(0, rows - _SLAB_ROWS, _SLABS).astype(np.intp)
    return (starts[:, None] + np.arange(_SLAB_ROWS)).ravel()
