"""Writes a model's scores for a file as CSV, a chunk at a time."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from imbbench.errors import InputError
from imbbench.model.drift import Monitor
from imbbench.model.model import Model

# An id stays as it was typed, `-12` and `+44 20` too, unless a spreadsheet would run it.
_FORMULA = r"^\s*(=|[+\-@][^(|!]*[(|!])"


def write_scores(model: Model, source: Any, ids: Sequence[str], file: BinaryIO) -> list[str]:
    """Returns what to tell of unseen levels and of drift."""
    classes, monitor = model.card.classes, Monitor(model.card.profiles)
    names = [*([f"score_{name}" for name in classes] or ["score"]), "prediction"]
    started = False
    for chunk, scores, predictions in model.stream(source, ids):
        monitor.see(chunk)
        if clash := set(chunk.ids) & set(names):
            raise InputError(f"--id {clash.pop()}: the output has a column of that name already")
        if not started:
            header = as_plain_text(pa.array([*chunk.ids, *names])).to_pylist()
            pd.DataFrame(columns=header).to_csv(file, index=False, lineterminator="\n")
            started = True
        columns = [as_plain_text(pa.array(column)) for _, column in chunk.ids.items()]
        columns += list(np.atleast_2d(scores.T))
        columns.append(
            as_plain_text(pa.array(classes)).take(predictions) if classes else predictions
        )
        table = pa.table(columns, names=list(map(str, range(len(columns)))))
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
    if not started:
        raise InputError(f"{source} has no rows to score")
    return list(monitor.lines())


def as_plain_text(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, _FORMULA, r"'\0")
