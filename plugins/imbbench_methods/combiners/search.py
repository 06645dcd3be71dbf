"""A search over parameters, nested inside the training rows."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, ParameterGrid, ParameterSampler

from imbbench import Adaptation
from imbbench_methods.checks import require_choice, require_count
from imbbench_methods.combiners.base import Wrapper
from imbbench_methods.combiners.members import fresh, name_of
from imbbench_methods.combiners.objectives import LABEL_OBJECTIVES

_RANKING_OBJECTIVES = ("average_precision", "roc_auc")


class Tuned(Wrapper):
    """Fits the settings that do best on inner folds (Bergstra and Bengio 2012).

    This is scikit-learn's `GridSearchCV` over the member as it stands, which wins a tie, and up to
    `n_iter` random points of the space.

    Args:
        estimator: A classifier or pipeline.
        space: The values to try, by the names that the member's `set_params` takes.
        n_iter: How many points to try, if the space has more.
        scoring: "average_precision", "roc_auc", or any objective of `TunedThreshold`.
        cv: The inner folds; by default, three.

    Attributes:
        best_params_: What was changed in the member.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        space: Mapping[str, Sequence[Any]] | None = None,
        n_iter: int = 20,
        scoring: str = "average_precision",
        cv: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.n_iter = n_iter
        self.scoring = scoring
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        super().check_spec()
        require_choice("scoring", self.scoring, [*_RANKING_OBJECTIVES, *LABEL_OBJECTIVES])
        require_count("n_iter", self.n_iter)
        if not self.space or not isinstance(self.space, Mapping):
            raise ValueError(
                f"there is nothing to tune in {name_of(self.estimator)}; "
                "give space={'parameter': [values]}"
            )
        for name, values in self.space.items():
            require_choice("parameter", name, self.estimator.get_params())
            if not isinstance(values, list | tuple | np.ndarray) or not len(values):
                raise ValueError(f"space needs a list of values for {name}")

    def _fit(self, X: Any, y: np.ndarray) -> None:
        member = fresh(self.estimator, self.random_state)
        self.best_params_: dict[str, Any] = {}
        if splits := self._inner_splits(X, y, "nothing is tuned", n_splits=3):
            grid = [{name: [value] for name, value in point.items()} for point in self._points()]
            search = GridSearchCV(member, grid, scoring=self._scorer(), cv=splits, refit=False)
            with warnings.catch_warnings():
                # What a candidate adapts is no note on the result, unless it is chosen.
                warnings.simplefilter("ignore", Adaptation)
                search.fit(X, y)
            if failed := int(np.isnan(search.cv_results_["mean_test_score"]).sum()):
                warnings.warn(f"{failed} of {len(grid)} settings failed", Adaptation, stacklevel=2)
            self.best_params_ = search.best_params_
        self.estimator_ = member.set_params(**self.best_params_).fit(X, y)

    def _points(self) -> list[dict[str, Any]]:
        count = min(self.n_iter, len(ParameterGrid(self.space)))
        points = ParameterSampler(self.space, count, random_state=self.random_state)
        present = self.estimator.get_params()
        return [{}, *(p for p in points if any(present[name] != p[name] for name in p))]

    def _scorer(self) -> Any:
        if self.scoring in _RANKING_OBJECTIVES:
            return self.scoring
        return make_scorer(_label_score, objective=self.scoring)


def _label_score(y: np.ndarray, predicted: np.ndarray, objective: str) -> float:
    tn, fp, fn, tp = np.bincount(2 * y + predicted, minlength=4).astype(np.float64)
    return float(LABEL_OBJECTIVES[objective](tp, fp, fn, tn))
