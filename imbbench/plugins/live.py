"""Describes an estimator object, such as a model in production, as a method."""

from dataclasses import dataclass
from typing import Any

from imbbench.errors import InputError, first_line


@dataclass(frozen=True, eq=False)
class Copier:
    """A factory of unfitted copies of one estimator, with any parameters changed."""

    estimator: Any

    def __call__(self, **params: Any) -> Any:
        from sklearn.base import clone

        return clone(self.estimator).set_params(**params)


def live_options(name: str, estimator: Any) -> tuple[Copier, dict[str, Any]]:
    """The factory and the fields of `Method` for this classifier or pipeline."""
    from sklearn.base import clone
    from sklearn.utils import get_tags

    try:
        unfitted = clone(estimator)
        tags = get_tags(unfitted).classifier_tags
    except Exception as error:
        raise InputError(f"{name} is no scikit-learn estimator: {first_line(error)}") from error
    if _is_frozen(unfitted):
        raise InputError(
            f"{name} holds a frozen model, which may have seen the test rows; "
            "put its scores in a column and name that as baseline_column"
        )
    seed = unfitted.get_params(deep=False).get("random_state")
    return Copier(unfitted), {
        "summary": " ".join(repr(unfitted).split()),
        "defaults": {} if seed is None else {"random_state": seed},
        "raw_input": _preprocesses(unfitted),
        "multiclass": tags is None or tags.multi_class,
    }


def _is_frozen(estimator: Any) -> bool:
    from sklearn.frozen import FrozenEstimator

    parts = (estimator, *estimator.get_params().values())
    return any(isinstance(part, FrozenEstimator) and hasattr(part, "predict") for part in parts)


def _preprocesses(estimator: Any) -> bool:
    """Whether it, or every model inside it, is a pipeline that begins with a transformer."""
    from sklearn.pipeline import Pipeline

    if isinstance(estimator, Pipeline):
        first = estimator.steps[0][1]
        return _preprocesses(first) if len(estimator) == 1 else not hasattr(first, "fit_resample")
    params = estimator.get_params(deep=False)
    members = [pair[1] for pair in params.get("estimators", ()) if isinstance(pair, tuple)]
    members = [m for m in (*members, params.get("estimator")) if hasattr(m, "get_params")]
    return bool(members) and all(map(_preprocesses, members))
