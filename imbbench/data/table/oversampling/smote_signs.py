"""Judges whether SMOTE filled a class, since on a coarse grid real rows lie between others too.

The thresholds are set so that real tables pass: `benchmarks/oversampling.py` checks that.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbbench.data.table.oversampling.evidence import chance_of_excess
from imbbench.data.table.oversampling.lineage import Lineage, exact_lineage, trace
from imbbench.data.table.oversampling.segments import NEIGHBOURS, PROBES, Cloud, Rounding

_PATCH = 1_500
_CLEAR_OF_ENDS = 3


@dataclass(frozen=True, eq=False)
class Suspect:
    """A class's distinct points, and the other class to compare them with.

    Attributes:
        read_other: Gives the other class, which few tables need.
        copies: How often each distinct row occurs, counting the columns that are not numbers too.
        other_copies: The same for as many rows of the other class.
        share: The class's share of the table.
    """

    cloud: Cloud
    read_other: Callable[[], Cloud]
    copies: np.ndarray
    other_copies: np.ndarray
    share: float

    def shows_smote(self) -> bool:
        if _share_on_segments(self.cloud)[0] < 0.15 or _is_series(self.cloud):
            return False
        has_signs = self._has_long_lines() or (self._has_parents() and not self._is_like_other())
        return has_signs and not self._forms_paths()

    def whole_lineage(self) -> Lineage:
        return self._lineage if self._lineage.cloud is self.cloud else exact_lineage(self.cloud)

    def fits_smote(self) -> bool:
        """Too little to drop rows on: more repeats than in the other class, and evenly spread."""
        repeats, usual = (
            np.arange(copies.sum()) >= len(copies) for copies in (self.copies, self.other_copies)
        )
        return chance_of_excess(repeats, usual) < 0.01 and self._has_large_families(
            0.15 + 1 / len(self._lineage.sources)
        )

    @cached_property
    def _other(self) -> Cloud:
        return self.read_other().distinct()[0]

    @cached_property
    def _other_lineage(self) -> Lineage:
        return trace(_sparse_patch(self._other), self._lineage.rounding)

    @cached_property
    def _lineage(self) -> Lineage:
        """Of a large class only a patch, which cuts families apart, unless a sample stands out."""
        cloud = self.cloud
        stands_out = len(cloud) > _PATCH and any(
            _share_on_segments(cloud, each)[0]
            >= max(0.2, 3 * _share_on_segments(self._other, each)[0])
            for each in cloud.exact_roundings() or [Rounding.ALL_ROWS]
        )
        return exact_lineage(cloud if stands_out else _sparse_patch(cloud))

    def _has_parents(self) -> bool:
        return (
            self._far_exceeds_chance()
            or self._pairs_neighbours()
            or (not self._was_copied() and (self._has_special_sources() or self._is_crowded()))
        )

    def _is_like_other(self) -> bool:
        """Readings of a smooth signal lie between their neighbours too, but in both classes."""
        own, other = self._lineage, self._other_lineage
        if own.chance <= 0.05 and own.share_of_children < min(0.5, 10 * other.share_of_children):
            return True
        own_share, usual = (each.children_of_neighbours / len(each.cloud) for each in (own, other))
        return usual >= own_share / 3

    def _forms_paths(self) -> bool:
        """A shuffled series has fewer segments than ends; SMOTE joins each row to several."""
        parents = self._lineage.parents
        segments = len(np.unique(np.sort(parents, axis=1), axis=0))
        return segments < min(0.6 * len(parents), len(np.unique(parents)))

    def _was_copied(self) -> bool:
        """Random draws leave hardly a row single; rounding makes many single ones."""
        # The table's own repeats raise the mean.
        draws = min(self.copies.mean(), np.median(self.copies) + 0.5) - 1
        return bool(draws >= 1 and np.mean(self.copies == 1) <= 0.02 + 1.4 * np.exp(-draws))

    def _has_long_lines(self) -> bool:
        """Many rows lie far from both ends of a segment, unlike rows beside them or the others."""
        share, ends = _share_on_segments(self.cloud, apart=_CLEAR_OF_ENDS)
        if len(ends) < 20 or (share := _unaligned(self.cloud, ends, share)) < 0.2:
            return False
        beside = self.cloud.beside(ends, Rounding.ALL_ROWS)
        near = self.cloud.nearest(beside)
        ends = self.cloud.ends(beside, near, Rounding.ALL_ROWS, apart=_CLEAR_OF_ENDS)
        chance = np.mean(ends[:, 0] >= 0)
        usual = _share_on_segments(self._other, apart=_CLEAR_OF_ENDS)[0]
        stands_out = chance <= share / 5 and usual < share / 3
        return bool(stands_out and (share >= 0.8 or self._spares_no_source()))

    def _far_exceeds_chance(self) -> bool:
        """The same on short segments, where only the exact parents tell."""
        lineage = self._lineage
        children = len(lineage.parents)
        # A few children prove enough only if their parents are neighbours.
        is_enough = children >= 60 or lineage.children_of_neighbours >= max(8, children / 2)
        if not (is_enough and self._spares_no_source()):
            return False
        share = _unaligned(lineage.cloud, lineage.parents, lineage.share_of_children)
        if share < 0.15 or lineage.chance > share / 4:
            return False
        usual = ~self._other_lineage.is_source
        return bool(usual.mean() < share / 3 and chance_of_excess(~lineage.is_source, usual) < 1e-3)

    def _pairs_neighbours(self) -> bool:
        """Among many sources, most children lie on the few segments that SMOTE would draw."""
        lineage = self._lineage
        usual, sources = lineage.children_of_neighbours, len(lineage.sources)
        if sources < 25 or usual < max(30, sources / 4):
            return False
        # Borderline-SMOTE and ADASYN spare many sources, so they have to show more.
        return usual >= (0.5 if self._spares_no_source() else 0.8) * len(lineage.parents)

    def _has_special_sources(self) -> bool:
        """Without their parents, the children need far more sources than any other rows would.

        The inner rows of a real class need fewer. A designed table's may not, but it lists each
        combination once.
        """
        lineage = self._lineage
        children = np.flatnonzero(~lineage.is_source)
        is_likely = lineage.children_of_neighbours >= len(children) / 5 and self.copies.max() > 1
        if len(children) < max(len(lineage.sources), 40) or not is_likely:
            return False
        any_rows = np.random.default_rng(0).permutation(len(lineage.cloud))[: len(children)]
        needed, usual = (
            len(trace(lineage.cloud.take(rows), lineage.rounding).sources)
            for rows in (children, any_rows)
        )
        return bool(needed > usual + 2.5 * np.sqrt(usual))

    def _is_crowded(self) -> bool:
        """A large class fills the grid between its sources, while the other has room."""
        repeated, usual = np.mean(self.copies > 1), np.mean(self.other_copies > 1)
        is_large = self.share >= 0.25 and self.copies.sum() >= 100
        is_full = repeated >= max(0.5, 5 * usual) and self.copies.mean() >= 4
        return bool(is_large and is_full and self._has_large_families(0.06))

    def _has_large_families(self, alone: float) -> bool:
        lineage = self._lineage
        is_large = lineage.cloud.counts.sum() >= 3 * len(lineage.sources)
        return bool(is_large and lineage.share_alone <= alone)

    def _spares_no_source(self) -> bool:
        """A sampler breeds from every row alike; real relatives heap up on a few."""
        lineage = self._lineage
        each = lineage.cloud.counts.sum() / len(lineage.sources) - 1
        # A child has two parents, but some rows are nobody's neighbour.
        return bool(lineage.share_alone <= np.exp(-1.6 * each) + 0.15)


def _is_series(cloud: Cloud) -> bool:
    """Whether most rows are followed in the table by one of their nearest, as readings are."""
    probes = _probes(cloud)
    near = cloud.nearest(cloud.points[probes], count=min(NEIGHBOURS, 2 + len(cloud) // 8))
    return bool((near == probes[:, None] + 1).any(axis=1).mean() >= 0.5)


def _sparse_patch(cloud: Cloud) -> Cloud:
    """The points round a remote one, since there chance puts the fewest on segments."""
    if len(cloud) <= _PATCH:
        return cloud
    places = cloud.points[_probes(cloud)]
    reach = np.linalg.norm(cloud.points[cloud.nearest(places)[:, -1]] - places, axis=1)
    distances = np.linalg.norm(cloud.points - places[reach.argmax()], axis=1)
    return cloud.take(np.sort(np.argpartition(distances, _PATCH)[:_PATCH]))


def _probes(cloud: Cloud) -> np.ndarray:
    return np.random.default_rng(0).choice(len(cloud), min(len(cloud), PROBES), replace=False)


def _share_on_segments(
    cloud: Cloud, rounding: Rounding = Rounding.ALL_ROWS, apart: float = 0
) -> tuple[float, np.ndarray]:
    """The share of a sample of the points that lie between others, and those segments' ends."""
    probes = _probes(cloud)
    places = cloud.points[probes]
    ends = cloud.ends(places, cloud.nearest(places), rounding, probes, apart)
    return float(np.mean(ends[:, 0] >= 0)), ends[ends[:, 0] >= 0]


def _unaligned(cloud: Cloud, ends: np.ndarray, share: float) -> float:
    """The share of the rows that lie on these segments, less those on segments that run alike.

    A rule such as amount = balance puts rows on one line; a sampler draws many lines.
    """
    ends = ends[:: 1 + len(ends) // _PATCH]
    lines = cloud.points[ends[:, 1]] - cloud.points[ends[:, 0]]
    lines /= np.maximum(cloud.points.std(axis=0), cloud.steps)
    lines /= np.maximum(np.linalg.norm(lines, axis=1, keepdims=True), 1e-300)
    parallels = (np.abs(lines @ lines.T) > 0.9999).mean(axis=1)
    return share * float(np.mean(share * parallels < 0.15))
