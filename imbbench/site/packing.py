"""Data for the pages' scripts, itself as a script: a page opened from disk may not fetch."""

import json
from base64 import b64encode
from typing import Any

import numpy as np

type Payload = dict[str, Any]


def data_file(key: str, payload: Payload) -> tuple[str, str]:
    """The name and the text of the file that hands `payload` to `receive` in `views.js`."""
    content = json.dumps(payload, separators=(",", ":"), allow_nan=False, default=_packed)
    return f"data/{key}.js", f"receive({json.dumps(key)},{content});\n"


def _packed(array: np.ndarray) -> Any:
    """A vector or a table as its bytes, which take a fraction of the time that digits take."""
    if array.dtype == bool or not array.ndim:
        return array.tolist()
    if array.dtype.kind == "i":
        array = array.astype(np.min_scalar_type(-int(np.abs(array).max(initial=0)) - 1))
    return {
        "packed": f"{array.dtype.name.capitalize()}Array",
        "shape": array.shape,
        "bytes": b64encode(array.astype(array.dtype.newbyteorder("<")).tobytes()).decode(),
    }
