"""The weighted CART under every tree ensemble: its settings, its growth and its fitted form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from imbbench_methods.kernels.ranking import RankedColumns
from imbbench_methods.kernels.tree_descent import add_leaf_values
from imbbench_methods.kernels.tree_growth import grow_trees

# Rows and nodes are numbered in 32 bits, and a tree has up to twice as many nodes as rows.
MAX_ROWS = 2**31 - 1


@dataclass(frozen=True)
class TreeSettings:
    """scikit-learn's tree parameters, with counts resolved. `random_cuts` makes extra-trees."""

    max_depth: int = MAX_ROWS
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: int = MAX_ROWS
    entropy: bool = False
    random_cuts: bool = False


@dataclass(frozen=True)
class Trees:
    """Fitted trees, node after node and tree after tree.

    Attributes:
        links: A node's column, and how many nodes further on its left child is. The right child
            follows the left one. A leaf has (0, 0).
        numbers: A node's threshold, above which rows go right (infinite in a leaf), and its value.
            Fresh from `grow`, the value is class 1's share of the node's weight.
        sizes: The number of nodes in each tree.
    """

    links: np.ndarray
    numbers: np.ndarray
    sizes: np.ndarray

    def leaf_sums(self, columns: np.ndarray) -> np.ndarray:
        """For each row of `ranking.to_columns(X)`, the sum of its leaves' values."""
        sums = np.zeros(columns.shape[1])
        add_leaf_values(self.links, self.numbers, self.sizes, columns, sums)
        return sums

    def with_values(self, values: np.ndarray) -> Trees:
        """The same splits with other node values."""
        numbers = self.numbers.copy()
        numbers[:, 1] = values
        return Trees(self.links, numbers, self.sizes)

    @property
    def values(self) -> np.ndarray:
        return self.numbers[:, 1]


def join(parts: Sequence[Trees]) -> Trees:
    """All the parts' trees, in order."""
    return Trees(
        np.concatenate([part.links for part in parts]),
        np.concatenate([part.numbers for part in parts]),
        np.concatenate([part.sizes for part in parts]),
    )


def grow(
    ranked: RankedColumns,
    labels: np.ndarray,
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
        labels: True for class 1.
        weights: Contiguous float64, not negative. A row of no weight is not in the tree.
        merge_repeats: A row drawn twice is one row of twice the weight, as in scikit-learn's
            bootstrap. Otherwise it is two rows. Only the limits on node sizes can tell.
        balance_classes: Give both classes the same weight in each tree.
    """
    n_trees, per_tree = draws.shape
    most_nodes = n_trees * min(2 * per_tree, 2 << min(settings.max_depth, 32))
    links = np.empty((most_nodes, 2), np.uint32)
    numbers = np.empty((most_nodes, 2))
    sizes = np.empty(n_trees, np.int64)
    used = grow_trees(
        ranked.ranks,
        ranked.values,
        ranked.levels,
        ranked.usual_ranks,
        labels,
        weights,
        draws.astype(np.uint32, copy=False).ravel(),
        merge_repeats,
        balance_classes,
        settings.max_depth,
        settings.min_samples_split,
        settings.min_samples_leaf,
        settings.min_weight_fraction_leaf,
        settings.max_features,
        settings.entropy,
        settings.random_cuts,
        int(rng.random() * 2**53),
        links,
        numbers,
        sizes,
    )
    # A view would keep the unused room alive.
    if 2 * used > most_nodes:
        return Trees(links[:used], numbers[:used], sizes)
    return Trees(links[:used].copy(), numbers[:used].copy(), sizes)
