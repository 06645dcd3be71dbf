"""Every metric of one test fold, from one sort and one confusion matrix."""

import math
from dataclasses import dataclass

import numpy as np

from imbbench.errors import InputError
from imbbench.metric_info import METRICS

__all__ = ["METRICS", "Costs", "constant_predictor", "fold_metrics", "savings"]

DEFAULT_ALERT_COST = 10.0


def fold_metrics(
    labels: np.ndarray, scores: np.ndarray, predictions: np.ndarray, probabilities: bool
) -> dict[str, float]:
    """All metrics but `savings` and `fit_seconds`. Labels are 0 and 1, and both must occur."""
    brier = float(np.mean((scores - labels) ** 2)) if probabilities else math.nan
    return {**_ranking(labels, scores), **_thresholded(labels, predictions), "brier": brier}


def constant_predictor(prior: float, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The scores and predictions of a model that knows only the training share of positives."""
    return np.full(rows, prior), np.full(rows, int(prior > 0.5))


def _ranking(labels: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    order = np.argsort(-scores)
    ranked = scores[order]
    # Tied scores pass a threshold together, so counts are read only where the score changes.
    alerts = np.flatnonzero(np.concatenate(([True], ranked[1:] != ranked[:-1], [True])))
    hits = np.concatenate(([0], np.cumsum(labels[order], dtype=np.int64)))[alerts]
    false_alarms = alerts - hits
    positives, negatives = int(hits[-1]), int(false_alarms[-1])
    precision_sum = np.dot(hits[1:] - hits[:-1], hits[1:] / alerts[1:])
    doubled_area = np.dot(false_alarms[1:] - false_alarms[:-1], hits[1:] + hits[:-1])
    return {
        "average_precision": float(precision_sum) / positives,
        "roc_auc": float(doubled_area) / (2 * positives * negatives),
        # A tie across the k-th place counts at its expected share of positives.
        "precision_at_k": float(np.interp(positives, alerts, hits)) / positives,
    }


def _thresholded(labels: np.ndarray, predictions: np.ndarray) -> dict[str, float]:
    tn, fp, fn, tp = np.bincount(2 * labels + predictions, minlength=4).tolist()
    recall, specificity = tp / (tp + fn), tn / (tn + fp)
    f1 = 2 * tp / (2 * tp + fp + fn)
    margins = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return {
        "f1": f1,
        "macro_f1": (f1 + 2 * tn / (2 * tn + fp + fn)) / 2,
        "g_mean": math.sqrt(recall * specificity),
        "mcc": (tp * tn - fp * fn) / math.sqrt(margins) if margins else 0.0,
        "balanced_accuracy": (recall + specificity) / 2,
        "precision": tp / (tp + fp) if tp else 0.0,
        "recall": recall,
        "accuracy": (tp + tn) / len(labels),
    }


@dataclass(frozen=True)
class Costs:
    """`--cost FN:FP`."""

    miss: float
    alert: float

    @classmethod
    def parse(cls, text: str) -> "Costs":
        try:
            miss, alert = map(float, text.split(":"))
        except ValueError:
            miss = alert = math.nan
        if not (0 < miss < math.inf and 0 < alert < math.inf):
            raise InputError(f"--cost takes two positive numbers as FN:FP, like 20:1, not {text!r}")
        return cls(miss, alert)


def savings(
    labels: np.ndarray, predictions: np.ndarray, amounts: np.ndarray | None, costs: Costs | None
) -> float:
    """1 − cost / the cost of the cheaper of alerting on all rows and on none.

    Without amounts a miss costs FN and a false alarm FP. With them a miss costs FN × its amount
    and every alert, right or wrong, costs FP; FN:FP is then 1:10 unless given.
    """
    positive, alerted = labels == 1, predictions == 1
    if amounts is not None:
        costs = costs or Costs(1.0, DEFAULT_ALERT_COST)
        miss, alert = costs.miss * amounts * positive, np.full(len(labels), costs.alert)
    elif costs:
        miss, alert = costs.miss * positive, costs.alert * ~positive
    else:
        return math.nan
    baseline = min(miss.sum(), alert.sum())
    cost = miss[~alerted].sum() + alert[alerted].sum()
    return float(1 - cost / baseline) if baseline > 0 else math.nan
