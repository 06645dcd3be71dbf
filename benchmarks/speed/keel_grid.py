"""The 67 pipelines on which whole runs are timed, and the library class behind each name."""

from typing import Any

SAMPLERS = {
    "random_over": "imblearn.over_sampling.RandomOverSampler",
    "random_under": "imblearn.under_sampling.RandomUnderSampler",
    "smote": "imblearn.over_sampling.SMOTE",
    "borderline_smote": "imblearn.over_sampling.BorderlineSMOTE",
    "enn": "imblearn.under_sampling.EditedNearestNeighbours",
    "tomek": "imblearn.under_sampling.TomekLinks",
    "smote_enn": "imblearn.combine.SMOTEENN",
    "smote_tomek": "imblearn.combine.SMOTETomek",
}
CLASSIFIERS = {
    "logistic_regression": "sklearn.linear_model.LogisticRegression",
    "knn": "sklearn.neighbors.KNeighborsClassifier",
    "naive_bayes": "sklearn.naive_bayes.GaussianNB",
    "decision_tree": "sklearn.tree.DecisionTreeClassifier",
    "svm": "sklearn.svm.SVC",
    "random_forest": "sklearn.ensemble.RandomForestClassifier",
    "xgboost": "xgboost.XGBClassifier",
}
ENSEMBLES = {
    "adaboost": "sklearn.ensemble.AdaBoostClassifier",
    "easy_ensemble": "imblearn.ensemble.EasyEnsembleClassifier",
    "balanced_random_forest": "imblearn.ensemble.BalancedRandomForestClassifier",
    "balanced_bagging": "imblearn.ensemble.BalancedBaggingClassifier",
}
LIBRARY_CLASSES = SAMPLERS | CLASSIFIERS | ENSEMBLES
SETTINGS: dict[str, dict[str, Any]] = {"logistic_regression": {"max_iter": 1000}}

PIPELINES: list[tuple[str, ...]] = [
    *((model,) for model in CLASSIFIERS | ENSEMBLES),
    *((sampler, model) for sampler in SAMPLERS for model in CLASSIFIERS),
]


def dotted(name: str) -> str:
    settings = ", ".join(f"{key}={value}" for key, value in SETTINGS.get(name, {}).items())
    return f"{LIBRARY_CLASSES[name]}({settings})"
