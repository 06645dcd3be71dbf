"""What each ensemble parameter may be, and the tree settings that they add up to."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from imbbench import InputError
from imbbench_methods.kernels.trees import MAX_ROWS, TreeSettings

Rule = tuple[str, Callable[[Any], bool]]


def _whole(least: int) -> Rule:
    return (
        f"a whole number from {least}",
        lambda value: isinstance(value, Integral) and value is not True and int(value) >= least,
    )


def _one_of(*choices: str) -> Rule:
    names = " or ".join(repr(choice) for choice in choices)
    return names, lambda value: isinstance(value, str) and value in choices


def _either(*rules: Rule) -> Rule:
    return " or ".join(text for text, _ in rules), lambda value: any(ok(value) for _, ok in rules)


def _is_positive(value: Any) -> bool:
    return isinstance(value, Real) and 0 < float(value) < math.inf


_NONE: Rule = "None", lambda value: value is None
_FLAG: Rule = "True or False", lambda value: isinstance(value, bool | np.bool_)
_POSITIVE: Rule = "a number above 0", _is_positive
_FRACTION: Rule = (
    "a fraction up to 1.0",
    lambda value: not isinstance(value, Integral) and _is_positive(value) and value <= 1,
)
_RATIO: Rule = "a ratio up to 1", lambda value: _is_positive(value) and value <= 1
_CLASSIFIER: Rule = (
    "a classifier",
    lambda value: hasattr(value, "fit") and hasattr(value, "predict"),
)
_BY_LABEL: Rule = "a dict of weights by label", lambda value: isinstance(value, dict)

_RULES: dict[str, Rule] = {
    "estimator": _either(_NONE, _CLASSIFIER),
    "n_estimators": _whole(1),
    "n_rounds": _either(_NONE, _whole(1)),
    "k_neighbors": _whole(1),
    "k_bins": _whole(1),
    "learning_rate": _POSITIVE,
    "criterion": _one_of("gini", "entropy", "log_loss"),
    "max_depth": _either(_NONE, _whole(1)),
    "min_samples_split": _either(_whole(2), _FRACTION),
    "min_samples_leaf": _either(_whole(1), _FRACTION),
    "min_weight_fraction_leaf": (
        "from 0 to 0.5",
        lambda value: isinstance(value, Real) and 0 <= float(value) <= 0.5,
    ),
    "max_features": _either(_NONE, _one_of("sqrt", "log2"), _whole(1), _FRACTION),
    "max_samples": _either(_NONE, _whole(1), _FRACTION),
    "class_weight": _either(_NONE, _one_of("balanced", "balanced_subsample"), _BY_LABEL),
    "sampling_strategy": _either(_one_of("auto", "majority", "not minority", "all"), _RATIO),
    "bootstrap": _FLAG,
    "borderline": _FLAG,
    "replacement": _FLAG,
    "majority_cost": _either(_NONE, _RATIO),
    "resampling": _one_of("smote", "msmote", "gan", "under", "none"),
    "booster": _one_of("adaboost", "xgboost"),
    "threshold": _one_of("half", "fpr"),
}


def check_parameters(parameters: Mapping[str, Any]) -> None:
    """Raise for the first parameter that breaks the rule for its name."""
    for name, value in parameters.items():
        if name in _RULES:
            allowed, is_allowed = _RULES[name]
            if not is_allowed(value):
                raise InputError(f"{name} must be {allowed}, not {value!r}")


def share_of(total: int, share: str | float | None) -> int:
    """How many of `total` rows or columns a `max_samples` or `max_features` stands for."""
    if share is None:
        return total
    if isinstance(share, str):
        return max(1, int(math.sqrt(total) if share == "sqrt" else math.log2(total)))
    return int(share) if isinstance(share, Integral) else max(1, int(share * total))


def tree_settings(
    n_rows: int,
    criterion: str,
    max_depth: int | None,
    min_samples_leaf: float,
    min_samples_split: float = 2,
) -> TreeSettings:
    """The settings for scikit-learn's parameters, where a fraction is one of `n_rows`."""

    def rows(limit: float) -> int:
        return min(MAX_ROWS, math.ceil(limit if isinstance(limit, Integral) else limit * n_rows))

    return TreeSettings(
        max_depth=min(MAX_ROWS, int(max_depth or MAX_ROWS)),
        min_samples_split=rows(min_samples_split),
        min_samples_leaf=rows(min_samples_leaf),
        entropy=criterion != "gini",
    )
