"""Lays a table out as the trees read it: by column, in single precision, and as ranks."""

from dataclasses import dataclass

import numpy as np
from numba import njit, uint64

_CELLS_AT_ONCE = 1 << 16
_SIGN, _LOW_HALF = np.uint64(1 << 31), np.uint64((1 << 32) - 1)


@dataclass(frozen=True)
class RankedColumns:
    """Column `c` has `levels[c]` distinct values, and row `r` has `values[c, ranks[c, r]]`.

    `usual_ranks[c]` is the rank of more than seven rows in eight, or else the number of rows.
    """

    ranks: np.ndarray
    values: np.ndarray
    levels: np.ndarray
    usual_ranks: np.ndarray


def to_columns(X: np.ndarray) -> np.ndarray:
    """The transpose of `X` in single precision, which is also what scikit-learn's trees see."""
    columns = np.empty(X.shape[::-1], np.float32)
    step = max(64, _CELLS_AT_ONCE // X.shape[1])
    for start in range(0, len(X), step):
        columns[:, start : start + step] = X[start : start + step].T
    return columns


def rank_columns(columns: np.ndarray) -> RankedColumns:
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
        _pack(columns[block].view(np.uint32), keys)
        keys.sort()
        value_bits = values[block].view(np.uint32)
        _unpack(keys, ranks[block], value_bits, levels[block], usual_ranks[block])
    return RankedColumns(ranks, values, levels, usual_ranks)


@njit(cache=True, nogil=True)
def _pack(float_bits: np.ndarray, keys: np.ndarray) -> None:
    """Each key is an integer that sorts as the value does, followed by the row."""
    for column in range(keys.shape[0]):
        for row in range(keys.shape[1]):
            bits = uint64(float_bits[column, row])
            order = _SIGN + _SIGN - bits if bits & _SIGN else _SIGN + bits
            keys[column, row] = (order << uint64(32)) | uint64(row)


@njit(cache=True, nogil=True)
def _unpack(
    keys: np.ndarray,
    ranks: np.ndarray,
    value_bits: np.ndarray,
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
            value_bits[column, rank] = order - _SIGN if order & _SIGN else _SIGN + _SIGN - order
        levels[column] = rank + uint64(1)
        median = ranks[column, keys[column, keys.shape[1] // 2] & _LOW_HALF]
        at_median = 0
        for row in range(keys.shape[1]):
            at_median += ranks[column, row] == median
        usual_ranks[column] = median if 8 * at_median > 7 * keys.shape[1] else keys.shape[1]
