"""Adds to a store. One run at a time holds its folder."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from imbbench.errors import InputError
from imbbench.store import schema
from imbbench.store.migration import upgrade_tables
from imbbench.store.outcome import Outcome
from imbbench.store.records import RunRecord
from imbbench.store.schema import LABEL_TYPE, METRIC_COLUMNS, ROW_TYPE, SCORE_TYPE

COMMIT_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class FoldRecord:
    """A fold's test rows, and the constant predictor's metrics on them.

    `train_counts` has the training rows of each class.
    """

    key: str
    repeat: int
    index: int
    seed: int
    train_counts: tuple[int, ...]
    constant: Mapping[str, float]
    rows: np.ndarray
    labels: np.ndarray
    amounts: np.ndarray | None


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    """Whatever ends the block, the results added so far are kept if the disk allows."""
    path = folder / schema.FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error
    try:
        with FileLock(folder / "run.lock", timeout=0), closing(schema.connect(path)) as db:
            if schema.is_empty(db):
                db.executescript(schema.SCHEMA)
            upgrade_tables(db)
            writer = Writer(db)
            try:
                yield writer
            finally:
                writer.commit()
    except Timeout:
        raise InputError(
            f"another run is writing to {folder}; wait for it, or choose another --out"
        ) from None
    except sqlite3.Error as error:
        raise InputError(
            f"cannot write {path}: {error}. What is stored is safe; if the disk is full, "
            "make room and repeat the command"
        ) from error


class Writer:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._waiting: list[tuple[int, int, Outcome]] = []
        self._committed_at = time.monotonic()

    def add_fold(self, fold: FoldRecord) -> int:
        amounts = None if fold.amounts is None else _bytes(fold.amounts, SCORE_TYPE)
        self.connection.execute(
            "INSERT OR IGNORE INTO folds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(fold.key, fold.repeat, fold.index, fold.seed),
                *(sum(fold.train_counts), fold.train_counts[1], len(fold.rows)),
                json.dumps(fold.constant),
                *(_bytes(fold.rows, ROW_TYPE), _bytes(fold.labels, LABEL_TYPE), amounts),
                json.dumps(fold.train_counts),
            ),
        )
        return self._one("SELECT id FROM folds WHERE key = ?", fold.key)

    def add_pipeline(self, spec: str, code: str) -> int:
        self.connection.execute("INSERT OR IGNORE INTO pipelines VALUES (NULL, ?, ?)", (spec, code))
        return self._one("SELECT id FROM pipelines WHERE spec = ? AND code = ?", spec, code)

    def add_run(self, record: RunRecord) -> RunRecord:
        """Store the record under the next number."""
        number = self._one("SELECT coalesce(max(number), 0) + 1 FROM runs")
        record = replace(record, info=replace(record.info, number=number))
        self.update_run(record)
        return record

    def update_run(self, record: RunRecord) -> None:
        row = record.info.number, record.to_json()
        self.connection.execute("INSERT OR REPLACE INTO runs VALUES (?, ?)", row)
        self.connection.commit()

    def add(self, fold: int, pipeline: int, outcome: Outcome) -> None:
        self._waiting.append((fold, pipeline, outcome))

    def add_derived(self, rows: Sequence[tuple[str, int, int, float]]) -> None:
        self.connection.executemany("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?)", rows)

    def forget_derived(self, metric: str) -> None:
        self.connection.execute("DELETE FROM derived WHERE metric = ?", (metric,))

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed_at >= COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        """One transaction, so that a result is stored with its scores or not at all."""
        with self.connection:
            self.connection.executemany(
                f"INSERT OR REPLACE INTO results VALUES (?{', ?' * (4 + len(METRIC_COLUMNS))})",
                (
                    (fold, pipeline, o.status, o.note, o.limit, *map(o.metrics.get, METRIC_COLUMNS))
                    for fold, pipeline, o in self._waiting
                ),
            )
            self.connection.executemany(
                "INSERT OR REPLACE INTO outputs VALUES (?, ?, ?, ?, ?)",
                ((fold, pipeline, *_output(o)) for fold, pipeline, o in self._waiting),
            )
        self._waiting.clear()
        self._committed_at = time.monotonic()

    def _one(self, query: str, *values: object) -> int:
        return int(self.connection.execute(query, values).fetchone()[0])


def _output(outcome: Outcome) -> tuple[str, bytes | None, bytes | None]:
    if outcome.scores is None or outcome.predictions is None:
        return outcome.traceback, None, None
    predictions = outcome.predictions.astype(LABEL_TYPE)
    packed = np.packbits(predictions) if outcome.scores.ndim == 1 else predictions
    return "", packed.tobytes(), _bytes(outcome.scores, SCORE_TYPE)


def _bytes(values: np.ndarray, dtype: str) -> bytes:
    return values.astype(dtype, copy=False).tobytes()
