"""FAST-MCD (Rousseeuw and Van Driessen 1999): the Gaussian of the tightest half of the rows.

Where half of the rows lie in a plane, as with 0/1 columns, the exact covariance is singular, and
scikit-learn's `MinCovDet` either raises or ignores all distance from that plane. A small ridge
makes such rows distant instead.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dtrtrs
from scipy.stats import chi2

_RIDGE = 1e-6
_STARTS = 50
_FINALISTS = 5
_ROWS_FOR_STARTS = 1500
_MOST_STEPS = 30
_INLIERS = 0.975


@dataclass(frozen=True, eq=False)
class Gaussian:
    """`(x - mean) @ axes` has unit covariance."""

    mean: np.ndarray
    axes: np.ndarray
    log_determinant: float

    @classmethod
    def of(cls, rows: np.ndarray) -> Self:
        mean = rows.mean(axis=0)
        centred, identity = rows - mean, np.eye(len(mean))
        root = np.linalg.cholesky(centred.T @ centred / len(rows) + _RIDGE * identity)
        # This is `solve_triangular`, whose checks take longer than it does on so small a matrix.
        axes = dtrtrs(root.T, identity, trans=1)[0].T
        return cls(mean, axes, 2 * np.log(root.diagonal()).sum())

    def squared_distances(self, rows: np.ndarray) -> np.ndarray:
        whitened = (rows - self.mean) @ self.axes
        return np.einsum("ij,ij->i", whitened, whitened)


def robust_gaussian(rows: np.ndarray, rng: np.random.RandomState) -> Gaussian:
    """The reweighted MCD estimate for whitened rows of full rank."""
    count, width = rows.shape
    share = min(1.0, np.ceil((count + width + 1) / 2) / count)
    sample = rows[rng.permutation(count)[: max(_ROWS_FOR_STARTS, 5 * width)]]
    starts = [
        Gaussian.of(sample[rng.permutation(len(sample))[: width + 1]]) for _ in range(_STARTS)
    ]
    trials = sorted((_concentrated(start, sample, share, 3) for start in starts), key=_volume)
    finalists = (_concentrated(trial, rows, share, _MOST_STEPS) for trial in trials[:_FINALISTS])
    raw = min(finalists, key=_volume)

    distances = raw.squared_distances(rows) / _consistency(width, share)
    final = Gaussian.of(rows[distances < chi2.ppf(_INLIERS, width)])
    inflation = _consistency(width, _INLIERS)
    log_determinant = final.log_determinant + width * np.log(inflation)
    return Gaussian(final.mean, final.axes / np.sqrt(inflation), log_determinant)


def _concentrated(fit: Gaussian, rows: np.ndarray, share: float, steps: int) -> Gaussian:
    """Refits to the nearest share of the rows; no such step can raise the determinant."""
    kept, previous = round(share * len(rows)), np.inf
    for _ in range(steps):
        fit = Gaussian.of(rows[np.argpartition(fit.squared_distances(rows), kept - 1)[:kept]])
        if fit.log_determinant > previous - 1e-9:
            break
        previous = fit.log_determinant
    return fit


def _volume(fit: Gaussian) -> float:
    return fit.log_determinant


def _consistency(width: int, share: float) -> float:
    """How much the covariance of a Gaussian exceeds that of its innermost share."""
    return share / chi2.cdf(chi2.ppf(share, width), width + 2)
