"""A run against what is in use: a baseline, a held-out file, and objects in memory."""

import gc
import inspect
import tempfile
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import imbbench
from imbbench.catalogue.suite import RUN_KEYS
from imbbench.cli.run import run as command
from imbbench.data.table import TableOptions
from imbbench.runner.planning.request import Request
from running import run, untimed


def loans(rows, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["debt", "income", "age"])
    frame["region"] = rng.choice(["north", "south", "east"], rows)
    risk = frame["debt"] - frame["income"] + rng.normal(size=rows)
    # A credit score, which is high for good customers, and knows half of the story.
    return frame.assign(rating=(600 - 50 * frame["debt"]).round(), label=(risk > 2).astype(int))


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    loans(900, 0).to_csv(folder / "past.csv", index=False)
    loans(500, 1).iloc[:, ::-1].to_csv(folder / "next.csv", index=False)
    results = run(
        folder / "out",
        data=folder / "past.csv",
        test=folder / "next.csv",
        baseline_column="rating",
        pipelines=["logistic_regression", "knn"],
        sweeps="knn.n_neighbors=1,3",
        metric="recall_at_fpr(rate=0.05)",
    )
    return folder, results


def test_a_baseline_column_is_ranked_the_right_way_up_and_is_no_feature(desk):
    _, results = desk
    assert results.datasets["past"].features == 4
    assert results.runs[0].baseline == 'column("rating")'
    frame, scores = loans(900, 0), results.scores("past", 'column("rating")')
    for row in results.table[results.table["pipeline"] == 'column("rating")'].itertuples():
        tested = frame.iloc[scores.loc[scores["fold"] == row.fold, "row"]]
        assert row.roc_auc == pytest.approx(sk.roc_auc_score(tested["label"], -tested["rating"]))
        assert "reversed" in row.note


def test_only_the_winner_and_the_baseline_meet_the_test_file(desk):
    folder, results = desk
    found = {(s.pipeline, s.against): s for s in results.held_out if s.metric == "roc_auc"}
    model, column = "logistic_regression", 'column("rating")'
    assert set(found) == {(model, ""), (column, ""), (model, column)}
    past, later = loans(900, 0).drop(columns="rating"), loans(500, 1)
    fitted = imbbench.pipeline(model).fit(past.drop(columns="label"), past["label"])
    own = sk.roc_auc_score(later["label"], fitted.predict_proba(later)[:, 1])
    theirs = sk.roc_auc_score(later["label"], -later["rating"])
    assert [score.value for score in found.values()] == pytest.approx([own, theirs, own - theirs])
    assert 0 < found[model, column].low < own - theirs < found[model, column].high
    assert imbbench.load(folder / "out").held_out == results.held_out
    assert results.cautions == []


def test_a_sweep_makes_pipelines_and_the_analysts_measures_come_unasked(desk):
    _, results = desk
    assert results.pipelines["knn(n_neighbors=3)"].swept == (("knn.n_neighbors", "3"),)
    assert "knn" not in results.pipelines
    names = ["recall_at_fpr(0.05)", "recall_at_fpr(0.01)", "precision_at_k(100)", "f_beta(2)"]
    assert results.table[names].notna().all(axis=None)


def test_the_written_config_repeats_the_run_from_any_folder(desk, tmp_path, monkeypatch):
    folder, results = desk
    monkeypatch.chdir(tmp_path)
    again = imbbench.run(config=folder / "out" / "run-1.toml", jobs=1, site=False, quiet=True)
    pd.testing.assert_frame_equal(untimed(again), untimed(results))
    assert again.held_out == results.held_out


def test_objects_in_memory_run_and_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    frame = loans(400, 2)
    X, y = frame[["debt", "income"]].to_numpy(), frame["label"].to_numpy()
    results = imbbench.run(
        X=X,
        y=y,
        pipelines={"prod": DecisionTreeClassifier(max_depth=1), "new": LogisticRegression()},
        baseline="prod",
        test=(X[:200], y[:200]),
        metric=sk.jaccard_score,
        repeats=1,
        jobs=1,
        quiet=True,
    )
    scores = results.scores("table", "new").query("fold == 0")
    row = results.table.query("pipeline == 'new' and fold == 0").iloc[0]
    assert row["jaccard_score"] == sk.jaccard_score(scores["label"], scores["prediction"])
    assert "200 of the test file's 200 rows are copies" in repr(results)
    assert "<table" in results._repr_html_()
    del results
    gc.collect()
    assert list(tmp_path.iterdir()) == []


def test_a_live_estimator_is_refitted_when_its_parameters_change(tmp_path):
    weak, strong = (
        run(tmp_path, pipelines={"mine": LogisticRegression(C=C)}).table["brier"].mean()
        for C in (1e-6, 1.0)
    )
    assert strong < weak - 0.01


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sweeps": "knn=3"}, "takes the form"),
        ({"sweeps": "svm.C=1,2"}, "unknown step 'svm'"),
        ({"sweeps": "knn.neighbors=1,2"}, "did you mean n_neighbors"),
        ({"test": "next.csv"}, "one table of your own"),
        ({"gap": "7d"}, "--time"),
        ({"metric": "money_saved"}, "needs an amount column"),
        ({"X": [[1], [2]]}, "both X and y"),
    ],
)
def test_a_request_that_cannot_work_is_refused_with_its_cause(tmp_path, options, message):
    with pytest.raises(imbbench.InputError, match=message):
        run(tmp_path, pipelines="knn", **options)
    assert list(tmp_path.iterdir()) == []


def test_flags_keywords_and_config_keys_name_the_same_options():
    options = {f.name for kind in (Request, TableOptions) for f in fields(kind)} - {"table"}
    assert set(RUN_KEYS) == options
    keywords = set(inspect.signature(imbbench.run, annotation_format=3).parameters)
    assert keywords == options | {"source", "config", "X", "y", "site", "quiet"}
    flags = set(inspect.signature(command).parameters)
    assert flags == options - {"header"} | {"config", "no_header", "dry_run"}
