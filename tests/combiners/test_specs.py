"""The classifiers, combiners, wrappers and features, built from specs as a run builds them."""

from importlib.util import find_spec

import numpy as np
import pytest

import imbbench
from imbbench_methods.classifiers import catalogue as classifiers
from imbbench_methods.combiners import catalogue as combiners
from imbbench_methods.features import catalogue as features
from model_inputs import awkward_tables


def every_spec():
    registry = imbbench.Registry()
    for catalogue in (classifiers, combiners, features):
        catalogue.register(registry)
    for name, method in registry.methods.items():
        if method.kind == "features":
            yield f"{name}+logistic_regression"
        elif name == "catboost":
            yield from ["catboost(10)"] * bool(find_spec("catboost"))
        elif method.wrapper:
            yield f"{name}(logistic_regression{', amount=0' * method.raw_input})"
        else:
            yield name


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("spec", list(every_spec()))
def test_awkward_tables_give_finite_scores(spec):
    for name, (X, y) in awkward_tables().items():
        model = imbbench.pipeline(spec, seed=0).fit(X, y)
        score = model.predict_proba if hasattr(model, "predict_proba") else model.decision_function
        rows = np.vstack([X, X + 0.5])
        assert np.isfinite(score(rows)).all(), name
        assert set(model.predict(rows)) <= {0, 1}, name
        np.testing.assert_allclose(score(rows[-1:]), score(rows)[-1:], atol=1e-9, err_msg=name)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("cost_sensitive(smote+knn)", "KNN takes no weights"),
        ("cost_sensitive(tuned_threshold(xgboost))", "inside it"),
        ("cost_sensitive(xgboost, ratio=0)", "ratio must be a number above 0"),
        ("tempc(svm)", "wrap it in calibrated"),
        ("min_risk(svm, amount=0)", "wrap it in calibrated"),
        ("tuned(constant)", "nothing to tune"),
        ("tuned(knn, space={'n_neighbours': [3]})", "did you mean n_neighbors"),
        ("tuned_threshold(knn, scoring='gmean')", "did you mean g_mean"),
        ("tuned_threshold(knn, cv=1)", "cv must be"),
        ("voting([knn, xgboost], weights=[1])", "one number for each member"),
        ("cmaes_ensemble([knn])", "at least two"),
        ("anomaly_scores(['iforrest'])+knn", "unknown detector 'iforrest'"),
        ("anomaly_scores([pca])+knn", "quote names"),
    ],
)
def test_a_spec_that_cannot_work_is_refused_before_any_fit(spec, cause):
    with pytest.raises(imbbench.InputError, match=cause):
        imbbench.pipeline(spec)
