"""Spares `predict` from redoing the work of the scoring call just before it."""

import hashlib
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


class Handover:
    """Holds a model's latest scores until they are asked for once more, for the same values.

    Evaluation asks for scores and then for labels. For neighbour searches, kernels and whole
    ensembles the second call would cost as much as the first. Make a new one in each `fit`.
    """

    def __init__(self) -> None:
        self._latest: tuple[Any, np.ndarray] | None = None

    def leave(self, X: Any, scores: np.ndarray) -> np.ndarray:
        """Keep a copy of the scores for X, and pass them through."""
        key = _fingerprint(X)
        self._latest = None if key is None else (key, scores.copy())
        return scores

    def take(self, X: Any, compute: Callable[[Any], np.ndarray]) -> np.ndarray:
        """The scores that were left for X, or else `compute(X)`."""
        latest, self._latest = self._latest, None
        if latest is not None and latest[0] == _fingerprint(X):
            return latest[1]
        return compute(X)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Handover, ()


def _fingerprint(X: Any) -> tuple[tuple[Any, ...], bytes] | None:
    if isinstance(X, pd.DataFrame):
        hashes = pd.util.hash_pandas_object(X, index=False).to_numpy()
        return (len(X), *X.columns), hashlib.sha256(hashes.data).digest()
    if type(X) is not np.ndarray or X.dtype != np.float64 or not X.flags.c_contiguous:
        return None
    return X.shape, hashlib.sha256(X.data).digest()
