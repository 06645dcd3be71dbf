"""Whether rows lie between other rows, to within the rounding of their columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

MOST_ROWS = 500_000
_MOST_COLUMNS = 40
_NEIGHBOURS = 48
_PAIRS_TRIED = 8
_BATCH = 512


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
        steps[name] = max(next(rounded, 0.0), 2e-7 * np.abs(values).max())
    finest = sorted(steps, key=lambda name: steps[name] / X[name].to_numpy()[sample].std())
    return {name: steps[name] for name in finest[:_MOST_COLUMNS]}


def covers(real: np.ndarray, added: np.ndarray) -> bool:
    """False too if there are gaps, which these samplers do not accept."""
    return bool(real.min() <= added.min() and added.max() <= real.max())


@dataclass(frozen=True, eq=False)
class Cloud:
    """Rows whose pairs are the ends of segments, and the columns' rounding steps."""

    points: np.ndarray
    steps: np.ndarray

    @classmethod
    def of(cls, X: pd.DataFrame, rows: np.ndarray, steps: dict[str, float]) -> "Cloud":
        points = np.nan_to_num(np.column_stack([X[name].to_numpy()[rows] for name in steps]))
        return cls(points, np.array(list(steps.values())))

    def take(self, rows: np.ndarray | slice) -> "Cloud":
        return Cloud(self.points[rows], self.steps)

    def ends(
        self, chosen: np.ndarray, slack: float, apart: float = 0, skip: np.ndarray | None = None
    ) -> np.ndarray:
        """For each position, the two points of a segment through it; (-1, -1) if there is none.

        Args:
            slack: By how many steps a segment may miss the position in each column.
            apart: Both ends must be at least this many steps away in some column.
            skip: For each position, a point that cannot be an end.
        """
        tree, count = KDTree(self.points), min(_NEIGHBOURS, len(self.points))
        # Rounding moves no column by more than one of these units.
        units = np.maximum(self.points.std(axis=0) / 1_000, self.steps)
        found = []
        for start in range(0, len(chosen), _BATCH):
            batch = slice(start, start + _BATCH)
            # Roughly the nearest will do, and the exact search is far slower in many columns.
            near = tree.query(chosen[batch], range(1, count + 1), eps=1)[1]
            offsets = self.points[near] - chosen[batch, None]
            usable = np.abs(offsets / self.steps).max(axis=2) >= apart
            if skip is not None:
                usable &= near != skip[batch, None]
            pairs = _likely_pairs(offsets / units, usable)
            each = np.arange(len(near))[:, None, None]
            hits = _passes(offsets[each, pairs] / self.steps, slack) & usable[each, pairs].all(
                axis=2
            )
            first = near[each, pairs][each.ravel(), hits.argmax(axis=1)]
            found.append(np.where(hits.any(axis=1)[:, None], first, -1))
        return np.concatenate(found)


def _likely_pairs(offsets: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """The pairs of neighbours whose segments come closest to their centre.

    `offsets` go from each centre to its neighbours: centres x neighbours x columns.
    """
    products = offsets @ offsets.transpose(0, 2, 1)
    norms = np.diagonal(products, axis1=1, axis2=2)
    reach = norms[:, :, None] - products
    along = np.clip(reach / np.maximum(reach + norms[:, None] - products, 1e-300), 0, 1)
    misses = norms[:, :, None] - along * (2 * reach - along * (reach + norms[:, None] - products))
    misses[~(usable[:, :, None] & usable[:, None])] = np.inf
    best = misses.min(axis=2).argsort(axis=1, kind="stable")[:, :_PAIRS_TRIED]
    return np.stack([best, np.take_along_axis(misses.argmin(axis=2), best, axis=1)], axis=2)


def _passes(ends: np.ndarray, slack: float) -> np.ndarray:
    """Whether each segment meets the box of half-width `slack` round the origin."""
    start, line = ends[..., 0, :], ends[..., 1, :] - ends[..., 0, :]
    line[line == 0] = 1e-100
    one, other = (-slack - start) / line, (slack - start) / line
    enters, leaves = np.minimum(one, other).max(axis=-1), np.maximum(one, other).min(axis=-1)
    return np.maximum(enters, 0) <= np.minimum(leaves, 1)
