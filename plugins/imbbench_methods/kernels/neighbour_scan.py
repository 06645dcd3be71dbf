"""The compiled loops of the neighbour search.

Bounds and single-precision products only rule rows out, with room for their rounding. Every row
that enters a neighbour list is measured in double precision, in one fixed order of additions.
"""

import numpy as np
from numba import njit

from imbbench_methods.kernels.neighbour_leaves import Leaves

SAFELY_BELOW = 1 - 1e-9
_SINGLE_EPSILON = 2.0**-23
_SINGLE_UNDERFLOW = 1e-35
_ANY_ORDER = {"reassoc", "contract", "nsz"}


@njit(cache=True, fastmath=_ANY_ORDER)
def measure_leaves(leaves: Leaves) -> None:
    """Fill in the leaves' bounds and offsets."""
    starts, _, points, offsets, norms, low, high, centres, radii = leaves
    for leaf in range(len(radii)):
        share = 1 / (starts[leaf + 1] - starts[leaf])
        for at in range(starts[leaf], starts[leaf + 1]):
            for column in range(points.shape[1]):
                value = points[at, column]
                centres[leaf, column] += share * value
                low[leaf, column] = value if value < low[leaf, column] else low[leaf, column]
                high[leaf, column] = value if value > high[leaf, column] else high[leaf, column]
        for at in range(starts[leaf], starts[leaf + 1]):
            norm = 0.0
            for column in range(points.shape[1]):
                offset = points[at, column] - centres[leaf, column]
                offsets[at, column] = offset
                norm += offset * offset
            norms[at] = norm
            if norm > radii[leaf]:
                radii[leaf] = norm
        radii[leaf] = np.sqrt(radii[leaf])


@njit(cache=True)
def _squared_distance(points: np.ndarray, one: int, other: int) -> float:
    a = b = c = d = 0.0
    whole = points.shape[1] // 4 * 4
    for column in range(0, whole, 4):
        gap_a = points[one, column] - points[other, column]
        gap_b = points[one, column + 1] - points[other, column + 1]
        gap_c = points[one, column + 2] - points[other, column + 2]
        gap_d = points[one, column + 3] - points[other, column + 3]
        a, b, c, d = a + gap_a * gap_a, b + gap_b * gap_b, c + gap_c * gap_c, d + gap_d * gap_d
    for column in range(whole, points.shape[1]):
        gap = points[one, column] - points[other, column]
        a += gap * gap
    return (a + b) + (c + d)


@njit(cache=True, fastmath=_ANY_ORDER)
def _bounds(leaves: Leaves, at: int, leaf: int, offsets: np.ndarray, slot: int) -> tuple:
    """Squared distances to a leaf's box and centre. Stores the offset from the centre."""
    to_box = to_centre = 0.0
    for column in range(offsets.shape[1]):
        value = leaves.points[at, column]
        under, over = leaves.low[leaf, column] - value, value - leaves.high[leaf, column]
        outside = under if under > over else over
        outside = outside if outside > 0 else 0.0
        offset = value - leaves.centres[leaf, column]
        to_box += outside * outside
        to_centre += offset * offset
        offsets[slot, column] = offset
    return to_box, to_centre


@njit(cache=True)
def scan(
    leaves: Leaves,
    labels: np.ndarray,
    queries: np.ndarray,
    targets: np.ndarray,
    distances: np.ndarray,
    neighbours: np.ndarray,
    only_mixed: bool,
) -> None:
    """Improve the neighbour lists of the positions `queries` with the rows of the leaves `targets`.

    The lists are sorted by squared distance and then by row. With `only_mixed`, a query is left
    alone once its list holds its own class only.
    """
    starts, rows, points, leaf_offsets, norms, _, _, _, radii = leaves
    last = distances.shape[1] - 1
    rounding = (points.shape[1] + 8) * _SINGLE_EPSILON
    offsets = np.empty((len(queries), points.shape[1]), np.float32)
    to_centres = np.empty(len(queries))
    near = np.empty(len(queries), np.int64)
    for leaf in targets:
        first, size = starts[leaf], starts[leaf + 1] - starts[leaf]
        count = open_queries = 0
        for query in range(len(queries)):
            at = queries[query]
            is_open = not only_mixed
            for place in range(last + 1):
                row = neighbours[query, place]
                is_open |= row < 0 or labels[row] != labels[rows[at]]
            if not is_open:
                continue
            open_queries += 1
            to_box, to_centre = _bounds(leaves, at, leaf, offsets, count)
            worst = distances[query, last]
            to_ball = np.sqrt(to_centre) * SAFELY_BELOW - radii[leaf]
            if to_box * SAFELY_BELOW > worst or (to_ball > 0 and to_ball * to_ball > worst):
                continue
            if worst == 0 and rows[first] > neighbours[query, last]:
                continue
            near[count], to_centres[count] = query, to_centre
            count += 1
        if not open_queries:
            return
        if not count:
            continue
        products = np.dot(offsets[:count], leaf_offsets[first : first + size].T)
        leaf_norms = norms[first : first + size]
        for slot in range(count):
            query, product = near[slot], products[slot]
            slack = rounding * (to_centres[slot] + radii[leaf] * radii[leaf]) + _SINGLE_UNDERFLOW
            limit = np.float32(distances[query, last] - to_centres[slot] + 2 * slack)
            hits = np.int32(0)
            for member in range(size):
                product[member] = leaf_norms[member] - (product[member] + product[member])
                hits = np.int32(hits + (product[member] <= limit))
            if not hits:
                continue
            for member in range(size):
                if product[member] > limit or first + member == queries[query]:
                    continue
                row = rows[first + member]
                if distances[query, last] == 0 and row > neighbours[query, last]:
                    break
                distance = _squared_distance(points, queries[query], first + member)
                place = last + 1
                while place and (
                    distance < distances[query, place - 1]
                    or (
                        distance == distances[query, place - 1]
                        and row < neighbours[query, place - 1]
                    )
                ):
                    place -= 1
                    if place < last:
                        distances[query, place + 1] = distances[query, place]
                        neighbours[query, place + 1] = neighbours[query, place]
                if place <= last:
                    distances[query, place], neighbours[query, place] = distance, row
                    limit = np.float32(distances[query, last] - to_centres[slot] + 2 * slack)
