"""The cleaning samplers against imbalanced-learn's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from imblearn import combine, under_sampling
from sklearn.neighbors import NearestNeighbors

from sampler_inputs import blobs, classes, line, resample, sampler

LIBRARY = {
    "enn": under_sampling.EditedNearestNeighbours,
    "tomek": under_sampling.TomekLinks,
    "ncr": under_sampling.NeighbourhoodCleaningRule,
}
seeded = settings(max_examples=20, derandomize=True, deadline=None)
tables = st.builds(
    blobs,
    majority=st.integers(150, 900),
    minority=st.integers(40, 140),
    columns=st.sampled_from([2, 6, 20]),
    apart=st.floats(2, 4),
    seed=st.integers(0, 2**32),
)


def assert_same(ours, library, X, y):
    for got, expected in zip(ours.fit_resample(X, y), library.fit_resample(X, y), strict=True):
        np.testing.assert_array_equal(got, expected)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("enn", {}),
        ("enn", {"sampling_strategy": "all", "n_neighbors": 2}),
        ("enn", {"kind_sel": "mode"}),
        ("enn", {"kind_sel": "mode", "n_neighbors": 4, "sampling_strategy": "all"}),
        ("tomek", {}),
        ("tomek", {"sampling_strategy": "all"}),
        ("ncr", {}),
        ("ncr", {"n_neighbors": 4, "sampling_strategy": "all"}),
        ("ncr", {"threshold_cleaning": 5}),
    ],
)
@seeded
@given(table=tables, has_third_class=st.booleans())
def test_cleaners_keep_the_librarys_rows(name, parameters, table, has_third_class):
    X, y = table
    if has_third_class:
        y = np.where((y == 0) & (X[:, 1] > 0), 2, y)
    assert_same(sampler(name, **parameters), LIBRARY[name](**parameters), X, y)


@pytest.mark.parametrize(
    ("name", "library"), [("smote_enn", combine.SMOTEENN), ("smote_tomek", combine.SMOTETomek)]
)
@seeded
@given(table=tables)
def test_smote_then_cleaning_keeps_the_librarys_rows(name, library, table):
    assert_same(sampler(name), library(random_state=0), *table)


@pytest.mark.parametrize("majority", [0, 1])
def test_the_vote_after_smote_cleans_the_former_majority_only(majority):
    X, y = blobs()
    y = y ^ majority
    vote = under_sampling.EditedNearestNeighbours(sampling_strategy=[majority], kind_sel="mode")
    ours = sampler("smote_enn", clean="majority_vote")
    assert_same(ours, combine.SMOTEENN(random_state=0, enn=vote), X, y)
    counts = np.bincount(ours.fit_resample(X, y)[1])
    assert counts[majority] < counts[1 - majority] == 200


@pytest.mark.parametrize("name", LIBRARY)
def test_on_a_tie_the_greater_label_is_spared(name):
    counts = np.bincount(sampler(name).fit_resample(*blobs(100, 100))[1])
    assert counts[0] < counts[1] == 100


def test_a_copy_with_the_other_label_is_a_neighbour():
    X, y = line(minority=[0, 50], majority=[0, 10, 11])
    X_out, y_out = sampler("tomek").fit_resample(X, y)
    assert X_out[y_out == 0].ravel().tolist() == [10, 11]


def test_cleaning_away_a_class_is_an_error():
    with pytest.raises(ValueError, match="left no minority rows"):
        sampler("enn", sampling_strategy="all").fit_resample(*blobs(200, 8, apart=0))


@pytest.mark.parametrize("name", LIBRARY)
@pytest.mark.parametrize("seed", range(4))
def test_among_many_classes_ties_and_tiny_classes_go_as_in_the_library(name, seed):
    X, y = classes([150, 2, 60, 2, 3], labels=[0, 1, 4, 5, 8], apart=1, seed=seed)
    X_out, y_out, notes = resample(sampler(name), X, y)
    X_expected, y_expected = LIBRARY[name]().fit_resample(X, y)
    np.testing.assert_array_equal(X_out, X_expected)
    np.testing.assert_array_equal(y_out, y_expected)
    assert ("cleaning left no rows of" in notes) == (len(set(y_out)) < 5)


@pytest.mark.parametrize(
    ("name", "library"), [("smote_enn", combine.SMOTEENN), ("smote_tomek", combine.SMOTETomek)]
)
def test_smote_then_cleaning_keeps_the_librarys_rows_of_many_classes(name, library):
    assert_same(sampler(name), library(random_state=0), *classes([50, 200, 12, 80]))


def test_a_custom_neighbour_estimator_is_honoured():
    search = NearestNeighbors(n_neighbors=4, metric="chebyshev")
    assert_same(sampler("enn", n_neighbors=search), LIBRARY["enn"](n_neighbors=search), *blobs())


def test_the_neighbourhood_shrinks_to_the_table():
    enn = sampler("enn", n_neighbors=9, kind_sel="mode")
    _, y_out, notes = resample(enn, *line(minority=[0], majority=[1, 2, 3]))
    assert len(y_out) == 4
    assert "n_neighbors reduced from 9 to 3" in notes
