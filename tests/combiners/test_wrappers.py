import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from imbbench import Adaptation
from imbbench.data.preprocess import Preprocessor
from imbbench.toolkit import Costs, FoldContext
from imbbench_methods.combiners.calibration import Calibrated
from imbbench_methods.combiners.search import Tuned
from imbbench_methods.combiners.threshold import MinRisk, TunedThreshold
from imbbench_methods.combiners.weighting import CostSensitive
from model_inputs import keel_fold

FOLDS = StratifiedKFold(3, shuffle=True, random_state=0)
OBJECTIVES = {
    "f1": metrics.f1_score,
    "macro_f1": lambda y, predicted: metrics.f1_score(y, predicted, average="macro"),
    "g_mean": lambda y, predicted: geometric_mean_score(y, predicted, average="binary"),
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "accuracy": metrics.accuracy_score,
    "mcc": metrics.matthews_corrcoef,
}


class FirstColumn(ClassifierMixin, BaseEstimator):
    """Takes the first column for the probability."""

    def fit(self, X, y):
        return self

    def predict_proba(self, X):
        first = np.asarray(X)[:, 0]
        return np.c_[1 - first, first]

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


def assert_same_probabilities(ours, theirs, test):
    np.testing.assert_allclose(ours.predict_proba(test), theirs.predict_proba(test), atol=1e-9)
    np.testing.assert_array_equal(ours.predict(test), theirs.predict(test))


def test_cost_sensitive_is_balanced_class_or_row_weights():
    X, y, test, _ = keel_fold("yeast3")
    assert_same_probabilities(
        CostSensitive(LogisticRegression()).fit(X, y),
        LogisticRegression(class_weight="balanced").fit(X, y),
        test,
    )
    assert_same_probabilities(
        CostSensitive(GaussianNB()).fit(X, y),
        GaussianNB().fit(X, y, compute_sample_weight("balanced", y)),
        test,
    )


def test_a_given_ratio_keeps_the_mean_weight_at_one():
    X, y, _, _ = keel_fold("yeast3")
    weights = CostSensitive(SVC(), ratio=3).fit(X, y).estimator_.class_weight_
    assert weights[1] / weights[0] == pytest.approx(3)
    assert weights[y].mean() == pytest.approx(1)


def test_weights_are_worked_out_after_the_sampler():
    X, y, test, _ = keel_fold("yeast3")
    sampler = RandomUnderSampler(sampling_strategy=0.5, random_state=0)
    assert_same_probabilities(
        CostSensitive(make_pipeline(sampler, LogisticRegression())).fit(X, y),
        make_pipeline(sampler, LogisticRegression(class_weight="balanced")).fit(X, y),
        test,
    )


@pytest.mark.parametrize("scoring", OBJECTIVES)
def test_no_threshold_beats_the_tuned_one_out_of_fold(scoring):
    X, y, test, _ = keel_fold("haberman")
    member = KNeighborsClassifier(25)
    model = TunedThreshold(member, scoring=scoring, cv=FOLDS).fit(X, y)
    held_out = cross_val_predict(member, X, y, cv=FOLDS, method="predict_proba")[:, 1]
    best = max(OBJECTIVES[scoring](y, held_out >= cut) for cut in np.unique(held_out))
    assert OBJECTIVES[scoring](y, held_out > model.threshold_) == pytest.approx(best)
    scores = member.fit(X, y).predict_proba(test)[:, 1]
    np.testing.assert_array_equal(model.predict_proba(test)[:, 1], scores)
    np.testing.assert_array_equal(model.predict(test), scores > model.threshold_)


def test_a_threshold_is_found_among_scores_that_crowd_near_one():
    y = np.repeat([0, 1], [90, 10])
    X = np.r_[np.linspace(0, 1, 50, endpoint=False), 1 - np.logspace(-6, -12, 50)][:, None]
    np.testing.assert_array_equal(TunedThreshold(FirstColumn()).fit(X, y).predict(X), y)


def test_the_rarer_of_two_names_is_the_positive_class():
    X, y, test, _ = keel_fold("yeast4")
    names = np.array(["ok", "fraud"])
    plain, named = (TunedThreshold(SVC(), random_state=0).fit(X, each) for each in (y, names[y]))
    assert not hasattr(named, "predict_proba")
    np.testing.assert_array_equal(named.predict(test), names[plain.predict(test)])
    np.testing.assert_array_equal(named.decision_function(test), -plain.decision_function(test))


def test_calibration_equals_scikit_learns():
    X, y, test, _ = keel_fold("pima")
    theirs = CalibratedClassifierCV(SVC(), cv=FOLDS, ensemble=False).fit(X, y)
    assert_same_probabilities(Calibrated(SVC(), cv=FOLDS).fit(X, y), theirs, test)


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
@pytest.mark.parametrize("member", [LogisticRegression(), GaussianNB()])
def test_weighted_calibration_equals_scikit_learns(method, member):
    X, y, test, _ = keel_fold("pima")
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    theirs = CalibratedClassifierCV(member, method=method, cv=FOLDS, ensemble=False)
    ours = Calibrated(member, method=method, cv=FOLDS)
    assert_same_probabilities(ours.fit(X, y, weights), theirs.fit(X, y, weights), test)


def test_a_search_takes_a_metric_with_parameters():
    X, y, _, _ = keel_fold("pima")
    space, member = {"n_neighbors": [1, 2, 6, 21, 60]}, KNeighborsClassifier(1)
    chosen = set()
    for beta in (0.2, 5):
        scorer = metrics.make_scorer(metrics.fbeta_score, beta=beta)
        theirs = GridSearchCV(member, space, scoring=scorer, cv=FOLDS).fit(X, y)
        ours = Tuned(member, space=space, scoring=f"f_beta({beta})", cv=FOLDS).fit(X, y)
        assert ours.estimator_.n_neighbors == theirs.best_params_["n_neighbors"]
        chosen.add(ours.estimator_.n_neighbors)
    assert len(chosen) == 2


def test_a_threshold_tuned_for_savings_is_the_cheapest_cut():
    rng = np.random.default_rng(0)
    X, amounts = rng.random((300, 1)), rng.exponential(40, 300)
    y = (rng.random(300) < X[:, 0] / 2).astype(int)
    context = FoldContext(amounts=amounts, costs=Costs(2, 15))
    model = TunedThreshold(FirstColumn(), scoring="savings").fit(X, y, context)

    def cost(alerts):
        return 15 * alerts.sum() + 2 * amounts[(y == 1) & ~alerts].sum()

    assert cost(model.predict(X) == 1) == min(cost(X[:, 0] >= cut) for cut in X[:, 0])


def test_min_risk_follows_the_costs_with_and_without_amounts():
    X = pd.DataFrame({"p": [0.04, 0.06, 0.3, 0.3], "value": [100, 100, 5, 50]})
    y, context = [0, 1, 0, 1], FoldContext(costs=Costs(19, 1))
    assert MinRisk(FirstColumn()).fit(X, y, context).predict(X).tolist() == [0, 1, 1, 1]
    priced = MinRisk(FirstColumn(), amount="value").fit(X, y, FoldContext(costs=Costs(2, 10)))
    assert priced.predict(X).tolist() == [0, 1, 0, 1]


def test_calibration_undoes_a_samplers_bias():
    X, y, test, labels = keel_fold("yeast4")
    member = make_pipeline(RandomUnderSampler(random_state=0), LogisticRegression())
    calibrated = Calibrated(member, random_state=0).fit(X, y)
    assert member.fit(X, y).predict_proba(test)[:, 1].mean() > 4 * labels.mean()
    assert calibrated.predict_proba(test)[:, 1].mean() == pytest.approx(labels.mean(), rel=0.4)


@pytest.mark.parametrize(
    ("scoring", "their_name"),
    [("average_precision", "average_precision"), ("mcc", "matthews_corrcoef")],
)
def test_tuning_a_small_space_equals_a_grid_search(scoring, their_name):
    X, y, test, _ = keel_fold("pima")
    space = {"n_neighbors": [1, 5, 21], "weights": ["uniform", "distance"]}
    ours = Tuned(KNeighborsClassifier(), space=space, scoring=scoring, cv=FOLDS).fit(X, y)
    theirs = GridSearchCV(KNeighborsClassifier(), space, scoring=their_name, cv=FOLDS).fit(X, y)
    assert ours.best_params_ == theirs.best_params_
    assert_same_probabilities(ours, theirs, test)


def test_the_members_own_settings_win_a_tie():
    X, y, _, _ = keel_fold("iris0")
    assert Tuned(SVC(), space={"C": [10, 100]}, random_state=0).fit(X, y).best_params_ == {}


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
def test_a_setting_that_fails_is_noted_and_not_chosen():
    X, y, _, _ = keel_fold("pima")
    with pytest.warns(Adaptation, match="1 of 3 settings failed"):
        model = Tuned(KNeighborsClassifier(1), space={"n_neighbors": [9999, 15]}).fit(X, y)
    assert model.best_params_ == {"n_neighbors": 15}


def test_min_risk_alerts_where_the_expected_loss_exceeds_the_cost():
    X = pd.DataFrame({"p": [0.9, 0.9, 0.02, 0.02, 0.5], "value": [5, 20, 400, 600, np.nan]})
    model = MinRisk(FirstColumn(), amount="value").fit(X, [0, 1, 0, 1, 0])
    assert model.predict(X).tolist() == [0, 1, 0, 1, 1]
    np.testing.assert_array_equal(model.predict_proba(X)[:, 1], X["p"])


def test_min_risk_reads_the_amount_before_its_member_scales_it():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"shop": rng.choice(["a", "b"], 200), "value": rng.exponential(50, 200)})
    member = make_pipeline(Preprocessor(), LogisticRegression())
    model = MinRisk(member, amount="value").fit(X, (rng.random(200) < 0.2).astype(int))
    expected = model.predict_proba(X)[:, 1] * X["value"] > 10
    assert 20 < expected.sum() < 180
    np.testing.assert_array_equal(model.predict(X), expected)


@pytest.mark.parametrize(
    ("amount", "cause"), [(None, "none is named"), ("sum", "no amount column")]
)
def test_min_risk_needs_its_column(amount, cause):
    with pytest.raises(ValueError, match=cause):
        MinRisk(FirstColumn(), amount=amount).fit(pd.DataFrame({"p": [0.1, 0.9]}), [0, 1])
