"""A misbehaving plugin costs its own results and no others."""

import pandas as pd
import pytest

from running import PLUGINS, cli, command, lines, run, untimed

ROGUES = PLUGINS / "rogues.py"
INNOCENT = ["knn", "smote+knn", "smote+naive_bayes", "naive_bayes", "pca+smote+knn"]
FAILURES = {
    "smote+segfaults": "crashed: Segmentation fault",
    "smote+exits": "exited with code 3",
    "smote+starves": "for want of memory",
    "quits": "SystemExit",
    "raises": "ZeroDivisionError",
    "sampler_raises+knn": "sampler_raises: ZeroDivisionError",
    "sampler_exits+knn": "exited with code 3",
    "sampler_exits+naive_bayes": "exited with code 3",
    "loses_minority+knn": "left no minority rows",
    "loses_column+knn": "and 7 columns",
    "loses_label+knn": "returned shape",
    "makes_nan+knn": "not finite",
    "relabels+knn": "not one 0 or 1 a row",
    "returns_nothing+knn": "not the pair",
    "drops_rows+knn": "training and test rows",
    "short_scores": "scores of shape",
    "nan_scores": "not finite",
    "flipped_scores": "upside down",
    "percent_scores": "outside 0 to 1",
}
VANDALS = ["a_vandal", "smote+a_vandal", "a_vandal_sampler+knn", "a_vandal_features+knn"]


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    pipelines = [*INNOCENT, *FAILURES, *VANDALS, "backwards"]
    return run(tmp_path_factory.mktemp("out"), plugins=ROGUES, pipelines=pipelines, folds=2)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return untimed(run(tmp_path_factory.mktemp("out"), pipelines=INNOCENT, folds=2))


@pytest.mark.parametrize(("spec", "cause"), FAILURES.items())
def test_each_fault_is_a_failure_with_its_cause(crowd, spec, cause):
    rows = crowd.table[crowd.table["pipeline"] == spec]
    assert list(rows["status"]) == ["failed"] * 2
    assert all(cause in note for note in rows["note"])
    assert rows["average_precision"].isna().all()


def test_the_neighbours_of_rogues_are_unharmed(crowd, undisturbed):
    pd.testing.assert_frame_equal(untimed(crowd).loc[undisturbed.index], undisturbed)


@pytest.mark.parametrize("rogue", ["a_vandal", "a_vandal_sampler+knn", "a_vandal_features+knn"])
def test_a_vandal_that_runs_first_or_last_harms_nobody(tmp_path, undisturbed, rogue):
    pipelines = [rogue, "pca+smote+knn"]
    table = untimed(run(tmp_path, plugins=ROGUES, pipelines=pipelines, folds=2))
    innocent = table.drop(rogue, level="pipeline")
    pd.testing.assert_frame_equal(innocent, undisturbed.loc[innocent.index])


def test_scores_follow_the_order_of_classes(crowd):
    backwards, plain = (crowd.scores("ecoli3", spec) for spec in ("backwards", "naive_bayes"))
    assert list(backwards["score"]) == pytest.approx(list(plain["score"]))


def test_tracebacks_lead_to_the_plugin_s_line_even_after_a_crash(crowd):
    tracebacks = crowd.failures().groupby("pipeline")["traceback"].first()
    assert "1 / 0" in tracebacks["raises"]
    assert 'File "rogues.py"' in tracebacks["smote+segfaults"]


def test_a_hang_in_c_is_stopped_and_not_waited_for_on_every_fold(tmp_path, monkeypatch):
    monkeypatch.setenv("ROGUE_LOG", str(tmp_path / "log"))
    pipelines = ["smote+hangs", "smote+naive_bayes"]
    results = run(tmp_path, plugins=ROGUES, pipelines=pipelines, timeout=1.5)
    assert list(results.table["status"]) == ["timeout"] * 5 + ["ok"] * 5
    assert len(lines(tmp_path / "log")) == 2
    assert "in hang" in results.failures()["traceback"][0]


def test_the_clock_is_prefix_plus_model_and_a_longer_limit_runs_it_again(tmp_path):
    pipelines = ["dawdles", "sampler_dawdles+dawdles", "sampler_dawdles+knn"]
    options = {"plugins": ROGUES, "pipelines": pipelines, "folds": 2, "jobs": 2}
    first = run(tmp_path, **options, timeout=2.2).table
    assert list(first["status"][::2]) == ["ok", "timeout", "ok"]
    second = run(tmp_path, **options, timeout=30).table
    assert set(second["status"]) == {"ok"}
    assert second["fit_seconds"][2] >= 2.4
    assert second["fit_seconds"][0] == first["fit_seconds"][0]


def test_steps_that_end_just_as_they_are_stopped_are_timeouts_too(tmp_path, monkeypatch):
    monkeypatch.setenv("SPY_LOG", str(tmp_path / "log"))
    late = [f"spy(pause={pause})" for pause in (0.6, 0.76, 0.78, 0.8)]
    options = {"plugins": PLUGINS / "spies.py", "folds": 2, "jobs": 2, "timeout": 0.5}
    table = run(tmp_path, pipelines=late, **options).table
    assert list(table["status"]) == ["timeout"] * 8


def test_compiling_is_off_the_clock(tmp_path):
    table = run(tmp_path, plugins=ROGUES, pipelines="compiles", folds=2, jobs=2, timeout=2.5).table
    assert list(table["status"]) == ["ok", "ok"]


def test_a_plugin_s_prints_reach_no_terminal_and_failures_are_counted(tmp_path):
    flags = ["--dataset", "ecoli3", "--plugin", ROGUES, "--out", tmp_path, "-j", 1]
    done = cli("run", *flags, "--classifier", "prints,raises", "--repeats", 1)
    assert done.returncode == 0
    assert "chatter" not in done.stdout + done.stderr
    assert "5 of 10 fits failed" in done.stdout
    assert command("failures", tmp_path).stdout.count("Traceback") == 1
    assert any("1 / 0" in page.read_text() for page in (tmp_path / "site").rglob("*.html"))
    assert command("run", *flags, "--pipeline", "raises", "--repeats", 1).returncode == 1
