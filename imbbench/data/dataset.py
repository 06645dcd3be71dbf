"""A labelled table, and the folds that it is cut into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

Copies = Literal["auto", "together", "free"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A classification table, before any imputation, coding or scaling.

    Attributes:
        X: Columns with unique text names, each float64 (NaN where missing) or categorical.
        y: 1 for the positive class, otherwise 0. With `classes`, each row's place among them.
        positive: The positive label as the source spells it.
        rows: Each row's number in the source, from 0, where some were left out.
        groups: An integer a row; rows that share one share a fold.
        time: A number a row; folds then go forward in this order.
        amount: The column of `X` that holds the cost of missing each positive.
        copies: Whether identical rows share a fold.
        report: What the reader understood and left out, as lines for the user.
        classes: The labels as the source spells them, where there are more than two.
        dated: Whether `time` holds dates, as seconds since 1970, rather than plain numbers.
        keys: Columns that are no features but may tie rows together, such as a customer's
            number, as an integer a row; -1 where it is missing.
        clocks: Columns of dates that are no features, as seconds since 1970; NaN where missing.
        baseline: The scores that a model already in use gave the rows.
        schema: For a user's table, its `TableSchema` as JSON.
    """

    name: str
    X: pd.DataFrame
    y: np.ndarray
    positive: str = "1"
    rows: np.ndarray | None = None
    groups: np.ndarray | None = None
    time: np.ndarray | None = None
    amount: str | None = None
    copies: Copies = "auto"
    report: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    dated: bool = False
    keys: Mapping[str, np.ndarray] = field(default_factory=dict)
    clocks: Mapping[str, np.ndarray] = field(default_factory=dict)
    baseline: np.ndarray | None = None
    schema: str = ""

    @property
    def n_classes(self) -> int:
        return len(self.classes) or 2


@dataclass(frozen=True, eq=False)
class Fold:
    """Ascending positions in a data set's `X`, and the seed of everything fitted on them."""

    repeat: int
    index: int
    seed: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class Split:
    """A data set's folds.

    Attributes:
        method: How they were made, such as "stratified 5-fold, copies together".
        copies: How many rows repeat an earlier row's features.
        messages: Departures from what was asked, such as fewer folds, as lines for the user.
        forward: Whether each fold tests rows later than all that it trains on.
        gap: The least time between a fold's training and test rows, in the units of `time`.
    """

    folds: tuple[Fold, ...]
    method: str
    copies: int
    messages: tuple[str, ...] = ()
    forward: bool = False
    gap: float = 0.0
