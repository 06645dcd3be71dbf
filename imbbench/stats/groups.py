"""Groups of methods: those that no test tells apart, and those that nothing dominates."""

import numpy as np


def cliques(differs: np.ndarray) -> list[tuple[int, int]]:
    """The longest runs of neighbours in which no two differ, as (first, last) positions.

    `differs` is a symmetric boolean matrix of the methods in rank order.
    """
    found: list[tuple[int, int]] = []
    last = 0
    for first in range(len(differs)):
        last = max(last, first)
        while last + 1 < len(differs) and not differs[first : last + 1, last + 1].any():
            last += 1
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found


def pareto_front(costs: np.ndarray, gains: np.ndarray) -> list[int]:
    """The positions that gain more than every cheaper one, cheapest first."""
    front: list[int] = []
    for position in np.lexsort((-gains, costs)).tolist():
        if not front or gains[position] > gains[front[-1]]:
            front.append(position)
    return front
