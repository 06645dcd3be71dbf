"""Text columns as codes into their distinct spellings, on which all further work is done."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbbench.data.table.raw import Cells

# Missing in any column. "none" and "unknown" are not here: they can be a level or a label.
MISSING = (
    *("", "?", "na", "n/a", "nan", "nat", "null", "<null>", "<na>", "\\n"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
)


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

    def categorical(self) -> pd.Categorical:
        return pd.Categorical.from_codes(self.codes, self.spellings.to_pylist())


def read_text(cells: Cells) -> Text:
    """Cells of any plain type as text, with Unicode forms and spaces made uniform."""
    if pa.types.is_floating(cells.type):
        return _spelt_numbers(cells.to_numpy())
    encoded = cells.cast(pa.large_string()).combine_chunks().dictionary_encode()
    spellings = pc.utf8_normalize(encoded.dictionary, "NFKC")
    spellings = pc.replace_substring_regex(spellings, r"[\x00-\x20\x7f\x{200b}\x{feff}]+", " ")
    spellings = pc.utf8_trim_whitespace(spellings)
    missing = pc.is_in(pc.utf8_lower(spellings), pa.array(MISSING, spellings.type))
    raw = Text(encoded.indices.fill_null(-1).to_numpy(), spellings)
    distinct = pc.if_else(missing, None, spellings).dictionary_encode()
    return Text(raw.spread(distinct.indices.fill_null(-1).to_numpy(), -1), distinct.dictionary)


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


def _spelt_numbers(values: np.ndarray) -> Text:
    codes, distinct = pd.factorize(np.where(np.isfinite(values), values + 0.0, np.nan))
    whole = np.all(distinct == np.round(distinct)) and np.all(np.abs(distinct) < 2.0**63)
    spellings = pa.array(distinct.astype(np.int64) if whole else distinct)
    return Text(codes, spellings.cast(pa.large_string()))
