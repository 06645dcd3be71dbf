"""The weighted CART under every tree ensemble: its settings, its growth and its fitted form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from imbbench_methods.kernels.ranking import Table
from imbbench_methods.kernels.tree_bounds import MANY_LEVELS, bounded_cut, bounds_space
from imbbench_methods.kernels.tree_classes import best_cut_of_many, class_space, random_cut_of_many
from imbbench_methods.kernels.tree_cuts import best_cut, cut_space, random_cut
from imbbench_methods.kernels.tree_descent import descender, descent_space
from imbbench_methods.kernels.tree_growth import grower, growth_space
from imbbench_methods.kernels.tree_walks import LONG_TABLE, walked_cut

# Rows and nodes are numbered in 32 bits, and a tree has up to twice as many nodes as rows.
MAX_ROWS = 2**31 - 1


@dataclass(frozen=True)
class TreeSettings:
    """scikit-learn's tree parameters, with counts resolved.

    Attributes:
        random_cuts: Makes extra-trees.
        votes: A leaf gives all to its heaviest class; on a tie, to the first.
    """

    max_depth: int = MAX_ROWS
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: int = MAX_ROWS
    entropy: bool = False
    random_cuts: bool = False
    votes: bool = False


@dataclass(frozen=True)
class Trees:
    """Fitted trees, node after node and tree after tree.

    Attributes:
        links: A node's column, and how many nodes further on its left child is. The right child
            follows the left one. A leaf's second link is 0.
        numbers: A node's threshold, above which rows go right (infinite in a leaf), and its value.
            Of two classes, the value is class 1's share of the node's weight.
        sizes: The number of nodes in each tree.
        classes, shares: Of more classes, a leaf lists those that it has, and their shares. Its
            value is then where its entries start, and its first link is their number.
    """

    links: np.ndarray
    numbers: np.ndarray
    sizes: np.ndarray
    classes: np.ndarray
    shares: np.ndarray
    n_classes: int

    def leaf_sums(self, columns: np.ndarray) -> np.ndarray:
        """For each row of `to_columns(X)`, its leaves' summed shares of class 1, or of each."""
        n_rows, many = columns.shape[1], self.n_classes > 2
        sums = np.zeros((n_rows, self.n_classes) if many else n_rows)
        trees = self.links, self.numbers, self.sizes, self.classes, self.shares
        descender(many)(trees, columns, descent_space(n_rows), sums)
        return sums

    def with_values(self, values: np.ndarray) -> Trees:
        """The same splits of two classes, with other node values."""
        return replace(self, numbers=np.column_stack([self.numbers[:, 0], values]))


def join(parts: Sequence[Trees], factors: Sequence[float] | None = None) -> Trees:
    """All the parts' trees, in order, each part's shares times its factor."""
    arrays = zip(*((p.links, p.numbers, p.sizes, p.classes, p.shares) for p in parts), strict=True)
    links, numbers, sizes, classes, shares = map(np.concatenate, arrays)
    n_nodes, n_entries = np.array([(len(part.links), len(part.shares)) for part in parts]).T
    n_classes = parts[0].n_classes
    if n_classes > 2:
        numbers[:, 1] += np.repeat(np.cumsum(n_entries) - n_entries, n_nodes)
    if factors is not None:
        values, counts = (shares, n_entries) if n_classes > 2 else (numbers[:, 1], n_nodes)
        values *= np.repeat(factors, counts)
    return Trees(links, numbers, sizes, classes, shares, n_classes)


def grow(
    table: Table,
    labels: np.ndarray,
    n_classes: int,
    weights: np.ndarray,
    draws: np.ndarray,
    settings: TreeSettings,
    rng: np.random.Generator,
    *,
    merge_repeats: bool = False,
    balance_classes: bool = False,
) -> Trees:
    """Grow one tree on each line of `draws`, a matrix of row numbers.

    Args:
        labels: Contiguous `intp`, from 0 to `n_classes - 1`.
        weights: Contiguous float64, not negative. A row of no weight is not in the tree.
        merge_repeats: A row drawn twice is one row of twice the weight, as in scikit-learn's
            bootstrap. Otherwise it is two rows. Only the limits on node sizes can tell.
        balance_classes: Give every class the same weight in each tree.
    """
    n_trees, per_tree = draws.shape
    most_leaves = min(per_tree, 1 << min(settings.max_depth, 32))
    most_entries = n_trees * min(per_tree, most_leaves * n_classes) if n_classes > 2 else 0
    links = np.empty((2 * n_trees * most_leaves, 2), np.uint32)
    numbers = np.empty(links.shape)
    sizes = np.empty(n_trees, np.int64)
    classes, shares = np.empty(most_entries, np.uint32), np.empty(most_entries)
    search, own = _search(table, n_classes, weights, draws, settings, balance_classes)
    n_nodes, n_entries = grower(search)(
        tuple(table.keyed if settings.random_cuts else table.ranked),
        (
            labels,
            weights,
            draws.astype(np.uint32, copy=False).ravel(),
            merge_repeats,
            balance_classes,
        ),
        (
            settings.max_depth,
            settings.min_samples_split,
            settings.min_samples_leaf,
            settings.min_weight_fraction_leaf,
            settings.max_features,
            settings.entropy,
            settings.votes,
        ),
        int(rng.random() * 2**53),
        growth_space(*table.X.shape, per_tree, settings.max_depth),
        own,
        (links, numbers, sizes, (classes, shares)),
    )
    nodes = _first(links, n_nodes), _first(numbers, n_nodes)
    return Trees(*nodes, sizes, _first(classes, n_entries), _first(shares, n_entries), n_classes)


def _search(
    table: Table,
    n_classes: int,
    weights: np.ndarray,
    draws: np.ndarray,
    settings: TreeSettings,
    balance_classes: bool,
) -> tuple[Callable[..., Any], Any]:
    """The search for cuts that suits the table, and its scratch space."""
    n_rows, per_tree = len(weights), draws.shape[1]
    if n_classes > 2:
        search = random_cut_of_many if settings.random_cuts else best_cut_of_many
        return search, class_space(n_rows, per_tree, n_classes)
    if settings.random_cuts:
        is_whole_table = per_tree == n_rows >= LONG_TABLE and (draws == table.all_rows).all()
        if is_whole_table and not balance_classes and (weights == 1).all():
            return walked_cut, (table.order, np.empty(n_rows, np.uint32))
        return random_cut, None
    limits_leaves = settings.min_samples_leaf > 1 or settings.min_weight_fraction_leaf > 0
    if n_rows >= MANY_LEVELS and not limits_leaves and table.ranked.levels.max() >= MANY_LEVELS:
        return bounded_cut, bounds_space(n_rows, per_tree)
    return best_cut, cut_space(n_rows, per_tree)


def _first(array: np.ndarray, count: int) -> np.ndarray:
    """`array[:count]`, copied where a view would keep much unused room alive."""
    if count == len(array):
        return array
    return array[:count] if 2 * count > len(array) else array[:count].copy()
