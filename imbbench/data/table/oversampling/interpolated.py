"""Finds SMOTE's rows in a shuffled table."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from imbbench.data.copies import row_ids
from imbbench.data.table.oversampling.evidence import repeats_in_class
from imbbench.data.table.oversampling.originals import real_points
from imbbench.data.table.oversampling.segments import (
    MOST_ROWS,
    Cloud,
    covers,
    numeric_columns,
    rounding_steps,
)
from imbbench.data.table.oversampling.smote_signs import Suspect

_FEWEST_COLUMNS = 2
_FEWEST_ROWS = 8
_WHOLE_ROWS_SEEN = 1_000


def interpolated_rows(X: pd.DataFrame, y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Rows on the line between two of their class, where chance does not explain that.

    `ids` numbers the distinct rows.
    """
    marked = np.zeros(len(y), dtype=bool)
    for rows, point_of_row, suspect in _suspects(X, y, ids):
        if suspect.shows_smote():
            marked[rows] = ~np.isin(point_of_row, real_points(suspect.whole_lineage()))
            marked[rows] |= repeats_in_class(y, ids)[rows]
    return marked


@np.errstate(over="ignore", invalid="ignore")
def may_hide_smote(X: pd.DataFrame, y: np.ndarray, ids: np.ndarray) -> bool:
    """Whether a class looks as SMOTE would leave it, on a grid too coarse to prove that."""
    return any(suspect.fits_smote() for _, _, suspect in _suspects(X, y, ids))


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
        # A fault that shifts a sensor's readings gives them all the same fraction.
        fractions = row_ids([(values[made] % 1).round(6) for values in mixed])
        is_assorted = fractions.max() >= 0.8 * made.sum()
        if is_assorted and real.sum() >= 5 and all(covers(v[real], v[made]) for v in mixed):
            # Between two identical rows lie only more copies of them.
            return made | (own & repeats_in_class(y, ids))
    return np.zeros(len(y), dtype=bool)


def _suspects(
    X: pd.DataFrame, y: np.ndarray, ids: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, Suspect]]:
    """Each class that a sampler may have filled: its rows, the point of each, and its signs."""
    for own in (y == 0, y == 1):
        rows, others = np.flatnonzero(own), np.flatnonzero(~own)
        # No sampler takes the smaller class far past the larger.
        if not _FEWEST_ROWS <= len(rows) <= min(MOST_ROWS, 1.25 * len(others)):
            continue
        if len(steps := rounding_steps(X, rows)) < _FEWEST_COLUMNS:
            continue
        cloud, point_of_row = Cloud.of(X, rows, steps).distinct()
        if len(cloud) < _FEWEST_ROWS:
            continue
        # More rows would repeat more.
        as_many = np.random.default_rng(0).choice(others, min(len(rows), len(others)), False)
        copies, other_copies = (np.unique(ids[at], return_counts=True)[1] for at in (rows, as_many))
        other = partial(Cloud.of, X, others[:MOST_ROWS], steps)
        yield rows, point_of_row, Suspect(cloud, other, copies, other_copies, float(own.mean()))
