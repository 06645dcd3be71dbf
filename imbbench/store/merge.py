"""Joins the results of several folders, if they can be ranked together."""

from collections.abc import Sequence

import pandas as pd

from imbbench.errors import InputError
from imbbench.store.results import Results

CELL = ["dataset", "pipeline"]


def merge(parts: Sequence[Results]) -> Results:
    """Where two parts hold one pipeline on one data set, the later part's results count."""
    if len(parts) == 1:
        return parts[0]
    _check_comparable(parts)
    owner = {
        cell: number
        for number, part in enumerate(parts)
        for cell in part.table[CELL].drop_duplicates().itertuples(index=False, name=None)
    }

    def owned(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
        owners = pd.DataFrame([(*cell, n) for cell, n in owner.items()], columns=[*CELL, "part"])
        joined = pd.concat(frame.assign(part=n) for n, frame in enumerate(frames))
        return joined.merge(owners).drop(columns="part")

    folds = pd.concat(part.folds for part in parts)
    return Results(
        table=owned([part.table for part in parts]),
        folds=folds.groupby(["dataset", "repeat", "fold"], as_index=False).last(),
        datasets={name: info for part in parts for name, info in part.datasets.items()},
        pipelines={spec: info for part in parts for spec, info in part.pipelines.items()},
        methods={name: info for part in parts for name, info in part.methods.items()},
        metrics={name: info for part in parts for name, info in part.metrics.items()},
        runs=tuple(run for part in parts for run in part.runs),
        scores=lambda *cell: parts[owner.get(cell, 0)].scores(*cell),
        failures=lambda: owned([part.failures() for part in parts]),
    )


def _check_comparable(parts: Sequence[Results]) -> None:
    first = parts[0].runs[-1].protocol
    versions: dict[str, tuple[str, str]] = {}
    for part in parts:
        for name, value in part.runs[-1].protocol.items():
            if first.get(name) != value:
                raise InputError(
                    f"these results cannot be ranked together: {name} is {first.get(name)} "
                    f"in one folder and {value} in another"
                )
        for name, info in part.datasets.items():
            version = (info.content_hash, info.split)
            if versions.setdefault(name, version) != version:
                raise InputError(f"these results cannot be ranked together: {name} differs")
