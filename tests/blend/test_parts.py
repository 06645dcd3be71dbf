"""The parts of auto_blend, each against an outside answer."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.model_selection import StratifiedKFold, TimeSeriesSplit

from imbbench.toolkit import as_metric, best_threshold
from imbbench_methods.blend.columns import Coded, Coding
from imbbench_methods.blend.oblivious import Booster, Settings
from imbbench_methods.blend.task import Task
from imbbench_methods.blend.threshold import steady_threshold
from imbbench_methods.blend.weights import weigh


def binned(seed, rows=400):
    rng = np.random.default_rng(seed)
    bins = rng.integers(12, size=(4, rows), dtype=np.uint8)
    log_odds = (bins[0] > 7) * (bins[1] / 3.0) + bins[2] / 6 - 3
    return bins, (rng.random(rows) < expit(log_odds)).astype(int)


def greedy_booster(bins, y, depth):
    """With every column, cut and row, and no noise, nothing is left to chance."""
    settings = Settings(depth, rate=0.3, columns=4, rows=2.0, cuts=255, noise=0.0)
    return Booster(bins, np.full(4, 12), y, settings, np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(3))
def test_trees_of_one_level_are_lightgbms_stumps(seed):
    bins, y = binned(seed)
    booster = greedy_booster(bins, y, depth=1)
    booster.grow(15)
    settings = {"objective": "binary", "num_leaves": 2, "learning_rate": 0.3, "lambda_l2": 1}
    settings |= {"min_data_in_leaf": 1, "min_data_in_bin": 1, "verbose": -1, "num_threads": 1}
    X = bins.T.astype(float)
    expected = lightgbm.train(settings, lightgbm.Dataset(X, y), 15).predict(X, raw_score=True)
    assert booster.model.score(Coded(bins, X)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_deeper_trees_match_an_exhaustive_search(seed):
    bins, y = binned(seed)
    expected = np.full(len(y), logit(y.mean()))

    def sums(leaves):
        p = expit(expected)
        return np.bincount(leaves, y - p), np.bincount(leaves, p * (1 - p)) + 1

    def gain(leaves):
        gradients, hessians = sums(leaves)
        return np.sum(gradients**2 / hessians)

    for _ in range(4):
        leaves = np.zeros(len(y), dtype=int)
        for _ in range(3):
            leaves = max((2 * leaves + (c > cut) for c in bins for cut in range(11)), key=gain)
        expected += 0.3 * np.divide(*sums(leaves))[leaves]
    booster, rows = greedy_booster(bins, y, depth=3), Coded(bins, bins.T)
    added = booster.grow(1).score(rows) + booster.grow(3).score(rows)
    assert booster.model.score(rows) == pytest.approx(expected)
    assert added == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_weights_are_the_constrained_optimum(seed):
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=600)
    y = (rng.random(600) < expit(2 * signal - 2)).astype(int)
    scores = signal[:, None] * [1, 1, -1] + rng.normal(size=(600, 3)) * [0.3, 2, 1]
    prior = np.array([0.5, 0.25, 0.25])

    def objective(point):
        z = scores @ point[:3] + point[3]
        return np.sum(np.logaddexp(0, z) - y * z) + 7.5 * np.sum((point[:3] - prior) ** 2)

    expected = minimize(objective, np.zeros(4), bounds=[(0, None)] * 3 + [(None, None)]).x
    found = weigh(scores, y, prior, shrinkage=15)
    assert [*found.weights, found.intercept] == pytest.approx(expected, abs=2e-3)
    assert found.weights[2] == pytest.approx(0)


def test_target_statistics_of_held_out_rows_ignore_their_folds_labels():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame({"shop": rng.integers(60, size=500).astype(str)}), rng.integers(2, size=500)
    splits = list(StratifiedKFold().split(X, y))
    test = splits[0][1]
    changed = y.copy()
    changed[test] = rng.permutation(y[test])
    shares = [Coding.learn(X, labels, splits)[1].scaled[:, -2] for labels in (y, changed)]
    ranks = [pd.Series(share).iloc[test].rank().tolist() for share in shares]
    assert ranks[0] == ranks[1]
    assert not np.allclose(*shares)


def test_thinning_keeps_rare_rows_and_knows_its_effect_on_the_odds():
    y = (np.arange(5000) % 100 == 0).astype(int)
    task = Task(None, None, y, list(StratifiedKFold().split(y, y)), 1.0)
    for sample in task.samples(400, np.random.default_rng(0)):
        assert (len(sample.rows), y[sample.rows].sum()) == (400, 40)
        assert logit(sample.y.mean()) - sample.offset == pytest.approx(logit(0.01))


def test_forward_folds_end_in_a_model_of_all_rows():
    y = np.arange(600) % 2
    task = Task(None, None, y, list(TimeSeriesSplit(3, test_size=20).split(y)), 1.0)
    assert len(task.samples(1000, np.random.default_rng(0))[-1].rows) == 600


def test_simulated_labels_steady_the_threshold_of_few_positives():
    rng, f1, cuts = np.random.default_rng(0), as_metric("f1"), []
    for _ in range(30):
        p = expit(2 * rng.normal(size=200) - 4)
        y = (rng.random(200) < p).astype(int)
        cuts.append((steady_threshold(f1, y, p, rng), best_threshold(f1, y, p)))
    steady, plain = np.std(cuts, axis=0)
    assert steady < 0.7 * plain
