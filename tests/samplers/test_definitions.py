"""Each sampler of our own against its definition, on tables small enough to work by hand."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from imbbench_methods.samplers.generators import SmoteGenerator
from imbbench_methods.samplers.neighbourhood import nearest
from imbbench_methods.samplers.prowsyn import proximity_levels
from imbbench_methods.samplers.safe_level import SafeLevelGenerator, gap_range
from imbbench_methods.samplers.smom import SmomGenerator, count_in_balls, in_dense_cluster
from imbbench_methods.samplers.tempc import hard_region
from sampler_inputs import blobs, line, new_rows, resample, sampler

FAR_AWAY = list(range(1000, 1400))


def fitted(generator, X, y):
    return generator.fit(X, y == 1, np.random.default_rng(0))


def test_no_row_is_its_own_neighbour_among_copies():
    found = nearest(np.zeros((9, 2)), np.arange(9), 3)
    assert all(row not in others and len(set(others)) == 3 for row, others in enumerate(found))


def test_smote_rows_lie_between_neighbours_and_fill_the_gap():
    generator = fitted(SmoteGenerator(k_neighbors=1), *line([0, 1, 10, 12], FAR_AWAY))
    rows = generator.draw(4000, np.random.default_rng(1)).ravel()
    counts = np.histogram(rows, [0, 0.5, 1, 10, 11, 12])[0]
    np.testing.assert_allclose(counts, [1000, 1000, 0, 1000, 1000], rtol=0.1)


def test_msmote_never_seeds_from_noise():
    X, y = line([0, 1, 2, 3, 4, 5, 1200.5], FAR_AWAY)
    rows = new_rows(sampler("msmote"), X, y)
    assert len(rows) == 393
    assert rows.max() <= 5


def test_msmote_moves_border_rows_towards_their_nearest_partner_only():
    X, y = line([0, 1, 10, 11], [0.4, 10.4, *FAR_AWAY])
    rows = new_rows(sampler("msmote", k_neighbors=2), X, y)
    assert ((rows > 1) & (rows < 10)).sum() == 0 < len(rows)
    safe = new_rows(sampler("msmote", k_neighbors=2), *line([0, 1, 10, 11], FAR_AWAY))
    assert ((safe > 1) & (safe < 10)).any()


@pytest.mark.parametrize("name", ["msmote", "safe_level_smote", "mdo", "knn_smote"])
def test_a_minority_of_noise_is_returned_as_it_is(name):
    X, y = line(np.arange(6) * 50 + 1000.5, FAR_AWAY)
    X_out, _, notes = resample(sampler(name), X, y)
    np.testing.assert_array_equal(X_out, X)
    assert "nothing synthesised" in notes


@pytest.mark.parametrize(
    ("levels", "gaps"),
    [((4, 2), (0, 0.5)), ((1, 4), (0.75, 1)), ((3, 0), (0, 0)), ((2, 2), (0, 1)), ((0, 3), (1, 1))],
)
def test_safe_levels_bound_the_gap(levels, gaps):
    assert gap_range(*np.array(levels)) == gaps


def test_safe_level_rows_keep_to_the_safer_parent():
    # Row 0 has both other minority rows as neighbours; row 4 has one, and row -3 has two.
    X, y = line([-3, 0, 4], [7, *FAR_AWAY])
    rows = fitted(SafeLevelGenerator(2), X, y).draw(3000, np.random.default_rng(0))
    assert 1.9 < rows.max() <= 2
    assert rows.min() < -2.9


def test_the_hard_region_holds_the_minority_and_its_nearest_majority():
    X, y = line([0, 1], [2, 3, 10, 11])
    assert X[hard_region(X, y == 1, 1)].ravel().tolist() == [0, 1, 2]


@pytest.mark.parametrize("apart", [0.5, 2, 20])
def test_tempc_balances_the_hard_region_and_no_more(apart):
    X, y = blobs(600, 40, apart=apart)
    shortfall = hard_region(X, y == 1, 5).sum() - 2 * 40
    assert len(new_rows(sampler("tempc_ssmote"), X, y)) == max(0, shortfall)


def test_mdo_keeps_a_seeds_mahalanobis_distance():
    X, y = blobs(400, 12, apart=40)
    X = X @ np.array([[1, 0.8, 0], [0, 1, 0.5], [0, 0, 3]])
    seeds, rows = X[y == 1], new_rows(sampler("mdo"), X, y)
    centre, inverse = seeds.mean(axis=0, keepdims=True), np.linalg.inv(np.cov(seeds.T))
    radii, seed_radii = (cdist(part, centre, "mahalanobis", VI=inverse) for part in (rows, seeds))
    assert cdist(radii, seed_radii).min(axis=1).max() < 1e-9
    assert cdist(radii, seed_radii).min(axis=0).max() < 1e-9
    assert len(np.unique(rows, axis=0)) == 388


def test_mdo_stays_in_the_seeds_subspace():
    X, y = blobs(apart=40)
    rows = new_rows(sampler("mdo"), np.column_stack([X, 2 * X[:, 1], np.full(len(X), 0.1)]), y)
    np.testing.assert_allclose(rows[:, 3], 2 * rows[:, 1], atol=1e-9)
    assert (rows[:, 4] == 0.1).all()


def test_ball_counts_match_the_angle_test():
    X, _ = blobs()
    start, end = X[:50], X[50:100]
    obtuse = ((X - start[:, None]) * (X - end[:, None])).sum(axis=2) <= 0
    np.testing.assert_array_equal(count_in_balls(X, start, end), obtuse.sum(axis=1))


def test_smom_weighs_a_partner_by_the_rows_in_between():
    generator = fitted(SmomGenerator(2), *line([0, -1, 8], [2, 3, 4, 5, 6, 7]))
    clear, blocked = 1 + 0.2 * np.exp(-1), np.exp(-6 / 12) + 0.2 * np.exp(-2 / 8)
    assert generator.partners_[:2].tolist() == [1, 2]
    np.testing.assert_allclose(
        generator.chances_[:2], np.array([clear, blocked]) / (clear + blocked) / 3
    )


def test_smom_avoids_small_classes_most_and_mixtures_too():
    X = np.array([0, -1, 8, 2, 3, 4, 5, 6, *range(100, 140)], dtype=float)[:, None]
    y = np.array([1, 1, 1, 0, 0, 0, 2, 3, *[0] * 40])
    chances = fitted(SmomGenerator(2, labels=y), X, y).chances_[:2]
    # Between 0 and 8 lie three rows of the large class and one of each of two small ones.
    clear = 1 + 0.2 * np.exp(-1)
    blocked = np.exp(-(3 + 2 * 2) / 12 - 0.2) + 0.2 * np.exp(-2 / 7)
    np.testing.assert_allclose(chances, np.array([clear, blocked]) / (clear + blocked) / 3)


def test_smom_seeds_in_a_large_dense_cluster_choose_evenly():
    X, y = line([*range(12), *range(500, 507), 1200.5], FAR_AWAY + list(range(510, 520)))
    assert in_dense_cluster(X, y == 1).tolist() == [True] * 12 + [False] * 8
    chances = fitted(SmomGenerator(), X, y).chances_.reshape(20, 12)
    np.testing.assert_allclose(chances[:12], 1 / 240)
    assert np.ptp(chances[-1]) > 0


def test_knn_smote_keeps_exactly_the_candidates_that_knn_calls_minority():
    X, y = blobs(900, 60)
    rng = np.random.default_rng(np.random.RandomState(0).randint(2**31 - 1))
    candidates = SmoteGenerator().fit(X, y == 1, rng).draw(840, rng)
    accepted = KNeighborsClassifier(5).fit(X, y).predict(candidates) == 1
    assert 0 < accepted.sum() < 840
    np.testing.assert_array_equal(new_rows(sampler("knn_smote"), X, y), candidates[accepted])


def test_overlap_under_ranks_by_minority_neighbours_and_then_by_distance():
    # Only 1.6 and -4 have minority neighbours, though 5.1, 5.2 and 5.3 are nearer than -4.
    X, y = line([0, 1, 2.5], [-4, -9, -9.5, -20, 1.6, 5.1, 5.2, 5.3])
    X_out, y_out = sampler("overlap_under", n_neighbors=2).fit_resample(X, y)
    assert X_out[y_out == 0].ravel().tolist() == [-4, 1.6, 5.1]
    assert y_out.sum() == 3


@pytest.mark.parametrize(
    ("topology", "count", "expected"),
    [
        ("star", 6, [2, 4, 4, 5, 9, 12]),
        ("bus", 4, [1, 2, 7, 11]),
        ("mesh", 3, [1.5, 7.5, 9]),
    ],
)
def test_polynom_fit_spaces_rows_evenly_along_its_lines(topology, count, expected):
    X, y = line([0, 3, 15], FAR_AWAY[: 3 + count])
    rows = new_rows(sampler("polynom_fit_smote", topology=topology), X, y)
    np.testing.assert_allclose(np.sort(rows.ravel()), expected)


def test_the_mesh_joins_every_pair_once():
    values = 2.0 ** np.arange(6)
    rows = new_rows(sampler("polynom_fit_smote", topology="mesh"), *line(values, FAR_AWAY[:21]))
    assert set(2 * rows.ravel()) == {a + b for a in values for b in values if a < b}


def test_prowsyn_peels_levels_and_favours_the_outer_ones():
    X, y = line([0, 1, 10, 11, 20, 21, 22], range(1000, 5007))
    levels = proximity_levels(X[y == 1], X[y == 0], k=2, levels=3)
    assert levels.tolist() == [2, 2, 2, 1, 1, 0, 0]
    rows = new_rows(sampler("prowsyn", k_neighbors=2, n_levels=3), X, y)
    shares = np.histogram(rows, [0, 10, 11, 20, 21, 22])[0] / 4000
    weights = np.exp([-2, -np.inf, -1, -np.inf, 0])
    np.testing.assert_allclose(shares, weights / weights.sum(), atol=0.02)
