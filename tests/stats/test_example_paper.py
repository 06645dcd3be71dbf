"""Runs examples/paper as its reader would, on two folds, and compiles the paper."""

import io
import re
import shlex
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import recall_score
from typer.testing import CliRunner

import imbbench
from imbbench.cli import app

EXAMPLE = Path(__file__).parents[2] / "examples" / "paper"
METRIC_PLUGIN = """
import imbbench

@imbbench.hookimpl
def imbbench_register(registry):
    registry.metric("specificity", lambda y, scores, alerts: (alerts[y == 0] == 0).mean())
"""


def command(*words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("signal.signal", lambda *_: None)
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    unbuilt = shutil.ignore_patterns("results", "generated")
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("example") / "paper", ignore=unbuilt)
    lines = (folder / "build.sh").read_text().replace("\\\n", "").splitlines()
    run, *others = (shlex.split(line)[1:] for line in lines if line.startswith("imbbench"))
    assert len(others) <= 2
    with chdir(folder):
        for words in ([*run, "--folds", 2, "-j", 1], *others):
            command(*words)
    return folder


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("bibtex")), reason="needs LaTeX")
def test_the_paper_compiles_with_nothing_missing_or_off_the_page(folder):
    latex = ["pdflatex", "-interaction=nonstopmode", "paper"]
    for step in (latex, ["bibtex", "paper"], latex, latex):
        log = subprocess.run(step, cwd=folder, capture_output=True, check=True).stdout.decode()
    assert "Output written on paper.pdf" in log
    assert not re.search("Overfull|Warning", log)


def test_every_cell_equals_the_exports_mean(folder):
    export = pd.read_csv(io.StringIO(command("export", folder / "results")))
    means = export.pivot_table("g_mean", "dataset", "pipeline")
    command("table", folder / "results", "-o", folder / "t.csv")
    cells = pd.read_csv(folder / "t.csv", index_col=0).loc[means.index, means.columns]
    pd.testing.assert_frame_equal(cells, means, check_names=False)
    row = re.search(r"^ecoli3 & (.*)", (folder / "generated/results.tex").read_text(), re.M)[1]
    assert (
        re.search(r"[\d.]+", row)[0]
        == f"{means.loc['ecoli3', 'safe_smote(k=5)+decision_tree']:.3f}"
    )


def test_the_offered_search_is_a_pipeline_of_the_same_values(folder):
    (sweep,) = imbbench.compare(folder / "results").sweeps
    search = imbbench.pipeline(sweep.offer, plugins=[folder / "safe_smote.py"])[-1]
    ((name, values),) = search.space.items()
    assert values == [1, 2, 3, 5, 8, 12] and name in search.estimator.get_params()


def test_a_plugins_metric_is_worked_out_from_the_stored_scores(folder):
    (folder / "metric.py").write_text(METRIC_PLUGIN)
    results = imbbench.load(folder / "results")
    found = imbbench.compare(
        results, metric="specificity", plugins=[folder / "metric.py"], unit="dataset"
    )
    folds = results.scores("pima", "decision_tree").groupby("fold")
    expected = [recall_score(rows["label"], rows["prediction"], pos_label=0) for _, rows in folds]
    assert found.scores.loc["pima", "decision_tree"] == pytest.approx(sum(expected) / 2)
