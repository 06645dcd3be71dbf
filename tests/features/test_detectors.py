import numpy as np
import pytest
from sklearn.covariance import EmpiricalCovariance, MinCovDet

from imbbench_methods.features import detectors
from imbbench_methods.features.detectors import HBOSDetector, LOFDetector, MCDDetector, PCADetector


def gaussian(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def test_pca_scores_mirror_outliers_of_a_thin_cloud_alike():
    cloud = gaussian(250, 2) * [1, 0.05] @ [[1, 1], [1, -1]]
    cloud = np.vstack([cloud, -cloud])
    detector = PCADetector().fit(cloud)
    outliers = np.array([[0.5, -0.5], [-0.5, 0.5]])
    scores = detector.decision_function(outliers)
    assert scores[0] == pytest.approx(scores[1])
    assert scores.min() > detector.decision_scores_.max()
    mahalanobis = EmpiricalCovariance().fit(cloud).mahalanobis(outliers)
    np.testing.assert_allclose(np.expm1(scores), mahalanobis * 499 / 500)


def test_pca_ignores_a_nearly_duplicate_column():
    X = gaussian(200, 2)
    detector = PCADetector().fit(np.c_[X, X[:, 0] + 1e-7 * gaussian(200, 1, seed=1)[:, 0]])
    scores = detector.decision_function(np.c_[X, X[:, 0] + 1e-3])
    np.testing.assert_allclose(scores, PCADetector().fit(X).decision_scores_, atol=1e-3)


@pytest.mark.parametrize("unit", [1, 1000, 0.1, 1 / 3])
def test_hbos_scores_the_commonest_value_lowest_when_it_lies_on_a_bin_edge(unit):
    X = np.repeat([0.0, 5, 10], [10, 80, 10])[:, None] * unit
    scores = HBOSDetector().fit(X).decision_function(np.array([[0], [5], [10], [3], [99]]) * unit)
    np.testing.assert_allclose(scores, np.log([81 / 11, 1, 81 / 11, 81, 81]))


def test_lof_equals_pyods_on_training_and_new_rows():
    LOF = pytest.importorskip("pyod.models.lof").LOF
    X, new = gaussian(200, 3), gaussian(50, 3, seed=1)
    ours, theirs = LOFDetector().fit(X), LOF().fit(X)
    np.testing.assert_allclose(np.expm1(ours.decision_scores_), theirs.decision_scores_)
    np.testing.assert_allclose(np.expm1(ours.decision_function(new)), theirs.decision_function(new))


@pytest.mark.parametrize("decimals", [0, 9])
@pytest.mark.parametrize("columns", [8, 20])
def test_lof_scores_a_long_table_as_a_short_one_even_where_distances_tie(
    columns, decimals, monkeypatch
):
    X, new = (gaussian(700, columns, seed).round(decimals) for seed in (0, 1))
    detector = LOFDetector().fit(X)
    expected = detector.decision_function(new)
    monkeypatch.setattr(detectors, "_MANY_PAIRS", 1)
    np.testing.assert_allclose(detector.decision_function(new), expected, rtol=1e-9)


@pytest.mark.parametrize("detector", [LOFDetector, MCDDetector])
def test_copies_change_no_score(detector):
    X = gaussian(100, 3)
    copied = detector(random_state=0).fit(np.vstack([X, np.tile(X[0], (150, 1))]))
    np.testing.assert_allclose(
        copied.decision_scores_[:100], detector(random_state=0).fit(X).decision_scores_
    )


def test_lof_learns_from_a_sample_and_scores_every_row():
    X = np.vstack([gaussian(1000, 2), [[9, 9]]])
    detector = LOFDetector(max_samples=200, random_state=0).fit(X)
    assert detector.lof_.n_samples_fit_ == 200
    assert detector.decision_scores_.argmax() == 1000


@pytest.mark.parametrize(("rows", "columns"), [(300, 3), (2500, 8)])
def test_mcd_agrees_with_scikit_learn_and_unmasks_a_cluster(rows, columns):
    X = gaussian(rows, columns)
    X[: rows // 5] += 6
    X = X @ gaussian(columns, columns, seed=1)
    ours = MCDDetector(random_state=0).fit(X).decision_scores_
    theirs = np.log1p(MinCovDet(random_state=0).fit(X).mahalanobis(X))
    np.testing.assert_allclose(ours, theirs, atol=0.1)
    assert ours[: rows // 5].min() > ours[rows // 5 :].max()


def test_mcd_sees_rows_that_leave_the_plane_of_most_others():
    X = np.c_[gaussian(200, 2), np.arange(200) < 10]
    scores = MCDDetector(random_state=0).fit(X).decision_scores_
    assert scores[:10].min() > scores[10:].max()
