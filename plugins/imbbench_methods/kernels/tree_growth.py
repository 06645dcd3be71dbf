"""Grows exact, weighted, binary CART trees on ranked columns.

No node sorts anything. Gini and entropy are concave, so the best cut of a column lies next to a
value of the node's rarer class. Those values, the anchors, are marked in a bitmap over the
column's ranks. Counting the bits below a row's rank then gives its bucket: `2j + 1` if it has
the j-th anchor's value, and `2j` if it lies in the gap below. Only cuts between buckets are scored.

In a long table that bitmap outgrows the caches. There a small histogram first bounds what a cut in
each range of ranks could reach, and only the ranges that might hold the best cut are searched.

Indices are unsigned wherever it matters, which spares numba's test for negative ones. The
helpers stay in this file because numba renews a cache only when the caller's own file changes.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, uint64
from numba.extending import intrinsic, register_jitable

Array = np.ndarray

_helper = register_jitable(error_model="numpy", forceinline=True)
_ONE, _TWO, _SIX, _LOW_SIX = np.uint64(1), np.uint64(2), np.uint64(6), np.uint64(63)
# A bucket holds the weight of class 0, the weight of class 1, and its number of rows.
_FIELDS, _ROW_COUNT = np.uint64(3), np.uint64(2)
_PURE = np.finfo(np.float64).eps
# How a rank finds its bucket: it is the bucket; by a count kept for every word of the bitmap;
# or by counts kept only for words with a bit set, which a second bitmap locates.
_BY_RANK, _BY_WORD, _BY_MARKED_WORD = 0, 1, 2
# Bounds pay for themselves from these numbers of a column's values and of a node's rows.
_MANY_LEVELS, _MANY_ROWS = 16_384, 1_024
_MOST_RANGES, _ROWS_PER_RANGE = 1_024, 16
# More than rounding can move an impurity, as a share of the node's weight.
_SLACK = 1e-12


class _Work(NamedTuple):
    """The ranked columns, the tree's rows and their weights, and scratch space for the search."""

    ranks: Array
    values: Array
    levels: Array
    usual_ranks: Array
    rows: Array
    weights: Array
    bitmap: Array
    buckets: Array
    anchor_ranks: Array
    range_rows: Array
    is_open: Array
    spare: Any


class _Node(NamedTuple):
    """For each class, a node's (start, stop) in `_Work.rows` and its weight; and its size."""

    spans: Any
    totals: Any
    size: int


class _Rules(NamedTuple):
    min_rows: int
    min_weight: float
    limits_leaves: bool
    entropy: bool
    random_cuts: bool


@intrinsic
def _popcount(typing_context: Any, word: Any) -> Any:
    return uint64(uint64), lambda context, builder, signature, args: builder.ctpop(args[0])


@_helper
def _bit(position: Any) -> Any:
    return _ONE << (position & _LOW_SIX)


@_helper
def _next_random(state: Any) -> Any:
    """Knuth's 64-bit linear congruential step; only the high bits are ever used."""
    return state * uint64(6364136223846793005) + uint64(1442695040888963407)


@_helper
def _random_below(state: Any, limit: int) -> Any:
    return np.int64(((state >> uint64(32)) * uint64(limit)) >> uint64(32))


@_helper
def _entropy(first: float, second: float) -> float:
    if first <= 0.0 or second <= 0.0:
        return 0.0
    total = first + second
    return -first * np.log(first / total) - second * np.log(second / total)


@_helper
def _impurity(left0: float, left1: float, total0: float, total1: float, entropy: bool) -> float:
    """The weighted impurity that a cut leaves, up to a factor. Gini is NaN if a side is empty."""
    right0 = total0 - left0 if total0 > left0 else 0.0
    right1 = total1 - left1 if total1 > left1 else 0.0
    if entropy:
        return _entropy(left0, left1) + _entropy(right0, right1)
    left, right = left0 + left1, right0 + right1
    return (left0 * left1 * right + right0 * right1 * left) / (left * right)


@_helper
def _mark(ranks: Array, column: Any, rows: Array, span: Any, bitmap: Array, layout: int) -> None:
    """Make anchors of the values in `rows[span]`."""
    for i in range(span[0], span[1]):
        rank = uint64(ranks[column, rows[i]])
        word = rank >> _SIX
        bitmap[word, 0] |= _bit(rank)
        if layout == _BY_MARKED_WORD:
            bitmap[word >> _SIX, 2] |= _bit(word)


@_helper
def _count_anchors(bitmap: Array, words: Any, layout: int) -> Any:
    """Write the running counts that `_pour` reads, and return the number of anchors.

    The bitmap's fields are: 0 the anchors' bits, 1 the anchors before a word (or before the n-th
    marked word), 2 a bit for each marked word, 3 the marked words before each word of field 2.
    """
    anchors = uint64(0)
    if layout == _BY_WORD:
        for word in range(words):
            bitmap[word, 1] = anchors
            anchors += _popcount(bitmap[word, 0])
        return anchors
    marked = uint64(0)
    for group in range((words >> _SIX) + _ONE):
        bitmap[group, 3] = marked
        pending = bitmap[group, 2]
        while pending:
            word = (group << _SIX) + _popcount(~pending & (pending - _ONE))
            pending &= pending - _ONE
            bitmap[marked, 1] = anchors
            anchors += _popcount(bitmap[word, 0])
            marked += _ONE
        bitmap[marked, 1] = anchors
    return anchors


@_helper
def _bucket_of(rank: Any, bitmap: Array, layout: int) -> Any:
    if layout == _BY_RANK:
        return rank
    word = slot = rank >> _SIX
    if layout == _BY_MARKED_WORD:
        group = word >> _SIX
        slot = bitmap[group, 3] + _popcount(bitmap[group, 2] & (_bit(word) - _ONE))
    bits = bitmap[word, 0]
    below = bitmap[slot, 1] + _popcount(bits & (_bit(rank) - _ONE))
    return _TWO * below + ((bits >> (rank & _LOW_SIX)) & _ONE)


@_helper
def _pour(
    work: _Work,
    column: Any,
    span: Any,
    layout: int,
    field: Any,
    are_anchors: bool,
    count_rows: bool,
) -> None:
    """Add the weights of `rows[span]` to their buckets' `field`."""
    ranks, rows, weights = work.ranks, work.rows, work.weights
    bitmap, buckets, anchor_ranks = work.bitmap, work.buckets, work.anchor_ranks
    usual_rank = uint64(work.usual_ranks[column])
    if layout == _BY_WORD and usual_rank >= ranks.shape[1] and not count_rows:
        # Most of a forest's time is spent here, so this case has a loop without the tests below.
        for i in range(span[0], span[1]):
            rank = uint64(ranks[column, rows[i]])
            bucket = _bucket_of(rank, bitmap, _BY_WORD)
            buckets[_FIELDS * bucket + field] += weights[i]
            if are_anchors:
                anchor_ranks[bucket >> _ONE] = rank
        return
    # Additions to one place in memory wait for each other, so a sparse column's zeros are summed
    # in a register.
    usual_weight, usual_rows = 0.0, 0
    for i in range(span[0], span[1]):
        rank = uint64(ranks[column, rows[i]])
        if rank == usual_rank:
            usual_weight += weights[i]
            usual_rows += 1
            continue
        bucket = _bucket_of(rank, bitmap, layout)
        buckets[_FIELDS * bucket + field] += weights[i]
        if are_anchors:
            anchor_ranks[bucket >> _ONE] = rank
        if count_rows:
            buckets[_FIELDS * bucket + _ROW_COUNT] += 1.0
    if usual_rows:
        bucket = _bucket_of(usual_rank, bitmap, layout)
        buckets[_FIELDS * bucket + field] += usual_weight
        buckets[_FIELDS * bucket + _ROW_COUNT] += usual_rows
        if are_anchors:
            anchor_ranks[bucket >> _ONE] = usual_rank


@_helper
def _leaves_enough(rows: float, weight: float, node: _Node, rules: _Rules) -> bool:
    """Whether a left side of these rows and weight, and the rest, both make a large enough leaf."""
    rest = node.totals[0] + node.totals[1] - weight
    has_weight = rules.min_weight == 0.0 or (weight if weight < rest else rest) >= rules.min_weight
    return has_weight and rules.min_rows <= rows <= node.size - rules.min_rows


@_helper
def _scan(buckets: Array, count: Any, node: _Node, rules: _Rules) -> Any:
    """(whether the column varies, the least impurity, the last bucket left of that cut)."""
    first, last = uint64(0), count - _ONE
    while buckets[_FIELDS * first] + buckets[_FIELDS * first + _ONE] == 0.0:
        first += _ONE
    while buckets[_FIELDS * last] + buckets[_FIELDS * last + _ONE] == 0.0:
        last -= _ONE
    least, best = np.inf, first
    left0 = left1 = left_rows = 0.0
    for bucket in range(first, last):
        left0 += buckets[_FIELDS * bucket]
        left1 += buckets[_FIELDS * bucket + _ONE]
        if rules.limits_leaves:
            left_rows += buckets[_FIELDS * bucket + _ROW_COUNT]
            if not _leaves_enough(left_rows, left0 + left1, node, rules):
                continue
        impurity = _impurity(left0, left1, node.totals[0], node.totals[1], rules.entropy)
        if impurity < least:
            least, best = impurity, bucket
    return first < last, least, best


@_helper
def _best_cut(work: _Work, column: Any, node: _Node, rules: _Rules) -> Any:
    """(whether the column varies, the least impurity, the first rank right of that cut)."""
    ranks, rows, bitmap = work.ranks, work.rows, work.bitmap
    span0, span1 = node.spans
    size1 = np.int64(span1[1] - span1[0])
    rarer = 1 if 2 * size1 <= node.size else 0
    # A limit on leaves can force a cut inside a gap, so then every row is an anchor.
    mark_all = rules.limits_leaves
    n_marks = node.size if mark_all else (size1 if rarer else node.size - size1)
    n_levels = uint64(work.levels[column])
    layout, n_buckets, n_anchors = _BY_RANK, n_levels, uint64(0)
    if n_levels > uint64(2 * n_marks + 8):
        words = (n_levels + _LOW_SIX) >> _SIX
        layout = _BY_WORD if words <= uint64(2 * node.size) else _BY_MARKED_WORD
        _mark(ranks, column, rows, span1 if rarer else span0, bitmap, layout)
        if mark_all:
            _mark(ranks, column, rows, span0 if rarer else span1, bitmap, layout)
        n_anchors = _count_anchors(bitmap, words, layout)
        n_buckets = _TWO * n_anchors + _ONE
    for slot in range(_FIELDS * n_buckets):
        work.buckets[slot] = 0.0
    for label in range(2):
        are_anchors = layout != _BY_RANK and (mark_all or label == rarer)
        _pour(work, column, span1 if label else span0, layout, uint64(label), are_anchors, mark_all)
    for anchor in range(n_anchors):
        word = uint64(work.anchor_ranks[anchor]) >> _SIX
        bitmap[word, 0] = bitmap[word >> _SIX, 2] = 0
    varies, impurity, bucket = _scan(work.buckets, n_buckets, node, rules)
    cut = bucket + _ONE
    if varies and layout != _BY_RANK:
        cut = uint64(work.anchor_ranks[bucket >> _ONE]) + (bucket & _ONE)
    return varies, impurity, cut


@_helper
def _weigh_ranges(work: _Work, column: Any, node: _Node, shift: Any, count: Any) -> None:
    """Put each range's two class weights in `buckets`, and one of its rows in `range_rows`."""
    ranks, rows, weights = work.ranks, work.rows, work.weights
    buckets, range_rows = work.buckets, work.range_rows
    for slot in range(_TWO * count):
        buckets[slot] = 0.0
    for label in range(2):
        start, stop = node.spans[label]
        for i in range(start, stop):
            row = rows[i]
            place = uint64(ranks[column, row]) >> shift
            buckets[_TWO * place + uint64(label)] += weights[i]
            range_rows[place] = row


@_helper
def _open_ranges(work: _Work, count: Any, node: _Node, entropy: bool, least: float) -> Any:
    """Flag the ranges in or next to which a cut might leave the least impurity.

    By concavity, no cut in a range beats taking all or none of each class's weight in it.
    Returns how many ranges are flagged, and how many hold rows.
    """
    buckets, (total0, total1) = work.buckets, node.totals
    left0 = left1 = 0.0
    before, filled = np.inf, 0
    for place in range(count):
        own0, own1 = buckets[_TWO * place], buckets[_TWO * place + _ONE]
        bound = np.inf
        if own0 + own1 > 0.0:
            filled += 1
            after = _impurity(left0 + own0, left1 + own1, total0, total1, entropy)
            only0 = _impurity(left0 + own0, left1, total0, total1, entropy)
            only1 = _impurity(left0, left1 + own1, total0, total1, entropy)
            for corner in (before, after, only0, only1):
                bound = corner if corner < bound else bound
            least = after if after < least else least
            left0, left1, before = left0 + own0, left1 + own1, after
        buckets[_TWO * count + place] = bound
    limit, flagged = least + _SLACK * (total0 + total1), 0
    for place in range(count):
        work.is_open[place] = buckets[_TWO * count + place] <= limit
        flagged += work.is_open[place]
    return flagged, filled


@_helper
def _narrowed(work: _Work, column: Any, node: _Node, entropy: bool, least: float) -> _Node:
    """A node with the same best cut, if that beats `least`; an empty one if no cut can.

    It has the rows of the open ranges. One row stands for each run of other ranges, with their
    weight in both classes, so every cut in it is one of the node's own.
    """
    ranks, rows, weights, is_open = work.ranks, work.rows, work.weights, work.is_open
    top, shift = uint64(work.levels[column]) - _ONE, uint64(0)
    while top >> shift >= uint64(min(_MOST_RANGES, node.size // _ROWS_PER_RANGE)):
        shift += _ONE
    count = (top >> shift) + _ONE
    _weigh_ranges(work, column, node, shift, count)
    flagged, filled = _open_ranges(work, count, node, entropy, least)
    if filled == 1 or 2 * flagged > filled:
        return node
    middle = end = work.spare
    for label in range(2 if flagged else 0):
        middle = end
        start, stop = node.spans[label]
        for i in range(start, stop):
            if is_open[uint64(ranks[column, rows[i]]) >> shift]:
                rows[end], weights[end] = rows[i], weights[i]
                end += _ONE
        weight, stand_in = 0.0, uint64(0)
        for place in range(count + _ONE):
            if place == count or is_open[place]:
                if weight > 0.0:
                    rows[end], weights[end] = work.range_rows[stand_in], weight
                    end += _ONE
                weight = 0.0
            elif work.buckets[_TWO * place] + work.buckets[_TWO * place + _ONE] > 0.0:
                weight += work.buckets[_TWO * place + uint64(label)]
                stand_in = place
    spans = ((work.spare, middle), (middle, end))
    return _Node(spans, node.totals, np.int64(end - work.spare))


@_helper
def _rank_range(ranks: Array, column: Any, rows: Array, span: Any, low: Any, high: Any) -> Any:
    for i in range(span[0], span[1]):
        rank = uint64(ranks[column, rows[i]])
        low = rank if rank < low else low
        high = rank if rank > high else high
    return low, high


@_helper
def _random_cut(values: Array, column: Any, low: Any, high: Any, state: Any) -> Any:
    """A uniform threshold between two ranks' values, and the first rank above it."""
    lowest, highest = np.float64(values[column, low]), np.float64(values[column, high])
    threshold = lowest + (highest - lowest) * (np.int64(state >> uint64(11)) * 2.0**-53)
    threshold = threshold if threshold < highest else lowest
    while low + _ONE < high:
        middle = (low + high) >> _ONE
        if values[column, middle] > threshold:
            high = middle
        else:
            low = middle
    return threshold, high


@_helper
def _left_of(ranks: Array, column: Any, rows: Array, weights: Array, span: Any, cut: Any) -> Any:
    """The weight and the number of the rows whose rank is below `cut`."""
    weight, count = 0.0, 0
    for i in range(span[0], span[1]):
        is_left = ranks[column, rows[i]] < cut
        weight += weights[i] * is_left
        count += is_left
    return weight, count


@_helper
def _single_cut(work: _Work, column: Any, node: _Node, rules: _Rules, state: Any) -> Any:
    """`_best_cut`'s answer for a random cut or a binary column's only one, and the threshold."""
    ranks, rows, weights = work.ranks, work.rows, work.weights
    span0, span1 = node.spans
    low, high = uint64(0), uint64(work.levels[column]) - _ONE
    if high > _ONE:
        low, high = _rank_range(ranks, column, rows, span0, high, low)
        low, high = _rank_range(ranks, column, rows, span1, low, high)
    varies, impurity, cut, threshold = False, np.inf, _ONE, 0.0
    if low < high:
        if rules.random_cuts:
            threshold, cut = _random_cut(work.values, column, low, high, state)
        left0, rows0 = _left_of(ranks, column, rows, weights, span0, cut)
        left1, rows1 = _left_of(ranks, column, rows, weights, span1, cut)
        varies = 0 < rows0 + rows1 < node.size
        if _leaves_enough(np.float64(rows0 + rows1), left0 + left1, node, rules):
            impurity = _impurity(left0, left1, node.totals[0], node.totals[1], rules.entropy)
    return varies, impurity, cut, threshold


@_helper
def _best_split(
    work: _Work,
    columns: Array,
    n_constant: int,
    max_features: int,
    node: _Node,
    rules: _Rules,
    state: Any,
) -> Any:
    """Try random columns. The first `n_constant` in `columns` are known to be constant here.

    As in scikit-learn, constant columns count towards `max_features`, but the search goes on
    until one column varies. Returns (column, cut, a random cut's threshold), where a cut of 0
    means none; the new `n_constant`; and the random state.
    """
    least, best = np.inf, (uint64(0), uint64(0), 0.0)
    n_seen = undrawn_constants = n_constant
    for visited in range(len(columns)):
        has_enough = visited >= max_features and n_seen > n_constant
        if has_enough or n_seen == len(columns) or least == 0.0:
            break
        state = _next_random(state)
        step = _random_below(state, len(columns) - visited) - undrawn_constants
        if step < 0:
            undrawn_constants -= 1
            continue
        column = uint64(columns[n_seen + step])
        columns[n_seen + step] = columns[n_seen]
        columns[n_seen] = column
        n_seen += 1
        threshold = 0.0
        if rules.random_cuts or work.levels[column] <= 2:
            state = _next_random(state) if rules.random_cuts else state
            varies, impurity, cut, threshold = _single_cut(work, column, node, rules, state)
        else:
            part = node
            is_long = node.size >= _MANY_ROWS and work.levels[column] >= _MANY_LEVELS
            if is_long and not rules.limits_leaves:
                part = _narrowed(work, column, node, rules.entropy, least)
            if not part.size:
                continue
            varies, impurity, cut = _best_cut(work, column, part, rules)
        if not varies:
            columns[n_seen - 1] = columns[n_constant]
            columns[n_constant] = column
            n_constant += 1
        if impurity < least:
            least, best = impurity, (column, cut, threshold)
    return best, n_constant, state


@_helper
def _partition(
    ranks: Array, column: Any, rows: Array, weights: Array, span: Any, cut: Any, spare: Any
) -> Any:
    """Move the rows below `cut` to the front of `span`, in order, so that reads stay sequential.

    Returns where the others start, both sides' weights, and how near to `cut` each side comes.
    """
    left, right = span[0], spare
    left_weight = right_weight = 0.0
    # Unsigned distances wrap round for the other side's rows, so the minima need no branch.
    left_gap = right_gap = ~uint64(0)
    for i in range(span[0], span[1]):
        row, weight = rows[i], weights[i]
        rank = uint64(ranks[column, row])
        rows[left] = rows[right] = row
        weights[left] = weights[right] = weight
        is_left = uint64(rank < cut)
        left += is_left
        right += _ONE - is_left
        left_part = weight * np.int64(is_left)
        left_weight += left_part
        right_weight += weight - left_part
        left_gap = cut - _ONE - rank if cut - _ONE - rank < left_gap else left_gap
        right_gap = rank - cut if rank - cut < right_gap else right_gap
    for i in range(right - spare):
        rows[left + i] = rows[spare + i]
        weights[left + i] = weights[spare + i]
    return left, left_weight, right_weight, left_gap, right_gap


@_helper
def _gather(
    labels: Array,
    row_weights: Array,
    draws: Array,
    span: Any,
    merge_repeats: bool,
    repeats: Array,
    rows: Array,
    weights: Array,
    second: Any,
) -> Any:
    """List a tree's rows, class 0 from the start and class 1 from `second`.

    Returns the end and the weight of each list. Rows of no weight are left out.
    """
    if merge_repeats:
        for i in range(span[0], span[1]):
            repeats[draws[i]] += 1
        span = (uint64(0), uint64(len(labels)))
    end0, end1 = uint64(0), second
    total0 = total1 = 0.0
    for i in range(span[0], span[1]):
        row = i if merge_repeats else uint64(draws[i])
        weight = row_weights[row]
        if merge_repeats:
            weight *= repeats[row]
            repeats[row] = 0
        rows[end0] = rows[end1] = row
        weights[end0] = weights[end1] = weight
        label, present = uint64(labels[row]), uint64(weight > 0.0)
        end0 += present & ~label
        end1 += present & label
        positive = weight * np.int64(label)
        total0 += weight - positive
        total1 += positive
    return end0, end1, total0, total1


@njit(cache=True, error_model="numpy", nogil=True)
def grow_trees(
    ranks: Array,
    values: Array,
    levels: Array,
    usual_ranks: Array,
    labels: Array,
    row_weights: Array,
    draws: Array,
    merge_repeats: bool,
    balance_classes: bool,
    max_depth: int,
    min_split: int,
    min_leaf: int,
    min_leaf_share: float,
    max_features: int,
    entropy: bool,
    random_cuts: bool,
    seed: int,
    links: Array,
    numbers: Array,
    sizes: Array,
) -> int:
    """Grow `len(sizes)` trees, each on an equal share of `draws`; return the nodes written.

    `links`, `numbers` and `sizes` are filled as `imbbench_methods.kernels.trees.Trees` describes.
    """
    n_columns, n_rows = ranks.shape
    per_tree = len(draws) // len(sizes)
    second, spare = uint64(per_tree + 1), uint64(2 * per_tree + 2)
    rows = np.empty(3 * per_tree + 3, np.uint32)
    weights = np.empty(3 * per_tree + 3, np.float64)
    buckets = np.empty(3 * (2 * per_tree + 16), np.float64)
    anchor_ranks = np.empty(per_tree, np.uint32)
    repeats = np.empty(n_rows if merge_repeats else 0, np.uint32)
    for i in range(len(repeats)):
        repeats[i] = 0
    columns = np.empty(n_columns, np.uint32)
    for i in range(n_columns):
        columns[i] = i
    bitmap = np.empty((n_rows // 64 + 2, 4), np.uint64)
    for i in range(len(bitmap)):
        bitmap[i, 0] = bitmap[i, 2] = 0
    # The right-hand children still to be grown: node, depth, both spans, how many columns are
    # known to be constant (they lead `columns`); and both class weights.
    height = (max_depth if max_depth < per_tree else per_tree) + 1
    waiting = np.empty((height, 7), np.uint64)
    waiting_totals = np.empty(2 * height, np.float64)
    state = _next_random(uint64(seed))
    range_rows, is_open = np.empty(_MOST_RANGES, np.uint32), np.empty(_MOST_RANGES, np.bool_)
    scratch = (bitmap, buckets, anchor_ranks, range_rows, is_open, spare)
    work = _Work(ranks, values, levels, usual_ranks, rows, weights, *scratch)
    used = 0

    for tree in range(len(sizes)):
        share = (uint64(tree * per_tree), uint64((tree + 1) * per_tree))
        end0, end1, total0, total1 = _gather(
            labels, row_weights, draws, share, merge_repeats, repeats, rows, weights, second
        )
        if balance_classes and total0 > 0.0 and total1 > 0.0:
            for i in range(second, end1):
                weights[i] *= total0 / total1
            total1 = total0
        min_weight = min_leaf_share * (total0 + total1)
        rules = _Rules(min_leaf, min_weight, min_leaf > 1 or min_weight > 0.0, entropy, random_cuts)
        start0, start1 = uint64(0), second
        root = node = used
        used += 1
        depth = n_waiting = n_constant = 0

        while True:
            spans = ((start0, end0), (start1, end1))
            size, total = np.int64(end0 - start0 + end1 - start1), total0 + total1
            links[node, 0] = links[node, 1] = 0
            numbers[node, 0] = np.inf
            numbers[node, 1] = total1 / total if total > 0.0 else 0.5
            column, cut, threshold = uint64(0), uint64(0), 0.0
            is_mixed = 2.0 * total0 * total1 > _PURE * total * total
            is_large = size >= min_split and size >= 2 * min_leaf and total >= 2.0 * min_weight
            if is_mixed and is_large and depth < max_depth:
                here = _Node(spans, (total0, total1), size)
                (column, cut, threshold), n_constant, state = _best_split(
                    work, columns, n_constant, max_features, here, rules, state
                )
            if cut:
                middle0, left0, right0, left_gap, right_gap = _partition(
                    ranks, column, rows, weights, spans[0], cut, spare
                )
                middle1, left1, right1, left_gap1, right_gap1 = _partition(
                    ranks, column, rows, weights, spans[1], cut, spare
                )
                if not random_cuts:
                    low = cut - _ONE - (left_gap if left_gap < left_gap1 else left_gap1)
                    high = cut + (right_gap if right_gap < right_gap1 else right_gap1)
                    threshold = values[column, low] / 2.0 + values[column, high] / 2.0
                links[node, 0], links[node, 1] = column, used - node
                numbers[node, 0] = threshold
                depth += 1
                waiting[n_waiting, 0], waiting[n_waiting, 1] = used + 1, depth
                waiting[n_waiting, 2], waiting[n_waiting, 3] = middle0, end0
                waiting[n_waiting, 4], waiting[n_waiting, 5] = middle1, end1
                waiting_totals[2 * n_waiting], waiting_totals[2 * n_waiting + 1] = right0, right1
                waiting[n_waiting, 6] = n_constant
                n_waiting += 1
                node, end0, end1, total0, total1 = used, middle0, middle1, left0, left1
                used += 2
            elif n_waiting:
                n_waiting -= 1
                node, depth = np.int64(waiting[n_waiting, 0]), np.int64(waiting[n_waiting, 1])
                start0, end0 = waiting[n_waiting, 2], waiting[n_waiting, 3]
                start1, end1 = waiting[n_waiting, 4], waiting[n_waiting, 5]
                n_constant = np.int64(waiting[n_waiting, 6])
                total0, total1 = waiting_totals[2 * n_waiting], waiting_totals[2 * n_waiting + 1]
            else:
                break
        sizes[tree] = used - root
    return used
