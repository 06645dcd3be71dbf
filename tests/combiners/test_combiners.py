import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from imbbench import Adaptation
from imbbench_methods.combiners.stacking import Stacking
from imbbench_methods.combiners.tempc import TempC
from imbbench_methods.combiners.voting import CMAESEnsemble, Voting
from model_inputs import keel_fold

MEMBERS = [LogisticRegression(), KNeighborsClassifier(), GaussianNB()]
NAMED = [(str(place), member) for place, member in enumerate(MEMBERS)]
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


class Recording(LogisticRegression):
    def fit(self, X, y):
        self.seen_ = np.array(X), np.array(y)
        return super().fit(X, y)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Stacking(MEMBERS, cv=FOLDS), StackingClassifier(NAMED, cv=FOLDS)),
        (
            Voting(MEMBERS, weights=[1, 2, 0]),
            VotingClassifier(NAMED, voting="soft", weights=[1, 2, 0]),
        ),
    ],
)
def test_equals_scikit_learns(ours, theirs):
    X, y, test, _ = keel_fold("pima")
    np.testing.assert_allclose(
        ours.fit(X, y).predict_proba(test), theirs.fit(X, y).predict_proba(test), atol=1e-12
    )
    np.testing.assert_array_equal(ours.predict(test), theirs.predict(test))


def test_the_second_model_sees_the_real_rows_only():
    X, y, _, _ = keel_fold("ecoli3")
    members = [make_pipeline(SMOTE(), member) for member in [*MEMBERS, SVC()]]
    model = Stacking(members, final_estimator=Recording(), random_state=0).fit(X, y)
    scores, labels = model.final_estimator_.seen_
    assert scores.shape == (len(y), 4)
    np.testing.assert_array_equal(np.sort(labels), np.sort(y))


def test_copies_do_not_make_a_memorising_member_look_good():
    rng = np.random.default_rng(0)
    X, y = np.repeat(rng.normal(size=(200, 3)), 3, axis=0), np.repeat(rng.random(200) < 0.2, 3)

    def trust(cv):
        model = Stacking([KNeighborsClassifier(1)], cv=cv, random_state=0).fit(X, y)
        return model.final_estimator_.coef_[0, 0]

    assert trust(None) < 1
    assert trust(FOLDS) > 4


@pytest.mark.parametrize("combiner", [Voting, CMAESEnsemble])
def test_a_member_without_probabilities_is_calibrated(combiner):
    X, y, test, labels = keel_fold("ecoli2")
    with pytest.warns(Adaptation, match="SVC gives no probabilities"):
        model = combiner([SVC(), SVC(C=10)], random_state=0).fit(X, y)
    assert 0 <= model.predict_proba(test).min() <= model.predict_proba(test).max() <= 1
    assert f1_score(labels, model.predict(test)) > 0.7


def test_learnt_weights_beat_equal_weights_and_every_member_out_of_fold():
    gains = []
    for name in ("pima", "glass1", "ecoli3", "haberman"):
        X, y, _, _ = keel_fold(name)
        weights = CMAESEnsemble(MEMBERS, cv=FOLDS, random_state=0).fit(X, y).weights_
        assert weights.min() >= 0
        assert weights.sum() == pytest.approx(1)
        held_out = np.array(
            [cross_val_predict(m, X, y, cv=FOLDS, method="predict_proba")[:, 1] for m in MEMBERS]
        )
        rivals = [f1_score(y, scores > 0.5) for scores in (held_out.mean(axis=0), *held_out)]
        gains.append(f1_score(y, weights @ held_out > 0.5) - max(rivals))
    assert min(gains) >= 0
    assert max(gains) > 0.005


def test_one_minority_row_gives_equal_weights():
    X = np.random.default_rng(0).normal(size=(20, 2))
    with pytest.warns(Adaptation, match="the weights are equal"):
        model = CMAESEnsemble(MEMBERS).fit(X, np.arange(20) == 0)
    np.testing.assert_allclose(model.weights_, 1 / 3)


def test_tempc_multiplies_a_region_model_by_a_model_inside_the_region():
    X, y = np.array([[0.0], [1], [2], [3], [10], [11]]), np.array([1, 1, 0, 0, 0, 0])
    model = TempC(LogisticRegression(), k_neighbors=1).fit(X, y)
    assert np.flatnonzero(model.region_).tolist() == [0, 1, 2]
    in_region = LogisticRegression().fit(X, [1, 1, 1, 0, 0, 0]).predict_proba(X)[:, 1]
    positive = LogisticRegression().fit(X[:3], y[:3]).predict_proba(X)[:, 1]
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], in_region * positive)


def test_tempc_is_its_member_where_the_region_is_everything():
    X, y, test, _ = keel_fold("glass1")
    model = TempC(GaussianNB(), k_neighbors=len(y)).fit(X, y)
    np.testing.assert_allclose(
        model.predict_proba(test), GaussianNB().fit(X, y).predict_proba(test), atol=1e-12
    )


@pytest.mark.parametrize("k", [1, 5])
def test_tempc_synthesises_no_more_than_balances_the_region(k):
    X, y, _, _ = keel_fold("yeast4")
    model = TempC(Recording(), k_neighbors=k, oversample=True, random_state=0).fit(X, y)
    size = model.region_.sum()
    assert len(model.class_model_.seen_[1]) - size == max(0, size - 2 * y.sum())


def test_the_seed_reaches_members_and_leaves_the_originals_alone():
    X, y, test, _ = keel_fold("pima")
    tree = DecisionTreeClassifier(max_features=1)
    first, again, other = (
        Voting([tree], random_state=seed).fit(X, y).predict(test) for seed in (0, 0, 1)
    )
    assert list(first) == list(again) != list(other)
    assert tree.random_state is None
