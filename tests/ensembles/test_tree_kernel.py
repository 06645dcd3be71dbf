"""The compiled tree against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import entr
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from imbbench_methods.kernels import trees
from imbbench_methods.kernels.ranking import Table, rank_columns, to_columns
from imbbench_methods.kernels.trees import TreeSettings, grow

COLUMNS = {
    "continuous": lambda rng, n: rng.normal(size=n),
    "rounded": lambda rng, n: rng.normal(size=n).round(1),
    "few levels": lambda rng, n: rng.integers(-2, 3, n),
    "binary": lambda rng, n: rng.random(n) < 0.3,
    "sparse": lambda rng, n: rng.normal(size=n) * (rng.random(n) < 0.08),
    "constant": lambda rng, n: np.full(n, 3.0),
}


def table(rng, n_rows, kinds, rate, n_classes=2):
    X = np.column_stack([COLUMNS[kind](rng, n_rows) for kind in kinds]).astype(float)
    # On this grid single precision is exact, and no values are too close for scikit-learn.
    X = np.round(X * 2**16) / 2**16
    risk = X.sum(axis=1) + rng.normal(size=n_rows)
    y = (risk > np.quantile(risk, 1 - rate)).astype(np.intp)
    if n_classes > 2:
        # Further classes divide the positives, partly by a column and partly at random.
        y *= 1 + (rng.integers(n_classes // 2 + 1, size=n_rows) + (X[:, 0] > 0)) % (n_classes - 1)
    return X, y


def one_tree(X, y, weights=None, seed=0, n_classes=2, **limits):
    weights = np.ones(len(y)) if weights is None else weights
    rng, rows = np.random.default_rng(seed), np.arange(len(y))[None]
    return grow(Table(X), y.astype(np.intp), n_classes, weights, rows, TreeSettings(**limits), rng)


def shares_of(tree, X):
    sums = tree.leaf_sums(to_columns(X))
    return sums if sums.ndim == 2 else np.column_stack([1 - sums, sums])


def impurity(y, weights, sides, entropy):
    total = 0.0
    for side in sides:
        shares = np.bincount(y[side], weights[side]) / weights[side].sum()
        total += weights[side].sum() * (entr(shares).sum() if entropy else shares @ (1 - shares))
    return total


@config_context(skip_parameter_validation=True)
def assert_best_at_every_node(tree, X, y, weights, min_leaf, entropy, depth):
    """Each split is scikit-learn's for that node's rows, or else exactly as good."""
    stump = DecisionTreeClassifier(
        criterion="entropy" if entropy else "gini", max_depth=1, min_samples_leaf=min_leaf
    )
    waiting = [(0, np.flatnonzero(weights), 0)]
    while waiting:
        node, rows, level = waiting.pop()
        X_node, y_node, w_node = X[rows], y[rows].astype(int), weights[rows]
        (column, offset), (threshold, value) = tree.links[node].tolist(), tree.numbers[node]
        shares = np.bincount(y_node, w_node, tree.n_classes) / w_node.sum()
        if tree.n_classes == 2:
            assert abs(value - shares[1]) < 1e-12
        elif offset == 0:
            assert abs(shares_of(tree, X_node) - shares).max() < 1e-12
        if level == depth or y_node.min() == y_node.max():
            assert offset == 0
            continue
        theirs = stump.fit(X_node.astype(np.float32), y_node, w_node, check_input=False).tree_
        assert (offset == 0) == (theirs.node_count == 1)
        if offset == 0:
            continue
        left = X_node[:, column] <= threshold
        assert min(left.sum(), (~left).sum()) >= min_leaf
        assert threshold == (X_node[left, column].max() + X_node[~left, column].min()) / 2
        if (column, threshold) != (theirs.feature[0], theirs.threshold[0]):
            their_left = X_node[:, theirs.feature[0]] <= theirs.threshold[0]
            assert impurity(y_node, w_node, (left, ~left), entropy) == pytest.approx(
                impurity(y_node, w_node, (their_left, ~their_left), entropy), rel=1e-10, abs=1e-12
            )
        waiting.append((node + offset, rows[left], level + 1))
        waiting.append((node + offset + 1, rows[~left], level + 1))


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("classes", [[2], [3, 5, 30]], ids=["two", "many"])
@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 2**31),
    n_rows=st.integers(2, 200),
    kinds=st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=5),
    rate=st.sampled_from([0.05, 0.3, 0.5, 0.9]),
    weighting=st.sampled_from(["none", "counts", "real"]),
    min_leaf=st.sampled_from([1, 1, 2, 7]),
    entropy=st.booleans(),
    depth=st.sampled_from([2, 1000]),
)
def test_every_split_is_scikit_learns_or_ties_with_it(
    classes, seed, n_rows, kinds, rate, weighting, min_leaf, entropy, depth
):
    rng = np.random.default_rng(seed)
    n_classes = classes[seed % len(classes)]
    X, y = table(rng, n_rows, kinds, rate, n_classes)
    weights = {
        "none": np.ones(n_rows),
        "counts": rng.multinomial(n_rows, np.full(n_rows, 1 / n_rows)).astype(float),
        "real": rng.lognormal(sigma=2, size=n_rows),
    }[weighting]
    tree = one_tree(
        X, y, weights, seed, n_classes, max_depth=depth, min_samples_leaf=min_leaf, entropy=entropy
    )
    assert_best_at_every_node(tree, X, y, weights, min_leaf, entropy, depth)


@pytest.mark.parametrize("seed", range(12))
def test_bounds_on_a_long_table_never_hide_the_best_split(seed):
    rng = np.random.default_rng(seed)
    X, y = table(rng, 30_000, ["continuous"] * 3 + ["rounded"], (0.001, 0.05, 0.5)[seed % 3])
    if seed % 2:
        y = rng.permutation(y)
    # A third of one column shares a value, so one range of its ranks is far the heaviest.
    X[:, 0] = np.maximum(X[:, 0], -0.5)
    weights = rng.lognormal(sigma=seed // 4, size=len(y))
    entropy = seed % 4 > 1
    tree = one_tree(X, y, weights, seed, max_depth=5, entropy=entropy)
    assert_best_at_every_node(tree, X, y, weights, 1, entropy, 5)


@pytest.mark.parametrize(("min_leaf", "n_classes"), [(1, 2), (3, 2), (1, 4)])
def test_small_nodes_of_a_large_table_split_as_well(min_leaf, n_classes):
    rng = np.random.default_rng(1)
    X, y = table(rng, 20_000, ["continuous", "continuous", "sparse"], 0.01, n_classes)
    weights = rng.random(len(y))
    tree = one_tree(X, y, weights, 0, n_classes, min_samples_leaf=min_leaf)
    assert_best_at_every_node(tree, X, y, weights, min_leaf, False, None)


@pytest.mark.parametrize("n_classes", [2, 5])
def test_new_rows_get_scikit_learns_probabilities(n_classes):
    rng = np.random.default_rng(2)
    X, y = table(rng, 5003, ["continuous"] * 4, 0.3, n_classes)
    weights, X_new = rng.random(len(y)), rng.normal(size=(20_001, 4))
    for depth in (1, 4):
        ours = one_tree(X, y, weights, 0, n_classes, max_depth=depth, min_samples_split=400)
        theirs = DecisionTreeClassifier(max_depth=depth, min_samples_split=400).fit(X, y, weights)
        np.testing.assert_allclose(shares_of(ours, X_new), theirs.predict_proba(X_new), atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_limit_on_leaf_weight_gives_scikit_learns_leaves(seed, n_classes):
    rng = np.random.default_rng(seed)
    X, y = table(rng, 1000, ["continuous", "rounded", "binary", "sparse"], 0.2, n_classes)
    weights = rng.lognormal(size=len(y))
    ours = one_tree(X, y, weights, 0, n_classes, min_weight_fraction_leaf=0.04)
    theirs = DecisionTreeClassifier(min_weight_fraction_leaf=0.04).fit(X, y, weights)
    np.testing.assert_allclose(shares_of(ours, X), theirs.predict_proba(X), atol=1e-12)


def test_depth_has_no_hidden_limit():
    X, y = np.arange(3000.0)[:, None], np.arange(3000) % 2 == 1
    np.testing.assert_array_equal(one_tree(X, y).leaf_sums(to_columns(X)), y)


@pytest.mark.parametrize("random_cuts", [False, True])
def test_constant_columns_do_not_end_the_search(random_cuts):
    X, y = table(np.random.default_rng(3), 300, ["constant"] * 9 + ["binary", "continuous"], 0.3)
    tree = one_tree(X, y, max_features=1, random_cuts=random_cuts)
    np.testing.assert_array_equal(tree.leaf_sums(to_columns(X)), y)


@pytest.mark.parametrize("seed", range(6))
def test_walks_along_sorted_columns_give_the_trees_of_plain_random_cuts(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X, y = table(rng, 20_000, list(COLUMNS), (0.002, 0.1, 0.5)[seed % 3])
    X[:, 0] = X[:, 0] ** 5
    limits = {"max_features": 3, "random_cuts": True, "min_samples_leaf": 1 + 20 * (seed % 2)}
    walked = one_tree(X, y, seed=seed, **limits)
    monkeypatch.setattr(trees, "LONG_TABLE", np.inf)
    plain = one_tree(X, y, seed=seed, **limits)
    np.testing.assert_array_equal(walked.links, plain.links)
    np.testing.assert_array_equal(walked.numbers, plain.numbers)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_random_cuts_part_neighbouring_numbers_on_both_sides_of_zero(n_classes):
    steps = np.arange(-4, 5)
    X = np.concatenate([steps * 2.0**-149, 1.5 + steps * 2.0**-23, -1.5 + steps * 2.0**-23])[
        :, None
    ]
    y = np.arange(len(X)) % n_classes
    for seed in range(20):
        tree = one_tree(X, y, None, seed, n_classes, random_cuts=True)
        np.testing.assert_array_equal(shares_of(tree, X), np.eye(n_classes)[y])


def test_columns_are_drawn_as_scikit_learn_draws_them():
    X, y = table(np.random.default_rng(4), 200, ["constant"] * 4 + ["binary", "rounded"] * 2, 0.3)
    ours, theirs = np.zeros((2, 8))
    for seed in range(300):
        links = one_tree(X, y, seed=seed, max_features=2).links
        ours += np.bincount(links[links[:, 1] > 0, 0], minlength=8)
        used = DecisionTreeClassifier(max_features=2, random_state=seed).fit(X, y).tree_.feature
        theirs += np.bincount(used[used >= 0], minlength=8)
    np.testing.assert_allclose(ours, theirs, rtol=0.1)


def test_random_thresholds_are_uniform_between_the_extremes():
    X, y = np.array([[0.0], [0.1], [10.0]]), np.array([False, False, True])
    cuts = [one_tree(X, y, seed=seed, random_cuts=True).numbers[0, 0] for seed in range(1000)]
    np.testing.assert_allclose(np.quantile(cuts, [0, 0.25, 0.5, 1]), [0, 2.5, 5, 10], atol=0.5)


@settings(deadline=None, derandomize=True)
@given(st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False), min_size=1))
def test_ranks_are_those_of_numpy(column):
    ranked = rank_columns(to_columns(np.array([*column, 0.0, -0.0])[:, None]))
    values, ranks = np.unique([*column, 0.0, -0.0], return_inverse=True)
    np.testing.assert_array_equal(ranked.ranks[0], ranks)
    np.testing.assert_array_equal(ranked.values[0, : ranked.levels[0]], values)
