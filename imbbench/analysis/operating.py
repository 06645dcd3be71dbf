"""Where a model alerts: a threshold chosen on held-out scores, and what to expect of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import stdtrit

from imbbench.errors import InputError
from imbbench.metrics.builtin import STANDARD
from imbbench.metrics.costs import Costs
from imbbench.metrics.metric import Metric, find_metric
from imbbench.metrics.scored import Curve, Scored
from imbbench.metrics.threshold import best_threshold, cut_between
from imbbench.plugins.registry import Registry
from imbbench.store.results import Results

TARGETS = ("fpr", "precision", "recall", "alerts")
_Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Target:
    """`--operate-at fpr=0.01`, and the like."""

    name: str
    share: float


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A pipeline's output on each test fold, and on all of them pooled."""

    folds: Sequence[Scored]
    pooled: Scored
    repeats: int

    def above(self, threshold: float) -> HeldOut:
        """With the predictions that this threshold makes."""
        *folds, pooled = (
            replace(part, predictions=(part.scores > threshold).astype(np.int64))
            for part in (*self.folds, self.pooled)
        )
        return HeldOut(folds, pooled, self.repeats)


def held_out(results: Results, dataset: str, spec: str) -> HeldOut | None:
    """None where no scores are stored."""
    outputs = list(results.outputs(dataset, spec))
    if not outputs:
        return None
    cost = results.runs[-1].cost
    folds = [replace(scored, costs=Costs.parse(cost) if cost else None) for _, scored in outputs]
    arrays = ["labels", "scores", "predictions"] + ["amounts"] * (folds[0].amounts is not None)
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(fold, name) for fold in folds]) for name in arrays
    }
    repeats = len({test.repeat for test, _ in outputs})
    return HeldOut(folds, replace(folds[0], **joined), repeats)


def parse_target(text: str, registry: Registry) -> Target | Metric:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or "(" in name:
        return find_metric(text, registry)
    try:
        share = float(value[:-1]) / 100 if value.endswith("%") else float(value)
    except ValueError:
        share = math.nan
    if name.lower() not in TARGETS or not 0 <= share <= 1:
        raise InputError(
            "--operate-at takes a metric, or fpr, precision, recall or alerts with a share from 0 "
            f"to 1, as in fpr=0.01; not {text!r}"
        )
    return Target(name.lower(), share)


def usual_target(output: HeldOut) -> Metric:
    """The lowest cost where mistakes have a price, and else the best F1."""
    priced = output.pooled.amounts is not None or output.pooled.costs is not None
    return Metric(STANDARD["savings" if priced else "f1"])


def rule_of(target: Target | Metric) -> str:
    if isinstance(target, Target):
        return f"where the held-out rows had {target.name}={target.share:g}"
    best = "lowest cost" if target.entry.reads == "costs" else f"best {target.name}"
    return f"where the held-out rows had the {best}"


def threshold_for(target: Target | Metric, scored: Scored) -> float:
    """The best cut by a metric, or the lowest within a target; for recall, the highest."""
    if isinstance(target, Metric):
        return best_threshold(target, scored.labels, scored.scores, scored.amounts, scored.costs)
    curve, levels = Curve.of(scored.labels == 1, scored.scores), np.unique(scored.scores)[::-1]
    alerts, hits, false_alarms = curve.alerts[1:], curve.hits[1:], curve.false_alarms[1:]
    reached = {
        "fpr": false_alarms / false_alarms[-1],
        "alerts": alerts / alerts[-1],
        "precision": hits / alerts,
        "recall": hits / hits[-1],
    }[target.name]
    at_most = target.name in ("fpr", "alerts")
    meeting = np.flatnonzero(reached <= target.share if at_most else reached >= target.share)
    if not len(meeting):
        nearest = reached.min() if at_most else reached.max()
        raise InputError(
            f"no threshold gives {target.name}={target.share:g} on the held-out scores; "
            f"the nearest is {nearest:.3g}"
        )
    last = meeting[0] if target.name == "recall" else meeting[-1]
    return -math.inf if last == len(levels) - 1 else cut_between(levels[last + 1], levels[last])


def expected(output: HeldOut, classes: Sequence[str] = ()) -> dict[str, Estimate]:
    """The shares of alerts, precision, recall and fpr; of many classes, each one's recall.

    Each interval covers both Wilson's, for the counts of one repeat, and the t-interval of the
    folds' mean, which is the wider where rows are related or drift.
    """
    counts = [fold.counts for fold in output.folds]
    hits, actual, predicted = (
        np.array([getattr(c, name) for c in counts]) for name in ("hits", "actual", "predicted")
    )
    rows = actual.sum(axis=1)
    if classes:
        ratios = {"accuracy": (hits.sum(axis=1), rows)}
        ratios |= {f"recall of {c}": (hits[:, at], actual[:, at]) for at, c in enumerate(classes)}
    else:
        ratios = {
            "alerts": (predicted[:, 1], rows),
            "precision": (hits[:, 1], predicted[:, 1]),
            "recall": (hits[:, 1], actual[:, 1]),
            "fpr": (predicted[:, 1] - hits[:, 1], actual[:, 0]),
        }
    return {
        name: _share(above, below, output.repeats)
        for name, (above, below) in ratios.items()
        if below.any()
    }


def wilson(share: float, count: float) -> tuple[float, float]:
    """The 95% interval of a share of so many."""
    centre = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    spread = _Z * math.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    margin = spread / (1 + _Z**2 / count)
    return max(centre - margin, 0), min(centre + margin, 1)


def _share(above: np.ndarray, below: np.ndarray, repeats: int) -> Estimate:
    value = float(above.sum() / below.sum())
    low, high = wilson(value, below.sum() / repeats)
    shares = above[below > 0] / below[below > 0]
    if (folds := len(shares) // repeats) > 1:
        margin = float(stdtrit(len(shares) - 1, 0.975) * shares.std(ddof=1) / math.sqrt(folds))
        low, high = min(low, max(value - margin, 0)), max(high, min(value + margin, 1))
    return Estimate(value, float(low), float(high))
