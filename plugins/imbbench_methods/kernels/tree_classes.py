"""Nodes, cuts and leaves among more than two classes.

A node's rows lie class after class, so a search reads one class at a time and adds it to what each
possible cut has on its two sides. Time and memory follow the classes that the node has.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import helper
from imbbench_methods.kernels.tree_buckets import (
    BY_RANK,
    bucket_of,
    bucket_space,
    finish_cut,
    mark_anchors,
)
from imbbench_methods.kernels.tree_cuts import draw_cut, key_range, left_of
from imbbench_methods.kernels.tree_nodes import (
    ONE,
    SLACK,
    TWO,
    ZERO,
    Array,
    Node,
    Rules,
    Work,
    impurity_of,
    joined,
    leaves_enough,
)


class ClassSpace(NamedTuple):
    """The scratch space of the searches here.

    Attributes:
        starts, totals: Where each class of the current node starts in its rows, and its weight.
        buckets: One class's weight in each bucket, and all classes' rows; zero between searches.
        sides: The other classes on both sides of each cut, as `joined` gives them.
    """

    starts: Array
    totals: Array
    bitmap: Array
    anchor_ranks: Array
    buckets: Array
    sides: Array


def class_space(n_rows: int, per_tree: int, n_classes: int) -> ClassSpace:
    classes = np.empty(n_classes + 1, np.uint64), np.empty(n_classes)
    cuts = np.zeros((2 * per_tree + 16, 2)), np.empty((per_tree + 16, 4))
    return ClassSpace(*classes, *bucket_space(n_rows, per_tree), *cuts)


@helper
def sort_by_class(
    work: Work, own: ClassSpace, labels: Array, count: Any, start: Any, balance: bool
) -> float:
    """Copy the first `count` rows to `start`, class after class, and return their weight."""
    rows, weights, places, totals = work.rows, work.weights, own.starts, own.totals
    for label in range(len(totals)):
        places[label], totals[label] = 0, 0.0
    for i in range(count):
        places[labels[rows[i]]] += ONE
        totals[labels[rows[i]]] += weights[i]
    for label in range(len(totals)):
        places[label], start = start, start + places[label]
    total = 0.0
    for i in range(count):
        label = labels[rows[i]]
        weight = weights[i] / totals[label] if balance else weights[i]
        rows[places[label]], weights[places[label]] = rows[i], weight
        places[label] += ONE
        total += weight
    return total


@helper
def find_classes(work: Work, own: ClassSpace, labels: Array, span: Any) -> Any:
    """Fill in `starts` and `totals`; return the classes, the largest, and the unlike pairs."""
    rows, weights, (i, stop) = work.rows, work.weights, span
    count = largest = 0
    most, total, pairs = ZERO, 0.0, 0.0
    while i < stop:
        start, label, weight = i, labels[rows[i]], 0.0
        while i < stop and labels[rows[i]] == label:
            weight += weights[i]
            i += ONE
        own.starts[count], own.totals[count] = start, weight
        if i - start > most:
            most, largest = i - start, count
        pairs += total * weight
        total += weight
        count += 1
    own.starts[count] = stop
    return count, largest, pairs


@helper
def write_leaf(
    rows: Array, own: ClassSpace, labels: Array, count: int, votes: bool, leaves: Any, first: int
) -> int:
    """List a leaf's classes and their shares from `first` on, and return how many there are."""
    classes, shares = leaves
    total, heaviest = 0.0, 0
    for place in range(count):
        total += own.totals[place]
        heaviest = place if own.totals[place] > own.totals[heaviest] else heaviest
    listed = 1 if votes and count else count
    for entry in range(listed):
        place = heaviest if votes else entry
        classes[first + entry] = labels[rows[own.starts[place]]]
        shares[first + entry] = 1.0 if votes else own.totals[place] / total
    return listed


@helper
def best_cut_of_many(
    work: Work, own: ClassSpace, column: Any, node: Node, rules: Rules, state: Any, least: float
) -> Any:
    """The cut that leaves the least impurity, if that beats `least`."""
    ranks, rows, weights = work.ranks, work.rows, work.weights
    starts, totals, bitmap, anchor_ranks, buckets, sides = own
    n_levels = uint64(work.levels[column])
    if n_levels <= TWO:
        return _given_cut(work, own, column, node, rules, n_levels - ONE, 0.0)
    start, stop = node.spans[0]
    # A limit on leaves can force a cut inside a gap, so then every row is an anchor.
    mark_all = rules.limits_leaves
    gap_start = stop if mark_all else starts[node.largest]
    gap_stop = stop if mark_all else starts[node.largest + 1]
    n_marks = uint64(node.size) - (gap_stop - gap_start)
    # Without anchors there is a cut for each rank. With them, gaps hold only the largest class, so
    # the others' sides change once an anchor: `shift` takes a bucket to that slot.
    layout, n_anchors, n_slots, shift = BY_RANK, ZERO, n_levels, ZERO
    if n_levels * uint64(node.n_classes) > TWO * n_marks + uint64(24):
        marked = ((start, gap_start), (gap_stop, stop))
        layout, n_anchors = mark_anchors(ranks, column, n_levels, rows, marked, node.size, bitmap)
        n_slots, shift = n_anchors + ONE, ONE
    for slot in range(n_slots):
        sides[slot, 0] = sides[slot, 1] = sides[slot, 2] = sides[slot, 3] = 0.0
    first, last = ~ZERO, ZERO
    for turn in range(node.n_classes):
        # The largest class comes last, and stays in the buckets.
        is_last = turn == node.n_classes - 1
        place = node.largest if is_last else turn + (turn >= node.largest)
        are_anchors = layout != BY_RANK and (mark_all or not is_last)
        narrow = ZERO if is_last else shift
        for i in range(starts[place], starts[place + 1]):
            rank = uint64(ranks[column, rows[i]])
            bucket = bucket_of(rank, bitmap, layout)
            buckets[(bucket + narrow) >> narrow, 0] += weights[i]
            first = bucket if bucket < first else first
            last = bucket if bucket > last else last
            if are_anchors:
                anchor_ranks[bucket >> ONE] = rank
            if mark_all:
                buckets[bucket, 1] += 1.0
        left, total = 0.0, totals[place]
        for slot in range(ZERO if is_last else n_slots):
            left += buckets[slot, 0]
            buckets[slot, 0] = 0.0
            held = (sides[slot, 0], sides[slot, 1], sides[slot, 2], sides[slot, 3])
            held = joined(held, left, total, rules.entropy)
            sides[slot, 0], sides[slot, 1], sides[slot, 2], sides[slot, 3] = held
    # Of cuts that tie but for rounding the first wins, so a weight of 2 acts as a repeated row.
    lowest, best, slack = np.inf, first, SLACK * node.totals[0]
    to_beat = least - slack
    left, left_rows, total = 0.0, 0.0, totals[node.largest]
    for bucket in range(first, last):
        slot = (bucket + shift) >> shift
        left += buckets[bucket, 0]
        left_rows += buckets[bucket, 1]
        buckets[bucket, 0] = buckets[bucket, 1] = 0.0
        held = (sides[slot, 0], sides[slot, 1], sides[slot, 2], sides[slot, 3])
        if mark_all and not leaves_enough(left_rows, held[0] + left, node, rules):
            continue
        found = impurity_of(held, left, total, rules.entropy)
        if found < to_beat:
            lowest, best, to_beat = found, bucket, found - slack
    buckets[last, 0] = buckets[last, 1] = 0.0
    return first < last, lowest, finish_cut(bitmap, anchor_ranks, n_anchors, best), 0.0


@helper
def random_cut_of_many(
    work: Work, own: ClassSpace, column: Any, node: Node, rules: Rules, state: Any, least: float
) -> Any:
    """A cut at a uniform threshold between the node's extremes."""
    cut, threshold = draw_cut(key_range(work, column, node), state)
    return _given_cut(work, own, column, node, rules, cut, threshold)


@helper
def _given_cut(
    work: Work, own: ClassSpace, column: Any, node: Node, rules: Rules, cut: Any, threshold: float
) -> Any:
    """A search's answer for a cut that is already chosen."""
    if not cut:
        return False, np.inf, cut, threshold
    sides, left_rows = (0.0, 0.0, 0.0, 0.0), 0
    for place in range(node.n_classes):
        span = (own.starts[place], own.starts[place + 1])
        left, count = left_of(work, column, span, cut, False)
        sides = joined(sides, left, own.totals[place], rules.entropy)
        left_rows += count
    found = np.inf
    if leaves_enough(np.float64(left_rows), sides[0], node, rules):
        found = impurity_of(sides, 0.0, 0.0, rules.entropy)
    return 0 < left_rows < node.size, found, cut, threshold
