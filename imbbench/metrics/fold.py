"""The standard metrics of one test fold, which every result stores."""

import numpy as np

from imbbench.metrics.builtin import STANDARD
from imbbench.metrics.metric import Metric
from imbbench.metrics.scored import Scored

_STORED = {
    name: Metric(entry) for name, entry in STANDARD.items() if entry.reads not in ("costs", "clock")
}


def fold_metrics(
    labels: np.ndarray, scores: np.ndarray, predictions: np.ndarray, probabilities: bool
) -> dict[str, float]:
    """All but `savings` and `fit_seconds`, of arguments as in `Scored`. Two classes must occur."""
    scored = Scored(labels, scores, predictions, probabilities)
    return {name: metric(scored) for name, metric in _STORED.items()}


def constant_predictor(shares: np.ndarray, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The scores and predictions of a model that knows only each class's training share."""
    scores = np.full(rows, shares[1]) if len(shares) == 2 else np.tile(shares, (rows, 1))
    return scores, np.full(rows, np.argmax(shares))
