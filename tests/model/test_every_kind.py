"""Every built-in method survives the model file, and scores a row alone as it does among others."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import imbbench
from imbbench.plugins.loading import load_registry
from imbbench.spec.factories import missing_requirement

METHODS = [m for m in load_registry().methods.values() if m.name != "none"]
# Fewer rounds than the defaults, for the same classes.
SHORT = {
    "catboost": "catboost(iterations=20)",
    "gan": "gan(n_steps=5)+knn",
}


def spec_of(method):
    if method.kind in ("sampler", "features"):
        return f"{method.name}+naive_bayes"
    needs_member = None in method.members.values()
    return f"{method.name}(logistic_regression)" if needs_member else method.name


@pytest.fixture(scope="module")
def base():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(150, 3)), columns=["a", "b", "amount"])
    table["label"] = (table["a"] + rng.normal(0, 0.4, 150) > 0.7).astype(int)
    table["amount"] = table["amount"].abs() * 100
    table["kind"], table.loc[::9, "b"] = rng.choice(["x", "y", "z"], 150), np.nan
    options = {"amount": "amount", "repeats": 1, "jobs": 1, "quiet": True}
    X, y = table.drop(columns="label"), table["label"]
    model = imbbench.run(X=X, y=y, pipelines="constant", **options).fit()
    return model, table, model.schema.dataset(table)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_saved_and_loaded_scores_are_equal(method, base, tmp_path):
    if cause := missing_requirement(method):
        pytest.skip(cause)
    model, table, data = base
    with warnings.catch_warnings(action="ignore"):
        spec = SHORT.get(method.name) or spec_of(method)
        estimator = imbbench.pipeline(spec, amount="amount").fit(data.X, data.y)
    model = replace(model, estimator=estimator, card=replace(model.card, threshold=None))
    scores, predictions = model.outputs(data.X)
    model.save(tmp_path / "m")
    loaded = imbbench.load_model(tmp_path / "m")
    np.testing.assert_array_equal(loaded.outputs(data.X), [scores, predictions])
    np.testing.assert_allclose(loaded.scores(table[9:10]), scores[9:10], rtol=1e-9, atol=1e-12)
