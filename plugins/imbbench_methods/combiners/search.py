"""A search over parameters, nested inside the training rows."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid, ParameterSampler

from imbbench.toolkit import (
    Adaptation,
    FoldContext,
    InputError,
    Metric,
    Scored,
    Seed,
    Splits,
    as_metric,
    fit_model,
    fit_on_rows,
    fresh,
    gives_probabilities,
    name_of,
    require_choice,
    require_count,
    require_probabilities,
    rows_of,
)
from imbbench_methods.combiners.base import Wrapper


class Tuned(Wrapper):
    """Fits the settings that do best on inner folds (Bergstra and Bengio 2012).

    It chooses as scikit-learn's `GridSearchCV` does, among the member as it stands, which wins a
    tie, and up to `n_iter` random points of the space.

    Args:
        estimator: A classifier or pipeline.
        space: The values to try, by the names that the member's `set_params` takes.
        n_iter: How many points to try, if the space has more.
        scoring: Any registered metric, such as "mcc" or "recall_at_fpr(0.01)".
        cv: The inner folds; by default, three.

    Attributes:
        best_params_: What was changed in the member.

    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> X, y = np.arange(100.0)[:, None], np.arange(100) >= 70
    >>> model = Tuned(KNeighborsClassifier(66), space={"n_neighbors": [3]}, random_state=0)
    >>> model.fit(X, y).best_params_
    {'n_neighbors': 3}
    """

    def __init__(
        self,
        estimator: Any,
        *,
        space: Mapping[str, Sequence[Any]] | None = None,
        n_iter: int = 20,
        scoring: str | Metric = "average_precision",
        cv: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.n_iter = n_iter
        self.scoring = scoring
        self.cv = cv
        self.random_state = random_state

    def check_spec(self) -> None:
        super().check_spec()
        if as_metric(self.scoring).entry.reads == "probabilities":
            require_probabilities(self.estimator)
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

    def _fit(self, X: Any, y: np.ndarray, context: FoldContext) -> None:
        member = fresh(self.estimator, self.random_state)
        self.best_params_: dict[str, Any] = {}
        if splits := self._inner_splits(X, y, context, "nothing is tuned", n_splits=3):
            self.best_params_ = self._best_point(member, X, y, context, splits)
        self.estimator_ = fit_model(member.set_params(**self.best_params_), X, y, context)

    def _best_point(
        self, member: Any, X: Any, y: np.ndarray, context: FoldContext, splits: Splits
    ) -> dict[str, Any]:
        points, metric = self._points(), as_metric(self.scoring)
        gains, errors = np.full((len(points), len(splits)), np.nan), []
        for place, point in enumerate(points):
            try:
                # What a candidate adapts is no note on the result, unless it is chosen.
                with warnings.catch_warnings(action="ignore", category=Adaptation):
                    candidate = clone(member).set_params(**clone(point, safe=False))
                    gains[place] = [self._gain(metric, candidate, X, y, context, s) for s in splits]
            except Exception as error:
                errors.append(error)
        if len(errors) == len(points):
            raise errors[0]
        if errors:
            message = f"{len(errors)} of {len(points)} settings failed"
            warnings.warn(message, Adaptation, stacklevel=2)
        if not (judged := ~np.isnan(gains).all(axis=0)).any():
            hint = "; it needs --amount or --cost FN:FP" * (metric.entry.reads == "costs")
            raise InputError(f"{metric.name} has no value on any inner fold{hint}")
        return points[int(np.nanargmax(gains[:, judged].mean(axis=1)))]

    def _gain(
        self,
        metric: Metric,
        candidate: Any,
        X: Any,
        y: np.ndarray,
        context: FoldContext,
        split: tuple[np.ndarray, np.ndarray],
    ) -> float:
        train, test = split
        model, rows = fit_on_rows(candidate, X, y, train, context), rows_of(X, test)
        ranks = metric.entry.reads == "curve"
        # Decision values still rank the rows whose probabilities have rounded to 0 or 1.
        decisions = ranks and len(self.classes_) == 2 and hasattr(model, "decision_function")
        scores = self._scores_of(model, rows, "decision_function" * decisions)
        predictions = np.zeros_like(test) if ranks else np.ravel(model.predict(rows))
        probabilities = gives_probabilities(model) and not decisions
        amounts = rows_of(context.amounts, test)
        return metric.gain(
            Scored(y[test], scores, predictions, probabilities, amounts, context.costs)
        )

    def _points(self) -> list[dict[str, Any]]:
        count = min(self.n_iter, len(ParameterGrid(self.space)))
        points = ParameterSampler(self.space, count, random_state=self.random_state)
        present = self.estimator.get_params()
        return [{}, *(p for p in points if any(present[name] != p[name] for name in p))]
