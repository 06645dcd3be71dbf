"""Joins the results of several folders, if they can be ranked together."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from imbbench.errors import InputError
from imbbench.store.results import DatasetInfo, Results, combined_datasets

CELL = ["dataset", "pipeline"]
_REFUSAL = "these results cannot be ranked together"


def merge(parts: Sequence[Results]) -> Results:
    """Where two parts hold one pipeline on one data set, the later part's results count."""
    if len(parts) == 1:
        return parts[0]
    check_comparable(parts)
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
        datasets=combined_datasets(info for part in parts for info in part.datasets.values()),
        pipelines={spec: info for part in parts for spec, info in part.pipelines.items()},
        methods={name: info for part in parts for name, info in part.methods.items()},
        metrics={name: info for part in parts for name, info in part.metrics.items()},
        runs=tuple(run for part in parts for run in part.runs),
        scores=lambda *cell: parts[owner.get(cell, 0)].scores(*cell),
        outputs=lambda *cell: parts[owner.get(cell, 0)].outputs(*cell),
        held_out=tuple(score for part in parts for score in part.held_out),
        failures=lambda: owned([part.failures() for part in parts]),
    )


def narrow(results: Results, datasets: Collection[str]) -> Results:
    """The results on some of the data sets. A suite that loses any is no longer named."""
    infos = results.datasets.values()
    broken = {suite for info in infos if info.name not in datasets for suite in info.suites}

    def kept(frame: pd.DataFrame) -> pd.DataFrame:
        return frame[frame["dataset"].isin(list(datasets))].reset_index(drop=True)

    table = kept(results.table)
    return replace(
        results,
        table=table,
        folds=kept(results.folds),
        datasets={
            info.name: replace(info, suites=tuple(s for s in info.suites if s not in broken))
            for info in infos
            if info.name in datasets
        },
        pipelines={spec: results.pipelines[spec] for spec in table["pipeline"].unique()},
        failures=lambda: kept(results.failures()),
    )


def check_comparable(parts: Sequence[Results]) -> None:
    seen: dict[str, DatasetInfo] = {}
    for part in parts:
        check_protocol(parts[0].runs[-1].protocol, part.runs[-1].protocol)
        for name, info in part.datasets.items():
            check_same_data(seen.setdefault(name, info), info)


def check_protocol(first: Mapping[str, Any], second: Mapping[str, Any]) -> None:
    for name in {**first, **second}:
        if (one := first.get(name)) != (other := second.get(name)):
            raise InputError(f"{_REFUSAL}: {name} is {one} in one, {other} in another")


def check_same_data(first: DatasetInfo, second: DatasetInfo) -> None:
    if first.content_hash != second.content_hash:
        raise InputError(f"{_REFUSAL}: the data of {first.name} differ")
    if first.split_hash != second.split_hash:
        raise InputError(f"{_REFUSAL}: the folds of {first.name} differ")
