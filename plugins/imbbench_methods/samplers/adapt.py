"""How samplers adapt to small or awkward data, and say that they did."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy import sparse

from imbbench import Adaptation
from imbbench_methods.checks import require_count


def note(text: str) -> None:
    warnings.warn(text, Adaptation, stacklevel=3)


def note_nothing_synthesised(reason: str) -> None:
    note(f"nothing synthesised: {reason}")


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
    """The minority's label; on a tie, the greater label."""
    labels, counts = np.unique(y, return_counts=True)
    return labels[::-1][counts[::-1].argmin()]


@contextmanager
def using(estimator: Any, **parameters: Any) -> Iterator[None]:
    """Give an estimator other parameters for one fit, and its own back afterwards."""
    own = {name: getattr(estimator, name) for name in parameters}
    vars(estimator).update(parameters)
    try:
        yield
    finally:
        vars(estimator).update(own)


class FloatRows:
    """Casts integer columns to float, since imbalanced-learn would round new rows back to them."""

    def fit_resample(self, X: Any, y: Any, **params: Any) -> tuple[Any, Any]:
        """The resampled rows and their labels."""
        return super().fit_resample(_with_float_columns(X), y, **params)  # type: ignore[misc]


def _with_float_columns(X: Any) -> Any:
    if hasattr(X, "columns"):
        return X.astype({name: float for name, dtype in X.dtypes.items() if dtype.kind in "biu"})
    if isinstance(X, list):
        return np.asarray(X, dtype=float).tolist()
    X = X if sparse.issparse(X) else np.asarray(X)
    return X.astype(float) if X.dtype.kind in "biu" else X
