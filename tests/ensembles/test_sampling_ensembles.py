"""The rows that cascades, partitions, SMOTE bagging and the self-paced ensemble give to members."""

from itertools import pairwise

import numpy as np
import pytest

from imbbench import Adaptation
from imbbench_methods.ensembles.bagging import EasyEnsemble, PartitionEnsemble, SmoteBagging
from imbbench_methods.ensembles.cascade import BalanceCascade
from imbbench_methods.ensembles.self_paced import SelfPacedEnsemble, self_paced_draw


def two_clouds(n_minority, n_majority, distance=1.0):
    y = (np.arange(n_minority + n_majority) < n_minority).astype(int)
    return np.random.default_rng(0).normal(size=(len(y), 2)) + distance * y[:, None], y


def rows_of(X):
    return [tuple(row) for row in X]


def test_pools_shrink_by_a_constant_share_and_are_nested():
    pools = BalanceCascade(random_state=0).fit(*two_clouds(10, 270)).pools_
    assert [len(pool) for pool in pools] == [270, 90, 30, 10]
    assert all(set(later) < set(earlier) for earlier, later in pairwise(pools))


def test_a_stage_draws_from_its_pool_and_keeps_what_it_scores_highest(spy):
    (X, y), (estimator, fits) = two_clouds(10, 270), spy
    cascade = BalanceCascade(estimator, random_state=0).fit(X, y)
    for stage, (pool, kept) in enumerate(pairwise(cascade.pools_)):
        X_stage, y_stage, _ = fits[stage]
        assert len(set(rows_of(X_stage[y_stage == 0])) & set(rows_of(X[pool]))) == 10
        scores = estimator.fit(X_stage, y_stage).predict_proba(X)[:, 1]
        assert scores[kept].min() >= scores[np.setdiff1d(pool, kept)].max()
        assert cascade.stage_thresholds_[stage] == scores[kept].min()


def test_tied_rows_are_dropped_at_random():
    kept = BalanceCascade(random_state=0).fit(*two_clouds(10, 270, distance=50)).pools_[1]
    assert kept.min() < 40 and kept.max() > 250


@pytest.mark.parametrize("bootstrap", [False, True])
def test_the_bootstrap_varies_the_minority(bootstrap, spy, skewed):
    estimator, fits = spy
    BalanceCascade(estimator, bootstrap=bootstrap, random_state=0).fit(*skewed)
    assert [np.bincount(y).tolist() for _, y, _ in fits] == [[30, 30]] * 4
    assert len({frozenset(rows_of(X[y == 1])) for X, y, _ in fits}) == (4 if bootstrap else 1)


def test_borderline_smote_doubles_the_minority_before_the_share_is_set(skewed):
    pools = BalanceCascade(n_estimators=3, borderline=True, random_state=0).fit(*skewed).pools_
    assert [len(pool) for pool in pools] == [270, 127, 60]


def test_without_borderline_rows_borderline_smote_changes_nothing():
    X, y = two_clouds(20, 200, distance=50)
    plain = BalanceCascade(booster="xgboost", bootstrap=True, random_state=0)
    grown = BalanceCascade(booster="xgboost", bootstrap=True, borderline=True, random_state=0)
    with pytest.warns(Adaptation, match="borderline"):
        grown.fit(X, y)
    X_new = np.random.default_rng(1).uniform(0, 50, (200, 2))
    np.testing.assert_array_equal(plain.fit(X, y).predict_proba(X_new), grown.predict_proba(X_new))


def test_xgboost_stages_learn_from_three_minority_rows():
    X, y = two_clouds(3, 50, distance=50)
    np.testing.assert_array_equal(BalanceCascade(booster="xgboost").fit(X, y).predict(X), y)


def test_the_fpr_threshold_is_the_stages_mean(skewed):
    X, y = skewed
    cascade = BalanceCascade(threshold="fpr", random_state=0).fit(X, y)
    scores = cascade.predict_proba(X)[:, 1]
    np.testing.assert_array_equal(cascade.predict(X), scores > cascade.stage_thresholds_.mean())
    assert not np.array_equal(cascade.predict(X), scores > 0.5)


def test_a_cascade_on_level_classes_prunes_nothing():
    with pytest.warns(Adaptation, match="pruned nothing"):
        cascade = BalanceCascade(threshold="fpr").fit(*two_clouds(20, 20))
    assert [len(pool) for pool in cascade.pools_] == [20] * 4
    assert cascade.threshold_ == 0.5


def test_easy_ensemble_gives_each_member_the_minority_and_fresh_majority_rows(spy, skewed):
    (X, y), (estimator, fits) = skewed, spy
    EasyEnsemble(estimator, random_state=0).fit(X, y)
    assert all(rows_of(part[labels == 1]) == rows_of(X[y == 1]) for part, labels, _ in fits)
    majorities = {frozenset(rows_of(part[labels == 0])) for part, labels, _ in fits}
    assert [len(majority) for majority in majorities] == [30] * 10


def test_a_partition_uses_each_majority_row_once(spy):
    (X, y), (estimator, fits) = two_clouds(10, 57), spy
    PartitionEnsemble(estimator, random_state=0).fit(X, y)
    assert [labels.sum() for _, labels, _ in fits] == [10] * 6
    used = np.concatenate([part[labels == 0] for part, labels, _ in fits])
    assert sorted(rows_of(used)) == sorted(rows_of(X[y == 0]))


def test_smote_bagging_raises_the_share_of_copies(spy, skewed):
    (X, y), (estimator, fits) = skewed, spy
    SmoteBagging(estimator, random_state=0).fit(X, y)
    real = set(rows_of(X))
    assert [np.bincount(labels).tolist() for _, labels, _ in fits] == [[270, 270]] * 10
    copies = [sum(row in real for row in rows_of(part[labels == 1])) for part, labels, _ in fits]
    assert copies == list(range(27, 271, 27))


@pytest.mark.parametrize(
    ("pace", "expected"), [(0, [90, 18, 10]), (0.4, [63, 35, 24]), (1e16, [40, 40, 40])]
)
def test_bins_supply_rows_inversely_to_hardness_plus_pace(pace, expected):
    hardness = np.random.default_rng(1).permutation(np.repeat([0.1, 0.5, 0.9], [100, 50, 3]))
    drawn = self_paced_draw(hardness, sum(expected), 5, pace, np.random.default_rng(0))
    assert np.unique(hardness[drawn], return_counts=True)[1].tolist() == expected


@pytest.mark.parametrize("n_bins", [1, 2, 7])
def test_every_row_of_every_bin_can_be_drawn(n_bins):
    rng = np.random.default_rng(0)
    assert set(self_paced_draw(rng.random(40), 5000, n_bins, 1.0, rng)) == set(range(40))


def test_self_paced_members_move_towards_the_minority(spy):
    estimator, fits = spy
    SelfPacedEnsemble(estimator, n_estimators=10, random_state=0).fit(*two_clouds(100, 2000, 2))
    nearness = [X[y == 0].mean() for X, y, _ in fits]
    assert [np.bincount(y).tolist() for _, y, _ in fits] == [[100, 100]] * 10
    assert nearness[-1] > max(nearness[:2]) + 0.3
