import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from imbbench import InputError
from imbbench.data.preprocess import MAX_LEVELS, Preprocessor
from imbbench_suites import keel

SCALERS = {"standard": StandardScaler(), "minmax": MinMaxScaler(), "none": "passthrough"}


@pytest.mark.parametrize("scale", SCALERS)
@pytest.mark.parametrize(
    "name", ["pima", "abalone19", "cleveland-0_vs_4", "kddcup-land_vs_satan", "car-good"]
)
def test_equals_a_hand_built_pipeline_bit_for_bit(name, scale):
    X = keel.load(name).X
    train, test = X.iloc[::2], X.iloc[1::2]
    numeric = [column for column in X if X[column].dtype == float]
    by_hand = ColumnTransformer(
        [
            ("numbers", make_pipeline(SimpleImputer(strategy="median"), SCALERS[scale]), numeric),
            (
                "levels",
                OneHotEncoder(handle_unknown="ignore", sparse_output=False),
                [column for column in X if column not in numeric],
            ),
        ]
    ).fit(train)
    ours = Preprocessor(scale).fit(train).transform(test)
    assert ours.flags.c_contiguous
    np.testing.assert_array_equal(ours, by_hand.transform(test))


def test_test_rows_take_the_training_median_and_levels():
    levels = pd.CategoricalDtype(["z", "b", "a", "new"])
    train = pd.DataFrame(
        {
            "kind": pd.Series(["z", "a", None, "a"], dtype=levels),
            "size": [1, 3, np.inf, 8],
            "empty": np.nan,
        }
    )
    test = pd.DataFrame(
        {
            "kind": pd.Series(["new", None, "z"], dtype=levels),
            "size": [np.nan, -np.inf, 100],
            "empty": 1.0,
        }
    )
    fitted = Preprocessor("none").fit(train)
    assert list(fitted.get_feature_names_out()) == ["size", "kind=a", "kind=z", "kind=(missing)"]
    assert fitted.transform(test).tolist() == [[3, 0, 0, 0], [3, 0, 0, 1], [100, 0, 1, 0]]


def test_a_users_own_column_types_work_in_any_order():
    X = pd.DataFrame(
        {
            "text": ["b", None, "a"],
            "flag": [True, False, True],
            "count": pd.array([1, None, 5], dtype="Int64"),
            "day": pd.to_datetime(["1970-01-02", None, "1970-01-04"]),
        }
    )
    result = Preprocessor("none").fit(X).transform(X[X.columns[::-1]])
    assert result.tolist() == [
        [1, 1, 86400, 0, 1, 0],
        [0, 3, 2 * 86400, 0, 0, 1],
        [1, 5, 3 * 86400, 1, 0, 0],
    ]


def test_rare_and_unseen_levels_are_pooled_past_the_cap():
    X = pd.DataFrame({"id": [f"u{i}" for i in range(50_000)] + ["usual"] * 10})
    fitted = Preprocessor().fit(X)
    result = fitted.transform(pd.DataFrame({"id": ["usual", "u9999", "unseen"]}))
    assert result.shape == (3, MAX_LEVELS)
    assert list(fitted.get_feature_names_out()[result.argmax(axis=1)]) == [
        "id=usual",
        "id=(other)",
        "id=(other)",
    ]


def test_a_large_read_only_table_needs_little_more_than_its_output():
    values = np.random.default_rng(0).normal(size=(500_000, 30))
    values[::1000] = np.nan
    values.flags.writeable = False
    tracemalloc.start()
    result = Preprocessor().fit_transform(pd.DataFrame(values, copy=False))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.4 * result.nbytes
    np.testing.assert_allclose(result.std(axis=0), 1)


def test_the_blocks_are_the_categorical_columns_and_no_flags():
    X = pd.DataFrame(
        {"flag": [0.0, 1, 1, 0], "a": list("xyzx"), "same": list("kkkk"), "b": list("ppqq")}
    )
    assert Preprocessor("minmax").fit(X).one_hot_blocks_ == (range(1, 4), range(4, 5), range(5, 7))
    assert Preprocessor().fit(keel.load("led7digit-0-2-4-5-6-7-8-9_vs_1").X).one_hot_blocks_ == ()


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda X: Preprocessor("standrad").fit(X), "did you mean standard"),
        (lambda X: Preprocessor().fit(X * np.nan), "every cell"),
        (lambda X: Preprocessor().fit(X).transform(X[["a"]]), "no column 'b'"),
        (lambda X: Preprocessor().fit(X).transform(X.assign(b="text")), "'b' held numbers"),
    ],
)
def test_bad_input_names_its_cause(work, cause):
    with pytest.raises(InputError, match=cause):
        work(pd.DataFrame({"a": [1.0, 2.0], "b": [3.0, 4.0]}))


@parametrize_with_checks([Preprocessor()])
def test_estimator_checks(estimator, check):
    check(estimator)
