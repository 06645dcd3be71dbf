import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold

from imbbench import Adaptation
from imbbench.data.context import FoldContext
from imbbench.data.inner_folds import InnerFolds, inner_splits
from imbbench.data.preprocess import Preprocessor
from imbbench_suites import keel

X = np.random.default_rng(0).normal(size=(300, 3))
y = (np.arange(300) % 6 == 0).astype(int)


def crossing(splits, units):
    """How many units lie on both sides of some fold."""
    return sum(len(np.intersect1d(units[train], units[test])) for train, test in splits)


def test_copies_that_a_sampler_made_stay_together():
    rows = np.r_[np.arange(300), np.tile(np.flatnonzero(y), 4)]
    assert crossing(InnerFolds(seed=0).split(X[rows], y[rows]), rows) == 0
    assert crossing(InnerFolds(seed=0, copies="free").split(X[rows], y[rows]), rows) > 0


@pytest.mark.parametrize(("name", "free"), [("flare-F", True), ("zoo-3", False)])
def test_one_hot_coding_does_not_change_the_chance_rule(name, free):
    dataset = keel.load(name)
    preprocessor = Preprocessor()
    coded = preprocessor.fit_transform(dataset.X)
    context = FoldContext(categories=preprocessor.one_hot_blocks_)
    ids = np.unique(coded, axis=0, return_inverse=True)[1]
    assert (crossing(InnerFolds(seed=0).split(coded, dataset.y, context=context), ids) > 0) == free


def resampled(context):
    """200 of the rows, shuffled, and then 40 synthetic ones."""
    rows = np.random.default_rng(1).permutation(300)[:200]
    labels = np.r_[y[rows], np.ones(40, int)]
    return np.vstack([X[rows], X[:40] + 0.5]), labels, context.take(np.r_[rows, np.full(40, -1)])


def test_groups_stay_whole_among_synthetic_rows():
    rows, labels, context = resampled(FoldContext(groups=np.arange(300) // 10))
    splits = inner_splits(None, rows, labels, context=context, random_state=0)
    assert crossing(splits, np.r_[context.groups[:200], 100 + np.arange(40)]) == 0
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(240))
    assert all(test.max() >= 200 for _, test in splits)


def test_folds_go_forward_by_the_gap_and_use_no_synthetic_row():
    rows, labels, context = resampled(FoldContext(time=np.arange(300.0), gap=20))
    splits = inner_splits(3, rows, labels, context=context)
    assert len(splits) == 3
    for train, test in splits:
        assert max(train.max(), test.max()) < 200
        assert 20 < context.time[test].min() - context.time[train].max() < 30


def test_rows_of_which_none_has_a_time_give_no_folds():
    context = FoldContext(time=np.arange(300.0)).take(np.full(300, -1))
    with pytest.warns(Adaptation, match="no row's group or time"):
        assert inner_splits(None, X, y, context=context) == []


def test_every_training_set_has_every_class_however_small():
    labels = np.array(["a"] * 200 + ["b"] * 94 + ["c"] * 3 + ["d"] * 2 + ["e"])
    splits = inner_splits(None, X, labels, random_state=0)
    assert [set(labels[train]) for train, _ in splits] == [set("abcde")] * 5
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(299))


def test_it_shrinks_inside_scikit_learn_and_survives_copying():
    few = np.where(np.arange(300) % 100 == 0, "fraud", "ok")
    folds = InnerFolds(seed=0)
    search = clone(GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=folds))
    assert search.cv == folds
    with pytest.warns(Adaptation, match="3 inner folds, not 5"):
        assert (
            pickle.loads(pickle.dumps(search)).fit(X, few, groups=np.arange(300) // 10).n_splits_
            == 3
        )


def test_a_methods_cv_parameter_takes_its_defaults_and_seed():
    def tests(cv, **options):
        return [list(test) for _, test in inner_splits(cv, X, y, n_splits=3, **options)]

    assert tests(None, random_state=7) == tests(InnerFolds(None, seed=7), random_state=8)
    assert tests(None, random_state=7) != tests(None, random_state=8)
    assert [len(tests(cv)) for cv in (None, 4, InnerFolds(), KFold(2))] == [3, 4, 5, 2]


def test_one_minority_row_gives_no_folds():
    assert inner_splits(None, X[:6], y[:6]) == []
