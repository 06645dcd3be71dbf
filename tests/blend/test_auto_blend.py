"""auto_blend as its users meet it."""

import warnings

import numpy as np
import pandas as pd
import pytest
import skops.io
from lightgbm import LGBMClassifier
from scipy.special import expit
from sklearn.datasets import load_wine
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

import running
from imbbench import Adaptation, InputError
from imbbench.testing import assert_conforms
from imbbench.toolkit import Costs, FoldContext
from imbbench_methods.blend.estimator import AutoBlend, Choice


def customers(rows, seed):
    """A table whose risk lies in a number, a gap and a category of 50 levels; and that risk."""
    rng = np.random.default_rng(seed)
    shop, spend, unknown = (
        rng.integers(50, size=rows),
        rng.normal(size=rows),
        rng.random(rows) < 0.2,
    )
    X = pd.DataFrame(
        {
            "spend": np.exp(spend),
            "age": np.where(unknown, np.nan, rng.normal(40, 10, rows)),
            "shop": pd.Categorical([f"shop {number}" for number in shop]),
            "plan": rng.choice(np.array(["basic", "pro", None]), rows),
        }
    )
    risk = expit(spend + 2 * unknown + 2.5 * (shop % 5 == 0) - 3.3)
    return X, (rng.random(rows) < risk).astype(int), risk


def fit(X, y, context=None, effort=0.2, **parameters):
    return AutoBlend(effort, random_state=0, **parameters).fit(X, y, context)


@pytest.fixture(scope="module")
def model():
    return fit(*customers(1500, 0)[:2], effort=1.0)


def test_conforms():
    assert_conforms("auto_blend(effort=0.1)")


def test_comes_close_to_the_true_probabilities(model):
    X, y, risk = customers(6000, 1)
    found = model.predict_proba(X)[:, 1]
    train, labels, _ = customers(1500, 0)
    kinds = {"plan": "category"}
    rival = LGBMClassifier(verbose=-1, n_jobs=1).fit(train.astype(kinds), labels)
    ours, theirs, best = (
        average_precision_score(y, scores)
        for scores in (found, rival.predict_proba(X.astype(kinds))[:, 1], risk)
    )
    assert theirs < ours < best
    assert np.abs(found - risk).mean() < 0.05
    assert found.mean() == pytest.approx(risk.mean(), abs=0.02)
    assert f1_score(y, model.predict(X)) > f1_score(y, found > 0.5)
    assert sum(model.weights_.values()) == pytest.approx(1)


def test_a_row_scores_the_same_alone_with_any_dtype_and_after_saving(model):
    X = customers(20, 2)[0].astype({"shop": object})
    X.loc[3, "shop"], X.loc[4, "spend"] = "never seen", np.nan
    expected = model.predict_proba(X)
    saved = skops.io.dumps(model)
    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    alone = [
        loaded.predict_proba(X[row : row + 1].astype({"shop": "category"})) for row in range(6)
    ]
    assert np.vstack(alone) == pytest.approx(expected[:6], abs=1e-12)


def test_stays_at_chance_on_noise_and_knows_it():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(3600, 8))).add_prefix("x")
    X["id"] = pd.Categorical(rng.integers(400, size=3600))
    y = (rng.random(3600) < 0.1).astype(int)
    found = fit(X[:600], y[:600]).predict_proba(X[600:])[:, 1]
    assert roc_auc_score(y[600:], found) == pytest.approx(0.5, abs=0.05)
    assert found.std() < 0.04


def test_inner_folds_keep_groups_together():
    # Each group has its own spot and label, which say nothing about a new group.
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 8)
    X = rng.normal(size=(60, 5))[groups] + rng.normal(0, 0.01, (480, 5))
    y, new = (groups % 4 == 0).astype(int), rng.normal(size=(500, 5))
    fooled, told = (fit(X, y, c).predict_proba(new)[:, 1] for c in (None, FoldContext(groups)))
    assert told.std() < fooled.std() / 2


def test_costs_and_amounts_set_the_threshold():
    X, y, _ = customers(500, 0)
    for miss in (2, 20):
        found = fit(X, y, FoldContext(costs=Costs(miss, 1))).threshold_
        assert found == pytest.approx(1 / (1 + miss), rel=0.3)
    # Every alert costs 10 by default, so one pays above a chance of 10 in the amount.
    amounts = FoldContext(amounts=np.full(500, 100.0))
    assert fit(X, y, amounts).threshold_ == pytest.approx(0.1, rel=0.3)
    assert fit(X, y, amounts, scoring="f1").threshold_ == fit(X, y).threshold_


def test_many_classes_with_one_of_a_single_row():
    X, y = load_wine(return_X_y=True)
    names = np.array(["barolo", "grignolino", "barbera", "odd"])[np.r_[3, y[1:]]]
    with pytest.warns(Adaptation, match="too few distinct minority rows"):
        model = fit(X[::2], names[::2])
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert np.mean(model.predict(X[1::2]) == names[1::2]) > 0.9


@pytest.mark.parametrize(
    "column",
    [
        np.ones(60),
        np.full(60, np.nan),
        np.r_[np.inf, -1e308, 1e308, np.arange(57) * 1e-300],
        np.r_[np.zeros(59), 5e-324],
        pd.date_range("2020-01-01", periods=60, tz="UTC"),
        np.arange(60).astype(str),
    ],
)
def test_an_awkward_column_alone_gives_probabilities(column):
    X = pd.DataFrame({"x": column})
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        found = fit(X, np.arange(60) % 6 == 0, effort=0.1).predict_proba(X)
    assert ((found > 0) & (found < 1)).all()


@pytest.mark.parametrize(
    ("parameters", "named"), [({"effort": 0}, "effort"), ({"scoring": "f2"}, "f2")]
)
def test_bad_parameters_are_named(parameters, named):
    with pytest.raises(InputError, match=named):
        fit(*customers(50, 0)[:2], **parameters)


def test_says_what_it_chose():
    with pytest.warns(Choice, match=r"oblivious boosting \d+%.*alerting above 0\.\d+ for f1"):
        fit(*customers(100, 0)[:2])


def test_a_run_on_forward_folds_stores_the_choice(tmp_path):
    X, y, _ = customers(900, 0)
    X.assign(day=np.arange(900) // 10, label=y).to_csv(tmp_path / "t.csv", index=False)
    options = {"time": "day", "amount": "spend", "cost": "20:1", "folds": 2}
    pipelines = ["auto_blend(effort=0.2)", "smote_nc+auto_blend(effort=0.2)"]
    table = running.run(
        tmp_path / "out", data=tmp_path / "t.csv", pipelines=pipelines, **options
    ).table
    assert set(table["status"]) == {"ok"}
    assert table["note"].str.contains("for savings").all()
    assert table["roc_auc"].min() > 0.65
