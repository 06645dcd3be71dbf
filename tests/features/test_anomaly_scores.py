import sys

import numpy as np
import pytest
import skops.io
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from imbbench import Adaptation
from imbbench.toolkit import FoldContext
from imbbench_methods.features.anomaly import AnomalyScores
from imbbench_methods.features.detectors import PCADetector
from imbbench_methods.features.greedy import GreedyAnomalyScores
from model_inputs import keel_fold


def ring():
    """Positives lie far out in every direction, which a linear model cannot tell unaided."""
    X = np.random.default_rng(0).normal(size=(400, 3))
    return X, (np.linalg.norm(X, axis=1) > 2.5).astype(int)


def test_four_standardised_scores_follow_the_original_columns():
    X, _ = ring()
    step = AnomalyScores(random_state=0)
    result = step.fit_transform(X)
    np.testing.assert_array_equal(result[:, :3], X)
    np.testing.assert_allclose(result[:, 3:].std(axis=0), 1)
    assert list(step.get_feature_names_out()[3:]) == [
        f"{name}_score" for name in ("pca", "lof", "hbos", "mcd")
    ]


def test_scores_do_not_depend_on_units_or_constant_columns():
    X, _ = ring()
    plain = AnomalyScores(random_state=0).fit_transform(X)
    changed = AnomalyScores(random_state=0).fit_transform(np.c_[X * [1000, 1, 0.01], [1e16] * 400])
    np.testing.assert_allclose(changed[:, -4:], plain[:, -4:], atol=1e-6)


@pytest.mark.parametrize("step", [AnomalyScores, GreedyAnomalyScores])
def test_one_hot_blocks_stay_last(step):
    X, y = ring()
    X = np.c_[X, np.eye(3)[np.arange(400) % 3]]
    result = step(random_state=0).fit_transform(X, y, FoldContext(categories=(range(3, 6),)))
    assert result.shape[1] > 6
    np.testing.assert_array_equal(result[:, -3:], X[:, -3:])


@pytest.mark.parametrize("step", [AnomalyScores, GreedyAnomalyScores])
def test_a_test_rows_features_ignore_the_other_test_rows(step):
    X, y, test, _ = keel_fold("yeast4")
    fitted = step(random_state=0).fit(X, y)
    together = fitted.transform(np.vstack([test, test * 50]))
    np.testing.assert_allclose(fitted.transform(test[:1]), together[:1], atol=1e-6)
    saved = skops.io.dumps(fitted)
    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    np.testing.assert_array_equal(loaded.transform(test), fitted.transform(test))


def test_without_pyod_its_detectors_name_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyod", None)
    with pytest.raises(ValueError, match="pip install pyod"):
        AnomalyScores(["pca", "iforest"]).check_spec()


def test_pyod_detectors_go_by_name_or_object_and_get_the_seed():
    IForest = pytest.importorskip("pyod.models.iforest").IForest
    X, y = ring()
    named, given = (
        AnomalyScores([detector], random_state=0).fit_transform(X)[:, -1]
        for detector in ("iforest", IForest())
    )
    np.testing.assert_array_equal(named, given)
    assert named[y == 1].mean() > 1


def test_a_failing_detector_is_left_out_unless_it_is_the_only_one():
    KNN = pytest.importorskip("pyod.models.knn").KNN
    X, _ = ring()
    with pytest.warns(Adaptation, match="knn detector failed"):
        assert AnomalyScores(["pca", KNN(n_neighbors=999)]).fit_transform(X).shape == (400, 4)
    with pytest.raises(ValueError, match="knn detector failed"):
        AnomalyScores([KNN(n_neighbors=999)]).fit(X)


def test_greedy_choice_tries_few_subsets_and_only_climbs(monkeypatch):
    fits, detector_rows = [], []

    class Counting(LogisticRegression):
        def fit(self, X, y):
            fits.append(X.shape[1])
            return super().fit(X, y)

    def fit(self, X, original=PCADetector.fit):
        if type(self) is PCADetector:
            detector_rows.append(len(X))
        return original(self, X)

    monkeypatch.setattr(PCADetector, "fit", fit)
    X, y = ring()
    step = GreedyAnomalyScores(Counting(), random_state=0).fit(X, y)
    assert len(fits) <= 11 * 3
    assert np.diff(step.path_).min() > 1e-4
    assert step.path_[0] < 0.5 < 0.9 < step.path_[-1]
    assert step.transform(X).shape == (400, 3 + len(step.selected_))
    assert len(detector_rows) == 4
    assert sum(detector_rows) == 400 + 2 * 400


def test_scores_that_add_nothing_are_not_chosen():
    X, y, test, _ = keel_fold("iris0")
    np.testing.assert_array_equal(
        GreedyAnomalyScores(random_state=0).fit(X, y).transform(test), test
    )


def test_original_columns_can_be_chosen_too():
    X, _ = ring()
    step = GreedyAnomalyScores(select_original=True, random_state=0).fit(X, X[:, 1] > 1)
    np.testing.assert_array_equal(step.transform(X), X[:, [1]])


@pytest.mark.filterwarnings("ignore:2 inner folds")
def test_two_minority_rows_keep_all_scores():
    X, _ = ring()
    with pytest.warns(Adaptation, match="all anomaly scores are kept"):
        assert GreedyAnomalyScores().fit_transform(X, np.arange(400) < 2).shape == (400, 7)


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([AnomalyScores(), GreedyAnomalyScores(detectors=["pca", "hbos"])])
def test_estimator_checks(estimator, check):
    check(estimator)
