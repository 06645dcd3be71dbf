from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from imbbench import Dataset
from imbbench.data.copies import columns_of, row_ids
from imbbench.data.inner_folds import InnerFolds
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


@pytest.mark.parametrize("classes", [(), ("a", "b", "c")])
def test_the_copied_class_is_found_whichever_label_it_has(classes):
    copied = oversampled(load("haberman"), "balanced")
    y = np.where(copied.y, 0, 1 + (copied.X.iloc[:, 0].to_numpy() > 60) * bool(classes))
    assert "copies together" in make_split(replace(copied, y=y, classes=classes)).method


def with_blank_rows(label):
    """1,000 rows of which 300, all of one class, are the same."""
    y = np.r_[np.full(300, label), np.arange(700) % 10 == 0].astype(int)
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 8))).add_prefix("x")
    X.iloc[:300] = -1.0
    X.iloc[-1] = X.iloc[-2]
    return Dataset("table", X, y)


def blanks_per_fold(pairs):
    return sorted(int(np.count_nonzero(test < 300)) for _, test in pairs)


def test_a_huge_set_of_identical_common_rows_is_shared_among_the_folds():
    dataset = with_blank_rows(0)
    split = make_split(dataset, repeats=2)
    assert all(40 < count < 80 for count in blanks_per_fold((f.train, f.test) for f in split.folds))
    assert all((998 in fold.test) == (999 in fold.test) for fold in split.folds)
    assert "300 identical rows would fill a fold" in split.messages[0]
    assert max(blanks_per_fold(InnerFolds(seed=0).split(dataset.X, dataset.y))) < 80


@pytest.mark.parametrize(("label", "copies"), [(1, "auto"), (0, "together")])
def test_it_stays_whole_if_it_is_rare_or_if_that_is_asked_for(label, copies):
    folds = make_split(with_blank_rows(label), copies=copies).folds
    assert blanks_per_fold((fold.train, fold.test) for fold in folds) == [0, 0, 0, 0, 300]
