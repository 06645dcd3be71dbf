"""Calibrates and weights held-out scores, by a logistic regression that shrinks to a prior."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.special import expit, logit

#: The pull of the prior: moving a weight by 0.37 must gain one unit of log-likelihood.
SHRINKAGE = 15.0

# A member that looks useless on a few positives keeps its order, in case all of them do.
_LEAST_SLOPE = 0.02


@dataclass(frozen=True)
class Weighting:
    """Log-odds as `scores @ weights + intercept`, and the log loss of the rows it was fitted on."""

    weights: np.ndarray
    intercept: float
    loss: float

    def apply(self, scores: np.ndarray) -> np.ndarray:
        return scores @ self.weights + self.intercept


def calibrate(scores: np.ndarray, y: np.ndarray) -> Weighting:
    """Platt's scaling of one model's log-odds, with the slope shrunk to 1."""
    return weigh(scores[:, None], y, np.ones(1), least=_LEAST_SLOPE)


def weigh(
    scores: np.ndarray,
    y: np.ndarray,
    prior: np.ndarray,
    shrinkage: float = SHRINKAGE,
    least: float = 0.0,
) -> Weighting:
    """Minimise log loss + `shrinkage` / 2 × |weights − prior|², with no weight below `least`.

    The loss is a sum over rows, so the prior decides with few positives and the data with many.
    """
    means = scores.mean(axis=0)
    centred, signs = scores - means, 1.0 - 2.0 * y

    def objective(weights: np.ndarray, intercept: float) -> float:
        loss = np.logaddexp(0, signs * (centred @ weights + intercept)).sum()
        return loss + shrinkage / 2 * np.square(weights - prior).sum()

    weights, intercept = prior, float(logit(y.mean()))
    value = objective(weights, intercept)
    for _ in range(50):
        p = expit(centred @ weights + intercept)
        curvature = p * (1 - p) + 1e-9
        # Centring by curvature takes the free intercept out of Newton's step.
        middle = curvature @ centred / curvature.sum()
        rest = centred - middle
        root = cholesky(rest.T @ (rest * curvature[:, None]) + shrinkage * np.eye(len(prior)))
        slope = rest.T @ (y - p) - shrinkage * (weights - prior)
        target = root @ (weights - least) + solve_triangular(root, slope, trans="T")
        step = nnls(root, target)[0] + least - weights
        shift = (y - p).sum() / curvature.sum() - middle @ step
        while (lower := objective(weights + step, intercept + shift)) > value * (1 + 1e-9):
            step, shift = step / 2, shift / 2
        weights, intercept, gain, value = weights + step, intercept + shift, value - lower, lower
        if gain < 1e-3:
            break
    loss = value - shrinkage / 2 * np.square(weights - prior).sum()
    return Weighting(weights, float(intercept - means @ weights), float(loss))
