"""What a method's author builds on. The built-in methods use nothing else of the core."""

from typing import TYPE_CHECKING, Any

from imbbench.data.context import FoldContext
from imbbench.data.copies import row_hashes
from imbbench.data.inner_folds import InnerFolds, inner_splits
from imbbench.data.preprocess import Preprocessor
from imbbench.errors import Adaptation, InputError, unknown
from imbbench.metrics.costs import Costs, row_costs
from imbbench.metrics.metric import Metric
from imbbench.metrics.scored import Scored
from imbbench.metrics.threshold import best_threshold
from imbbench.toolkit.checks import (
    CLASSIFIER,
    FLAG,
    FRACTION,
    NONE,
    POSITIVE,
    RATIO,
    Rule,
    check_parameters,
    checked_weights,
    one_of,
    require_choice,
    require_count,
    require_positive,
    whole,
)
from imbbench.toolkit.classifier import Accepts, Classifier, encode_labels
from imbbench.toolkit.fitting import call_with_context, fit_model, weight_parameter
from imbbench.toolkit.handover import Handover
from imbbench.toolkit.members import (
    Splits,
    class_scores,
    final_step,
    fit_on_rows,
    gives_probabilities,
    held_out_scores,
    name_of,
    require_model,
    require_models,
    require_probabilities,
    rows_of,
)
from imbbench.toolkit.scoring import as_metric
from imbbench.toolkit.seeding import Seed, as_seed, draw_seed, fresh
from imbbench.toolkit.tracking import after_sampling

if TYPE_CHECKING:
    from imbbench.toolkit.pipeline import Pipeline

__all__ = [
    "CLASSIFIER",
    "FLAG",
    "FRACTION",
    "NONE",
    "POSITIVE",
    "RATIO",
    "Accepts",
    "Adaptation",
    "Classifier",
    "Costs",
    "FoldContext",
    "Handover",
    "InnerFolds",
    "InputError",
    "Metric",
    "Pipeline",
    "Preprocessor",
    "Rule",
    "Scored",
    "Seed",
    "Splits",
    "after_sampling",
    "as_metric",
    "as_seed",
    "best_threshold",
    "call_with_context",
    "check_parameters",
    "checked_weights",
    "class_scores",
    "draw_seed",
    "encode_labels",
    "final_step",
    "fit_model",
    "fit_on_rows",
    "fresh",
    "gives_probabilities",
    "held_out_scores",
    "inner_splits",
    "name_of",
    "one_of",
    "require_choice",
    "require_count",
    "require_model",
    "require_models",
    "require_positive",
    "require_probabilities",
    "row_costs",
    "row_hashes",
    "rows_of",
    "unknown",
    "weight_parameter",
    "whole",
]


def __getattr__(name: str) -> Any:
    # imbalanced-learn imports all of scikit-learn, which a plain classifier need not wait for.
    if name != "Pipeline":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from imbbench.toolkit.pipeline import Pipeline

    return Pipeline
