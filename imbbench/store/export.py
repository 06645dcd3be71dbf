"""Writes results as CSV, JSON or Parquet, a piece at a time."""

import json
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from imbbench.metric_info import METRICS
from imbbench.store.results import RESULT_COLUMNS, SCORE_COLUMNS, Results

_PIECE_ROWS = 20_000
_FORMULA = r"^(?=[=+\-@\t\r])"


def export(results: Results, file: BinaryIO, format: str, scores: bool) -> None:
    pieces = _score_pieces(results) if scores else _result_pieces(results)
    {"csv": _write_csv, "json": _write_json, "parquet": _write_parquet}[format](pieces, file)


def _result_pieces(results: Results) -> Iterator[pd.DataFrame]:
    table = results.table.reindex(columns=[*RESULT_COLUMNS, *(METRICS | dict(results.metrics))])
    for start in range(0, max(len(table), 1), _PIECE_ROWS):
        yield table.iloc[start : start + _PIECE_ROWS]


def _score_pieces(results: Results) -> Iterator[pd.DataFrame]:
    table = results.table
    cells = table.loc[table["status"] == "ok", ["dataset", "pipeline"]].drop_duplicates()
    if cells.empty:
        yield pd.DataFrame(columns=list(SCORE_COLUMNS))
    for dataset, pipeline in cells.itertuples(index=False):
        yield results.scores(dataset, pipeline)


def _write_csv(pieces: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    for number, piece in enumerate(pieces):
        # An apostrophe keeps a spreadsheet from running a name or a note as a formula.
        text = {
            name: piece[name].replace(_FORMULA, "'", regex=True)
            for name in ("dataset", "pipeline", "note")
            if name in piece
        }
        piece.assign(**text).to_csv(file, index=False, header=number == 0, lineterminator="\n")


def _write_json(pieces: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    separator = "\n"
    file.write(b"[")
    for piece in pieces:
        # Through Arrow, since pandas' own JSON rounds to 15 digits.
        for row in pa.Table.from_pandas(piece, preserve_index=False).to_pylist():
            file.write(f"{separator}{json.dumps(row)}".encode())
            separator = ",\n"
    file.write(b"\n]\n")


def _write_parquet(pieces: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    tables = (pa.Table.from_pandas(piece, preserve_index=False) for piece in pieces)
    first = next(tables)
    with pq.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
