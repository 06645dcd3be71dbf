"""The published results are true, and new results can join them."""

import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest

import imbbench
from imbbench import published
from imbbench.plugins import load_registry
from imbbench.runner.fingerprint import version_of
from imbbench_suites import keel
from running import KEY, cli, run

REGISTRY = load_registry()
NEWCOMER = "smote(k_neighbors=2)+naive_bayes"


@pytest.fixture(scope="module")
def known():
    return published.published(REGISTRY, keel.NAMES)


@pytest.fixture(scope="module")
def newcomer(tmp_path_factory):
    out = tmp_path_factory.mktemp("newcomer")
    return cli(
        "run", "--suite=quick", "--pipeline", NEWCOMER, "--with-published", "--out", out
    ), out


def test_a_recomputed_sample_has_not_drifted(known, tmp_path):
    recorded = known.runs[-1].versions
    for name in ("scikit-learn", "imbalanced-learn", "xgboost", "numpy"):
        if version_of(name) != recorded[name]:
            pytest.skip(f"the results were published with {name} {recorded[name]}")
    small = sorted(name for name, info in known.datasets.items() if info.rows < 400)
    datasets = random.Random(0).sample(small, 2)
    fresh = run(tmp_path, datasets=datasets, pipelines=list(known.pipelines), jobs=2).table
    both = fresh.merge(known.table, on=KEY)
    assert len(both) == 10 * len(known.pipelines)
    assert list(both["status_x"]) == list(both["status_y"])
    for metric in ("average_precision", "f1"):
        # Tied distances move a few folds between machines.
        drift = (both[f"{metric}_x"] - both[f"{metric}_y"]).dropna()
        assert (drift.abs() <= 1e-6).mean() >= 0.9
        assert abs(drift.mean()) <= 0.005
        assert (drift.abs() <= 1e-6).groupby(both["pipeline"]).mean().min() >= 0.5


def test_a_newcomer_runs_alone_and_is_ranked_among_all(known, newcomer):
    done, out = newcomer
    assert "60 fits to run" in done.stderr
    assert f"{len(known.pipelines) + 1} pipelines" in done.stdout
    assert NEWCOMER in done.stdout
    ranks = imbbench.compare(out, with_published=True).mean_ranks
    assert set(ranks.index) == {NEWCOMER, *known.pipelines}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": 1}, "seed is 0 in one, 1 in another"),
        ({"datasets": "uci-balance", "scale": "none"}, "scale|no results are published"),
        ({"data": keel.load("ecoli3").X.assign(y=keel.load("ecoli3").y)}, "no results are pub"),
    ],
)
def test_another_protocol_or_other_data_is_refused_before_any_work(tmp_path, options, message):
    with pytest.raises(imbbench.InputError, match=message):
        run(tmp_path / "out", pipelines="knn", with_published=True, **options)
    assert not (tmp_path / "out").exists()


def test_other_folds_are_refused_and_other_versions_named(newcomer):
    results, lines = imbbench.load(newcomer[1]), []
    newer = replace(results.runs[0], versions={"scikit-learn": "99"})
    published.join(replace(results, runs=(newer,)), REGISTRY, lines.append)
    assert "(here 99)" in lines[0]
    reshuffled = {name: replace(info, split_hash="x") for name, info in results.datasets.items()}
    with pytest.raises(imbbench.InputError, match=r"the folds of .* differ"):
        published.join(replace(results, datasets=reshuffled), REGISTRY, lines.append)


def test_submit_packs_complete_results_without_scores_or_paths(newcomer, tmp_path):
    out, file = newcomer[1], tmp_path / "mine.sqlite.xz"
    assert cli("submit", out, "--file", file).returncode == 0
    packed = imbbench.load(file)
    pd.testing.assert_frame_equal(packed.table, imbbench.load(out).table)
    assert packed.scores("pima", NEWCOMER).empty
    assert str(out) not in packed.runs[0].command


def test_submit_refuses_gaps(newcomer, tmp_path):
    out = shutil.copytree(newcomer[1], tmp_path / "out")
    with closing(sqlite3.connect(out / "results.sqlite")) as connection, connection:
        connection.execute("DELETE FROM results WHERE fold = 1")
    with pytest.raises(imbbench.InputError, match="has 4 of 5 folds"):
        published.submit(out, tmp_path / "mine.sqlite.xz", REGISTRY)
    run(tmp_path / "part", suite="quick", pipelines="knn")
    with pytest.raises(imbbench.InputError, match="quick also has"):
        published.submit(tmp_path / "part", tmp_path / "mine.sqlite.xz", REGISTRY)
    assert not (tmp_path / "mine.sqlite.xz").exists()
