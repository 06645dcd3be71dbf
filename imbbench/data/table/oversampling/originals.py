"""Picks the real rows out of a class that SMOTE is known to have filled."""

import numpy as np

from imbbench.data.table.oversampling.lineage import SMOTE_NEIGHBOURS, Lineage, neighbours, trace
from imbbench.data.table.oversampling.segments import NEIGHBOURS, Cloud, Rounding

_MOST_ROUNDS = 40
_PASSES = 12
_CANDIDATES = 24
_WIDEST = 256


def real_points(exact: Lineage) -> np.ndarray:
    """The positions of the real points in the lineage's cloud. In doubt, a point goes."""
    if exact.rounding is Rounding.ALL_ROWS or exact.is_convincing:
        return _without_stand_ins(exact)
    # The right rounding is the one under which most children have neighbours for parents.
    loose = trace(exact.cloud, Rounding.ALL_ROWS)
    if loose.children_of_neighbours > 1.1 * exact.children_of_neighbours and loose.chance < 0.5:
        return _without_stand_ins(loose)
    if exact.chance < 0.35:
        return _without_stand_ins(exact)
    # On a crowded grid, only the number of parents that it takes shows which rounding is right.
    others = [each for each in exact.cloud.exact_roundings() if each is not exact.rounding]
    lineages = [exact, *(trace(exact.cloud, rounding) for rounding in others)]
    return min(map(_with_inner_parents, lineages), key=len)


def _without_stand_ins(lineage: Lineage) -> np.ndarray:
    """Where a parent was out of reach, a sibling stood in for it, and lies between other sources.

    Even a few of those would leak. Near copies account for each other, so a point goes only while
    both its ends stay.
    """
    cloud = lineage.cloud
    children = np.bincount(lineage.parents.ravel(), minlength=len(cloud))
    left = lineage.sources[np.argsort(children[lineage.sources], kind="stable")]
    # A wide search would take many real rows too, unless chance is slight.
    reach = _WIDEST if lineage.chance <= 0.05 and len(left) <= 20 * _WIDEST else NEIGHBOURS
    for _ in range(_PASSES):
        places = cloud.points[left]
        ends = cloud.ends(places, cloud.nearest(places, left, reach), lineage.rounding, skip=left)
        goes, is_needed = np.zeros((2, len(cloud)), dtype=bool)
        for point, pair in zip(left[ends[:, 0] >= 0], ends[ends[:, 0] >= 0], strict=True):
            if not (is_needed[point] or goes[pair].any()):
                goes[point] = is_needed[pair] = True
        if not goes.any():
            break
        left = left[~goes[left]]
    return left


def _with_inner_parents(lineage: Lineage) -> np.ndarray:
    """On a crowded grid real rows lie between others too, but SMOTE pairs only near neighbours.

    So those points are added that do most to give every child two such parents.
    """
    cloud, sources, rounding = lineage.cloud, lineage.sources, lineage.rounding
    for _ in range(_MOST_ROUNDS):
        others = np.setdiff1d(np.arange(len(cloud)), sources)
        if not len(others):
            break
        near = cloud.nearest(cloud.points[others], sources, 2 * SMOTE_NEIGHBOURS)
        partners = neighbours(cloud, sources)[np.searchsorted(sources, near)]
        has_parents = _lie_between(cloud, rounding, others, near[:, :, None], partners)
        is_open = ~has_parents.any(axis=(1, 2))
        children, near = others[is_open], near[is_open, :SMOTE_NEIGHBOURS]
        if not len(children):
            break
        candidates = cloud.nearest(cloud.points[children], others, _CANDIDATES)
        helps = _lie_between(cloud, rounding, children, candidates[:, :, None], near[:, None])
        best = _most_helpful(candidates, helps.max(axis=2), 1 + len(sources) // 10)
        if not len(best):
            break
        sources = np.union1d(sources, best)
    return sources


def _lie_between(
    cloud: Cloud, rounding: Rounding, points: np.ndarray, one: np.ndarray, other: np.ndarray
) -> np.ndarray:
    """For each point, whether it lies between each of its pairs; the two ends are broadcast."""
    pairs = np.stack(np.broadcast_arrays(one, other), axis=-1)
    found = np.zeros(pairs.shape[:-1], dtype=bool)
    for pair in np.ndindex(pairs.shape[1:-1]):
        found[:, *pair] = cloud.ends(cloud.points[points], pairs[:, *pair], rounding)[:, 0] >= 0
    return found


def _most_helpful(candidates: np.ndarray, helps: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` candidates that would each account for several children; a child backs one."""
    gains = np.bincount(candidates[helps], minlength=candidates.max() + 1)
    backed = np.where(helps, gains[candidates], -1).argmax(axis=1)
    backers = np.bincount(candidates[np.arange(len(candidates)), backed])
    best = np.argsort(-backers, kind="stable")[:count]
    return best[backers[best] > 2]
