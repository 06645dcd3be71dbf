import io
import json
import sys

import numpy as np
import pandas as pd
import pytest

import imbbench
from imbbench.cli import main
from imbbench.metrics.builtin import METRICS
from imbbench_suites import keel
from running import KEY, PLUGINS, cli, run


@pytest.fixture
def command(monkeypatch, capfdbinary):
    """The command line in this process: its exit code, its output as bytes and its errors."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["imbbench", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as exit:
            main()
        output, errors = capfdbinary.readouterr()
        return exit.value.code, output, errors.decode()

    return call


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick")
    return cli("run", cwd=folder), folder / "imbbench-results"


def test_the_default_run_ranks_tests_and_builds_a_site(quick, command):
    done, out = quick
    assert done.returncode == 0, done.stderr
    assert "random_forest" in done.stdout
    assert (out.parent / done.stdout.splitlines()[-1].removeprefix("Site: ")).is_file()
    assert set(imbbench.load(out).table["status"]) == {"ok"}
    comparison = json.loads(command("compare", out, "--format", "json")[1])
    assert comparison["friedman"]["p"] < 0.001
    assert max(comparison["mean_ranks"], key=comparison["mean_ranks"].get) == "constant"


def test_every_export_format_holds_the_same_numbers(quick, command):
    _, out = quick
    table = imbbench.load(out).table
    readers = {
        "csv": lambda file: pd.read_csv(file),
        "json": lambda file: pd.DataFrame(json.load(file)),
        "parquet": pd.read_parquet,
    }
    for format, read in readers.items():
        found = read(io.BytesIO(command("export", out, "--format", format)[1]))
        assert list(found) == [*KEY, "seed", "status", "note", *METRICS]
        assert list(found["pipeline"]) == list(table["pipeline"])
        np.testing.assert_array_equal(found["mcc"], table["mcc"])


def test_exported_scores_number_the_file_s_rows_and_keep_text_as_text(tmp_path, command):
    data = keel.load("glass4")
    table = data.X.assign(label=np.where(data.y, "yes", "no"))
    table.loc[3, "label"] = None
    table.to_csv(tmp_path / "=1+1.csv", index=False)
    run(tmp_path, data=tmp_path / "=1+1.csv", pipelines="knn")
    scores = pd.read_csv(io.BytesIO(command("export", tmp_path, "--scores")[1]))
    assert " ".join(scores) == "dataset pipeline repeat fold row label score prediction"
    assert sorted(scores["row"]) == [row for row in range(len(table)) if row != 3]
    assert list(scores["label"]) == list(data.y[scores["row"]])
    assert set(scores["dataset"]) == {"'=1+1"}


def test_the_printed_lines_fit_the_winner_on_what_the_run_read(tmp_path, command):
    data, path = keel.load("ecoli3"), tmp_path / "it's.csv"
    table = data.X.assign(id=range(len(data.y)), noise=0.5 * data.y, kind=data.y)
    table.to_csv(path, index=False)
    flags = ["--target=kind", "--drop=noise", "--classifier=constant,naive_bayes", "-j1"]
    output = command("run", "--data", path, *flags, "--out", tmp_path)[1].decode()
    names = {}
    exec(output[output.index("import imbbench") : output.index("Site: ")], names)
    assert {"id", "noise"}.isdisjoint(names["model"].card.features)
    assert (names["model"].scores(path)[data.y == 1] > 0.5).mean() > 0.8


def test_the_printed_lines_load_the_winner_s_plugin_file(tmp_path, monkeypatch, command):
    monkeypatch.chdir(PLUGINS)
    flags = ["--dataset=ecoli3", "--plugin=rogues.py", "--classifier=constant,backwards", "-j1"]
    output = command("run", *flags, "--out", tmp_path)[1].decode()
    names = {}
    exec(output[output.index("import imbbench") : output.index("Site: ")], names)
    assert type(names["model"].estimator[-1]).__name__ == "Backwards"


def test_leaderboard_joins_folders(quick, tmp_path, command):
    run(tmp_path / "mine", suite="quick", datasets=(), pipelines="smote+naive_bayes")
    code, output, _ = command("leaderboard", quick[1], tmp_path / "mine", "--site", tmp_path / "s")
    assert code == 0
    assert output.decode().strip() == f"Site: {tmp_path / 's' / 'index.html'}"
    page = (tmp_path / "s" / "data" / "board.quick.all.f1.family.js").read_text()
    assert "smote+naive_bayes" in page
    assert "balanced_random_forest" in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --suite keal", "did you mean keel"),
        ("run --dataset ecoli33", "did you mean ecoli3"),
        ("run --suite quick --dataset yeast1", "data set in quick"),
        ("run --exclude pimma", "did you mean pima"),
        ("run --sampler smoet", "did you mean smote"),
        ("run --sampler knn", "not sampler"),
        ("run --pipeline smote(", "malformed spec"),
        ("run --pipeline knn(n_neighbors=-1)", "n_neighbors"),
        ("run --pipeline smote(k_neighbors=0)+knn", "k_neighbors"),
        ("run --pipeline xgboost(max_depth=-3)", "max_depth"),
        ("run --pipeline calibrated(svm(kernel='rbff'))", "kernel"),
        ("run --pipeline random_forest(n_estimators=0)", "n_estimators"),
        ("run --pipeline min_risk(knn)", "amount"),
        ("run --metric auc", "did you mean roc_auc"),
        ("run --metric savings", "--cost"),
        ("run --scale standardd", "did you mean standard"),
        ("run --folds 1", "--folds"),
        ("run --seed many", "--seed"),
        ("run --smapler smote", "--sampler"),
        ("run --timeout 0", "--timeout"),
        ("run --target y", "--data"),
        ("run --plugin missing.py", "does not exist"),
        ("run --suite uci --folds official", "no official folds"),
        ("run --suite extreme", "--exclude smtp"),
        ("export nowhere", "holds no results"),
        ("compare nowhere", "holds no results"),
        ("list sampler", "did you mean samplers"),
        ("show smoet", "did you mean smote"),
    ],
)
def test_a_mistake_gets_one_line_and_no_work(tmp_path, monkeypatch, command, arguments, message):
    monkeypatch.chdir(tmp_path)
    code, output, errors = command(*arguments.split())
    assert (code, output) == (2, b"")
    assert len(errors.splitlines()) == 1
    assert message in errors
    assert not list(tmp_path.iterdir())


def test_list_and_show_describe_what_is_registered(command):
    for section in ("samplers", "classifiers", "ensembles", "features", "suites", "metrics"):
        entries = json.loads(command("list", section, "--format", "json")[1])
        assert entries
        assert all(entry["name"] and entry["summary"] for entry in entries)
    assert len(json.loads(command("list", "datasets", "--format", "json")[1])) > 99
    assert b"Chawla" in command("show", "smote")[1]
    assert b"Reconstruction" in command("show", "tempc")[1]
    assert b"pima" in command("show", "quick")[1]
