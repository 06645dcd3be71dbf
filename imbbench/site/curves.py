"""Precision–recall and ROC curves, and the confusion matrix, from stored test scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

GRID = np.linspace(0, 1, 201)


@dataclass(frozen=True, eq=False)
class Curves:
    """Precision at each recall of `GRID`, and recall at each false-positive rate of `GRID`.

    Each fold has a model and a scale of scores of its own, so the curves are averaged over folds
    and the scores are never pooled. `confusion` is [[TN, FP], [FN, TP]], summed over folds.
    """

    precision: np.ndarray
    recall: np.ndarray
    confusion: list[list[int]]
    folds: int


def mean_curves(stored: pd.DataFrame) -> Curves:
    repeat, fold, labels, predictions = (
        stored[name].to_numpy(dtype=np.int64) for name in ("repeat", "fold", "label", "prediction")
    )
    scores = stored["score"].to_numpy(dtype=float)
    fold = repeat * (fold.max() + 1) + fold
    each = [_fold_curves(labels[fold == one], scores[fold == one]) for one in np.unique(fold)]
    precision, recall = np.mean(each, axis=0)
    confusion = np.bincount(2 * labels + predictions, minlength=4).reshape(2, 2).tolist()
    return Curves(precision, recall, confusion, len(each))


def _fold_curves(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    _, level, rows = np.unique(-scores, return_inverse=True, return_counts=True)
    alerts, hits = rows.cumsum(), np.bincount(level, weights=labels).cumsum()
    recall, false_rate = hits / hits[-1], (alerts - hits) / (alerts[-1] - hits[-1])
    # Steps for precision and straight lines for ROC: the areas are then the two metrics.
    precision = (hits / alerts)[np.searchsorted(recall, np.maximum(GRID - 1e-12, 1e-12))]
    return precision, np.interp(GRID, np.append(0, false_rate), np.append(0, recall))


def polyline(heights: np.ndarray) -> str:
    """SVG points of a curve over `GRID`, in a square of side 200 whose y runs downwards."""
    y = np.round(200 * (1 - heights), 1)
    bends = np.flatnonzero(np.concatenate(([1], np.abs(np.diff(y, 2)) > 0.05, [1])))
    return " ".join(
        f"{x},{height:g}" for x, height in zip(bends.tolist(), y[bends].tolist(), strict=True)
    )
