"""The compiled loops that grow and apply oblivious trees.

Every node on one level of an oblivious tree asks the same question, "is this column's bin above
this cut?", so a row's leaf is the binary number that its answers spell. The caller draws all random
numbers. A gradient and its Hessian travel together, so that one addition sums both: as a complex
number, or in the search for cuts, where speed matters most, as the two halves of an integer.
"""

from functools import partial

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import kernel

_compiled = partial(kernel, _nrt=True, fastmath={"reassoc", "contract"})


@_compiled
def grow_tree(
    bins: np.ndarray,
    y: np.ndarray,
    odds: np.ndarray,
    chances: np.ndarray,
    share: float,
    candidates: np.ndarray,
    noise: np.ndarray,
    rate: float,
    penalty: float,
    questions: np.ndarray,
    values: np.ndarray,
) -> None:
    """Fill one tree's `questions` and leaf `values`, and move the rows' `odds` by them.

    Args:
        bins: The training table, a line a column.
        chances: A uniform number a row, by which about `share` of the rows choose the questions.
        candidates: For each level, the (column, its bins, shift, offset) to try. Cuts are tried
            only where `(bin + offset) >> shift` changes.
        noise: Added to each candidate's score, in standard deviations of a useless cut's score.
        penalty: The L2 penalty on leaf values.
        questions: Receives each level's column and cut.
    """
    n_rows = len(y)
    slopes = np.empty(n_rows, np.complex128)
    size = square = curvature = 0.0
    for i in range(n_rows):
        miss = 1.0 / (1.0 + odds[i])
        gradient, hessian = y[i] - 1.0 + miss, miss * (1.0 - miss)
        slopes[i] = complex(gradient, hessian)
        size += abs(gradient)
        square += gradient * gradient
        curvature += hessian
    spread = np.sqrt(square / (curvature + 1e-300))

    # Half of the draws go by the size of the gradient, so that rare positives are rarely left out.
    rows, drawn = np.empty(n_rows, np.uint32), np.empty(n_rows, np.complex128)
    count, per_gradient = 0, n_rows / (size + 1e-300)
    for i in range(n_rows):
        chance = min(1.0, 0.5 * share * (1.0 + abs(slopes[i].real) * per_gradient))
        rows[count], drawn[count] = i, slopes[i] * (1.0 / chance)
        count += chances[i] < chance
    rows = rows[:count]
    packed, unit = _pack(drawn[:count])

    leaves = np.zeros(n_rows, np.uint8)
    nodes = np.empty(count, np.uint8)
    sums = np.empty((257 * len(values)) // 2, np.int64)
    for level in range(len(questions)):
        for i in range(count):
            nodes[i] = leaves[rows[i]]
        best = -np.inf
        for k in range(candidates.shape[1]):
            tried = candidates[level, k]
            gain, cut = _best_cut(bins, tried, rows, packed, nodes, level, penalty / unit, sums)
            score = np.sqrt(gain * unit) + spread * noise[level, k]
            if score > best:
                best, questions[level, 0], questions[level, 1] = score, tried[0], cut
        _answer(bins[questions[level, 0]], questions[level, 1], level, leaves)

    totals, factors = np.zeros(len(values), np.complex128), np.empty(len(values))
    for i in range(n_rows):
        totals[leaves[i]] += slopes[i]
    for leaf in range(len(values)):
        values[leaf] = rate * totals[leaf].real / (totals[leaf].imag + penalty)
        factors[leaf] = np.exp(values[leaf])
    for i in range(n_rows):
        odds[i] *= factors[leaves[i]]


@_compiled
def leaf_sums(bins: np.ndarray, questions: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row, the sum of its leaf's value in every tree."""
    sums, leaves = np.zeros(bins.shape[1]), np.empty(bins.shape[1], np.uint8)
    for tree in range(len(values)):
        leaves[:] = 0
        for level in range(questions.shape[1]):
            _answer(bins[questions[tree, level, 0]], questions[tree, level, 1], level, leaves)
        for i in range(len(sums)):
            sums[i] += values[tree, leaves[i]]
    return sums


@_compiled
def _answer(column: np.ndarray, cut: int, level: int, leaves: np.ndarray) -> None:
    last_left, bit = np.uint8(cut), np.uint8(1 << level)
    for i in range(len(leaves)):
        leaves[i] |= bit if column[i] > last_left else np.uint8(0)


@_compiled
def _pack(slopes: np.ndarray) -> tuple[np.ndarray, float]:
    """Gradients above Hessians, as multiples of a unit at which no sum overflows 31 bits."""
    total = 1e-100
    for slope in slopes:
        total += abs(slope.real) + slope.imag
    packed, scale = np.empty(len(slopes), np.int64), 2.0**31 / total
    for i in range(len(slopes)):
        packed[i] = (np.int64(slopes[i].real * scale) << 32) + np.int64(slopes[i].imag * scale)
    return packed, 1 / scale


@_compiled
def _best_cut(
    bins: np.ndarray,
    candidate: np.ndarray,
    rows: np.ndarray,
    slopes: np.ndarray,
    nodes: np.ndarray,
    level: int,
    penalty: float,
    sums: np.ndarray,
) -> tuple[float, int]:
    """The highest Newton gain over all nodes of the level, and the last bin left of that cut."""
    column = bins[candidate[0]]
    shift, offset, width = candidate[2], candidate[3], 1 << level
    last = (candidate[1] - 1 + offset) >> shift
    sums[: (last + 1) * width] = 0
    if shift:
        for i in range(len(rows)):
            sums[uint64(((column[rows[i]] + offset) >> shift) * width + nodes[i])] += slopes[i]
    else:
        for i in range(len(rows)):
            sums[uint64(column[rows[i]] * width + nodes[i])] += slopes[i]
    for place in range(last * width):
        sums[uint64(place + width)] += sums[place]
    best, best_cut = 0.0, 255
    for cut in range(last):
        gain = 0.0
        for node in range(width):
            left = sums[uint64(cut * width + node)]
            right = sums[uint64(last * width + node)] - left
            gain += float(left >> 32) ** 2 / ((left & 0xFFFFFFFF) + penalty)
            gain += float(right >> 32) ** 2 / ((right & 0xFFFFFFFF) + penalty)
        if gain > best:
            best, best_cut = gain, ((cut + 1) << shift) - offset - 1
    return best, best_cut
