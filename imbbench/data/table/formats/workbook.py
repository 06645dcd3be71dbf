"""Reads the largest visible sheet of an Excel or OpenDocument workbook."""

from itertools import chain
from pathlib import Path
from warnings import catch_warnings

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from imbbench.data.table import raw
from imbbench.data.table.header import HEAD_ROWS, find_header
from imbbench.data.table.names import quoted
from imbbench.data.table.numbers import writes_decimal_commas
from imbbench.errors import InputError


def read_workbook(path: Path, hints: raw.Hints) -> raw.RawTable:
    raw.check_bytes(path.stat().st_size, raw.MAX_WORKBOOK_BYTES, "a workbook")
    try:
        # calamine warns of a coming change to merged cells, which are not read here.
        with path.open("rb") as file, catch_warnings(action="ignore", category=DeprecationWarning):
            workbook = CalamineWorkbook.from_filelike(file)
            shown = (s for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
            titles = [sheet.name for sheet in shown] or workbook.sheet_names
            sheets = map(workbook.get_sheet_by_name, titles)
            sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
            raw.check_shape(sheet.height, sheet.width)
            rows = [row for row in sheet.to_python() if any(cell != "" for cell in row)]
    except CalamineError as error:
        raise InputError(f"not a readable workbook ({error})") from error
    head = [[_spelt(cell) for cell in row] for row in rows[:HEAD_ROWS]]
    header = find_header(head, sheet.width, hints)
    del rows[: header.first_data_row]
    if not rows:
        raise InputError("the sheet has column names but no rows")
    columns = dict(zip(header.names, map(_column, zip(*rows, strict=True)), strict=True))
    texts = (cell for cell in chain.from_iterable(rows[:HEAD_ROWS]) if isinstance(cell, str))
    chosen = f"read the largest of {len(titles)} sheets, {quoted(sheet.name)}"
    notes = (chosen, *header.notes) if len(titles) > 1 else header.notes
    return raw.RawTable(columns, writes_decimal_commas(texts), notes)


def _column(cells: tuple[object, ...]) -> raw.Cells:
    if all(type(cell) in (float, int) or cell == "" for cell in cells):
        return pa.chunked_array([[None if cell == "" else cell for cell in cells]], pa.float64())
    return pa.chunked_array([[_spelt(cell) for cell in cells]], pa.string())


def _spelt(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
