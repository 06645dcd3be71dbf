"""Small queries that the runner and the reader share."""

import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from imbbench.store.schema import LABEL_TYPE, ROW_TYPE, SCORE_TYPE


@dataclass(frozen=True, eq=False)
class TestRows:
    """`prior` is the share of positives among the fold's training rows."""

    repeat: int
    fold: int
    rows: np.ndarray
    labels: np.ndarray
    amounts: np.ndarray | None
    prior: float


def test_rows(connection: sqlite3.Connection, fold_id: int) -> TestRows:
    repeat, fold, rows, labels, amounts, prior = connection.execute(
        "SELECT repeat, fold, rows, labels, amounts, 1.0 * train_positives / train_rows "
        "FROM folds WHERE id = ?",
        (fold_id,),
    ).fetchone()
    return TestRows(
        repeat,
        fold,
        np.frombuffer(rows, ROW_TYPE).astype(np.int64),
        np.frombuffer(labels, LABEL_TYPE).astype(np.int64),
        None if amounts is None else np.frombuffer(amounts, SCORE_TYPE),
        prior,
    )


def output(
    connection: sqlite3.Connection, fold_id: int, pipeline_id: int
) -> tuple[np.ndarray, np.ndarray] | None:
    """The scores and the predictions, if the result is `ok`."""
    found = connection.execute(
        "SELECT scores, predictions FROM outputs "
        "WHERE fold = ? AND pipeline = ? AND scores IS NOT NULL",
        (fold_id, pipeline_id),
    ).fetchone()
    if found is None:
        return None
    scores = np.frombuffer(found[0], SCORE_TYPE)
    predictions = np.unpackbits(np.frombuffer(found[1], np.uint8), count=len(scores))
    return scores, predictions.astype(np.int64)


def statuses(
    connection: sqlite3.Connection, fold_key: str, code_of: Mapping[str, str]
) -> Iterator[tuple[str, str, float | None]]:
    """The spec, status and time limit of what is stored for a fold under today's code."""
    rows = connection.execute(
        "SELECT spec, code, status, time_limit FROM folds "
        "JOIN results ON results.fold = folds.id JOIN pipelines ON pipelines.id = results.pipeline "
        "WHERE key = ?",
        (fold_key,),
    )
    return (
        (spec, status, limit) for spec, code, status, limit in rows if code_of.get(spec) == code
    )


def derived_pipelines(connection: sqlite3.Connection, metric: str, fold_id: int) -> set[int]:
    query = "SELECT pipeline FROM derived WHERE metric = ? AND fold = ?"
    return {pipeline for (pipeline,) in connection.execute(query, (metric, fold_id))}
