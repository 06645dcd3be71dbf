"""What is stored is reused exactly when nothing that it depends on has changed."""

import json
import shlex

import pandas as pd
import pytest

import imbbench
from imbbench.runner import resources
from imbbench.runner.planning import fingerprint
from imbbench_suites import keel
from running import PLUGINS, command, lines, run

SPIES = PLUGINS / "spies.py"
PLUGIN = """
import imbbench
from sklearn.neighbors import KNeighborsClassifier
from {name}_settings import K

@imbbench.hookimpl
def imbbench_register(registry):
    registry.classifier("{name}", lambda: KNeighborsClassifier(K))
"""


def refitted(before, after):
    """The cells that were fitted again: no two fits take the very same time."""
    both = after.table.merge(before.table, on=["dataset", "pipeline", "repeat", "fold"], how="left")
    changed = both[both["fit_seconds_x"] != both["fit_seconds_y"]]
    return set(zip(changed["dataset"], changed["pipeline"], strict=True))


def test_a_finished_job_fits_nothing_however_it_is_spelt(tmp_path, monkeypatch):
    monkeypatch.setenv("SPY_LOG", str(tmp_path / "log"))
    first = run(tmp_path, plugins=SPIES, samplers="none,smote", classifiers="spy(tag=1, pause=0.0)")
    fits = lines(tmp_path / "log")
    pipelines = ["smote() + spy(pause=0.0,tag=1)", "none+spy(pause=0.0, tag=1)"]
    second = run(tmp_path, plugins=SPIES, pipelines=pipelines, jobs=2, timeout=99, metric="f1")
    assert len(fits) == 10
    assert lines(tmp_path / "log") == fits
    pd.testing.assert_frame_equal(first.table, second.table)
    run(tmp_path, plugins=SPIES, pipelines=pipelines, repeats=2)
    added = [json.loads(line)["seed"] for line in lines(tmp_path / "log")[10:]]
    assert len(added) == 10
    assert not set(added) & set(first.table["seed"])


def test_editing_a_plugin_or_a_table_reruns_only_what_uses_it(tmp_path):
    for name in ("edited", "untouched"):
        (tmp_path / f"{name}.py").write_text(PLUGIN.format(name=name))
        (tmp_path / f"{name}_settings.py").write_text("K = 3\n")
    for name in ("ecoli3", "glass4"):
        data = keel.load(name)
        data.X.assign(label=data.y).to_csv(tmp_path / f"{name}.csv", index=False)
    options = {
        "data": sorted(tmp_path.glob("*.csv")),
        "plugins": [tmp_path / "edited.py", tmp_path / "untouched.py"],
        "classifiers": "edited,untouched,naive_bayes",
    }
    first = run(tmp_path / "out", **options)
    (tmp_path / "edited_settings.py").write_text("K = 15\n")
    second = run(tmp_path / "out", **options)
    assert refitted(first, second) == {("ecoli3", "edited"), ("glass4", "edited")}
    assert not first.scores("ecoli3", "edited").equals(second.scores("ecoli3", "edited"))
    (tmp_path / "glass4.csv").write_text("\n".join(lines(tmp_path / "glass4.csv")[:-1]))
    third = run(tmp_path / "out", **options)
    assert refitted(second, third) == {("glass4", spec) for spec in third.pipelines}
    pd.testing.assert_frame_equal(imbbench.load(tmp_path / "out").table, third.table)
    pd.testing.assert_frame_equal(imbbench.load(tmp_path / "out", run=1).table, first.table)


def test_another_version_of_a_library_reruns(tmp_path, monkeypatch):
    first = run(tmp_path, pipelines="xgboost")
    real = fingerprint.version_of
    monkeypatch.setattr(fingerprint, "version_of", lambda n: "99" if n == "xgboost" else real(n))
    assert refitted(first, run(tmp_path, pipelines="xgboost")) == {("ecoli3", "xgboost")}


@pytest.mark.parametrize("change", [{"seed": 1}, {"scale": "minmax"}, {"folds": 3}])
def test_protocols_are_never_mixed_and_nothing_is_destroyed(tmp_path, change):
    first = run(tmp_path, pipelines=["knn", "naive_bayes"])
    second = run(tmp_path, pipelines="knn", **change)
    assert refitted(first, second) == {("ecoli3", "knn")}
    assert list(imbbench.load(tmp_path).pipelines) == ["knn"]
    pd.testing.assert_frame_equal(imbbench.load(tmp_path, run=1).table, first.table)
    with pytest.raises(imbbench.InputError, match=f"ranked together: {next(iter(change))}"):
        imbbench.leaderboard(first, second, site=tmp_path / "site")


def test_retry_failed_runs_only_what_failed(tmp_path, monkeypatch):
    monkeypatch.setenv("ROGUE_MENDED", str(tmp_path / "mended"))
    options = {"plugins": PLUGINS / "rogues.py", "classifiers": "flaky,knn"}
    first = run(tmp_path, **options)
    (tmp_path / "mended").touch()
    assert list(run(tmp_path, **options).table["status"]) == ["failed"] * 5 + ["ok"] * 5
    retried = run(tmp_path, **options, retry_failed=True)
    assert set(retried.table["status"]) == {"ok"}
    assert refitted(first, retried) == {("ecoli3", "flaky")}


def test_a_new_metric_or_cost_needs_no_refit(tmp_path):
    class Alerts:
        @imbbench.hookimpl
        def imbbench_register(self, registry):
            registry.metric("alerts", lambda labels, scores, predictions: predictions.sum())

    first = run(tmp_path, pipelines="knn", cost="2:1")
    second = run(tmp_path, pipelines="knn", cost="9:1", plugins=Alerts(), metric="alerts")
    assert not refitted(first, second)
    for fold, rows in second.scores("ecoli3", "knn").groupby("fold"):
        label, alert = rows["label"] == 1, rows["prediction"] == 1
        cost = 9 * (label & ~alert).sum() + (alert & ~label).sum()
        expected = 1 - cost / min(9 * label.sum(), (~label).sum())
        assert second.table["savings"][fold] == pytest.approx(expected)
        assert second.table["alerts"][fold] == alert.sum()
    assert list(first.table["savings"]) != list(second.table["savings"])


def test_dry_run_counts_and_writes_nothing(tmp_path):
    flags = ["run", "--dataset=ecoli3", "--repeats=1", "--classifier=knn,svm", "--dry-run", "--out"]
    assert "10 fits would run; 0 are" in command(*flags, tmp_path / "out").stdout
    assert not (tmp_path / "out").exists()
    run(tmp_path / "out", pipelines="knn")
    assert "5 fits would run; 5 are" in command(*flags, tmp_path / "out").stdout


def test_memory_limits_the_workers(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SPY_LOG", str(tmp_path / "log"))
    monkeypatch.setenv("SLURM_MEM_PER_NODE", str(resources.WORKER_BYTES * 3 // 2**21))
    run(tmp_path, plugins=SPIES, pipelines="spy(pause=0.1)", jobs=4, quiet=False)
    assert len({json.loads(line)["pid"] for line in lines(tmp_path / "log")}) == 1
    assert "Memory allows 1 of the 4 workers" in capsys.readouterr().err


def test_the_recorded_command_repeats_the_run(tmp_path):
    results = run(tmp_path, samplers="smote(k_neighbors=3),enn", classifiers="knn", seed=4)
    (info,) = results.runs
    assert info.versions["pandas"] == pd.__version__
    again = command(*shlex.split(info.command)[1:])
    assert "0 fits to run, 10 already stored" in again.stderr
    assert info.command in command("runs", tmp_path).stdout


@pytest.mark.parametrize("how", ["from {0}.deep import K", "K = import_module('{0}.deep').K"])
def test_editing_what_a_dotted_class_or_a_plugin_imports_reruns_it(tmp_path, monkeypatch, how):
    tag = f"helper{len(how)}"
    (library := tmp_path / "library" / tag).mkdir(parents=True)
    (library / "deep.py").write_text(f"from {tag}_leaf import K")
    (leaf := library.with_name(f"{tag}_leaf.py")).write_text("K = 3")
    header = f"from importlib import import_module\n{how.format(tag)}"
    library.with_name(f"{tag}_model.py").write_text(
        f"{header}\nfrom sklearn.neighbors import KNeighborsClassifier as Knn\n"
        "class Mine(Knn):\n    def __init__(self): super().__init__(K)"
    )
    plugin = PLUGIN.replace("from {name}_settings import K", header).format(name="mine")
    (tmp_path / "mine.py").write_text(plugin)
    monkeypatch.syspath_prepend(library.parent)
    options = {"plugins": tmp_path / "mine.py", "pipelines": ["mine", f"{tag}_model.Mine", "knn"]}
    first = run(tmp_path / "out", **options)
    leaf.write_text("K = 15")
    second = run(tmp_path / "out", **options)
    assert refitted(first, second) == {("ecoli3", spec) for spec in options["pipelines"][:2]}
    for spec in options["pipelines"][:2]:
        assert not first.scores("ecoli3", spec).equals(second.scores("ecoli3", spec))


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("0::/slurm/job/step", "slurm/memory.max"),
        ("7:memory:/slurm/job", "memory/slurm/memory.limit_in_bytes"),
    ],
)
def test_a_memory_limit_on_any_cgroup_above_counts(tmp_path, monkeypatch, line, file):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text("1000\n")
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / "own").write_text(f"3:cpu:/elsewhere\n{line}\n")
    monkeypatch.setattr(resources, "_CGROUPS", tmp_path)
    monkeypatch.setattr(resources, "_OWN_CGROUPS", tmp_path / "own")
    assert resources.available_bytes() == 1000
