"""Fits one step of each kind, and checks what it gives back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse


class BadOutput(Exception):
    """A step returned something that its kind may not."""


@dataclass(frozen=True, eq=False)
class Rows:
    """Training rows with their labels, and test rows without."""

    X: Any
    y: np.ndarray
    X_test: Any

    def copy(self) -> Rows:
        return Rows(self.X.copy(), self.y.copy(), self.X_test.copy())


@dataclass(frozen=True, eq=False)
class Prediction:
    scores: np.ndarray
    labels: np.ndarray
    probabilities: bool


def transform(features: Any, rows: Rows) -> Rows:
    counts = len(rows.X), len(rows.X_test)
    X = _matrix(features.fit_transform(rows.X, rows.y.copy()))
    X_test = _matrix(features.transform(rows.X_test))
    if (len(X), len(X_test)) != counts:
        raise BadOutput(f"returned {(len(X), len(X_test))} training and test rows for {counts}")
    if X.shape[1] != X_test.shape[1]:
        raise BadOutput(f"returned {X.shape[1]} training but {X_test.shape[1]} test columns")
    return Rows(X, rows.y, X_test)


def resample(sampler: Any, rows: Rows) -> Rows:
    columns = rows.X.shape[1]
    output = sampler.fit_resample(rows.X, rows.y)
    if not isinstance(output, tuple | list) or len(output) != 2:
        raise BadOutput(f"returned {type(output).__name__}, not the pair (X, y)")
    y = _labels(output[1], "labels")
    for label, name in ((1, "minority"), (0, "majority")):
        if label not in y:
            raise BadOutput(f"left no {name} rows")
    X = _matrix(output[0])
    if X.shape != (len(y), columns):
        raise BadOutput(f"returned shape {X.shape} for {len(y)} labels and {columns} columns")
    return Rows(X, y, rows.X_test)


def predict(model: Any, rows: Rows, labels_follow_scores: bool = True) -> Prediction:
    count = len(rows.X_test)
    model.fit(rows.X, rows.y)
    probabilities = hasattr(model, "predict_proba")
    score = model.predict_proba if probabilities else model.decision_function
    classes = list(getattr(model, "classes_", (0, 1)))
    if sorted(classes) != [0, 1]:
        raise BadOutput(f"has the classes {classes}, not 0 and 1")
    scores = _scores(score(rows.X_test.copy()), count, classes.index(1), probabilities)
    labels = _labels(model.predict(rows.X_test), "predictions")
    if len(labels) != count:
        raise BadOutput(f"returned {len(labels)} predictions for {count} rows")
    if labels_follow_scores and _upside_down(scores, labels):
        raise BadOutput("scores are upside down: the rows that it calls positive score lowest")
    return Prediction(scores, labels, probabilities)


def _matrix(output: Any) -> np.ndarray:
    dense = output.toarray() if sparse.issparse(output) else output
    X = np.require(dense, np.float64, ("C", "W", "E"))
    if X.ndim != 2 or not X.size:
        raise BadOutput(f"returned shape {X.shape}, not a table")
    if not (np.isfinite(X.min()) and np.isfinite(X.max())):
        raise BadOutput("returned values that are not finite")
    return X


def _labels(output: Any, what: str) -> np.ndarray:
    labels = np.asarray(output)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1 or not ((labels == 0) | (labels == 1)).all():
        raise BadOutput(f"returned {what} that are not one 0 or 1 a row")
    return labels.astype(np.int64)


def _scores(output: Any, count: int, positive_column: int, probabilities: bool) -> np.ndarray:
    scores = np.asarray(output, dtype=np.float64)
    if scores.shape not in ([(count, 2)] if probabilities else [(count,), (count, 1)]):
        wanted = (count, 2) if probabilities else (count,)
        raise BadOutput(f"returned scores of shape {scores.shape}, not {wanted}")
    if not np.isfinite(scores).all():
        raise BadOutput("returned scores that are not finite")
    if not probabilities:
        # A decision function favours the second of `classes_`.
        return scores.ravel() if positive_column == 1 else -scores.ravel()
    if scores.min() < -1e-6 or scores.max() > 1 + 1e-6:
        raise BadOutput("returned probabilities outside 0 to 1")
    return scores[:, positive_column].copy()


def _upside_down(scores: np.ndarray, labels: np.ndarray) -> bool:
    alerted, passed = scores[labels == 1], scores[labels == 0]
    if not len(alerted) or not len(passed):
        return False
    return bool(alerted.max() <= passed.min() and passed.max() - alerted.min() > 1e-9)
