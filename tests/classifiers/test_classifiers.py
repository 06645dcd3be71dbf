import pickle
import sys
from functools import partial

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks
from xgboost import XGBClassifier

import imbbench
from imbbench import Adaptation
from imbbench_methods.classifiers.adapted import KNN, SVM, NaiveBayes
from imbbench_methods.classifiers.lgbm import LightGBM
from imbbench_methods.classifiers.xgb import XGBoost
from model_inputs import keel_fold

NAMES = ["haberman", "yeast3", "flare-F", "abalone9-18", "vehicle1"]
XGBOOST_SETTINGS = {"max_depth": 3, "subsample": 0.7, "scale_pos_weight": 4, "random_state": 3}


def scores(model, X):
    return model.decision_function(X) if isinstance(model, SVC) else model.predict_proba(X)[:, 1]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("ours", "theirs", "settings"),
    [
        (KNN, KNeighborsClassifier, {}),
        (KNN, KNeighborsClassifier, {"n_neighbors": 4}),
        (KNN, KNeighborsClassifier, {"weights": "distance"}),
        (SVM, SVC, {"class_weight": "balanced"}),
        (NaiveBayes, GaussianNB, {}),
        (XGBoost, XGBClassifier, {}),
        (XGBoost, XGBClassifier, XGBOOST_SETTINGS),
        (LightGBM, partial(LGBMClassifier, n_jobs=1, verbose=-1), {}),
    ],
)
def test_scores_and_labels_equal_the_librarys(name, ours, theirs, settings):
    X, y, test, _ = keel_fold(name)
    ours, theirs = ours(**settings).fit(X, y), theirs(**settings).fit(X, y)
    np.testing.assert_array_equal(scores(ours, test), scores(theirs, test))
    for _ in ("with the scores just made", "without"):
        np.testing.assert_array_equal(ours.predict(test), theirs.predict(test))


@pytest.mark.parametrize(("rate", "k"), [(0.01, 5), (0.5, 4), (0.97, 1)])
def test_knn_equals_the_librarys_on_a_long_table(rate, k):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(21_000, 8))
    risk = X[:, 0] + rng.normal(size=len(X))
    y = np.where(risk > np.quantile(risk, 1 - rate), "yes", "no")
    ours, theirs = (m(k).fit(X[:20_000], y[:20_000]) for m in (KNN, KNeighborsClassifier))
    np.testing.assert_array_equal(ours.predict_proba(X[20_000:]), theirs.predict_proba(X[20_000:]))
    np.testing.assert_array_equal(ours.predict(X[20_000:]), theirs.predict(X[20_000:]))


def test_cart_is_decision_tree_where_no_splits_tie():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3_000, 5))
    y = (X.sum(axis=1) + rng.normal(size=len(X)) > 2).astype(int)
    ours, theirs = (
        scores(imbbench.pipeline(f"{name}(max_depth=3)").fit(X[:2_000], y[:2_000]), X[2_000:])
        for name in ("cart", "decision_tree")
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-12)


@pytest.mark.parametrize("rows", [2_000, 40_000])
def test_weighted_xgboost_equals_the_librarys_on_small_and_large_tables(rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 30))
    y = (X[:, 0] + rng.normal(size=rows) > 2).astype(int)
    ours, theirs = (
        scores(model(n_estimators=5).fit(X, y, sample_weight=1 + 9 * y), X)
        for model in (XGBoost, XGBClassifier)
    )
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("labels", [(-1, 1), ("ok", "fraud"), (4, 2)])
def test_xgboost_takes_any_two_labels(labels):
    X, y, test, _ = keel_fold("haberman")
    plain, named = XGBoost().fit(X, y), XGBoost().fit(X, np.array(labels)[y])
    named = pickle.loads(pickle.dumps(named))
    column = list(named.classes_).index(labels[1])
    np.testing.assert_array_equal(named.predict_proba(test)[:, column], scores(plain, test))
    np.testing.assert_array_equal(named.predict(test), np.array(labels)[plain.predict(test)])


@pytest.mark.parametrize(
    ("ours", "theirs"), [(XGBoost, XGBClassifier), (LightGBM, partial(LGBMClassifier, verbose=-1))]
)
def test_boosters_equal_the_librarys_on_three_classes(ours, theirs):
    X, y = load_wine(return_X_y=True)
    names = np.array(["a", "b", "c"])
    ours, theirs = ours(20).fit(X[::2], names[y[::2]]), theirs(n_estimators=20).fit(X[::2], y[::2])
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-12)
    np.testing.assert_array_equal(ours.predict(X), names[theirs.predict(X)])


def test_catboost_equals_the_librarys_and_leaves_no_trace(tmp_path, monkeypatch, capfd):
    catboost = pytest.importorskip("catboost")
    monkeypatch.chdir(tmp_path)
    X, y, test, _ = keel_fold("haberman")
    ours = imbbench.pipeline("catboost(30)", seed=3)[-1].fit(X, y).predict_proba(test)
    assert not list(tmp_path.iterdir())
    assert capfd.readouterr() == ("", "")
    assert X.flags.writeable and test.flags.writeable
    theirs = catboost.CatBoostClassifier(30, random_seed=3, thread_count=1).fit(X.copy(), y)
    np.testing.assert_array_equal(ours, theirs.predict_proba(test.copy()))


def test_without_catboost_the_error_names_the_extra_and_the_python(monkeypatch):
    monkeypatch.setitem(sys.modules, "catboost", None)
    with pytest.raises(imbbench.InputError, match=r"\.\[catboost\].*Python 3\.14"):
        imbbench.pipeline("catboost")


def test_xgboost_refuses_a_bad_setting_before_any_data():
    XGBoost(max_depth=3).check_spec()
    with pytest.raises(ValueError, match="max_depth"):
        XGBoost(max_depth=-3).check_spec()


@pytest.mark.parametrize("model", [KNN, SVM])
def test_labels_never_come_from_stale_scores(model):
    X, y, test, _ = keel_fold("vehicle1")
    fitted = model().fit(X, y)
    expected = fitted.predict(test)

    rows = test[::-1].copy()
    scores(fitted, rows)
    rows[:] = test
    np.testing.assert_array_equal(fitted.predict(rows), expected)

    scores(fitted, test)[:] = 0
    np.testing.assert_array_equal(fitted.predict(test), expected)

    scores(fitted, test)
    assert np.mean(fitted.fit(X, 1 - y).predict(test) == expected) < 0.05


def test_knn_with_fewer_rows_than_neighbours_lets_all_vote():
    X = np.arange(4.0)[:, None]
    with pytest.warns(Adaptation, match="from 5 to the 4 rows"):
        model = KNN().fit(X, [0, 0, 0, 1])
    assert scores(model, X).tolist() == [0.25] * 4
    assert model.n_neighbors == 5


def test_naive_bayes_on_constant_columns_gives_the_priors():
    with pytest.warns(Adaptation, match="constant"):
        model = NaiveBayes().fit(np.zeros((10, 2)), [1] + [0] * 9)
    np.testing.assert_allclose(scores(model, np.zeros((2, 2))), 0.1)


def known_failures(estimator):
    if isinstance(estimator, SVM):
        reason = "as for SVC, gamma='scale' ignores the weights"
        return {
            f"check_sample_weight_equivalence_on_{kind}_data": reason
            for kind in ("dense", "sparse")
        }
    if isinstance(estimator, XGBoost):
        reason = "as for XGBClassifier, three classes' gradients differ in float32's last digit"
        return {"check_sample_weight_equivalence_on_dense_data": reason}
    return {}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [KNN(), SVM(), NaiveBayes(), XGBoost(10), LightGBM(10)], expected_failed_checks=known_failures
)
def test_estimator_checks(estimator, check):
    check(estimator)
