"""The best cut between two classes in a long table, where the bitmap outgrows the caches.

A small histogram first bounds what a cut in each range of ranks could reach, and only the ranges
that might hold the best cut are searched.
"""

from typing import Any

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import helper
from imbbench_methods.kernels.tree_cuts import best_cut, cut_space
from imbbench_methods.kernels.tree_nodes import (
    MANY_ROWS,
    ONE,
    SLACK,
    TWO,
    ZERO,
    Array,
    Node,
    Rules,
    Work,
    impurity,
)

# Bounds pay for themselves from this number of a column's values.
MANY_LEVELS = 16_384
_MOST_RANGES, _ROWS_PER_RANGE = 1_024, 16


def bounds_space(n_rows: int, per_tree: int) -> tuple[Any, ...]:
    """The scratch space of `bounded_cut`: that of `best_cut`, and a row and a flag a range."""
    ranges = np.empty(_MOST_RANGES, np.uint32), np.empty(_MOST_RANGES, np.bool_)
    return cut_space(n_rows, per_tree), *ranges


@helper
def bounded_cut(
    work: Work, own: Any, column: Any, node: Node, rules: Rules, state: Any, least: float
) -> Any:
    """The answer of `best_cut`, unless that cannot beat `least`."""
    part = node
    if node.size >= MANY_ROWS and work.levels[column] >= MANY_LEVELS:
        part = _narrowed(work, own, column, node, rules.entropy, least)
    if not part.size:
        return True, np.inf, ZERO, 0.0
    return best_cut(work, own[0], column, part, rules, state, least)


@helper
def _open_ranges(
    buckets: Array, is_open: Array, count: Any, totals: Any, entropy: bool, least: float
) -> Any:
    """Flag the ranges in or next to which a cut might leave the least impurity.

    By concavity, no cut in a range beats taking all or none of each class's weight in it.
    Returns how many ranges are flagged, and how many hold rows.
    """
    left0 = left1 = 0.0
    before, filled = np.inf, 0
    for place in range(count):
        own0, own1 = buckets[TWO * place], buckets[TWO * place + ONE]
        bound = np.inf
        if own0 + own1 > 0.0:
            filled += 1
            after = impurity(left0 + own0, left1 + own1, totals, entropy)
            only0 = impurity(left0 + own0, left1, totals, entropy)
            only1 = impurity(left0, left1 + own1, totals, entropy)
            for corner in (before, after, only0, only1):
                bound = corner if corner < bound else bound
            least = after if after < least else least
            left0, left1, before = left0 + own0, left1 + own1, after
        buckets[TWO * count + place] = bound
    limit, flagged = least + SLACK * (totals[0] + totals[1]), 0
    for place in range(count):
        is_open[place] = buckets[TWO * count + place] <= limit
        flagged += is_open[place]
    return flagged, filled


@helper
def _narrowed(work: Work, own: Any, column: Any, node: Node, entropy: bool, least: float) -> Node:
    """A node with the same best cut, if that beats `least`; an empty one if no cut can.

    It has the rows of the open ranges. One row stands for each run of other ranges, with their
    weight in both classes, so every cut in it is one of the node's own.
    """
    ranks, rows, weights = work.ranks, work.rows, work.weights
    (_, _, buckets), range_rows, is_open = own
    top, shift = uint64(work.levels[column]) - ONE, ZERO
    while top >> shift >= uint64(min(_MOST_RANGES, node.size // _ROWS_PER_RANGE)):
        shift += ONE
    count = (top >> shift) + ONE
    for slot in range(TWO * count):
        buckets[slot] = 0.0
    for label in range(2):
        start, stop = node.spans[label]
        for i in range(start, stop):
            row = rows[i]
            place = uint64(ranks[column, row]) >> shift
            buckets[TWO * place + uint64(label)] += weights[i]
            range_rows[place] = row
    flagged, filled = _open_ranges(buckets, is_open, count, node.totals, entropy, least)
    if filled == 1 or 2 * flagged > filled:
        return node
    middle = end = work.spare
    for label in range(2 if flagged else 0):
        middle = end
        start, stop = node.spans[label]
        for i in range(start, stop):
            if is_open[uint64(ranks[column, rows[i]]) >> shift]:
                rows[end], weights[end] = rows[i], weights[i]
                end += ONE
        weight, stand_in = 0.0, ZERO
        for place in range(count + ONE):
            if place == count or is_open[place]:
                if weight > 0.0:
                    rows[end], weights[end] = range_rows[stand_in], weight
                    end += ONE
                weight = 0.0
            elif buckets[TWO * place] + buckets[TWO * place + ONE] > 0.0:
                weight += buckets[TWO * place + uint64(label)]
                stand_in = place
    spans, size = ((work.spare, middle), (middle, end)), np.int64(end - work.spare)
    return Node(spans, node.totals, size, node.n_classes, node.largest, node.tag)
