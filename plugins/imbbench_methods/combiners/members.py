"""Copies, seeds and questions the models that a combiner or wrapper is made of."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import check_random_state

from imbbench.data.splits import TrainTest


def fresh(member: Any, random_state: Any = None) -> Any:
    """A copy to fit, in which every unset `random_state` is seeded from the one given."""
    copy = clone(member)
    if random_state is not None:
        seed = random_state
        if not isinstance(seed, Integral):
            seed = check_random_state(random_state).randint(2**31 - 1)
        unset = [
            name
            for name, value in copy.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        copy.set_params(**dict.fromkeys(unset, seed))
    return copy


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
        raise ValueError(f"a member must be a classifier or end in one, not {name_of(member)}")


def require_models(members: Any) -> None:
    if not isinstance(members, list | tuple) or not members:
        raise ValueError("estimators must be a list of classifiers, such as [knn, xgboost]")
    for member in members:
        require_model(member)


def require_probabilities(member: Any) -> None:
    require_model(member)
    if not gives_probabilities(member):
        raise ValueError(f"{name_of(member)} gives no probabilities; wrap it in calibrated(...)")


def positive_scores(model: Any, X: Any) -> np.ndarray:
    """The probability of label 1 where the model has one, else its decision value."""
    if gives_probabilities(model):
        return model.predict_proba(X)[:, 1]
    return model.decision_function(X)


def rows_of(X: Any, positions: np.ndarray) -> Any:
    return X.iloc[positions] if hasattr(X, "iloc") else X[positions]


def held_out_scores(
    member: Any, X: Any, y: np.ndarray, splits: Sequence[TrainTest]
) -> tuple[np.ndarray, np.ndarray]:
    """The labels of all tested rows, and their scores from copies that did not train on them."""
    scores = [
        positive_scores(fresh(member).fit(rows_of(X, train), y[train]), rows_of(X, test))
        for train, test in splits
    ]
    return np.concatenate([y[test] for _, test in splits]), np.concatenate(scores)
