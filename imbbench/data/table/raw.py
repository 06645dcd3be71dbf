"""A table as its file holds it, before any column has a role, and the limits on its size."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from imbbench.errors import InputError

MAX_CELLS = 200_000_000
MAX_COLUMNS = 25_000
MAX_TEXT_BYTES = 8 * 10**9
# These formats are parsed whole, at up to 100 bytes a cell.
MAX_WORKBOOK_BYTES = 100 * 10**6
MAX_ARFF_BYTES = 200 * 10**6  # Also for LIBSVM.
# How much of a typed table is converted at a time when it is streamed.
BLOCK_CELLS = 2_000_000

type Cells = pa.ChunkedArray
type Source = Path | str | pd.DataFrame


@dataclass(frozen=True)
class Hints:
    """What is known of a table before it is opened.

    Attributes:
        named: Whether the first row of a text file or sheet names the columns.
        known: Column names to look for, which find the header of even a one-row file.
        textual: Columns to keep as they are spelt, even where they hold only numbers.
    """

    named: bool = True
    known: tuple[str, ...] = ()
    textual: tuple[str, ...] = ()


@dataclass(frozen=True)
class RawTable:
    """Columns by name. Later steps pop them, so that each is freed once it is converted.

    Attributes:
        decimal_comma: The table writes 12,5 for twelve and a half.
        notes: What the reader skipped or chose, as lines for the user.
        target: The label column, where the file declares one.
        typed: The file declares its columns' types.
        sparse: A numbered column that the file does not mention holds zeros.
    """

    columns: dict[str, Cells]
    decimal_comma: bool = False
    notes: tuple[str, ...] = ()
    target: str | None = None
    typed: bool = False
    sparse: bool = False

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


def is_plain(cells: Cells) -> bool:
    """Whether each cell is one number, date or text."""
    kind = cells.type
    binary = kind in (pa.binary(), pa.large_binary()) or pa.types.is_fixed_size_binary(kind)
    return not (binary or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def is_text(cells: Cells) -> bool:
    return cells.type in (pa.string(), pa.large_string())


def is_numeric(cells: Cells) -> bool:
    """Whether the cells are typed as numbers or durations."""
    kinds = (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal, pa.types.is_duration)
    return any(is_kind(cells.type) for is_kind in kinds)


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
