"""Bayesian comparisons with a region of practical equivalence (Benavoli et al. 2017).

Each function takes one row of differences `a - b` a pair, and returns one row of probabilities a
pair: a is better, the two are within `rope` of each other, b is better.
"""

import numpy as np
from scipy.special import stdtr

from imbbench.stats.ttest import t_statistic

_DRAWS_AT_ONCE = 500_000


def signed_rank(
    differences: np.ndarray, rope: float, *, prior: float = 0.5, samples: int = 50_000
) -> np.ndarray:
    """The Bayesian signed-rank test over units, by seeded Monte Carlo.

    `prior` is the weight of a pseudo-observation at zero.
    """
    differences = np.atleast_2d(differences)
    pairs, units = differences.shape
    generator = np.random.default_rng(0)
    # A difference on the region's edge is inside it, whatever its last bits.
    edge = rope * (1 + 1e-9)
    votes = np.zeros((pairs, 3))
    batch = max(_DRAWS_AT_ONCE // units, 1)
    for done in range(0, samples, batch):
        size = min(batch, samples - done)
        # Gamma draws are Dirichlet weights but for a factor, which no comparison below needs.
        weights = generator.standard_exponential((units, size), dtype=np.float32)
        at_zero = generator.standard_gamma(prior, size, dtype=np.float32)
        heads = np.vstack([np.zeros_like(at_zero), weights.cumsum(axis=0)])
        tails = heads[-1] - heads
        whole = (heads[-1] + at_zero) ** 2
        for pair, row in enumerate(np.sort(differences, axis=1)):
            # The weights are exchangeable, so they may be dealt out in sorted order. A unit's
            # partners beyond the region are then a run at one end, and their weight a look-up.
            above = tails[np.searchsorted(row, 2 * edge - np.append(row, 0), side="right")]
            below = heads[np.searchsorted(row, -2 * edge - np.append(row, 0), side="left")]
            better, worse = (
                np.einsum("us,us->s", weights, partners[:-1]) + 2 * at_zero * partners[-1]
                for partners in (above, below)
            )
            winners = np.argmax([better, whole - better - worse, worse], axis=0)
            votes[pair] += np.bincount(winners, minlength=3)
    return votes / samples


def correlated_t(differences: np.ndarray, rope: float, test_to_train: float) -> np.ndarray:
    """The Bayesian correlated t-test over the folds of one data set."""
    differences = np.atleast_2d(differences)
    freedom = differences.shape[1] - 1
    edge = max(rope * (1 + 1e-9), np.finfo(float).tiny)
    better = stdtr(freedom, t_statistic(differences, test_to_train, edge))
    worse = stdtr(freedom, -t_statistic(differences, test_to_train, -edge))
    return np.column_stack([better, np.maximum(1 - better - worse, 0), worse])
