"""Stored results open whole, in later versions too, and run no code."""

import io
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sklearn.metrics import average_precision_score, fbeta_score

import imbbench
from imbbench.metrics.metric import find_metric
from imbbench.plugins.loading import load_registry
from imbbench.store.export import export
from imbbench.store.rescoring import with_metric
from running import run

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "store")


def edit(store, statement):
    with closing(sqlite3.connect(store / "results.sqlite")) as connection, connection:
        connection.execute(statement)


def test_the_first_format_opens_whole(store):
    results = imbbench.load(store)
    assert results.table.value_counts("status").to_dict() == {"ok": 8, "failed": 4, "timeout": 4}
    assert (results.datasets["glass4"].rows, results.datasets["glass4"].positives) == (214, 13)
    assert results.pipelines["smote+knn"].sampler == "smote"
    assert results.runs[0].protocol["seed"] == 1
    for row in results.table.query("status == 'ok'").itertuples():
        scores = results.scores(row.dataset, row.pipeline).query(f"fold == {row.fold}")
        expected = average_precision_score(scores["label"], scores["score"])
        assert row.average_precision == pytest.approx(expected)
        assert -10 < row.savings <= 1
    assert "ZeroDivisionError" in "".join(results.failures()["traceback"])
    assert list(imbbench.load(store, run=1).pipelines) == ["naive_bayes"]
    assert imbbench.leaderboard(store).is_file()


def test_the_first_format_exports_what_it_did_and_takes_a_new_run(store):
    """`format-1.csv` is the export of the version that wrote the store."""

    def exported(**options):
        export(imbbench.load(store, **options), file := io.BytesIO(), "csv", scores=False)
        return file.getvalue()

    before = (store / "results.sqlite").read_bytes()
    assert exported() == FORMAT_1.with_suffix(".csv").read_bytes()
    assert (store / "results.sqlite").read_bytes() == before
    earlier = imbbench.load(store)
    protocol = {k: v for k, v in earlier.runs[-1].protocol.items() if k != "time_folds"}
    run(store, datasets="glass4", pipelines="lightgbm", **protocol)
    now = imbbench.load(store)
    assert set(now.pipelines) == {*earlier.pipelines, "lightgbm"}
    assert now.scores("glass4", "smote+knn").equals(earlier.scores("glass4", "smote+knn"))
    assert (
        now.table.query("pipeline != 'lightgbm'")
        .reset_index(drop=True)[list(earlier.table)]
        .equals(earlier.table)
    )


def test_time_blocks_of_the_first_format_share_no_ranking_with_forward_folds(store, tmp_path):
    blocks = shutil.copytree(store, tmp_path / "blocks")
    edit(blocks, "UPDATE runs SET record = replace(record, 'stratified 2-fold', '2 time blocks')")
    assert len(imbbench.load(blocks).table) == 16
    with pytest.raises(imbbench.InputError, match="time_folds is forward in one, blocks"):
        imbbench.leaderboard(store, blocks)


def test_a_further_metric_comes_from_the_stored_scores(store):
    results = with_metric(imbbench.load(store), find_metric("f_beta(2)", load_registry()))
    for _, row in results.table.query("status == 'ok'").iterrows():
        scores = results.scores(row.dataset, row.pipeline).query(f"fold == {row.fold}")
        expected = fbeta_score(scores["label"], scores["prediction"], beta=2)
        assert row["f_beta(2)"] == pytest.approx(expected)


def test_opening_results_imports_nothing_that_they_name(store):
    (store / "trap.py").write_text("open('sprung', 'w')")
    edit(store, "UPDATE runs SET record = replace(record, 'smote', 'trap.Sampler')")
    edit(store, "UPDATE runs SET record = replace(record, 'imbbench_methods', 'trap')")
    code = (
        "import imbbench, sys; imbbench.leaderboard('.');"
        "print(imbbench.compare('.', baseline='trap.Sampler()+knn'));"
        "assert not {'trap', 'imbbench_methods'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=store, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "trap.Sampler+knn" in done.stdout
    assert not (store / "sprung").exists()


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "format 99"),
        ("PRAGMA application_id = 5", "not an imbbench store"),
        ("UPDATE runs SET record = '{}'", "damaged"),
        ("DROP TABLE results", "cannot read"),
    ],
)
def test_a_foreign_or_damaged_store_is_refused(store, statement, message):
    edit(store, statement)
    with pytest.raises(imbbench.InputError, match=message):
        imbbench.load(store)


def test_a_run_leaves_a_file_that_is_no_store_as_it_is(tmp_path):
    (tmp_path / "results.sqlite").write_text("my notes " * 100)
    with pytest.raises(imbbench.InputError, match="not a database"):
        imbbench.run(datasets="ecoli3", pipelines="knn", out=tmp_path)
    assert (tmp_path / "results.sqlite").read_text() == "my notes " * 100
