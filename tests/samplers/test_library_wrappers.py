"""imbalanced-learn's samplers: its rows where they work, and a note where they had to adapt."""

import re

import numpy as np
import pandas as pd
import pytest
from imblearn import over_sampling, under_sampling

from sampler_inputs import blobs, classes, line, resample, sampler


@pytest.mark.parametrize(
    ("name", "library", "parameters"),
    [
        ("smote", over_sampling.SMOTE, {}),
        ("smote", over_sampling.SMOTE, {"sampling_strategy": 0.5, "k_neighbors": 3}),
        ("borderline_smote", over_sampling.BorderlineSMOTE, {}),
        ("borderline_smote", over_sampling.BorderlineSMOTE, {"kind": "borderline-2"}),
        ("adasyn", over_sampling.ADASYN, {}),
        ("svm_smote", over_sampling.SVMSMOTE, {}),
        ("kmeans_smote", over_sampling.KMeansSMOTE, {}),
        ("cluster_centroids", under_sampling.ClusterCentroids, {}),
        *[("near_miss", under_sampling.NearMiss, {"version": version}) for version in (1, 2, 3)],
    ],
)
@pytest.mark.parametrize("many", [False, True])
def test_the_rows_are_the_librarys(name, library, parameters, many):
    X, y = classes([90, 300, 60, 75], labels=[0, 2, 3, 7]) if many else blobs(300, 60)
    if many and "sampling_strategy" in parameters:
        parameters = parameters | {"sampling_strategy": {0: 100, 7: 200}}
    ours = sampler(name, **parameters)
    X_out, y_out, notes = resample(ours, X, y)
    seed = {} if name == "near_miss" else {"random_state": 0}
    X_expected, y_expected = library(**parameters, **seed).fit_resample(X, y)
    np.testing.assert_array_equal(X_out, X_expected)
    np.testing.assert_array_equal(y_out, y_expected)
    assert not notes or (many and re.fullmatch(r"((synthesised|kept) \d+ [^;]+(; )?)+", notes))


@pytest.mark.parametrize("name", ["smote", "borderline_smote", "adasyn", "svm_smote", "smote_enn"])
def test_k_shrinks_for_five_minority_rows_and_the_parameter_stays(name):
    estimator = sampler(name)
    before = estimator.get_params()
    _, y_out, notes = resample(estimator, *blobs(50, 5, apart=2))
    assert y_out.sum() > 5
    assert "reduced from 5 to 4" in notes
    assert estimator.get_params() == before


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("adasyn", blobs(52, 50)),
        ("adasyn", blobs(apart=50)),
        ("borderline_smote", blobs(apart=50)),
        ("smote", blobs(minority=1)),
    ],
)
def test_nothing_to_synthesise_is_a_note(name, table):
    X_out, _, notes = resample(sampler(name), *table)
    np.testing.assert_array_equal(X_out, table[0])
    assert notes.startswith("nothing synthesised")


def test_a_tiny_class_changes_nothing_for_the_others():
    X, y = classes([200, 40, 2, 1])
    X_out, y_out, notes = resample(sampler("smote"), X, y)
    assert np.bincount(y_out).tolist() == [200, 200, 200, 1]
    assert "reduced from 5 to 1" in notes and "one minority row" in notes
    for label, k in ((1, 5), (2, 1)):
        library = over_sampling.SMOTE(sampling_strategy={label: 200}, k_neighbors=k, random_state=0)
        X_expected, y_expected = library.fit_resample(X, y)
        np.testing.assert_array_equal(X_out[y_out == label], X_expected[y_expected == label])


@pytest.mark.parametrize("name", ["adasyn", "svm_smote", "kmeans_smote"])
def test_a_class_that_the_library_fails_on_is_left_as_it_is(name):
    X, y = classes([300, 60, 3])
    # ADASYN needs other classes nearby; the others need some of its own.
    X[y == 2] = X[y == 2] + 99 if name == "adasyn" else X[y == 0][:3] + 0.001
    strict = {"cluster_balance_threshold": 0.5} if name == "kmeans_smote" else {}
    _, y_out, notes = resample(sampler(name, **strict), X, y)
    assert np.bincount(y_out)[1] > 150 and np.bincount(y_out)[2] == 3
    assert "nothing synthesised" in notes


def test_integer_columns_keep_their_fractions():
    X, y = blobs()
    X = (X * 3).astype(int)
    for table in (X, pd.DataFrame(X)):
        X_out = np.asarray(sampler("smote").fit_resample(table, y)[0])
        assert (X_out != X_out.round()).any()


def test_kmeans_smote_relaxes_its_clusters_where_the_library_gives_up():
    X, y = blobs(970, 30, apart=1)
    with pytest.raises(RuntimeError):
        over_sampling.KMeansSMOTE(random_state=0).fit_resample(X, y)
    _, y_out, notes = resample(sampler("kmeans_smote"), X, y)
    assert y_out.sum() >= 970
    assert "no cluster was safe" in notes


def test_kmeans_smote_keeps_settings_that_were_given():
    strict = sampler("kmeans_smote", kmeans_estimator=4, cluster_balance_threshold=0.9)
    with pytest.raises(ValueError, match="cannot apply"):
        strict.fit_resample(*blobs(apart=0))


def test_svm_smote_says_why_it_cannot_apply():
    with pytest.raises(ValueError, match="noise"):
        sampler("svm_smote").fit_resample(*line(np.arange(6) * 50 + 0.5, range(300)))


def test_near_miss_notes_a_majority_that_ends_up_small():
    _, y_out, notes = resample(sampler("near_miss", version=3), *blobs(100, 20, apart=30))
    assert f"kept {(y_out == 0).sum()} majority rows where 20" in notes
