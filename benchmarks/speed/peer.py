"""The loop that a good user writes with imbalanced-learn, scikit-learn and joblib.

`python -m benchmarks.speed.peer EVERY` runs it on every EVERY-th KEEL set. It takes nothing from
imbbench but the tables.
"""

import sys
import warnings
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd
from imblearn.metrics import geometric_mean_score
from imblearn.pipeline import make_pipeline
from joblib import Parallel, delayed, parallel_config
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import make_scorer
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.speed.keel_grid import LIBRARY_CLASSES, PIPELINES, SETTINGS
from imbbench_suites import keel

SCORERS = (
    "average_precision",
    "roc_auc",
    "f1",
    "f1_macro",
    "matthews_corrcoef",
    "balanced_accuracy",
    "precision",
    "recall",
    "accuracy",
)


def precision_at_k(labels: np.ndarray, scores: np.ndarray) -> float:
    return float(labels[np.argsort(-scores)[: labels.sum()]].mean())


def preprocessing(X: pd.DataFrame) -> list[Any]:
    """No more steps than this table needs."""
    numeric = [*([SimpleImputer(strategy="median")] * bool(X.isna().any().any())), StandardScaler()]
    categorical = list(X.select_dtypes("category"))
    if not categorical:
        return numeric
    coder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return [make_column_transformer((coder, categorical), remainder=make_pipeline(*numeric))]


def step(name: str) -> Any:
    estimator = resolve_name(LIBRARY_CLASSES[name])(**SETTINGS.get(name, {}))
    seeded = "random_state" in estimator.get_params()
    return estimator.set_params(random_state=0) if seeded else estimator


def evaluate(X: pd.DataFrame, y: np.ndarray, names: tuple[str, ...]) -> float:
    steps = preprocessing(X)
    pipeline = make_pipeline(*steps, *map(step, names))
    responses = ("predict_proba", "decision_function")
    scoring: dict[str, Any] = {name: name for name in SCORERS}
    scoring["g_mean"] = make_scorer(geometric_mean_score, average="binary")
    scoring["precision_at_k"] = make_scorer(precision_at_k, response_method=responses)
    if hasattr(pipeline, "predict_proba"):
        scoring["brier"] = "neg_brier_score"
    table = X if X.select_dtypes("category").shape[1] else X.to_numpy()
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        try:
            scores = cross_validate(pipeline, table, y, cv=folds, scoring=scoring)
        except ValueError:
            # SMOTE refuses fewer than six minority rows. imbbench does those fits; the peer skips.
            return np.nan
    return float(scores["test_average_precision"].mean())


def main(every: int) -> None:
    datasets = sorted(map(keel.load, sorted(keel.NAMES)[::every]), key=lambda d: -d.X.size)
    with parallel_config("loky", inner_max_num_threads=1):
        scores = Parallel(n_jobs=-1)(
            delayed(evaluate)(d.X, d.y.astype(int), names) for d in datasets for names in PIPELINES
        )
    print(f"mean average precision {np.nanmean(scores):.4f}; {np.isnan(scores).sum()} cells failed")


if __name__ == "__main__":
    main(int(sys.argv[1]))
