"""Turns a published table into a data set."""

from typing import Any

import numpy as np
import pandas as pd

from imbbench import Dataset


def labelled(name: str, table: pd.DataFrame, target: str, positive: Any, **facts: Any) -> Dataset:
    """`positive` against all other labels. Numbers become float64, and text categories."""
    X = pd.DataFrame(
        {
            column: values.astype(np.float64 if values.dtype.kind in "iuf" else "category")
            for column, values in table.items()
            if column != target
        }
    )
    y = (table[target] == positive).to_numpy(np.int64)
    return Dataset(name, X, y, str(positive), **facts)


def numbered(X: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """An array without names as the columns x1, x2, ... and "label"."""
    names = [f"x{number}" for number in range(1, X.shape[1] + 1)]
    return pd.DataFrame(X, columns=names).assign(label=labels)
