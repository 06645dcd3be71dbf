"""Reads tables whose columns already have types: DataFrames and Parquet files."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as parquet

from imbbench.data.table import raw
from imbbench.data.table.header import HEAD_ROWS
from imbbench.data.table.names import unique_names
from imbbench.data.table.numbers import writes_decimal_commas
from imbbench.errors import InputError


def read_frame(frame: pd.DataFrame) -> raw.RawTable:
    """The index is not read."""
    raw.check_shape(*frame.shape)
    header = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame]
    return _typed(header, [_cells(column) for _, column in frame.items()])


def stream_frame(frame: pd.DataFrame) -> Iterator[raw.RawTable]:
    step = _block_rows(frame.shape[1])
    for start in range(0, len(frame) or 1, step):
        yield read_frame(frame.iloc[start : start + step])


def stream_parquet(path: Path) -> Iterator[raw.RawTable]:
    """Blocks of rows. The file may have any length."""
    with parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 16) as file:
        if not file.metadata.num_rows:
            raise InputError("the table is empty")
        rows = _block_rows(len(file.schema_arrow))
        for batch in file.iter_batches(rows, use_threads=False):
            yield _typed(batch.schema.names, [pa.chunked_array([cells]) for cells in batch.columns])


def read_parquet(path: Path) -> raw.RawTable:
    with parquet.ParquetFile(path) as file:
        # pandas stores its index last, where it would be taken for the label.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        names = sorted(file.schema_arrow.names, key=lambda name: name not in index)
        raw.check_shape(file.metadata.num_rows, len(names))
        # A column at a time, since the reader's buffers are as large as what it reads.
        parts = (file.read([name], use_threads=False) for name in dict.fromkeys(names))
        pairs = [pair for part in parts for pair in zip(part.schema.names, part, strict=True)]
    return _typed([name for name, _ in pairs], [cells for _, cells in pairs])


def _block_rows(width: int) -> int:
    return max(1, raw.BLOCK_CELLS // max(1, width))


def _cells(column: pd.Series) -> raw.Cells:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    try:
        cells = pa.array(column, from_pandas=True)
    except pa.ArrowException, TypeError, OverflowError:
        # Mixed objects, such as numbers with a stray word, are read as a CSV file's cells are.
        cells = pa.array(column.astype(object).map(str, na_action="ignore"), from_pandas=True)
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype == "interval":
        cells = pa.array(column.cat.rename_categories(str), from_pandas=True)
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def _typed(header: list[object], columns: list[raw.Cells]) -> raw.RawTable:
    if not columns or not len(columns[0]):
        raise InputError("the table is empty")
    columns = [c.cast(pa.large_string()) if c.type == pa.string_view() else c for c in columns]
    texts = (cells[:HEAD_ROWS].drop_null().to_pylist() for cells in filter(raw.is_text, columns))
    named = dict(zip(unique_names(header), columns, strict=True))
    return raw.RawTable(named, writes_decimal_commas(chain.from_iterable(texts)), typed=True)
