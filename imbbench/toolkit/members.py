"""Checks, fits and scores the models that a method is made of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from imbbench.data.context import FoldContext
from imbbench.errors import InputError
from imbbench.toolkit.fitting import fit_model

type Splits = Sequence[tuple[np.ndarray, np.ndarray]]


def final_step(member: Any) -> Any:
    """The model at the end of a pipeline, or the member itself."""
    return final_step(member.steps[-1][1]) if isinstance(member, Pipeline) else member


def name_of(member: Any) -> str:
    """The member's class, for messages."""
    return type(final_step(member)).__name__


def gives_probabilities(member: Any) -> bool:
    return hasattr(member, "predict_proba")


def require_model(member: Any) -> None:
    if not hasattr(member, "fit") or not hasattr(member, "predict"):
        raise InputError(f"a member must be a classifier or end in one, not {name_of(member)}")


def require_models(members: Any) -> None:
    if not isinstance(members, list | tuple) or not members:
        raise InputError("estimators must be a list of classifiers, such as [knn, xgboost]")
    for member in members:
        require_model(member)


def require_probabilities(member: Any) -> None:
    require_model(member)
    if not gives_probabilities(member):
        raise InputError(f"{name_of(member)} gives no probabilities; wrap it in calibrated(...)")


def rows_of(X: Any, positions: np.ndarray) -> Any:
    """Those rows of an array or a DataFrame; None stays None."""
    if X is None:
        return None
    return X.iloc[positions] if hasattr(X, "iloc") else X[positions]


def class_scores(model: Any, X: Any, n_classes: int = 2, method: str = "") -> np.ndarray:
    """The scores of a model that was fitted on numbered classes: class 1's, or a column each.

    Args:
        method: "predict_proba" or "decision_function"; by default, the first that it has.
    """
    method = method or ("predict_proba" if gives_probabilities(model) else "decision_function")
    output, probabilities = getattr(model, method)(X), method == "predict_proba"
    if n_classes == 2:
        return output[:, 1] if probabilities else np.ravel(output)
    return for_all_classes(output, model.classes_, n_classes, probabilities)


def for_all_classes(
    output: np.ndarray, classes: np.ndarray, n_classes: int, probabilities: bool
) -> np.ndarray:
    """A model's scores of `classes`, in which every other class ranks last in each row."""
    if output.ndim == 1:
        output = np.column_stack([-output, output])
    scores = np.zeros((len(output), n_classes))
    if not probabilities:
        scores += output.min(axis=1, keepdims=True) - 1
    scores[:, classes] = output
    return scores


def fit_on_rows(
    member: Any,
    X: Any,
    y: np.ndarray,
    rows: np.ndarray,
    context: FoldContext | None = None,
    sample_weight: np.ndarray | None = None,
) -> Any:
    """A copy of the member, fitted on these rows with their context and weights."""
    part = None if context is None else context.take(rows)
    return fit_model(clone(member), rows_of(X, rows), y[rows], part, rows_of(sample_weight, rows))


def held_out_scores(
    member: Any,
    X: Any,
    y: np.ndarray,
    splits: Splits,
    context: FoldContext | None = None,
    sample_weight: np.ndarray | None = None,
    method: str = "",
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of all tested rows, and their scores from copies that did not train on them.

    `y` holds class numbers, and the scores are as from `class_scores`. Forward time folds never
    test the earliest rows.
    """
    n_classes, scores = int(y.max()) + 1, []
    for train, test in splits:
        model = fit_on_rows(member, X, y, train, context, sample_weight)
        scores.append(class_scores(model, rows_of(X, test), n_classes, method))
    return np.concatenate([test for _, test in splits]), np.concatenate(scores)
