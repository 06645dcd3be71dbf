"""The compiled search for a pair of points whose segment runs through a box."""

import numpy as np
from numba import njit

# A segment that is inside a box for less than this length only touches it.
_GRAZE = 1e-3


@njit(cache=True)
def first_pairs(
    points: np.ndarray,
    centres: np.ndarray,
    widths: np.ndarray,
    candidates: np.ndarray,
    skip: np.ndarray,
    apart: float,
) -> np.ndarray:
    """For each box, the pair of its candidates whose later member comes earliest; else (-1, -1).

    `widths` go from the centre to a wall. There may be up to 32 columns.
    """
    found = np.empty((len(centres), 2), dtype=np.int64)
    seen = np.empty(candidates.shape[1], dtype=np.int64)
    walls = np.empty(candidates.shape[1], dtype=np.int64)
    for box in range(len(centres)):
        found[box, 0] = found[box, 1] = -1
        count = 0
        for point in candidates[box]:
            beyond, distance = 0, 0.0
            for column in range(points.shape[1]):
                offset = (points[point, column] - centres[box, column]) / widths[box, column]
                distance = max(distance, abs(offset))
                if abs(offset) > 1:
                    beyond |= 1 << (2 * column + (offset > 0))
            if point == skip[box] or distance < apart:
                continue
            for other in range(count):
                # Two points beyond the same wall have no segment through the box.
                if not beyond & walls[other] and _crosses(
                    points[point], points[seen[other]], centres[box], widths[box]
                ):
                    found[box, 0], found[box, 1] = seen[other], point
                    break
            if found[box, 0] >= 0:
                break
            seen[count], walls[count] = point, beyond
            count += 1
    return found


@njit(inline="always")
def _crosses(start: np.ndarray, stop: np.ndarray, centre: np.ndarray, width: np.ndarray) -> bool:
    """Given that a column in which the ends agree is within the box."""
    enters, leaves, length = 0.0, 1.0, 1.0
    for column in range(len(start)):
        run = stop[column] - start[column]
        if run != 0:
            middle, reach = (centre[column] - start[column]) / run, width[column] / abs(run)
            enters, leaves = max(enters, middle - reach), min(leaves, middle + reach)
            length = max(length, abs(run))
            if leaves <= enters:
                break
    return (leaves - enters) * length > _GRAZE
