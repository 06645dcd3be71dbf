"""The store's format: one SQLite file of numbers, text and JSON. It never holds a pickle."""

import lzma
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from imbbench.errors import InputError

FILE_NAME = "results.sqlite"
BUNDLE_SUFFIX = ".sqlite.xz"
FORMAT = 2
APPLICATION_ID = int.from_bytes(b"imbb")
BUSY_SECONDS = 300

# Stands in `derived.pipeline` for the constant predictor, whose results need no fit.
CONSTANT = 0

METRIC_COLUMNS = (
    "average_precision",
    "roc_auc",
    "f1",
    "macro_f1",
    "g_mean",
    "mcc",
    "balanced_accuracy",
    "precision",
    "recall",
    "accuracy",
    "brier",
    "precision_at_k",
    "fit_seconds",
)
ROW_TYPE, LABEL_TYPE, SCORE_TYPE = "<u4", "u1", "<f8"

SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
-- `record` is JSON: provenance, and the data sets and pipelines that the run asked for.
CREATE TABLE runs (number INTEGER PRIMARY KEY, record TEXT NOT NULL);
-- `key` covers the data, the split, the preprocessing and the seed.
CREATE TABLE folds (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, repeat INTEGER, fold INTEGER, seed INTEGER,
    train_rows INTEGER, train_positives INTEGER, test_rows INTEGER, constant TEXT,
    rows BLOB, labels BLOB, amounts BLOB, train_counts TEXT
);
CREATE TABLE pipelines (
    id INTEGER PRIMARY KEY, spec TEXT NOT NULL, code TEXT NOT NULL, UNIQUE (spec, code)
);
CREATE TABLE results (
    fold INTEGER, pipeline INTEGER, status TEXT NOT NULL, note TEXT NOT NULL, time_limit REAL,
    {", ".join(f"{name} REAL" for name in METRIC_COLUMNS)},
    PRIMARY KEY (fold, pipeline)
) WITHOUT ROWID;
-- Of two classes, a bit and a score a row. Of more, a byte, and a score for each class.
CREATE TABLE outputs (
    fold INTEGER, pipeline INTEGER, traceback TEXT, predictions BLOB, scores BLOB,
    UNIQUE (fold, pipeline)
);
-- Metrics that are worked out from stored scores: those with costs, parameters or from plugins.
CREATE TABLE derived (
    metric TEXT, fold INTEGER, pipeline INTEGER, value REAL, PRIMARY KEY (metric, fold, pipeline)
) WITHOUT ROWID;
COMMIT;
"""


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """An existing store. Write access, where there is any, lets SQLite undo a cut-off commit."""
    try:
        connection = connect(path)
        try:
            yield connection
        finally:
            connection.close()
    except (sqlite3.Error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {path}: {error}") from error


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        ":memory:" if is_bundle(path) else path.resolve(), timeout=BUSY_SECONDS
    )
    try:
        if is_bundle(path):
            _unpack(path, connection)
        connection.execute("PRAGMA trusted_schema = OFF")
        if not is_empty(connection):
            _check_format(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def _unpack(bundle: Path, into: sqlite3.Connection) -> None:
    # Through a file, since not every build of SQLite has `deserialize`.
    with TemporaryDirectory() as folder:
        plain = Path(folder, FILE_NAME)
        plain.write_bytes(lzma.decompress(bundle.read_bytes()))
        with closing(sqlite3.connect(plain)) as source:
            source.backup(into)


def is_bundle(path: Path | str) -> bool:
    return str(path).endswith(BUNDLE_SUFFIX) and not Path(path).is_dir()


def is_empty(connection: sqlite3.Connection) -> bool:
    return not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path} is not an imbbench store")
    found = connection.execute("PRAGMA user_version").fetchone()[0]
    if not 1 <= found <= FORMAT:
        raise InputError(f"{path} has format {found}, and this imbbench reads {FORMAT}: upgrade it")
