"""scikit-learn's classifiers, with the same scores, made to cope with tiny or constant data."""

import warnings
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from imbbench import Adaptation
from imbbench.toolkit import Handover

# Below any of these, the library's search is as quick as the pruned one.
_LONG_TABLE, _MANY_COLUMNS, _MANY_QUERIES = 20_000, 6, 1_000


class KNN(KNeighborsClassifier):
    """`KNeighborsClassifier`; with fewer training rows than `n_neighbors`, all of them vote.

    On a long table, neighbours are found only for the rows that have a minority row among them.
    The search is exact, and of two equally near rows the earlier counts.

    >>> KNN(3).fit([[0], [1], [2], [9]], [0, 0, 1, 1]).predict_proba([[8]]).round(2)
    array([[0.33, 0.67]])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        super().fit(X, y)
        self._handover = Handover()
        is_plain = self.weights == "uniform" and self.effective_metric_ == "euclidean"
        is_large = self.n_samples_fit_ >= _LONG_TABLE and self.n_features_in_ >= _MANY_COLUMNS
        is_binary = np.asarray(y).ndim == 1 and len(self.classes_) == 2
        self._long_table = None
        if is_plain and is_large and is_binary and isinstance(X, np.ndarray):
            self._long_table = np.asarray(X, float), np.asarray(y) == self.classes_[1]
        if self.n_samples_fit_ < self.n_neighbors:
            message = f"k reduced from {self.n_neighbors} to the {self.n_samples_fit_} rows"
            warnings.warn(message, Adaptation, stacklevel=2)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self._handover.leave(X, self._votes(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.classes_[self._handover.take(X, self._votes).argmax(axis=1)]

    def _votes(self, X: ArrayLike) -> np.ndarray:
        if self.n_neighbors >= self.n_samples_fit_:
            everyone = copy(self).set_params(n_neighbors=self.n_samples_fit_)
            return KNeighborsClassifier.predict_proba(everyone, X)
        if self._long_table is None or not isinstance(X, np.ndarray) or len(X) < _MANY_QUERIES:
            return super().predict_proba(X)
        from imbbench_methods.kernels.neighbours import count_votes

        queries = validate_data(self, X, reset=False, dtype=np.float64)
        votes = count_votes(*self._long_table, queries, self.n_neighbors)
        return np.column_stack([self.n_neighbors - votes, votes]) / self.n_neighbors

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = False
        tags.classifier_tags.multi_label = False
        return tags


class SVM(SVC):
    """`SVC`; scores and labels for the same rows share one pass over the support vectors.

    >>> SVM().fit([[0], [1], [8], [9]], [0, 0, 1, 1]).predict([[7]]).tolist()
    [1]
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._handover = Handover()
        return super().fit(X, y, sample_weight)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        scores = super().decision_function(X)
        return self._handover.leave(X, scores)

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        if len(self.classes_) > 2:
            return super().predict(X)
        scores = self._handover.take(X, super().decision_function)
        return self.classes_[(scores >= 0).astype(np.intp)]


class NaiveBayes(GaussianNB):
    """`GaussianNB`; where every column is constant it gives the priors, not NaN.

    >>> NaiveBayes().fit([[0], [1], [8], [9]], [0, 0, 1, 1]).predict([[7]]).tolist()
    [1]
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        super().fit(X, y, sample_weight)
        if not self.var_.any() and not np.ptp(self.theta_, axis=0).any():
            warnings.warn("every column is constant: the priors decide", Adaptation, stacklevel=2)
            self.var_[:] = 1.0
        return self
