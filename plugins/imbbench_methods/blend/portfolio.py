"""Fits the members for one class against the rest, and blends them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from imbbench.toolkit import Splits, rows_of
from imbbench_methods.blend.columns import Coding
from imbbench_methods.blend.smooth_members import additive, svm
from imbbench_methods.blend.task import Member, Task, Trial, pieces
from imbbench_methods.blend.tree_members import extra_trees, leafwise_boosting, oblivious_boosting
from imbbench_methods.blend.weights import Weighting, weigh


@dataclass(frozen=True)
class Candidate:
    """How a member is fitted, its share of the prior weights, and which tables it joins."""

    fit: Callable[[Task, np.random.Generator], Trial]
    prior: float = 1.0
    least_rarer: int = 0
    most_rows: float = np.inf


PORTFOLIO = {
    "oblivious boosting": Candidate(oblivious_boosting, prior=2.0),
    "lightgbm": Candidate(leafwise_boosting, least_rarer=100),
    "extra trees": Candidate(extra_trees),
    "additive": Candidate(additive),
    "svm": Candidate(svm, most_rows=20_000),
}


@dataclass(frozen=True)
class Blend:
    """Calibrated members, and the weighting of their log-odds."""

    coding: Coding
    members: dict[str, Member]
    weighting: Weighting

    def member_scores(self, X: Any) -> np.ndarray:
        """A column of log-odds for each member."""
        coded = (self.coding.apply(rows_of(X, np.arange(len(X))[part])) for part in pieces(len(X)))
        return np.vstack(
            [np.column_stack([m.score(rows) for m in self.members.values()]) for rows in coded]
        )

    def probability(self, X: Any) -> np.ndarray:
        return expit(self.weighting.apply(self.member_scores(X)))

    @property
    def shares(self) -> dict[str, float]:
        """Each member's share of the weights."""
        weights = self.weighting.weights
        return dict(zip(self.members, (weights / (weights.sum() or 1)).tolist(), strict=True))


def fit_blend(
    X: Any, y: np.ndarray, splits: Splits, effort: float, seed: int
) -> tuple[Blend, np.ndarray, np.ndarray]:
    """The blend for 0/1 labels, the held-out rows' positions, and its members' scores for them."""
    coding, table = Coding.learn(X, y, splits)
    task = Task(table, coding.n_bins, y, _enough_folds(splits, y, effort), effort)
    trials = {
        name: candidate.fit(task, np.random.default_rng([seed, place]))
        for place, (name, candidate) in enumerate(PORTFOLIO.items())
        if len(y) <= candidate.most_rows * effort and task.n_rarer >= candidate.least_rarer
    }
    held_out = np.column_stack([trial.held_out for trial in trials.values()])
    prior = np.array([PORTFOLIO[name].prior for name in trials])
    weighting = weigh(held_out, y[task.tested], prior / prior.sum())
    members = {name: trial.member for name, trial in trials.items()}
    return Blend(coding, members, weighting), task.tested, held_out


def _enough_folds(splits: Splits, y: np.ndarray, effort: float) -> Splits:
    """The last three folds, and earlier ones until 600 rows of the rarer class are held out."""
    rarer = y == np.bincount(y).argmin()
    held_out = np.cumsum([rarer[test].sum() for _, test in reversed(splits)])
    return splits[-max(3, int(held_out.searchsorted(600 * effort)) + 1) :]
