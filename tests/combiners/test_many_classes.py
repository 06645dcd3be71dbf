"""Classifiers, combiners and wrappers on more than two classes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_wine
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import imbbench
from imbbench.data.dataset import Fold, Split
from imbbench.plugins.loading import load_registry
from imbbench.spec.needs import require_multiclass
from imbbench.spec.parse import parse
from imbbench_methods.combiners.calibration import Calibrated
from imbbench_methods.combiners.decomposition import OneVsOne, OneVsRest
from imbbench_methods.combiners.search import Tuned
from imbbench_methods.combiners.stacking import Stacking
from imbbench_methods.combiners.voting import Voting
from imbbench_methods.combiners.weighting import CostSensitive
from model_inputs import evaluated

X, Y = load_wine(return_X_y=True)
X = scale(X[:, :3])
FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)
LINEAR, BAYES = LogisticRegression(tol=1e-10), GaussianNB()
SPACE = {"C": [1.0, 0.001, 100]}
REGISTRY = load_registry()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (
            Stacking([BAYES, SVC()], final_estimator=LINEAR, cv=FOLDS),
            StackingClassifier([("a", BAYES), ("b", SVC())], LINEAR, cv=FOLDS),
        ),
        (Voting([BAYES, LINEAR]), VotingClassifier([("a", BAYES), ("b", LINEAR)], voting="soft")),
        (Calibrated(SVC(), cv=FOLDS), CalibratedClassifierCV(SVC(), cv=FOLDS, ensemble=False)),
        (Calibrated(BAYES, cv=FOLDS), CalibratedClassifierCV(BAYES, cv=FOLDS, ensemble=False)),
        (CostSensitive(SVC()), SVC(class_weight="balanced")),
        (
            Tuned(SVC(C=0.001), space=SPACE, scoring="f1", cv=FOLDS),
            GridSearchCV(SVC(), SPACE, scoring="f1_macro", cv=FOLDS),
        ),
        (OneVsRest(BAYES), OneVsRestClassifier(BAYES)),
        (OneVsRest(SVC()), OneVsRestClassifier(SVC())),
        (OneVsOne(LINEAR), OneVsOneClassifier(LINEAR)),
    ],
)
def test_equals_scikit_learns(ours, theirs):
    names = np.array(["barolo", "grignolino", "barbera"])[Y]
    method = "predict_proba" if hasattr(ours, "predict_proba") else "decision_function"
    scores = [getattr(model.fit(X[::2], names[::2]), method)(X) for model in (ours, theirs)]
    np.testing.assert_allclose(*scores, atol=1e-6)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("classes", [3, 4])
def test_a_training_fold_that_lacks_a_class_still_gives_every_column(classes):
    y = Y.copy()
    y[::7] = classes - 1
    dataset = imbbench.Dataset(
        "wine", pd.DataFrame(X).add_prefix("x"), y, classes=tuple("abcd"[:classes])
    )
    rows = np.arange(len(y))
    train, test = rows[(rows % 2 == 0) & (y != 1)], rows[1::2]
    specs = [
        *("naive_bayes", "svm", "xgboost", "xgboost.XGBClassifier", "smote+random_under+knn"),
        *("tuned(knn)", "one_vs_rest(tuned_threshold(svm))", "svm(class_weight={0: 1, 2: 99})"),
    ]
    outcomes = evaluated(dataset, Split((Fold(0, 0, 0, train, test),), "by hand", 0), specs)
    for outcome in outcomes:
        assert outcome.status == "ok", outcome.traceback
        assert outcome.scores.shape == (len(test), classes)
        assert (outcome.scores[:, 1] == outcome.scores.min(axis=1)).all()
        assert {0, 2} <= set(outcome.predictions) <= {0, 2, 3}, outcome.spec
        expected = average_precision_score(np.eye(classes)[y[test]], outcome.scores)
        assert outcome.metrics["average_precision"] == pytest.approx(expected)
    by_hand = GaussianNB().fit(X[train], y[train]).predict_proba(X[test])
    np.testing.assert_allclose(np.delete(outcomes[0].scores, 1, axis=1), by_hand, atol=1e-12)
    weighted = SVC(class_weight={0: 1, 2: 99}).fit(X[train], y[train])
    np.testing.assert_array_equal(outcomes[-1].predictions, weighted.predict(X[test]))


@pytest.mark.parametrize(
    ("spec", "culprit"),
    [
        ("tuned_threshold(knn)", "tuned_threshold"),
        ("voting([knn, tempc])", "tempc"),
        ("cost_sensitive(svm, ratio=3)", "cost_sensitive"),
    ],
)
def test_a_two_class_spec_is_refused_with_a_remedy_that_is_accepted(spec, culprit):
    with pytest.raises(imbbench.InputError, match=rf"^{culprit}.*two classes.*one_vs_rest\("):
        require_multiclass(parse(spec, REGISTRY))
    require_multiclass(parse(f"one_vs_rest({spec})", REGISTRY))


def test_dotted_classes_are_judged_by_their_tags():
    spec = "imblearn.over_sampling.SMOTE+sklearn.ensemble.ExtraTreesClassifier"
    require_multiclass(parse(spec, REGISTRY))
    with pytest.raises(imbbench.InputError, match="only two classes"):
        require_multiclass(parse("imbbench_methods.combiners.tempc.TempC(knn)", REGISTRY))
