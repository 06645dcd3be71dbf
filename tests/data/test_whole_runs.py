"""Data sets and users' files, from the command line to the scores."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest

from imbbench_suites import keel
from running import command, run


def test_naive_bayes_on_the_official_folds_gives_the_published_figures(
    shared_data, mirror, monkeypatch, tmp_path
):
    """Ksieniewicz (2018), Undersampled majority class ensemble."""
    monkeypatch.setenv("IMBBENCH_MIRROR", str(mirror))
    path = shared_data / "oracles" / "umce_gaussian_nb.tsv"
    published = pd.read_csv(path, sep="\t", index_col=0).iloc[:, 0]
    finished = command(
        "run",
        *(f"--dataset={name}" for name in published.index),
        *("--folds=official", "--scale=none", "--pipeline=naive_bayes", "-j1", "--out", tmp_path),
    )
    assert finished.returncode == 0, finished.stderr
    table = pd.read_csv(StringIO(command("export", tmp_path).stdout))
    ours = table.groupby("dataset")["balanced_accuracy"].mean()
    np.testing.assert_allclose(ours[published.index], published, atol=0.0005001, rtol=0)


def test_a_suite_file_mixes_own_tables_with_the_catalogue_and_keeps_row_numbers(tmp_path):
    glass = keel.load("glass2")
    table = glass.X.assign(kind=np.where(glass.y, "Rare", "usual"))
    table.loc[3, "kind"] = None
    table.to_csv(tmp_path / "mine.tsv", sep="\t", index=False)
    (tmp_path / "s.toml").write_text(
        'datasets = ["iris0"]\n[[tables]]\npath = "mine.tsv"\ntarget = "kind"\n'
        '[[grids.default]]\npipelines = ["naive_bayes"]'
    )
    run(tmp_path / "out", suite=str(tmp_path / "s.toml"), datasets=())
    scores = pd.read_csv(StringIO(command("export", tmp_path / "out", "--scores").stdout))
    assert set(scores["dataset"]) == {"iris0", "mine"}
    labels = scores[scores["dataset"] == "mine"].set_index("row")["label"].sort_index()
    assert labels.to_dict() == {row: y for row, y in enumerate(glass.y) if row != 3}


def test_water_is_tested_forward_in_blocks_that_cut_no_event(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("IMBBENCH_MIRROR", str(mirror))
    results = run(tmp_path, datasets="water2018", pipelines="constant")
    scores = results.scores("water2018", "constant").sort_values("row")
    labels, borders = scores["label"].to_numpy(), np.flatnonzero(np.diff(scores["fold"]))
    assert scores["fold"].is_monotonic_increasing
    assert list(results.folds["train_rows"]) == list(scores.groupby("fold")["row"].min())
    assert len(borders) == 4
    assert not (labels[borders] & labels[borders + 1]).any()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("x,y\n1,a\n2,a\n3,a\n", "only one class"),
        ("x,y\n1,a\n2,a\n3,b\n", "only 1 row has the positive label"),
        ("x,z\n1,a\n2,b\n", "unknown column 'y'"),
    ],
)
def test_an_unusable_file_gets_one_line(tmp_path, content, cause):
    (tmp_path / "t.csv").write_text(content)
    finished = command("run", "--data=t.csv", "--target=y", "-j1", cwd=tmp_path)
    assert finished.returncode == 2
    [line] = finished.stderr.splitlines()
    assert cause in line


def test_a_truncated_download_stops_the_run_before_any_work(monkeypatch, tmp_path):
    monkeypatch.setenv("IMBBENCH_MIRROR", str(tmp_path))
    (tmp_path / "34_smtp.npz").write_bytes(b"PK\x03\x04")
    finished = command("run", "--dataset=iris0", "--dataset=smtp", "-j1", "--out=out", cwd=tmp_path)
    assert finished.returncode == 2
    [line] = finished.stderr.splitlines()
    assert all(part in line for part in ("SHA-256", "https://", "save it as", "--exclude smtp"))
    assert not (tmp_path / "out").exists()
