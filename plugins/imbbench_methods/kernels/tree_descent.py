"""Sends rows down fitted trees."""

import numpy as np
from numba import njit, types, uint64

# Rows that stay in the cache while every tree reads them.
_BLOCK = 2048
_LANES = np.uint64(8)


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
    nodes = np.empty(_LANES, np.uint64)
    for first in range(0, len(sums), _BLOCK):
        start = uint64(first)
        stop = uint64(first + _BLOCK if first + _BLOCK < len(sums) else len(sums))
        last = stop - uint64(1)
        root = 0
        for size in sizes:
            if size == 3:
                column, threshold = links[root, 0], numbers[root, 0]
                left, right = numbers[root + 1, 1], numbers[root + 2, 1]
                for row in range(start, stop):
                    sums[row] += right if columns[column, row] > threshold else left
            else:
                # Several rows descend in step and without branching, so their loads overlap.
                group = start
                while group < stop:
                    for lane in range(_LANES):
                        nodes[lane] = root
                    moved = uint64(1)
                    while moved:
                        moved = uint64(0)
                        for lane in range(_LANES):
                            row = group + lane if group + lane < last else last
                            node = nodes[lane]
                            to_child = uint64(links[node, 1])
                            goes_right = columns[links[node, 0], row] > numbers[node, 0]
                            nodes[lane] = node + to_child + uint64(goes_right)
                            moved |= to_child
                    for lane in range(_LANES):
                        if group + lane < stop:
                            sums[group + lane] += numbers[nodes[lane], 1]
                    group += _LANES
            root += size
