import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.metrics import geometric_mean_score
from sklearn import metrics as sk

from imbbench import InputError
from imbbench.metrics.bootstrap import resampled
from imbbench.metrics.costs import Costs
from imbbench.metrics.fold import fold_metrics
from imbbench.metrics.metric import find_metric
from imbbench.metrics.scored import Scored
from imbbench.metrics.threshold import best_threshold
from imbbench.plugins.loading import load_registry

REGISTRY = load_registry()
REGISTRY.metric(
    "hits_less_misses", lambda y, _, p: (p == y).sum() - 2 * ((y == 1) & (p == 0)).sum()
)
REGISTRY.metric("own_auc", lambda y, scores, _: sk.roc_auc_score(y, scores))


def value(name, y, scores, predicted, **prices):
    return find_metric(name, REGISTRY)(Scored(y, scores, predicted, **prices))


def savings(y, predicted, amounts, costs):
    return value("savings", y, y, predicted, amounts=amounts, costs=costs)


# Few distinct scores, so that ties abound.
ROW = st.tuples(st.integers(0, 1), st.integers(0, 8), st.integers(0, 1))


def folds(most):
    rows = st.lists(ROW, min_size=2, max_size=most)
    return rows.filter(lambda rows: len({row[0] for row in rows}) == 2).map(np.array)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(folds(40))
@pytest.mark.filterwarnings("ignore")
def test_each_metric_equals_the_libraries(rows):
    y, scores, predicted = rows[:, 0], rows[:, 1] / 8, rows[:, 2]
    found = fold_metrics(y, scores, predicted, probabilities=True)
    del found["precision_at_k"]
    expected = {
        "average_precision": sk.average_precision_score(y, scores),
        "roc_auc": sk.roc_auc_score(y, scores),
        "brier": sk.brier_score_loss(y, scores),
        "f1": sk.f1_score(y, predicted),
        "macro_f1": sk.f1_score(y, predicted, average="macro"),
        "g_mean": geometric_mean_score(y, predicted, average="binary"),
        "mcc": sk.matthews_corrcoef(y, predicted),
        "balanced_accuracy": sk.balanced_accuracy_score(y, predicted),
        "precision": sk.precision_score(y, predicted),
        "recall": sk.recall_score(y, predicted),
        "accuracy": sk.accuracy_score(y, predicted),
    }
    assert found == pytest.approx(expected, abs=1e-12)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(folds(6))
def test_precision_at_k_is_the_mean_over_every_way_to_break_ties(rows):
    y, scores = rows[:, 0], rows[:, 1] // 4
    orders = (sorted(order, key=lambda i: -scores[i]) for order in permutations(range(len(y))))
    expected = np.mean([y[order[: y.sum()]].mean() for order in orders])
    assert fold_metrics(y, scores, y, False)["precision_at_k"] == pytest.approx(expected)


def test_a_constant_predictor_gets_the_prevalence_and_decision_values_no_brier():
    y = (np.arange(1000) < 2).astype(np.int8)
    found = fold_metrics(y, np.zeros(1000), np.zeros(1000, int), probabilities=False)
    assert found["average_precision"] == pytest.approx(0.002)
    assert math.isnan(found["brier"])


def test_savings_by_hand():
    y, amounts = np.array([1, 1, 0, 0]), np.array([100.0, 20, 5, 5])
    assert savings(y, y, amounts, None) == 0.5
    assert savings(y, np.array([1, 0, 1, 0]), amounts, None) == 0
    assert savings(y, np.array([1, 1, 1, 0]), None, Costs(5, 1)) == 0.5
    assert math.isnan(savings(y, y, 0 * amounts, None))


@pytest.mark.parametrize("text", ["5", "a:b", "0:1", "1:2:3", "inf:1"])
def test_bad_costs_are_refused(text):
    with pytest.raises(InputError, match="FN:FP"):
        Costs.parse(text)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(folds(40), st.sampled_from([0, 0.1, 0.25, 0.5, 1]), st.sampled_from([0.5, 2]))
def test_recall_at_a_rate_and_f_beta_equal_the_library(rows, rate, beta):
    y, scores, predicted = rows.T
    fpr, tpr, _ = sk.roc_curve(y, scores, drop_intermediate=False)
    assert value(f"recall_at_fpr({rate})", y, scores, predicted) == tpr[fpr <= rate].max()
    expected = sk.fbeta_score(y, predicted, beta=beta, zero_division=0)
    assert value(f"f_beta({beta})", y, scores, predicted) == pytest.approx(expected)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(folds(6), st.integers(1, 8))
def test_the_top_k_is_the_mean_over_every_way_to_break_ties(rows, k):
    y, scores = rows[:, 0], rows[:, 1] // 4
    orders = (sorted(order, key=lambda i: -scores[i]) for order in permutations(range(len(y))))
    hits = np.mean([y[order[:k]].sum() for order in orders])
    assert value(f"recall_at_k({k})", y, scores, y) == pytest.approx(hits / y.sum())
    assert value(f"precision_at_k({k})", y, scores, y) == pytest.approx(hits / min(k, len(y)))


def test_money_saved_is_savings_in_the_amounts_units():
    y, amounts = np.array([1, 1, 0, 0]), np.array([100.0, 20, 5, 5])
    # Alerting on all four costs 40; one alert and a miss of 20 cost 30.
    assert value("money_saved", y, y, np.array([1, 0, 0, 0]), amounts=amounts) == 10


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.filterwarnings("ignore")
def test_many_classes_equal_the_libraries_also_where_the_fold_lacks_one(seed):
    rng = np.random.default_rng(seed)
    y = rng.choice([0, 1, 3, 4] if seed % 2 else 5, 60)
    scores = rng.integers(1, 4, (60, 5)) + 2.0 * np.eye(5)[y] * rng.integers(2, size=(60, 1))
    scores /= scores.sum(axis=1, keepdims=True)
    predicted, present = scores.argmax(axis=1), np.unique(y)
    macro = {"labels": present, "average": "macro"}
    against_the_rest = y[:, None] == present, scores[:, present]
    found = fold_metrics(y, scores, predicted, probabilities=True)
    del found["precision_at_k"]
    assert found == pytest.approx(
        {
            "average_precision": sk.average_precision_score(*against_the_rest),
            "roc_auc": sk.roc_auc_score(*against_the_rest),
            "brier": sk.brier_score_loss(y, scores, labels=range(5)),
            "f1": sk.f1_score(y, predicted, **macro),
            "macro_f1": sk.f1_score(y, predicted, **macro),
            "precision": sk.precision_score(y, predicted, **macro),
            "recall": sk.recall_score(y, predicted, **macro),
            "g_mean": geometric_mean_score(y, predicted, labels=present),
            "mcc": sk.matthews_corrcoef(y, predicted),
            "balanced_accuracy": sk.balanced_accuracy_score(y, predicted),
            "accuracy": sk.accuracy_score(y, predicted),
        },
        abs=1e-12,
    )


@pytest.mark.parametrize(
    "name",
    ["f1", "mcc", "f_beta(2)", "savings", "recall_at_fpr(0.1)", "hits_less_misses", "own_auc"],
)
def test_no_cut_beats_the_best_threshold(name):
    rng = np.random.default_rng(1)
    y = (rng.random(200) < 0.2).astype(int)
    scores, amounts = (rng.normal(size=200) + y).round(1), rng.uniform(0, 90, 200)
    metric = find_metric(name, REGISTRY)

    def at(cut):
        alerts = (scores > cut).astype(int)
        return metric(Scored(y, alerts.astype(float), alerts, amounts=amounts))

    best = max(at(cut - 0.01) for cut in np.unique(scores))
    assert at(best_threshold(metric, y, scores, amounts)) == pytest.approx(best)


def test_a_bootstrap_has_the_binomial_spread_and_draws_groups_whole():
    y = np.arange(400) % 2
    scored = Scored(y, y.astype(float), np.where(np.arange(400) < 100, 1 - y, y))
    accuracy = [find_metric("accuracy", REGISTRY)]
    for groups, units in ((None, 400), (np.arange(400) // 10, 40)):
        spread = resampled([scored], accuracy, groups, seed=0).std()
        assert spread == pytest.approx(math.sqrt(0.75 * 0.25 / units), rel=0.1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("recall_at_fpr", "missing a required argument: 'rate'"),
        ("recall_at_fpr(2)", "from 0 to 1"),
        ("recall_at_k(0.5)", "whole number"),
        ("f1(2)", "too many"),
        ("f_beta(open('x'))", "malformed"),
        ("recal", "did you mean recall"),
    ],
)
def test_a_bad_metric_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        find_metric(text, REGISTRY)
