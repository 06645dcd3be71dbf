"""What every member of the blend is given, and what it hands back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from imbbench.toolkit import Splits
from imbbench_methods.blend.columns import Coded
from imbbench_methods.blend.weights import Weighting, calibrate

#: Rows are scored in pieces of this many, which bounds the memory of kernels and splines.
ROWS_AT_ONCE = 4096

# Fold models serve as the final ones only if each learns from this share of the rows.
_ENOUGH_TO_KEEP = 0.7


class Model(Protocol):
    def score(self, rows: Coded) -> np.ndarray:
        """Roughly the log-odds of class 1."""


@dataclass(frozen=True)
class Sample:
    """The rows that one model learns from, and how far thinning has raised their log-odds."""

    rows: np.ndarray
    y: np.ndarray
    offset: float


@dataclass(frozen=True)
class Member:
    """Models of one kind, whose mean score is calibrated by their held-out scores."""

    models: list[Model]
    offset: float
    calibration: Weighting

    def score(self, rows: Coded) -> np.ndarray:
        mean = sum(model.score(rows) for model in self.models) / len(self.models)
        return self.calibration.apply(np.c_[mean - self.offset])


@dataclass(frozen=True)
class Trial:
    """A member, and its calibrated scores for the task's held-out rows."""

    member: Member
    held_out: np.ndarray

    @property
    def loss(self) -> float:
        return self.member.calibration.loss


@dataclass(frozen=True)
class Task:
    """A two-class table with its inner folds, each of which trains on both classes."""

    table: Coded
    n_bins: np.ndarray
    y: np.ndarray
    splits: Splits
    effort: float

    @property
    def tested(self) -> np.ndarray:
        """The positions of the held-out rows, fold after fold."""
        return np.concatenate([test for _, test in self.splits])

    @property
    def n_rarer(self) -> int:
        return int(np.bincount(self.y).min())

    @property
    def refits(self) -> bool:
        """Whether one more model is fitted on all rows, as it must be after forward folds."""
        untrained = np.ones(len(self.y), dtype=bool)
        for train, _ in self.splits:
            untrained[train] = False
        least = min(len(train) for train, _ in self.splits)
        return bool(untrained.any()) or least < _ENOUGH_TO_KEEP * len(self.y)

    def samples(self, most_rows: float, rng: np.random.Generator) -> list[Sample]:
        """Each fold's training rows, then all rows if it `refits`; thinned to `most_rows`."""
        trains = [train for train, _ in self.splits] + [np.arange(len(self.y))] * self.refits
        return [_thinned(rows, self.y[rows], max(int(most_rows), 200), rng) for rows in trains]

    def held_out(self, models: Sequence[Model]) -> list[np.ndarray]:
        """Each fold model's scores for the rows that it did not see."""
        return [
            np.concatenate([model.score(self.table.take(test[part])) for part in pieces(len(test))])
            for model, (_, test) in zip(models, self.splits, strict=False)
        ]

    def trial(
        self,
        models: Sequence[Model],
        samples: Sequence[Sample],
        scores: Sequence[np.ndarray] | None = None,
    ) -> Trial:
        """Calibrate the models of these samples. `scores` spares working out `held_out`."""
        pairs = zip(scores or self.held_out(models), samples, strict=False)
        held_out = np.concatenate([score - sample.offset for score, sample in pairs])
        calibration = calibrate(held_out, self.y[self.tested])
        kept = slice(-1 if len(samples) > len(self.splits) else 0, None)
        offset = float(np.mean([sample.offset for sample in samples[kept]]))
        member = Member(list(models[kept]), offset, calibration)
        return Trial(member, calibration.apply(held_out[:, None]))


def pieces(n_rows: int) -> Iterator[slice]:
    return (slice(start, start + ROWS_AT_ONCE) for start in range(0, n_rows, ROWS_AT_ONCE))


def _thinned(rows: np.ndarray, y: np.ndarray, most: int, rng: np.random.Generator) -> Sample:
    """The rarer class keeps its rows, up to half of `most`, and the other fills the rest."""
    if len(rows) <= most:
        return Sample(rows, y, 0.0)
    counts = np.bincount(y)
    kept = np.minimum(counts, most - np.minimum(counts[::-1], most // 2))
    drawn = [rng.choice(np.flatnonzero(y == label), kept[label], replace=False) for label in (0, 1)]
    places = np.sort(np.concatenate(drawn))
    negatives, positives = np.log(kept / counts)
    return Sample(rows[places], y[places], float(positives - negatives))
