"""Opens a file, compressed or not, and hands it to the reader for its format."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path, PurePosixPath
from typing import IO, Any, TextIO
from zipfile import BadZipFile, ZipFile

import pyarrow as pa

from imbbench.data.table import raw
from imbbench.data.table.formats.arff import read_arff
from imbbench.data.table.formats.delimited import read_delimited
from imbbench.data.table.formats.frames import read_frame, read_parquet
from imbbench.data.table.formats.workbook import read_workbook
from imbbench.data.table.names import listed
from imbbench.errors import InputError

_FORMATS = "the formats are CSV, TSV, Parquet, xlsx, ARFF and KEEL .dat"
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PARQUET = (".parquet", ".pq")
_TEXT = (".csv", ".tsv", ".tab", ".data", ".dat", ".arff")
_ARFF_HEADER = re.compile(r"^\s*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_PEEK_CHARACTERS = 1 << 18


def read_file(path: Path, named: bool) -> raw.RawTable:
    """`named` says whether the first row of a text file or sheet names the columns."""
    if path.is_dir():
        raise InputError("this is a folder; name a file in it")
    try:
        if not path.stat().st_size:
            raise InputError("the file is empty")
        if path.suffix.lower() in _PARQUET:
            return read_parquet(path)
        if path.suffix.lower() in _WORKBOOKS:
            return read_workbook(path, named)
        return _read_text(path, named)
    except (OSError, EOFError, BadZipFile, zlib.error, lzma.LZMAError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"cannot read the file: {cause}") from error


def table_name(path: Path) -> str:
    """The file's name without the endings for its format and compression."""
    return Path(path.stem).stem if _is_compressed(path) else path.stem


def _read_text(path: Path, named: bool) -> raw.RawTable:
    raw.check_bytes(path.stat().st_size, raw.MAX_TEXT_BYTES, "text")
    with _opened(path) as file:
        top = file.read(_PEEK_CHARACTERS)
        if top.count("\0") > len(top) / 100 + 1:
            raise InputError(f"not UTF-8 text; {_FORMATS}")
        if re.match(r"\s*(\[?\s*\{\s*\"|<[!?a-z]+[ >])", top, re.IGNORECASE):
            raise InputError(f"this is JSON, HTML or XML; {_FORMATS}")
        if _ARFF_HEADER.search(top):
            text = top + file.read(raw.MAX_ARFF_BYTES)
            raw.check_bytes(len(text), raw.MAX_ARFF_BYTES, "ARFF")
            return read_frame(read_arff(text))
    return read_delimited(partial(_opened, path), named, partial(_count_lines, path))


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    """Bytes that are not UTF-8 become escapes, so distinct values stay distinct."""
    with _DECOMPRESSORS.get(path.suffix.lower(), partial(Path.open, mode="rb"))(path) as binary:
        yield TextIOWrapper(binary, encoding="utf-8-sig", errors="backslashreplace")


def _count_lines(path: Path, most: int) -> int:
    """Counts until well past `most`. Gives 0 where counting costs as much as it would save."""
    lines = 0
    if not _is_compressed(path) and path.stat().st_size > raw.MAX_CELLS:
        with path.open("rb") as file:
            while lines < 1.01 * most and (block := file.read(1 << 22)):
                lines += block.count(b"\n")
    return lines


def _is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _DECOMPRESSORS


@contextmanager
def _zipped_table(path: Path) -> Iterator[IO[bytes]]:
    with ZipFile(path) as archive:
        files = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
        files = [name for name in files if not PurePosixPath(name).name.startswith(".")]
        tables = [name for name in files if name.lower().endswith(_TEXT)] or files
        if len(tables) != 1:
            raise InputError(f"unpack the zip and name one table; it holds {listed(tables, 5)}")
        with archive.open(tables[0]) as member:
            yield member


_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(pa.input_stream, compression="zstd"),
    ".zip": _zipped_table,
}
