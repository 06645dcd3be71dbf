"""What a good user writes for one table, with pandas, imbalanced-learn, scikit-learn and joblib.

    python -m benchmarks.speed.table_peer run TABLE.csv REPEATS SPEC...
    python -m benchmarks.speed.table_peer fit TABLE.csv MODEL SPEC bare|thresholded
    python -m benchmarks.speed.table_peer predict TABLE.csv MODEL

It imports nothing of imbbench, and of the libraries only what the pipelines need.
"""

import sys
import warnings
from pkgutil import resolve_name
from typing import Any

import joblib
import numpy as np
import pandas as pd

from benchmarks.speed.keel_grid import LIBRARY_CLASSES, SETTINGS

CLASSES = LIBRARY_CLASSES | {
    "constant": "sklearn.dummy.DummyClassifier",
    "lightgbm": "lightgbm.LGBMClassifier",
    # No library has auto_blend; CatBoost's defaults are what it stands in for.
    "auto_blend": "catboost.CatBoostClassifier",
}
QUIET = {
    "xgboost": {"n_jobs": 1},
    "lightgbm": {"n_jobs": 1, "verbose": -1},
    "auto_blend": {"thread_count": 1, "verbose": False, "allow_writing_files": False},
}


def model(spec: str, y: np.ndarray) -> Any:
    wrapper, _, inner = spec.removesuffix(")").rpartition("(")
    estimator = resolve_name(CLASSES[inner])(**SETTINGS.get(inner, {}), **QUIET.get(inner, {}))
    if wrapper == "cost_sensitive":
        return estimator.set_params(scale_pos_weight=(y == 0).sum() / y.sum())
    if wrapper == "tuned_threshold":
        return thresholded(estimator)
    return estimator


def thresholded(estimator: Any) -> Any:
    from sklearn.model_selection import TunedThresholdClassifierCV

    return TunedThresholdClassifierCV(estimator, scoring="f1")


def pipeline(spec: str, X: pd.DataFrame, y: np.ndarray) -> Any:
    from sklearn.compose import make_column_transformer
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    *samplers, last = spec.split("+")
    texts = list(X.select_dtypes(exclude="number"))
    coder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    steps = [
        make_column_transformer((coder, texts), remainder=StandardScaler())
        if texts
        else StandardScaler()
    ]
    if samplers == ["smote_nc"]:
        steps.insert(0, resolve_name("imblearn.over_sampling.SMOTENC")(texts))
    else:
        steps += [model(name, y) for name in samplers]
    make = resolve_name(f"{'imblearn' if samplers else 'sklearn'}.pipeline.make_pipeline")
    return make(*steps, model(last, y))


def read(path: str) -> tuple[pd.DataFrame, np.ndarray]:
    table = pd.read_csv(path)
    return table.drop(columns=["id", "label"]), table["label"].to_numpy()


def score(spec: str, X: pd.DataFrame, y: np.ndarray, fold: tuple[np.ndarray, np.ndarray]) -> float:
    from sklearn.model_selection import cross_validate

    scoring = ["average_precision", "roc_auc", "f1", "precision", "recall"]
    with warnings.catch_warnings(action="ignore"):
        scores = cross_validate(
            pipeline(spec, X, y), X, y, cv=[fold], scoring=scoring, error_score="raise"
        )
    return float(scores["test_average_precision"][0])


def run(path: str, repeats: str, *specs: str) -> None:
    from sklearn.model_selection import RepeatedStratifiedKFold

    X, y = read(path)
    folds = list(RepeatedStratifiedKFold(n_repeats=int(repeats), random_state=0).split(X, y))
    # Workers would cost one quick pipeline more than they save.
    with joblib.parallel_config(
        "loky", n_jobs=-1 if len(specs) > 1 else 1, inner_max_num_threads=1
    ):
        scores = joblib.Parallel()(
            joblib.delayed(score)(s, X, y, fold) for s in specs for fold in folds
        )
    print(f"mean average precision {np.mean(scores):.4f}")


def fit(path: str, file: str, spec: str, kind: str) -> None:
    X, y = read(path)
    # A single fit has the machine to itself.
    estimator = pipeline(spec, X, y)
    estimator[-1].set_params(n_jobs=None)
    joblib.dump((estimator if kind == "bare" else thresholded(estimator)).fit(X, y), file)


def predict(path: str, file: str) -> None:
    table = pd.read_csv(path)
    scores = joblib.load(file).predict_proba(table.drop(columns=["id", "label"]))[:, 1]
    found = {"id": table["id"], "score": scores, "prediction": (scores > 0.5).astype(int)}
    pd.DataFrame(found).to_csv(sys.stdout, index=False)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
