"""Studies from their file to their page."""

import json
import re

import pandas as pd
import pytest

import imbbench
from imbbench.api import studies
from imbbench.catalogue.study import read_study
from imbbench.plugins.loading import load_registry
from running import command

STUDY = """
title = "<b>Models</b> & guessing"
differences = "=1+1 <script>alert(1)</script>"

[[experiments]]
name = "small"
datasets = ["pima", "ecoli3"]
folds = 4
pipelines = "knn"

[[claims]]
says = "A model <i>beats</i> guessing."
better = "none + logistic_regression()"
than = "constant"
metrics = ["roc_auc", "g_mean"]

[[claims]]
better = "constant"
than = "logistic_regression"
metrics = "roc_auc"
"""
PLUGIN = """
import imbbench

@imbbench.hookimpl
def imbbench_register(registry):
    registry.study("mine", {study!r})
    registry.study_results("mine", {results!r})
"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "mine.toml").write_text(STUDY)
    done = command("study", "mine.toml", "-j1", "--submit=sent", "--format=json", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder, pd.DataFrame(json.loads(done.stdout))


def test_the_verdicts_follow_from_the_stored_results(desk):
    folder, table = desk
    assert list(table["verdict"]) == 4 * ["supported"] + 2 * ["contradicted"]
    stored = imbbench.load(folder / "imbbench-studies/mine/small").table
    assert len(stored) == 2 * 4 * 3
    means = stored.groupby(["dataset", "pipeline"]).mean(numeric_only=True)
    for row in table.itertuples():
        better, than = (means.loc[(row.data, spec), row.metric] for spec in (row.better, row.than))
        assert row.effect == pytest.approx(better - than)


def test_python_resumes_it_and_the_page_keeps_text_as_text(desk, capsys):
    folder, table = desk
    out = folder / "imbbench-studies/mine"
    findings = imbbench.study(folder / "mine.toml", out=out)
    assert "0 fits to run, 24 already stored" in capsys.readouterr().err
    pd.testing.assert_frame_equal(findings.table, table)
    page = (out / "site/index.html").read_text()
    assert len(re.findall(r'class="badge contradicted">contradicted', page)) == 2
    assert "&lt;b&gt;Models" in page
    assert not re.search("<b>|<i>|<script>", page)


def test_a_plugin_publishes_a_study(desk):
    folder, table = desk
    plugin = folder / "publisher.py"
    plugin.write_text(PLUGIN.format(study=str(folder / "mine.toml"), results=str(folder / "sent")))
    findings = imbbench.study("mine", published=True, plugins=plugin)
    pd.testing.assert_frame_equal(findings.table, table)
    with pytest.raises(imbbench.InputError, match="no results of the study mine"):
        imbbench.study(folder / "mine.toml", published=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('than = "constant"', "", "claim 1: needs than"),
        ('than = "constant"', 'than = "logistic_regression"', "beats itself"),
        ('than = "constant"', 'than = "konstant"', "did you mean constant"),
        ('"g_mean"', '"gmean"', "did you mean g_mean"),
        ('"g_mean"]', '"g_mean"]\non = "smal"', "did you mean small"),
        ('name = "small"', 'name = "../up"', "the name takes"),
        ("folds = 4", "fold = 4", "did you mean folds"),
        ("folds = 4", "folds = 1", "folds takes 2"),
        ('datasets = ["pima", "ecoli3"]', "", "needs a suite or datasets"),
        ('"knn"', '"knn"\n[[experiments]]\nname = "late"\ndatasets = "pimma"', "did you mean pima"),
        ('"knn"', '"knn"\n[[experiments]]\nname = "small"\nsuite = "quick"', "the same name"),
        ('"roc_auc"\n', f"{list(map(str, range(10_000)))}\n", "may have 10,000 claims"),
        ("[[experiments]]", "[[experiments", "not valid TOML"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_study_is_refused_before_any_work(tmp_path, old, new, message):
    (tmp_path / "bad.toml").write_text(STUDY.replace(old, new))
    with pytest.raises(imbbench.InputError, match=message):
        imbbench.study(tmp_path / "bad.toml", out=tmp_path / "out", quiet=True)
    assert not (tmp_path / "out").exists()


def test_every_shipped_study_has_published_results_for_what_it_says_now():
    registry = load_registry()
    shipped = studies.all_published_findings(registry)
    assert {findings.study.name for findings in shipped} == set(registry.studies)
    assert len(shipped) == 5
    for findings in shipped:
        study = findings.study
        assert study.differences
        assert len(study.claims) == len(read_study(registry.studies[study.name].path).claims)
        assert {ruling.claim for ruling in findings.rulings} == set(study.claims)
        for experiment in study.experiments:
            results = findings.results[experiment.name]
            assert set(results.pipelines) == set(study.pipelines_of(experiment))
            assert results.runs[-1].protocol["folds"] == int(experiment.options.get("folds", 5))
