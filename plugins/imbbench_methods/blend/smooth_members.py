"""The blend's smooth members: an additive logistic model and a support vector machine."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from imbbench_methods.blend.columns import Coded
from imbbench_methods.blend.task import Task, Trial

_PENALTIES = (0.01, 0.1, 1.0, 10.0)
_RAMPS = 4
_KERNEL_WIDTHS = (0.3, 1.5)
# About how many units of log-odds one unit of an SVM's margin is worth, before calibration.
_MARGIN_SCALE = 3.0


def additive(task: Task, rng: np.random.Generator) -> Trial:
    """Logistic regression on a broken line in each column, with the best of four penalties."""
    ramps = _Ramps.learn(task.table.scaled)
    width = len(task.n_bins) + len(ramps.columns)
    samples = task.samples(task.effort * np.clip(5e6 / width, 2_000, 30_000), rng)
    by_penalty: list[list[_Additive]] = [[] for _ in _PENALTIES]
    # Newton's method takes few steps, but each costs the square of the width.
    solver = "newton-cholesky" if width <= 200 else "lbfgs"
    for sample in samples:
        X = ramps.expand(task.table.scaled[sample.rows])
        model = LogisticRegression(solver=solver, warm_start=True, tol=0.1 / len(X), max_iter=60)
        for models, penalty in zip(by_penalty, _PENALTIES, strict=True):
            model.C = penalty
            # A fit that stops short is judged on held-out rows like any other.
            with warnings.catch_warnings(action="ignore"), _unchecked():
                model.fit(X, sample.y)
            models.append(_Additive(ramps, model.coef_[0].copy(), float(model.intercept_[0])))
    return min((task.trial(models, samples) for models in by_penalty), key=lambda t: t.loss)


def svm(task: Task, rng: np.random.Generator) -> Trial:
    """An RBF machine on at most 1,000 rows a fold, with the better of two kernel widths."""
    samples = task.samples(1_000 * np.sqrt(task.effort), rng)
    variance = task.table.scaled.var(axis=0).sum() or 1.0
    by_width: list[list[_Machine]] = [[] for _ in _KERNEL_WIDTHS]
    for sample in samples:
        X = task.table.scaled[sample.rows]
        distances = _square_distances(X, X)
        for models, width in zip(by_width, _KERNEL_WIDTHS, strict=True):
            gamma = float(width / variance)
            with _unchecked():
                found = SVC(C=10, kernel="precomputed").fit(np.exp(-gamma * distances), sample.y)
            intercept = float(found.intercept_[0])
            models.append(_Machine(X[found.support_], found.dual_coef_[0], intercept, gamma))
    return min((task.trial(models, samples) for models in by_width), key=lambda t: t.loss)


@dataclass(frozen=True)
class _Ramps:
    """For each quarter of a column's values, a feature that rises from 0 to 2 across it."""

    columns: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def learn(cls, X: np.ndarray) -> _Ramps:
        knots = np.quantile(X, np.linspace(0, 1, _RAMPS + 1), axis=0, method="nearest").T
        lengths = np.diff(knots)
        # A column with one ramp would only repeat itself.
        wanted = (lengths > 0) & (np.count_nonzero(lengths, axis=1) > 1)[:, None]
        return cls(np.nonzero(wanted)[0], knots[:, :-1][wanted], lengths[wanted])

    def expand(self, X: np.ndarray) -> np.ndarray:
        return np.hstack([X, 2 * ((X[:, self.columns] - self.starts) / self.lengths).clip(0, 1)])


@dataclass(frozen=True)
class _Additive:
    ramps: _Ramps
    coefficients: np.ndarray
    intercept: float

    def score(self, rows: Coded) -> np.ndarray:
        return self.ramps.expand(rows.scaled) @ self.coefficients + self.intercept


@dataclass(frozen=True)
class _Machine:
    vectors: np.ndarray
    coefficients: np.ndarray
    intercept: float
    gamma: float

    def score(self, rows: Coded) -> np.ndarray:
        kernel = np.exp(-self.gamma * _square_distances(rows.scaled, self.vectors))
        return _MARGIN_SCALE * (kernel @ self.coefficients + self.intercept)


def _square_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    distances = A @ (-2 * B.T)
    distances += np.square(A).sum(axis=1)[:, None]
    distances += np.square(B).sum(axis=1)
    return distances


def _unchecked() -> config_context:
    """On a small fold, scikit-learn's checks take longer than the fit."""
    return config_context(assume_finite=True, skip_parameter_validation=True)
