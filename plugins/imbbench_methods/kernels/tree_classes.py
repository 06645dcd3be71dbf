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

_THREE, _FOUR = np.uint64(3), np.uint64(4)
_USUAL_RULES = Rules(min_rows=1, min_weight=0.0, limits_leaves=False, entropy=False)


class ClassSpace(NamedTuple):
    """The scratch space of the searches here.

    Attributes:
        starts, totals: Where each class of the current node starts in its rows, and its weight.
        buckets, counts: One class's weight in each bucket, and all classes' rows; zero when idle.
        sides: The other classes on both sides of each cut: the four numbers that `joined` gives.
    """

    starts: Array
    totals: Array
    bitmap: Array
    anchor_ranks: Array
    buckets: Array
    counts: Array
    sides: Array


def class_space(n_rows: int, per_tree: int, n_classes: int) -> ClassSpace:
    classes = np.empty(n_classes + 1, np.uint64), np.empty(n_classes)
    cuts = *np.zeros((2, 2 * per_tree + 16)), np.empty(4 * (per_tree + 16))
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
def _pour(
    work: Work, own: ClassSpace, column: Any, span: Any, layout: int, shift: Any, anchors: bool
) -> Any:
    """Add the weights of `rows[span]` to their slots; return their least and greatest rank."""
    ranks, rows, weights = work.ranks, work.rows, work.weights
    low, high = ~ZERO, ZERO
    for i in range(span[0], span[1]):
        rank = uint64(ranks[column, rows[i]])
        bucket = bucket_of(rank, own.bitmap, layout)
        own.buckets[(bucket + shift) >> shift] += weights[i]
        low = rank if rank < low else low
        high = rank if rank > high else high
        if anchors:
            own.anchor_ranks[bucket >> ONE] = rank
    return low, high


@helper
def _held(sides: Array, slot: Any) -> Any:
    at = _FOUR * slot
    return sides[at], sides[at + ONE], sides[at + TWO], sides[at + _THREE]


@helper
def _add_class(buckets: Array, sides: Array, n_slots: Any, total: float, entropy: bool) -> None:
    """Move a class's weights from the buckets to the two sides of each cut."""
    left = 0.0
    for slot in range(n_slots):
        left += buckets[slot]
        buckets[slot] = 0.0
        held, at = joined(_held(sides, slot), left, total, entropy), _FOUR * slot
        sides[at], sides[at + ONE], sides[at + TWO], sides[at + _THREE] = held


@helper
def _scan(own: ClassSpace, span: Any, shift: Any, node: Node, rules: Rules, least: float) -> Any:
    """Add the largest class, and return the lowest impurity under `least` and its bucket."""
    buckets, total, slack = own.buckets, own.totals[node.largest], SLACK * node.totals[0]
    # Of cuts that tie but for rounding the first wins, so a weight of 2 acts as a repeated row.
    lowest, best, to_beat = np.inf, span[0], least - slack
    left = left_rows = 0.0
    for bucket in range(span[0], span[1]):
        left += buckets[bucket]
        buckets[bucket] = 0.0
        held = _held(own.sides, (bucket + shift) >> shift)
        if rules.limits_leaves:
            left_rows += own.counts[bucket]
            own.counts[bucket] = 0.0
            if not leaves_enough(left_rows, held[0] + left, node, rules):
                continue
        found = impurity_of(held, left, total, rules.entropy)
        if found < to_beat:
            lowest, best, to_beat = found, bucket, found - slack
    buckets[span[1]] = own.counts[span[1]] = 0.0
    return lowest, best


@helper
def best_cut_of_many(
    work: Work, own: ClassSpace, column: Any, node: Node, rules: Rules, state: Any, least: float
) -> Any:
    """The cut that leaves the least impurity, if that beats `least`."""
    ranks, rows = work.ranks, work.rows
    starts, totals, bitmap, anchor_ranks, buckets, counts, sides = own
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
    for at in range(_FOUR * n_slots):
        sides[at] = 0.0
    low, high = ~ZERO, ZERO
    for turn in range(node.n_classes):
        # The largest class comes last, and stays in the buckets.
        is_last = turn == node.n_classes - 1
        place = node.largest if is_last else turn + (turn >= node.largest)
        span = (starts[place], starts[place + 1])
        are_anchors = layout != BY_RANK and (mark_all or not is_last)
        found = _pour(work, own, column, span, layout, ZERO if is_last else shift, are_anchors)
        low = found[0] if found[0] < low else low
        high = found[1] if found[1] > high else high
        if is_last:
            break
        # Here and below, a second call with constants gives the usual case a loop without tests.
        if rules.entropy:
            _add_class(buckets, sides, n_slots, totals[place], True)
        else:
            _add_class(buckets, sides, n_slots, totals[place], False)
    for i in range(start, stop if mark_all else start):
        counts[bucket_of(uint64(ranks[column, rows[i]]), bitmap, layout)] += 1.0
    span = (bucket_of(low, bitmap, layout), bucket_of(high, bitmap, layout))
    if mark_all or rules.entropy:
        lowest, best = _scan(own, span, shift, node, rules, least)
    else:
        lowest, best = _scan(own, span, shift, node, _USUAL_RULES, least)
    return low < high, lowest, finish_cut(bitmap, anchor_ranks, n_anchors, best), 0.0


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
