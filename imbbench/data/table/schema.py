"""How a table's cells become features and labels: learnt once, and applied to any later file."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from imbbench.data.dataset import Dataset
from imbbench.data.table.assemble import assemble, read_features
from imbbench.data.table.columns import Levels, Numbers
from imbbench.data.table.formats.files import read_blocks, read_whole, reading, table_name
from imbbench.data.table.labels import Labels
from imbbench.data.table.names import find_column, letters, listed, positional_names
from imbbench.data.table.raw import Hints, RawTable, Source, is_plain
from imbbench.data.table.rows import data_rows, keep_labelled, keep_rows
from imbbench.data.table.text import as_typed
from imbbench.errors import InputError, first_line

_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Chunk:
    """Consecutive rows of a file, indexed by their numbers in it.

    Attributes:
        X: The features. A level that the schema lacks is a category after the known ones.
        ids: The columns that were asked for, as they were typed.
        unseen: For each column with such levels, how many cells have each.
        unreadable: For each numeric column, the cells that hold no number and so are NaN.
    """

    X: pd.DataFrame
    ids: pd.DataFrame
    unseen: dict[str, Counter[str]]
    unreadable: dict[str, Counter[str]]


@dataclass(frozen=True)
class TableSchema:
    """What `load_table` learnt of a table, with which later files give the same features.

    Those may have any format, fewer rows, more columns or another order of them.

    Attributes:
        columns: All the first table's column names, in its order.
        group, time, amount, baseline: The columns that the options named.
        time_layout: The `strptime` format of `time`, if it needed one.
        keys: Columns that are no features but may tie rows together.
        clocks: Columns of dates that are no features.

    >>> from imbbench.data.table import load_table
    >>> first = pd.DataFrame({"fee": ["1.5 EUR", "2 EUR"] * 3, "label": list("aabbbb")})
    >>> schema = TableSchema.from_json(load_table(first).schema)
    >>> next(schema.chunks(pd.DataFrame({"fee": ["7 EUR"]}))).X
       fee
    0  7.0
    """

    columns: tuple[str, ...]
    features: tuple[Numbers | Levels, ...]
    labels: Labels
    group: str | None = None
    time: str | None = None
    amount: str | None = None
    baseline: str | None = None
    time_layout: str = ""
    keys: tuple[str, ...] = ()
    clocks: tuple[str, ...] = ()
    allow_synthetic: bool = False

    def to_json(self) -> str:
        return json.dumps({"format": _FORMAT, **asdict(self)}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            stored = json.loads(text, object_hook=_with_tuples)
            if (version := stored.pop("format")) != _FORMAT:
                raise ValueError(f"its format is {version}, and this imbbench reads {_FORMAT}")
            features = tuple(
                Levels(**column) if "levels" in column else Numbers(**column)
                for column in stored.pop("features")
            )
            return cls(features=features, labels=Labels(**stored.pop("labels")), **stored)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(f"cannot read the table's schema: {first_line(error)}") from error

    def dataset(self, source: Source, name: str | None = None) -> Dataset:
        """The labelled rows of a file or DataFrame. Only the features and the label must exist."""
        with reading(source):
            table = read_whole(source, self._hints())
            table = self._aligned(table, [*self._names(), self.labels.column])
            time = self.time if self.time in table.columns else None
            rows = keep_labelled(table, self.labels.column, time, self.time_layout)
            return assemble(self, table, rows, name or table_name(source))

    def chunks(self, source: Source, ids: Sequence[str] = ()) -> Iterator[Chunk]:
        """Every data row in order, with or without a label. CSV and Parquet are streamed."""
        start = 0
        with reading(source):
            for block, following in pairwise(chain(read_blocks(source, self._hints()), [None])):
                assert block is not None
                is_data, _ = data_rows(block, ends=following is None)
                if following is None and not block.typed:
                    is_data[_filled_rows(block) :] = False
                index = pd.Index(start + keep_rows(block, is_data))
                start += len(is_data)
                if len(index):
                    yield self._chunk(self._aligned(block, self._names()), ids, index)

    def _chunk(self, block: RawTable, ids: Sequence[str], index: pd.Index) -> Chunk:
        typed = {}
        for wanted in [ids] if isinstance(ids, str) else ids:
            name = find_column(wanted, block.columns, "--id")
            typed[name] = as_typed(block.columns[name]).fill_null("").to_pandas().array
        X, unseen, unreadable = read_features(self.features, block)
        return Chunk(X.set_axis(index), pd.DataFrame(typed, index=index), unseen, unreadable)

    def _names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def _hints(self) -> Hints:
        spelt = [
            feature.name
            for feature in self.features
            if isinstance(feature, Levels) or feature.marks.strip(feature.decimal)
        ]
        return Hints(
            named=list(self.columns) != positional_names(len(self.columns)),
            known=tuple(self._names()),
            textual=(*spelt, *filter(None, [self.time])),
        )

    def _aligned(self, table: RawTable, needed: list[str]) -> RawTable:
        """With the columns under the names that the first table gave them."""
        columns = dict(table.columns) if self._hints().named else self._by_position(table)
        rows = len(table)
        table.columns.clear()
        alike = defaultdict(list)
        for name in columns.keys() - set(self.columns):
            alike[letters(name)].append(name)
        for name in self.columns:
            if name in columns:
                continue
            if table.sparse and name.isdecimal():
                columns[name] = pa.chunked_array([np.zeros(rows)])
            elif len(alike[letters(name)]) == 1:
                columns[name] = columns.pop(alike[letters(name)].pop())
        if absent := [repr(name) for name in needed if name not in columns]:
            raise InputError(f"no column {listed(absent, 10)}, which the first table had")
        for name in needed:
            if not is_plain(columns[name]):
                raise InputError(f"column {name!r} holds lists, records or bytes")
        return replace(table, columns=columns)

    def _by_position(self, table: RawTable) -> dict[str, Any]:
        """Where columns have no names, a file with one fewer lacks the label."""
        given = list(table.columns)
        names = list(self.columns)
        if len(given) == len(names) - 1:
            names.remove(self.labels.column)
        counts = (positional_names(len(names)), ["0", *positional_names(len(names) - 1)])
        return dict(zip(names if given in counts else given, table.columns.values(), strict=True))


def _filled_rows(table: RawTable) -> int:
    """How many rows come before the bare separators that spreadsheets leave below a table."""
    filled = np.any([cells.is_valid().to_numpy() for cells in table.columns.values()], axis=0)
    return len(np.trim_zeros(filled, "b"))


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(item) if isinstance(item, list) else item for key, item in fields.items()}
