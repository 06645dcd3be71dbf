import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTENC

from imbbench import InputError
from imbbench.data.preprocess import Preprocessor
from imbbench.toolkit import FoldContext
from sampler_inputs import blobs, new_rows, resample, sampler


@pytest.fixture
def table():
    X, y = blobs(400, 60, columns=2)
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(
        flag=rng.integers(2, size=len(y)),
        colour=rng.choice(list("rgbyk"), len(y)),
        size=rng.choice(list("sml"), len(y)),
    )
    return frame, y


@pytest.mark.parametrize("appended", [0, 1])
def test_a_preprocessed_table_gets_whole_categories(table, appended):
    frame, y = table
    X = Preprocessor().fit_transform(frame)
    rows = new_rows(sampler("smote_nc"), np.hstack([X, X[:, :appended] ** 2]), y)
    assert len(rows) == 340
    assert set(rows[:, 2]) == set(X[:, 2])
    for block in (rows[:, 3:8], rows[:, 8:11]):
        assert set(block.ravel()) == {0, 1}
        assert (block.sum(axis=1) == 1).all()
    assert not np.isin(rows[:, 0], X[:, 0]).any()


def test_the_context_says_which_columns_are_one_variable(table):
    frame, y = table
    preprocessor = Preprocessor().fit(frame)
    X, context = preprocessor.transform(frame), FoldContext(categories=preprocessor.one_hot_blocks_)
    bare = sampler("smote_nc").fit_resample(X, y)[0]
    np.testing.assert_array_equal(sampler("smote_nc").fit_resample(X, y, context)[0], bare)
    # A flag after the blocks hides them from anyone who has to guess.
    rows = sampler("smote_nc").fit_resample(np.c_[X, frame["flag"]], y, context)[0]
    assert (rows[:, 3:8].sum(axis=1) == 1).all()


@pytest.mark.parametrize("columns", [None, "auto", ["colour", "size"], [3]])
@pytest.mark.parametrize("dtype", ["category", "str", object])
def test_a_frames_categories_and_text_come_back_as_they_were(table, columns, dtype):
    frame, y = table
    frame = frame.astype({"colour": dtype}).assign(size=pd.Categorical(np.arange(len(y)) % 3 * 10))
    frame.loc[y == 1, "colour"] = ["r", "g", None] * 20
    rows = sampler("smote_nc", categorical_features=columns).fit_resample(frame, y)[0]
    pd.testing.assert_frame_equal(rows[: len(y)], frame.astype({"flag": float}).fillna(np.nan))
    made = rows[len(y) :]
    assert set(made["colour"].dropna()) == {"r", "g"} and made["colour"].isna().any()
    assert set(made["size"]) == {0, 10, 20}
    assert not made["a"].isin(frame["a"]).any()


def test_an_array_of_objects_keeps_its_text(table):
    frame, y = table
    rows = sampler("smote_nc", categorical_features=[3, 4]).fit_resample(frame.to_numpy(), y)[0]
    assert rows.shape == (800, 5) and set(rows[:, 4]) == set("sml")


@pytest.mark.parametrize("columns", [[2], [-1], ["code"], [False, False, True]])
def test_named_columns_keep_their_codes(columns):
    X, y = blobs(columns=2)
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(code=np.arange(len(y)) % 4 * 10)
    rows = sampler("smote_nc", categorical_features=columns).fit_resample(frame, y)[0][len(y) :]
    assert set(rows["code"]) == {0, 10, 20, 30}


def test_it_draws_from_the_same_segments_and_categories_as_the_library():
    X, y = blobs(8000, 12, columns=2)
    X = np.column_stack([X, np.arange(len(y)) % 3])
    parameters = {"categorical_features": [2], "k_neighbors": 3, "random_state": 0}
    ours = new_rows(sampler("smote_nc", **parameters), X, y)
    library = new_rows(SMOTENC(**parameters), X, y)
    edges = [np.quantile(library[:, column], [0, 0.3, 0.7, 1]) for column in (0, 1)]
    shares = [
        np.histogramdd(rows, [*edges, [0, 1, 2, 3]])[0] / len(rows) for rows in (ours, library)
    ]
    np.testing.assert_allclose(*shares, atol=0.02)


def test_a_table_of_categories_only(table):
    frame, y = table
    X = Preprocessor().fit_transform(frame[["colour", "size"]])
    X_out, y_out, notes = resample(sampler("smote_nc"), X, y)
    assert y_out.sum() == 400
    assert (X_out[:, :5].sum(axis=1) == 1).all() and set(X_out.ravel()) == {0, 1}
    assert "no numeric columns" in notes


def test_a_table_of_numbers_only():
    _, y_out, notes = resample(sampler("smote_nc"), *blobs())
    assert y_out.sum() == 200
    assert "plain SMOTE" in notes


@pytest.mark.parametrize(
    ("columns", "message"), [([7], "does not fit"), ([True], "does not fit"), (["flg"], "flag")]
)
def test_a_wrong_column_is_named(table, columns, message):
    frame, y = table
    with pytest.raises(InputError, match=message):
        sampler("smote_nc", categorical_features=columns).fit_resample(frame[["a", "flag"]], y)
