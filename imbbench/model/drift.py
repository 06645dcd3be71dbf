"""Tells how new rows differ from the training rows: unseen levels, and columns that have moved."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbbench.data.table import Chunk

# The population stability index past which a column is commonly said to have moved far.
FAR = 0.25
# Chance alone gives an index of about bins / rows, so a few rows must exceed many times that.
CHANCE_FACTOR = 6
SAMPLED_ROWS = 20_000
COMMON_LEVELS = 20


@dataclass(frozen=True)
class Profile:
    """A training column's rows by decile or common level, and last its empty cells."""

    column: str
    edges: Sequence[float]
    levels: Sequence[str]
    counts: Sequence[int]

    def tally(self, values: pd.Series) -> np.ndarray:
        size = len(self.levels or self.edges) + 2
        if isinstance(values.dtype, pd.CategoricalDtype):
            known = pd.Index(self.levels).get_indexer(values.cat.categories.astype(str))
            bins = np.append(np.where(known < 0, size - 2, known), size - 1)[values.cat.codes]
        else:
            bins = np.where(np.isfinite(values), np.searchsorted(self.edges, values), size - 1)
        return np.bincount(bins, minlength=size)


def profiles(X: pd.DataFrame) -> tuple[Profile, ...]:
    found = []
    for name, column in _thinned(X).items():
        edges, levels = [], []
        if isinstance(column.dtype, pd.CategoricalDtype):
            levels = list(map(str, column.value_counts().index[:COMMON_LEVELS]))
        elif len(numbers := column[np.isfinite(column)]):
            edges = np.unique(np.quantile(numbers, np.arange(1, 10) / 10, method="lower")).tolist()
        counts = Profile(str(name), edges, levels, ()).tally(column).tolist()
        found.append(Profile(str(name), edges, levels, counts))
    return tuple(found)


class Monitor:
    """Sees a file's chunks one by one, and then has a line for each column that needs one."""

    def __init__(self, trained: Sequence[Profile]) -> None:
        self._trained = trained
        self._counts = [np.zeros(len(profile.counts)) for profile in trained]
        self._unseen: dict[str, Counter[str]] = defaultdict(Counter)
        self._unreadable: dict[str, Counter[str]] = defaultdict(Counter)

    def see(self, chunk: Chunk) -> None:
        rows = _thinned(chunk.X)
        for profile, counts in zip(self._trained, self._counts, strict=True):
            counts += profile.tally(rows[profile.column])
        for kept, found in ((self._unseen, chunk.unseen), (self._unreadable, chunk.unreadable)):
            for column, cells in found.items():
                kept[column] = _commonest(kept[column] + cells)

    def lines(self) -> Iterator[str]:
        for kept, what in (
            (self._unseen, "with a level that training never had"),
            (self._unreadable, "with no number, taken as missing"),
        ):
            for profile in self._trained:
                if cells := kept.get(profile.column):
                    named = ", ".join(repr(text) for text, _ in cells.most_common(4) if text)
                    rows = f"{cells.total():,} row{'s' * (cells.total() != 1)}"
                    yield f"{profile.column}: {rows} {what}, such as {named}"
        for profile, counts in zip(self._trained, self._counts, strict=True):
            before = np.array(profile.counts, dtype=float)
            if not counts.any():
                continue
            old, new = ((part + 0.5) / (part + 0.5).sum() for part in (before, counts))
            index = float((new - old) @ np.log(new / old))
            chance = len(counts) * (1 / counts.sum() + 1 / before.sum())
            if index > max(FAR, CHANCE_FACTOR * chance):
                empty = f"; {new[-1]:.0%} empty, against {old[-1]:.0%}"
                yield (
                    f"{profile.column} has drifted far from the training rows (stability index "
                    f"{index:.2f}{empty * bool(abs(new[-1] - old[-1]) > 0.1)})"
                )


def _commonest(cells: Counter[str], most: int = 100) -> Counter[str]:
    """The rest are counted under the empty text, so that memory does not grow with the file."""
    kept = Counter(dict(cells.most_common(most)))
    return kept + Counter({"": cells.total() - kept.total()})


def _thinned(X: pd.DataFrame) -> pd.DataFrame:
    if len(X) <= SAMPLED_ROWS:
        return X
    return X.iloc[np.sort(np.random.default_rng(0).choice(len(X), SAMPLED_ROWS, replace=False))]
