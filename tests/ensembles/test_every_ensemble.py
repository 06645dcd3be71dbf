"""What every registered ensemble must do."""

import numpy as np
import pytest
import skops.io
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

from imbbench import Adaptation, InputError, Registry
from imbbench.plugins.entries import resolve
from imbbench_methods.ensembles import catalogue

pytestmark = pytest.mark.filterwarnings("ignore::imbbench.Adaptation")

REGISTRY = Registry()
catalogue.register(REGISTRY)
# One is scikit-learn's own class; the other trains a GAN in each fit, and has a test of its own.
NAMES = [name for name in REGISTRY.methods if name not in ("gradient_boosting", "gan_adaboost")]
MULTICLASS = [name for name in NAMES if REGISTRY.methods[name].multiclass]

WEIGHTS_ARE_NOT_COPIES = {
    "random_forest": "the bootstrap draws as many rows as the table has",
    "bagging": "the bootstrap draws as many rows as the table has",
    "balanced_random_forest": "the draws follow the number of minority rows",
    "smote_boost": "the number of synthetic rows follows the class sizes",
    "msmote_boost": "the number of synthetic rows follows the class sizes",
    "rus_boost": "the draws follow the number of minority rows",
    "adacost": "the majority's cost follows the class sizes",
}


def build(name, **parameters):
    method = REGISTRY.methods[name]
    return resolve(method.factory)(**{**method.defaults, "random_state": 0, **parameters})


def small(name):
    model = build(name)
    sizes = {"n_estimators": 5, "n_rounds": 5}
    return model.set_params(**{key: sizes[key] for key in sizes if key in model.get_params()})


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", NAMES)
def test_scikit_learns_estimator_checks(name):
    excused = {}
    if name in WEIGHTS_ARE_NOT_COPIES:
        excused["check_sample_weight_equivalence_on_dense_data"] = WEIGHTS_ARE_NOT_COPIES[name]
    model = small(name)
    if hasattr(model, "booster"):
        # The checks fit a hundred times, and two stages of two trees take every path.
        model.set_params(n_estimators=2, n_rounds=2)
    check_estimator(model, expected_failed_checks=excused)


@pytest.mark.parametrize("name", [*NAMES, "gradient_boosting"])
def test_it_learns_a_real_table(name, pima):
    X, y, X_test, y_test = pima
    assert roc_auc_score(y_test, build(name).fit(X, y).predict_proba(X_test)[:, 1]) > 0.7


@pytest.mark.parametrize("name", MULTICLASS)
@pytest.mark.parametrize("estimator", [None, KNeighborsClassifier(), LinearSVC()], ids=str)
def test_it_learns_many_classes_whose_labels_have_gaps(name, estimator, four_classes):
    X, y, X_test, y_test = four_classes
    labels, model = np.array([0, 2, 3, 7]), small(name).set_params(n_estimators=10)
    if hasattr(model, "estimator"):
        model.set_params(estimator=estimator)
    scores = model.fit(X, labels[y]).predict_proba(X_test)
    assert roc_auc_score(y_test, scores, multi_class="ovr") > 0.75
    np.testing.assert_array_equal(model.predict(X_test), labels[scores.argmax(axis=1)])


@pytest.mark.parametrize("name", MULTICLASS)
def test_classes_of_one_or_two_rows_are_kept(name, four_classes, recwarn):
    X, y = four_classes[0], np.r_[4, 5, 5, four_classes[1][3:]]
    scores = small(name).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(scores.sum(axis=1), 1)
    assert scores[0, 4] > 0 and scores[1, 5] > 0
    notes = " ".join(str(each.message) for each in recwarn if each.category is Adaptation)
    assert ("nothing synthesised" in notes and "from 5 to 1" in notes) == ("smote" in name)


@pytest.mark.parametrize("name", sorted({*NAMES} - {*MULTICLASS}))
def test_the_others_refuse_many_classes(name, four_classes):
    with pytest.raises(InputError, match="one_vs_rest"):
        small(name).fit(*four_classes[:2])


@pytest.mark.parametrize("name", NAMES)
def test_skops_saves_the_fitted_model(name, skewed, four_classes):
    X, y = four_classes[:2] if name in MULTICLASS else skewed
    model = small(name).fit(X, y)
    saved = skops.io.dumps(model)
    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("name", ["random_forest", "rus_boost", "balance_cascade"])
def test_the_positive_class_may_be_the_larger(name, skewed):
    X, y = skewed
    plain, swapped = small(name).fit(X, y), small(name).fit(X, 1 - y)
    np.testing.assert_array_equal(plain.predict_proba(X), swapped.predict_proba(X)[:, ::-1])


@pytest.mark.parametrize("name", NAMES)
def test_the_minority_may_be_either_label(name, skewed):
    X, y = skewed
    plain, renamed = small(name).fit(X, y), small(name).fit(X, np.where(y, "fraud", "normal"))
    np.testing.assert_array_equal(plain.predict_proba(X), renamed.predict_proba(X)[:, ::-1])


@pytest.mark.parametrize("name", NAMES)
def test_the_seed_decides_the_model(name, skewed):
    X, y = skewed
    X = np.hstack([X, X])
    X_new = np.random.default_rng(0).normal(size=X.shape)
    first, again, other = (
        small(name).set_params(random_state=seed).fit(X, y).predict_proba(X_new)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("n_minority", [1, 2, 20])
@pytest.mark.parametrize("table", ["constant", "repeated", "plain"])
def test_degenerate_tables_give_finite_scores(name, n_minority, table):
    X = np.random.default_rng(0).normal(size=(40, 3))
    X = {"constant": X * 0, "repeated": X[np.arange(40) % 3], "plain": X}[table]
    scores = small(name).fit(X, (np.arange(40) < n_minority).astype(int)).predict_proba(X)
    assert ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize("name", [name for name in NAMES if hasattr(build(name), "estimator")])
@pytest.mark.parametrize("estimator", [KNeighborsClassifier(15), LinearSVC()], ids=["knn", "svm"])
def test_members_may_lack_weights_or_probabilities(name, estimator, pima):
    X, y, X_test, y_test = pima
    model = small(name).set_params(estimator=estimator).fit(X, y)
    assert roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]) > 0.65
    assert not hasattr(estimator, "classes_")


@pytest.mark.parametrize("name", NAMES)
def test_every_value_in_the_search_space_fits(name, skewed):
    for parameter, values in REGISTRY.methods[name].space.items():
        for value in values:
            assert clone(small(name)).set_params(**{parameter: value}).fit(*skewed).model_


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("random_forest", "n_estimators", 0),
        ("random_forest", "max_features", "half"),
        ("random_forest", "min_samples_leaf", 2.5),
        ("random_forest", "criterion", "twoing"),
        ("random_forest", "class_weight", {0: -1, 1: 1}),
        ("extra_trees", "max_samples", 10),
        ("bagging", "max_features", 99),
        ("adaboost", "learning_rate", float("nan")),
        ("adaboost", "estimator", "knn"),
        ("easy_ensemble", "sampling_strategy", 0.01),
        ("balance_cascade", "threshold", 0.3),
    ],
)
def test_a_bad_parameter_is_named(name, parameter, value, skewed):
    with pytest.raises(InputError, match=parameter):
        build(name, **{parameter: value}).fit(*skewed)


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e300])
def test_values_that_a_tree_cannot_hold_are_refused(value, skewed):
    X, y = skewed
    model, spoilt = small("random_forest").fit(X, y), X.copy()
    spoilt[7, 1] = value
    with pytest.raises(InputError, match="NaN, infinity or a value too large"):
        model.predict(spoilt)
    with pytest.raises(InputError, match="NaN, infinity or a value too large"):
        model.fit(spoilt, y)


@pytest.mark.parametrize("name", ["random_forest", "extra_trees", "adaboost", "smote_boost"])
def test_the_scale_of_the_weights_changes_nothing(name, skewed):
    X, y = skewed
    weights = np.random.default_rng(0).random(len(y))
    tiny, huge = (small(name).fit(X, y, weights * 2.0**power) for power in (-900, 900))
    scores = tiny.predict_proba(-X)
    np.testing.assert_array_equal(scores, huge.predict_proba(-X))
    assert not np.array_equal(scores, small(name).fit(X, y).predict_proba(-X))
