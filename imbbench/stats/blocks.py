"""What to compare when cells are missing."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np


def complete_block(present: np.ndarray, keep: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of a large block without a missing cell.

    A block of two columns or more beats any single column; then the most cells win, then the
    most columns. The choice never looks at a score. Column `keep` is always in the block, which
    has no rows if that column has none.
    """
    if present.all():
        return np.arange(present.shape[0]), np.arange(present.shape[1])
    usable = present if keep is None else present & present[:, [keep]]
    return _search(usable.tobytes(), usable.shape)


# Every metric of a run has the same gaps.
@lru_cache(maxsize=64)
def _search(cells: bytes, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    usable = np.frombuffer(cells, dtype=bool).reshape(shape)
    best = (np.arange(0), np.arange(0))
    best_size = (False, 0, 0)
    for wanted in _column_choices(usable):
        rows = np.flatnonzero(usable[:, wanted].all(axis=1))
        if wanted.any() and len(rows):
            columns = np.flatnonzero(usable[rows].all(axis=0))
            size = (len(columns) > 1, len(rows) * len(columns), len(columns))
            if size > best_size:
                best, best_size = (rows, columns), size
    return best


def _column_choices(present: np.ndarray) -> Iterator[np.ndarray]:
    """Each row's columns and each column's companions, for gaps in blocks; then the fullest
    columns, for scattered gaps. Trying every subset would take exponential time."""
    yield from np.unique(present, axis=0)
    for rows in np.unique(present.T, axis=0):
        yield present[rows].all(axis=0)
    wanted = np.zeros(present.shape[1], dtype=bool)
    for column in np.argsort(-present.sum(axis=0), kind="stable"):
        wanted[column] = True
        yield wanted.copy()
