"""From results to a saved model, and from that to scores for a new file."""

import io
import json
import pickle
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.inspection import permutation_importance
from sklearn.preprocessing import FunctionTransformer

import imbbench
from imbbench.api.model import OtherVersions
from running import PLUGINS, command, run


def payments(rows, seed):
    rng = np.random.default_rng(seed)
    amount, shop = rng.lognormal(3, 1, rows).round(2), rng.choice(["NA", "EU", "007", "7"], rows)
    risk = np.log(amount) + 1.5 * (shop == "007") + rng.normal(0, 0.7, rows)
    return pd.DataFrame(
        {
            "id": [f"{seed:02}{row:05}" for row in range(rows)],
            "amount": [f"{value} EUR" for value in amount],
            "shop": shop,
            "noise": rng.normal(size=rows).round(3),
            "label": np.where(risk > 5, "fraud", "fine"),
        }
    )


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    payments(3000, 0).to_csv(folder / "past.csv", index=False)
    payments(6000, 1).to_csv(folder / "next.csv", index=False)
    pipelines = ["constant", "logistic_regression", "random_under+naive_bayes", "linear_svm"]
    results = run(folder / "out", data=folder / "past.csv", pipelines=pipelines)
    assert (
        command(
            "fit", folder / "out", "--model", folder / "m", "--pipeline=logistic_regression"
        ).returncode
        == 0
    )
    return folder, results


def predicted(model, file, *flags):
    done = command("predict", model, file, *flags)
    assert done.returncode == 0, done.stderr
    return pd.read_csv(io.StringIO(done.stdout), dtype={"id": str}, engine="python"), done.stderr


@pytest.mark.parametrize(
    ("target", "name", "share"),
    [
        ("fpr=0.02", "fpr", 0.02),
        ("precision=0.6", "precision", 0.6),
        ("recall=80%", "recall", 0.8),
        ("alerts=0.05", "alerts", 0.05),
        ("recall_at_fpr(0.02)", "fpr", 0.02),
    ],
)
def test_a_threshold_keeps_its_promise_on_new_rows_after_resampling(desk, target, name, share):
    model = desk[1].fit("random_under+naive_bayes", operate_at=target)
    later = payments(20_000, 2)
    alert, fraud = model.predict(later) == 1, later["label"] == "fraud"
    found = {
        "alerts": alert.mean(),
        "precision": fraud[alert].mean(),
        "recall": alert[fraud].mean(),
        "fpr": alert[~fraud].mean(),
    }
    assert model.card.expected[name][0] == pytest.approx(share, rel=0.1)
    for measure, (_, low, high) in model.card.expected.items():
        assert low <= found[measure] <= high, measure


def test_by_default_the_winner_gets_the_best_f1(desk):
    model = desk[1].fit()
    scores = desk[1].scores("past", model.card.pipeline)

    def f1(cut):
        alert = scores["score"] > cut
        return 2 * scores["label"][alert].sum() / (alert.sum() + scores["label"].sum())

    assert model.card.pipeline in ("logistic_regression", "linear_svm")
    assert f1(model.threshold) == max(map(f1, scores["score"].nlargest(600)))


def test_decision_values_become_calibrated_probabilities(desk):
    later = payments(20_000, 2)
    probabilities = desk[1].fit("linear_svm").predict_proba(later)
    assert probabilities[:, 1].mean() == pytest.approx((later["label"] == "fraud").mean(), abs=0.01)


def test_predict_keeps_each_row_and_id_whatever_the_files_shape(desk, tmp_path):
    folder, _ = desk
    whole, remarks = predicted(folder / "m", folder / "next.csv", "--id=id")
    later = payments(6000, 1)
    assert (list(whole), list(whole["id"]), remarks) == (
        ["id", "score", "prediction"],
        list(later["id"]),
        "",
    )
    few = later.drop(columns="label").iloc[[5, 3], ::-1].assign(extra="x")
    few.to_parquet(tmp_path / "few.parquet")
    few[:1].to_csv(tmp_path / "one.csv", sep=";", index=False)
    for name, rows in (("few.parquet", [5, 3]), ("one.csv", [5])):
        part, _ = predicted(folder / "m", tmp_path / name, "--id=id")
        pd.testing.assert_frame_equal(part, whole.iloc[rows].reset_index(drop=True), rtol=1e-12)
    later.iloc[1] = None
    assert len(imbbench.load_model(folder / "m").predict(later)) == len(later)
    few.drop(columns="shop").to_csv(tmp_path / "less.csv", index=False)
    assert "no column 'shop'" in command("predict", folder / "m", tmp_path / "less.csv").stderr


def test_predict_reports_new_levels_and_drift_and_defuses_formulas(desk, tmp_path):
    later = payments(500, 3)
    later.loc[:6, "shop"], later["noise"] = "Asia", later["noise"] + 2
    later.loc[:1, "id"] = ["=1+1", "-12"]
    later.to_csv(tmp_path / "moved.csv", index=False)
    scores, remarks = predicted(desk[0] / "m", tmp_path / "moved.csv", "--id=id")
    assert list(scores["id"][:2]) == ["'=1+1", "-12"]
    first, second = remarks.splitlines()
    assert first.startswith("shop: 7 rows") and "'Asia'" in first
    assert second.startswith("noise has drifted")


def test_explain_agrees_with_scikit_learn_by_the_users_columns(desk):
    folder, _ = desk
    table = pd.read_csv(io.StringIO(command("explain", folder / "m", folder / "next.csv").stdout))
    model = imbbench.load_model(folder / "m")
    data = model.schema.dataset(folder / "next.csv")
    theirs = permutation_importance(
        model.estimator, data.X, data.y, scoring="average_precision", random_state=0
    )
    assert list(table) == ["column", "importance", "low", "high"]
    assert list(table["column"]) == list(data.X)
    np.testing.assert_allclose(table["importance"], theirs.importances_mean, atol=0.02)
    assert list(table["low"] > 0) == [True, True, False]
    assert "training rows" in command("explain", folder / "m", folder / "past.csv").stderr


def rewritten(source, target, **members):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, members.get(name.partition(".")[0].replace("-", "_"), old.read(name))
            )
    return target


class Trap:
    def __reduce__(self):
        return sys.exit, ("sprung",)


def test_a_bad_file_gets_one_clear_line_and_runs_nothing(desk, tmp_path):
    good = desk[0] / "m"
    for name, content in {
        "cut": good.read_bytes()[:-200],
        "pickle": pickle.dumps(Trap()),
        "csv": b"a,b",
    }.items():
        (tmp_path / name).write_bytes(content)
    rewritten(good, tmp_path / "later", imbbench_model="2")
    rewritten(good, tmp_path / "calls", estimator=skops.io.dumps(FunctionTransformer(sys.exit)))
    rewritten(
        good,
        tmp_path / "library",
        estimator=skops.io.dumps(FunctionTransformer(permutation_importance)),
    )
    for name, cause in {
        "cut": "cut short",
        "pickle": "is a pickle",
        "csv": "no imbbench model",
        "absent": "cannot read",
        "later": "has format 2",
        "calls": "needs sys.exit",
        "library": "no estimator",
    }.items():
        done = command("predict", tmp_path / name, desk[0] / "next.csv")
        [line] = done.stderr.splitlines()
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in line


def test_other_library_versions_get_a_line(desk, tmp_path):
    card = json.loads(imbbench.load_model(desk[0] / "m").card.to_json())
    card["versions"]["scikit-learn"] = "0.9"
    with pytest.warns(OtherVersions, match=r"saved with scikit-learn 0\.9 \(here"):
        imbbench.load_model(rewritten(desk[0] / "m", tmp_path / "m", card=json.dumps(card)))


def test_a_plugins_class_loads_only_if_the_plugin_is_named(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("SPY_LOG", str(tmp_path / "log"))
    # It was not in the run, so it first runs on the same folds.
    model = imbbench.load(desk[0] / "out").fit("spy", plugins=PLUGINS / "spies.py", quiet=True)
    model.save(tmp_path / "m")
    assert "spy" not in imbbench.load(desk[0] / "out").pipelines
    with pytest.raises(imbbench.InputError, match=r"needs the plugin spies\.py"):
        imbbench.load_model(tmp_path / "m")
    loaded = imbbench.load_model(tmp_path / "m", plugins=PLUGINS / "spies.py")
    np.testing.assert_array_equal(loaded.scores(payments(9, 1)), model.scores(payments(9, 1)))


def test_fit_refuses_changed_data_a_hopeless_target_and_anothers_file(desk, tmp_path):
    payments(300, 0).to_csv(file := tmp_path / "t.csv", index=False)
    run(tmp_path / "out", data=file, pipelines="constant")
    flags = ["fit", tmp_path / "out", "--model"]
    assert "is no imbbench model" in command(*flags, file).stderr
    assert "the nearest is" in command(*flags, tmp_path / "m", "--operate-at=precision=0.9").stderr
    assert "as in fpr=0.01" in command(*flags, tmp_path / "m", "--operate-at=fpr=5").stderr
    payments(300, 1).to_csv(file, index=False)
    assert "has changed since the run" in command(*flags, tmp_path / "m").stderr
    assert not (tmp_path / "m").exists()


def test_many_classes_get_a_score_each_and_their_own_labels(tmp_path):
    table = payments(600, 0)
    table.loc[table["noise"] > 1.2, "label"] = "review"
    table.to_csv(tmp_path / "t.csv", index=False)
    results = run(tmp_path / "out", data=tmp_path / "t.csv", pipelines="smote+random_forest")
    results.fit().save(tmp_path / "m")
    scores, _ = predicted(tmp_path / "m", tmp_path / "t.csv")
    assert list(scores) == ["score_fine", "score_fraud", "score_review", "prediction"]
    assert list(scores["prediction"]) == list(table["label"])
    exported = pd.read_csv(io.StringIO(command("export", tmp_path / "out", "--scores").stdout))
    assert list(exported.sort_values("row")["label"]) == list(table["label"])
    assert "Columns that matter" in imbbench.report(results, tmp_path / "r.html").read_text()
