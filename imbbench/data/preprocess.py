"""Imputation, scaling and one-hot coding, learnt from the training rows alone."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted

from imbbench.errors import InputError, unknown

Scale = Literal["standard", "minmax", "none"]
SCALES = ("standard", "minmax", "none")

#: The widest one-hot block. A column with more levels has its rarest ones pooled.
MAX_LEVELS = 64

# Large tables are handled in pieces of this many cells, so that no second copy is held.
_PIECE = 1 << 21


class Preprocessor(TransformerMixin, BaseEstimator):
    """Turns a table into a C-ordered float64 array without missing values.

    The numeric columns come first. Missing and infinite values take the training median, and the
    column is then scaled; one with no training value is left out. Booleans and dates are numbers.

    Every other column follows as an unscaled one-hot block of its training levels, sorted, with
    "missing" last. Past `MAX_LEVELS`, the rarest levels share one further column, which also
    takes unseen levels; without such a column an unseen level is all zeros.

    Args:
        scale: "standard" (mean 0, variance 1), "minmax" (0 to 1) or "none".
    """

    def __init__(self, scale: Scale = "standard") -> None:
        self.scale = scale

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn medians, scales and levels."""
        if self.scale not in SCALES:
            raise unknown("scale", str(self.scale), SCALES)
        table = _as_table(X)
        if table.empty:
            raise InputError(f"the table has {len(table)} rows and {table.shape[1]} columns")
        self.n_features_in_ = table.shape[1]
        self.columns_ = list(table.columns) if isinstance(X, pd.DataFrame) else None

        is_numeric = np.array([dtype.kind in "biufmM" for dtype in table.dtypes])
        self.numeric_ = _Numeric.learn(table, np.flatnonzero(is_numeric), self.scale)
        self.categorical_ = {
            int(position): _Levels.learn(table.iloc[:, position])
            for position in np.flatnonzero(~is_numeric)
        }
        if not self.categorical_ and not len(self.numeric_.positions):
            raise InputError("every cell of the training rows is missing")
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The numeric columns, then the one-hot blocks."""
        check_is_fitted(self)
        table = self._aligned(X)
        start = len(self.numeric_.positions)
        width = start + sum(levels.width for levels in self.categorical_.values())
        result = np.zeros((len(table), width))
        self.numeric_.write(table, result[:, :start])
        for position, levels in self.categorical_.items():
            levels.write(table.iloc[:, position], result[:, start : start + levels.width])
            start += levels.width
        return result

    @property
    def one_hot_blocks_(self) -> tuple[range, ...]:
        """The output columns of each categorical column."""
        widths = (levels.width for levels in self.categorical_.values())
        edges = accumulate(widths, initial=len(self.numeric_.positions))
        return tuple(range(*ends) for ends in pairwise(edges))

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """A name for each output column, such as `age` or `job=clerk`."""
        check_is_fitted(self)
        given: Any = self.columns_ if input_features is None else input_features
        columns = [f"x{i}" for i in range(self.n_features_in_)] if given is None else list(given)
        names = [str(columns[position]) for position in self.numeric_.positions]
        for position, levels in self.categorical_.items():
            names += [f"{columns[position]}={level}" for level in levels.names()]
        return np.array(names, dtype=object)

    def _aligned(self, X: ArrayLike) -> pd.DataFrame:
        table = _as_table(X)
        if isinstance(X, pd.DataFrame) and self.columns_ not in (None, list(table.columns)):
            absent = [name for name in self.columns_ or () if name not in table.columns]
            if absent:
                raise InputError(f"the table has no column {absent[0]!r}, which training had")
            table = table[self.columns_]
        if table.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {table.shape[1]} features, but Preprocessor is expecting "
                f"{self.n_features_in_} features as input"
            )
        return table

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags


@dataclass(frozen=True, eq=False)
class _Numeric:
    """The kept numeric columns; a value becomes `(value - centre) / spread * factor + shift`.

    The two pairs are those of scikit-learn's two scalers, so that the rounding is theirs too.
    """

    positions: np.ndarray
    median: np.ndarray
    centre: np.ndarray
    spread: np.ndarray
    factor: np.ndarray
    shift: np.ndarray

    @classmethod
    def learn(cls, table: pd.DataFrame, positions: np.ndarray, scale: Scale) -> Self:
        median, centre, shift = np.zeros((3, len(positions)))
        spread, factor = np.ones((2, len(positions)))
        kept = np.ones(len(positions), dtype=bool)
        step = max(1, _PIECE // len(table))
        for start in range(0, len(positions), step):
            piece = slice(start, start + step)
            values = _numbers(table, positions[piece])
            missing = ~np.isfinite(values)
            if missing.any():
                kept[piece] = ~missing.all(axis=0)
                values[missing] = np.nan
                values[:, ~kept[piece]] = 0.0
                median[piece] = np.nanmedian(values, axis=0)
                np.copyto(values, median[piece], where=missing)
            else:
                median[piece] = np.median(values, axis=0)
            if scale == "standard":
                scaler = StandardScaler().fit(values)
                centre[piece], spread[piece] = scaler.mean_, scaler.scale_
            elif scale == "minmax":
                scaler = MinMaxScaler().fit(values)
                factor[piece], shift[piece] = scaler.scale_, scaler.min_
        return cls(*(part[kept] for part in (positions, median, centre, spread, factor, shift)))

    def write(self, table: pd.DataFrame, out: np.ndarray) -> None:
        step = max(1, _PIECE // table.shape[1])
        for start in range(0, len(table), step):
            values = _numbers(table.iloc[start : start + step], self.positions)
            np.copyto(values, self.median, where=~np.isfinite(values))
            values -= self.centre
            values /= self.spread
            values *= self.factor
            values += self.shift
            out[start : start + step] = values


@dataclass(frozen=True)
class _Levels:
    """A categorical column's training levels, None being "missing", and their output columns."""

    columns: dict[Hashable, int]
    pooled: bool

    @classmethod
    def learn(cls, column: pd.Series) -> Self:
        codes, levels = _coded(column)
        counts = np.bincount(codes, minlength=len(levels))
        seen = sorted(np.flatnonzero(counts), key=lambda code: _sort_key(levels[code]))
        pooled = len(seen) > MAX_LEVELS
        if pooled:
            commonest = np.argsort(-counts[seen], kind="stable")[: MAX_LEVELS - 1]
            seen = [seen[rank] for rank in np.sort(commonest)]
        return cls({levels[code]: place for place, code in enumerate(seen)}, pooled)

    @property
    def width(self) -> int:
        return len(self.columns) + self.pooled

    def names(self) -> list[str]:
        own = ["(missing)" if level is None else str(level) for level in self.columns]
        return own + ["(other)"] * self.pooled

    def write(self, column: pd.Series, out: np.ndarray) -> None:
        codes, levels = _coded(column)
        other = len(self.columns)
        places = np.array([self.columns.get(level, other) for level in levels])[codes]
        rows = np.flatnonzero(places < self.width)
        out[rows, places[rows]] = 1.0


def _as_table(X: ArrayLike) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    array = check_array(X, dtype=None, ensure_all_finite=False)
    table = pd.DataFrame(array, copy=False)
    return table.infer_objects() if array.dtype == object else table


def _numbers(table: pd.DataFrame, positions: np.ndarray) -> np.ndarray:
    """A column-major float64 copy of some columns, with dates and durations in seconds."""
    part = table if len(positions) == table.shape[1] else table.iloc[:, positions]
    if all(dtype == np.float64 for dtype in part.dtypes):
        return np.array(part.to_numpy(), dtype=np.float64, order="F")
    values = np.empty(part.shape, order="F")
    for place, (name, column) in enumerate(part.items()):
        if column.dtype.kind == "M":
            column = column - pd.Timestamp(0, tz=column.dt.tz)
        if column.dtype.kind == "m":
            column = column.dt.total_seconds()
        try:
            values[:, place] = column.to_numpy(dtype=np.float64, na_value=np.nan)
        except ValueError as error:
            raise InputError(f"column {name!r} held numbers in training: {error}") from error
    return values


def _coded(column: pd.Series) -> tuple[np.ndarray, list[Hashable]]:
    """Each row's position in a list of levels, whose first is None, for missing cells."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, levels = column.array.codes, column.dtype.categories
    else:
        codes, levels = pd.factorize(column)
    return codes.astype(np.intp) + 1, [None, *levels.tolist()]


def _sort_key(level: Hashable) -> tuple[int, Any]:
    if level is None:
        return 2, ""
    return (0, level) if isinstance(level, Real) else (1, str(level))
