"""A run's numbers are what a careful user would get by hand."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import TomekLinks
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

import imbbench
from imbbench_suites import keel
from running import PLUGINS, lines, run, untimed

SPIES = PLUGINS / "spies.py"
BY_HAND = {
    "logistic_regression": lambda seed: [LogisticRegression(max_iter=1000)],
    "tomek+naive_bayes": lambda seed: [TomekLinks(), GaussianNB()],
    "smote+knn": lambda seed: [SMOTE(random_state=seed), KNeighborsClassifier()],
    "smote+svm": lambda seed: [SMOTE(random_state=seed), SVC()],
    "decision_tree": lambda seed: [DecisionTreeClassifier(random_state=seed)],
    "smote+xgboost": lambda seed: [SMOTE(random_state=seed), XGBClassifier(random_state=seed)],
}
NESTED = ["pca+smote_enn+random_forest", "tuned_threshold(smote+knn)", "smote_nc+knn", "stacking"]
# One has a categorical column, and the other missing values.
DATASETS = ["abalone9-18", "cleveland-0_vs_4"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run(tmp_path_factory.mktemp("out"), datasets=DATASETS, pipelines=[*BY_HAND, *NESTED])


def folds(results, name, spec):
    data = keel.load(name)
    rows = results.table.query("dataset == @name and pipeline == @spec")
    assert list(rows["status"]) == ["ok"] * 5
    stored = results.scores(name, spec)
    assert sorted(stored["row"]) == list(range(len(data.y)))
    for row in rows.itertuples():
        test = stored[stored["fold"] == row.fold]
        train = np.setdiff1d(np.arange(len(data.y)), test["row"])
        assert list(test["label"]) == list(data.y[test["row"]])
        yield row, test, data.X.iloc[train], data.y[train], data.X.iloc[test["row"]]


def assert_reproduces(pipeline, test, X_test):
    if hasattr(pipeline, "predict_proba"):
        scores = pipeline.predict_proba(X_test)[:, 1]
    else:
        scores = pipeline.decision_function(X_test)
    np.testing.assert_allclose(test["score"], scores, rtol=0, atol=1e-9)
    np.testing.assert_array_equal(test["prediction"], pipeline.predict(X_test))


@pytest.mark.parametrize("name", DATASETS)
@pytest.mark.parametrize("spec", BY_HAND)
def test_stored_scores_equal_a_hand_built_pipeline(results, name, spec):
    for row, test, X, y, X_test in folds(results, name, spec):
        numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
        coding = make_column_transformer(
            (numbers, list(X.select_dtypes("number"))),
            (OneHotEncoder(sparse_output=False), list(X.select_dtypes("category"))),
        )
        assert_reproduces(make_pipeline(coding, *BY_HAND[spec](row.seed)).fit(X, y), test, X_test)
        expected = average_precision_score(test["label"], test["score"])
        assert row.average_precision == pytest.approx(expected, abs=1e-12)
        assert row.f1 == pytest.approx(f1_score(test["label"], test["prediction"]), abs=1e-12)


@pytest.mark.parametrize("spec", NESTED)
def test_the_public_pipeline_gives_the_run_s_scores(results, spec):
    for row, test, X, y, X_test in folds(results, DATASETS[0], spec):
        assert_reproduces(imbbench.pipeline(spec, seed=row.seed).fit(X, y), test, X_test)


@pytest.fixture
def spy_log(tmp_path, monkeypatch):
    monkeypatch.setenv("SPY_LOG", str(tmp_path / "log"))
    return lambda: [json.loads(line) for line in lines(tmp_path / "log")]


def marked_table(rows=120):
    """Its first column tells which row is which."""
    rng = np.random.default_rng(0)
    y = (np.arange(rows) % 6 == 0).astype(int)
    return pd.DataFrame({"mark": rng.normal(size=rows), "x": rng.normal(size=rows) + y, "y": y})


def test_no_test_row_reaches_any_fit(tmp_path, spy_log):
    table = marked_table()
    results = run(
        tmp_path,
        data=table,
        target="y",
        scale="none",
        plugins=SPIES,
        features="spy_features",
        samplers="spy_sampler",
        classifiers="spy,tuned_threshold(spy),calibrated(spy),stacking([spy, knn])",
    )
    assert set(results.table["status"]) == {"ok"}
    scores = results.scores("table", "spy_features+spy_sampler+spy")
    seeds = results.table.groupby("fold")["seed"].first()
    held_out = {seeds[fold]: set(table["mark"][f["row"]]) for fold, f in scores.groupby("fold")}
    fits = spy_log()
    assert {fit["who"] for fit in fits} == {"features", "sampler", "model"}
    for fit in fits:
        assert set(fit["first"]) <= set(table["mark"]) - held_out[fit["seed"]]


def test_scaling_learns_from_the_training_rows_alone(tmp_path, spy_log):
    run(tmp_path, data=marked_table(), target="y", plugins=SPIES, pipelines="spy")
    assert [np.mean(fit["first"]) for fit in spy_log()] == pytest.approx([0] * 5, abs=1e-12)


def test_inner_folds_keep_groups_whole(tmp_path, spy_log):
    table = marked_table().assign(patient=np.arange(120) // 4)
    options = {"data": table, "target": "y", "group": "patient", "scale": "none"}
    run(tmp_path, **options, plugins=SPIES, pipelines="tuned_threshold(spy)")
    sizes = [table[table["mark"].isin(fit["first"])].value_counts("patient") for fit in spy_log()]
    assert len(sizes) == 5 * 6
    assert all(set(size) == {4} for size in sizes)


def test_shuffled_labels_cannot_be_predicted(tmp_path):
    data = keel.load("yeast3")
    rng = np.random.default_rng(0)
    tables = [data.X.assign(label=rng.permutation(data.y)) for _ in range(6)]
    results = run(tmp_path, data=tables, target="label", pipelines="smote+random_forest")
    # One shuffle has a standard error of about 0.03; sampling before the split would give 0.95.
    assert results.table["roc_auc"].mean() == pytest.approx(0.5, abs=0.04)


def test_shared_work_is_done_once_a_fold(tmp_path, spy_log):
    run(
        tmp_path,
        plugins=SPIES,
        jobs=2,
        features="spy_features",
        samplers="none,spy_sampler",
        classifiers="spy,spy(tag=1),knn",
    )
    # The sampler returns the very same rows, so each model is fitted once for two pipelines.
    assert Counter(fit["who"] for fit in spy_log()) == {"features": 5, "sampler": 5, "model": 10}


def test_workers_order_and_company_change_no_score(tmp_path):
    options = {"datasets": ["glass4", "ecoli3"], "plugins": SPIES}
    samplers, models = ["smote", "unseeded", "random_under"], ["random_forest", "decision_tree"]
    first = run(tmp_path / "a", **options, samplers=samplers, classifiers=models)
    options["datasets"].reverse()
    second = run(tmp_path / "b", **options, samplers=samplers[::-1], classifiers=models, jobs=2)
    pd.testing.assert_frame_equal(untimed(first), untimed(second), check_exact=True)
    alone = run(tmp_path / "c", **options, pipelines="unseeded+decision_tree")
    pd.testing.assert_frame_equal(untimed(alone), untimed(first).loc[untimed(alone).index])


def test_each_worker_has_one_thread(tmp_path, spy_log, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    run(tmp_path, plugins=SPIES, pipelines="threads", folds=2)
    assert {n for fit in spy_log() if fit["who"] == "threads" for n in fit["counts"]} == {1}
