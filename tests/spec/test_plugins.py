import json
import os
import subprocess
import sys

import pytest

import imbbench
from imbbench.plugins.loading import load_registry
from running import cli, run

HOOK = "import imbbench\n@imbbench.hookimpl\ndef imbbench_register(registry):\n    "


def install(folder, name, source):
    """Lay out an installed distribution with an entry point."""
    (folder / f"{name}.py").write_text(source)
    (info := folder / f"{name}-1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[imbbench]\nplugin = {name}\n")


def test_a_broken_plugin_is_listed_with_its_cause_and_all_else_runs(tmp_path):
    install(tmp_path, "aged", "from sklearn_gone import Thing")
    install(tmp_path, "lazy", HOOK + 'registry.sampler("stale", "sklearn.utils:gone")')
    install(tmp_path, "sound", HOOK + 'registry.classifier("bayes", "sklearn.svm:LinearSVC")')
    options = {"env": {**os.environ, "PYTHONPATH": str(tmp_path)}}
    listed = cli("list", "samplers", "--check", "--format", "json", **options)
    assert "aged is unavailable: ModuleNotFoundError" in listed.stderr
    (stale,) = [entry for entry in json.loads(listed.stdout) if entry["name"] == "stale"]
    assert not stale["available"]
    assert "gone" in stale["unavailable"]
    flags = ["--dataset=ecoli3", "--pipeline=bayes", "--out", tmp_path / "out"]
    assert cli("run", *flags, **options).returncode == 0


def test_a_missing_package_leaves_a_method_out_of_a_grid_but_not_out_of_a_request(tmp_path, capsys):
    plugin = tmp_path / "needy.py"
    plugin.write_text(HOOK + 'registry.classifier("needy", "no:No", requires={"no": "get it"})')
    suite = tmp_path / "suite.toml"
    suite.write_text('datasets = ["ecoli3"]\n[[grids.default]]\npipelines = ["needy", "knn"]')
    assert list(run(tmp_path, suite=suite, plugins=plugin, quiet=False).pipelines) == ["knn"]
    assert "needs no: get it" in capsys.readouterr().err
    with pytest.raises(imbbench.InputError, match="needs no: get it"):
        run(tmp_path, pipelines="needy", plugins=plugin)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (HOOK + 'registry.sampler("smote", list)', "both imbbench_methods and mine.py"),
        (HOOK + 'registry.sampler("my-sampler", list)', "cannot stand in a spec"),
        ("def imbbench_register(registry): pass", "@imbbench.hookimpl"),
        ("import nothing_here", "mine.py did not load: ModuleNotFoundError"),
        ("def f(:", "mine.py did not load: SyntaxError"),
    ],
)
def test_a_bad_plugin_file_gets_one_clear_line(tmp_path, source, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(imbbench.InputError, match=message):
        load_registry([tmp_path / "mine.py"])


def test_listing_imports_nothing_heavy():
    code = (
        "import sys; from imbbench.cli import app; app(['list'], standalone_mode=False);"
        "print({'numpy', 'pandas', 'sklearn', 'numba'} & set(sys.modules))"
    )
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "smote" in output
    assert output.splitlines()[-1] == "set()"


def test_a_script_s_own_class_runs_without_a_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys\nclass Half:\n"
        "    def fit_resample(self, X, y): return X[::2], y[::2]\n"
        + HOOK
        + 'registry.sampler("half", Half)\n'
        'results = imbbench.run(datasets="pima", pipelines="half+knn", repeats=1, site=False,'
        " plugins=sys.modules[__name__])\n"
        'print(list(results.table["status"]))'
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout.strip() == str(["ok"] * 5), done.stderr
