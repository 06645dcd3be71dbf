"""Forward folds: each tests a stretch of time, and trains only on rows from before it."""

import math
import re
from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np

from imbbench.data.partition import TrainTest, by_size, groups_apart, holds_two_classes
from imbbench.errors import InputError

_DAY = 86_400
_SECONDS = {"s": 1, "min": 60, "h": 3_600, "d": _DAY, "w": 7 * _DAY}


@dataclass(frozen=True)
class Spans:
    """`TimeRules` in the clock's units. With `dated`, whole days run from midnight to midnight."""

    gap: float = 0.0
    window: float = math.inf
    horizon: float | None = None
    dated: bool = False

    def in_days(self, span: float) -> bool:
        return self.dated and span > 0 and span % _DAY == 0

    def before(self, moment: float, span: float) -> float:
        return (moment // _DAY * _DAY if self.in_days(span) else moment) - span


@dataclass(frozen=True)
class TimeRules:
    """`--gap`, `--window` and `--horizon` as typed: durations for dates, otherwise numbers.

    Attributes:
        gap: The time left out between a fold's training rows and its test rows.
        window: How far back the training rows reach; by default, to the start.
        horizon: The length of each test period; by default, blocks of about equal size.

    >>> TimeRules(gap="12h").spans(dated=True).gap
    43200.0
    """

    gap: str | None = None
    window: str | None = None
    horizon: str | None = None

    @property
    def given(self) -> dict[str, str]:
        texts = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: str(text).strip() for name, text in texts.items() if text is not None}

    def spans(self, dated: bool) -> Spans:
        lengths = {name: _length(name, text, dated) for name, text in self.given.items()}
        return Spans(**lengths, dated=dated)


def forward_folds(
    y: np.ndarray,
    time: np.ndarray,
    groups: np.ndarray | None,
    folds: int,
    spans: Spans,
    rng: np.random.Generator,
) -> list[TrainTest]:
    """Up to `folds` folds, the earliest first; those without two classes a side are left out."""
    if spans.horizon is None:
        edges = [*block_starts(y, time, folds + 1)[1:], math.inf]
    else:
        # Just past the last row, by enough that rounding moves no row across an earlier edge.
        end = time.max() + 8 * np.spacing(np.abs(time).max())
        if spans.in_days(spans.horizon):
            end = (time.max() // _DAY + 1) * _DAY
        periods = min(folds, math.ceil((end - time.min()) / spans.horizon))
        edges = list(end - spans.horizon * np.arange(periods, -1, -1))

    def between(start: float, stop: float) -> np.ndarray:
        return np.flatnonzero((start <= time) & (time < stop)).astype(np.int32)

    pairs = []
    for start, stop in pairwise(edges):
        known_until = spans.before(start, spans.gap)
        pair = between(spans.before(known_until, spans.window), known_until), between(start, stop)
        pairs.append(pair if groups is None else groups_apart(y, groups, pair, rng))
    return [pair for pair in pairs if holds_two_classes(y, pair)]


def block_starts(y: np.ndarray, time: np.ndarray, blocks: int) -> np.ndarray:
    """The first moments of up to `blocks` contiguous blocks, each with common and rare rows.

    Rare rows are those outside the largest class. Blocks are as even as can be in the sum of their
    shares of all rows and of the rare rows. No cut falls inside a moment or an event.
    """
    y = by_size(y)
    moments, moment_of_row = np.unique(time, return_inverse=True)
    cuts = np.append(event_free_cuts(y, moment_of_row), len(moments))
    counts = [np.bincount(moment_of_row[rows], minlength=len(moments)) for rows in (y == 0, y > 0)]
    before = np.pad(np.cumsum(counts, axis=1), ((0, 0), (1, 0)))[:, cuts]

    # From the end backwards: the last cut that leaves both kinds of row for each further block.
    latest = [len(cuts) - 1]
    while len(latest) <= blocks:
        cut = min(int(np.searchsorted(count, count[latest[-1]])) for count in before) - 1
        if cut < 0:
            break
        latest.append(cut)
    blocks = len(latest) - 1

    rows = before.sum(axis=0)
    progress = (rows / rows[-1] + before[1] / max(1, before[1, -1])) / 2
    chosen = [0]
    for block in range(1, blocks):
        earliest = max(int(np.searchsorted(count, count[chosen[-1]], "right")) for count in before)
        allowed = progress[earliest : latest[blocks - block] + 1]
        done = progress[chosen[-1]]
        target = done + (1 - done) / (blocks - block + 1)
        chosen.append(earliest + int(np.argmin(np.abs(allowed - target))))
    return moments[cuts[chosen]]


def event_free_cuts(y: np.ndarray, moment_of_row: np.ndarray) -> np.ndarray:
    """The moments that continue no event: a run of moments mostly of one class other than 0."""
    rare, classes = y > 0, int(y.max()) + 1
    cells, counts = np.unique(moment_of_row[rare] * classes + y[rare], return_counts=True)
    size = np.bincount(moment_of_row)
    most = cells[2 * counts > size[cells // classes]]
    event = np.zeros(len(size), dtype=np.intp)
    event[most // classes] = most % classes
    return np.flatnonzero(np.r_[True, (event[1:] == 0) | (event[1:] != event[:-1])])


def _length(option: str, text: str, dated: bool) -> float:
    units = _SECONDS if dated else {"": 1}
    match = re.fullmatch(r"(\d*\.?\d+(?:e[-+]?\d\d?)?) ?([a-z]*)", text.lower())
    if option == "gap" and text == "0":
        return 0.0
    if not match or match[2] not in units:
        wanted = (
            f"a duration such as 7d or 12h (in {', '.join(units)}), since the time is a date"
            if dated
            else "a plain number such as 7, since the time is a number"
        )
        raise InputError(f"--{option} takes {wanted}; not {text!r}")
    if option != "gap" and float(match[1]) == 0:
        raise InputError(f"--{option} must be above 0")
    return float(match[1]) * units[match[2]]
