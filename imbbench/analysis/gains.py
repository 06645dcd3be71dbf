"""By how much one pipeline is better than another, with an interval, in everyday words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from imbbench.analysis.standings import FEWEST_UNITS_FOR_INTERVALS, Standings
from imbbench.analysis.words import score_text
from imbbench.stats.ranks import resamples


@dataclass(frozen=True)
class Gain:
    """A difference in score, positive where it is for the better, and its 95% interval.

    >>> str(Gain(-0.02, (-0.05, 0.01)))
    '0.020 worse (likely between 0.050 worse and 0.010 better)'
    """

    size: float
    interval: tuple[float, float] | None = None

    @property
    def sign(self) -> int:
        """1 or -1 where the whole interval lies on that side of zero, and otherwise 0."""
        low, high = self.interval or (0, 0)
        return 1 if low > 0 else -1 if high < 0 else 0

    def __str__(self) -> str:
        if self.interval is None or not any(self.interval):
            return _either_way(self.size)
        ends = [_size(end) for end in sorted(self.interval, key=abs)]
        if not self.sign:
            ends = [_either_way(end) for end in self.interval]
        return f"{_either_way(self.size)} (likely between {ends[0]} and {ends[1]})"


def gain(table: Standings, column: int, over: int) -> Gain:
    """The mean gain of one column over another."""
    duel = table.duels([column], [over])
    interval = table.difference_intervals(duel)[0] if has_intervals(table) else None
    return _oriented(table, duel.difference[0], interval)


def typical_gain(table: Standings, columns: Sequence[int], over: Sequence[int]) -> Gain:
    """The median of several pairs' mean gains, with a bootstrap interval over the units."""
    gaps = table.values[:, list(columns)] - table.values[:, list(over)]
    interval, units = None, len(gaps)
    if has_intervals(table) and not table.over_folds:
        medians = np.median(resamples(units).T @ gaps, axis=1) / units
        interval = np.quantile(medians, [table.alpha / 2, 1 - table.alpha / 2])
    return _oriented(table, np.median(gaps.mean(axis=0)), interval)


def has_intervals(table: Standings) -> bool:
    return len(table.values) >= (2 if table.over_folds else FEWEST_UNITS_FOR_INTERVALS)


def _oriented(table: Standings, difference: float, interval: np.ndarray | None) -> Gain:
    upwards = -1 if table.scores.lower_is_better else 1
    size = round(float(upwards * difference), 12)
    if interval is None:
        return Gain(size)
    low, high = sorted((upwards * interval).round(12).tolist())
    return Gain(size, (low, high))


def _size(value: float) -> str:
    if 0 < abs(value) < 5e-4:
        return np.format_float_positional(abs(value), precision=1, fractional=False)
    return score_text(abs(value))


def _either_way(value: float) -> str:
    return f"{_size(value)} {'better' if value > 0 else 'worse'}" if value else "no different"
