"""Finds SMOTE's rows in a shuffled table, by their geometry."""

import numpy as np
import pandas as pd

from imbbench.data.table.evidence import repeats_in_class
from imbbench.data.table.segments import MOST_ROWS, Cloud, covers, numeric_columns, rounding_steps

_FEWEST_COLUMNS = 3
_FEWEST_ROWS = 20
_PROBES = 128
_WHOLE_ROWS_SEEN = 1_000
# In rounding steps. Ends that are themselves rounded add to a row's own rounding.
_SLACK, _CLEAR_OF_ENDS = 1.0, 3


def interpolated_rows(X: pd.DataFrame, y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Rows on the line between two of their class, if that is common there and rare in the other.

    Measured rows seldom lie so, given three or more columns. `ids` numbers the distinct rows.
    """
    marked = np.zeros(len(y), dtype=bool)
    is_first = ~repeats_in_class(y, ids)
    for label in (0, 1):
        rows, others = (
            np.flatnonzero(is_first & (y == label)),
            np.flatnonzero(is_first & (y != label)),
        )
        # A far thinner class would lie on fewer lines whatever their origin.
        if not _FEWEST_ROWS <= len(rows) <= min(MOST_ROWS, 2 * len(others)):
            continue
        if len(steps := rounding_steps(X, rows)) < _FEWEST_COLUMNS:
            continue
        own = Cloud.of(X, rows, steps)
        share, ends = _share_between(own)
        if share < 0.2:
            continue
        # Equal classes are a sign of their own, with which coarse columns may prove enough.
        leeway = 0.65 if abs(y.mean() - 0.5) <= 0.02 else 0.2
        if _share_beside(own, ends) > min(leeway * share, share - 0.2):
            continue
        if _share_between(Cloud.of(X, others[:MOST_ROWS], steps))[0] < share / 3:
            marked[y == label] = True
            marked[rows] = _inner_points(own)
    return marked


def fractional_rows(X: pd.DataFrame, y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Rows with assorted fractions, in columns where all the other class has whole numbers."""
    columns = list(numeric_columns(X).values())
    for own in (y == 0, y == 1):
        sample = np.flatnonzero(~own)[:_WHOLE_ROWS_SEEN]
        whole = [v for v in columns if len(sample) >= 30 and (v[sample] % 1 == 0).all()]
        mixed = [v for v in whole if (v[own] % 1 > 0).mean() >= 0.05 and not (v[~own] % 1).any()]
        if len(mixed) < 2:
            continue
        made = np.logical_or.reduce([values % 1 > 0 for values in mixed])
        real = own & ~made
        is_assorted = len(np.unique(ids[made])) >= 0.9 * made.sum()
        if is_assorted and real.sum() >= 5 and all(covers(v[real], v[made]) for v in mixed):
            # Between two identical rows lie only more copies of them.
            return made | (own & repeats_in_class(y, ids))
    return np.zeros(len(y), dtype=bool)


def _share_between(cloud: Cloud) -> tuple[float, np.ndarray]:
    """The share of a sample of the points that lie on segments, and those segments' ends."""
    count = len(cloud.points)
    probes = np.random.default_rng(0).choice(count, min(count, _PROBES), replace=False)
    ends = cloud.ends(cloud.points[probes], _SLACK, _CLEAR_OF_ENDS)
    ends = ends[ends[:, 0] >= 0]
    lines = cloud.points[ends[:, 1]] - cloud.points[ends[:, 0]]
    lines /= np.maximum(cloud.points.std(axis=0), cloud.steps)
    lines /= np.maximum(np.linalg.norm(lines, axis=1, keepdims=True), 1e-300)
    # A rule such as amount = balance puts rows on one line; a sampler draws many lines.
    parallels = (np.abs(lines @ lines.T) > 0.9999).sum(axis=1)
    return np.count_nonzero(parallels < 0.15 * len(probes)) / len(probes), ends


def _share_beside(cloud: Cloud, ends: np.ndarray) -> float:
    """The share for made-up rows anywhere in the boxes that the segments span.

    Where rounding alone puts rows on segments, it does so just as well for these.
    """
    one, other = cloud.points[np.resize(ends, (_PROBES, 2)).T]
    beside = one + np.random.default_rng(0).random(one.shape) * (other - one)
    beside = np.round(beside / cloud.steps) * cloud.steps
    return float(np.mean(cloud.ends(beside, _SLACK, _CLEAR_OF_ENDS)[:, 0] >= 0))


def _inner_points(cloud: Cloud) -> np.ndarray:
    """Each round thins the crowd, which brings the ends of the longer lines into view.

    Rows far from both ends go first, or the ends would be lost among their own rounded relatives.
    """
    left = np.arange(len(cloud.points))
    for apart, slack in ((10, _SLACK), (_CLEAR_OF_ENDS, _SLACK), (0, 1.5 * _SLACK)):
        while len(left) > 2:
            rest = cloud.take(left)
            ends = rest.ends(rest.points, slack, apart, np.arange(len(left)))
            inner = ends[:, 0] >= 0 if apart else _sparing_ends(ends)
            if not inner.any():
                break
            left = left[~inner]
    return ~np.isin(np.arange(len(cloud.points)), left)


def _sparing_ends(ends: np.ndarray) -> np.ndarray:
    """Near copies account for each other, so a row goes only while both its ends stay."""
    goes, needed = np.zeros((2, len(ends)), dtype=bool)
    for row in np.flatnonzero(ends[:, 0] >= 0):
        if not (needed[row] or goes[ends[row]].any()):
            goes[row] = needed[ends[row]] = True
    return goes
