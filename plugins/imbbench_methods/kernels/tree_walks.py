"""A random cut between two classes in a long table whose rows all weigh 1.

A uniform threshold mostly falls in a column's tail. So instead of reading all of a node's rows,
this walks the column in sorted order: from both ends until it meets a row of the node, and then
along the shorter side of the cut. Each row carries its node's tag, doubled, plus its class.
"""

from typing import Any

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import helper
from imbbench_methods.kernels.tree_cuts import draw_cut, given_cut, key_range
from imbbench_methods.kernels.tree_nodes import (
    MANY_ROWS,
    ONE,
    ZERO,
    Array,
    Node,
    Rules,
    Work,
    impurity,
    leaves_enough,
)

# Walks pay for the sorting from this number of a table's rows.
LONG_TABLE = 16_384
# A walk from one end gives up after this share of a pass over the node.
_PATIENCE = 4


@helper
def tag_rows(tags: Array, rows: Array, spans: Any, tag: int) -> None:
    """Record that these rows are in the node of that tag."""
    for label in range(2):
        start, stop = spans[label]
        for i in range(start, stop):
            tags[rows[i]] = 2 * tag + label


@helper
def walked_cut(
    work: Work, own: Any, column: Any, node: Node, rules: Rules, state: Any, least: float
) -> Any:
    """The answer of `random_cut`. `own` is each column's rows in sorted order, and their tags."""
    keys, (order, tags) = work.ranks, own
    first, last = ZERO, uint64(len(tags) - 1)
    low, high = ONE, ZERO
    walks = node.size >= MANY_ROWS
    if walks and work.levels[column] > 2:
        patience = uint64(node.size // _PATIENCE)
        first_limit, last_limit = first + patience, last - patience
        while first < first_limit and tags[order[column, first]] >> 1 != node.tag:
            first += ONE
        while last > last_limit and tags[order[column, last]] >> 1 != node.tag:
            last -= ONE
        if first < first_limit and last > last_limit:
            low = uint64(keys[column, order[column, first]])
            high = uint64(keys[column, order[column, last]])
    if low > high:
        low, high = key_range(work, column, node)
    cut, threshold = draw_cut((low, high), state)
    if walks and cut:
        start, middle = _place_of(keys, order, column, low), _place_of(keys, order, column, cut)
        stop = _place_of(keys, order, column, high + ONE)
        is_left = middle - start < stop - middle
        start, stop = (start, middle) if is_left else (middle, stop)
        if stop - start < uint64(node.size):
            count0 = count1 = 0
            for place in range(start, stop):
                tag = tags[order[column, place]]
                count0 += tag == 2 * node.tag
                count1 += tag == 2 * node.tag + 1
            left0 = np.float64(count0) if is_left else node.totals[0] - count0
            left1 = np.float64(count1) if is_left else node.totals[1] - count1
            found = np.inf
            if leaves_enough(left0 + left1, left0 + left1, node, rules):
                found = impurity(left0, left1, node.totals, rules.entropy)
            return 0 < count0 + count1 < node.size, found, cut, threshold
    return given_cut(work, column, node, rules, cut, threshold, True)


@helper
def _place_of(keys: Array, order: Array, column: Any, key: Any) -> Any:
    """How many of the table's rows lie below a key."""
    low, high = ZERO, uint64(order.shape[1])
    while low < high:
        middle = (low + high) >> ONE
        if keys[column, order[column, middle]] < key:
            low = middle + ONE
        else:
            high = middle
    return low
