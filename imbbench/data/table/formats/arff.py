"""Reads ARFF, and KEEL's dialect of it."""

import re
from dataclasses import dataclass
from io import StringIO

import numpy as np
import pandas as pd

from imbbench.errors import InputError

_DATA = re.compile(r"^[ \t]*@data\b.*$", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))[ \t]*(.*)$""",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT = re.compile(r"^[ \t]*%.*$", re.MULTILINE)
_OPENING_QUOTE = re.compile(r"""(?:^|,)[ \t]*(['"])""", re.MULTILINE)
_MISSING = ("", "?", "<null>")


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


def read_arff(text: str) -> pd.DataFrame:
    """Numeric attributes as float64, nominal ones as categories, strings and dates as text.

    `@inputs` and `@outputs` are not read: several of KEEL's files have them wrong.
    """
    marker = _DATA.search(text)
    attributes = [
        Attribute(single or double or bare, declaration.strip())
        for single, double, bare, declaration in _ATTRIBUTE.findall(
            text, 0, marker.start() if marker else 0
        )
    ]
    if not marker or not attributes:
        raise InputError("an ARFF or KEEL file needs @attribute lines and then a @data line")
    cells = _cells(text[marker.end() :], len(attributes))
    columns = [_column(cells[:, at], attribute) for at, attribute in enumerate(attributes)]
    frame = pd.DataFrame(dict(enumerate(columns)))
    return frame.set_axis([attribute.name for attribute in attributes], axis=1)


def _cells(body: str, width: int) -> np.ndarray:
    if "%" in body:
        body = _COMMENT.sub("", body)
    body = body.strip()
    if not body:
        raise InputError("no rows follow the @data line")
    if body.startswith("{"):
        raise InputError("sparse ARFF rows are not read; save the table dense, or as CSV")
    opening = _OPENING_QUOTE.search(body) if "'" in body or '"' in body else None
    try:
        cells = pd.read_csv(
            StringIO(body),
            header=None,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            quotechar=opening[1] if opening else "'",
            escapechar="\\",
        ).to_numpy()
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise InputError(f"the rows after @data are malformed: {cause}") from error
    if cells.shape[1] != width:
        raise InputError(f"{width} attributes are declared, but rows have {cells.shape[1]} values")
    return cells


def _column(cells: np.ndarray, attribute: Attribute) -> np.ndarray | pd.Categorical:
    codes, spellings = pd.factorize(cells)
    values = [None if (text := cell.strip()) in _MISSING else text for cell in spellings]
    if attribute.numeric:
        try:
            return np.array(values, dtype=np.float64)[codes]
        except ValueError as error:
            raise InputError(f"attribute {attribute.name!r} is numeric, but {error}") from error
    if attribute.nominal:
        return pd.Categorical(values)[codes]
    return np.array(values, dtype=object)[codes]
