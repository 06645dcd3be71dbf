"""Inputs that users of other tools report as crashes or silent faults."""

import numpy as np
import pandas as pd

from running import run


def blobs(majority, minority, gap, labels=(0, 1)):
    rng = np.random.default_rng(1)
    y = np.repeat([0, 1], [majority, minority])
    X = pd.DataFrame(rng.normal(size=(len(y), 3)) + gap * y[:, None], columns=list("abc"))
    return X.assign(label=np.array(labels)[y])


def test_smote_shrinks_k_and_says_so_in_inner_folds_too(tmp_path):
    pipelines = ["smote+knn", "tuned_threshold(smote+knn)"]
    table = run(tmp_path, data=blobs(50, 5, 1), pipelines=pipelines).table
    assert list(table["status"]) == ["ok"] * 10
    assert table["note"].str.contains("neighbo").all()


def test_adasyn_with_nothing_to_make_is_ok_with_a_note(tmp_path):
    tables = [blobs(52, 50, 1), blobs(100, 20, 50)]
    table = run(tmp_path, data=tables, pipelines=["adasyn+knn", "knn"]).table
    sampled, plain = (rows for _, rows in table.groupby("pipeline"))
    assert list(sampled["status"]) == ["ok"] * 10
    assert (sampled["note"] != "").all()
    assert list(sampled["brier"]) == list(plain["brier"])


def test_a_sampler_that_cannot_work_fails_alone_with_its_reason(tmp_path):
    cleaning = 'imblearn.under_sampling.EditedNearestNeighbours(sampling_strategy="all")'
    samplers = ["none", "imblearn.over_sampling.KMeansSMOTE", cleaning]
    table = run(tmp_path, data=blobs(200, 8, 0), samplers=samplers, classifiers="knn").table
    by_pipeline = table.groupby("pipeline")
    assert list(by_pipeline["status"].agg("".join)) == ["failed" * 5, "failed" * 5, "ok" * 5]
    kmeans, enn, _ = by_pipeline["note"].first()
    assert "No clusters found" in kmeans
    assert "left no minority rows" in enn


def test_gaps_and_unseen_categories_are_handled_inside_the_fold(tmp_path):
    gappy = blobs(80, 20, 2).assign(colour=["red", "blue"] * 49 + ["green", None])
    gappy.loc[::7, "a"] = np.nan
    words = gappy.assign(a=["x", "y", "z", "w"] * 25).drop(columns=["b", "c"])
    options = {"target": "label", "samplers": "smote,smote_nc", "classifiers": "knn"}
    assert list(run(tmp_path, data=[gappy, words], **options).table["status"]) == ["ok"] * 20


def test_three_positives_give_three_folds_and_a_reason(tmp_path, capsys):
    results = run(tmp_path, data=blobs(60, 3, 2), pipelines="knn", quiet=False)
    assert list(results.scores("table", "knn").groupby("fold")["label"].sum()) == [1, 1, 1]
    assert "3 folds" in capsys.readouterr().err


def test_any_two_labels_give_the_same_scores(tmp_path):
    tables = [blobs(80, 20, 1, labels) for labels in ((0, 1), ("yes", "no"), (1, -1), (2, 4))]
    table = run(tmp_path, data=tables, pipelines="xgboost").table
    assert list(table["status"]) == ["ok"] * 20
    assert list(table.groupby("fold")["brier"].nunique()) == [1] * 5


def test_wrappers_that_price_mistakes_follow_the_costs_and_are_refitted_for_others(tmp_path):
    pipelines = ["min_risk(naive_bayes)", "tuned_threshold(naive_bayes, scoring='savings')"]
    options = {"data": blobs(160, 40, 1), "pipelines": pipelines, "folds": 2}
    eager, wary = (
        run(tmp_path, **options, cost=cost).table.groupby("pipeline")["recall"].mean()
        for cost in ("30:1", "1:5")
    )
    assert (eager > wary + 0.3).all()


def test_sampling_before_inner_folds_runs_as_written_with_a_note(tmp_path):
    spec = "smote+stacking([knn, naive_bayes])"
    results = run(tmp_path, pipelines=spec, folds=2)
    assert results.table["note"].str.contains("before its inner folds").all()
    assert results.pipelines[spec].sampler == "smote (before the inner folds)"
