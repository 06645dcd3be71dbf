"""Whether rows lie between other rows, to within the rounding of their columns."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from imbbench.data.copies import row_ids

MOST_ROWS = 500_000
PROBES = 128
# A neighbour's side in each column takes two bits of one 64-bit word.
_MOST_COLUMNS = 32
NEIGHBOURS = 48
# In steps; more than the error of floating point.
_HAIR = 1e-6


class Rounding(Enum):
    """What became of a sampler's exact points when they were saved."""

    CUT = auto()  # Whole columns lost their fractions, as in imbalanced-learn.
    NEAREST = auto()  # They were rounded to the steps that the real rows already had.
    ALL_ROWS = auto()  # The real rows were rounded too. This allows for the other two.


def numeric_columns(X: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: column.to_numpy() for name, column in X.items() if column.dtype == np.float64}


def rounding_steps(X: pd.DataFrame, rows: np.ndarray) -> dict[str, float]:
    """The step to which each column is rounded, for those that vary and have no gaps."""
    sample = rows[:: 1 + len(rows) // 2_000]
    steps = {}
    for name, column in numeric_columns(X).items():
        values = column[sample]
        if np.isnan(column[rows]).any() or not 0 < values.std() < 1e100 or not np.ptp(values):
            continue
        rounded = (10.0**-digits for digits in range(7) if (values.round(digits) == values).all())
        # The floor allows for a table that was once float32.
        steps[name] = max(next(rounded, 0.0), 4e-7 * np.abs(values).max())
    finest = sorted(steps, key=lambda name: steps[name] / X[name].to_numpy()[sample].std())
    return {name: steps[name] for name in finest[:_MOST_COLUMNS]}


def covers(real: np.ndarray, added: np.ndarray) -> bool:
    """False too if there are gaps, which these samplers do not accept."""
    return bool(real.min() <= added.min() and added.max() <= real.max())


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points, how many rows each stands for, and the rounding step of each column."""

    points: np.ndarray
    counts: np.ndarray
    steps: np.ndarray

    @classmethod
    def of(cls, X: pd.DataFrame, rows: np.ndarray, steps: dict[str, float]) -> Cloud:
        points = np.nan_to_num(np.column_stack([X[name].to_numpy()[rows] for name in steps]))
        # Distances must stay finite.
        return cls(
            points.clip(-1e100, 1e100),
            np.ones(len(rows), dtype=int),
            np.array(list(steps.values())),
        )

    def __len__(self) -> int:
        return len(self.points)

    def take(self, rows: np.ndarray | slice) -> Cloud:
        return Cloud(self.points[rows], self.counts[rows], self.steps)

    def distinct(self) -> tuple[Cloud, np.ndarray]:
        """Each point once, and where each went."""
        ids = row_ids(list(self.points.T))
        _, first, counts = np.unique(ids, return_index=True, return_counts=True)
        return Cloud(self.points[first], counts, self.steps), ids

    def exact_roundings(self) -> list[Rounding]:
        """Those that are narrower here than `ALL_ROWS`."""
        is_coarse = (self.steps > 1e-5 * np.abs(self.points).max(axis=0)).any()
        return [Rounding.CUT] * bool((self.steps == 1).any()) + [Rounding.NEAREST] * bool(is_coarse)

    def nearest(
        self, places: np.ndarray, among: np.ndarray | None = None, count: int = NEIGHBOURS
    ) -> np.ndarray:
        """For each place, its neighbours among those points or all, the nearest first."""
        among = np.arange(len(self)) if among is None else among
        return among[_nearest(self.points[among], places, min(count, len(among)))]

    def beside(self, ends: np.ndarray, rounding: Rounding) -> np.ndarray:
        """Made-up rows anywhere in the boxes that these segments span.

        Where rounding alone puts rows on segments, it does so just as well for these.
        """
        random = np.random.default_rng(0)
        one, other = self.points[random.choice(ends, 2 * PROBES).T]
        places = (one + random.random(one.shape) * (other - one)) / self.steps
        is_cut = (self.steps == 1) & (rounding is Rounding.CUT)
        return np.where(is_cut, np.trunc(places), np.round(places)) * self.steps

    def ends(
        self,
        places: np.ndarray,
        candidates: np.ndarray,
        rounding: Rounding,
        skip: np.ndarray | None = None,
        apart: float = 0,
    ) -> np.ndarray:
        """For each place, two points whose segment rounds to it somewhere; else (-1, -1).

        Args:
            candidates: For each place, the points to try. The pair that ends earliest wins.
            skip: For each place, a point that cannot be an end.
            apart: Both ends must be at least this many times the tolerance away in some column.
        """
        # Slow to import, and not needed for a table of categories.
        from imbbench.data.table.oversampling.crossing import first_pairs

        skip = np.full(len(places), -1) if skip is None else skip
        grid = self.points / self.steps
        cells = _cells(places / self.steps, rounding, self.steps == 1, grid.min(axis=0) < 0)
        return first_pairs(grid, *cells, np.ascontiguousarray(candidates), skip, float(apart))


def _nearest(points: np.ndarray, places: np.ndarray, count: int) -> np.ndarray:
    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    if len(points) * len(places) > 1e7 and points.shape[1] > 8:
        near, far = tree.query(places[:: 1 + len(places) // 32], [12, 48], eps=1)[0].T
        # Where neighbours are all about equally far, a tree visits most of its points, and slowly.
        if np.median(near / np.maximum(far, 1e-300)) > 0.85:
            from sklearn.neighbors import NearestNeighbors

            centre = points.mean(axis=0)
            scan = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(points - centre)
            return scan.kneighbors(places - centre, return_distance=False)
    # For a wide search roughly the nearest will do, which is far faster in many columns.
    return tree.query(places, range(1, count + 1), eps=int(count >= NEIGHBOURS))[1]


def _cells(
    places: np.ndarray, rounding: Rounding, is_whole: np.ndarray, is_signed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The centres and half-widths, in steps, of the boxes whose points are saved as `places`."""
    widths = np.full(places.shape, 1 + _HAIR if rounding is Rounding.ALL_ROWS else 0.5 + _HAIR)
    if rounding is Rounding.CUT:
        # Cutting moves towards zero, which is therefore reached from both sides.
        is_central = (places == 0) & is_signed
        outwards = np.where(is_central, 0, np.where(places < 0, -1, 1))
        places = places + is_whole * outwards * (0.5 - 2 * _HAIR)
        widths[is_central & is_whole] = 1 - _HAIR
    # Some programs save only six significant digits.
    return places, np.maximum(widths, 1e-5 * np.abs(places))
