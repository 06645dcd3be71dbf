"""Text columns as codes into their distinct spellings, on which all further work is done."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.table.raw import Cells

# Missing in any column.
BLANKS = (
    *("", "?", "nan", "nat", "<null>", "<na>", "\\n"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
)
# Missing among numbers, dates and labels. Among categories, NA may be North America.
MISSING = (*BLANKS, "na", "n/a", "null")
_SPACES = r"[\x00-\x20\x7f\x{200b}\x{feff}]+"


@dataclass(frozen=True, eq=False)
class Text:
    """`codes` index `spellings`, with -1 where a cell is missing."""

    codes: np.ndarray
    spellings: pa.Array

    @cached_property
    def counts(self) -> np.ndarray:
        """How many cells have each spelling."""
        return np.bincount(self.codes + 1, minlength=len(self.spellings) + 1)[1:]

    def spread(self, values: np.ndarray, missing: float) -> np.ndarray:
        """A value for each cell, from a value for each spelling."""
        return np.append(values, missing)[self.codes]

    def matching(self, pattern: str) -> np.ndarray:
        """Which spellings match a regular expression, in any case."""
        found = pc.match_substring_regex(self.spellings, pattern, ignore_case=True)
        return found.to_numpy(zero_copy_only=False)

    def tally(self, chosen: np.ndarray) -> Counter[str]:
        """How many cells have each of the chosen spellings."""
        if not chosen.any():
            return Counter()
        spellings = self.spellings.filter(chosen).to_pylist()
        return Counter(dict(zip(spellings, self.counts[chosen].tolist(), strict=True)))


def read_text(cells: Cells, missing: Sequence[str] = MISSING) -> Text:
    """Cells of any plain type as text, with Unicode forms and spaces made uniform."""
    encoded = as_typed(cells).combine_chunks().dictionary_encode()
    spellings = encoded.dictionary
    has_gaps = pc.any(pc.match_substring(spellings, "  ")).as_py()
    if not pc.all(pc.ascii_is_printable(spellings)).as_py() or has_gaps:
        spellings = pc.utf8_normalize(spellings, "NFKC")
        spellings = pc.replace_substring_regex(spellings, _SPACES, " ")
    spellings = pc.utf8_trim_whitespace(spellings)
    absent = pc.is_in(pc.utf8_lower(spellings), pa.array(missing, spellings.type))
    raw = Text(encoded.indices.fill_null(-1).to_numpy().astype(np.int64), spellings)
    if spellings.equals(encoded.dictionary) and not pc.any(absent).as_py():
        return raw
    distinct = pc.if_else(absent, None, spellings).dictionary_encode()
    return Text(raw.spread(distinct.indices.fill_null(-1).to_numpy(), -1), distinct.dictionary)


def as_typed(cells: Cells) -> Cells:
    """Cells as strings. A whole number has neither a point nor an exponent."""
    if not pa.types.is_floating(cells.type):
        return cells.cast(pa.large_string())
    codes, distinct = pd.factorize(cells.to_numpy() + np.float32(0))
    whole = (distinct == np.round(distinct)) & (np.abs(distinct) < 2.0**63)
    integers = pa.array(np.where(whole, distinct, 0).astype(np.int64)).cast(pa.large_string())
    spellings = pc.if_else(whole, integers, pa.array(distinct).cast(pa.large_string()))
    return pa.chunked_array([spellings.take(pa.array(codes, mask=codes < 0))])


def sorted_levels(text: Text, merge: bool) -> Text:
    """The spellings in order. Merged, those with one `level_key` become their commonest."""
    keys = level_key(text.spellings) if merge else text.spellings
    levels = pc.rank(keys, tiebreaker="dense").to_numpy().astype(np.int64) - 1
    by_count = np.argsort(-text.counts, kind="stable")
    commonest = by_count[np.unique(levels[by_count], return_index=True)[1]]
    return Text(text.spread(levels, -1), text.spellings.take(commonest))


def level_key(spellings: pa.Array) -> pa.Array:
    """What "Yes", "yes" and "yes." have in common, as do "1", "+1" and "1.0"."""
    pattern = r"^\+?(-?\d+)(?:\.0+)?$|(.)\.$"
    return pc.replace_substring_regex(pc.utf8_lower(spellings), pattern, r"\1\2")
