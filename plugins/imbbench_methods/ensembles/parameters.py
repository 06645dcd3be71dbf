"""What each ensemble parameter may be, and the tree settings that they add up to."""

import math
from numbers import Integral, Real

from imbbench.toolkit import (
    CLASSIFIER,
    FLAG,
    FRACTION,
    NONE,
    POSITIVE,
    RATIO,
    Rule,
    one_of,
    whole,
)
from imbbench_methods.kernels.trees import MAX_ROWS, TreeSettings

_BY_LABEL = Rule("a dict of weights by label", lambda value: isinstance(value, dict))
_UP_TO_HALF = Rule("from 0 to 0.5", lambda v: isinstance(v, Real) and 0 <= float(v) <= 0.5)

RULES = {
    "estimator": NONE | CLASSIFIER,
    "n_estimators": whole(1),
    "n_rounds": NONE | whole(1),
    "k_neighbors": whole(1),
    "k_bins": whole(1),
    "learning_rate": POSITIVE,
    "criterion": one_of("gini", "entropy", "log_loss"),
    "max_depth": NONE | whole(1),
    "min_samples_split": whole(2) | FRACTION,
    "min_samples_leaf": whole(1) | FRACTION,
    "min_weight_fraction_leaf": _UP_TO_HALF,
    "max_features": NONE | one_of("sqrt", "log2") | whole(1) | FRACTION,
    "max_samples": NONE | whole(1) | FRACTION,
    "class_weight": NONE | one_of("balanced", "balanced_subsample") | _BY_LABEL,
    "sampling_strategy": one_of("auto", "majority", "not minority", "all") | RATIO,
    "bootstrap": FLAG,
    "borderline": FLAG,
    "replacement": FLAG,
    "majority_cost": NONE | RATIO,
    "resampling": one_of("smote", "msmote", "gan", "under", "none"),
    "booster": one_of("adaboost", "xgboost"),
    "threshold": one_of("half", "fpr"),
}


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
    votes: bool = False,
) -> TreeSettings:
    """The settings for scikit-learn's parameters, where a fraction is one of `n_rows`."""

    def rows(limit: float) -> int:
        return min(MAX_ROWS, math.ceil(limit if isinstance(limit, Integral) else limit * n_rows))

    return TreeSettings(
        max_depth=min(MAX_ROWS, int(max_depth or MAX_ROWS)),
        min_samples_split=rows(min_samples_split),
        min_samples_leaf=rows(min_samples_leaf),
        entropy=criterion != "gini",
        votes=votes,
    )
