"""Chooses where the blend alerts, from its held-out probabilities."""

import numpy as np

from imbbench.toolkit import Costs, Metric, best_threshold

# Simulated labels are added until there are this many positives, or this many rows.
_POSITIVES, _ROWS = 1_000, 500_000


def steady_threshold(
    metric: Metric,
    y: np.ndarray,
    probability: np.ndarray,
    rng: np.random.Generator,
    amounts: np.ndarray | None = None,
    costs: Costs | None = None,
) -> float:
    """The best cut for the rows, joined by copies whose labels are drawn from `probability`.

    The best cut for a dozen positives is mostly luck. The copies pull it towards the cut that is
    best if the probabilities are right, and a table with many positives gets none.
    """
    # Metrics of the curve, such as recall among the top 100, may depend on the number of rows.
    wanted = metric.entry.thresholded
    copies = min(_POSITIVES // int(np.bincount(y).min()), _ROWS // len(y)) if wanted else 0
    drawn = rng.random((copies, len(y))) < probability
    if amounts is not None:
        # A negative row's amount is no guide to what it would cost as a positive.
        borrowed = rng.choice(amounts[y == 1], drawn.size)
        amounts = np.concatenate([amounts, borrowed])
    labels = np.concatenate([y, drawn.ravel()])
    return best_threshold(metric, labels, np.tile(probability, copies + 1), amounts, costs)
