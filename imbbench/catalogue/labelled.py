"""Turns a published table into a data set, with its columns as the publisher typed them."""

from typing import Any

import numpy as np
import pandas as pd

from imbbench.data.dataset import Dataset
from imbbench.data.table.labels import MAX_CLASSES
from imbbench.errors import InputError


def labelled(
    name: str, table: pd.DataFrame, target: str, positive: Any = None, **facts: Any
) -> Dataset:
    """Numbers become float64, and text categories. `facts` are further fields of `Dataset`.

    Args:
        positive: The label to set against all others. By default, the rarer of two labels;
            more than two stay as they are.

    >>> table = pd.DataFrame({"size": [1, 2, 3], "kind": ["a", "b", "a"]})
    >>> dataset = labelled("sizes", table, "kind")
    >>> dataset.positive, dataset.y.tolist()
    ('b', [0, 1, 0])
    """
    features = table.copy(deep=False)
    column = features.pop(target)
    X = _features(features)
    if positive is not None:
        y = (column == positive).to_numpy(np.int64)
        return Dataset(name, X, y, str(positive), **facts)
    y, labels = _classes(column)
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise InputError(
            f"{name} is no classification task: its target {target} has {len(labels):,} "
            f"distinct value{'s' * (len(labels) != 1)}, not 2 to {MAX_CLASSES}"
        )
    if len(labels) > 2:
        return Dataset(name, X, y, "", classes=labels, **facts)
    # Of equally rare labels the last is positive, so 1 rather than 0.
    rarer = int(2 * y.sum() <= len(y))
    return Dataset(name, X, (y == rarer).astype(np.int64), labels[rarer], **facts)


def numbered(X: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """An array without names as the columns x1, x2, ... and "label"."""
    names = [f"x{number}" for number in range(1, X.shape[1] + 1)]
    return pd.DataFrame(X, columns=names).assign(label=labels)


def _features(table: pd.DataFrame) -> pd.DataFrame:
    wanted = {
        column: "float64" if dtype.kind in "iuf" else "category"
        for column, dtype in table.dtypes.items()
        if dtype.name not in ("float64", "category")
    }
    if "category" not in wanted.values() and len(wanted) == table.shape[1]:
        return table.astype("float64")  # In one step, which matters with 1,000 columns.
    return table.astype(wanted) if wanted else table


def _classes(column: pd.Series) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each row's place among the labels that occur, and those labels: sorted, 9 before 10."""
    codes, found = pd.factorize(column.array)
    values = np.asarray(found)
    try:
        order = np.argsort(values.astype(np.float64))
    except ValueError:
        order = np.argsort(values)
    labels = tuple(
        str(v).removesuffix(".0") if isinstance(v, float) else str(v) for v in values[order]
    )
    return np.argsort(order)[codes].astype(np.int64), labels
