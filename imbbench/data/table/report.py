"""Describes the features that were kept, and points out the suspicious ones."""

import numpy as np
import pandas as pd

from imbbench.data.table.names import listed, words
from imbbench.data.table.screen import whole_numbers

_MOST_CODES = 12
_CODE_WORDS = {"code", "zip", "zipcode", "postcode", "postal", "type", "category", "region"}


def describe_columns(X: pd.DataFrame) -> list[str]:
    numeric, categorical, gaps = [], [], {}
    for name, column in X.items():
        if column.dtype == np.float64:
            numeric.append(name)
        else:
            categorical.append(f"{name} ({len(column.cat.categories):,} levels)")
        if missing := column.isna().sum():
            gaps[name] = missing
    lines = [
        f"{kind} ({len(names):,}): {listed(names)}"
        for kind, names in (("numeric columns", numeric), ("categorical columns", categorical))
        if names
    ]
    where = listed([f"{name} ({count:,})" for name, count in gaps.items()], 20)
    return [*lines, f"missing cells: {f'{sum(gaps.values()):,}, in {where}' if gaps else 'none'}"]


def suspicions(X: pd.DataFrame, y: np.ndarray) -> list[str]:
    leaks, codes = [], []
    positive = y == 1
    for name, column in X.items():
        if column.dtype != np.float64:
            leak = _levels_decide(column.cat.codes.to_numpy(), positive)
        else:
            values = column.to_numpy()
            leak = _threshold_decides(values, positive)
            if _looks_like_codes(name, values):
                codes.append(name)
                leak = leak or _levels_decide(pd.factorize(values)[0], positive)
        if leak:
            leaks.append(name)
    lines = []
    if leaks:
        lines.append(
            f"check: {'each of ' * (len(leaks) > 1)}{listed(leaks, 20)} alone predicts the label "
            "perfectly; leave out with --drop what is known only once the label is"
        )
    if codes:
        lines.append(
            f"check: whole numbers that may be category codes in {listed(codes, 20)}; "
            "name those without an order with --categorical"
        )
    if 2 * y.sum() == len(y):
        lines.append(
            "check: the classes are exactly balanced; if rows were synthesised to make them so, "
            "every score is too high, so use the table from before that"
        )
    return lines


def _looks_like_codes(name: str, values: np.ndarray) -> bool:
    distinct = whole_numbers(values)
    if distinct is None or np.isin(distinct, (0, 1)).all():
        return False
    few = len(distinct) <= min(_MOST_CODES, len(values) / 5)
    return few or bool(_CODE_WORDS & set(words(name)))


def _threshold_decides(values: np.ndarray, positive: np.ndarray) -> bool:
    """One cut, with missing cells on either side of it, parts the classes."""
    ones, zeros = values[positive], values[~positive]
    ones_missing, zeros_missing = np.isnan(ones), np.isnan(zeros)
    if ones_missing.any() and zeros_missing.any():
        return False
    if ones_missing.all() or zeros_missing.all():
        return True
    return bool(np.nanmin(ones) > np.nanmax(zeros) or np.nanmax(ones) < np.nanmin(zeros))


def _levels_decide(codes: np.ndarray, positive: np.ndarray) -> bool:
    """No level, nor being missing, occurs in both classes; and not just by being rare."""
    ones, zeros = np.unique(codes[positive]), pd.unique(codes[~positive])
    return len(ones) <= positive.sum() / 2 and not np.isin(ones, zeros).any()
