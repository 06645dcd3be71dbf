import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn.metrics import geometric_mean_score
from sklearn import metrics as sk

from imbbench import InputError
from imbbench.metrics.fold import fold_metrics

# Few distinct scores, so that ties abound.
ROW = st.tuples(st.integers(0, 1), st.integers(0, 8), st.integers(0, 1))


def folds(most):
    rows = st.lists(ROW, min_size=2, max_size=most)
    return rows.filter(lambda rows: len({row[0] for row in rows}) == 2).map(np.array)


@settings(derandomize=True, deadline=None, max_examples=120)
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
