"""Grows exact, weighted CART trees on ranked columns, with any of the searches for a cut."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import njit, uint64

from imbbench_methods.kernels.compiling import kernel
from imbbench_methods.kernels.tree_classes import (
    best_cut_of_many,
    find_classes,
    random_cut_of_many,
    sort_by_class,
    write_leaf,
)
from imbbench_methods.kernels.tree_cuts import random_cut
from imbbench_methods.kernels.tree_nodes import (
    MANY_ROWS,
    ONE,
    ZERO,
    Array,
    Node,
    Rules,
    Work,
    next_random,
)
from imbbench_methods.kernels.tree_rows import gather, partition
from imbbench_methods.kernels.tree_walks import tag_rows, walked_cut

_PURE = np.finfo(np.float64).eps


def growth_space(n_rows: int, n_columns: int, per_tree: int, max_depth: int) -> tuple[Array, ...]:
    """The scratch space of `grow_trees`, in the order in which it unpacks it."""
    height = min(max_depth, per_tree) + 1
    return (
        np.empty(3 * per_tree + 3, np.uint32),
        np.empty(3 * per_tree + 3),
        np.empty(n_rows, np.uint32),
        np.arange(n_columns, dtype=np.uint32),
        np.empty((height, 8), np.uint64),
        np.empty((height, 2)),
    )


# Inlined by numba itself, or else LLVM would optimise the whole search one more time.
@njit(inline="always")
def _best_split(
    search: Any,
    is_random: bool,
    work: Work,
    own: Any,
    columns: Array,
    n_constant: int,
    max_features: int,
    node: Node,
    rules: Rules,
    state: Any,
) -> Any:
    """Try random columns. The first `n_constant` in `columns` are known to be constant here.

    As in scikit-learn, constant columns count towards `max_features`, but the search goes on
    until one column varies. Returns (column, cut, a random cut's threshold), where a cut of 0
    means none; the new `n_constant`; and the random state.
    """
    least, best = np.inf, (ZERO, ZERO, 0.0)
    n_seen = undrawn_constants = n_constant
    for visited in range(len(columns)):
        has_enough = visited >= max_features and n_seen > n_constant
        if has_enough or n_seen == len(columns) or least == 0.0:
            break
        state = next_random(state)
        drawn = ((state >> uint64(32)) * uint64(len(columns) - visited)) >> uint64(32)
        step = np.int64(drawn) - undrawn_constants
        if step < 0:
            undrawn_constants -= 1
            continue
        column = uint64(columns[n_seen + step])
        columns[n_seen + step] = columns[n_seen]
        columns[n_seen] = column
        n_seen += 1
        state = next_random(state) if is_random else state
        varies, impurity, cut, threshold = search(work, own, column, node, rules, state, least)
        if not varies:
            columns[n_seen - 1] = columns[n_constant]
            columns[n_constant] = column
            n_constant += 1
        if impurity < least:
            least, best = impurity, (column, cut, threshold)
    return best, n_constant, state


@cache
def grower(search: Callable[..., Any]) -> Any:
    """`grow_trees` with this search. Each is compiled apart, so a run compiles what it uses."""
    many = search in (best_cut_of_many, random_cut_of_many)
    walks = search is walked_cut
    is_random = search in (random_cut, walked_cut, random_cut_of_many)

    def grow_trees(
        table: Any, sample: Any, settings: Any, seed: int, space: Any, own: Any, grown: Any
    ) -> tuple[np.int64, np.int64]:
        """Fill `grown` as `trees.grow` describes; return the nodes and the leaves' entries."""
        ranks, values, levels, usual_ranks = table
        labels, row_weights, draws, merge_repeats, balance_classes = sample
        max_depth, min_split, min_leaf, min_leaf_share, max_features, entropy, votes = settings
        # `waiting` holds the right-hand children still to be grown: node, depth, both spans, how
        # many columns are known to be constant (they lead `columns`), and tag.
        rows, weights, repeats, columns, waiting, waiting_totals = space
        links, numbers, sizes, leaves = grown
        per_tree = len(draws) // len(sizes)
        second, spare = uint64(per_tree + 1), uint64(2 * per_tree + 2)
        work = Work(ranks, values, levels, usual_ranks, rows, weights, spare)
        state = next_random(uint64(seed))
        used = n_entries = n_classes = largest = np.int64(0)

        for tree in range(len(sizes)):
            share = (uint64(tree * per_tree), uint64((tree + 1) * per_tree))
            end0, end1, total0, total1 = gather(
                work, labels, row_weights, draws, share, merge_repeats, repeats, second, many
            )
            start0, start1 = ZERO, second
            if many:
                total0 = sort_by_class(work, own, labels, end0, second, balance_classes)
                start0, end0 = second, second + end0
            elif balance_classes and total0 > 0.0 and total1 > 0.0:
                for i in range(second, end1):
                    weights[i] *= total0 / total1
                total1 = total0
            min_weight = min_leaf_share * (total0 + total1)
            rules = Rules(min_leaf, min_weight, min_leaf > 1 or min_weight > 0.0, entropy)
            root = node = tag = used
            used += 1
            depth = n_waiting = n_constant = np.int64(0)
            if walks:
                tag_rows(own[1], rows, ((start0, end0), (start1, end1)), tag)

            while True:
                spans = ((start0, end0), (start1, end1))
                size, total = np.int64(end0 - start0 + end1 - start1), total0 + total1
                pairs = total0 * total1
                if many:
                    n_classes, largest, pairs = find_classes(work, own, labels, spans[0])
                value = total1 / total if total > 0.0 else 0.5
                links[node, 0] = links[node, 1] = 0
                numbers[node, 0] = np.inf
                numbers[node, 1] = np.float64(value > 0.5) if votes else value
                column, cut, threshold = ZERO, ZERO, 0.0
                is_large = size >= min_split and size >= 2 * min_leaf and total >= 2.0 * min_weight
                if 2.0 * pairs > _PURE * total * total and is_large and depth < max_depth:
                    here = Node(spans, (total0, total1), size, n_classes, largest, tag)
                    (column, cut, threshold), n_constant, state = _best_split(
                        search, is_random, work, own, columns, n_constant, max_features, here,
                        rules, state,
                    )  # fmt: skip
                if cut:
                    middle0, left0, right0, left_gap, right_gap = partition(
                        work, column, spans[0], cut, walks
                    )
                    middle1, left1, right1 = start1, 0.0, 0.0
                    if not many:
                        middle1, left1, right1, left_gap1, right_gap1 = partition(
                            work, column, spans[1], cut, walks
                        )
                        left_gap = left_gap if left_gap < left_gap1 else left_gap1
                        right_gap = right_gap if right_gap < right_gap1 else right_gap1
                    if not is_random:
                        low, high = cut - ONE - left_gap, cut + right_gap
                        threshold = values[column, low] / 2.0 + values[column, high] / 2.0
                    right_tag = tag
                    # numba drops the dead branch of a bare `if walks`, but not of an `and`.
                    if walks:  # noqa: SIM102
                        # The larger child keeps the tag, so that few rows need a new one.
                        if size >= MANY_ROWS:
                            if left0 + left1 < right0 + right1:
                                tag, moved = used, ((start0, middle0), (start1, middle1))
                            else:
                                right_tag, moved = used, ((middle0, end0), (middle1, end1))
                            tag_rows(own[1], rows, moved, used)
                    links[node, 0], links[node, 1] = column, used - node
                    numbers[node, 0] = threshold
                    depth += 1
                    waiting[n_waiting, 0], waiting[n_waiting, 1] = used + 1, depth
                    waiting[n_waiting, 2], waiting[n_waiting, 3] = middle0, end0
                    waiting[n_waiting, 4], waiting[n_waiting, 5] = middle1, end1
                    waiting[n_waiting, 6], waiting[n_waiting, 7] = n_constant, right_tag
                    waiting_totals[n_waiting, 0], waiting_totals[n_waiting, 1] = right0, right1
                    n_waiting += 1
                    node, end0, end1, total0, total1 = used, middle0, middle1, left0, left1
                    used += 2
                    continue
                if many:
                    listed = write_leaf(rows, own, labels, n_classes, votes, leaves, n_entries)
                    links[node, 0], numbers[node, 1] = listed, n_entries
                    n_entries += listed
                if not n_waiting:
                    break
                n_waiting -= 1
                node, depth = np.int64(waiting[n_waiting, 0]), np.int64(waiting[n_waiting, 1])
                start0, end0 = waiting[n_waiting, 2], waiting[n_waiting, 3]
                start1, end1 = waiting[n_waiting, 4], waiting[n_waiting, 5]
                n_constant, tag = np.int64(waiting[n_waiting, 6]), np.int64(waiting[n_waiting, 7])
                total0, total1 = waiting_totals[n_waiting, 0], waiting_totals[n_waiting, 1]
            sizes[tree] = used - root
        return used, n_entries

    return kernel(grow_trees, search.__name__)
