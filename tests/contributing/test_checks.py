"""`plugin check` passes what is sound and fails what is broken, for the right reason."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.base import BaseEstimator
from sklearn.naive_bayes import GaussianNB

import imbbench
from imbbench.plugins.loading import load_registry
from imbbench.plugins.scaffold import write_plugin
from imbbench.spec.factories import missing_requirement
from imbbench.testing import CHECKS, assert_conforms, run_checks
from running import command

METHODS = load_registry().methods
EXAMPLE = Path(__file__).parents[2] / "plugins" / "example"


class NoPair(BaseEstimator):
    def fit_resample(self, X, y):
        return X


class UpsideDown(GaussianNB):
    def predict_proba(self, X):
        return super().predict_proba(X)[:, ::-1]


class RenamesItsArgument(BaseEstimator):
    def __init__(self, step=1):
        self.stride = step

    def fit_resample(self, X, y):
        return X, y


class Unseeded(BaseEstimator):
    def fit_resample(self, X, y):
        return X + np.random.default_rng().normal(size=X.shape), y


class InPlace(BaseEstimator):
    def fit_resample(self, X, y):
        X += 1
        return X, y


class DividesBySpread(BaseEstimator):
    def fit_resample(self, X, y):
        return X / X.std(axis=0), y


class CentresTheBatch(BaseEstimator):
    def fit_transform(self, X, y):
        return self.transform(X)

    def transform(self, X):
        return X - X.mean(axis=0)


class NumbersItsOwnClasses(GaussianNB):
    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


BROKEN = [
    ("sampler", NoPair, "contract"),
    ("classifier", UpsideDown, "contract"),
    ("sampler", RenamesItsArgument, "cloning"),
    ("sampler", Unseeded, "seeding"),
    ("sampler", InPlace, "inputs_untouched"),
    ("sampler", SMOTE, "tiny_minority"),
    ("sampler", DividesBySpread, "constant_columns"),
    ("features", CentresTheBatch, "independent_rows"),
    ("classifier", NumbersItsOwnClasses, "multiclass"),
]


@pytest.mark.parametrize(("kind", "factory", "check"), BROKEN)
def test_a_broken_plugin_fails_just_the_check_that_it_breaks(kind, factory, check):
    class Plugin:
        @imbbench.hookimpl
        def imbbench_register(self, registry):
            getattr(registry, kind)("broken", factory, multiclass=check == "multiclass")

    assert [f.check for f in run_checks("broken", plugins=[Plugin()]) if f.problem] == [check]
    with pytest.raises(AssertionError, match=check):
        assert_conforms("broken", plugins=[Plugin()])


@pytest.mark.parametrize("name", [n for n, m in METHODS.items() if m.owner == "imbbench_methods"])
def test_every_built_in_passes(name):
    if cause := missing_requirement(METHODS[name]):
        pytest.skip(cause)
    name = {"catboost": "catboost(20)", "gan": "gan(n_steps=50)"}.get(name, name)
    assert [(f.check, f.problem) for f in run_checks(name)] == [(check, "") for check in CHECKS]


def test_the_command_fails_with_the_fix():
    done = command("plugin", "check", "imblearn.over_sampling.SMOTE")
    assert done.returncode == 1
    assert "FAILED  tiny_minority" in done.stdout
    assert "Shrink neighbour" in done.stdout


def test_each_new_plugin_installs_and_passes_its_own_test(tmp_path, monkeypatch):
    kinds = ["sampler", "features", "classifier", "ensemble"]
    folders = [write_plugin(f"my_{kind}", kind, tmp_path, load_registry()) for kind in kinds]
    install = ["pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target"]
    subprocess.run([sys.executable, "-m", *install, tmp_path / "site", *folders], check=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *folders], capture_output=True, text=True
    )
    assert f"{4 * len(CHECKS)} passed" in done.stdout


@pytest.mark.parametrize(("name", "message"), [("smote", "registered by both"), ("a/b", "letters")])
def test_a_taken_or_impossible_name_writes_nothing(tmp_path, name, message):
    with pytest.raises(imbbench.InputError, match=message):
        write_plugin(name, "sampler", tmp_path, load_registry())
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif("jitter" in METHODS, reason="the example is installed, so its name is taken")
def test_the_example_is_what_plugin_new_writes(tmp_path):
    folder = write_plugin("jitter", "sampler", tmp_path, load_registry())
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) == 6
    for path in files:
        assert (EXAMPLE / path.relative_to(folder)).read_text() == path.read_text()
    with pytest.raises(imbbench.InputError, match="exists already"):
        write_plugin("jitter", "sampler", tmp_path, load_registry())
