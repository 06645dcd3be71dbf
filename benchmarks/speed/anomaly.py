"""The four anomaly scores on a card fraud fold, beside ten XGBoost fits on it."""

from xgboost import XGBClassifier

from benchmarks.speed.inputs import card_fold
from benchmarks.speed.measure import cpu_seconds, report
from imbbench_methods.features.anomaly import AnomalyScores


def main() -> None:
    X, y, X_test, _ = card_fold()
    step = AnomalyScores(random_state=0)
    ours, _ = cpu_seconds(lambda: (step.fit_transform(X), step.transform(X_test)))
    fits = [cpu_seconds(lambda: XGBClassifier().fit(X, y))[0] for _ in range(3)]
    extra = f"scores: {', '.join(step.detectors_)}"
    report("anomaly scores / 10 XGBoost fits, card", ours, 10 * min(fits), 1, extra)


if __name__ == "__main__":
    main()
