"""Finds the rows that SMOTE, or a sampler like it, added to a table before it was saved.

Left in, they put relatives of each test row in the training folds.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from imbbench.data.copies import columns_of, row_ids

_FEWEST_COLUMNS = 3
_MOST_COLUMNS = 40
_FEWEST_ROWS = 20
_MOST_ROWS = 500_000
_NEIGHBOURS = 48
_PROBES = 128
_BATCH = 1_024


def synthetic_rows(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Marks them by their place at the table's end or, after a shuffle, by their geometry."""
    appended = _appended_rows(X, y)
    return appended if appended.any() else _interpolated_rows(X, y)


def _appended_rows(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """A last run of one class that evens the counts and stays in that class's earlier range."""
    marked = np.zeros(len(y), dtype=bool)
    own = y == y[-1]
    if abs(own.mean() - 0.5) > 0.02:
        return marked
    start = np.flatnonzero(~own)[-1] + 1
    earlier = np.flatnonzero(own[:start])
    run = len(y) - start
    if len(earlier) < 5 or (len(earlier) / start) ** run > 1e-12:
        return marked
    columns = _numeric_columns(X).values()
    # The real table may itself have ended in a few rows of this class.
    for first in range(start, start + min(5, run // 4)) if len(columns) > 1 else ():
        real = own & (np.arange(len(y)) < first)
        if all(_covers(values[real], values[first:]) for values in columns):
            marked[first + _real_rows_leading(X, np.flatnonzero(own), first) :] = True
            break
    return marked


def _real_rows_leading(X: pd.DataFrame, rows: np.ndarray, first: int) -> int:
    """How many rows from `first` lie on no line, if most of those after them do."""
    steps = _fine_steps(X, rows)
    if len(steps) < _FEWEST_COLUMNS or len(rows) > _MOST_ROWS:
        return 0
    cloud = _Cloud.of(X, rows, steps)
    on_line = cloud.lines_through(cloud.points[rows >= first][:_PROBES]).any(axis=1)
    return int(on_line.argmax()) if on_line.mean() > 0.75 else 0


def _covers(real: np.ndarray, added: np.ndarray) -> bool:
    """False too if there are gaps, which these samplers do not accept."""
    return bool(real.min() <= added.min() and added.max() <= real.max())


def _numeric_columns(X: pd.DataFrame) -> dict[str, np.ndarray]:
    return {name: column.to_numpy() for name, column in X.items() if column.dtype == np.float64}


@np.errstate(over="ignore", invalid="ignore")
def _interpolated_rows(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Rows on the line between two of their class, if that is common there and rare in the other.

    Measured rows almost never lie so, given three or more columns with fine steps.
    """
    marked = np.zeros(len(y), dtype=bool)
    for label in (0, 1):
        rows = np.flatnonzero(y == label)
        if not (0.05 < len(rows) / len(y) < 0.75 and _FEWEST_ROWS <= len(rows) <= _MOST_ROWS):
            continue
        steps = _fine_steps(X, rows)
        if len(steps) < _FEWEST_COLUMNS:
            continue
        own = _Cloud.of(X, rows, steps)
        share = own.share_between()
        # Where rounding alone puts rows on lines, it does so just as well a few steps away.
        if share < 0.25 or own.share_between(shift=5) > share / 10:
            continue
        others = np.flatnonzero(y != label)[:_MOST_ROWS]
        if _Cloud.of(X, others, steps).share_between() < share / 5:
            # Between two identical rows lie only more copies of them.
            copies = pd.Index(row_ids(columns_of(X.take(rows)))).duplicated()
            marked[rows] = own.inner_points() | copies
    return marked


def _fine_steps(X: pd.DataFrame, rows: np.ndarray) -> dict[str, float]:
    """The step to which each column is rounded, where that is small against its spread."""
    sample = rows[:: 1 + len(rows) // 2_000]
    steps = {}
    for name, column in _numeric_columns(X).items():
        if np.isnan(column[rows]).any():
            continue
        values = column[sample]
        rounded = (10.0**-digits for digits in range(7) if (values.round(digits) == values).all())
        # The floor allows for a table that was once float32.
        step = max(next(rounded, 0.0), 2e-7 * np.abs(values).max())
        if 100 * step < values.std() < 1e100:
            steps[name] = step
        if len(steps) == _MOST_COLUMNS:
            break
    return steps


@dataclass(frozen=True, eq=False)
class _Cloud:
    """One class's rows in the fine columns."""

    points: np.ndarray
    steps: np.ndarray

    @classmethod
    def of(cls, X: pd.DataFrame, rows: np.ndarray, steps: dict[str, float]) -> "_Cloud":
        points = np.nan_to_num(np.column_stack([X[name].to_numpy()[rows] for name in steps]))
        return cls(points - points.mean(axis=0), np.array(list(steps.values())))

    def share_between(self, shift: float = 0) -> float:
        """In a sample of the points, each moved by `shift` steps up or down in every column."""
        random = np.random.default_rng(0)
        count = len(self.points)
        probes = self.points[random.choice(count, min(count, _PROBES), replace=False)]
        moves = random.choice([-shift, shift], probes.shape) * self.steps
        lines = self.lines_through(probes + moves)
        # A rule such as amount = balance puts rows on one line; a sampler draws many lines.
        parallels = (np.abs(lines @ lines.T) > 0.9999).mean(axis=1)
        return float(np.mean((parallels > 0) & (parallels < 0.15)))

    def inner_points(self) -> np.ndarray:
        """Each round thins the crowd, which brings the ends of the longer lines into view."""
        inner = np.zeros(len(self.points), dtype=bool)
        while (~inner).sum() > 2:
            rest = _Cloud(self.points[~inner], self.steps)
            found = rest.lines_through(rest.points).any(axis=1)
            if not found.any():
                break
            inner[~inner] = found
        return inner

    def lines_through(self, chosen: np.ndarray) -> np.ndarray:
        """For each position, the direction of a line between points that it is on; else zeros."""
        tree = KDTree(self.points)
        count = min(_NEIGHBOURS, len(self.points))
        spread = np.maximum(self.points.std(axis=0), self.steps)
        found = []
        for start in range(0, len(chosen), _BATCH):
            centres = chosen[start : start + _BATCH]
            # Roughly the nearest will do, and the exact search is far slower in many columns.
            near = self.points[tree.query(centres, count, eps=2)[1]]
            found.append(self._opposite_pair(near - centres[:, None], spread))
        return np.concatenate(found)

    def _opposite_pair(self, offsets: np.ndarray, spread: np.ndarray) -> np.ndarray:
        """`offsets` go from each centre to its neighbours: centres x neighbours x columns."""
        apart = (np.abs(offsets) > 10 * self.steps).any(axis=2)
        directions = offsets / spread * apart[:, :, None]
        directions /= np.maximum(np.linalg.norm(directions, axis=2, keepdims=True), 1e-300)
        cosines = (directions @ directions.transpose(0, 2, 1)).reshape(len(offsets), -1)
        each = np.arange(len(offsets))
        one, other = np.divmod(cosines.argmin(axis=1), offsets.shape[1])
        start, end = offsets[each, one] / self.steps, offsets[each, other] / self.steps
        # In units of the steps, the line from start to end must pass close to the centre.
        line = end - start
        along = -(start * line).sum(axis=1) / np.maximum((line * line).sum(axis=1), 1e-300)
        miss = np.abs(start + along[:, None] * line).max(axis=1)
        found = (cosines.min(axis=1) < -0.9) & (miss < 1.5)
        return directions[each, one] * found[:, None]
