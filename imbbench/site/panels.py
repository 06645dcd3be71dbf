"""The panels on one pipeline in use: its threshold, its calibration and its folds in time."""

import math
from dataclasses import dataclass

import numpy as np

from imbbench.analysis import operating
from imbbench.analysis.operating import Estimate, HeldOut
from imbbench.metrics.costs import row_costs
from imbbench.metrics.scored import Curve
from imbbench.store.results import Results

STEPS = 150
# Probabilities of a rare class crowd near 0, so the first bins are narrow.
BIN_EDGES = (0, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 1)


@dataclass(frozen=True)
class Slider:
    """The texts of each threshold's tiles, from fewest alerts to most, and where it starts."""

    labels: list[str]
    steps: list[list[str]]
    start: int
    rule: str


@dataclass(frozen=True)
class Bin:
    """Rows with like probabilities: their mean, and the share of them that were positive."""

    span: str
    rows: int
    predicted: float
    observed: Estimate


@dataclass(frozen=True)
class Panels:
    """`folds` has each forward fold's test rows and value of `metric`, earliest first."""

    spec: str
    metric: str
    tested: int
    slider: Slider | None
    bins: list[Bin]
    folds: list[tuple[int, float]]


def panels(
    results: Results, dataset: str, spec: str, decision: tuple[float | None, str] | None = None
) -> Panels | None:
    """`decision` is a threshold and how it was chosen; by default, as `imbbench fit` would."""
    output = operating.held_out(results, dataset, spec)
    if output is None:
        return None
    metric, pooled, folds = results.runs[-1].metric, output.pooled, []
    if results.datasets[dataset].forward:
        table = results.table[
            (results.table["dataset"] == dataset) & (results.table["pipeline"] == spec)
        ]
        table = table.merge(results.folds[["dataset", "repeat", "fold", "test_rows"]]).sort_values(
            "fold"
        )
        folds = list(zip(table["test_rows"].tolist(), table[metric].tolist(), strict=True))
    slider, bins = None, []
    if pooled.n_classes == 2:
        slider = _slider(output, decision)
        bins = _bins(output) if pooled.probabilities else []
    return Panels(spec, metric, len(pooled.labels) // output.repeats, slider, bins, folds)


def _slider(output: HeldOut, decision: tuple[float | None, str] | None) -> Slider:
    pooled, repeats = output.pooled, output.repeats
    threshold, rule = decision or (None, "")
    if threshold is None:
        target = operating.usual_target(output)
        threshold, rule = operating.threshold_for(target, pooled), operating.rule_of(target)
    order = np.argsort(-pooled.scores)
    curve = Curve.of(pooled.labels == 1, pooled.scores)
    chosen = max(1, int(np.count_nonzero(pooled.scores > threshold)))
    wanted = np.append(np.geomspace(1, len(order), STEPS).round(), chosen)
    places = np.unique(np.searchsorted(curve.alerts, wanted))
    labels = ["Lowest score alerted", "Alerts", "Precision", "Recall", "False-positive rate"]
    saved = None
    if costs := row_costs(pooled.labels, pooled.amounts, pooled.costs):
        miss, alert = costs
        saved = min(miss.sum(), alert.sum()) - miss.sum() + (miss - alert)[order].cumsum()
        labels.append("Money saved")
    steps, negatives = [], len(order) - curve.positives
    for alerts, hits in zip(
        curve.alerts[places].tolist(), curve.hits[places].tolist(), strict=True
    ):
        shares = hits / alerts, hits / curve.positives, (alerts - hits) / negatives
        step = [f"{pooled.scores[order[alerts - 1]]:.4g}", f"{math.ceil(alerts / repeats):,}"]
        step += [f"{100 * share:.3g}%" for share in shares]
        steps.append(step if saved is None else [*step, f"{saved[alerts - 1] / repeats:z,.0f}"])
    return Slider(labels, steps, int(np.searchsorted(curve.alerts[places], chosen)), rule)


def _bins(output: HeldOut) -> list[Bin]:
    scores, labels = output.pooled.scores, output.pooled.labels
    numbers, bins = np.searchsorted(BIN_EDGES[1:-1], scores, side="right"), []
    for number in np.unique(numbers).tolist():
        rows = numbers == number
        count, share = rows.sum() / output.repeats, float(labels[rows].mean())
        observed = Estimate(share, *operating.wilson(share, count))
        span = f"{100 * BIN_EDGES[number]:g}–{100 * BIN_EDGES[number + 1]:g}%"
        bins.append(Bin(span, math.ceil(count), float(scores[rows].mean()), observed))
    return bins
