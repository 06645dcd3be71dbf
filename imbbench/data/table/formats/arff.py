"""Reads ARFF as Weka does, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from imbbench.data.table import raw
from imbbench.data.table.names import counted, positional_names, quoted
from imbbench.errors import InputError

_FLAGS = re.IGNORECASE | re.MULTILINE
_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_HEADER = re.compile(r"^[ \t]*@(relation|attribute)\s", _FLAGS)
_DATA = re.compile(r"^[ \t]*@data\b.*$", _FLAGS)
_ATTRIBUTE = re.compile(
    rf"^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)[ \t]*(\{{(?:{_QUOTED}|[^}}@])*+\}}|.*)", _FLAGS
)
_OUTPUT = re.compile(rf"^[ \t]*@outputs?[ \t]+({_QUOTED}|[^\s,%]+)[ \t\r]*(?:%.*)?$", _FLAGS)
# A value, a brace or a comment. KEEL's bare values may hold spaces; in Weka's, spaces separate.
_WORD = r"[^\s,%{}]+"
_BETWEEN_COMMAS = re.compile(rf"""{_QUOTED}|%.*|[{{}}]|{_WORD}(?: +(?!['"]){_WORD})*""")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|%.*|[{{}}]|{_WORD}")
_COMMENT_LINE = re.compile(r"^[ \t]*%.*$", _FLAGS)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_MISSING = ("", "?", "<null>")
_DATE_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "dd": "%d"},
    **{"HH": "%H", "mm": "%M", "ss": "%S", "SSS": "%f", "'": ""},
}


@dataclass(frozen=True)
class Attribute:
    """A column as the header declares it."""

    name: str
    declaration: str

    @property
    def numeric(self) -> bool:
        return self.declaration.lower().startswith(("real", "integer", "numeric"))

    @property
    def nominal(self) -> bool:
        return self.declaration.startswith("{")

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving it out: 0, or the first level."""
        if self.nominal:
            return next(iter(_tokens(self.declaration[1:-1], _BETWEEN_COMMAS)), "?")
        return "0" if self.numeric else "?"


def is_arff(top: str) -> bool:
    return bool(_HEADER.search(top))


def declared_output(text: str) -> str | None:
    """The one attribute that KEEL's `@outputs` names."""
    found = _OUTPUT.search(text)
    return _value(found[1]) if found else None


def read_arff(text: str) -> pd.DataFrame:
    """Numeric attributes as float64, nominal ones as categories, dates as such, strings as text.

    Rows' weights are not read. Nor is `@inputs`, which several of KEEL's files have wrong.
    """
    marker = _DATA.search(text)
    declared = _ATTRIBUTE.findall(text, 0, marker.start() if marker else 0)
    attributes = [Attribute(_value(name) or name, kind.strip()) for name, kind in declared]
    if not marker or not attributes:
        raise InputError("an ARFF or KEEL file needs @attribute lines and then a @data line")
    if any(attribute.declaration.lower().startswith("relational") for attribute in attributes):
        raise InputError("relational attributes are not read; save one row for each instance")
    body = text[marker.end() :]
    raw.check_shape(body.count("\n") - 1, len(attributes))
    if (cells := _split_at_commas(body, len(attributes))) is None:
        first_line = text.count("\n", 0, marker.end()) + 1
        rows = _rows(body.split("\n"), attributes, first_line)
        cells = [pa.array(column, pa.string()) for column in zip(*rows, strict=True)]
    if not cells or not len(cells[0]):
        raise InputError("no rows follow the @data line")
    frame = pd.DataFrame(dict(enumerate(map(_column, cells, attributes, strict=True))))
    frame.columns = pd.Index([attribute.name for attribute in attributes])
    return frame


def _split_at_commas(body: str, width: int) -> list[pa.Array] | None:
    """The columns of a file that needs no more than that, as most do. It is much the quicker."""
    body = _COMMENT_LINE.sub("", body) if "%" in body else body
    if "%" in body or "{" in body:
        return None
    names = positional_names(width)
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(body.strip().encode()),
            arrow_csv.ReadOptions(column_names=names, use_threads=False),
            arrow_csv.ParseOptions(quote_char=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    columns = [pc.ascii_trim_whitespace(column.combine_chunks()) for column in table.columns]
    if "'" in body or '"' in body:
        whole = rf"""^({_QUOTED}|[^'"]*)$"""
        if not all(pc.all(pc.match_substring_regex(cells, whole)).as_py() for cells in columns):
            return None
    return columns


def _rows(lines: list[str], attributes: list[Attribute], first: int) -> Iterator[list[str]]:
    """Each row's values, still in their quotes. `first` is the first line's number."""
    width = len(attributes)
    omitted = [attribute.omitted for attribute in attributes]
    for number, line in enumerate(map(str.strip, lines), first):
        if not line or line.startswith("%"):
            continue
        try:
            yield _sparse(line, omitted) if line.startswith("{") else _dense(line, width)
        except ValueError as error:
            raise InputError(f"line {number:,} {error}: {quoted(line, 60)}") from error


def _dense(line: str, width: int) -> list[str]:
    counts = []
    for pattern in (_BETWEEN_COMMAS, _BETWEEN_SPACES):
        values = _tokens(line, pattern)
        if values[-3::2] == ["{", "}"]:
            del values[-3:]
        if len(values) == width:
            return values
        counts.append(len(values))
    found = counts[0] if "," in line else counts[1]
    raise ValueError(f"has {counted(found, 'value')} for {counted(width, 'attribute')}")


def _sparse(line: str, omitted: list[str]) -> list[str]:
    tokens = _tokens(line, _BETWEEN_SPACES)
    pairs = tokens[1 : tokens.index("}")] if "}" in tokens else [""]
    if len(pairs) % 2 or not all(at.isdecimal() and int(at) < len(omitted) for at in pairs[::2]):
        raise ValueError(f"is no sparse row of {counted(len(omitted), 'attribute')}")
    values = omitted.copy()
    for at, value in zip(pairs[::2], pairs[1::2], strict=True):
        values[int(at)] = value
    return values


def _tokens(line: str, pattern: re.Pattern[str]) -> list[str]:
    return [token for token in pattern.findall(line) if token[0] != "%"]


def _value(token: str) -> str | None:
    """Without quotes and escapes; None if it is missing."""
    token = token.strip()
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        text = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
        return text.strip() or None
    return None if token in _MISSING else token


def _column(cells: pa.Array, attribute: Attribute) -> Any:
    if attribute.numeric:
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.float64()).to_numpy()
    encoded = cells.dictionary_encode()
    codes, spellings = encoded.indices.to_numpy(), encoded.dictionary.to_pylist()
    values = list(map(_value, spellings))
    if attribute.numeric:
        try:
            return np.array([None if v == "?" else v for v in values], dtype=np.float64)[codes]
        except ValueError as error:
            raise InputError(f"attribute {attribute.name!r} is numeric, but {error}") from error
    if attribute.nominal:
        return pd.Categorical(values)[codes]
    if attribute.declaration.lower().startswith("date"):
        stated = _value("".join(_tokens(attribute.declaration[4:], _BETWEEN_COMMAS)[:1])) or ""
        layout = re.sub("|".join(_DATE_FIELDS), lambda found: _DATE_FIELDS[found[0]], stated)
        with suppress(ValueError):
            return pd.to_datetime(values, format=layout or "ISO8601")[codes]
    return np.array(values, dtype=object)[codes]
