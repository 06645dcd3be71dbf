from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from imbbench import Dataset
from imbbench.data.copies import columns_of, oversampled_rows, row_ids
from imbbench.data.splits import make_split
from imbbench_suites import keel

load = cache(keel.load)


def oversampled(dataset, how):
    positives = np.flatnonzero(dataset.y)
    shortfall = len(dataset.y) - 2 * len(positives)
    rng = np.random.default_rng(0)
    extra = {
        "balanced": rng.choice(positives, max(0, shortfall)),
        "doubled": positives,
        "drawn": rng.choice(positives, 2 * len(positives)),
    }[how]
    rows = rng.permutation(np.r_[np.arange(len(dataset.y)), extra])
    return Dataset(dataset.name, dataset.X.iloc[rows], dataset.y[rows])


def test_chance_frees_seven_keel_sets():
    free = {name for name in keel.NAMES if "copies free" in make_split(load(name)).method}
    assert free == {
        "flare-F",
        "haberman",
        "kddcup-buffer_overflow_vs_back",
        "kddcup-land_vs_portsweep",
        "kddcup-rootkit-imap_vs_back",
        "led7digit-0-2-4-5-6-7-8-9_vs_1",
        "wisconsin",
    }


def test_rows_are_equal_by_value():
    X = pd.DataFrame(
        {
            "a": [0.0, -0.0, np.nan, np.inf, 1.0, 2.0, 1.0],
            "b": [5.0, 5.0, 5.0, 5.0, 2.0, 1.0, 2.0],
            "c": pd.Categorical(["x", "x", None, None, "x", "x", "y"]),
        }
    )
    assert row_ids(columns_of(X)).tolist() == [0, 0, 1, 1, 2, 3, 4]


def test_no_keel_set_looks_oversampled():
    assert [name for name in keel.NAMES if oversampled_rows(load(name).X, load(name).y).any()] == []


def test_tables_of_a_few_coarse_columns_do_not_look_oversampled():
    rng = np.random.default_rng(0)
    for dataset in map(load, keel.NAMES):
        for width in (1, 2, 3):
            X = dataset.X.iloc[:, rng.choice(dataset.X.shape[1], width, replace=False)]
            assert not oversampled_rows(X, dataset.y).any(), (dataset.name, list(X))


def test_taiwan_does_not_look_oversampled(shared_data):
    table = pd.read_csv(shared_data / "own-files" / "UCI_Credit_Card.csv").astype(float)
    assert not oversampled_rows(table.iloc[:, 1:-1], table.iloc[:, -1].to_numpy()).any()


def test_every_keel_set_is_recognised_once_balanced_by_copying():
    for name in keel.NAMES:
        dataset = oversampled(load(name), "balanced")
        kept = ~oversampled_rows(dataset.X, dataset.y)
        distinct = len(load(name).X[load(name).y == 1].drop_duplicates())
        assert dataset.y[kept].sum() == distinct, name
        assert kept[dataset.y == 0].all()


@pytest.mark.parametrize("how", ["balanced", "doubled", "drawn"])
@pytest.mark.parametrize("name", ["haberman", "car-good", "wisconsin"])
def test_copied_rows_of_a_discrete_table_stay_together(name, how):
    assert "copies together" in make_split(oversampled(load(name), how)).method


def test_oversampling_does_not_raise_the_score_of_an_integer_table():
    def score(dataset, **options):
        X, y = dataset.X.to_numpy(), dataset.y
        return np.mean(
            [
                roc_auc_score(
                    y[fold.test],
                    KNeighborsClassifier(1).fit(X[fold.train], y[fold.train]).predict(X[fold.test]),
                )
                for fold in make_split(dataset, repeats=5, **options).folds
            ]
        )

    original = load("haberman")
    copied = oversampled(original, "balanced")
    assert score(copied) < score(original) + 0.02
    assert score(copied, copies="free") > score(original) + 0.15


def test_the_copied_class_is_found_whichever_label_it_has():
    dataset = oversampled(load("haberman"), "balanced")
    surplus = oversampled_rows(dataset.X, dataset.y)
    np.testing.assert_array_equal(oversampled_rows(dataset.X, 1 - dataset.y), surplus)
