"""The self-paced ensemble of Liu et al. (2020)."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from imbbench_methods.ensembles.base import OfAnyClassifier, Seed
from imbbench_methods.ensembles.models import Model, mean_of
from imbbench_methods.ensembles.table import Sample


@dataclass(eq=False, repr=False)
class SelfPacedEnsemble(OfAnyClassifier):
    """Members on undersamples that move from the easy majority rows towards the hard ones.

    A majority row's hardness is the minority score that the members so far give it. Rows are cut
    into `k_bins` bins of equal width, and each bin supplies rows in proportion to
    1 / (its mean hardness + pace). The pace grows from 0 to infinity as a tangent, so the last
    member draws alike from every bin. Members are full trees, or any `estimator`.
    """

    estimator: Any = None
    n_estimators: int = 50
    k_bins: int = 5
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_leaf: float = 1
    random_state: Seed = None

    def _build(self, sample: Sample, rng: np.random.Generator) -> Model:
        minority, majority = sample.minority, sample.majority
        learner = self._learner(2 * len(minority))
        majority_table = sample.table.take(majority)
        total_score = np.zeros(len(majority))
        members: list[Model] = []
        for done in range(self.n_estimators):
            if members:
                total_score += members[-1].score(majority_table)
            pace = math.tan(math.pi / 2 * done / max(1, self.n_estimators - 1))
            chosen = self_paced_draw(
                total_score / max(1, done), len(minority), self.k_bins, pace, rng
            )
            members.append(learner.fit(sample.on(minority, majority[chosen]), rng))
        return mean_of(members)


def self_paced_draw(
    hardness: np.ndarray, count: int, n_bins: int, pace: float, rng: np.random.Generator
) -> np.ndarray:
    """`count` positions in `hardness`, shared among its bins and drawn with replacement."""
    lowest, highest = hardness.min(), hardness.max()
    if lowest == highest:
        return rng.integers(len(hardness), size=count)
    edges = lowest + (highest - lowest) * np.arange(1, n_bins) / n_bins
    # Nearly all rows are easy, so each edge is tried only on the rows above the last one.
    bins, rows = [], np.arange(len(hardness))
    for edge in (*edges, np.inf):
        is_below = hardness < edge
        if is_below.any():
            bins.append((rows[is_below], hardness[is_below].mean()))
            rows, hardness = rows[~is_below], hardness[~is_below]
    shares = np.cumsum([1.0 / (mean + pace) for _, mean in bins])
    bounds = [0, *np.rint(shares * (count / shares[-1])).astype(int)]
    return np.concatenate(
        [
            rows[rng.integers(len(rows), size=stop - start)]
            for (rows, _), (start, stop) in zip(bins, pairwise(bounds), strict=True)
        ]
    )
