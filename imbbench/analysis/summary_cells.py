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
    named = [name for name in table.index if _SUMMARY.fullmatch(name.lower().replace("_", " "))]
    rest = table.drop(index=named)
    return named + [name for name in {*rest.index[:1], *rest.index[-1:]} if _is_mean(rest, name)]


def summary_columns(table: pd.DataFrame) -> list[str]:
    """Columns such as "smote sd" beside "smote", and a last one that holds the others' means.

    A column's name alone is no evidence, since "mean" and "median" are also methods.
    """
    spreads = [name for name in table if (m := _SPREAD.fullmatch(name)) and m["method"] in table]
    rest = table.drop(columns=spreads).T
    return spreads + [name for name in rest.index[-1:] if _is_mean(rest, name)]


def _is_mean(table: pd.DataFrame, name: str) -> bool:
    values = table.apply(pd.to_numeric, errors="coerce").astype(float)
    values = values.where(np.isfinite(values))
    row, others = values.loc[name].to_numpy(), values.drop(index=name)
    if len(others) < 2 or not np.isfinite(row).all():
        return False
    decimals = next((n for n in range(9) if np.allclose(row, row.round(n), 0, 1e-12)), 9)
    last_digit = 10.0**-decimals
    with np.errstate(divide="ignore"):
        chance = np.minimum(last_digit / others.std().to_numpy(), 1).prod()
    return bool(chance < _CHANCE and (abs(row - others.mean()) <= last_digit).all())
