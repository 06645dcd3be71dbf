"""Anomaly scores as further columns."""

import warnings
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from imbbench.toolkit import Adaptation, FoldContext, fresh, require_count
from imbbench_methods.features.detectors import HBOSDetector, LOFDetector, MCDDetector, PCADetector

FOUR_DETECTORS = ("pca", "lof", "hbos", "mcd")


class AnomalyScores(TransformerMixin, BaseEstimator):
    """Adds a column for each unsupervised detector (Micenková et al. 2014).

    Detectors see the standardised columns that vary, and no labels. Their scores are standardised
    too, and come last, but ahead of the one-hot blocks that a `context` names. A detector that
    fails is left out, with a warning; if all do, `fit` raises.

    Args:
        detectors: Any of "pca", "lof", "hbos" and "mcd"; the names of pyod's other modules, such
            as "iforest" or "ecod"; or pyod detectors themselves. Those need pyod installed.
        n_neighbors: For "lof".
        n_bins: For "hbos".
        max_samples: "lof" and "mcd" learn from at most this many distinct rows.

    Attributes:
        detectors_: The fitted detectors, by name, in the order of their columns.
        position_: Where the first score stands in the output.

    >>> AnomalyScores(["pca"]).fit_transform([[0], [1], [2], [9]])[:, 1].argmax().item()
    3
    """

    def __init__(
        self,
        detectors: Sequence[Any] = FOUR_DETECTORS,
        *,
        n_neighbors: int = 20,
        n_bins: int = 10,
        max_samples: int = 20_000,
        random_state: Any = None,
    ) -> None:
        self.detectors = detectors
        self.n_neighbors = n_neighbors
        self.n_bins = n_bins
        self.max_samples = max_samples
        self.random_state = random_state

    def check_spec(self) -> None:
        """Raise `ValueError` if the parameters cannot work on any data."""
        require_count("n_neighbors", self.n_neighbors)
        require_count("n_bins", self.n_bins, 2)
        require_count("max_samples", self.max_samples, 2)
        self._unfitted()

    def fit(self, X: ArrayLike, y: Any = None, context: FoldContext | None = None) -> Self:
        self.fit_transform(X, y, context)
        return self

    def fit_transform(
        self, X: ArrayLike, y: Any = None, context: FoldContext | None = None
    ) -> np.ndarray:
        self.check_spec()
        rows = validate_data(self, X, dtype=np.float64)
        blocks = () if context is None else context.categories
        self.position_ = min((block.start for block in blocks), default=rows.shape[1])
        self.varying_ = np.ptp(rows, axis=0) > 0
        self.detectors_: dict[str, Any] = {}
        if not self.varying_.any():
            warnings.warn("no anomaly scores: every column is constant", Adaptation, stacklevel=2)
            return rows.copy()
        self.scaler_ = StandardScaler().fit(rows[:, self.varying_])
        self.detectors_ = _fitted(self._unfitted(), self._standardised(rows))
        scores = np.column_stack([each.decision_scores_ for each in self.detectors_.values()])
        self.score_mean_ = scores.mean(axis=0)
        # Scores that differ only by rounding must not be blown up to unit variance.
        spread = scores.std(axis=0)
        self.score_spread_ = np.where(spread > 1e-9 * np.abs(self.score_mean_), spread, 1.0)
        return self._joined(rows, scores)

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        if not self.detectors_:
            return rows.copy()
        standardised = self._standardised(rows)
        scores = [each.decision_function(standardised) for each in self.detectors_.values()]
        return self._joined(rows, np.column_stack(scores))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """The input's names, with one such as `lof_score` for each detector."""
        check_is_fitted(self)
        default = getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        names = np.array(default if input_features is None else input_features, dtype=object)
        return np.insert(names, self.position_, [f"{name}_score" for name in self.detectors_])

    def _standardised(self, rows: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(self.scaler_.transform(rows[:, self.varying_], copy=False))

    def _joined(self, rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
        scores = (scores - self.score_mean_) / self.score_spread_
        return np.hstack([rows[:, : self.position_], scores, rows[:, self.position_ :]])

    def _unfitted(self) -> dict[str, Any]:
        own = {
            "pca": PCADetector(),
            "lof": LOFDetector(self.n_neighbors, self.max_samples),
            "hbos": HBOSDetector(self.n_bins),
            "mcd": MCDDetector(self.max_samples),
        }
        if not isinstance(self.detectors, list | tuple) or not self.detectors:
            raise ValueError("detectors must be a list, such as ['lof', 'iforest']")
        detectors: dict[str, Any] = {}
        for given in self.detectors:
            if isinstance(given, str):
                name = given.lower()
                detector = own[name] if name in own else _from_pyod(name)
            elif hasattr(given, "contamination") and hasattr(given, "predict_confidence"):
                name, detector = type(given).__name__.lower(), given
            else:
                raise ValueError(
                    f"{type(given).__name__} is no pyod detector; quote names, as in ['pca', 'lof']"
                )
            name += f"_{len(detectors)}" * (name in detectors)
            detectors[name] = fresh(detector, self.random_state)
        return detectors


def _from_pyod(name: str) -> Any:
    path = f"pyod.models.{name}"
    if not find_spec("pyod"):
        raise ValueError(
            f"detector {name!r} is none of {', '.join(FOUR_DETECTORS)}; "
            "others need pyod: pip install pyod"
        )
    if name.isidentifier() and find_spec(path):
        try:
            module = import_module(path)
        except ImportError as error:
            raise ValueError(f"pyod's {name} cannot be imported: {error}") from error
        for attribute, value in vars(module).items():
            if isinstance(value, type) and attribute.lower() == name.replace("_", ""):
                return value()
    raise ValueError(
        f"unknown detector {name!r}; choose from {', '.join(FOUR_DETECTORS)}, "
        "or a pyod module such as iforest or ecod"
    )


def _fitted(detectors: dict[str, Any], rows: np.ndarray) -> dict[str, Any]:
    """The detectors that give finite scores on these rows."""
    fitted, failures = {}, []
    for name, detector in detectors.items():
        try:
            if not np.isfinite(detector.fit(rows).decision_scores_).all():
                raise ValueError("its scores are not finite")
            fitted[name] = detector
        except (ValueError, ArithmeticError) as error:
            failures.append(f"{name} detector failed: {error}")
    if not fitted:
        raise ValueError("; ".join(failures))
    for failure in failures:
        warnings.warn(f"{failure}; it is left out", Adaptation, stacklevel=3)
    return fitted
