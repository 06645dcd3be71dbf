"""A score table from anywhere: a data set a row and a method a column."""

from collections import Counter

import numpy as np
import pandas as pd

from imbbench.analysis.scores import Scores
from imbbench.analysis.summary_cells import summary_columns, summary_rows
from imbbench.analysis.words import listed
from imbbench.errors import InputError

FAMILY = "family"
_MISSING = {"", "-", "–", "—", "?", "na", "n/a", "nan", "none", "null"}


def plain_scores(table: pd.DataFrame, metric: str, lower_is_better: bool) -> Scores:
    """The table's scores. A column named `family` groups its data sets."""
    notes = [f"{note[:1].upper()}{note[1:].rstrip('.')}." for note in table.attrs.get("notes", ())]
    table = table.rename(columns=str)
    _refuse_repeats(list(table.columns), "column", "each method needs its own name")
    names = table.index
    first = next((name for name in table if name != FAMILY), None)
    if isinstance(names, pd.RangeIndex) and first is not None and _holds_names(table[first]):
        names = pd.Index(table.pop(first))
        if pd.to_numeric(names, errors="coerce").notna().all():
            notes.append(f"The first column, {names.name!r}, was read as the data sets' names.")
    table.index = pd.Index([str(name).strip() for name in names], dtype=object)
    _refuse_repeats(list(table.index), "data set", "give each one row, with its folds averaged")
    families = table.pop(FAMILY) if FAMILY in table else None
    if rows := summary_rows(table):
        notes.append(f"Left out, as summing up the data sets: {listed(rows)}.")
        table, families = table.drop(index=rows), None if families is None else families.drop(rows)
    if columns := summary_columns(table):
        notes.append(f"Left out, as describing other columns: {listed(columns)}.")
        table = table.drop(columns=columns)
    datasets = list(table.index)
    if not datasets or table.shape[1] < 2:
        raise InputError(
            "a score table needs a header, a row a data set, and a column for each of two or more "
            f"methods; found {len(datasets)} x {table.shape[1]} scores"
        )
    groups = datasets if families is None else families.fillna("").astype(str).str.strip()
    return Scores(
        metric=metric,
        lower_is_better=lower_is_better,
        datasets=tuple(datasets),
        families=tuple(group or name for group, name in zip(groups, datasets, strict=True)),
        methods=tuple(table.columns),
        means=np.column_stack([_numbers(table[method], datasets) for method in table]),
        noun="method",
        notes=tuple(notes),
    )


def _is_missing(column: pd.Series) -> pd.Series:
    return column.isna() | column.astype(str).str.strip().str.lower().isin(_MISSING)


def _holds_names(column: pd.Series) -> bool:
    """Text or whole numbers can name data sets; fractions are a method's scores."""
    if pd.api.types.is_float_dtype(column):
        return False
    cells = column[~_is_missing(column)].astype(str).str.strip()
    return bool((pd.to_numeric(cells, errors="coerce").isna() | cells.str.isdigit()).all())


def _numbers(column: pd.Series, datasets: list[str]) -> np.ndarray:
    values = pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    for row in np.flatnonzero(~np.isfinite(values) & ~_is_missing(column).to_numpy()):
        raise InputError(
            f"{str(column.iloc[row])!r} in column {column.name!r}, data set {datasets[row]!r}, "
            "is not a finite number"
        )
    return values


def _refuse_repeats(names: list[str], what: str, advice: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"the table has the {what} {name!r} {count} times; {advice}")
