"""The boosting loop's arithmetic, and what each booster feeds it."""

from dataclasses import dataclass

import numpy as np
import pytest

from imbbench import Adaptation
from imbbench_methods.ensembles.boosting import AdaBoost, AdaCost, ResamplingBoost
from imbbench_methods.ensembles.boosting_loop import BoostingLoop
from imbbench_methods.ensembles.table import Sample
from imbbench_methods.kernels.ranking import Table

FOUR_ROWS = Sample(Table(np.arange(4.0)[:, None]), np.array([1, 1, 0, 0]))
RIGHT, FIRST_WRONG, ALL_WRONG = [1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]


@dataclass
class Fixed:
    scores: list

    def score(self, table):
        return np.array(self.scores, float)


class Scripted:
    """A learner whose rounds give the listed scores."""

    def __init__(self, *rounds):
        self.rounds, self.weights = rounds, []

    def fit(self, sample, rng):
        self.weights.append(sample.weights)
        return Fixed(self.rounds[len(self.weights) - 1])

    def boost(self, **settings):
        return BoostingLoop(self, len(self.rounds), **settings).run(FOUR_ROWS, None)


def test_one_hard_error_in_four_rows():
    boosted = Scripted(FIRST_WRONG).boost()
    assert boosted.alphas == pytest.approx([np.log(3)])
    assert boosted.row_weights == pytest.approx([1 / 2, 1 / 6, 1 / 6, 1 / 6])


def test_probabilities_count_as_partial_errors():
    boosted = Scripted([0.6, 1, 0.4, 0]).boost()
    assert boosted.errors == pytest.approx([0.2])
    expected = 4.0 ** -np.array([0.6, 1, 0.6, 1])
    assert boosted.row_weights == pytest.approx(expected / expected.sum())


def test_the_score_is_the_mean_weighted_by_alpha():
    boosted = Scripted(FIRST_WRONG, [1, 1, 1, 0]).boost()
    first, second = np.log(3), np.log(5)
    share = second / (first + second)
    assert boosted.model.score(FOUR_ROWS.table) == pytest.approx([share, 1, share, 0])


def test_a_round_no_better_than_chance_is_dropped_and_resets_the_weights():
    learner = Scripted(FIRST_WRONG, ALL_WRONG, FIRST_WRONG)
    assert learner.boost().alphas == pytest.approx([np.log(3)] * 2)
    assert learner.weights[2] == pytest.approx([1 / 4] * 4)


def test_a_faultless_round_is_kept_and_is_the_last():
    learner = Scripted(RIGHT, FIRST_WRONG)
    assert learner.boost().alphas == pytest.approx([np.log(1e10)])
    assert len(learner.weights) == 1


def test_the_first_model_stays_if_no_round_survives():
    with pytest.warns(Adaptation, match="better than chance"):
        boosted = Scripted(ALL_WRONG, [0, 0, 1, 0]).boost()
    assert boosted.model.score(FOUR_ROWS.table) == pytest.approx(ALL_WRONG)


def test_m2_weighs_each_wrong_class_of_a_row_apart():
    three_rows = Sample(Table(np.arange(3.0)[:, None]), np.arange(3), n_classes=3)
    learner = Scripted(*[[[1, 0, 0], [0, 1, 0], [1, 0, 0]]] * 2)
    first = BoostingLoop(learner, 1).run(three_rows, None)
    # The last row loses 1 against class 0 and 1/2 against class 1, among six pairs.
    assert first.errors == pytest.approx([1.5 / 6])
    expected = np.array([[0, 1, 1], [1, 0, 1], [3, 3**0.5, 0]])
    np.testing.assert_allclose(first.row_weights, expected / expected.sum())
    learner.weights = []
    BoostingLoop(learner, 2).run(three_rows, None)
    assert learner.weights[1] == pytest.approx(first.row_weights.sum(axis=1))


@pytest.mark.parametrize(("resampling", "size"), [("smote", 200), ("msmote", 200), ("under", 20)])
def test_a_round_levels_every_class(resampling, size, spy, four_classes):
    estimator, fits = spy
    ResamplingBoost(estimator, 2, resampling=resampling, random_state=0).fit(*four_classes[:2])
    assert [np.bincount(y).tolist() for _, y, _ in fits] == [[size] * 4] * 2


def test_adacost_leaves_a_correct_row_of_full_cost_its_weight():
    boosted = Scripted(FIRST_WRONG).boost(learning_rate=0.5, costs=np.array([1, 1, 0.5, 0.5]))
    alpha = np.log(3) / 2
    expected = np.exp([alpha, 0, -alpha / 4, -alpha / 4])
    assert boosted.alphas == pytest.approx([alpha])
    assert boosted.row_weights == pytest.approx(expected / expected.sum())


def test_adacost_starts_with_the_classes_level(spy, skewed):
    estimator, fits = spy
    model = AdaCost(estimator, n_estimators=1).fit(*skewed)
    _, y, weights = fits[0]
    assert weights[y == 1].sum() == pytest.approx(weights[y == 0].sum())
    error = model.estimator_errors_[0]
    assert model.estimator_weights_ == pytest.approx([np.log((1 - error) / error) / 2])


def test_a_huge_learning_rate_does_not_overflow(skewed):
    model = AdaBoost(learning_rate=1e6, random_state=0).fit(*skewed)
    assert np.isfinite(model.predict_proba(skewed[0])).all()


@pytest.mark.parametrize("resampling", ["smote", "msmote"])
def test_synthetic_rows_balance_a_round_and_last_no_longer(resampling, spy, skewed):
    (X, y), (estimator, fits) = skewed, spy
    ResamplingBoost(estimator, 3, resampling=resampling, random_state=0).fit(X, y)
    assert len(fits) == 3
    for X_round, y_round, weights in fits:
        assert np.bincount(y_round).tolist() == [270, 270]
        np.testing.assert_array_equal(X_round[:300], X)
        assert weights.mean() == pytest.approx(1)
        assert weights[300:] == pytest.approx(weights[:300].mean())
    assert np.ptp(fits[1][2][:300]) > 0
    assert not np.array_equal(fits[0][0][300:], fits[1][0][300:])


def test_rus_boost_draws_afresh_but_measures_on_all_rows(spy, skewed):
    (X, y), (estimator, fits) = skewed, spy
    model = ResamplingBoost(estimator, 2, resampling="under", random_state=0).fit(X, y)
    (X_first, y_first, _), (X_second, _, _) = fits
    assert np.bincount(y_first).tolist() == [30, 30]
    assert len(np.unique(X_first, axis=0)) == 60
    assert not np.array_equal(X_first, X_second)
    scores = estimator.fit(X_first, y_first).predict_proba(X)[:, 1]
    assert model.estimator_errors_[0] == pytest.approx(np.abs(scores - y).mean())


def test_the_gan_is_trained_once_and_drawn_from_in_every_round(monkeypatch, skewed):
    pytest.importorskip("torch")
    from imbbench_methods.samplers import gan

    calls = []

    class Counted(gan.GanGenerator):
        def fit(self, X, is_minority, rng):
            calls.append("fit")
            self.n_steps = 50
            return super().fit(X, is_minority, rng)

        def draw(self, count, rng):
            rows = super().draw(count, rng)
            calls.append(len(rows))
            return rows

    monkeypatch.setattr(gan, "GanGenerator", Counted)
    X, y = skewed
    model = ResamplingBoost(n_estimators=3, resampling="gan", random_state=0).fit(X, y)
    assert calls == ["fit", 240, 240, 240]
    assert model.predict_proba(X)[y == 1, 1].mean() > 0.5
