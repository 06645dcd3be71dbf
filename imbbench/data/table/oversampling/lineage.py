"""Finds a small set of rows from which SMOTE could have made all the others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbbench.data.table.oversampling.segments import Cloud, Rounding

# The usual default.
SMOTE_NEIGHBOURS = 5
_MOST_ROUNDS = 8
_POPULAR = 5


@dataclass(frozen=True, eq=False)
class Lineage:
    """Which of a cloud's points are sources, and the two parents of each of the others."""

    cloud: Cloud
    rounding: Rounding
    is_source: np.ndarray
    parents: np.ndarray

    @cached_property
    def sources(self) -> np.ndarray:
        return np.flatnonzero(self.is_source)

    @property
    def share_of_children(self) -> float:
        return len(self.parents) / len(self.cloud)

    @cached_property
    def chance(self) -> float:
        """How often the sources would account for a row just beside one of their children."""
        if not len(self.parents):
            return 0.0
        beside = self.cloud.beside(self.parents, self.rounding)
        ends = self.cloud.ends(beside, self.cloud.nearest(beside, self.sources), self.rounding)
        return float(np.mean(ends[:, 0] >= 0))

    @cached_property
    def children_of_neighbours(self) -> int:
        """How many children have parents that SMOTE would pair. Chance prefers distant ones."""
        pairs = neighbours(self.cloud, self.sources)[np.searchsorted(self.sources, self.parents)]
        return int((pairs == self.parents[:, ::-1, None]).any(axis=(1, 2)).sum())

    @property
    def is_convincing(self) -> bool:
        """Whether it is so like SMOTE's work that no other rounding need be tried."""
        children = len(self.parents)
        return 3 * children >= len(self.cloud) and self.children_of_neighbours >= 0.9 * children

    @cached_property
    def share_alone(self) -> float:
        """The share of the sources that have neither a child nor a copy."""
        is_parent = np.isin(self.sources, self.parents)
        return float(np.mean(~is_parent & (self.cloud.counts[self.sources] == 1)))


def neighbours(cloud: Cloud, sources: np.ndarray) -> np.ndarray:
    """For each source, those that SMOTE could pair it with."""
    return cloud.nearest(cloud.points[sources], sources, 1 + SMOTE_NEIGHBOURS)[:, 1:]


def exact_lineage(cloud: Cloud) -> Lineage:
    """The one with the fewest sources, supposing that the real rows were not rounded."""
    lineages = []
    for rounding in cloud.exact_roundings() or [Rounding.ALL_ROWS]:
        lineages.append(trace(cloud, rounding))
        if lineages[-1].is_convincing:
            break
    return min(lineages, key=lambda lineage: len(lineage.sources))


def trace(cloud: Cloud, rounding: Rounding) -> Lineage:
    """In each round, every point picks the most popular pair of parents that could have made it.

    A real row is parent to many, so the choices soon gather on the real rows. The cloud's points
    must be distinct.
    """
    is_source = _outer_points(cloud)
    standing = children = np.zeros(len(cloud), dtype=int)
    parents = np.full((len(cloud), 2), -1)
    undecided = np.arange(len(cloud))
    for _ in range(_MOST_ROUNDS):
        # Popular parents may be far away, and a real row may have been taken for a child.
        pools = [is_source, children >= _POPULAR, ~is_source]
        parents[undecided] = _pick_parents(cloud, rounding, undecided, pools, standing)
        is_orphan = parents[:, 0] < 0
        # A point that happens to lie between two lesser ones is not their child.
        stays = is_orphan | (standing > standing[parents[:, 1]])
        children = np.bincount(parents[~stays].ravel(), minlength=len(cloud))
        before, is_source = is_source, stays | (children > 0)
        if is_orphan.all() or (standing.any() and (is_source == before).all()):
            break
        standing = children + len(cloud) * is_orphan
        # An orphan finds no parents later, unless thinning has brought others within its reach.
        may_change = ~is_orphan | (is_source.sum() < 0.9 * before.sum()) | (len(cloud) < 10_000)
        undecided = np.flatnonzero(may_change & (is_source | ~is_orphan[parents].all(axis=1)))
    return Lineage(cloud, rounding, is_source, parents[~is_source])


def _outer_points(cloud: Cloud) -> np.ndarray:
    """Thins long rows of siblings, which would hide their parents from a search among neighbours.

    Points far from both ends go first, or a parent would be lost among its own rounded children.
    """
    left = np.arange(len(cloud))
    for apart in (10, 3):
        while len(left) > 2:
            places = cloud.points[left]
            near = cloud.nearest(places, left)
            inner = cloud.ends(places, near, Rounding.ALL_ROWS, apart=apart)[:, 0] >= 0
            left = left[~inner]
            if inner.mean() < 0.05:
                break
    return np.isin(np.arange(len(cloud)), left)


def _pick_parents(
    cloud: Cloud,
    rounding: Rounding,
    chosen: np.ndarray,
    pools: list[np.ndarray],
    standing: np.ndarray,
) -> np.ndarray:
    """Each further pool adds its nearest points, for those who have found no parents yet."""
    parents = np.full((len(chosen), 2), -1)
    lacking, near = np.arange(len(chosen)), np.empty((len(chosen), 0), dtype=np.intp)
    for pool in pools:
        if len(lacking) and pool.any():
            places = cloud.points[chosen[lacking]]
            near = np.hstack([near, cloud.nearest(places, np.flatnonzero(pool))])
            ranked = np.take_along_axis(near, np.argsort(-standing[near], kind="stable"), axis=1)
            parents[lacking] = cloud.ends(places, ranked, rounding, skip=chosen[lacking])
            is_lacking = parents[lacking, 0] < 0
            lacking, near = lacking[is_lacking], near[is_lacking]
    return parents
