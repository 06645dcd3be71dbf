"""Sends rows down fitted trees."""

from functools import cache
from typing import Any

import numpy as np
from numba import types, uint64

from imbbench_methods.kernels.compiling import kernel
from imbbench_methods.kernels.tree_nodes import ONE, ZERO, Array

# Rows that stay in the cache while every tree reads them. With a power of two, the processor
# mistakes reads of one buffer for writes to the other, which costs a third more time.
_BLOCK = 8700
# Up to this many rows walk on alone; more are cheaper to split between a node's children.
_FEW = np.uint64(2)


def descent_space(n_rows: int) -> tuple[Array, Array]:
    """Two lines of rows, which a node reads from one and deals into the other; and a stack."""
    return np.empty((2, _BLOCK), np.uint32), np.empty((min(n_rows, _BLOCK), 4), np.uint64)


@cache
def descender(many: bool) -> Any:
    """`add_leaf_values` for two classes, or for more, whose sums have a column each."""

    def add_leaf_values(trees: Any, columns: Array, space: Any, sums: Array) -> None:
        """Add to each row's sum the value of its leaf in every tree."""
        # numba drops the dead branch of a bare `if many`, but not of one joined by `and`.
        links, numbers, sizes, classes, shares = trees
        rows, waiting = space
        for first in range(0, len(sums), _BLOCK):
            offset = uint64(first)
            count = uint64(_BLOCK if first + _BLOCK < len(sums) else len(sums) - first)
            next_root = ZERO
            for tree in range(len(sizes)):
                node = next_root
                next_root += uint64(sizes[tree])
                if not many:  # noqa: SIM102
                    if sizes[tree] == 3:
                        column, threshold = links[node, 0], numbers[node, 0]
                        low, high = numbers[node + ONE, 1], numbers[node + ONE + ONE, 1]
                        for row in range(offset, offset + count):
                            sums[row] += high if columns[column, row] > threshold else low
                        continue
                for i in range(count):
                    rows[0, i] = offset + i
                line, start, stop, n_waiting = ZERO, ZERO, count, 0
                while True:
                    if links[node, 1] and stop - start > _FEW:
                        column, threshold = links[node, 0], numbers[node, 0]
                        left, right = start, stop - ONE
                        for i in range(start, stop):
                            row = uint64(rows[line, i])
                            rows[line ^ ONE, left] = rows[line ^ ONE, right] = row
                            goes_right = uint64(columns[column, row] > threshold)
                            left += ONE - goes_right
                            right -= goes_right
                        node += uint64(links[node, 1])
                        line ^= ONE
                        waiting[n_waiting, 0], waiting[n_waiting, 1] = node + ONE, line
                        waiting[n_waiting, 2], waiting[n_waiting, 3] = left, stop
                        n_waiting += left < stop
                        stop = left
                        continue
                    for i in range(start, stop):
                        row, leaf = uint64(rows[line, i]), node
                        while links[leaf, 1]:
                            goes_right = uint64(columns[links[leaf, 0], row] > numbers[leaf, 0])
                            leaf += uint64(links[leaf, 1]) + goes_right
                        if many:
                            entries = uint64(np.int64(numbers[leaf, 1]))
                            for entry in range(entries, entries + uint64(links[leaf, 0])):
                                sums[row, classes[entry]] += shares[entry]
                        else:
                            sums[row] += numbers[leaf, 1]
                    if not n_waiting:
                        break
                    n_waiting -= 1
                    node, line = waiting[n_waiting, 0], waiting[n_waiting, 1]
                    start, stop = waiting[n_waiting, 2], waiting[n_waiting, 3]

    # Declared, so that one compilation also takes a model that is mapped from a read-only file.
    kinds = types.uint32[:, ::1], types.float64[:, ::1], types.int64[::1], types.uint32[::1]
    trees = [kind.copy(readonly=True) for kind in (*kinds, types.float64[::1])]
    space = types.Tuple((types.uint32[:, ::1], types.uint64[:, ::1]))
    sums = types.Array(types.float64, 1 + many, "C")
    compiled = kernel(add_leaf_values, "many" if many else "two")
    compiled.compile((types.Tuple(trees), types.float32[:, ::1], space, sums))
    compiled.disable_compile()
    return compiled
