"""Makes a DataFrame of a table in memory."""

from typing import Any

import numpy as np
import pandas as pd

from imbbench.errors import InputError


def as_frame(X: Any) -> pd.DataFrame:
    """An array's columns are named x0, x1, …"""
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas"):
        return X.to_pandas()
    values = X.toarray() if hasattr(X, "toarray") else X
    if np.ndim(values) != 2:
        raise InputError(f"X must be a table of rows and columns, not {type(X).__name__}")
    return pd.DataFrame(values).add_prefix("x").infer_objects()
