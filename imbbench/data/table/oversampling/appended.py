"""Finds the rows that an oversampler wrote at the end of a table."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from imbbench.data.table.oversampling.evidence import chance_of_excess
from imbbench.data.table.oversampling.segments import (
    MOST_ROWS,
    PROBES,
    Cloud,
    Rounding,
    covers,
    numeric_columns,
    rounding_steps,
)

_UNLIKELY = 1e-6
# The search for a segment misses at most about this share of the rows that lie on one.
_MISSED = 0.05

# Takes a count and some positions among a class's rows. Tells which of those could have been made
# from the class's first `count` rows, none from itself.
Derivable = Callable[[int, np.ndarray], np.ndarray]


def appended_rows(X: pd.DataFrame, y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Marks the end of the last run of one class, if the class's earlier rows account for it.

    `ids` numbers the distinct rows.
    """
    rows = np.flatnonzero(y == y[-1])
    others = len(y) - len(rows)
    start = np.flatnonzero(y != y[-1])[-1] + 1
    run = len(y) - start
    earlier = len(rows) - run
    marked = np.zeros(len(y), dtype=bool)
    # No sampler adds to the larger class, or takes the smaller far past it.
    if run < 2 or earlier >= others or len(rows) > 3 * others:
        return marked
    # Without the run, this class is mixed among the other, so such a run is no accident.
    stands_out = earlier >= 5 and (earlier / start) ** run < _UNLIKELY**2
    balances = stands_out and 3 * run >= earlier and abs(len(rows) / len(y) - 0.5) <= 0.02
    real = _real_count(_copies(ids[rows]), ids[rows], earlier, balances, _UNLIKELY**0.5)
    if real > earlier and len(rows) <= MOST_ROWS and len(steps := rounding_steps(X, rows)) > 1:
        cloud = Cloud.of(X, rows, steps)
        counts = (
            _real_count(_between(cloud, rounding), ids[rows], earlier, balances, _UNLIKELY)
            for rounding in (*cloud.exact_roundings(), Rounding.ALL_ROWS)
        )
        fewer = min(counts)
        # Copies lie on segments too, and show their boundary more exactly.
        real = fewer if real == len(rows) or fewer < 0.8 * real else real
    if real == len(rows) and balances:
        real = _first_within_range(X, rows, earlier)
    marked[rows[real:]] = real < others
    return marked


def _copies(ids: np.ndarray) -> Derivable:
    def derivable(count: int, chosen: np.ndarray) -> np.ndarray:
        return np.bincount(ids[:count], minlength=ids.max() + 1)[ids[chosen]] > (chosen < count)

    return derivable


def _between(cloud: Cloud, rounding: Rounding) -> Derivable:
    def derivable(count: int, chosen: np.ndarray) -> np.ndarray:
        places = cloud.points[chosen]
        near = cloud.nearest(places, np.arange(count))
        return cloud.ends(places, near, rounding, skip=chosen)[:, 0] >= 0

    return derivable


def _real_count(
    derivable: Derivable, ids: np.ndarray, earlier: int, balances: bool, doubt: float
) -> int:
    """How many of the class's rows come before the added ones; all, if chance may explain those."""
    total = len(ids)
    last = max(earlier, 2, total - min(PROBES, 1 + total // 16))
    if last >= total or derivable(last, np.arange(last, total)).mean() < 0.5:
        return total
    count = _boundary(derivable, max(earlier, 2), total)
    if count >= total:
        return total
    # One row that a table repeats many times is one piece of evidence.
    distinct = count + np.unique(ids[count:], return_index=True)[1]
    added = derivable(count, distinct[_spread_over(0, len(distinct))])
    usual = derivable(count, _spread_over(0, count))
    # A boundary that had to be searched for can be found in any dense table.
    is_sharp = count <= earlier + 2 or usual.mean() < 0.6
    is_sure = balances or (is_sharp and chance_of_excess(added, usual) < doubt)
    return count if added.mean() >= 0.9 and is_sure else total


def _boundary(derivable: Derivable, count: int, total: int) -> int:
    """The first position from `count` after which nearly every row derives from those before."""
    while count < total:
        larger = count + 1 + count // 8
        if larger >= total or derivable(larger, _spread_over(larger, total)).mean() >= 0.5:
            break
        count = larger
    before = count
    # How much each outcome speaks for a row's being real, as a log likelihood ratio.
    chance = np.clip(derivable(count, _spread_over(0, count)).mean(), _MISSED, 0.6)
    if_derived, if_not = np.log(chance / (1 - _MISSED)), np.log((1 - chance) / _MISSED)
    while count < total:
        window = _spread_over(count, min(total, count + max(PROBES, count // 16)))
        gains = np.where(derivable(count, window), if_derived, if_not).cumsum()
        if gains.max() <= 0:
            break
        # Small steps, since rows that derive from those still ahead also look real.
        before, count = count, 1 + min(int(window[gains.argmax()]), count + count // 32)
    # For that reason, the last step may have gone too far.
    while count > before + 1 and derivable(count - 1, np.array([count - 1]))[0]:
        count -= 1
    return count


def _spread_over(start: int, stop: int) -> np.ndarray:
    return np.linspace(start, stop - 1, min(PROBES, stop - start)).astype(int)


def _first_within_range(X: pd.DataFrame, rows: np.ndarray, earlier: int) -> int:
    """For samplers that do not keep to segments: where the rows stop leaving the earlier range."""
    columns = [values[rows] for values in numeric_columns(X).values()]
    # The real table may itself have ended in a few rows of this class.
    for count in range(earlier, earlier + min(5, (len(rows) - earlier) // 4)):
        if len(columns) > 1 and all(covers(v[:count], v[count:]) for v in columns):
            return count
    return len(rows)
