"""Sends rows down fitted trees."""

import numpy as np
from numba import njit, types, uint64

# Rows that stay in the cache while every tree reads them. With a power of two, the processor
# mistakes reads of one buffer for writes to the other, which costs a third more time.
_BLOCK = 8700
# Up to this many rows walk on alone; more are cheaper to split between a node's children.
_FEW = np.uint64(2)
_ONE = np.uint64(1)


# Declared, so that it is ready before the first prediction and takes memory-mapped models too.
_SIGNATURE = types.void(
    types.Array(types.uint32, 2, "C", readonly=True),
    types.Array(types.float64, 2, "C", readonly=True),
    types.Array(types.int64, 1, "C", readonly=True),
    types.float32[:, ::1],
    types.float64[::1],
)


@njit(_SIGNATURE, cache=True, error_model="numpy", nogil=True)
def add_leaf_values(
    links: np.ndarray, numbers: np.ndarray, sizes: np.ndarray, columns: np.ndarray, sums: np.ndarray
) -> None:
    """Add to each row's sum the value of its leaf in every tree."""
    # A node reads its rows from one line of `rows` and deals them into the other.
    rows = np.empty((2, _BLOCK), np.uint32)
    waiting = np.empty((len(sums) if len(sums) < _BLOCK else _BLOCK, 4), np.uint64)
    for first in range(0, len(sums), _BLOCK):
        offset = uint64(first)
        count = uint64(_BLOCK if first + _BLOCK < len(sums) else len(sums) - first)
        next_root = uint64(0)
        for size in sizes:
            node = next_root
            next_root += uint64(size)
            if size == 3:
                column, threshold = links[node, 0], numbers[node, 0]
                low, high = numbers[node + _ONE, 1], numbers[node + _ONE + _ONE, 1]
                for row in range(offset, offset + count):
                    sums[row] += high if columns[column, row] > threshold else low
                continue
            for i in range(count):
                rows[0, i] = offset + i
            line, start, stop, n_waiting = uint64(0), uint64(0), count, 0
            while True:
                if links[node, 1] and stop - start > _FEW:
                    column, threshold = links[node, 0], numbers[node, 0]
                    left, right = start, stop - _ONE
                    for i in range(start, stop):
                        row = uint64(rows[line, i])
                        rows[line ^ _ONE, left] = rows[line ^ _ONE, right] = row
                        goes_right = uint64(columns[column, row] > threshold)
                        left += _ONE - goes_right
                        right -= goes_right
                    node += uint64(links[node, 1])
                    line ^= _ONE
                    waiting[n_waiting, 0], waiting[n_waiting, 1] = node + _ONE, line
                    waiting[n_waiting, 2], waiting[n_waiting, 3] = left, stop
                    n_waiting += left < stop
                    stop = left
                    continue
                for i in range(start, stop):
                    row, leaf = uint64(rows[line, i]), node
                    while links[leaf, 1]:
                        goes_right = uint64(columns[links[leaf, 0], row] > numbers[leaf, 0])
                        leaf += uint64(links[leaf, 1]) + goes_right
                    sums[row] += numbers[leaf, 1]
                if not n_waiting:
                    break
                n_waiting -= 1
                node, line = waiting[n_waiting, 0], waiting[n_waiting, 1]
                start, stop = waiting[n_waiting, 2], waiting[n_waiting, 3]
