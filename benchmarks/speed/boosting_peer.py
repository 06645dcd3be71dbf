"""imbalanced-ensemble's side of `boosting`, run by the interpreter that has that package.

Arguments: a method, its number of members, and a `.npz` file for each fold. It prints a JSON list
with each fold's (seconds, average precision), or the error that the fit raised.
"""

import json
import sys
from typing import Any

import numpy as np
from imbens import ensemble
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.speed.trial import Trial, trial


def _model(method: str, size: int) -> Any:
    """The method with the settings that are imbbench's defaults."""
    tree = DecisionTreeClassifier(max_depth=3)
    stage = AdaBoostClassifier(tree, n_estimators=10)
    model = {
        "smote_boost": ensemble.SMOTEBoostClassifier(tree),
        "rus_boost": ensemble.RUSBoostClassifier(tree, replacement=False),
        "balance_cascade": ensemble.BalanceCascadeClassifier(stage, replacement=False),
        "self_paced_ensemble": ensemble.SelfPacedEnsembleClassifier(),
    }[method]
    return model.set_params(n_estimators=size, random_state=0)


def _attempt(method: str, size: int, path: str) -> Trial | str:
    with np.load(path) as arrays:
        fold = list(arrays.values())
    try:
        return trial(_model(method, size), fold)
    except (ValueError, RuntimeError) as error:
        return str(error)


def main() -> None:
    method, size, *paths = sys.argv[1:]
    print(json.dumps([_attempt(method, int(size), path) for path in paths]))


if __name__ == "__main__":
    main()
