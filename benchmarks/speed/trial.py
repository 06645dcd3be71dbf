"""One model's time and score on one fold. A peer's own interpreter can import this too."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.speed.measure import cpu_seconds


class Trial(NamedTuple):
    seconds: float
    precision: float


def trial(model: Any, fold: Sequence[np.ndarray]) -> Trial:
    """The CPU time to fit and to score the test rows, and the average precision."""
    X, y, X_test, y_test = fold
    seconds, scores = cpu_seconds(lambda: model.fit(X, y).predict_proba(X_test)[:, 1])
    return Trial(seconds, average_precision_score(y_test, scores))
