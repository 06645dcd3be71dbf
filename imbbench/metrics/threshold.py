"""Finds the threshold at which a metric is best, for two classes."""

from dataclasses import replace

import numpy as np

from imbbench.errors import InputError
from imbbench.metrics.costs import Costs, row_costs
from imbbench.metrics.metric import Metric
from imbbench.metrics.scored import Counts, Curve, Scored

# A metric that must be called once a cut is tried at no more cuts than this.
MAX_TRIED = 1000


def best_threshold(
    metric: Metric,
    labels: np.ndarray,
    scores: np.ndarray,
    amounts: np.ndarray | None = None,
    costs: Costs | None = None,
) -> float:
    """The cut above which to alert: halfway between two distinct scores, or below them all.

    A metric of scores judges the alerts as if they were scores of 0 and 1. So
    `recall_at_fpr(0.01)` gives the cut with most recall within that rate.
    """
    levels, places = np.unique(scores, return_inverse=True)
    scored = Scored(labels, scores, labels, amounts=amounts, costs=costs)
    values = _at_each_level(metric, scored, places)
    if np.isnan(values).all():
        raise InputError(f"{metric.name} has no value at any threshold")
    best = int(np.nanargmax(values if metric.entry.higher_is_better else -values))
    return -np.inf if best == 0 else cut_between(levels[best - 1], levels[best])


def cut_between(below: float, above: float) -> float:
    """A threshold that `above` exceeds and `below` does not."""
    # Between neighbouring floats, the midpoint may round up to the score that has to alert.
    return min((float(below) + float(above)) / 2, float(np.nextafter(above, below)))


def _at_each_level(metric: Metric, scored: Scored, places: np.ndarray) -> np.ndarray:
    """The metric when the lowest score that alerts is each distinct one in turn, ascending."""

    def alerted(weights: np.ndarray) -> np.ndarray:
        return np.bincount(places, weights)[::-1].cumsum()[::-1]

    labels, reads = scored.labels, metric.entry.reads
    hits, false_alarms = alerted(labels == 1), alerted(labels == 0)
    alerts = hits + false_alarms
    if reads == "counts":
        right = np.array([false_alarms[0] - false_alarms, hits])
        actual = np.broadcast_to([[false_alarms[0]], [hits[0]]], right.shape)
        return metric.of(Counts(right, actual, np.array([alerts[0] - alerts, alerts])))
    if reads == "costs":
        if not (costs := row_costs(labels, scored.amounts, scored.costs)):
            raise InputError(f"{metric.name} needs an amount column (--amount) or --cost FN:FP")
        miss, alert = costs
        return metric.of(miss.sum() + alerted(alert - miss), min(miss.sum(), alert.sum()))

    def value(level: int) -> float:
        if reads == "curve":
            ends = [level, 0] if level else [0]
            return metric.of(Curve(np.r_[0, alerts[ends]], np.r_[0, hits[ends]]))
        predictions = (places >= level).astype(np.int64)
        scores = scored.scores if reads == "rows" else predictions.astype(float)
        return metric(replace(scored, scores=scores, predictions=predictions))

    # Lowering a cut past negatives alone finds nothing, so the cuts at positives come first.
    tried = np.unique(places[labels == 1]) if len(hits) > MAX_TRIED else np.arange(len(hits))
    if reads != "curve" and len(tried) > MAX_TRIED:
        tried = tried[np.linspace(0, len(tried) - 1, MAX_TRIED).astype(int)]
    values = np.full(len(hits), np.nan)
    values[tried] = list(map(value, tried.tolist()))
    if reads == "rows" and len(tried) > 1 and len(set(values[tried])) == 1:
        # It ignores the predictions, so it is a metric of scores.
        for level in tried:
            predictions = (places >= level).astype(np.int64)
            values[level] = metric(Scored(labels, predictions.astype(float), predictions))
    return values
