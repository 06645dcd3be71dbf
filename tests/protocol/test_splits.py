import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from imbbench import Dataset, InputError
from imbbench.data.splits import make_split
from imbbench_suites import keel

quick = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def table(y, values=None, **fields):
    values = np.random.default_rng(0).normal(size=len(y)) if values is None else values
    X = pd.DataFrame({"a": values, "b": values}, dtype=float)
    return Dataset("table", X, np.array(y), **fields)


def fold_of_row(split, dataset, repeat=0):
    """Each row's fold, after checking what holds for every split."""
    rows = len(dataset.y)
    assigned = np.full(rows, -1)
    for fold in split.folds:
        if fold.repeat == repeat:
            assert (assigned[fold.test] == -1).all()
            assigned[fold.test] = fold.index
            np.testing.assert_array_equal(fold.train, np.setdiff1d(np.arange(rows), fold.test))
            assert set(dataset.y[fold.test]) == {0, 1}
    assert assigned.min() == 0
    return assigned


def share_folds(units, assigned):
    return (pd.Series(assigned).groupby(np.asarray(units)).nunique() == 1).all()


def test_keel_folds_are_stratified_and_keep_copies_together():
    for name in keel.NAMES:
        dataset = keel.load(name)
        split = make_split(dataset)
        assigned = fold_of_row(split, dataset)
        assert len(split.folds) == 5
        assert split.copies == dataset.X.duplicated().sum()
        for label in (0, 1):
            assert np.ptp(np.bincount(assigned[dataset.y == label])) <= 1, name
        if "together" in split.method:
            assert share_folds(pd.util.hash_pandas_object(dataset.X, index=False), assigned)


def test_seeds_differ_by_fold_and_earlier_repeats_do_not_depend_on_later_ones():
    dataset = keel.load("glass0")
    one, three = make_split(dataset), make_split(dataset, repeats=3)
    other = make_split(dataset, seed=1)
    np.testing.assert_array_equal(fold_of_row(one, dataset), fold_of_row(three, dataset))
    assert [fold.seed for fold in one.folds] == [fold.seed for fold in three.folds[:5]]
    assert len({fold.seed for fold in three.folds + other.folds}) == 20
    assert len({tuple(fold.test) for fold in three.folds + other.folds}) == 20


def test_folds_shrink_to_the_distinct_positives():
    dataset = table([1] * 6 + [0] * 30, [1, 1, 2, 2, 3, 3, *range(10, 40)])
    split = make_split(dataset)
    assert split.messages == ("table: 3 folds, not 5: it has only 3 distinct positive rows",)
    assert fold_of_row(split, dataset).max() == 2


def test_the_request_beats_the_declaration_which_beats_chance():
    haberman = keel.load("haberman")
    declared = replace(haberman, copies="together")
    assert make_split(haberman).method == "stratified 5-fold, copies free"
    assert make_split(declared).method == "stratified 5-fold, copies together"
    assert make_split(declared, copies="free").method == "stratified 5-fold, copies free"


@quick
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 12)), min_size=4), st.integers(2, 6))
def test_any_groups_give_as_many_folds_with_both_classes_as_can_be(rows, folds):
    y, groups = np.array(rows).T
    possible = min(len(set(groups[y == label])) for label in (0, 1))
    assume(possible >= 2)
    dataset = table(y, groups=groups)
    assigned = fold_of_row(make_split(dataset, folds=folds), dataset)
    assert assigned.max() + 1 == min(folds, possible)
    assert share_folds(groups, assigned)


def test_many_uneven_groups_give_even_folds_that_change_with_the_repeat():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(3000), rng.geometric(0.1, 3000))
    dataset = table((rng.random(len(groups)) < 0.05).astype(int), groups=groups)
    split = make_split(dataset, repeats=2)
    first, second = (fold_of_row(split, dataset, repeat) for repeat in (0, 1))
    for label in (0, 1):
        counts = np.bincount(first[dataset.y == label])
        assert counts.max() < 1.05 * counts.min()
    assert pd.crosstab(first, second).to_numpy().max() < 0.3 * len(groups) / 5


def test_a_copy_ties_two_groups_together():
    values = np.arange(100.0)
    values[99] = values[0]
    dataset = table([0, 1] * 50, values, groups=np.arange(100) // 5)
    split = make_split(dataset, repeats=5)
    for repeat in range(5):
        assigned = fold_of_row(split, dataset, repeat)
        assert len({*assigned[:5], *assigned[95:]}) == 1


def test_a_row_that_is_in_every_group_does_not_prevent_a_split():
    values = np.arange(1000.0)
    values[::100] = -1
    dataset = table([0, 0, 0, 1] * 250, values, groups=np.arange(1000) // 100)
    split = make_split(dataset)
    assert share_folds(dataset.groups, fold_of_row(split, dataset))
    assert "identical rows link most groups" in split.messages[0]


@quick
@given(st.lists(st.integers(1, 30), min_size=3, max_size=8), st.integers(2, 6), st.integers(0, 9))
def test_every_class_is_spread_evenly_and_small_ones_cost_no_fold(sizes, folds, seed):
    assume(sorted(sizes)[-2] >= folds)
    y = np.repeat(np.arange(len(sizes)), sizes)
    split = make_split(table(y, classes=tuple("abcdefgh"[: len(sizes)])), folds=folds, seed=seed)
    counts = np.array([np.bincount(y[fold.test], minlength=len(sizes)) for fold in split.folds])
    assert len(counts) == folds
    assert counts.sum(axis=0).tolist() == sizes
    assert np.ptp(counts, axis=0).max() <= 1
    assert len(split.messages) == (min(sizes) < folds) + (min(sizes) == 1)


def test_classes_too_small_for_the_folds_are_named():
    y = np.repeat(np.arange(4), [1, 40, 3, 20])
    assert make_split(table(y, classes=("lone", "big", "few", "mid"))).messages == (
        "table: some folds have no row of class 'lone' (1 row) to train on, "
        "so every pipeline misses such rows there",
        "table: some test folds have no row of class 'lone' (1 row) or class 'few' (3 rows); "
        "there, means are over the other classes",
    )


def test_many_tiny_classes_do_not_heap_up_in_one_fold():
    y = np.repeat(np.arange(52), [20, 20] + [1] * 50)
    split = make_split(table(y, classes=tuple(map(str, range(52)))))
    assert [len(fold.test) for fold in split.folds] == [18] * 5
    assert "46 more classes" in split.messages[0]


def test_groups_of_several_classes_stay_whole_and_are_spread_evenly():
    rng = np.random.default_rng(0)
    groups, y = rng.integers(400, size=4000), rng.choice(4, 4000, p=[0.1, 0.7, 0.02, 0.18])
    split = make_split(table(y, groups=groups, classes=tuple("abcd")))
    for fold in split.folds:
        assert not set(groups[fold.train]) & set(groups[fold.test])
        np.testing.assert_allclose(np.bincount(y[fold.test]), np.bincount(y) / 5, rtol=0.2)


def test_official_folds_are_used_as_published():
    dataset = table([0, 1] * 4)
    split = make_split(dataset, official=[([3, 2, 1, 0], [5, 4]), ([4, 5], [0, 1])], repeats=2)
    assert [(list(fold.train), list(fold.test)) for fold in split.folds] == [
        ([0, 1, 2, 3], [4, 5]),
        ([4, 5], [0, 1]),
    ]


@pytest.mark.parametrize(
    ("dataset", "options", "cause"),
    [
        (table([0] * 9), {}, "only one class"),
        (table([0] * 9 + [1]), {}, "only one positive row"),
        (table([1, 1] + [0] * 20, [0, *range(21)]), {}, "only 1 distinct positive row"),
        (table([1, 1, 0, 0], groups=np.array([0, 0, 1, 2])), {}, "only 1 separate group"),
        (table([0, 1, 1, 0], time=np.arange(4.0)), {}, "leaves no folds"),
        (table([0, 1] * 9), {"folds": 1}, "folds must be at least 2"),
        (table([0, 1] * 9), {"seed": -1}, "seed must be at least 0"),
        (table([0, 1] * 9), {"official": [([0, 1, 2], [2, 3])]}, "rows that it trains on"),
    ],
)
def test_what_cannot_be_split_says_why(dataset, options, cause):
    with pytest.raises(InputError, match=cause):
        make_split(dataset, **options)


def test_splitting_does_not_wait_for_scikit_learn():
    code = "import sys, imbbench.data.splits; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
