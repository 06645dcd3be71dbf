"""The built-in metrics' formulas. A ratio with nothing below the line is 0."""

import math

import numpy as np

from imbbench.errors import InputError
from imbbench.metrics.scored import Counts, Curve


def average_precision(curve: Curve) -> float:
    hits = curve.hits
    return float(np.dot(hits[1:] - hits[:-1], hits[1:] / curve.alerts[1:])) / curve.positives


def roc_auc(curve: Curve) -> float:
    hits, false_alarms = curve.hits, curve.false_alarms
    doubled_area = np.dot(false_alarms[1:] - false_alarms[:-1], hits[1:] + hits[:-1])
    return float(doubled_area) / (2 * curve.positives * int(false_alarms[-1]))


def recall_at_fpr(curve: Curve, rate: float) -> float:
    if not 0 <= rate <= 1:
        raise InputError(f"the rate must be from 0 to 1, not {rate}")
    within = curve.false_alarms / curve.false_alarms[-1] <= rate
    return int(curve.hits[within][-1]) / curve.positives


def precision_at_k(curve: Curve, k: int | None = None) -> float:
    k = curve.positives if k is None else k
    return _hits_in_top(curve, k) / min(k, int(curve.alerts[-1]))


def recall_at_k(curve: Curve, k: int) -> float:
    return _hits_in_top(curve, k) / curve.positives


def _hits_in_top(curve: Curve, k: int) -> float:
    """A tie across the k-th place counts at its expected share of positives."""
    if k < 1 or k != int(k):
        raise InputError(f"k must be a whole number of at least 1, not {k}")
    return float(np.interp(k, curve.alerts, curve.hits))


def precision(counts: Counts) -> np.ndarray:
    return counts.headline(counts.hits / np.maximum(counts.predicted, 1))


def recall(counts: Counts) -> np.ndarray:
    return counts.headline(_recalls(counts))


def f1(counts: Counts) -> np.ndarray:
    return f_beta(counts, 1)


def f_beta(counts: Counts, beta: float) -> np.ndarray:
    if not 0 < beta < 1e6:
        raise InputError(f"beta must be above 0 and below a million, not {beta}")
    return counts.headline(_f_measures(counts, beta))


def macro_f1(counts: Counts) -> np.ndarray:
    return counts.mean(_f_measures(counts, 1))


def balanced_accuracy(counts: Counts) -> np.ndarray:
    return counts.mean(_recalls(counts))


def g_mean(counts: Counts) -> np.ndarray:
    present = counts.actual > 0
    return np.where(present, _recalls(counts), 1).prod(axis=0) ** (1 / present.sum(axis=0))


def accuracy(counts: Counts) -> np.ndarray:
    return counts.hits.sum(axis=0) / counts.actual.sum(axis=0)


def mcc(counts: Counts) -> np.ndarray:
    actual, predicted, rows = counts.actual, counts.predicted, counts.actual.sum(axis=0)
    covariance = counts.hits.sum(axis=0) * rows - (actual * predicted).sum(axis=0)
    spreads = (rows**2 - (actual**2).sum(axis=0)) * (rows**2 - (predicted**2).sum(axis=0))
    return covariance / np.sqrt(np.maximum(spreads, 1))


def _recalls(counts: Counts) -> np.ndarray:
    return counts.hits / np.maximum(counts.actual, 1)


def _f_measures(counts: Counts, beta: float) -> np.ndarray:
    below = beta**2 * counts.actual + counts.predicted
    return (1 + beta**2) * counts.hits / np.maximum(below, 1e-300)


def brier(labels: np.ndarray, probabilities: np.ndarray) -> float:
    truth = labels if probabilities.ndim == 1 else np.eye(probabilities.shape[1])[labels]
    return float(((probabilities - truth) ** 2).sum()) / len(labels)


def savings(cost: np.ndarray, without_a_model: float) -> np.ndarray:
    return 1 - cost / without_a_model if without_a_model > 0 else cost * math.nan


def money_saved(cost: np.ndarray, without_a_model: float) -> np.ndarray:
    return without_a_model - cost


def fit_seconds() -> float:
    """The runner's clock gives this one; no rows can."""
    return math.nan
