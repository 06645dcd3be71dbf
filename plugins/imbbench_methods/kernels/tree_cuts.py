"""The best cut of a column, or a random one, between two classes."""

from typing import Any

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import helper
from imbbench_methods.kernels.ranking import key_of, value_of
from imbbench_methods.kernels.tree_buckets import (
    BY_RANK,
    BY_WORD,
    bucket_of,
    bucket_space,
    finish_cut,
    mark_anchors,
)
from imbbench_methods.kernels.tree_nodes import (
    ONE,
    TWO,
    ZERO,
    Array,
    Node,
    Rules,
    Work,
    impurity,
    leaves_enough,
)

# A bucket holds the weight of class 0, the weight of class 1, and its number of rows.
_FIELDS, _ROW_COUNT = np.uint64(3), np.uint64(2)


def cut_space(n_rows: int, per_tree: int) -> tuple[Array, ...]:
    """The scratch space of `best_cut`."""
    return *bucket_space(n_rows, per_tree), np.empty(3 * (2 * per_tree + 16))


@helper
def _pour(
    work: Work,
    own: Any,
    column: Any,
    span: Any,
    layout: int,
    field: Any,
    are_anchors: bool,
    count_rows: bool,
) -> None:
    """Add the weights of `rows[span]` to their buckets' `field`."""
    ranks, rows, weights = work.ranks, work.rows, work.weights
    bitmap, anchor_ranks, buckets = own
    usual_rank = uint64(work.usual_ranks[column])
    if layout == BY_WORD and usual_rank >= ranks.shape[1] and not count_rows:
        # Most of a forest's time is spent here, so this case has a loop without the tests below.
        for i in range(span[0], span[1]):
            rank = uint64(ranks[column, rows[i]])
            bucket = bucket_of(rank, bitmap, BY_WORD)
            buckets[_FIELDS * bucket + field] += weights[i]
            if are_anchors:
                anchor_ranks[bucket >> ONE] = rank
        return
    # Additions to one place in memory wait for each other, so a sparse column's zeros are summed
    # in a register.
    usual_weight, usual_rows = 0.0, 0
    for i in range(span[0], span[1]):
        rank = uint64(ranks[column, rows[i]])
        if rank == usual_rank:
            usual_weight += weights[i]
            usual_rows += 1
            continue
        bucket = bucket_of(rank, bitmap, layout)
        buckets[_FIELDS * bucket + field] += weights[i]
        if are_anchors:
            anchor_ranks[bucket >> ONE] = rank
        if count_rows:
            buckets[_FIELDS * bucket + _ROW_COUNT] += 1.0
    if usual_rows:
        bucket = bucket_of(usual_rank, bitmap, layout)
        buckets[_FIELDS * bucket + field] += usual_weight
        buckets[_FIELDS * bucket + _ROW_COUNT] += usual_rows
        if are_anchors:
            anchor_ranks[bucket >> ONE] = usual_rank


@helper
def _scan(buckets: Array, count: Any, node: Node, rules: Rules) -> Any:
    """(whether the column varies, the least impurity, the last bucket left of that cut)."""
    first, last = ZERO, count - ONE
    while buckets[_FIELDS * first] + buckets[_FIELDS * first + ONE] == 0.0:
        first += ONE
    while buckets[_FIELDS * last] + buckets[_FIELDS * last + ONE] == 0.0:
        last -= ONE
    least, best = np.inf, first
    left0 = left1 = left_rows = 0.0
    for bucket in range(first, last):
        left0 += buckets[_FIELDS * bucket]
        left1 += buckets[_FIELDS * bucket + ONE]
        if rules.limits_leaves:
            left_rows += buckets[_FIELDS * bucket + _ROW_COUNT]
            if not leaves_enough(left_rows, left0 + left1, node, rules):
                continue
        found = impurity(left0, left1, node.totals, rules.entropy)
        if found < least:
            least, best = found, bucket
    return first < last, least, best


@helper
def best_cut(
    work: Work, own: Any, column: Any, node: Node, rules: Rules, state: Any, least: float
) -> Any:
    """The cut that leaves the least impurity."""
    n_levels = uint64(work.levels[column])
    if n_levels <= TWO:
        return given_cut(work, column, node, rules, n_levels - ONE, 0.0, False)
    bitmap, anchor_ranks, buckets = own
    span0, span1 = node.spans
    size1 = np.int64(span1[1] - span1[0])
    rarer = 1 if 2 * size1 <= node.size else 0
    # A limit on leaves can force a cut inside a gap, so then every row is an anchor.
    mark_all = rules.limits_leaves
    n_marks = node.size if mark_all else (size1 if rarer else node.size - size1)
    layout, n_buckets, n_anchors = BY_RANK, n_levels, ZERO
    if n_levels > uint64(2 * n_marks + 8):
        marked = node.spans if mark_all else (span1 if rarer else span0, (ZERO, ZERO))
        layout, n_anchors = mark_anchors(
            work.ranks, column, n_levels, work.rows, marked, node.size, bitmap
        )
        n_buckets = TWO * n_anchors + ONE
    for slot in range(_FIELDS * n_buckets):
        buckets[slot] = 0.0
    for label in range(2):
        are_anchors = layout != BY_RANK and (mark_all or label == rarer)
        span = span1 if label else span0
        _pour(work, own, column, span, layout, uint64(label), are_anchors, mark_all)
    varies, found, bucket = _scan(buckets, n_buckets, node, rules)
    return varies, found, finish_cut(bitmap, anchor_ranks, n_anchors, bucket), 0.0


@helper
def random_cut(
    work: Work, own: Any, column: Any, node: Node, rules: Rules, state: Any, least: float
) -> Any:
    """A cut at a uniform threshold between the node's extremes."""
    cut, threshold = draw_cut(key_range(work, column, node), state)
    return given_cut(work, column, node, rules, cut, threshold, False)


@helper
def key_range(work: Work, column: Any, node: Node) -> Any:
    """The least and the greatest key in a node; of a binary column, those in the table."""
    low, high = key_of(work.values[column, 0]), key_of(work.values[column, 1])
    if work.levels[column] > 2:
        low, high = high, low
        for start, stop in node.spans:
            for i in range(start, stop):
                key = uint64(work.ranks[column, work.rows[i]])
                low = key if key < low else low
                high = key if key > high else high
    return low, high


@helper
def draw_cut(keys: Any, state: Any) -> Any:
    """The cut and the threshold of a uniform draw between two keys; no cut, 0, if they are one."""
    if keys[0] == keys[1]:
        return ZERO, 0.0
    lowest, highest = np.float64(value_of(keys[0])), np.float64(value_of(keys[1]))
    threshold = lowest + (highest - lowest) * (np.int64(state >> uint64(11)) * 2.0**-53)
    threshold = threshold if threshold < highest else lowest
    nearest = np.float32(threshold)
    return key_of(nearest) + (ONE if nearest <= threshold else ZERO), threshold


@helper
def left_of(work: Work, column: Any, span: Any, cut: Any, unweighted: bool) -> Any:
    """The weight and the number of the rows whose rank is below `cut`."""
    ranks, rows, weights = work.ranks, work.rows, work.weights
    weight, count = 0.0, 0
    for i in range(span[0], span[1]):
        is_left = ranks[column, rows[i]] < cut
        weight += weights[i] * is_left
        count += is_left
    return np.float64(count) if unweighted else weight, count


@helper
def given_cut(
    work: Work, column: Any, node: Node, rules: Rules, cut: Any, threshold: float, unweighted: bool
) -> Any:
    """A search's answer for a cut that is already chosen."""
    if not cut:
        return False, np.inf, cut, threshold
    left0, rows0 = left_of(work, column, node.spans[0], cut, unweighted)
    left1, rows1 = left_of(work, column, node.spans[1], cut, unweighted)
    found = np.inf
    if leaves_enough(np.float64(rows0 + rows1), left0 + left1, node, rules):
        found = impurity(left0, left1, node.totals, rules.entropy)
    return 0 < rows0 + rows1 < node.size, found, cut, threshold
