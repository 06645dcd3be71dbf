"""Turns a raw table into the two matrices that the blend's members read."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from imbbench.toolkit import InputError, Splits

#: A category's commonest levels get a 0/1 column each. One with more also gets target statistics.
MAX_LEVELS = 32
#: A level's share of positives is pulled towards the overall share, as if by this many rows.
PRIOR_ROWS = 10

# Keeps differences and quotients finite, whatever the cells hold.
_LARGEST = 1e100


@dataclass(frozen=True)
class Coded:
    """A table as numbers.

    Attributes:
        bins: For trees: a line a column, of bin numbers up to 255. A gap is in bin 0, alone.
        scaled: For smooth models: a line a row, centred and scaled, with long tails pulled in.
    """

    bins: np.ndarray
    scaled: np.ndarray

    def take(self, rows: np.ndarray | slice) -> Coded:
        return Coded(np.ascontiguousarray(self.bins[:, rows]), self.scaled[rows])


@dataclass(frozen=True)
class Coding:
    """What was learnt about each column: how to read it as numbers, then to bin and scale those."""

    readers: list[_Numbers | _Levels]
    edges: list[np.ndarray]
    scales: list[_Scale]

    @classmethod
    def learn(cls, X: Any, y: np.ndarray, splits: Splits) -> tuple[Self, Coded]:
        """The coding and the coded rows, whose target statistics come from other inner folds."""
        readers: list[_Numbers | _Levels] = []
        columns = []
        for _, cells in pd.DataFrame(X, copy=False).items():
            if cells.dtype.kind in "biufmM":
                readers.append(_Numbers(has_gaps=bool(np.isnan(_as_numbers(cells)).any())))
                columns += readers[-1].read(cells)
            else:
                readers.append(levels := _Levels.learn(cells, y))
                columns += levels.read_held_out(cells, y, splits)
        coding = cls(readers, list(map(_edges, columns)), list(map(_Scale.learn, columns)))
        return coding, coding._coded(columns)

    def apply(self, X: Any) -> Coded:
        table = pd.DataFrame(X, copy=False)
        pairs = zip(self.readers, table.items(), strict=True)
        return self._coded(
            [column for reader, (_, cells) in pairs for column in reader.read(cells)]
        )

    @property
    def n_bins(self) -> np.ndarray:
        return np.array([len(edges) + 1 for edges in self.edges])

    def _coded(self, columns: list[np.ndarray]) -> Coded:
        bins = np.empty((len(columns), len(columns[0])), np.uint8)
        scaled = np.empty(bins.shape[::-1], order="F")
        for place, column in enumerate(columns):
            bins[place] = np.where(np.isnan(column), 0, self.edges[place].searchsorted(column))
            scaled[:, place] = self.scales[place].apply(column)
        return Coded(bins, scaled)


@dataclass(frozen=True)
class _Numbers:
    """A numeric column, followed by a mark of its gaps if training had any."""

    has_gaps: bool

    def read(self, cells: pd.Series) -> list[np.ndarray]:
        values = _as_numbers(cells)
        return [values, np.isnan(values)] if self.has_gaps else [values]


@dataclass(frozen=True)
class _Levels:
    """A category's levels, commonest first. `shares` and `counts` end with the unseen level's."""

    levels: list[Hashable]
    shares: np.ndarray
    counts: np.ndarray

    @classmethod
    def learn(cls, cells: pd.Series, y: np.ndarray) -> Self:
        codes, found = _factorized(cells)
        order = np.argsort(-np.bincount(codes), kind="stable")
        places = np.argsort(order)[codes]
        return cls([found[code] for code in order], *_statistics(places, y, len(order)))

    def read(self, cells: pd.Series) -> list[np.ndarray]:
        places = self._places(cells)
        return self._columns(places, self.shares[places], self.counts[places])

    def read_held_out(self, cells: pd.Series, y: np.ndarray, splits: Splits) -> list[np.ndarray]:
        """A share that counted a row's own label would give that label away."""
        places = self._places(cells)
        shares, counts = np.full(len(y), self.shares[-1]), np.zeros(len(y))
        for train, test in splits if len(self.levels) > MAX_LEVELS else ():
            by_level = _statistics(places[train], y[train], len(self.levels))
            shares[test], counts[test] = (values[places[test]] for values in by_level)
        return self._columns(places, shares, counts)

    def _places(self, cells: pd.Series) -> np.ndarray:
        codes, found = _factorized(cells)
        known = {level: place for place, level in enumerate(self.levels)}
        return np.array([known.get(level, len(known)) for level in found])[codes]

    def _columns(
        self, places: np.ndarray, shares: np.ndarray, counts: np.ndarray
    ) -> list[np.ndarray]:
        n_levels = len(self.levels)
        marked = 1 if n_levels <= 2 else min(n_levels, MAX_LEVELS)
        marks = [places == place for place in range(marked)]
        return [*marks, shares, counts] if n_levels > MAX_LEVELS else marks


@dataclass(frozen=True)
class _Scale:
    """`arcsinh((value - median) / width)`, standardised. It is nearly linear within `width`."""

    median: float = 0.0
    width: float = 1.0
    mean: float = 0.0
    spread: float = np.inf

    @classmethod
    def learn(cls, column: np.ndarray) -> Self:
        known = column[~np.isnan(column)].astype(float)
        if not len(known) or np.ptp(known) < 1 / _LARGEST:
            return cls()
        median = np.median(known)
        # Three median deviations are two standard deviations of a normal column.
        width = max(3 * np.median(np.abs(known[known != median] - median)), 1 / _LARGEST)
        values = cls(median, width, 0.0, 1.0).apply(column)
        # Standardising a rare mark would put its rows far from all others.
        is_mark = ((known == known.min()) | (known == known.max())).all()
        spread = np.ptp(values) if is_mark else values.std()
        return cls(float(median), float(width), float(values.mean()), float(spread))

    def apply(self, column: np.ndarray) -> np.ndarray:
        centred = np.where(np.isnan(column), 0.0, column - self.median)
        return (np.arcsinh(centred / self.width) - self.mean) / self.spread


def _edges(column: np.ndarray) -> np.ndarray:
    """Half of the edges follow the distinct values and half are evenly spaced, for the tails."""
    gaps = np.isnan(column)
    values = np.unique(column[~gaps]).astype(float)
    edges = (values[1:] + values[:-1]) / 2
    if len(values) > 8:
        by_rank = np.interp(np.linspace(0, len(edges) - 1, 127), np.arange(len(edges)), edges)
        edges = np.sort(np.r_[by_rank, np.linspace(values[0], values[-1], 129)[1:-1]])
    return np.r_[-np.inf, edges] if gaps.any() else edges


def _statistics(places: np.ndarray, y: np.ndarray, n_levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Each level's smoothed share of positives and its share of the rows, then an unseen one's."""
    counts = np.bincount(places, minlength=n_levels + 1)
    positives = np.bincount(places, y, minlength=n_levels + 1)
    return (positives + PRIOR_ROWS * y.mean()) / (counts + PRIOR_ROWS), counts / len(y)


def _factorized(cells: pd.Series) -> tuple[np.ndarray, list[Hashable]]:
    """Each row's place in a list of the levels present, where None stands for a gap."""
    codes, found = pd.factorize(cells, use_na_sentinel=False)
    return codes, [None if pd.isna(level) else level for level in found.tolist()]


def _as_numbers(cells: pd.Series) -> np.ndarray:
    """Dates and durations become seconds, and infinities gaps."""
    if cells.dtype.kind == "M":
        cells = cells - pd.Timestamp(0, tz=cells.dt.tz)
    if cells.dtype.kind == "m":
        cells = cells.dt.total_seconds()
    try:
        values = cells.to_numpy(dtype=np.float64, na_value=np.nan)
    except ValueError as error:
        raise InputError(f"column {cells.name!r} held numbers in training: {error}") from error
    return np.where(np.isfinite(values), values.clip(-_LARGEST, _LARGEST), np.nan)
