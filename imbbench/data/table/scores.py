"""Reads a table of scores, with a data set a row and a method a column."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.table.columns import Numbers
from imbbench.data.table.formats.files import read_blocks, reading
from imbbench.data.table.names import listed, tidy
from imbbench.data.table.raw import Cells, Hints, is_plain
from imbbench.data.table.rows import data_rows, keep_rows
from imbbench.data.table.text import as_typed, read_text

# Papers put a deviation or a rank after a score: 0.81 ± 0.02, 0.81 (2).
_AFTER_SCORE = r"(\d%?)\s*((±|\+/?-|\\xb1|\$?\\pm).*|\([\d.,]+\))$"


def read_scores_table(path: Path | str) -> pd.DataFrame:
    """A file in any format that `load_table` reads, with the data sets' names first, as text.

    Scores are float64; a column with a cell that is no number keeps that cell as text.
    `attrs["notes"]` says what was skipped.
    """
    with reading(path):
        table, *rest = read_blocks(path, Hints())
        for name, cells in table.columns.items():
            later = (chunk for block in rest for chunk in block.columns[name].chunks)
            table.columns[name] = pa.chunked_array([*cells.chunks, *later])
        is_data, notes = data_rows(table)
        plain = {name: cells for name, cells in table.columns.items() if is_plain(cells)}
        filled = [read_text(cells, ("",)).codes >= 0 for cells in plain.values()]
        keep_rows(table, is_data & np.any(filled, axis=0))
        columns = {
            name: _scores(table.columns[name])
            for name, has_cells in zip(plain, filled, strict=True)
            if has_cells.any() or not name.startswith("unnamed")
        }
    # The names are in the first column, unless that holds scores and another holds text.
    texts = [name for name in columns if name != "family" and _is_text(columns[name])]
    first = next(iter(columns), "family")
    if first not in (*texts, "family") and not _is_fractional(columns[first]):
        texts.insert(0, first)
    for name in {*texts[:1], "family"} & columns.keys():
        if not _is_fractional(columns[name]):
            typed = as_typed(table.columns[name]).fill_null("").to_pylist()
            columns[name] = pd.Series(map(tidy, typed), dtype=str)
    if texts[1:]:
        notes.append(f"left out {listed(texts[1:])}: no scores")
    order = [*texts[:1], *(name for name in columns if name not in texts)]
    frame = pd.DataFrame({name: columns[name] for name in order})
    frame.columns = [_as_written(name, order) for name in frame]
    frame.attrs["notes"] = (*table.notes, *notes)
    return frame


def _scores(cells: Cells) -> pd.Series:
    typed = pc.utf8_trim_whitespace(as_typed(cells))
    bare = pc.replace_substring_regex(typed, _AFTER_SCORE, r"\1")
    # No score is in the thousands, so either mark is a decimal one.
    has_comma = bool(pc.any(pc.match_substring(bare, ",")).as_py())
    values, odd = Numbers("").read(bare, decimal_comma=has_comma)
    if not odd:
        return pd.Series(values)
    is_odd = np.isnan(values) & (read_text(cells).codes >= 0)
    return pd.Series(np.where(is_odd, np.array(typed.to_pylist(), object), values.astype(object)))


def _is_text(column: pd.Series) -> bool:
    """Whether most of its filled cells are no numbers."""
    return bool(column.dropna().map(lambda cell: isinstance(cell, str)).astype(float).mean() > 0.5)


def _is_fractional(column: pd.Series) -> bool:
    return not _is_text(column) and bool((pd.to_numeric(column, errors="coerce") % 1 > 0).any())


def _as_written(name: str, names: list[str]) -> str:
    """Without the "(2)" that made a repeated name unique."""
    stem = re.sub(r" \(2\)$", "", name)
    return stem if stem in names else name
