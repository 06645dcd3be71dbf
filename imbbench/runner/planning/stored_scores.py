"""`--baseline-column`: the scores of a model in use, ranked like a pipeline's."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from imbbench.data.dataset import Dataset, Fold
from imbbench.errors import InputError
from imbbench.metrics.builtin import STANDARD
from imbbench.metrics.costs import Costs
from imbbench.metrics.fold import fold_metrics
from imbbench.metrics.formulas import roc_auc
from imbbench.metrics.metric import Metric
from imbbench.metrics.scored import Curve
from imbbench.metrics.threshold import best_threshold
from imbbench.spec.steps import NONE
from imbbench.store.outcome import Outcome
from imbbench.store.results import PipelineInfo

REVERSED = "lower values mean positive, so the scores are reversed"


def column_spec(column: str) -> str:
    return f"column({json.dumps(column, ensure_ascii=False)})"


def describe_column(outcomes: Mapping[str, Sequence[Outcome]]) -> PipelineInfo | None:
    """The pipeline that stands for the column, given its outcomes by data set; None without any."""
    specs = {found[0].spec if found else None for found in outcomes.values()}
    if len(specs) > 1:
        raise InputError("every data set of a run needs the same --baseline-column")
    if (spec := specs.pop()) is None:
        return None
    content = hashlib.sha256()
    for outcome in chain.from_iterable(outcomes.values()):
        content.update(np.concatenate([outcome.scores, outcome.predictions]).data)
    return PipelineInfo(spec, NONE, NONE, spec, "", spec, (), content.hexdigest()[:20], stored=True)


def column_outcome(spec: str, dataset: Dataset, fold: Fold, costs: Costs | None) -> Outcome:
    """The column's result on a fold. The training rows give its direction and its threshold.

    The threshold in use is not known, so it gets the best: by cost if there is any, else by F1.
    """
    scores, labels = _checked(spec, dataset), dataset.y.astype(np.int64)
    probabilities = bool(scores.min() >= 0 and scores.max() <= 1)
    reverse = roc_auc(Curve.of(labels[fold.train] == 1, scores[fold.train])) < 0.5
    if reverse:
        scores = (1 if probabilities else 0) - scores
    amounts = dataset.X[dataset.amount].to_numpy(float)[fold.train] if dataset.amount else None
    objective = Metric(STANDARD["savings" if costs or dataset.amount else "f1"])
    if np.isin(scores, (0, 1)).all():
        threshold = 0.5
    else:
        threshold = best_threshold(
            objective, labels[fold.train], scores[fold.train], amounts, costs
        )
    tested = scores[fold.test]
    predictions = (tested > threshold).astype(np.int64)
    metrics = fold_metrics(labels[fold.test], tested, predictions, probabilities)
    return Outcome(spec, "ok", REVERSED * reverse, "", metrics, tested, predictions)


def _checked(spec: str, dataset: Dataset) -> np.ndarray:
    assert dataset.baseline is not None
    if dataset.classes:
        raise InputError(f"one column scores two classes, and {dataset.name} has more")
    if missing := int(np.count_nonzero(~np.isfinite(dataset.baseline))):
        raise InputError(
            f"{spec} is empty in {missing:,} labelled rows of {dataset.name}; fill them, or "
            "give only the rows that the model in use has scored"
        )
    return dataset.baseline
