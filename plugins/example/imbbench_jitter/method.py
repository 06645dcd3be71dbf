import numpy as np
from sklearn.base import BaseEstimator


class JitterSampler(BaseEstimator):
    """Copies minority rows, with noise, until the classes are equal.

    Args:
        noise: The noise's spread, as a share of each column's spread in the minority.
    """

    def __init__(self, noise: float = 0.1, random_state: int | None = None) -> None:
        self.noise = noise
        self.random_state = random_state

    def fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng(self.random_state)
        labels, counts = np.unique(y, return_counts=True)
        label = labels[counts.argmin()]
        minority = X[y == label]
        copies = rng.choice(minority, size=counts.max() - counts.min())
        copies = copies + rng.normal(scale=self.noise * minority.std(axis=0), size=copies.shape)
        return np.vstack([X, copies]), np.append(y, np.full(len(copies), label))
