import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from imbbench_methods.combiners.calibration import Calibrated
from imbbench_methods.combiners.decomposition import OneVsOne, OneVsRest
from imbbench_methods.combiners.search import Tuned
from imbbench_methods.combiners.stacking import Stacking
from imbbench_methods.combiners.tempc import TempC
from imbbench_methods.combiners.threshold import MinRisk, TunedThreshold
from imbbench_methods.combiners.voting import CMAESEnsemble, Voting
from imbbench_methods.combiners.weighting import CostSensitive

MEMBERS = [GaussianNB(), DecisionTreeClassifier(max_depth=2)]


def known_failures(estimator):
    if isinstance(estimator, MinRisk):
        reason = "labels depend on the amount, so they differ from the likelier class"
        return {"check_classifiers_train": reason}
    return {}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [
        Stacking(MEMBERS, cv=2),
        Voting(MEMBERS),
        CMAESEnsemble(MEMBERS, generations=2, cv=2),
        TempC(LogisticRegression()),
        TempC(LogisticRegression(), oversample=True),
        CostSensitive(LogisticRegression()),
        TunedThreshold(GaussianNB(), cv=2),
        Calibrated(GaussianNB(), cv=2),
        Tuned(GaussianNB(), space={"var_smoothing": [0.1]}, cv=2),
        MinRisk(GaussianNB(), amount=0),
        OneVsRest(GaussianNB()),
        OneVsOne(GaussianNB()),
    ],
    expected_failed_checks=known_failures,
)
def test_estimator_checks(estimator, check):
    check(estimator)
