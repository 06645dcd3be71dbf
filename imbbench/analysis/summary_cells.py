"""Finds the rows and columns of a score table that sum the others up, such as "Average"."""

import re

import numpy as np
import pandas as pd

_SUMMARY_WORD = (
    r"(avg|ave|aver|average[sd]?|means?|median|total|overall|sum|std|stdev|dev|sd|deviation|standard"
    r"|friedman|holm|finner|shaffer|rank(s|ing)?|wins?|ties?|draws?|loss(es)?|w/[td]/l|p.?value)"
)
# Such a word, and then only more of them, a few small words, or anything in brackets.
_SUMMARY = re.compile(
    rf"\W*{_SUMMARY_WORD}(\W+({_SUMMARY_WORD}|p|of|over|by|all|family|scores?|data ?sets))*"
    r"\W*(\(.*\))?"
)
_SPREAD = re.compile(r"(?P<method>.+?)[ _.-]\(?(sd|std|stdev|mark)\)?", re.IGNORECASE)
# How unlikely it must be that real scores equal the others' means by chance.
_CHANCE = 1e-3


def summary_rows(table: pd.DataFrame) -> list[str]:
    """Rows named as summaries are, and a first or last one that holds the others' means."""
    names = table.index
    named = np.array([bool(_SUMMARY.fullmatch(n.lower().replace("_", " "))) for n in names], bool)
    rest = _numbers(table)[~named]
    return [*names[named], *(names[~named][at] for at in (0, -1) if _is_mean(rest, at))]


def summary_columns(table: pd.DataFrame) -> list[str]:
    """Columns such as "smote sd" beside "smote", and a last one that holds the others' means.

    A column's name alone is no evidence, since "mean" and "median" are also methods.
    """
    spreads = [name for name in table if (m := _SPREAD.fullmatch(name)) and m["method"] in table]
    rest = table.drop(columns=spreads)
    return [*spreads, rest.columns[-1]] if _is_mean(_numbers(rest).T, -1) else spreads


def _numbers(table: pd.DataFrame) -> np.ndarray:
    cells = pd.to_numeric(table.to_numpy().ravel(), errors="coerce").astype(float)
    return np.where(np.isfinite(cells), cells, np.nan).reshape(table.shape)


def _is_mean(values: np.ndarray, at: int) -> bool:
    """Whether this row equals the means of the others to its last digit, and not by chance."""
    if len(values) < 3 or np.isnan(values[at]).any():
        return False
    row, others = values[at], pd.DataFrame(np.delete(values, at, axis=0))
    last_digit = 10.0 ** -next((n for n in range(9) if (abs(row - row.round(n)) < 1e-12).all()), 9)
    if not (abs(row - others.mean().to_numpy()) <= last_digit).all():
        return False
    return bool((last_digit / np.fmax(others.std().to_numpy(), last_digit)).prod() < _CHANCE)
