"""Test rows with a model's output, and the summaries of them that metrics read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from imbbench.metrics.costs import Costs


@dataclass(frozen=True, eq=False)
class Curve:
    """One class against the rest, from no alert to all. Tied scores pass a threshold together.

    Attributes:
        alerts: How many rows score at least each distinct score, highest first, after a 0.
        hits: How many of them belong to the class.
    """

    alerts: np.ndarray
    hits: np.ndarray

    @classmethod
    def of(cls, positive: np.ndarray, scores: np.ndarray) -> Self:
        order = np.argsort(-scores)
        ranked = scores[order]
        alerts = np.flatnonzero(np.concatenate(([True], ranked[1:] != ranked[:-1], [True])))
        return cls(alerts, np.concatenate(([0], positive[order].cumsum(dtype=np.int64)))[alerts])

    @property
    def positives(self) -> int:
        return int(self.hits[-1])

    @property
    def false_alarms(self) -> np.ndarray:
        return self.alerts - self.hits


@dataclass(frozen=True, eq=False)
class Counts:
    """Rows by class, along the first axis. A second axis, if any, runs over thresholds.

    Attributes:
        hits: Rows of the class that were predicted so.
        actual: Rows of the class.
        predicted: Rows predicted to be of the class.
    """

    hits: np.ndarray
    actual: np.ndarray
    predicted: np.ndarray

    def mean(self, by_class: np.ndarray) -> np.ndarray:
        """The mean over the classes that have rows."""
        present = self.actual > 0
        return (by_class * present).sum(axis=0) / present.sum(axis=0)

    def headline(self, by_class: np.ndarray) -> np.ndarray:
        """The positive class's value or, of more than two classes, their mean."""
        return by_class[1] if len(by_class) == 2 else self.mean(by_class)


@dataclass(frozen=True, eq=False)
class Scored:
    """What a model said of some labelled rows.

    Attributes:
        labels, predictions: Classes, numbered from 0. Of two, 1 is the positive one.
        scores: The positive class's or, of more than two classes, a column each.
        probabilities: Whether the scores are probabilities.
        amounts, costs: What prices a mistake, where anything does.
    """

    labels: np.ndarray
    scores: np.ndarray
    predictions: np.ndarray
    probabilities: bool = True
    amounts: np.ndarray | None = None
    costs: Costs | None = None

    @property
    def n_classes(self) -> int:
        return 2 if self.scores.ndim == 1 else self.scores.shape[1]

    def take(self, rows: np.ndarray) -> Self:
        """Only these rows."""
        return replace(
            self,
            labels=self.labels[rows],
            scores=self.scores[rows],
            predictions=self.predictions[rows],
            amounts=None if self.amounts is None else self.amounts[rows],
        )

    @cached_property
    def counts(self) -> Counts:
        parts = self.labels[self.labels == self.predictions], self.labels, self.predictions
        return Counts(*(np.bincount(p, minlength=self.n_classes).astype(float) for p in parts))

    @cached_property
    def curves(self) -> list[Curve]:
        """The positive class's or, of more than two, one for each that has rows."""
        if self.scores.ndim == 1:
            return [Curve.of(self.labels == 1, self.scores)]
        return [Curve.of(self.labels == c, self.scores[:, c]) for c in np.unique(self.labels)]
