"""Groups a node's rows by a column's value without sorting them.

Gini and entropy are concave, so the best cut lies next to a value of a row outside the node's
largest class. Those values, the anchors, are marked in a bitmap over the column's ranks. Counting
the bits below a row's rank then gives its bucket: `2j + 1` if it has the j-th anchor's value, and
`2j` if it lies in the gap below. Only cuts between buckets need be scored.

The bitmap's fields are: 0 the anchors' bits, 1 the anchors before a word (or before the n-th marked
word), 2 a bit for each marked word, 3 the marked words before each word of field 2.
"""

from typing import Any

import numpy as np
from numba import uint64
from numba.extending import intrinsic

from imbbench_methods.kernels.compiling import helper
from imbbench_methods.kernels.tree_nodes import ONE, TWO, ZERO, Array

_SIX, _LOW_SIX = np.uint64(6), np.uint64(63)
# How a rank finds its bucket: it is the bucket; by a count kept for every word of the bitmap;
# or by counts kept only for words with a bit set, which a second bitmap locates.
BY_RANK, BY_WORD, BY_MARKED_WORD = 0, 1, 2


def bucket_space(n_rows: int, per_tree: int) -> tuple[Array, Array]:
    """An empty bitmap for a table's ranks, and room for the rank of each anchor."""
    return np.zeros((n_rows // 64 + 2, 4), np.uint64), np.empty(per_tree, np.uint32)


@intrinsic
def _popcount(typing_context: Any, word: Any) -> Any:
    return uint64(uint64), lambda context, builder, signature, args: builder.ctpop(args[0])


@helper
def _bit(position: Any) -> Any:
    return ONE << (position & _LOW_SIX)


@helper
def mark_anchors(
    ranks: Array, column: Any, n_levels: Any, rows: Array, spans: Any, size: int, bitmap: Array
) -> Any:
    """Make anchors of the values in two spans of a node's rows; return the layout and the count."""
    words = (n_levels + _LOW_SIX) >> _SIX
    layout = BY_WORD if words <= uint64(2 * size) else BY_MARKED_WORD
    for start, stop in spans:
        for i in range(start, stop):
            rank = uint64(ranks[column, rows[i]])
            word = rank >> _SIX
            bitmap[word, 0] |= _bit(rank)
            if layout == BY_MARKED_WORD:
                bitmap[word >> _SIX, 2] |= _bit(word)
    anchors = marked = ZERO
    if layout == BY_WORD:
        for word in range(words):
            bitmap[word, 1] = anchors
            anchors += _popcount(bitmap[word, 0])
        return layout, anchors
    for group in range((words >> _SIX) + ONE):
        bitmap[group, 3] = marked
        pending = bitmap[group, 2]
        while pending:
            word = (group << _SIX) + _popcount(~pending & (pending - ONE))
            pending &= pending - ONE
            bitmap[marked, 1] = anchors
            anchors += _popcount(bitmap[word, 0])
            marked += ONE
        bitmap[marked, 1] = anchors
    return layout, anchors


@helper
def bucket_of(rank: Any, bitmap: Array, layout: int) -> Any:
    if layout == BY_RANK:
        return rank
    word = slot = rank >> _SIX
    if layout == BY_MARKED_WORD:
        group = word >> _SIX
        slot = bitmap[group, 3] + _popcount(bitmap[group, 2] & (_bit(word) - ONE))
    bits = bitmap[word, 0]
    below = bitmap[slot, 1] + _popcount(bits & (_bit(rank) - ONE))
    return TWO * below + ((bits >> (rank & _LOW_SIX)) & ONE)


@helper
def finish_cut(bitmap: Array, anchor_ranks: Array, n_anchors: Any, bucket: Any) -> Any:
    """Empty the bitmap, and return the cut that follows a bucket."""
    for anchor in range(n_anchors):
        word = uint64(anchor_ranks[anchor]) >> _SIX
        bitmap[word, 0] = bitmap[word >> _SIX, 2] = 0
    if bucket < TWO * n_anchors:
        return uint64(anchor_ranks[bucket >> ONE]) + (bucket & ONE)
    return bucket + ONE
