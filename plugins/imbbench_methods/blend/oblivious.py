"""Gradient boosting of oblivious trees (as in CatBoost), with randomised cuts."""

from dataclasses import dataclass

import numpy as np

from imbbench_methods.blend.columns import Coded
from imbbench_methods.kernels.oblivious import grow_tree, leaf_sums


@dataclass(frozen=True)
class ObliviousTrees:
    """Each tree's (column, cut) by level and its value by leaf, added to the log-odds `start`."""

    start: float
    questions: np.ndarray
    values: np.ndarray

    def score(self, rows: Coded) -> np.ndarray:
        return self.start + leaf_sums(rows.bins, self.questions, self.values)


@dataclass(frozen=True)
class Settings:
    """How trees are grown.

    Attributes:
        rate: The share of each Newton step that is taken.
        columns: How many random columns each level tries.
        cuts: At most this many cuts are tried in a column, evenly spaced from a random start.
        noise: The spread of the noise on a column's score; 1 is that of a useless cut's score.
        rows: The share of the rows that choose a tree's cuts. All rows set its leaf values.
        penalty: The L2 penalty on leaf values.
    """

    depth: int
    rate: float
    columns: int
    rows: float
    cuts: int
    noise: float
    penalty: float = 1.0


class Booster:
    """Adds trees to a model under the logistic loss, as many at a time as it is asked."""

    def __init__(
        self,
        bins: np.ndarray,
        n_bins: np.ndarray,
        y: np.ndarray,
        settings: Settings,
        rng: np.random.Generator,
    ) -> None:
        self.bins, self.n_bins, self.settings, self.rng = bins, n_bins, settings, rng
        self.y = y.astype(float)
        self.odds = np.full(len(y), y.mean() / (1 - y.mean()))
        no_questions = np.empty((0, settings.depth, 2), np.int64)
        no_values = np.empty((0, 1 << settings.depth))
        self.model = ObliviousTrees(float(np.log(self.odds[0])), no_questions, no_values)

    def grow(self, n_trees: int) -> ObliviousTrees:
        """Add trees to `model`, and return what they add to its score."""
        settings, rng, n_rows = self.settings, self.rng, len(self.y)
        candidates = self._candidates(n_trees)
        noise = settings.noise * rng.standard_normal(candidates.shape[:3])
        # Each tree reads its own window of one list, which is far cheaper than new numbers.
        chances = rng.random(2 * n_rows)
        questions = np.zeros((n_trees, settings.depth, 2), np.int64)
        values = np.empty((n_trees, 1 << settings.depth))
        for tree, first in enumerate(rng.integers(n_rows, size=n_trees).tolist()):
            grow_tree(
                self.bins,
                self.y,
                self.odds,
                chances[first : first + n_rows],
                settings.rows,
                candidates[tree],
                noise[tree],
                settings.rate,
                settings.penalty,
                questions[tree],
                values[tree],
            )
        start = 0.0 if len(self.model.values) else self.model.start
        self.model = ObliviousTrees(
            self.model.start,
            np.concatenate([self.model.questions, questions]),
            np.concatenate([self.model.values, values]),
        )
        return ObliviousTrees(start, questions, values)

    def _candidates(self, n_trees: int) -> np.ndarray:
        """By tree and level, the (column, bins, shift, offset) of each candidate."""
        shifts = np.zeros(len(self.n_bins), np.int64)
        while (too_fine := (self.n_bins - 1) >> shifts > self.settings.cuts).any():
            shifts += too_fine
        varied = np.flatnonzero(self.n_bins > 1) if self.n_bins.max() > 1 else np.zeros(1, np.int64)
        orders = np.tile(varied, (n_trees, self.settings.depth, 1))
        columns = self.rng.permuted(orders, axis=2, out=orders)[..., : self.settings.columns]
        offsets = self.rng.integers(256, size=columns.shape) % (1 << shifts)[columns]
        return np.stack([columns, self.n_bins[columns], shifts[columns], offsets], axis=-1)
