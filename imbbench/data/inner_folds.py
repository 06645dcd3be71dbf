"""Cross-validation inside a method's `fit`, under the same rules as the outer folds."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state

from imbbench.data.context import FoldContext
from imbbench.data.copies import Columns, columns_of, row_hashes, row_ids, stay_together
from imbbench.data.dataset import Copies
from imbbench.data.partition import merge_units, most_folds, stratified_folds, time_blocks
from imbbench.data.preprocess import one_hot_blocks
from imbbench.data.splits import TrainTest, train_test_pairs
from imbbench.errors import Adaptation, InputError

_USUAL_SPLITS = 5


class TooFewRows(InputError):
    """The rows allow no two folds that each hold both classes."""


@dataclass(frozen=True, eq=False)
class _Followed:
    """The hash, group and time of each row of an outer training fold."""

    hashes: np.ndarray
    groups: np.ndarray | None
    time: np.ndarray | None

    def positions(self, X: ArrayLike) -> np.ndarray:
        """Where each row of X stands among these rows, or -1. Of copies, the first counts."""
        hashes = row_hashes(_plain_columns(X))
        if np.array_equal(hashes, self.hashes):
            return np.arange(len(hashes))
        distinct, first = np.unique(self.hashes, return_index=True)
        return np.append(first, -1)[pd.Index(distinct).get_indexer(hashes)]


@dataclass(frozen=True)
class InnerFolds:
    """A scikit-learn splitter: stratified folds that keep copies, groups and events together.

    Args:
        n_splits: How many folds, unless the rows allow only fewer. None leaves it to the method.
        seed: Seeds the shuffle. None leaves it to the method's `random_state`.
        copies: Whether identical rows share a fold; "auto" frees those that chance explains.
    """

    n_splits: int | None = _USUAL_SPLITS
    seed: int | None = None
    copies: Copies = "auto"
    followed: _Followed | None = field(default=None, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if self.n_splits is not None and self.n_splits < 2:
            raise ValueError(f"cv must be at least 2 folds, not {self.n_splits}")

    def following(self, X: ArrayLike, groups: np.ndarray | None, time: np.ndarray | None) -> Self:
        """These folds, made to respect the groups and times of X's rows in any subset of them.

        Rows are recognised by their values. Others, such as synthetic rows, follow only the rule
        for copies.
        """
        if groups is None and time is None:
            return self
        return replace(self, followed=_Followed(row_hashes(_plain_columns(X)), groups, time))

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
        fold_of_row = self._assign(X, y, self._facts(X, groups, time, context))
        count, asked = fold_of_row.max() + 1, self.get_n_splits()
        if count < asked:
            message = f"{count} inner folds, not {asked}: too few distinct minority rows"
            warnings.warn(message, Adaptation, stacklevel=2)
        return train_test_pairs(fold_of_row)

    def get_n_splits(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        groups: np.ndarray | None = None,
    ) -> int:
        """How many folds `split` gives for these rows, or without rows, how many are asked for."""
        if X is not None and y is not None:
            return int(self._assign(X, y, self._facts(X, groups, None, None)).max()) + 1
        return _USUAL_SPLITS if self.n_splits is None else self.n_splits

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # Immutable, and `clone` would otherwise copy the followed rows for every fit.
        return self

    def _assign(self, X: ArrayLike, y: ArrayLike, context: FoldContext) -> np.ndarray:
        folds = self.get_n_splits()
        minority = _is_minority(y)
        columns = _collapsed_columns(X, context.categories)
        ids = row_ids(columns)
        copies = context.copies if self.copies == "auto" else self.copies
        together = stay_together(copies, columns, ids, minority)
        units = ids if together else np.arange(len(ids))
        known = np.ones(len(ids), dtype=bool) if context.synthetic is None else ~context.synthetic
        real = context.take(np.flatnonzero(known)) if known.any() else FoldContext()
        groups, time = real.groups, real.time
        rng = np.random.default_rng(self.seed)

        if time is not None:
            blocks = time_blocks(minority[known], time, groups, folds)
            folds = _at_least_two(int(blocks.max()) + 1)
            fold_of_row = rng.integers(folds, size=len(ids))[units]
            fold_of_row[known] = blocks
            return fold_of_row
        if groups is not None:
            labels = -1 - units
            labels[known] = pd.factorize(groups, use_na_sentinel=False)[0]
            units = pd.factorize(labels)[0]
            merged = merge_units(units, ids, insist=False) if together else None
            units = units if merged is None else merged
        folds = _at_least_two(min(folds, most_folds(minority, units)))
        return stratified_folds(minority, units, folds, rng)

    def _facts(
        self,
        X: ArrayLike,
        groups: ArrayLike | None,
        time: ArrayLike | None,
        context: FoldContext | None,
    ) -> FoldContext:
        if context is None:
            context = FoldContext()
            if self.followed is not None and groups is None:
                context = FoldContext(self.followed.groups, self.followed.time)
                context = context.take(self.followed.positions(X))
                if context.synthetic is not None and context.synthetic.all():
                    message = "inner folds ignore groups and time, since every row was changed"
                    warnings.warn(message, Adaptation, stacklevel=2)
            if isinstance(X, np.ndarray):
                context = replace(context, categories=tuple(one_hot_blocks(X)))
        if groups is not None:
            context = replace(context, groups=np.asarray(groups))
        return context if time is None else replace(context, time=np.asarray(time))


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


def _at_least_two(folds: int) -> int:
    if folds < 2:
        raise TooFewRows("too few distinct minority rows for inner folds")
    return folds


def _is_minority(y: ArrayLike) -> np.ndarray:
    """1 for the rarer of two labels, which on a tie is the greater."""
    labels, counts = np.unique(y, return_counts=True)
    if len(labels) > 2:
        raise ValueError(f"InnerFolds needs two classes, not {len(labels)}")
    rarer = labels[0] if counts[0] < counts[-1] else labels[-1]
    return (np.ravel(y) == rarer).astype(np.int8)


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
