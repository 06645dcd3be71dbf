"""Lays a table out as the trees read it: by column, in single precision, and as ranks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import helper, kernel

_CELLS_AT_ONCE = 1 << 16
_SIGN, _LOW_HALF = np.uint64(1 << 31), np.uint64((1 << 32) - 1)


class Ranks(NamedTuple):
    """Column `c` has `levels[c]` distinct values, and row `r` has `values[c, ranks[c, r]]`.

    `usual_ranks[c]` is the rank of more than seven rows in eight, or else the number of rows.
    """

    ranks: np.ndarray
    values: np.ndarray
    levels: np.ndarray
    usual_ranks: np.ndarray


@dataclass(frozen=True)
class Table:
    """A matrix and the layouts that trees need of it, each made at most once."""

    X: np.ndarray

    def __len__(self) -> int:
        return len(self.X)

    @cached_property
    def columns(self) -> np.ndarray:
        return to_columns(self.X)

    @cached_property
    def ranked(self) -> Ranks:
        return rank_columns(self.columns)

    @cached_property
    def keyed(self) -> Ranks:
        """What random cuts read in place of `ranked`, which spares them all sorting and searching.

        Its ranks are the values' keys (see `key_of`), its values are each column's two extremes,
        and it counts levels up to 3.
        """
        keys = np.empty(self.columns.shape, np.uint32)
        extremes = np.column_stack([self.columns.min(axis=1), self.columns.max(axis=1)])
        levels = np.empty(len(keys), np.uint32)
        _key(self.columns, extremes, keys, levels)
        return Ranks(keys, extremes, levels, levels)

    @cached_property
    def order(self) -> np.ndarray:
        """Each column's rows, from the lowest value to the highest."""
        order = np.empty(self.columns.shape, np.uint32)
        packed = np.empty((1, len(self)), np.uint64)
        for column, values in enumerate(self.columns):
            _pack(values[None], packed)
            packed.sort()
            order[column] = packed[0]
        return order

    @cached_property
    def all_rows(self) -> np.ndarray:
        return np.arange(len(self), dtype=np.uint32)

    def take(self, rows: np.ndarray) -> Table:
        return Table(self.X.take(rows, axis=0))


def to_columns(X: np.ndarray) -> np.ndarray:
    """The transpose of `X` in single precision, which is also what scikit-learn's trees see."""
    columns = np.empty(X.shape[::-1], np.float32)
    step = max(64, _CELLS_AT_ONCE // X.shape[1])
    for start in range(0, len(X), step):
        columns[:, start : start + step] = X[start : start + step].T
    return columns


def rank_columns(columns: np.ndarray) -> Ranks:
    """Rank what `to_columns` returned. Equal values share a rank."""
    ranks = np.empty(columns.shape, np.uint32)
    values = np.empty(columns.shape, np.float32)
    levels, usual_ranks = np.empty((2, len(columns)), np.uint32)
    step = max(1, _CELLS_AT_ONCE // columns.shape[1])
    room = np.empty(columns[:step].shape, np.uint64)
    for start in range(0, len(columns), step):
        block = slice(start, start + step)
        # NumPy sorts integers several times faster than it finds the order of floats.
        keys = room[: len(columns) - start]
        _pack(columns[block], keys)
        keys.sort()
        _unpack(keys, ranks[block], values[block], levels[block], usual_ranks[block])
    return Ranks(ranks, values, levels, usual_ranks)


@helper
def key_of(value: np.float32) -> Any:
    """An integer of 32 bits that sorts as the value does. The next value has the next key."""
    bits = uint64(np.float32(value).view(np.uint32))
    return _SIGN + _SIGN - bits if bits & _SIGN else _SIGN + bits


@helper
def value_of(key: Any) -> np.float32:
    return np.uint32(key - _SIGN if key & _SIGN else _SIGN + _SIGN - key).view(np.float32)


@kernel
def _key(columns: np.ndarray, extremes: np.ndarray, keys: np.ndarray, levels: np.ndarray) -> None:
    for column in range(keys.shape[0]):
        low, high, between = extremes[column, 0], extremes[column, 1], False
        for row in range(keys.shape[1]):
            value = columns[column, row]
            keys[column, row] = key_of(value)
            between |= (low < value) & (value < high)
        levels[column] = 1 + (low < high) + between


@kernel
def _pack(columns: np.ndarray, keys: np.ndarray) -> None:
    """Follow each value's key with its row."""
    for column in range(keys.shape[0]):
        for row in range(keys.shape[1]):
            keys[column, row] = (key_of(columns[column, row]) << uint64(32)) | uint64(row)


@kernel
def _unpack(
    keys: np.ndarray,
    ranks: np.ndarray,
    values: np.ndarray,
    levels: np.ndarray,
    usual_ranks: np.ndarray,
) -> None:
    for column in range(keys.shape[0]):
        rank = uint64(0)
        previous = keys[column, 0] >> uint64(32)
        for position in range(keys.shape[1]):
            key = keys[column, position]
            order = key >> uint64(32)
            rank += uint64(order != previous)
            previous = order
            ranks[column, key & _LOW_HALF] = rank
            values[column, rank] = value_of(order)
        levels[column] = rank + uint64(1)
        median = ranks[column, keys[column, keys.shape[1] // 2] & _LOW_HALF]
        at_median = 0
        for row in range(keys.shape[1]):
            at_median += ranks[column, row] == median
        usual_ranks[column] = median if 8 * at_median > 7 * keys.shape[1] else keys.shape[1]
