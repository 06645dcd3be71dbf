"""Fits a pipeline as a run did, and makes a `Model` of it."""

import random
import warnings
from dataclasses import astuple, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax

import imbbench
from imbbench.analysis import operating
from imbbench.analysis.operating import HeldOut, Target
from imbbench.data.context import FoldContext
from imbbench.data.dataset import Dataset
from imbbench.data.forward import TimeRules
from imbbench.data.table import TableOptions, load_table
from imbbench.errors import InputError, first_line
from imbbench.metrics.costs import Costs
from imbbench.metrics.metric import Metric
from imbbench.metrics.scored import Scored
from imbbench.model.card import Card
from imbbench.model.drift import profiles
from imbbench.model.model import digest_of
from imbbench.runner.planning.request import Request
from imbbench.spec.build import Context, build_pipeline
from imbbench.spec.steps import Spec
from imbbench.store.results import Results
from imbbench.toolkit.members import class_scores

MOST_ANCHORS = 200_000


def fit_pipeline(
    spec: Spec,
    dataset: Dataset,
    request: Request,
    seed: int,
    rows: np.ndarray | slice = slice(None),
) -> Any:
    """The pipeline, fitted on these rows with their groups and times."""
    costs = Costs.parse(request.cost) if request.cost else None
    settings = Context(seed, request.scale, dataset.copies, dataset.amount, costs)
    groups, time = (None if part is None else part[rows] for part in (dataset.groups, dataset.time))
    gap = TimeRules(request.gap).spans(dataset.dated).gap if time is not None else 0.0
    states = np.random.get_state(), random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        # The run has reported these as notes.
        with warnings.catch_warnings(action="ignore"):
            labels, context = dataset.y[rows].astype(np.int64), FoldContext(groups, time, gap=gap)
            return build_pipeline(spec, settings).fit(dataset.X.iloc[rows], labels, context=context)
    except Exception as error:
        raise InputError(f"{spec.text} could not be fitted: {first_line(error)}") from error
    finally:
        np.random.set_state(states[0])
        random.setstate(states[1])


def with_schema(dataset: Dataset) -> Dataset:
    """A catalogue's set gets the schema that its features and labels would have as a table."""
    if dataset.schema:
        return dataset
    label = "label" + "_" * max(len(name) for name in dataset.X) * ("label" in dataset.X)
    labels = np.array(dataset.classes)[dataset.y] if dataset.classes else dataset.y
    positive = () if dataset.classes else ("1",)
    options = TableOptions(
        label, positive, keep=tuple(dataset.X), amount=dataset.amount, allow_synthetic=True
    )
    read = load_table(dataset.X.assign(**{label: labels}), options)
    return replace(dataset, X=read.X, schema=read.schema)


def describe(
    results: Results, spec: Spec, dataset: Dataset, target: Target | Metric | None
) -> Card:
    """The card of a pipeline that `results` hold scores of, with the threshold chosen on those."""
    output = operating.held_out(results, dataset.name, spec.text)
    folds = results.table[
        (results.table["dataset"] == dataset.name) & (results.table["pipeline"] == spec.text)
    ]
    if output is None:
        raise InputError(f"{spec.text} failed on every fold: {folds['note'].iloc[0]}")
    threshold, rule = _decision(output, spec, target)
    decided = output if threshold is None else output.above(threshold)
    expected = operating.expected(decided, dataset.classes)
    # Metrics of predictions were measured at another threshold.
    names = [n for n, m in results.metrics.items() if threshold is None or not m.thresholded]
    info, run = results.datasets[dataset.name], results.runs[-1]
    return Card(
        pipeline=spec.text,
        dataset=dataset.name,
        rows=len(dataset.y),
        split=info.split,
        schema=dataset.schema,
        features=list(dataset.X),
        positive=dataset.positive,
        classes=dataset.classes,
        threshold=threshold,
        rule=rule,
        expected={name: astuple(estimate) for name, estimate in expected.items()},
        metric=run.metric,
        cost=run.cost,
        measured=folds[names].mean().dropna().to_dict(),
        cautions=info.cautions,
        sigmoid=() if output.pooled.probabilities else _sigmoid(output.pooled),
        profiles=profiles(dataset.X),
        digest=digest_of(dataset.X),
        versions={**run.versions, "imbbench": imbbench.__version__},
    )


def anchored(card: Card, estimator: Any, dataset: Dataset, tested: np.ndarray) -> Card:
    """The card with its threshold moved, if the refit scores on another scale than the folds did.

    A model flatters the rows that it was fitted on. So where even those show more false alarms,
    or less recall, than the held-out interval allows, the threshold moves to meet the held-out
    figure on them. `tested` are the positions of the rows that the folds tested.
    """
    if card.threshold is None:
        return card
    rows = np.sort(np.random.default_rng(0).permutation(tested)[:MOST_ANCHORS])
    labels = dataset.y[rows].astype(np.int64)
    if not np.ptp(labels):
        return card
    scores = np.asarray(class_scores(estimator, dataset.X.iloc[rows]), dtype=np.float64)
    alerted = scores > card.threshold
    (fpr, _, most), (recall, least, _) = card.expected["fpr"], card.expected["recall"]
    too_many, too_few = alerted[labels == 0].mean() > most, alerted[labels == 1].mean() < least
    # Where both hold, no threshold keeps both promises.
    if too_many == too_few:
        return card
    try:
        target = Target("fpr", fpr) if too_many else Target("recall", recall)
        threshold = operating.threshold_for(target, Scored(labels, scores, labels))
    except InputError:
        return card
    way = "higher" if too_many else "lower"
    moved = f"; moved from {card.threshold:.6g}, as the refit scores {way}"
    return replace(card, threshold=threshold, rule=card.rule + moved)


def _decision(
    output: HeldOut, spec: Spec, target: Target | Metric | None
) -> tuple[float | None, str]:
    if output.pooled.n_classes > 2:
        if target:
            raise InputError("--operate-at needs two classes; name the positive one in the run")
        return None, "the likeliest class"
    if target is None and spec.model.method.role == "cost":
        return None, "where a miss would cost more than an alert"
    target = target or operating.usual_target(output)
    return operating.threshold_for(target, output.pooled), operating.rule_of(target)


def _sigmoid(scored: Scored) -> list[float]:
    """Platt's slope and intercept for decision values; of many classes, a temperature."""
    scale = float(scored.scores.std()) or 1.0
    scores, labels = scored.scores / scale, scored.labels

    def loss(line: np.ndarray) -> float:
        logits = line[0] * scores + line[1]
        if scores.ndim == 2:
            logs = log_softmax(logits, axis=1)[np.arange(len(labels)), labels]
        else:
            logs = log_expit(np.where(labels == 1, logits, -logits))
        # A weak prior keeps the slope finite where the classes separate.
        return float(0.01 * line[0] ** 2 - logs.sum())

    slope, intercept = minimize(loss, [1.0, 0.0], bounds=[(1e-6, None), (None, None)]).x
    return [float(slope) / scale, float(intercept)]
