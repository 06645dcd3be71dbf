"""What a method is told about its training rows, in a run and in `imbbench.pipeline`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import imbbench
from imbbench.data.splits import make_split
from imbbench.plugins.loading import load_registry
from imbbench.spec.needs import needs_amount, reads_costs
from imbbench.spec.parse import parse
from imbbench.spec.sweep import with_parameter
from imbbench.toolkit import Classifier, Costs, FoldContext
from model_inputs import Plugin, evaluated

ROWS = 200
SEEN = []


class Listener(Classifier):
    accepts = "tables"

    def __init__(self, tag=0, cv=None):
        self.tag = tag
        self.cv = cv

    def fit(self, X, y, context=None):
        SEEN.append((self._start_fit(X, y)[0], context))
        return self

    def _probability(self, X):
        return np.full(len(X), 0.25)


class OwnFolds(Listener):
    """Written without a thought of contexts."""

    def fit(self, X, y):
        self._start_fit(X, y)
        SEEN.extend((X[train, 0], X[test, 0]) for train, test in self.cv.split(X, y))
        return self


class Halver:
    """Has smote_variants' interface."""

    def sample(self, X, y):
        SEEN.append("sampled")
        return X[::2], y[::2]


def register(registry):
    registry.classifier("listener", Listener)
    registry.classifier("pricer", Listener, costs="optional")
    registry.classifier("raw", Listener, raw_input=True)
    registry.classifier("own_folds", OwnFolds, inner_folds=True)
    registry.sampler("halver", Halver)
    registry.metric("few_alerts", lambda labels, scores, predictions: -predictions.mean())


@pytest.fixture(autouse=True)
def forget():
    SEEN.clear()


@pytest.fixture(scope="module")
def data():
    """The first column is the row's number; its group, time and amount follow from that."""
    rng, row = np.random.default_rng(0), np.arange(ROWS)
    y = (row % 5 == 0).astype(int)
    X = pd.DataFrame({"row": row * 1.0, "x": rng.normal(size=ROWS) + y, "value": row * 2.0})
    X["shop"] = pd.Categorical(rng.choice(["a", "b", "c"], ROWS))
    return imbbench.Dataset("marked", X, y, groups=row // 4, amount="value")


def fit(how, data, spec, split=None):
    split = split or make_split(data)
    if how == "run":
        (outcome,) = evaluated(data, split, [spec], register)
        assert outcome.status == "ok", outcome.traceback
        return outcome
    model = imbbench.pipeline(spec, scale="none", amount="value", plugins=[Plugin(register)])
    return model.fit(data.X, data.y, context=FoldContext(groups=data.groups))


@pytest.mark.parametrize("how", ["run", "pipeline"])
@pytest.mark.parametrize(
    "spec",
    [
        "listener",
        "random_under+listener",
        "random_over+tomek+listener",
        "hbos_score+random_under+listener",
        "tuned_threshold(random_under+listener)",
        "calibrated(stacking([listener, voting([enn+listener])], cv=2), cv=2)",
        "tuned(listener, space={'tag': [1]})",
        "min_risk(cmaes_ensemble([listener, knn], generations=0))",
        "one_vs_one(tempc(listener))",
    ],
)
def test_every_fit_is_told_the_facts_of_its_own_rows(data, how, spec):
    fit(how, data, spec)
    assert SEEN
    for X, context in SEEN:
        np.testing.assert_array_equal(context.groups, X[:, 0] // 4)
        np.testing.assert_array_equal(context.amounts, X[:, 0] * 2)
        assert context.categories == (range(X.shape[1] - 3, X.shape[1]),)


@pytest.mark.parametrize("how", ["run", "pipeline"])
def test_synthetic_rows_have_no_group_and_break_the_one_hot_blocks(data, how):
    fit(how, data, "smote(0.5)+random_under+listener")
    ((X, context),) = SEEN
    real = X[:, 0] % 1 == 0
    np.testing.assert_array_equal(context.synthetic, ~real)
    np.testing.assert_array_equal(context.groups, np.where(real, X[:, 0] // 4, -1))
    assert context.categories == ()


def test_a_sampler_that_hides_its_rows_origins_gets_a_note_only_where_that_matters(data):
    assert "ignore groups and time" in fit("run", data, "halver+listener").note
    assert fit("run", data, "halver+knn").note == ""


@pytest.mark.parametrize("how", ["run", "pipeline"])
def test_a_method_that_only_calls_cv_split_still_keeps_groups_whole(data, how):
    fit(how, data, "own_folds")
    assert len(SEEN) == 5
    assert not any(set(train // 4) & set(test // 4) for train, test in SEEN)


def test_times_and_the_gap_reach_the_inner_folds(data):
    data = replace(data, groups=None, time=np.arange(ROWS) * 1.0)
    split = replace(make_split(data), gap=6.0)
    fit("run", data, "own_folds", split)
    assert SEEN
    assert all(train.max() + 6 <= test.min() for train, test in SEEN)
    for spec in ("stacking([knn, naive_bayes])", "calibrated(svm)", "tuned(knn)"):
        fit("run", data, spec, split)


@pytest.mark.parametrize("how", ["run", "pipeline"])
@pytest.mark.parametrize(
    ("spec", "is_raw"),
    [
        ("raw", True),
        ("tuned_threshold(raw)", True),
        ("min_risk(stacking([raw, knn], passthrough=True))", True),
        ("smote+raw", False),
        ("pca+calibrated(raw)", False),
    ],
)
def test_a_raw_method_sees_the_table_unless_a_step_comes_first(data, how, spec, is_raw):
    fit(how, data, spec)
    assert {isinstance(X, pd.DataFrame) for X, _ in SEEN} == {is_raw}


def test_costs_reach_only_the_specs_whose_identity_holds_them(data):
    evaluated(data, make_split(data), ["listener", "pricer"], register, Costs(3, 2))
    assert [context.costs for _, context in SEEN] == [None, Costs(3, 2)]
    registry = load_registry([Plugin(register)])
    for text, expected in {
        "raw": (False, False),
        "pricer": (True, False),
        "min_risk(knn)": (True, True),
        "min_risk(knn, amount='value')": (True, False),
        "voting([tuned(knn, scoring='savings')])": (True, True),
    }.items():
        spec = parse(text, registry)
        assert (reads_costs(spec), needs_amount(spec)) == expected, text


def test_a_plugin_s_metric_tunes_a_threshold(data):
    usual, sparing = (
        fit("run", data, f"tuned_threshold(naive_bayes, scoring='{name}')").predictions.sum()
        for name in ("recall", "few_alerts")
    )
    assert sparing <= 2 < 20 < usual


def test_a_sweep_of_ten_values_resamples_once_and_chains_share_their_start(data):
    registry = load_registry([Plugin(register)])
    specs = [
        with_parameter(parse(text, registry), "knn", "n_neighbors", str(k), registry).text
        for text in ("halver+knn", "halver+smote+knn", "halver+smote+enn+knn")
        for k in range(1, 11)
    ]
    outcomes = evaluated(data, make_split(data), specs, register)
    assert SEEN == ["sampled"]
    fold = make_split(data).folds[-1]
    for outcome in outcomes[::7]:
        options = {"seed": fold.seed, "scale": "none", "plugins": [Plugin(register)]}
        model = imbbench.pipeline(outcome.spec, **options)
        model.fit(data.X.iloc[fold.train], data.y[fold.train])
        expected = model.predict_proba(data.X.iloc[fold.test])[:, 1]
        np.testing.assert_array_equal(outcome.scores, expected)


def own_preprocessing():
    coding = make_column_transformer((OneHotEncoder(), ["shop"]), (StandardScaler(), ["x"]))
    return make_pipeline(coding, LogisticRegression())


@pytest.mark.parametrize(
    "estimator",
    [own_preprocessing(), GridSearchCV(own_preprocessing(), {"logisticregression__C": [1, 9]})],
)
def test_a_live_pipeline_gets_the_table_and_is_left_unfitted(data, estimator):
    split = make_split(data)
    (outcome,) = evaluated(data, split, ["prod"], lambda r: r.estimator("prod", estimator))
    assert not hasattr(estimator, "classes_")
    train, test = split.folds[-1].train, split.folds[-1].test
    expected = estimator.fit(data.X.iloc[train], data.y[train]).predict_proba(data.X.iloc[test])
    np.testing.assert_allclose(outcome.scores, expected[:, 1], atol=1e-12)


def test_a_live_estimator_keeps_its_seed_and_takes_parameters():
    def plugin(estimator):
        return [Plugin(lambda registry: registry.estimator("prod", estimator))]

    for seed, expected in ((5, 5), (None, 9)):
        plugins = plugin(RandomForestClassifier(7, random_state=seed))
        _, built = imbbench.pipeline("prod(max_depth=2)", seed=9, plugins=plugins)
        assert (built.n_estimators, built.max_depth, built.random_state) == (7, 2, expected)
    frozen = FrozenEstimator(LogisticRegression().fit([[0], [1]], [0, 1]))
    for unfit, cause in ((frozen, "seen the test rows"), (len, "no scikit-learn estimator")):
        with pytest.raises(imbbench.InputError, match=cause):
            imbbench.pipeline("prod", plugins=plugin(unfit))
