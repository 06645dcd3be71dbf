"""Measures that the searches for oversampled rows share."""

import numpy as np
import pandas as pd


def repeats_in_class(y: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Marks each row that repeats an earlier one of its class; `ids` numbers the distinct rows."""
    if ids.max() + 1 == len(ids):
        return np.zeros(len(ids), dtype=bool)
    return pd.Index(2 * ids + y).duplicated()


def chance_of_excess(flags: np.ndarray, others: np.ndarray) -> float:
    """The one-sided p of Fisher's exact test that more of `flags` are set than of `others`."""
    # Slow to import, and most tables never get this far.
    from scipy.stats import hypergeom

    both = len(flags) + len(others)
    return float(hypergeom.sf(flags.sum() - 1, both, flags.sum() + others.sum(), len(flags)))
