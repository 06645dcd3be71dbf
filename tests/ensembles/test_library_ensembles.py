"""The ensembles that scikit-learn and imbalanced-learn also have, against theirs."""

import numpy as np
import pytest
from imblearn import ensemble as imblearn
from sklearn import config_context
from sklearn import ensemble as sklearn
from sklearn.tree import DecisionTreeClassifier

import imbbench
from imbbench_methods.ensembles.bagging import Bagging, BalancedBagging, EasyEnsemble
from imbbench_methods.ensembles.boosting import AdaBoost, ResamplingBoost
from imbbench_methods.ensembles.forests import BalancedRandomForest, ExtraTrees, RandomForest
from imbbench_methods.kernels import ranking, tree_cuts, tree_descent, tree_growth

FOREST = RandomForest, sklearn.RandomForestClassifier
EXTRA = ExtraTrees, sklearn.ExtraTreesClassifier
BAGGING = Bagging, sklearn.BaggingClassifier
BALANCED_FOREST = BalancedRandomForest, imblearn.BalancedRandomForestClassifier
BALANCED_BAGGING = BalancedBagging, imblearn.BalancedBaggingClassifier
EASY = EasyEnsemble, imblearn.EasyEnsembleClassifier
ADABOOST = AdaBoost, sklearn.AdaBoostClassifier


@pytest.mark.parametrize(
    ("ours", "theirs"), [FOREST, EXTRA, BAGGING, BALANCED_FOREST, BALANCED_BAGGING, EASY, ADABOOST]
)
def test_shared_parameters_have_the_librarys_defaults(ours, theirs):
    mine, library = ours().get_params(), theirs().get_params()
    shared = mine.keys() & library.keys()
    assert {name: mine[name] for name in shared} == {name: library[name] for name in shared}


@pytest.mark.parametrize(
    ("ours", "theirs", "parameters"),
    [
        (*FOREST, {}),
        (*FOREST, {"class_weight": "balanced", "min_samples_leaf": 5}),
        (*FOREST, {"class_weight": "balanced_subsample", "max_depth": 3}),
        (*FOREST, {"class_weight": {0: 5, 1: 1}, "max_samples": 50, "criterion": "entropy"}),
        (*FOREST, {"bootstrap": False, "class_weight": "balanced", "min_samples_split": 0.2}),
        (*EXTRA, {}),
        (*EXTRA, {"min_samples_leaf": 8, "max_features": 0.5}),
        (*EXTRA, {"min_weight_fraction_leaf": 0.05, "class_weight": "balanced"}),
        (*BAGGING, {}),
        (*BAGGING, {"max_features": 2, "max_samples": 0.5, "bootstrap": False}),
        (*BALANCED_FOREST, {}),
        (*BALANCED_FOREST, {"sampling_strategy": 0.7, "replacement": False}),
        (*BALANCED_BAGGING, {}),
    ],
)
def test_members_score_as_the_librarys_do_on_average(ours, theirs, parameters, pima):
    assert_alike_on_average(ours, theirs, parameters, pima, size=150)


@pytest.mark.parametrize(
    ("ours", "theirs", "parameters"),
    [
        (*FOREST, {"class_weight": "balanced", "min_samples_leaf": 5}),
        (*FOREST, {"class_weight": "balanced_subsample", "max_depth": 3}),
        (*EXTRA, {"class_weight": {0: 5, 1: 1, 2: 9, 3: 1}, "min_samples_leaf": 4}),
        (*BAGGING, {"max_features": 3}),
        (*BALANCED_FOREST, {}),
        (*BALANCED_FOREST, {"sampling_strategy": "majority", "replacement": False}),
        (*BALANCED_BAGGING, {}),
    ],
)
def test_so_they_do_among_many_classes(ours, theirs, parameters, four_classes):
    assert_alike_on_average(ours, theirs, parameters, four_classes, size=60)


@config_context(skip_parameter_validation=True, assume_finite=True)
def assert_alike_on_average(ours, theirs, parameters, fold, size):
    X, y, X_test, _ = fold
    large = ours(n_estimators=size * 40 // 3, random_state=0, **parameters)
    limit = large.fit(X, y).predict_proba(X_test)

    def distance(model, seed):
        scores = model(n_estimators=size, random_state=seed, **parameters).fit(X, y)
        return np.sqrt(np.mean((scores.predict_proba(X_test) - limit) ** 2))

    # The library's ensemble is about as near to our large one as our own small ones are.
    assert distance(theirs, 0) < 1.25 * max(distance(ours, seed) for seed in range(1, 6))


@pytest.mark.filterwarnings("ignore:divide by zero:RuntimeWarning:sklearn")
@pytest.mark.parametrize(("depth", "rate", "weighted"), [(1, 1.0, False), (2, 0.3, True)])
@pytest.mark.parametrize("fold", ["pima", "four_classes"])
def test_adaboost_equals_scikit_learns(depth, rate, weighted, fold, request):
    X, y, _, _ = request.getfixturevalue(fold)
    weights = np.random.default_rng(0).integers(0, 5, len(y)) * 0.7 if weighted else None
    ours = AdaBoost(max_depth=depth, learning_rate=rate, random_state=0).fit(X, y, weights)
    tree = DecisionTreeClassifier(max_depth=depth)
    theirs = sklearn.AdaBoostClassifier(tree, learning_rate=rate, random_state=0).fit(X, y, weights)
    seen = X if weights is None else X[weights > 0]
    np.testing.assert_allclose(ours.estimator_weights_, theirs.estimator_weights_, atol=1e-9)
    np.testing.assert_allclose(ours.predict_proba(seen), theirs.predict_proba(seen), atol=1e-9)
    np.testing.assert_allclose(
        ours.decision_function(seen), theirs.decision_function(seen), atol=1e-9
    )


@pytest.mark.parametrize(("fold", "labels"), [("pima", (0, 1)), ("four_classes", (0, 1, 3))])
def test_easy_ensemble_equals_the_librarys_when_no_row_is_dropped(fold, labels, request):
    X, y, X_test, _ = request.getfixturevalue(fold)
    size = min(100, *np.bincount(y)[list(labels)])
    rows = np.concatenate([np.flatnonzero(y == label)[:size] for label in labels])
    ours, theirs = (model(n_estimators=2, random_state=0).fit(X[rows], y[rows]) for model in EASY)
    np.testing.assert_allclose(ours.predict_proba(X_test), theirs.predict_proba(X_test), atol=1e-9)


def test_a_forests_votes_are_exact_fractions(pima):
    X, y, X_test, _ = pima
    scores = RandomForest(random_state=0).fit(X, y).predict_proba(X_test)[:, 1]
    assert set(scores) <= set(np.arange(101) / 100)


def test_one_compilation_serves_every_input(skewed):
    X, y = skewed
    frozen = X.copy()
    frozen.flags.writeable = False
    for matrix in (np.asfortranarray(X), frozen, X[:, :1], X.astype(int)):
        for model in (RandomForest(np.int8(2), max_depth=np.int32(3)), ExtraTrees(2), AdaBoost()):
            model.fit(matrix, y, np.ones(2 * len(y), int)[::2]).predict(matrix[:1])
    kernels = [
        *map(tree_growth.grower, (tree_cuts.best_cut, tree_cuts.random_cut)),
        tree_descent.descender(False),
        *(ranking._pack, ranking._unpack, ranking._key),
    ]
    assert [len(kernel.signatures) for kernel in kernels] == [1] * 6


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("random_forest", FOREST),
        ("extra_trees", EXTRA),
        ("bagging", BAGGING),
        ("balanced_random_forest", BALANCED_FOREST),
        ("balanced_bagging", BALANCED_BAGGING),
        ("easy_ensemble", EASY),
        ("rus_boost", (ResamplingBoost, imblearn.RUSBoostClassifier)),
    ],
)
def test_a_parameter_that_only_the_library_has_is_refused_with_its_path(name, pair):
    ours, theirs = pair
    lacking = theirs().get_params().keys() - ours().get_params().keys()
    path = f"{theirs.__module__.split('._')[0]}.{theirs.__name__}"
    assert lacking
    for parameter in lacking:
        with pytest.raises(imbbench.InputError, match=rf"{path}\({parameter}="):
            imbbench.pipeline(f"{name}({parameter}=1)")
