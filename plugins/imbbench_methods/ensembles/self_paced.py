"""The self-paced ensemble of Liu et al. (2020)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from imbbench.toolkit import Seed
from imbbench_methods.ensembles.base import OfAnyClassifier
from imbbench_methods.ensembles.models import Model, mean_of
from imbbench_methods.ensembles.table import Sample


@dataclass(eq=False, repr=False)
class SelfPacedEnsemble(OfAnyClassifier):
    """Members on undersamples that move from the easy majority rows towards the hard ones.

    A majority row's hardness is the minority score that the members so far give it. Rows are cut
    into `k_bins` bins of equal width, and each bin supplies rows in proportion to
    1 / (its mean hardness + pace). The pace grows from 0 to infinity as a tangent, so the last
    member draws alike from every bin. Members are full trees, or any `estimator`.

    >>> X, y = [[0], [1], [2], [3], [8], [9]], [0, 0, 0, 0, 1, 1]
    >>> SelfPacedEnsemble(random_state=0).fit(X, y).predict([[0], [9]])
    array([0, 1])
    """

    estimator: Any = None
    n_estimators: int = 50
    k_bins: int = 5
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_leaf: float = 1
    random_state: Seed = None

    multiclass = False

    def _build(self, sample: Sample, rng: np.random.Generator) -> Model:
        minority, majority = sample.minority, sample.majority
        learner = self._learner(2 * len(minority))
        total_score = np.zeros(len(sample))
        members: list[Model] = []
        for done in range(self.n_estimators):
            if members:
                total_score += members[-1].score(sample.table)
            # Scaling the pace up draws the same rows as scaling the total down to a mean would.
            pace = done * math.tan(math.pi / 2 * done / max(1, self.n_estimators - 1))
            chosen = self_paced_draw(total_score[majority], len(minority), self.k_bins, pace, rng)
            members.append(learner.fit(sample.on(minority, majority[chosen]), rng))
        return mean_of(members)


def self_paced_draw(
    hardness: np.ndarray, count: int, n_bins: int, pace: float, rng: np.random.Generator
) -> np.ndarray:
    """`count` positions in `hardness`, shared among its bins and drawn with replacement."""
    lowest = hardness.min()
    edges = lowest + (hardness.max() - lowest) * np.arange(1, n_bins) / n_bins
    # Nearly all rows fall in the first bin, so only the others are ever listed.
    hard = np.flatnonzero(hardness >= edges[0]) if n_bins > 1 else np.empty(0, int)
    if len(hard) in (0, len(hardness)):
        return rng.integers(len(hardness), size=count)
    bins = np.searchsorted(edges, hardness[hard], side="right")
    sizes, sums = np.bincount(bins), np.bincount(bins, hardness[hard])
    sizes[0], sums[0] = len(hardness) - len(hard), max(0.0, hardness.sum() - sums.sum())
    filled = np.flatnonzero(sizes)
    shares = np.cumsum(1.0 / (sums[filled] / sizes[filled] + pace))
    quotas = np.diff(np.rint(shares * (count / shares[-1])).astype(int), prepend=0)
    places = rng.integers(np.repeat(sizes[filled], quotas))
    easy, others = places[: quotas[0]], places[quotas[0] :]
    # The k-th easy row is at k plus the number of hard rows before it.
    easy += np.searchsorted(hard - np.arange(len(hard)), easy, side="right")
    starts = np.cumsum(sizes) - sizes - sizes[0]
    by_bin = hard[np.argsort(bins, kind="stable")]
    return np.concatenate([easy, by_bin[np.repeat(starts[filled[1:]], quotas[1:]) + others]])
