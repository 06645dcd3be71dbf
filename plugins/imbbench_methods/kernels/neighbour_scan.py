"""The compiled loops of the neighbour search.

Bounds and single-precision products only rule rows out, with room for their rounding. Every row
that enters a neighbour list is measured again in double precision, unless the table holds whole
numbers only and the estimate is close enough to round to the exact distance.
"""

from functools import partial

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import helper, kernel
from imbbench_methods.kernels.neighbour_leaves import LEAF_ROWS, Leaves

SAFELY_BELOW = 1 - 1e-9
_SINGLE_EPSILON = 2.0**-23
_SINGLE_UNDERFLOW = 1e-35
_DROPS_16_BITS = 2.0**16 + 1
_ANY_ORDER = {"reassoc", "contract", "nsz"}
_INFINITY_BITS = 0x7F800000


@partial(kernel, fastmath=_ANY_ORDER)
def measure_leaves(leaves: Leaves) -> None:
    """Fill in the leaves' bounds and offsets."""
    starts, _, points, offsets, norms, low, high, centres, radii, _, _ = leaves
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


@partial(kernel, _nrt=True)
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

    The queries share one class. The lists are sorted by squared distance and then by row, and
    start as (inf, -1). With `only_mixed`, a query is dropped once its list holds its class only.
    """
    starts, rows, points, leaf_offsets, norms, low, high, centres, radii, quantum, _ = leaves
    k, width = distances.shape[1], points.shape[1]
    label = labels[rows[queries[0]]]
    offsets = np.empty((len(queries), width), np.float32)
    to_centres = np.empty(len(queries))
    near = np.empty(len(queries), np.int64)
    close = np.empty(LEAF_ROWS, np.int64)
    is_open = np.empty(len(queries), np.bool_)
    for query in range(len(queries)):
        is_open[query] = not only_mixed or _is_unsettled(neighbours, query, labels, label)
    for leaf in targets:
        first, size, radius = starts[leaf], starts[leaf + 1] - starts[leaf], radii[leaf]
        count = open_queries = 0
        for query in range(len(queries)):
            if not is_open[query]:
                continue
            open_queries += 1
            worst = distances[query, k - 1]
            if worst == 0 and rows[first] > neighbours[query, k - 1]:
                continue
            if _to_box(points, queries[query], low, high, leaf) * SAFELY_BELOW > worst:
                continue
            to_centre = _centre_on(points, queries[query], centres, leaf, offsets, count)
            to_ball = np.sqrt(to_centre) * SAFELY_BELOW - radius
            if to_ball <= 0 or to_ball * to_ball <= worst:
                near[count], to_centres[count] = query, to_centre
                count += 1
        if not open_queries:
            return
        if not count:
            continue

        estimates = np.dot(offsets[:count], leaf_offsets[first : first + size].T)
        leaf_norms, bits = norms[first : first + size], estimates.view(np.uint32)
        for slot in range(count):
            query, to_centre = near[slot], to_centres[slot]
            slack = (width + 8) * _SINGLE_EPSILON * (to_centre + radius * radius)
            slack += _SINGLE_UNDERFLOW
            limit = np.float32(distances[query, k - 1] + slack)
            hits = _estimate(estimates, slot, leaf_norms, np.float32(to_centre), limit)
            if not hits:
                continue
            if hits > k + 1:
                # One more than k, since the query itself may be in the leaf.
                enough = np.float32(_nth_least(bits, slot, k + 1) + slack)
                limit = enough if enough < limit else limit
            n_close = 0
            for member in range(uint64(size)):
                close[uint64(n_close)] = member
                n_close += estimates[slot, member] <= limit
            for member in close[:n_close]:
                if first + member == queries[query]:
                    continue
                row = rows[first + member]
                if distances[query, k - 1] == 0 and row > neighbours[query, k - 1]:
                    break
                if slack < quantum / 2:
                    distance = np.rint(estimates[slot, member] / quantum) * quantum
                else:
                    distance = _squared_distance(points, queries[query], first + member)
                # Rounded, so that equal distances tie whatever the order of their additions.
                spread = distance * _DROPS_16_BITS
                _insert(distances, neighbours, query, spread - (spread - distance), row)
            if only_mixed:
                is_open[query] = _is_unsettled(neighbours, query, labels, label)


@helper
def _is_unsettled(neighbours: np.ndarray, query: int, labels: np.ndarray, label: int) -> bool:
    unsettled = False
    for place in range(neighbours.shape[1]):
        row = neighbours[query, place]
        unsettled |= (row < 0) | (labels[row] != label)
    return unsettled


@partial(helper, fastmath=_ANY_ORDER)
def _to_box(points: np.ndarray, at: int, low: np.ndarray, high: np.ndarray, leaf: int) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        under = low[leaf, column] - points[at, column]
        over = points[at, column] - high[leaf, column]
        outside = under if under > over else over
        outside = outside if outside > 0 else 0.0
        total += outside * outside
    return total


@partial(helper, fastmath=_ANY_ORDER)
def _centre_on(
    points: np.ndarray, at: int, centres: np.ndarray, leaf: int, offsets: np.ndarray, slot: int
) -> float:
    """Store a point's offset from a leaf's centre, and return its squared length."""
    total = 0.0
    for column in range(points.shape[1]):
        offset = points[at, column] - centres[leaf, column]
        offsets[slot, column] = offset
        total += offset * offset
    return total


@partial(helper, fastmath=_ANY_ORDER)
def _squared_distance(points: np.ndarray, one: int, other: int) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        gap = points[one, column] - points[other, column]
        total += gap * gap
    return total


@helper
def _estimate(
    products: np.ndarray, slot: int, norms: np.ndarray, own_norm: np.float32, limit: np.float32
) -> np.int32:
    """Turn one row of dot products into squared distances, and count those within `limit`."""
    hits = np.int32(0)
    for member in range(len(norms)):
        estimate = norms[member] + own_norm - np.float32(2) * products[slot, member]
        products[slot, member] = estimate if estimate > 0 else np.float32(0)
        hits = np.int32(hits + (estimate <= limit))
    return hits


@helper
def _nth_least(bits: np.ndarray, slot: int, n: int) -> np.float32:
    """The nth least distinct value in a row of floats that are not negative, or else infinity.

    Such floats sort as their bits do. In unsigned arithmetic, those below `floor` wrap round to the
    top, which leaves a plain minimum that compiles to vector instructions.
    """
    floor = np.uint32(0)
    for _ in range(n):
        least = np.uint32(_INFINITY_BITS)
        for member in range(bits.shape[1]):
            above = np.uint32(bits[slot, member] - floor)
            least = above if above < least else least
        if least == _INFINITY_BITS:
            return np.float32(np.inf)
        floor = np.uint32(floor + least + 1)
    return np.uint32(floor - 1).view(np.float32)


@helper
def _insert(
    distances: np.ndarray, neighbours: np.ndarray, query: int, distance: float, row: int
) -> None:
    """Put a row in its place in a query's list, if it has one; the last row then drops out."""
    last = place = distances.shape[1] - 1
    while place >= 0:
        held, held_row = distances[query, place], neighbours[query, place]
        if not ((distance < held) | ((distance == held) & (row < held_row))):
            break
        if place < last:
            distances[query, place + 1], neighbours[query, place + 1] = held, held_row
        place -= 1
    if place < last:
        distances[query, place + 1], neighbours[query, place + 1] = distance, row
