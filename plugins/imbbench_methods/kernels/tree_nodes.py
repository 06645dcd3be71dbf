"""What the parts of the tree grower share: a node, its rows, and the measures of a cut.

A cut of a column is the first rank that goes right; for random cuts, the ranks are keys (see
`Table.keyed`). Each search for a cut is a helper with the arguments
`(work, own, column, node, rules, state, least)`, where `own` is its own scratch space, `state` a
random number and `least` the impurity to beat. It returns whether the column varies in the node,
the impurity that the cut leaves, the cut, and a random cut's threshold.

Indices are unsigned wherever it matters, which spares numba's test for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from imbbench_methods.kernels.compiling import helper

type Array = np.ndarray

ZERO, ONE, TWO = np.uint64(0), np.uint64(1), np.uint64(2)
# The shortcuts for long tables pay for themselves from this number of a node's rows.
MANY_ROWS = 1_024
# More than rounding can move an impurity, as a share of the node's weight.
SLACK = 1e-12


class Work(NamedTuple):
    """The ranked columns, the tree's rows and their weights, and where those have spare room."""

    ranks: Array
    values: Array
    levels: Array
    usual_ranks: Array
    rows: Array
    weights: Array
    spare: Any


class Node(NamedTuple):
    """A node's rows.

    Attributes:
        spans, totals: For each of two classes, its (start, stop) in `Work.rows` and its weight.
            More classes share the first span, one after another.
        n_classes, largest: Of more classes, how many are here, and which of those has most rows.
        tag: What `tree_walks` knows the node by.
    """

    spans: Any
    totals: Any
    size: int
    n_classes: int
    largest: int
    tag: int


class Rules(NamedTuple):
    """The least rows and weight of a leaf, whether those can forbid a cut, and the criterion."""

    min_rows: int
    min_weight: float
    limits_leaves: bool
    entropy: bool


@helper
def next_random(state: Any) -> Any:
    """Knuth's 64-bit linear congruential step; only the high bits are ever used."""
    return state * uint64(6364136223846793005) + uint64(1442695040888963407)


@helper
def mixing(first: float, second: float, entropy: bool) -> float:
    """What joining two pure weights adds to their weighted entropy, or to their unlike pairs."""
    if not entropy:
        return first * second
    if first <= 0.0 or second <= 0.0:
        return 0.0
    total = first + second
    return -first * np.log(first / total) - second * np.log(second / total)


@helper
def impurity_of(sides: Any, weight: float, total: float, entropy: bool) -> float:
    """The impurity of a cut, up to a factor, once a last class has joined `sides`.

    `sides` is the weight and the `mixing` on the left, then on the right. The class has `weight`
    of its `total` on the left. Gini is NaN if a side is empty.
    """
    left, left_mixing, right, right_mixing = joined(sides, weight, total, entropy)
    if entropy:
        return left_mixing + right_mixing
    return (left_mixing * right + right_mixing * left) / (left * right)


@helper
def joined(sides: Any, weight: float, total: float, entropy: bool) -> Any:
    """`sides` with one more class, which has `weight` of its `total` on the left."""
    left, left_mixing, right, right_mixing = sides
    rest = total - weight if total > weight else 0.0
    left_mixing += mixing(left, weight, entropy)
    right_mixing += mixing(right, rest, entropy)
    return left + weight, left_mixing, right + rest, right_mixing


@helper
def impurity(left0: float, left1: float, totals: Any, entropy: bool) -> float:
    """The impurity of a cut that has these weights of two classes on its left."""
    right0 = totals[0] - left0 if totals[0] > left0 else 0.0
    # The compiler drops an addition to -0.0, but must keep one to 0.0.
    return impurity_of((left0, -0.0, right0, -0.0), left1, totals[1], entropy)


@helper
def leaves_enough(rows: float, weight: float, node: Node, rules: Rules) -> bool:
    """Whether a left side of these rows and weight, and the rest, both make a large enough leaf."""
    rest = node.totals[0] + node.totals[1] - weight
    has_weight = rules.min_weight == 0.0 or (weight if weight < rest else rest) >= rules.min_weight
    return has_weight and rules.min_rows <= rows <= node.size - rules.min_rows
