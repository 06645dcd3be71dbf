"""New results can join the published ones."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest

import imbbench
from imbbench.api import published
from imbbench.plugins.loading import load_registry
from imbbench_suites import keel
from running import command, run

REGISTRY = load_registry()
NEWCOMER = "smote(k_neighbors=2)+naive_bayes"


@pytest.fixture(scope="module")
def known():
    return published.published(REGISTRY, keel.NAMES)


@pytest.fixture(scope="module")
def newcomer(tmp_path_factory):
    out = tmp_path_factory.mktemp("newcomer")
    return command(
        "run", "--suite=quick", "--pipeline", NEWCOMER, "--with-published", "--out", out
    ), out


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
    assert command("submit", out, "--file", file).returncode == 0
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


def test_submit_excuses_only_data_that_nobody_has_published_on(tmp_path):
    suite = tmp_path / "pair.toml"
    suite.write_text('datasets = ["glass4", "glass5"]')
    run(tmp_path / "out", suite=suite, datasets="glass4", pipelines="knn")
    registry, file = imbbench.Registry(), tmp_path / "mine.sqlite.xz"
    registry.include(REGISTRY)
    registry.suite("pair", suite)
    with pytest.raises(imbbench.InputError, match="glass5 cannot be left out"):
        published.submit(tmp_path / "out", file, registry, ["glass5"])
    registry.published.clear()
    with pytest.raises(imbbench.InputError, match="pair also has glass5"):
        published.submit(tmp_path / "out", file, registry)
    published.submit(tmp_path / "out", file, registry, ["glass5"])
    assert list(imbbench.load(file).datasets) == ["glass4"]
