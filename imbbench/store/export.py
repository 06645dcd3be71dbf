"""Writes results as CSV, JSON or Parquet, a piece at a time."""

import json
from collections.abc import Iterator
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from imbbench.metrics.builtin import METRICS
from imbbench.store.results import RESULT_COLUMNS, SCORE_COLUMNS, Results

_PIECE_ROWS = 20_000
_FORMULA = r"^[=+\-@\t\r]"


def export(results: Results, file: BinaryIO, format: str, scores: bool) -> None:
    frames = _score_pieces(results) if scores else _result_pieces(results)
    pieces = (pa.Table.from_pandas(frame, preserve_index=False, nthreads=1) for frame in frames)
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
    # Data sets with other classes share one header.
    classes = (results.datasets[name].classes for name in cells["dataset"].unique())
    names = [
        f"score_{label}" if label is not None else "score" for c in classes for label in c or [None]
    ]
    columns = [*SCORE_COLUMNS[:-2], *dict.fromkeys(names), "prediction"]
    types = {} if set(names) == {"score"} else {"label": "str", "prediction": "str"}
    for dataset, pipeline in cells.itertuples(index=False):
        yield results.scores(dataset, pipeline).reindex(columns=columns).astype(types)


def _write_csv(pieces: Iterator[pa.Table], file: BinaryIO) -> None:
    for number, piece in enumerate(pieces):
        if number == 0:
            pd.DataFrame(columns=piece.column_names).to_csv(file, index=False, lineterminator="\n")
        safe = pa.table(list(map(_as_plain_text, piece.columns)), names=piece.column_names)
        pyarrow.csv.write_csv(safe, file, pyarrow.csv.WriteOptions(include_header=False))


def _as_plain_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """An apostrophe keeps a spreadsheet from running a name or a note as a formula."""
    if column.type not in (pa.string(), pa.large_string()):
        return column
    if not pc.any(pc.match_substring_regex(column.unique(), _FORMULA)).as_py():
        return column
    return pc.replace_substring_regex(column, _FORMULA, r"'\0")


def _write_json(pieces: Iterator[pa.Table], file: BinaryIO) -> None:
    separator = "\n"
    file.write(b"[")
    for piece in pieces:
        for row in piece.to_pylist():
            file.write(f"{separator}{json.dumps(row)}".encode())
            separator = ",\n"
    file.write(b"\n]\n")


def _write_parquet(pieces: Iterator[pa.Table], file: BinaryIO) -> None:
    first = next(pieces)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for piece in pieces:
            writer.write_table(piece)
