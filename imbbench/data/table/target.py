"""Finds the label column and its positive class."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from imbbench.data.table.names import counted, listed, quoted
from imbbench.data.table.text import Text, level_key, read_text
from imbbench.errors import InputError

_USUAL_NAMES = ("class", "label", "target", "outcome", "y")


def likely_target(names: Sequence[str]) -> str:
    """The last column, unless just one has a name that label columns usually have."""
    usual = [name for name in names if name.lower() in _USUAL_NAMES]
    return usual[0] if len(usual) == 1 else names[-1]


def class_level(labels: Text, column: str, positive: object, guessed: bool) -> int:
    """The level that `positive` names; without one, the greater of two."""
    other_column = "; if another column holds the label, name it with --target" * guessed
    if len(labels.spellings) < 2:
        found = f"only one class, {_counts(labels)}" if labels.spellings else "no labels"
        raise InputError(f"column {column!r} has {found}{other_column}")
    if positive is None:
        if len(labels.spellings) == 2:
            return 1
        raise InputError(
            f"column {column!r} has {len(labels.spellings):,} classes: {_counts(labels)}; "
            f"choose one against the rest with --positive{other_column}"
        )
    keys = level_key(labels.spellings).to_pylist()
    for key in level_key(read_text(pa.chunked_array([[str(positive)]])).spellings).to_pylist():
        if key in keys:
            return keys.index(key)
    raise InputError(
        f"--positive: column {column!r} has no label {str(positive)!r}, but {_counts(labels)}"
    )


def check_class_sizes(y: np.ndarray, positive: str) -> None:
    """Cross-validation needs a row of each class on both sides of every split."""
    for count, which in ((y.sum(), "has"), (len(y) - y.sum(), "lacks")):
        if count < 2:
            raise InputError(
                f"only {counted(count, 'row')} {which} the positive label {quoted(positive)}; "
                "cross-validation needs at least 2"
            )


def _counts(labels: Text) -> str:
    order = np.argsort(-labels.counts, kind="stable")
    shown = [f"{quoted(labels.spellings[at].as_py())} ({labels.counts[at]:,})" for at in order[:10]]
    return listed(shown) + ", …" * (len(order) > 10)
