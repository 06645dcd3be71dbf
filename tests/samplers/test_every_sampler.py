"""What every registered sampler must do."""

import numpy as np
import pytest
import skops.io
from imblearn.utils.estimator_checks import estimator_checks_generator
from sklearn import config_context

from imbbench.data.preprocess import Preprocessor
from imbbench_suites import keel
from sampler_inputs import MULTICLASS, NAMES, blobs, classes, resample, sampler

pytestmark = pytest.mark.filterwarnings("ignore::imbbench.Adaptation")

EXPECTED_FAILURES = {
    "cluster_centroids": dict.fromkeys(
        ["check_samplers_sparse", "check_samplers_pandas_sparse"],
        "the library's default votes hard on sparse tables and soft on dense ones",
    ),
    "knn_smote": {"check_samplers_fit_resample": "rejected rows are not replaced"},
    "tempc_ssmote": {"check_samplers_fit_resample": "it balances the hard region only"},
}


@pytest.mark.parametrize("name", [name for name in NAMES if not name.startswith("random_")])
def test_imbalanced_learns_estimator_checks(name):
    for estimator, check in estimator_checks_generator(sampler(name)):
        if check.func.__name__ in EXPECTED_FAILURES.get(name, {}):
            with pytest.raises(AssertionError):
                check(estimator)
        else:
            check(estimator)


def awkward_tables():
    X, y = blobs(apart=3)
    yield "constant columns", np.column_stack([X, np.zeros(len(X)), np.full(len(X), 0.1)]), y
    yield "repeated rows", np.repeat(X[:80], 4, axis=0), np.repeat(y[:80], 4)
    yield "two minority rows", *blobs(minority=2, apart=9)
    yield "more columns than rows", *blobs(30, 8, columns=60, apart=8)
    haberman = keel.load("haberman")
    yield "haberman", Preprocessor().fit_transform(haberman.X), haberman.y


@pytest.mark.parametrize("name", NAMES)
def test_awkward_tables_give_finite_rows_of_both_classes(name):
    for what, X, y in awkward_tables():
        before = X.copy()
        X_out, y_out, _ = resample(sampler(name), X, y)
        assert np.isfinite(X_out).all(), what
        assert set(y_out) == {0, 1}, what
        assert len(X_out) == len(y_out), what
        np.testing.assert_array_equal(X, before)


@pytest.mark.parametrize("name", MULTICLASS)
def test_many_classes_may_be_tiny_and_have_gaps_in_their_labels(name):
    X, y = classes([40, 150, 1, 2, 25], labels=[0, 1, 3, 4, 9])
    estimator = sampler(name)
    X_out, y_out, notes = resample(estimator, X, y)
    assert np.isfinite(X_out).all() and {0, 1, 9} <= set(y_out) <= set(y)
    if estimator._sampling_type == "over-sampling" and name != "random_over":
        assert "nothing synthesised" in notes
        assert min(np.sum(y_out == 0), np.sum(y_out == 9)) > 75


@pytest.mark.parametrize("name", NAMES)
def test_each_row_can_be_traced_to_the_input(name):
    X, y = classes([40, 150, 25]) if name in MULTICLASS else blobs()
    estimator = sampler(name)
    X_out, y_out, _ = resample(estimator, X, y)
    appended = np.r_[np.arange(len(X)), np.full(max(0, len(X_out) - len(X)), -1)]
    origins = getattr(estimator, "sample_indices_", appended)
    is_real = (X_out[:, None] == X).all(axis=2).any(axis=1)
    np.testing.assert_array_equal(X_out[origins >= 0], X[origins[origins >= 0]])
    np.testing.assert_array_equal(y_out[origins >= 0], y[origins[origins >= 0]])
    if name in ("smote_enn", "smote_tomek"):
        np.testing.assert_array_equal(origins >= 0, is_real)


@pytest.mark.parametrize("name", NAMES)
def test_skops_saves_a_fitted_sampler(name):
    fitted, (X, y) = sampler(name), blobs()
    X_out = fitted.fit_resample(X, y)[0]
    saved = skops.io.dumps(fitted)
    loaded = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    np.testing.assert_array_equal(loaded.fit_resample(X, y)[0], X_out)


@pytest.mark.parametrize("name", NAMES)
def test_the_seed_alone_decides_the_rows_under_any_labels(name):
    X, y = blobs()
    X_out, y_out = sampler(name).fit_resample(X, y)
    X_again, words = sampler(name).fit_resample(X, np.array(["no", "yes"])[y])
    np.testing.assert_array_equal(X_again, X_out)
    np.testing.assert_array_equal(words == "yes", y_out)
    if "random_state" in sampler(name).get_params():
        assert not np.array_equal(sampler(name, random_state=1).fit_resample(X, y)[0], X_out)


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("smote", "k_neighbors", 0),
        ("msmote", "k_neighbors", 2.5),
        ("enn", "kind_sel", "most"),
        ("near_miss", "version", 4),
        ("smote_enn", "clean", "vote"),
        ("polynom_fit_smote", "topology", "ring"),
        ("prowsyn", "theta", -1),
        ("gan", "n_steps", 0),
    ],
)
def test_a_bad_parameter_is_named_even_without_scikit_learns_validation(name, parameter, value):
    with (
        config_context(skip_parameter_validation=True),
        pytest.raises((ValueError, TypeError), match=parameter),
    ):
        sampler(name, **{parameter: value}).fit_resample(*blobs())
