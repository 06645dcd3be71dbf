"""Cross-validation inside a method's `fit`, under the same rules as the outer folds."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils import check_consistent_length, check_random_state

from imbbench.data.context import FoldContext
from imbbench.data.copies import Columns, columns_of, copy_units, row_ids, stay_together
from imbbench.data.dataset import Copies
from imbbench.data.forward import Spans, forward_folds
from imbbench.data.partition import (
    TrainTest,
    by_size,
    is_chained,
    linked,
    most_folds,
    numbered,
    stratified_folds,
    train_test_pairs,
    units_per_class,
)
from imbbench.errors import Adaptation, InputError

_USUAL_SPLITS = 5


class TooFewRows(InputError):
    """The rows allow no fold with two classes on each side."""


@dataclass(frozen=True)
class InnerFolds:
    """A scikit-learn splitter: stratified folds that keep copies and groups together.

    A class that lies in one fold alone, as a single row must, is always trained on and never
    tested. Given `time`, the folds go forward, so the earliest rows are never tested either.

    Args:
        n_splits: How many folds, unless the rows allow only fewer. None leaves it to the method.
        seed: Seeds the shuffle. None leaves it to the method's `random_state`.
        copies: Whether identical rows share a fold; "auto" frees those that chance explains.

    >>> X, y = np.arange(6.0).reshape(-1, 1), [0, 1, 0, 1, 0, 1]
    >>> for train, test in InnerFolds(2).split(X, y, time=range(6)):
    ...     print(train, test)
    [0 1] [2 3]
    [0 1 2 3] [4 5]
    """

    n_splits: int | None = _USUAL_SPLITS
    seed: int | None = None
    copies: Copies = "auto"

    def __post_init__(self) -> None:
        if self.n_splits is not None and self.n_splits < 2:
            raise ValueError(f"cv must be at least 2 folds, not {self.n_splits}")

    def split(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        *,
        time: ArrayLike | None = None,
        context: FoldContext | None = None,
    ) -> Iterator[TrainTest]:
        """The (training, test) positions of each fold. `groups` and `time` override `context`."""
        pairs, asked = self._pairs(X, y, groups, time, context), self.get_n_splits()
        if len(pairs) < asked:
            forward = time is not None or (context is not None and context.time is not None)
            scarce = "periods with minority rows" if forward else "distinct minority rows"
            message = f"{len(pairs)} inner folds, not {asked}: too few {scarce}"
            warnings.warn(message, Adaptation, stacklevel=2)
        return iter(pairs)

    def get_n_splits(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        *,
        time: ArrayLike | None = None,
        context: FoldContext | None = None,
    ) -> int:
        """How many folds `split` gives for these rows, or without rows, how many are asked for."""
        if X is not None and y is not None:
            return len(self._pairs(X, y, groups, time, context))
        return _USUAL_SPLITS if self.n_splits is None else self.n_splits

    def _pairs(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None,
        time: ArrayLike | None,
        context: FoldContext | None,
    ) -> list[TrainTest]:
        context = context or FoldContext()
        context = replace(
            context,
            groups=context.groups if groups is None else np.asarray(groups),
            time=context.time if time is None else np.asarray(time, dtype=np.float64),
            copies=context.copies if self.copies == "auto" else self.copies,
        )
        check_consistent_length(X, y, context.groups, context.time)
        labels = by_size(np.unique(np.ravel(y), return_inverse=True)[1])
        real = np.ones(len(labels), dtype=bool) if context.synthetic is None else ~context.synthetic
        if not real.any() and (context.groups is not None or context.time is not None):
            message = "inner folds know no row's group or time, since a sampler changed every row"
            warnings.warn(message, Adaptation, stacklevel=3)
        folds, rng = self.get_n_splits(), np.random.default_rng(self.seed)
        if context.time is None:
            pairs = _stratified(X, labels, context, real, folds, rng)
        else:
            pairs = _forward(labels, context, np.flatnonzero(real), folds, rng)
        if not pairs:
            raise TooFewRows("too few distinct minority rows for inner folds")
        return pairs


def inner_splits(
    cv: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    context: FoldContext | None = None,
    random_state: Any = None,
    n_splits: int = _USUAL_SPLITS,
) -> list[TrainTest]:
    """The folds that a method's `cv` parameter stands for; none if the rows cannot be split.

    Args:
        cv: None, a number of folds, an `InnerFolds`, or any splitter that scikit-learn takes.
        context: The groups, times and category columns of these rows, where known.
        random_state: The method's own, used where `cv` has no seed.
        n_splits: The method's own default, used where `cv` names no number.
    """
    if cv is None or isinstance(cv, Integral):
        cv = InnerFolds(None if cv is None else int(cv))
    if not isinstance(cv, InnerFolds):
        return list(check_cv(cv, y, classifier=True).split(X, y))
    if cv.n_splits is None:
        cv = replace(cv, n_splits=n_splits)
    if cv.seed is None and isinstance(random_state, Integral):
        cv = replace(cv, seed=int(random_state))
    elif cv.seed is None:
        cv = replace(cv, seed=check_random_state(random_state).randint(2**31 - 1))
    try:
        return list(cv.split(X, y, context=context))
    except TooFewRows:
        return []


def _forward(
    y: np.ndarray, context: FoldContext, real: np.ndarray, folds: int, rng: np.random.Generator
) -> list[TrainTest]:
    """Folds of the real rows alone: a synthetic row may stem from rows of any time."""
    if not len(real):
        return []
    known = context.take(real)
    assert known.time is not None
    groups = None if known.groups is None else numbered(known.groups)
    pairs = forward_folds(y[real], known.time, groups, folds, Spans(gap=context.gap), rng)
    return [(real[train], real[test]) for train, test in pairs]


def _stratified(
    X: ArrayLike,
    y: np.ndarray,
    context: FoldContext,
    real: np.ndarray,
    folds: int,
    rng: np.random.Generator,
) -> list[TrainTest]:
    columns = _collapsed_columns(X, context.categories)
    ids = row_ids(columns)
    together = stay_together(context.copies, columns, ids, y)
    units = copy_units(context.copies, ids, y, folds) if together else np.arange(len(ids))
    if context.groups is not None:
        groups = numbered(np.where(real, numbered(context.groups), -1 - units))
        units = linked(groups, units)
        units = groups if is_chained(units, groups) else units
    folds = min(folds, most_folds(y, units))
    if folds < 2:
        return []
    fold_of_row = stratified_folds(y, units, folds, rng)
    untrainable = np.flatnonzero(units_per_class(y, fold_of_row) == 1)
    fold_of_row[np.isin(units, units[np.isin(y, untrainable)])] = -1
    return list(train_test_pairs(fold_of_row))


def _plain_columns(X: ArrayLike) -> Columns:
    if isinstance(X, pd.DataFrame):
        return columns_of(X)
    array = np.asarray(X)
    return list(array.T) if array.dtype.kind in "biuf" else columns_of(pd.DataFrame(array))


def _collapsed_columns(X: ArrayLike, blocks: tuple[range, ...]) -> Columns:
    """The columns, with each one-hot block as one again: its parts are far from independent."""
    columns = _plain_columns(X)
    coded = {column for block in blocks for column in block}
    levels = [np.asarray(X)[:, block.start : block.stop].argmax(axis=1) for block in blocks]
    return [*(column for place, column in enumerate(columns) if place not in coded), *levels]
