"""Fits one step of each kind, and checks what it gives back."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from imbbench.data.context import FoldContext
from imbbench.toolkit.fitting import call_with_context, estimators_in, fit_model
from imbbench.toolkit.members import for_all_classes
from imbbench.toolkit.tracking import after_features, after_sampling


class BadOutput(Exception):
    """A step returned something that its kind may not."""


@dataclass(frozen=True, eq=False)
class Rows:
    """Training rows with their labels, and test rows without.

    Attributes:
        context: That of the training rows; None where no later step reads it.
        n_classes: Of the data set. The training rows may lack some, if there are more than two.
    """

    X: Any
    y: np.ndarray
    X_test: Any
    context: FoldContext | None = None
    n_classes: int = 2

    def copy(self) -> Rows:
        return replace(self, X=self.X.copy(), y=self.y.copy(), X_test=self.X_test.copy())


@dataclass(frozen=True, eq=False)
class Prediction:
    """`scores` are the positive class's or, of more than two classes, a column each."""

    scores: np.ndarray
    labels: np.ndarray
    probabilities: bool


def transform(features: Any, rows: Rows, keep_context: bool = True) -> Rows:
    counts, context = (len(rows.X), len(rows.X_test)), rows.context
    X = _matrix(call_with_context(features, "fit_transform", rows.X, rows.y.copy(), context))
    X_test = _matrix(features.transform(rows.X_test))
    if (len(X), len(X_test)) != counts:
        raise BadOutput(f"returned {(len(X), len(X_test))} training and test rows for {counts}")
    if X.shape[1] != X_test.shape[1]:
        raise BadOutput(f"returned {X.shape[1]} training but {X_test.shape[1]} test columns")
    context = after_features(context, features, rows.X, X) if context and keep_context else None
    return replace(rows, X=X, X_test=X_test, context=context)


def resample(sampler: Any, rows: Rows, keep_context: bool = True) -> Rows:
    columns, context = rows.X.shape[1], rows.context
    given = np.bincount(rows.y, minlength=rows.n_classes)
    output = call_with_context(sampler, "fit_resample", rows.X, rows.y, context)
    if not isinstance(output, tuple | list) or len(output) != 2:
        raise BadOutput(f"returned {type(output).__name__}, not the pair (X, y)")
    y = _labels(output[1], "labels", given > 0)
    left = np.bincount(y, minlength=rows.n_classes)
    # Of many classes a cleaner may remove a small one whole, which then is never predicted.
    if np.count_nonzero(left) < 2:
        lost = "minority" if not left[1] else "majority"
        raise BadOutput(f"left no {lost} rows" if rows.n_classes == 2 else "left only one class")
    X = _matrix(output[0])
    if X.shape != (len(y), columns):
        raise BadOutput(f"returned shape {X.shape} for {len(y)} labels and {columns} columns")
    context = after_sampling(context, sampler, rows.X, X) if context and keep_context else None
    return replace(rows, X=X, y=y, context=context)


def predict(
    model: Any, rows: Rows, labels_follow_scores: bool = True, renumber: bool = True
) -> Prediction:
    """Fit the model and score the test rows. `renumber` closes up after any absent class."""
    count, known = len(rows.X_test), np.bincount(rows.y, minlength=rows.n_classes) > 0
    trained = np.flatnonzero(known)
    # Some libraries need class numbers without holes; weights by class need the numbers as given.
    renumbered = renumber and len(trained) < rows.n_classes and not _has_settings_by_class(model)
    shown = np.arange(len(trained)) if renumbered else trained
    fit_model(
        model, rows.X, np.searchsorted(trained, rows.y) if renumbered else rows.y, rows.context
    )
    probabilities = hasattr(model, "predict_proba")
    score = model.predict_proba if probabilities else model.decision_function
    classes = np.asarray(getattr(model, "classes_", shown)).tolist()
    if sorted(classes) != shown.tolist():
        raise BadOutput(f"has the classes {classes}, not {_listed(shown)}")
    output = _scores(score(rows.X_test.copy()), count, len(classes), probabilities)
    columns = trained[np.searchsorted(shown, classes)]
    scores = for_all_classes(output, columns, rows.n_classes, probabilities)
    scores = scores[:, 1].copy() if rows.n_classes == 2 else scores
    allowed = np.ones(len(trained), dtype=bool) if renumbered else known
    labels = _labels(model.predict(rows.X_test), "predictions", allowed)
    labels = trained[labels] if renumbered else labels
    if len(labels) != count:
        raise BadOutput(f"returned {len(labels)} predictions for {count} rows")
    if labels_follow_scores and _upside_down(scores, labels, trained):
        raise BadOutput("scores are upside down: the rows that it calls positive score lowest")
    return Prediction(scores, labels, probabilities)


def _has_settings_by_class(model: Any) -> bool:
    values = (v for part in estimators_in(model) for v in getattr(part, "__dict__", {}).values())
    return any(isinstance(v, dict) and any(isinstance(key, int) for key in v) for v in values)


def _matrix(output: Any) -> np.ndarray:
    dense = output.toarray() if sparse.issparse(output) else output
    X = np.require(dense, np.float64, ("C", "W", "E"))
    if X.ndim != 2 or not X.size:
        raise BadOutput(f"returned shape {X.shape}, not a table")
    if not (np.isfinite(X.min()) and np.isfinite(X.max())):
        raise BadOutput("returned values that are not finite")
    return X


def _labels(output: Any, what: str, allowed: np.ndarray) -> np.ndarray:
    """The output as class numbers, each of which `allowed` must mark."""
    labels, classes = np.asarray(output), np.flatnonzero(allowed)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    # np.isin takes longer than a small model's `predict`.
    if labels.ndim != 1 or not set(labels.tolist()) <= set(classes.tolist()):
        raise BadOutput(f"returned {what} that are not one {_listed(classes, 'or')} a row")
    return labels.astype(np.int64)


def _listed(classes: np.ndarray, word: str = "and") -> str:
    return f"{', '.join(map(str, classes[:-1]))} {word} {classes[-1]}"


def _scores(output: Any, count: int, n_classes: int, probabilities: bool) -> np.ndarray:
    scores = np.asarray(output, dtype=np.float64)
    wanted = (count, n_classes) if probabilities or n_classes > 2 else (count,)
    if scores.shape not in (wanted, (*wanted, 1)[:2]):
        raise BadOutput(f"returned scores of shape {scores.shape}, not {wanted}")
    if not np.isfinite(scores).all():
        raise BadOutput("returned scores that are not finite")
    if probabilities and (scores.min() < -1e-6 or scores.max() > 1 + 1e-6):
        raise BadOutput("returned probabilities outside 0 to 1")
    return scores.reshape(wanted)


def _upside_down(scores: np.ndarray, labels: np.ndarray, trained: np.ndarray) -> bool:
    if scores.ndim == 2:
        chosen, known = scores[np.arange(len(labels)), labels], scores[:, trained]
        return bool(
            (chosen == known.min(axis=1)).all() and (known.max(axis=1) > chosen + 1e-9).all()
        )
    alerted, passed = scores[labels == 1], scores[labels == 0]
    if not len(alerted) or not len(passed):
        return False
    return bool(alerted.max() <= passed.min() and passed.max() - alerted.min() > 1e-9)
