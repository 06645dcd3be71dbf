"""Precision–recall and ROC curves, and the confusion matrix, from stored test scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbbench.metrics.scored import Curve, Scored

GRID = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False)
class Curves:
    """Precision at each recall of `GRID`, and recall at each false-positive rate of `GRID`.

    Each fold has a model and a scale of scores of its own, so the curves are averaged over folds
    and the scores are never pooled. Of more than two classes, a fold's curve is the mean of each
    class against the rest.

    Attributes:
        confusion: Rows by actual class, then by predicted class: [[TN, FP], [FN, TP]] for two.
            It covers the first of the `repeats`, so that no row is counted twice.
    """

    precision: np.ndarray
    recall: np.ndarray
    confusion: list[list[int]]
    repeats: int

    @property
    def class_recalls(self) -> list[float]:
        """NaN for a class without test rows."""
        return [row[at] / sum(row) if any(row) else np.nan for at, row in enumerate(self.confusion)]


def mean_curves(stored: pd.DataFrame, classes: Sequence[str] = ()) -> Curves:
    """From one pipeline's `Results.scores`. `classes` names them where there are more than two."""
    labels, predictions = (
        pd.Index(classes or (0, 1)).get_indexer(stored[name]) for name in ("label", "prediction")
    )
    scores = stored[[f"score_{name}" for name in classes] or "score"].to_numpy(dtype=float)
    each = []
    for rows in stored.groupby(["repeat", "fold"]).indices.values():
        curves = Scored(labels[rows], scores[rows], predictions[rows]).curves
        # A stretch of time can hold a single class, which has no curve.
        if drawn := [_on_grid(c) for c in curves if c.positives and c.false_alarms[-1]]:
            each.append(np.mean(drawn, axis=0))
    precision, recall = np.mean(each, axis=0) if each else np.empty((2, 0))
    repeat, size = stored["repeat"].to_numpy(), len(classes) or 2
    cells = (size * labels + predictions)[repeat == repeat.min()]
    confusion = np.bincount(cells, minlength=size**2).reshape(size, size).tolist()
    return Curves(precision, recall, confusion, len(np.unique(repeat)))


def _on_grid(curve: Curve) -> tuple[np.ndarray, np.ndarray]:
    recall, false_rate = curve.hits / curve.positives, curve.false_alarms / curve.false_alarms[-1]
    # Steps for precision and straight lines for ROC: the areas are then the two metrics.
    reached = np.searchsorted(recall, np.maximum(GRID - 1e-12, 1e-12))
    return curve.hits[reached] / curve.alerts[reached], np.interp(GRID, false_rate, recall)


def polyline(heights: np.ndarray) -> str:
    """SVG points of a curve over `GRID`, in a square of side 200 whose y runs downwards."""
    if not len(heights):
        return ""
    y = np.round(200 * (1 - heights), 1)
    bends = np.flatnonzero(np.concatenate(([1], np.abs(np.diff(y, 2)) > 0.05, [1])))
    return " ".join(
        f"{x},{height:g}" for x, height in zip(bends.tolist(), y[bends].tolist(), strict=True)
    )
