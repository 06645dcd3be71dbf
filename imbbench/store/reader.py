"""Opens a store. It reads numbers and text, and imports nothing that they name."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.errors import InputError
from imbbench.metrics.scored import Scored
from imbbench.store import lookup, schema
from imbbench.store.records import RunRecord, current_cells, read_records
from imbbench.store.results import (
    RESULT_COLUMNS,
    SCORE_COLUMNS,
    DatasetInfo,
    Results,
    combined_datasets,
)
from imbbench.store.schema import CONSTANT, METRIC_COLUMNS

type Cells = Mapping[str, Mapping[str, RunRecord]]
type Outputs = list[tuple[lookup.TestRows, Scored]]
FAILURE_COLUMNS = ("dataset", "pipeline", "repeat", "fold", "status", "note", "traceback")
_CHUNK_ROWS = 100_000


def store_file(folder: Path | str) -> Path:
    path = Path(folder) if schema.is_bundle(folder) else Path(folder) / schema.FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder} holds no results: it has no {schema.FILE_NAME}")
    return path


def history(folder: Path | str) -> list[RunRecord]:
    """Every run in a folder, oldest first."""
    with schema.reading(store_file(folder)) as connection:
        try:
            records = [] if schema.is_empty(connection) else read_records(connection)
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(f"the record of a run in {folder} is damaged: {error}") from error
    if not records:
        raise InputError(f"{folder} holds no results yet")
    return records


def load(folder: Path | str, run: int | None = None) -> Results:
    """The results in a folder, or in a file that `imbbench submit` wrote.

    Args:
        run: Only what this run asked for. By default, the newest version of everything that
            was run under the last run's protocol.
    """
    records = history(folder)
    if run is not None:
        if not 1 <= run <= len(records):
            raise InputError(f"{folder} has runs 1 to {len(records)}, not {run}")
        records = [records[run - 1]]
    path, cells = store_file(folder).resolve(), current_cells(records)
    used = {record.info.number for by_spec in cells.values() for record in by_spec.values()}
    protocol = records[-1].info.protocol
    datasets = combined_datasets(
        d for r in records if r.info.protocol == protocol for d in r.datasets
    )
    records = [record for record in records if record.info.number in used]
    derived = {name: key for record in records for name, key in record.derived.items()}
    metrics = {metric.name: metric for record in records for metric in record.metrics}
    with schema.reading(path) as connection:
        # One transaction, so that a run in progress cannot commit between the queries.
        connection.execute("BEGIN")
        folds = _folds(connection, cells)
        table = _table(connection, cells, folds)
        folds = folds.assign(pipeline_id=CONSTANT)
        for name, key in derived.items():
            table, folds = _with_derived(connection, name, key, [table, folds])
    specs = {spec for by_spec in cells.values() for spec in by_spec}
    outputs = partial(_outputs, path, {} if schema.is_bundle(path) else cells)
    return Results(
        table=table[[*RESULT_COLUMNS, *metrics]],
        folds=folds.reindex(
            columns=["dataset", "repeat", "fold", "train_rows", "test_rows", *metrics]
        ),
        datasets=datasets,
        pipelines={p.spec: p for record in records for p in record.pipelines if p.spec in specs},
        methods={method.name: method for record in records for method in record.methods},
        metrics=metrics,
        runs=tuple(record.info for record in records),
        scores=partial(_scores, outputs, datasets),
        outputs=outputs,
        held_out=tuple(records[-1].held_out),
        folder=Path(folder),
        failures=partial(_failures, path, table.loc[table["status"] != "ok"]),
    )


def _fold_ids(name: str, by_spec: Mapping[str, RunRecord]) -> Sequence[int]:
    return next(iter(by_spec.values())).fold_ids[name]


def _folds(connection: sqlite3.Connection, cells: Cells) -> pd.DataFrame:
    names = ["fold_id", "repeat", "fold", "seed", "train_rows", "test_rows"]
    query = "SELECT id, repeat, fold, seed, train_rows, test_rows, constant FROM folds WHERE id = ?"
    rows = []
    for dataset in sorted(cells):
        for fold_id in _fold_ids(dataset, cells[dataset]):
            *values, constant = connection.execute(query, (fold_id,)).fetchone()
            described = dict(zip(names, values, strict=True))
            rows.append({"dataset": dataset, **described, **json.loads(constant)})
    return pd.DataFrame(rows)


def _table(connection: sqlite3.Connection, cells: Cells, folds: pd.DataFrame) -> pd.DataFrame:
    wanted = pd.DataFrame(
        [
            (dataset, spec, cells[dataset][spec].pipeline_ids[spec])
            for dataset in sorted(cells)
            for spec in sorted(cells[dataset])
        ],
        columns=["dataset", "pipeline", "pipeline_id"],
    ).merge(folds[["dataset", "fold_id", "repeat", "fold", "seed"]])
    stored = _frame(
        connection.execute(
            f"SELECT fold, pipeline, status, note, {', '.join(METRIC_COLUMNS)} FROM results "
            f"WHERE fold IN ({_listed(folds['fold_id'])}) "
            f"AND +pipeline IN ({_listed(wanted['pipeline_id'].unique())})"
        ),
        {"fold_id": "int64", "pipeline_id": "int64", "status": "str", "note": "str"}
        | dict.fromkeys(METRIC_COLUMNS, "float64"),
    )
    return wanted.merge(stored, on=["fold_id", "pipeline_id"])


def _with_derived(
    connection: sqlite3.Connection, name: str, key: str, frames: Sequence[pd.DataFrame]
) -> list[pd.DataFrame]:
    values = _frame(
        connection.execute("SELECT fold, pipeline, value FROM derived WHERE metric = ?", (key,)),
        {"fold_id": "int64", "pipeline_id": "int64", name: "float64"},
    )
    return [frame.merge(values, on=["fold_id", "pipeline_id"], how="left") for frame in frames]


def _listed(ids: Iterable[int]) -> str:
    return ", ".join(str(int(number)) for number in ids)


def _frame(cursor: sqlite3.Cursor, dtypes: Mapping[str, str]) -> pd.DataFrame:
    """Read in chunks, as a million rows of Python objects would take a gigabyte."""
    chunks: list[pd.DataFrame] = []
    while (rows := cursor.fetchmany(_CHUNK_ROWS)) or not chunks:
        chunks.append(pd.DataFrame(rows, columns=list(dtypes)).astype(dtypes))
    return pd.concat(chunks, ignore_index=True)


def _outputs(path: Path, cells: Cells, dataset: str, pipeline: str) -> Outputs:
    if (record := cells.get(dataset, {}).get(pipeline)) is None:
        return []
    with schema.reading(path) as connection:
        tests = [lookup.test_rows(connection, fold_id) for fold_id in record.fold_ids[dataset]]
        number = record.pipeline_ids[pipeline]
        return [(t, scored) for t in tests if (scored := lookup.output(connection, t, number))]


def _scores(
    outputs: Callable[[str, str], Outputs],
    datasets: Mapping[str, DatasetInfo],
    dataset: str,
    pipeline: str,
) -> pd.DataFrame:
    parts = [
        (
            *(np.full(len(test.rows), number) for number in (test.repeat, test.fold)),
            *(test.rows, test.labels, scored.scores, scored.predictions),
        )
        for test, scored in outputs(dataset, pipeline)
    ]
    if not parts:
        return pd.DataFrame(columns=list(SCORE_COLUMNS))
    repeat, fold, row, label, score, prediction = map(np.concatenate, zip(*parts, strict=True))
    scores = {"score": score}
    if classes := datasets[dataset].classes:
        scores = {f"score_{name}": column for name, column in zip(classes, score.T, strict=True)}
        label, prediction = (np.array(classes)[codes] for codes in (label, prediction))
    place = {"dataset": dataset, "pipeline": pipeline, "repeat": repeat, "fold": fold, "row": row}
    return pd.DataFrame({**place, "label": label, **scores, "prediction": prediction})


def _failures(path: Path, failed: pd.DataFrame) -> pd.DataFrame:
    query = "SELECT traceback FROM outputs WHERE fold = ? AND pipeline = ?"
    with schema.reading(path) as connection:
        tracebacks = [
            (connection.execute(query, ids).fetchone() or [""])[0]
            for ids in failed[["fold_id", "pipeline_id"]].to_numpy().tolist()
        ]
    return failed.assign(traceback=tracebacks)[list(FAILURE_COLUMNS)].reset_index(drop=True)
