"""A table as its file holds it, before any column has a role, and the limits on its size."""

from dataclasses import dataclass

import pyarrow as pa

from imbbench.errors import InputError

MAX_CELLS = 200_000_000
MAX_COLUMNS = 25_000
MAX_TEXT_BYTES = 8 * 10**9
# Workbooks and ARFF files are parsed whole, at about 100 bytes a cell.
MAX_WORKBOOK_BYTES = 100 * 10**6
MAX_ARFF_BYTES = 200 * 10**6

type Cells = pa.ChunkedArray


@dataclass(frozen=True)
class RawTable:
    """Columns by name. Later steps pop them, so that each is freed once it is converted.

    Attributes:
        decimal_comma: The table writes 12,5 for twelve and a half.
        notes: What the reader skipped or chose, as lines for the user.
    """

    columns: dict[str, Cells]
    decimal_comma: bool = False
    notes: tuple[str, ...] = ()


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{columns:,} columns are over the limit of {MAX_COLUMNS:,}")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"over the limit of {MAX_CELLS:,} cells, which is {MAX_CELLS // columns:,} rows "
            f"of {columns:,} columns; use a sample of the rows"
        )


def check_bytes(size: int, limit: int, kind: str) -> None:
    if size > limit:
        raise InputError(
            f"over the limit of {limit // 10**6:,} MB for {kind}; "
            "save it as Parquet, or use a sample of the rows"
        )
