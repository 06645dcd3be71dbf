"""Lists a tree's rows, and divides a node's rows between its children."""

from typing import Any

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import helper
from imbbench_methods.kernels.tree_nodes import ONE, ZERO, Array, Work


@helper
def gather(
    work: Work,
    labels: Array,
    row_weights: Array,
    draws: Array,
    span: Any,
    merge_repeats: bool,
    repeats: Array,
    second: Any,
    in_one_list: bool,
) -> Any:
    """List the rows of `draws[span]`: class 0 from the start, and class 1 from `second`.

    Returns the end and the weight of each list. Rows of no weight are left out.
    """
    rows, weights = work.rows, work.weights
    if merge_repeats:
        for row in range(len(repeats)):
            repeats[row] = 0
        for i in range(span[0], span[1]):
            repeats[draws[i]] += 1
        span = (ZERO, uint64(len(labels)))
    end0, end1 = ZERO, second
    total0 = total1 = 0.0
    for i in range(span[0], span[1]):
        row = i if merge_repeats else uint64(draws[i])
        weight = row_weights[row] * repeats[row] if merge_repeats else row_weights[row]
        rows[end0] = rows[end1] = row
        weights[end0] = weights[end1] = weight
        label, present = ZERO if in_one_list else uint64(labels[row]), uint64(weight > 0.0)
        end0 += present & ~label
        end1 += present & label
        positive = weight * np.int64(label)
        total0 += weight - positive
        total1 += positive
    return end0, end1, total0, total1


@helper
def partition(work: Work, column: Any, span: Any, cut: Any, unweighted: bool) -> Any:
    """Move the rows below `cut` to the front of `span`, in order, so that reads stay sequential.

    Returns where the others start, both sides' weights, and how near to `cut` each side comes.
    """
    ranks, rows, weights, spare = work.ranks, work.rows, work.weights, work.spare
    left, right = span[0], spare
    left_weight = right_weight = 0.0
    # Unsigned distances wrap round for the other side's rows, so the minima need no branch.
    left_gap = right_gap = ~ZERO
    for i in range(span[0], span[1]):
        row, weight = rows[i], weights[i]
        rank = uint64(ranks[column, row])
        rows[left] = rows[right] = row
        if not unweighted:
            weights[left] = weights[right] = weight
        is_left = uint64(rank < cut)
        left += is_left
        right += ONE - is_left
        left_part = weight * np.int64(is_left)
        left_weight += left_part
        right_weight += weight - left_part
        left_gap = cut - ONE - rank if cut - ONE - rank < left_gap else left_gap
        right_gap = rank - cut if rank - cut < right_gap else right_gap
    for i in range(right - spare):
        rows[left + i] = rows[spare + i]
        if not unweighted:
            weights[left + i] = weights[spare + i]
    if unweighted:
        left_weight, right_weight = np.float64(left - span[0]), np.float64(right - spare)
    return left, left_weight, right_weight, left_gap, right_gap
