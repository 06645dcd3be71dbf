"""The kernel against a sort of all distances."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from imbbench_methods.kernels import neighbour_leaves
from imbbench_methods.kernels.neighbours import NeighbourSearch

TABLES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "heavy tails": lambda rng, shape: rng.standard_cauchy(shape),
    "far from the origin": lambda rng, shape: rng.normal(size=shape) + 1e7,
    "huge": lambda rng, shape: rng.normal(size=shape) * 1e100,
    "tiny": lambda rng, shape: rng.normal(size=shape) * 1e-100,
    "unlike scales": lambda rng, shape: rng.normal(size=shape) * np.logspace(0, 3, shape[1]),
    "tight clumps": lambda rng, shape: (
        rng.integers(2, size=(shape[0], 1)) + rng.normal(size=shape) * 1e-9
    ),
    "small integers": lambda rng, shape: rng.integers(3, size=shape),
    "large integers": lambda rng, shape: rng.integers(5, size=shape) * 4001.0,
    "quarters": lambda rng, shape: rng.integers(6, size=shape) / 4,
    "repeated": lambda rng, shape: rng.normal(size=(9, shape[1]))[rng.integers(9, size=shape[0])],
    "constant": lambda rng, shape: np.full(shape, 0.1),
}


def assert_exact(X, y, wanted, k, among=None):
    distances = cdist(X, X[:among], "sqeuclidean")
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1, kind="stable")[:, :k]
    expected = np.flatnonzero(wanted & (y[nearest] != y[:, None]).any(axis=1))
    rows, neighbours = NeighbourSearch(X, y, among).mixed(wanted, k)
    np.testing.assert_array_equal(rows, expected)
    np.testing.assert_array_equal(neighbours, nearest[expected])


@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 2**32),
    rows=st.integers(30, 400),
    columns=st.sampled_from([1, 2, 5, 33]),
    k=st.sampled_from([1, 3, 5, 20]),
    classes=st.integers(2, 3),
    leaf_rows=st.sampled_from([48, 256]),
    has_outsiders=st.booleans(),
)
def test_it_finds_what_a_full_sort_finds(
    table, seed, rows, columns, k, classes, leaf_rows, has_outsiders
):
    rng = np.random.default_rng(seed)
    X = TABLES[table](rng, (rows, columns))
    y = rng.choice(classes, rows, p=rng.dirichlet(np.ones(classes)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neighbour_leaves, "LEAF_ROWS", leaf_rows)
        assert_exact(X, y, rng.random(rows) < 0.8, k, rows * 3 // 4 if has_outsiders else None)


def test_it_stays_exact_where_most_leaves_are_pruned():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 3))
    y = (X[:, 0] + 0.3 * rng.normal(size=len(X)) > 0.8).astype(int)
    assert_exact(X, y, np.ones(len(X), dtype=bool), 3)


def test_scaling_a_grid_keeps_its_ties():
    rng = np.random.default_rng(0)
    X, y = rng.integers(4, size=(600, 6)), rng.integers(2, size=600)
    everyone = np.ones(600, dtype=bool)
    whole = NeighbourSearch(X, y).mixed(everyone, 3)
    scaled = NeighbourSearch((X - 1.3) / 0.7, y).mixed(everyone, 3)
    np.testing.assert_array_equal(scaled[1], whole[1])


def test_it_leaves_the_table_alone_and_refuses_too_many_neighbours():
    X, y = np.arange(8.0).reshape(4, 2), np.array([0, 0, 1, 1])
    search = NeighbourSearch(X, y)
    np.testing.assert_array_equal(X.ravel(), np.arange(8))
    with pytest.raises(ValueError, match="4 rows cannot each have 4 neighbours"):
        search.mixed(y == 1, 4)
