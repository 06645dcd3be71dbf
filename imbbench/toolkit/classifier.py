"""The base class of classifiers: it checks input, numbers the labels and shapes the output."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from imbbench.errors import InputError
from imbbench.toolkit.handover import Handover

type Accepts = Literal["numbers", "gaps", "tables"]


class Classifier(ClassifierMixin, BaseEstimator):
    """Lets a subclass work with checked rows and with classes numbered from 0.

    Write a `fit` that begins with `_start_fit`, and `_probability`. Of two classes, 1 is the
    positive one (see `encode_labels`).

    Attributes:
        multiclass: Set it to False to refuse more than two classes.
        accepts: What X may hold. "numbers" gives a finite float64 matrix, "gaps" lets NaN through,
            and "tables" also leaves a DataFrame as it is.

    >>> class Prior(Classifier):
    ...     def fit(self, X, y):
    ...         X, y = self._start_fit(X, y)
    ...         self.shares_ = np.bincount(y) / len(y)
    ...         return self
    ...     def _probability(self, X):
    ...         return np.tile(self.shares_, (len(X), 1))
    >>> Prior().fit([[0], [1], [2], [3]], ["ok", "ok", "ok", "fraud"]).predict_proba([[5]])
    array([[0.25, 0.75]])
    """

    multiclass: bool = True
    accepts: Accepts = "numbers"

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class, in the order of `classes_`."""
        rows = self._rows(X)
        return self._columns(self._handover.leave(rows, self._probability(rows)))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable label. Of two, the positive one needs more than 0.5."""
        rows = self._rows(X)
        found = self._handover.take(rows, self._probability)
        return self._labels(found > 0.5 if found.ndim == 1 else found.argmax(axis=1))

    def _probability(self, X: Any) -> np.ndarray:
        """A column for each numbered class or, of two, just the vector of class 1."""
        raise NotImplementedError

    def _start_fit(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, np.ndarray]:
        """The checked rows and the numbered labels. Sets `classes_` and `n_features_in_`."""
        rows: Any = X
        if self._is_plain(X) and type(y) is np.ndarray and y.shape == (len(rows),):
            self.n_features_in_ = rows.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            rows, y = validate_data(self, X, y, **self._input_rules(X))
            check_consistent_length(rows, y)
        self.classes_, self.positive_, numbered = encode_labels(y, self.multiclass)
        self._handover = Handover()
        return rows, numbered

    def _rows(self, X: Any) -> Any:
        """The checked rows to score."""
        if "classes_" not in vars(self):
            check_is_fitted(self, "classes_")
        unnamed = "feature_names_in_" not in vars(self)
        if unnamed and self._is_plain(X) and X.shape[1] == self.n_features_in_:
            return X
        return validate_data(self, X, reset=False, **self._input_rules(X))

    def _labels(self, numbered: np.ndarray) -> np.ndarray:
        """The labels that these class numbers stand for."""
        places = np.asarray(numbered, dtype=np.intp)
        return self.classes_[places if self.positive_ else 1 - places]

    def _columns(self, probability: np.ndarray) -> np.ndarray:
        """What `_probability` gave, in the order of `classes_`."""
        found = np.asarray(probability, dtype=np.float64)
        if found.ndim == 1:
            found = np.column_stack([1 - found, found])
        return found if self.positive_ else found[:, ::-1]

    def _is_plain(self, X: Any) -> bool:
        # On a small fold, scikit-learn's general checks can take longer than the model does.
        if type(X) is not np.ndarray or X.dtype != np.float64 or X.ndim != 2 or not X.size:
            return False
        return self.accepts == "tables" or bool(-np.inf < X.min() <= X.max() < np.inf)

    def _input_rules(self, X: ArrayLike) -> dict[str, Any]:
        if self.accepts == "numbers":
            return {"dtype": np.float64}
        if self.accepts == "gaps":
            return {"ensure_all_finite": "allow-nan"}
        is_table = isinstance(X, pd.DataFrame)
        return {"skip_check_array": True} if is_table else {"ensure_all_finite": False}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.multiclass
        tags.input_tags.allow_nan = self.accepts == "gaps"
        return tags


def encode_labels(y: ArrayLike, multiclass: bool = True) -> tuple[np.ndarray, int, np.ndarray]:
    """The sorted labels, the place of the one numbered 1, and each row's class number.

    More than two labels are numbered in order. Of 0/1 or -1/1, the positive label is 1. Of any
    other two it is the rarer, or on a tie the greater.
    """
    labels = y if type(y) is np.ndarray and y.ndim == 1 else column_or_1d(y, warn=True)
    if labels.dtype.kind not in "biu":
        check_classification_targets(labels)
    classes, counts = np.unique(labels, return_counts=True)
    if len(classes) < 2:
        raise InputError(f"y has only one class, {classes[0]}; two are needed")
    if len(classes) == 2:
        positive = int(classes[1] == 1 or counts[1] <= counts[0])
        return classes, positive, (labels == classes[positive]).astype(np.intp)
    if not multiclass:
        raise InputError(
            f"Only binary classification is supported. y has {len(classes)} classes: "
            "use one_vs_rest(...) or one_vs_one(...)"
        )
    return classes, 1, np.searchsorted(classes, labels)
