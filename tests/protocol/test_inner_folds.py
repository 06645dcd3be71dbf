import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold

from imbbench import Adaptation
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
    coded = Preprocessor().fit_transform(dataset.X)
    ids = np.unique(coded, axis=0, return_inverse=True)[1]
    assert (crossing(InnerFolds(seed=0).split(coded, dataset.y), ids) > 0) == free


def test_groups_are_followed_into_a_shuffled_subset_with_synthetic_rows():
    groups = np.arange(300) // 10
    rows = np.random.default_rng(1).permutation(300)[:200]
    subset, labels = np.vstack([X[rows], X[:40] + 0.5]), np.r_[y[rows], np.ones(40, int)]
    splits = list(InnerFolds(seed=0).following(X, groups, None).split(subset, labels))
    assert crossing(splits, np.r_[groups[rows], 100 + np.arange(40)]) == 0
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(240))


def test_time_is_followed_into_a_subset():
    time = np.random.default_rng(1).permutation(300).astype(float)
    folds = InnerFolds(3).following(X, None, time)
    spans = [time[100:][test] for _, test in folds.split(X[100:], y[100:])]
    assert spans[0].max() < spans[1].min() < spans[1].max() < spans[2].min()


def test_losing_track_of_every_row_is_noted():
    with pytest.warns(Adaptation, match="ignore groups and time"):
        assert len(list(InnerFolds().following(X, None, np.arange(300.0)).split(X + 1, y))) == 5


def test_it_shrinks_inside_scikit_learn_and_survives_copying():
    few = np.where(np.arange(300) % 100 == 0, "fraud", "ok")
    folds = InnerFolds(seed=0).following(X, np.arange(300) // 10, None)
    search = clone(GridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=folds))
    assert search.cv is folds
    with pytest.warns(Adaptation, match="3 inner folds, not 5"):
        assert pickle.loads(pickle.dumps(search)).fit(X, few).n_splits_ == 3


def test_a_methods_cv_parameter_takes_its_defaults_and_seed():
    def tests(cv, **options):
        return [list(test) for _, test in inner_splits(cv, X, y, n_splits=3, **options)]

    assert tests(None, random_state=7) == tests(InnerFolds(None, seed=7), random_state=8)
    assert tests(None, random_state=7) != tests(None, random_state=8)
    assert [len(tests(cv)) for cv in (None, 4, InnerFolds(), KFold(2))] == [3, 4, 5, 2]


def test_one_minority_row_gives_no_folds():
    assert inner_splits(None, X[:6], y[:6]) == []
