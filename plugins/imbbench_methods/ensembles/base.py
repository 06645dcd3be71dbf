"""The scikit-learn side of every ensemble: checking input, coding labels and predicting."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_random_state, check_X_y
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from imbbench import InputError
from imbbench_methods.ensembles.learners import EstimatorLearner, Learner, TreeLearner
from imbbench_methods.ensembles.models import Model
from imbbench_methods.ensembles.parameters import check_parameters, tree_settings
from imbbench_methods.ensembles.table import Sample, Table
from imbbench_methods.kernels.trees import MAX_ROWS

Seed = int | np.random.RandomState | None

_LARGEST_VALUE = float(np.finfo(np.float32).max)


class Ensemble(ClassifierMixin, BaseEstimator, ABC):
    """A binary classifier whose `model_` scores the minority class, `classes_[minority_]`."""

    random_state: Seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on two classes. The rarer is the minority; on a tie, the greater label."""
        return self._fit(X, y, None)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class, in the order of `classes_`."""
        score = self._score(X)
        probabilities = np.empty((len(score), 2))
        probabilities[:, self.minority_] = score
        probabilities[:, 1 - self.minority_] = 1.0 - score
        return probabilities

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The more probable label; on a tie, the lesser."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    @abstractmethod
    def _build(self, sample: Sample, rng: np.random.Generator) -> Model: ...

    def _fit(self, X: Any, y: Any, sample_weight: ArrayLike | None) -> Self:
        check_parameters(vars(self))
        matrix, labels = X, y
        # On a small fold, scikit-learn's general checks take longer than the trees do.
        if _is_plain_matrix(X) and _is_plain_labels(y, len(X)):
            self.classes_ = np.array([0, 1], y.dtype)
        else:
            matrix, labels = check_X_y(X, y, dtype=np.float64, estimator=self)
            self.classes_ = _two_classes(labels)
        validate_data(self, X, skip_check_array=True)
        is_second = labels == self.classes_[1]
        self.minority_ = int(2 * np.count_nonzero(is_second) <= len(labels))
        is_minority = is_second if self.minority_ else ~is_second
        sample = Sample(_table(matrix), is_minority, _weights(sample_weight, len(labels)))
        self.model_ = self._build(sample, _generator(self.random_state))
        return self

    def _score(self, X: Any) -> np.ndarray:
        if not hasattr(self, "model_"):
            check_is_fitted(self, "model_")
        matrix = X if _is_plain_matrix(X) else check_array(X, dtype=np.float64, estimator=self)
        validate_data(self, X, skip_check_array=True, reset=False)
        return self.model_.score(_table(matrix)).clip(0.0, 1.0)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class TakesWeights(Ensemble):
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit on two classes. Only the weights' proportions matter."""
        return self._fit(X, y, sample_weight)


class OfAnyClassifier(Ensemble):
    """Members are clones of `estimator` or, without one, trees with the ensemble's parameters."""

    estimator: Any
    criterion: str
    max_depth: int | None
    min_samples_leaf: float

    def _learner(self, n_rows: int, votes: bool = False) -> Learner:
        if self.estimator is not None:
            return EstimatorLearner(self.estimator, votes)
        settings = tree_settings(n_rows, self.criterion, self.max_depth, self.min_samples_leaf)
        return TreeLearner(settings, votes)


def _is_plain_matrix(X: Any) -> bool:
    return type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0


def _is_plain_labels(y: Any, n_rows: int) -> bool:
    is_column = type(y) is np.ndarray and y.dtype.kind == "i" and y.shape == (n_rows,)
    return is_column and y.min() == 0 and y.max() == 1


def _two_classes(y: np.ndarray) -> np.ndarray:
    check_classification_targets(y)
    classes = np.unique(y)
    if len(classes) == 1:
        raise InputError(f"y has only one class, {classes[0]}; two are needed")
    if len(classes) > 2:
        raise InputError(f"Only binary classification is supported. y has {len(classes)} classes")
    return classes


def _table(X: np.ndarray) -> Table:
    # SMOTE may double the rows.
    if 2 * len(X) > MAX_ROWS:
        raise InputError(f"X has {len(X):,} rows; the ensembles take at most {MAX_ROWS // 2:,}")
    if not -_LARGEST_VALUE <= X.min() <= X.max() <= _LARGEST_VALUE:
        raise InputError("X contains NaN, infinity or a value too large for single precision")
    return Table(X)


def _weights(sample_weight: ArrayLike | None, n_rows: int) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight has shape {weights.shape}, but X has {n_rows} rows")
    return scaled_weights(weights, "sample_weight")


def scaled_weights(weights: np.ndarray, name: str) -> np.ndarray:
    """Checked weights, scaled by a power of two so that none overflows and none is rounded."""
    if not 0 <= weights.min() <= weights.max() < np.inf:
        raise InputError(f"{name} must be finite and not negative")
    if not weights.any():
        raise InputError(f"{name} makes every weight zero")
    return np.ldexp(weights, -np.frexp(weights.max())[1])


def _generator(seed: Seed) -> np.random.Generator:
    if isinstance(seed, Integral):
        return np.random.default_rng(int(seed))
    return np.random.default_rng(check_random_state(seed).randint(2**31 - 1))
