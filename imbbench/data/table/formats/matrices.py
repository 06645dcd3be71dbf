"""Reads the formats that hold a matrix and a label for each row: LIBSVM and MATLAB."""

import re
from dataclasses import replace
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from imbbench.data.table import raw
from imbbench.data.table.formats.frames import read_frame
from imbbench.data.table.names import listed, positional_names
from imbbench.errors import InputError, first_line

_LIBSVM_ROW = re.compile(r"\s*[-+\d.eE]+(\s+qid:\d+)?(\s+(0|[1-9]\d*):[-+\w.]*)*\s*(#.*)?")


def is_libsvm(top: str) -> bool:
    """Whether text begins with rows such as `+1 3:0.5 7:1`."""
    rows = (line for line in top[:20_000].splitlines() if line.strip()[:1] not in ("", "#"))
    first = [re.sub(r"\s\d+$", "", row) for row in islice(rows, 20)]
    return any(":" in row for row in first) and all(map(_LIBSVM_ROW.fullmatch, first))


def read_libsvm(text: str) -> raw.RawTable:
    """Features are named by their indices as written, and the label "label"."""
    from sklearn.datasets import load_svmlight_file

    try:
        X, y = load_svmlight_file(BytesIO(text.encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(f"not readable as LIBSVM: {first_line(error)}") from error
    raw.check_shape(*X.shape)
    first = 0 if (X.indices == 0).any() else 1
    frame = pd.DataFrame(X[:, first:].toarray(order="F"), columns=range(first, X.shape[1]))
    return replace(read_frame(frame.assign(label=y)), target="label", sparse=True)


def read_matlab(path: Path) -> raw.RawTable:
    """The largest matrix, with columns named 1, 2, 3, ..., and each vector as long as it."""
    variables = _variables(path)
    matrices = [name for name, value in variables.items() if value.dtype.kind in "biuf"]
    if not matrices:
        raise InputError("the file holds no matrix of numbers; save a MATLAB table as CSV")
    largest = max(matrices, key=lambda name: np.prod(variables[name].shape))
    X = variables.pop(largest)
    vectors = {name: _dense(value).ravel() for name, value in variables.items() if 1 in value.shape}
    lengths = {len(vector) for vector in vectors.values() if vector.dtype != object}
    if X.shape[0] not in map(len, vectors.values()) and X.shape[1] in lengths - {1}:
        X = X.T
    raw.check_shape(*X.shape)
    frame = pd.DataFrame(_dense(X), columns=positional_names(X.shape[1]))
    vectors = {name: vector for name, vector in vectors.items() if len(vector) == len(frame)}
    for name, vector in vectors.items():
        # Each cell of a cell array is an array itself.
        is_cells = vector.dtype == object
        frame[name] = ["".join(map(str, np.ravel(c))) for c in vector] if is_cells else vector
    unread = [name for name in variables if name not in vectors]
    return replace(
        read_frame(frame),
        target=next(iter(vectors)) if len(vectors) == 1 else None,
        notes=(f"read {listed([largest, *vectors])}, and not {listed(unread)}",) * bool(unread),
    )


def _variables(path: Path) -> dict[str, Any]:
    """The file's two-dimensional arrays, and those in its structures."""
    from scipy.io import loadmat, whosmat

    try:
        shapes = [shape for _, shape, kind in whosmat(path) if kind != "sparse"]
        too_large = any(np.prod(shape, dtype=float) > raw.MAX_CELLS for shape in shapes)
        stored = {} if too_large else loadmat(path, spmatrix=False)
    except NotImplementedError as error:
        raise InputError("MATLAB's format 7.3 is not read; save the file with -v7") from error
    except Exception as error:  # SciPy raises errors of many types for a damaged file.
        raise InputError(f"not a readable MATLAB file ({first_line(error)})") from error
    if too_large:
        raise InputError(f"over the limit of {raw.MAX_CELLS:,} cells; use a sample of the rows")
    found: dict[str, Any] = {}
    for name, value in stored.items():
        if not name.startswith("__"):
            fields = value.dtype.names if value.shape == (1, 1) else None
            found |= {field: value[field][0, 0] for field in fields} if fields else {name: value}
    # A matrix of characters is loaded as one text a row.
    found = {name: a.reshape(-1, 1) if a.ndim == 1 else a for name, a in found.items()}
    return {name: value for name, value in found.items() if value.ndim == 2}


def _dense(matrix: Any) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
