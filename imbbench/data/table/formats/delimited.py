"""Reads CSV and its relatives a block at a time, so that numbers are never held as text."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from imbbench.data.table import raw
from imbbench.data.table.header import HEAD_ROWS, Header, find_header, known_names
from imbbench.data.table.names import counted, letters, quoted
from imbbench.data.table.numbers import plain_numbers, writes_decimal_commas
from imbbench.errors import InputError

type Opener = Callable[[], AbstractContextManager[TextIO]]

BLOCK_CHARACTERS = 1 << 22
# Arrow parses a third faster in pieces that fit the processor's cache.
_PIECE_BYTES = 1 << 19
_HEAD_CHARACTERS = 1 << 21
_LINES_IN_A_CELL = 10_000
# On a tie the earlier wins: a comma may be a decimal mark, and a space a part of a value.
_SEPARATORS = ("\t", ";", "|", ",", " ")
_END_OF_FILE = "\x1a"


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: Header
    lines_before_data: int
    decimal_comma: bool


def stream_delimited(opened: Opener, hints: raw.Hints) -> Iterator[raw.RawTable]:
    """Blocks of rows, with every cell as it was typed. The file may have any length."""
    layout = _layout(opened, hints)
    names = layout.header.names
    for block in _blocks(opened, layout, names):
        yield raw.RawTable(dict(zip(names, block.columns, strict=True)), layout.decimal_comma)


def read_delimited(
    opened: Opener, hints: raw.Hints, count_lines: Callable[[int], int]
) -> raw.RawTable:
    """Columns of plain numbers as float64, and the others as text.

    `count_lines(most)` lets a file that is too long be refused before it is parsed.
    """
    layout = _layout(opened, hints)
    names = layout.header.names
    raw.check_shape(count_lines(raw.MAX_CELLS // len(names)) - layout.lines_before_data, len(names))
    chunks: dict[str, list[pa.Array]] = {name: [] for name in names}
    spelt = set(map(letters, hints.textual))
    textual = {name for name in names if letters(name) in spelt}
    read_again = []
    rows = size = 0
    for block in _blocks(opened, layout, names):
        rows, size = rows + len(block), size + block.nbytes
        raw.check_shape(rows, len(names))
        raw.check_bytes(size, raw.MAX_TEXT_BYTES, "text")
        for name, cells in zip(names, block.columns, strict=True):
            numbers = None if name in textual else _mere_numbers(cells, layout.decimal_comma)
            if numbers is None and name not in textual:
                textual.add(name)
                if chunks[name]:
                    read_again.append(name)
            chunks[name] += (cells if numbers is None else numbers).chunks
    # Where text first appears late, the earlier cells' spellings are needed after all.
    if read_again:
        chunks.update({name: [] for name in read_again})
        for block in _blocks(opened, layout, read_again):
            for name in read_again:
                chunks[name] += block[name].chunks
    columns = {name: pa.chunked_array(chunks.pop(name)) for name in names}
    return raw.RawTable(columns, layout.decimal_comma, layout.header.notes)


def _layout(opened: Opener, hints: raw.Hints) -> _Layout:
    with opened() as file:
        lines = file.readlines(_HEAD_CHARACTERS)[:HEAD_ROWS]
    if not any(line.strip() for line in lines):
        raise InputError("the file is empty")
    separator, width = _separator(lines, hints)
    raw.check_shape(0, width)
    rows, ends = zip(*_records(lines, separator), strict=True)
    header = find_header(list(rows), width, hints)
    cells = chain.from_iterable(rows[header.first_data_row :])
    decimal_comma = writes_decimal_commas(cells, usual=separator == ";")
    return _Layout(separator, header, (0, *ends)[header.first_data_row], decimal_comma)


def _separator(lines: list[str], hints: raw.Hints) -> tuple[str, int]:
    """The separator that finds the known names and gives most rows one width, and that width."""
    scores = {}
    for separator in _SEPARATORS:
        rows = [row for row, _ in _records(lines, separator) if "".join(row).strip()]
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda width: (widths[width], width), default=0)
        known = max(known_names(rows, hints), default=0)
        if width > 1 or known:
            handicap = 0.6 if separator == " " else 1
            scores[separator, width] = known, handicap * widths[width] / widths.total()
    if not scores:
        raise InputError("found one column only; separate columns by , ; | tabs or spaces")
    return max(scores, key=scores.__getitem__)


def _records(lines: list[str], separator: str) -> Iterator[tuple[list[str], int]]:
    """Each row's cells, and how many lines it and the rows above it take."""
    reader = csv.reader((_evened(line, separator) for line in lines), delimiter=separator)
    # The module refuses a very long cell; the rows before it are enough to go by.
    with suppress(csv.Error):
        for row in reader:
            yield row, reader.line_num


def _evened(text: str, separator: str) -> str:
    """Without the padding that a strict parser would trip over."""
    if separator == " ":
        return re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]{2,}|\t", " ", text))
    return text.replace(f'{separator} "', f'{separator}"') if '"' in text else text


def _blocks(opened: Opener, layout: _Layout, wanted: list[str]) -> Iterator[pa.Table]:
    rows = 0
    piece = max(_PIECE_BYTES, 5_000 * len(layout.header.names))
    with opened() as file:
        for _ in range(layout.lines_before_data):
            file.readline()
        while text := _whole_rows(file):
            if not text.isspace() and len(block := _parse(text, layout, wanted, piece)):
                rows += len(block)
                yield block
    if not rows:
        raise InputError("the file has column names but no rows")


def _whole_rows(file: TextIO) -> str:
    """The next block, which ends at a line's end and outside quotes."""
    parts = [file.read(BLOCK_CHARACTERS) + file.readline()]
    quotes = parts[0].count('"') if '"' in parts[0] else 0
    for line in islice(file, _LINES_IN_A_CELL if quotes % 2 else 0):
        parts.append(line)
        quotes += line.count('"')
        if quotes % 2 == 0:
            break
    return "".join(parts)


def _parse(text: str, layout: _Layout, wanted: list[str], piece: int) -> pa.Table:
    ragged, skipped = [], []

    def on_ragged(row: arrow_csv.InvalidRow) -> str:
        if not row.text.strip(f" \t`{_END_OF_FILE}{layout.separator}"):
            skipped.append(row.text)
            return "skip"
        ragged.append(row)
        return "error"

    # The parser would let an open quote swallow all later rows, and then this last line too.
    last_line = _END_OF_FILE + layout.separator * len(layout.header.names)
    data = f"{_evened(text, layout.separator)}\n{last_line}".encode()
    try:
        block = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                column_names=layout.header.names, use_threads=False, block_size=piece
            ),
            arrow_csv.ParseOptions(
                delimiter=layout.separator, newlines_in_values=True, invalid_row_handler=on_ragged
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(wanted, pa.string()),
                include_columns=wanted,
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid as error:
        if not ragged and piece <= len(data):  # A row is longer than a piece.
            return _parse(text, layout, wanted, len(data) + 1)
        if not ragged:
            raise
        raise InputError(
            f"a row has {counted(ragged[0].actual_columns, 'value')} where the others have "
            f"{ragged[0].expected_columns}: {quoted(ragged[0].text, 80)}"
        ) from error
    if last_line not in skipped:
        start = str(block.column(-1)[-1]).partition("\n")[0]
        raise InputError(f"a quote is opened and never closed, near {quoted(start)}")
    return block


def _mere_numbers(cells: raw.Cells, decimal_comma: bool) -> raw.Cells | None:
    """The cells as float64, or None if their spelling may matter."""
    if (numbers := plain_numbers(cells, "," if decimal_comma else ".")) is None:
        return None
    sizes = np.abs(numbers.to_numpy())
    # float64 would merge long identifiers that differ in their last digits, and 007 with 7.
    too_long = (sizes >= 2.0**53) & (sizes < np.inf)
    padded = pc.starts_with(cells, "0").fill_null(False).to_numpy() & (sizes >= 1)
    return None if (too_long | padded).any() else numbers
