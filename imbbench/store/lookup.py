"""Small queries that the runner and the reader share."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from imbbench.metrics.fold import constant_predictor
from imbbench.metrics.scored import Scored
from imbbench.store.schema import LABEL_TYPE, ROW_TYPE, SCORE_TYPE


@dataclass(frozen=True, eq=False)
class TestRows:
    """A stored fold. `shares` has each class's share of its training rows."""

    id: int
    repeat: int
    fold: int
    rows: np.ndarray
    labels: np.ndarray
    amounts: np.ndarray | None
    shares: np.ndarray

    def constant(self) -> Scored:
        """What the constant predictor says of these rows."""
        output = constant_predictor(self.shares, len(self.rows))
        return Scored(self.labels, *output, amounts=self.amounts)


def test_rows(connection: sqlite3.Connection, fold_id: int) -> TestRows:
    cursor = connection.execute("SELECT * FROM folds WHERE id = ?", (fold_id,))
    fold = dict(zip((name for name, *_ in cursor.description), cursor.fetchone(), strict=True))
    two_classes = [fold["train_rows"] - fold["train_positives"], fold["train_positives"]]
    counts = json.loads(fold.get("train_counts") or "null") or two_classes
    return TestRows(
        fold_id,
        fold["repeat"],
        fold["fold"],
        np.frombuffer(fold["rows"], ROW_TYPE).astype(np.int64),
        np.frombuffer(fold["labels"], LABEL_TYPE).astype(np.int64),
        None if fold["amounts"] is None else np.frombuffer(fold["amounts"], SCORE_TYPE),
        np.array(counts) / fold["train_rows"],
    )


def output(connection: sqlite3.Connection, test: TestRows, pipeline_id: int) -> Scored | None:
    """What a pipeline said of a fold's rows, if its result is `ok`."""
    found = connection.execute(
        "SELECT scores, predictions, brier IS NOT NULL FROM outputs JOIN results "
        "USING (fold, pipeline) WHERE fold = ? AND pipeline = ? AND scores IS NOT NULL",
        (test.id, pipeline_id),
    ).fetchone()
    if found is None:
        return None
    scores: np.ndarray = np.frombuffer(found[0], SCORE_TYPE)
    predictions = np.frombuffer(found[1], LABEL_TYPE)
    if len(test.shares) == 2:
        predictions = np.unpackbits(predictions, count=len(scores))
    else:
        scores = scores.reshape(len(predictions), -1)
    return Scored(test.labels, scores, predictions.astype(np.int64), bool(found[2]), test.amounts)


def note(connection: sqlite3.Connection, fold_id: int, pipeline_id: int) -> str:
    query = "SELECT note FROM results WHERE fold = ? AND pipeline = ?"
    return str(connection.execute(query, (fold_id, pipeline_id)).fetchone()[0])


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
