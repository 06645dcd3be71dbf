import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import imbbench
from imbbench.plugins.loading import load_registry
from imbbench.spec.cross import cross, uncross
from imbbench.spec.parse import parse, parse_step, split_list
from imbbench.spec.spelling import respell, split_chain
from imbbench.spec.steps import text_of
from imbbench.spec.sweep import with_parameter
from imbbench_suites import keel

REGISTRY = load_registry()
FOREST = "sklearn.ensemble.ExtraTreesClassifier"


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("none+knn", "knn"),
        (" pca + none + (knn()) ", "pca+knn"),
        ("knn(weights='distance',n_neighbors=3)", 'knn(n_neighbors=3, weights="distance")'),
        ("smote + none + random_under() + knn", "smote+random_under+knn"),
        ("tuned(knn, scoring=f_beta(beta=2.0))", 'tuned(knn, scoring="f_beta(2)")'),
        ("knn(3)", "knn(n_neighbors=3)"),
        ("svm(C=1e1, class_weight={1:5, 0:1})", "svm(C=10.0, class_weight={0: 1, 1: 5})"),
        ("mlp(hidden_layer_sizes=(8,))", "mlp(hidden_layer_sizes=(8,))"),
        ("tuned_threshold(estimator=none+xgboost)", "tuned_threshold(xgboost)"),
        ("stacking([knn,decision_tree,random_forest])", "stacking"),
        ("stacking([knn, smote_enn + svm], cv=3)", "stacking([knn, smote_enn+svm], cv=3)"),
        (f"{FOREST}(n_estimators = 300)", f"{FOREST}(n_estimators=300)"),
    ],
)
def test_each_spec_has_one_spelling(typed, canonical):
    assert parse(typed, REGISTRY).text == canonical
    assert parse(canonical, REGISTRY).text == canonical


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("smoet+knn", "unknown method 'smoet'; did you mean smote"),
        ("XGBoost", "did you mean xgboost"),
        ("smote(k_neighbours=3)+knn", "did you mean k_neighbors"),
        ("xgboost(max_dept=3)", "did you mean max_depth"),
        ("xgboost(booster='dart')", r"write xgboost.XGBClassifier\(booster="),
        ("tuned(knn, scoring='fit_seconds')", "predictions do not decide"),
        ("tuned(svm, scoring='brier')", "wrap it in calibrated"),
        ("tempc(min_risk(knn))", "around the whole spec"),
        ("knn(3, n_neighbors=4)", "n_neighbors twice"),
        ("knn(weights=distance)", 'write weights="distance"'),
        ("smote+", "malformed spec"),
        ("", "malformed spec"),
        ("smote", "not a model"),
        ("knn+smote", "knn is classifier"),
        ("smote+pca+knn", r"the form is \[features\+\]"),
        ("smote*knn", "no method's name"),
        ("tuned_threshold", "needs pipelines"),
        ("tuned_threshold(smote)", "not a model"),
        ("stacking(knn)", "a list of specs"),
        ("smote+min_risk(knn)", "around the whole spec"),
        ("cost_sensitive(knn)", "weights"),
        ("sklearn.ensemble.ExtraTreeClassifer", "did you mean ExtraTreesClassifier"),
        ("sklearn.linear_model.LinearRegression", "no classifier"),
        ("nowhere.Model", "cannot import nowhere"),
        ("numpy.load('x')", "not an estimator or sampler class"),
        ("subprocess.Popen('ls')", "not an estimator or sampler class"),
        ("knn(n_neighbors=__import__('os').getpid())", "malformed spec"),
        ("knn(n_neighbors=[x for x in 'a'])", "not a number"),
        ("knn(p=1e999)", "not a number"),
        ("calibrated(" * 90 + "knn" + ")" * 90, "nest"),
        ("knn" + " " * 6000, "5,000 characters"),
    ],
)
def test_a_bad_spec_gets_one_clear_line(spec, message):
    with pytest.raises(imbbench.InputError, match=message) as raised:
        imbbench.pipeline(spec)
    assert "\n" not in str(raised.value)


def test_standard_modules_are_not_even_imported():
    with pytest.raises(imbbench.InputError):
        parse("this.s", REGISTRY)
    assert "this" not in sys.modules


PIECES = [*"()[]{},:=+.'-1 ", "knn", "smote", "stacking", "none", "pca", "cv", "calibrated", "None"]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_is_refused_or_has_a_stable_spelling(text):
    try:
        spelt = parse(text, REGISTRY).text
    except imbbench.InputError:
        return
    assert parse(spelt, REGISTRY).text == spelt


@pytest.mark.parametrize(
    ("model", "crossed"),
    [
        ("knn", "pca+smote+knn"),
        ("cost_sensitive(svm)", "pca+smote+cost_sensitive(svm)"),
        ("stacking", "pca+stacking([smote+knn, smote+decision_tree, smote+random_forest])"),
        ("calibrated(stacking([knn, svm]))", "pca+calibrated(stacking([smote+knn, smote+svm]))"),
        ("tuned(min_risk(knn))", "tuned(min_risk(pca+smote+knn))"),
        ("min_risk(knn)", "min_risk(pca+smote+knn)"),
        ("min_risk(calibrated(svm))", "min_risk(pca+calibrated(smote+svm))"),
    ],
)
def test_a_crossed_sampler_goes_inside_inner_folds_and_comes_out_again(model, crossed):
    pca, smote = parse_step("pca", "features", REGISTRY), parse_step("smote", "sampler", REGISTRY)
    assert cross(pca, smote, parse(model, REGISTRY)).text == crossed
    assert tuple(map(text_of, uncross(parse(crossed, REGISTRY)))) == ("pca", "smote", model)


def test_a_chain_of_samplers_is_crossed_as_one():
    chain = parse_step("smote(1e+16) + enn", "sampler", REGISTRY)
    spec = cross(None, chain, parse("calibrated(svm)", REGISTRY))
    assert spec.text == f"calibrated({chain.text}+svm)"
    assert text_of(uncross(spec)[1]) == chain.text
    assert split_chain(chain.text) == ("smote(sampling_strategy=1e+16)", "enn")


@pytest.mark.parametrize(
    ("spec", "setting", "expected"),
    [
        ("smote+enn+knn(3)", "knn n_neighbors 7", "smote+enn+knn(n_neighbors=7)"),
        ("enn+smote+knn", "smote k_neighbors 2", "enn+smote(k_neighbors=2)+knn"),
        ("voting", "knn p 1", "voting([knn(p=1), decision_tree, random_forest])"),
        ("tuned(knn)", "tuned scoring f_beta(2)", 'tuned(knn, scoring="f_beta(2)")'),
        ("bagging", "bagging estimator knn", "bagging(estimator=knn)"),
        ("svm", "knn p 1", None),
    ],
)
def test_a_parameter_is_set_wherever_its_step_stands(spec, setting, expected):
    changed = with_parameter(parse(spec, REGISTRY), *setting.split(), REGISTRY)
    assert (changed and changed.text) == expected


def test_a_swept_parameter_is_checked():
    with pytest.raises(imbbench.InputError, match="did you mean n_neighbors"):
        with_parameter(parse("knn", REGISTRY), "knn", "neighbors", "3", REGISTRY)


def test_lists_split_at_their_own_commas_only():
    assert split_list("a,b(x=1, y=[2,3]), c") == ["a", "b(x=1, y=[2, 3])", "c"]


def test_a_typed_baseline_finds_its_stored_spelling():
    known = ['smote+knn(p=1, weights="distance")', "knn"]
    assert respell("smote() + knn(weights='distance',p=1)", known) == known[0]
    assert respell("none+knn", known) == "knn"
    assert respell("svm", known) == "svm"


def test_every_unset_seed_gets_the_fold_s_and_a_set_one_stays():
    spec = f"stacking([smote+{FOREST}, random_under(random_state=1)+xgboost])"
    first, second = imbbench.pipeline(spec, seed=7)[-1].estimators
    assert [step.random_state for _, step in first.steps + second.steps] == [7, 7, 1, 7]


class Unclonable:
    def __init__(self, share=1.0):
        self.share = float(share) + 0

    def fit_resample(self, X, y):
        return X[::2], y[::2]


class Plugin:
    @imbbench.hookimpl
    def imbbench_register(self, registry):
        registry.sampler("unclonable", Unclonable)


def test_a_sampler_that_fails_clone_works_inside_meta_estimators():
    with pytest.raises(TypeError):
        clone(Unclonable())
    data = keel.load("pima")
    pipeline = imbbench.pipeline("calibrated(unclonable+naive_bayes)", plugins=[Plugin()])
    assert np.mean(cross_val_score(pipeline, data.X, data.y, cv=2, scoring="roc_auc")) > 0.75
