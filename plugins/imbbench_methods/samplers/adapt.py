"""How samplers adapt to small or awkward data, and say that they did."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from imblearn.utils import check_sampling_strategy
from scipy import sparse
from sklearn import config_context, get_config

from imbbench.toolkit import Adaptation, require_count

type Rows = tuple[Any, np.ndarray]


def note(text: str) -> None:
    warnings.warn(text, Adaptation, stacklevel=3)


def note_nothing_synthesised(reason: str) -> None:
    note(f"nothing synthesised for a class: {reason}")


def shrunk(name: str, asked: Any, available: int) -> Any:
    """A neighbour count cut to the rows available. A neighbour estimator passes unchanged."""
    if hasattr(asked, "kneighbors"):
        return asked
    require_count(name, asked)
    if asked <= available:
        return asked
    note(f"{name} reduced from {asked} to {available}: too few rows")
    return available


def smallest_class(y: np.ndarray) -> Any:
    """The minority's label. On a tie it is the greater of two, or the least of more."""
    labels, counts = np.unique(y, return_counts=True)
    return labels[1 if len(labels) == 2 and counts[0] == counts[1] else counts.argmin()]


@contextmanager
def using(estimator: Any, **parameters: Any) -> Iterator[None]:
    """Give an estimator other parameters for one fit, and its own back afterwards."""
    own = {name: getattr(estimator, name) for name in parameters}
    vars(estimator).update(parameters)
    try:
        yield
    finally:
        vars(estimator).update(own)


class QuickChecks:
    """Skips imbalanced-learn's checks of a table that is plainly valid, as a run's folds are.

    On a small fold they take longer than the sampling does.
    """

    def fit_resample(self: Any, X: Any, y: Any, **params: Any) -> tuple[Any, Any]:
        """The resampled rows and their labels."""
        if not _is_plain(X, y):
            return super().fit_resample(X, y, **params)  # type: ignore[misc]
        if not get_config()["skip_parameter_validation"]:
            self._validate_params()
        self.n_features_in_ = X.shape[1]
        vars(self).pop("feature_names_in_", None)
        strategy = self.sampling_strategy
        self.sampling_strategy_ = check_sampling_strategy(strategy, y, self._sampling_type)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return self._fit_resample(X, y, **params)


def _is_plain(X: Any, y: Any) -> bool:
    if type(X) is not np.ndarray or X.dtype != np.float64 or X.ndim != 2 or not X.size:
        return False
    is_column = type(y) is np.ndarray and y.dtype.kind in "iu" and y.shape == (len(X),)
    return is_column and bool(np.isfinite(X.sum()))


class FloatRows(QuickChecks):
    """Casts integer columns to float, since imbalanced-learn would round new rows back to them."""

    def fit_resample(self, X: Any, y: Any, **params: Any) -> tuple[Any, Any]:
        """The resampled rows and their labels."""
        return super().fit_resample(_with_float_columns(X), y, **params)


class ListsOrigins:
    """Declares `sample_indices_`: each resampled row's place in the input, or -1 if it is new."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.sampler_tags.sample_indices = True
        return tags


def _with_float_columns(X: Any) -> Any:
    if hasattr(X, "columns"):
        return X.astype({name: float for name, dtype in X.dtypes.items() if dtype.kind in "biu"})
    if isinstance(X, list):
        return np.asarray(X, dtype=float).tolist()
    X = X if sparse.issparse(X) else np.asarray(X)
    return X.astype(float) if X.dtype.kind in "biu" else X
