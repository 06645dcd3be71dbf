"""Opens a file, compressed or not, and hands it to the reader for its format."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import TextIOWrapper
from pathlib import Path, PurePosixPath
from typing import IO, Any, TextIO
from zipfile import BadZipFile, ZipFile

import pandas as pd
import pyarrow as pa

from imbbench.data.table import raw
from imbbench.data.table.formats.arff import declared_output, is_arff, read_arff
from imbbench.data.table.formats.delimited import read_delimited, stream_delimited
from imbbench.data.table.formats.frames import (
    read_frame,
    read_parquet,
    stream_frame,
    stream_parquet,
)
from imbbench.data.table.formats.matrices import is_libsvm, read_libsvm, read_matlab
from imbbench.data.table.formats.workbook import read_workbook
from imbbench.data.table.names import listed, matching_column
from imbbench.errors import InputError

_FORMATS = "the formats are CSV, TSV, Parquet, xlsx, ARFF, KEEL .dat, LIBSVM and MATLAB .mat"
_BY_ENDING = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".parquet", ".pq"), "Parquet"),
    ".mat": "MATLAB",
}
_TEXT = (".csv", ".tsv", ".tab", ".data", ".dat", ".arff", ".svm", ".libsvm")
_PEEK_CHARACTERS = 1 << 18


@contextmanager
def reading(source: raw.Source) -> Iterator[None]:
    """Turns what goes wrong with a file into one line that begins with its path."""
    if not isinstance(source, Path | str | pd.DataFrame):
        raise InputError(f"a table is a path or a DataFrame, not {type(source).__name__}")
    where = "" if isinstance(source, pd.DataFrame) else f"{source}: "
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}{error}") from error
    except (OSError, EOFError, BadZipFile, zlib.error, lzma.LZMAError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"{where}cannot read the file: {cause}") from error
    finally:
        pa.default_memory_pool().release_unused()


def read_whole(source: raw.Source, hints: raw.Hints) -> raw.RawTable:
    """All of a table, if it is within the limits of size."""
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    path = Path(source).expanduser()
    match _format(path):
        case "Parquet":
            return read_parquet(path)
        case "workbook":
            return read_workbook(path, hints)
        case "MATLAB":
            return read_matlab(path)
        case "LIBSVM":
            return read_libsvm(_whole_text(path, "LIBSVM"))
        case "ARFF":
            table = read_frame(read_arff(text := _whole_text(path, "ARFF")))
            output = declared_output(text)
            return replace(table, target=output and matching_column(output, table.columns))
    raw.check_bytes(path.stat().st_size, raw.MAX_TEXT_BYTES, "text")
    return read_delimited(partial(_opened, path), hints, partial(_count_lines, path))


def read_blocks(source: raw.Source, hints: raw.Hints) -> Iterator[raw.RawTable]:
    """A table's rows in order, a block at a time where its format allows that."""
    if isinstance(source, pd.DataFrame):
        return stream_frame(source)
    path = Path(source).expanduser()
    match _format(path):
        case "Parquet":
            return stream_parquet(path)
        case "delimited":
            return stream_delimited(partial(_opened, path), hints)
    return iter([read_whole(path, hints)])


def table_name(source: raw.Source) -> str:
    """A file's name without the endings for its format and compression."""
    if isinstance(source, pd.DataFrame):
        return "table"
    path = Path(source)
    return Path(path.stem).stem if _is_compressed(path) else path.stem


def _format(path: Path) -> str:
    if path.is_dir():
        raise InputError("this is a folder; name a file in it")
    if not path.stat().st_size:
        raise InputError("the file is empty")
    if path.suffix.lower() in _BY_ENDING:
        return _BY_ENDING[path.suffix.lower()]
    with _opened(path) as file:
        top = file.read(_PEEK_CHARACTERS)
    if top.count("\0") > len(top) / 100 + 1:
        raise InputError(f"not UTF-8 text; {_FORMATS}")
    if re.match(r"\s*(\[?\s*\{\s*\"|<[!?a-z]+[ >])", top, re.IGNORECASE):
        raise InputError(f"this is JSON, HTML or XML; {_FORMATS}")
    return "ARFF" if is_arff(top) else "LIBSVM" if is_libsvm(top) else "delimited"


def _whole_text(path: Path, kind: str) -> str:
    with _opened(path) as file:
        text = file.read(raw.MAX_ARFF_BYTES + 1)
    raw.check_bytes(len(text), raw.MAX_ARFF_BYTES, kind)
    return text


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
