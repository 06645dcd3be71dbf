"""Quade's test, aligned ranks, and Shaffer's and Finner's corrections, against outside answers."""

import json
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from scipy import stats

from imbbench.analysis.compare import compare
from imbbench.stats.corrections import finner, shaffer
from imbbench.stats.friedman import critical_difference
from imbbench.stats.holm import holm
from imbbench.stats.ranks import ranks
from imbbench.stats.weighted_ranks import aligned_ranks, quade

TABLE = pd.DataFrame(
    np.random.default_rng(0).random((12, 5)) + np.arange(5) * 0.15, columns=list("abcde")
)
# Cases of five hand lotions sold in seven stores: Conover's example in R's `?quade.test`.
LOTIONS = pd.DataFrame(
    [
        [5, 4, 7, 10, 12],
        [1, 3, 1, 0, 2],
        [16, 12, 22, 22, 35],
        [5, 4, 3, 5, 4],
        [10, 9, 7, 13, 10],
        [19, 18, 28, 37, 58],
        [10, 7, 6, 8, 7],
    ],
    columns=list("ABCDE"),
    dtype=float,
)


def test_quade_gives_what_r_prints_for_conovers_hand_lotions():
    report = json.loads(compare(LOTIONS).render("json"))
    assert report["quade"] == pytest.approx({"statistic": 3.8293, "p": 0.01519}, abs=5e-5)


@pytest.mark.parametrize("table", [TABLE, LOTIONS], ids=["no ties", "ties"])
def test_quades_pairs_equal_scikit_posthocs(table):
    expected = scikit_posthocs.posthoc_quade(table, dist="normal")
    for pair in compare(table, posthoc="quade").pairs.itertuples():
        assert pair.p == pytest.approx(expected.loc[pair.a, pair.b])


def test_aligned_ranks_equal_saes_1_5():
    """The figures are `friedman_aligned_rank(TABLE, maximize=True)`'s."""
    found = compare(TABLE).aligned_ranks
    assert (found.statistic, found.p) == pytest.approx((22.57090966, 0.00015423413))


def test_friedmans_pairs_with_shaffer_equal_saes_1_5():
    """The figures are `friedman_ph_test(TABLE, True, apv_procedure="Shaffer")`'s."""
    expected = {"be": 0.000628, "ae": 0.001804, "bc": 0.040238, "ac": 0.120821, "de": 0.233203}
    expected |= {"bd": 0.233203, "ad": 0.485341, "ce": 0.590117, "cd": 0.877156, "ab": 0.877156}
    pairs = compare(TABLE, posthoc="friedman", correction="shaffer").pairs
    found = {"".join(sorted(pair.a + pair.b)): pair.p_shaffer for pair in pairs.itertuples()}
    assert found == pytest.approx(expected, abs=1e-6)
    assert pairs["outcome"].tolist() == (pairs["p_shaffer"] < 0.05).tolist()
    assert pairs["outcome"].sum() == (pairs["p_holm"] < 0.05).sum() + 1


@pytest.mark.parametrize("methods", [2, 3, 4, 5, 6])
def test_shaffers_factors_are_the_counts_of_pairs_that_can_be_equal(methods):
    pairs = list(combinations(range(methods), 2))
    groupings = np.array(list(product(range(methods), repeat=methods)))
    possible = set(sum(groupings[:, a] == groupings[:, b] for a, b in pairs))
    p = 10.0 ** np.arange(-2 * len(pairs), 0, 2)
    factors = [max(n for n in possible if n <= left) for left in range(len(pairs), 0, -1)]
    np.testing.assert_allclose(shaffer(p, methods), p * factors)


def test_no_correction_is_looser_than_none_or_stricter_than_holm():
    for seed in range(20):
        p = np.append(np.random.default_rng(seed).random(8) ** 4, [0, 1])
        for adjusted in (finner(p), shaffer(p, 5)):
            assert (p - 1e-15 <= adjusted).all() and (adjusted <= holm(p) + 1e-15).all()


@pytest.mark.parametrize("weighted", [aligned_ranks, quade])
def test_equal_methods_differ_in_one_pair_of_twenty(weighted):
    random, pair = np.random.default_rng(0), (np.array([0]), np.array([1]))
    tables = random.normal(size=(1000, 20, 4)) + random.normal(0, 5, (1000, 20, 1))
    alarms = np.mean([weighted(table).pairs(*pair)[1] < 0.05 for table in tables])
    assert 0.03 < alarms < 0.065


@pytest.mark.parametrize("posthoc", ["friedman", "aligned", "quade"])
def test_errors_rank_as_their_opposites_do(posthoc):
    scores, errors = (
        compare(table, posthoc=posthoc, lower_is_better=table is not TABLE).pairs
        for table in (TABLE, 1 - TABLE)
    )
    columns = ["a", "b", "statistic", "p", "outcome"]
    pd.testing.assert_frame_equal(scores[columns], errors[columns])
    assert scores.query("a == 'e' and b == 'a'")["outcome"].item() == 1


@pytest.mark.parametrize(("methods", "alpha"), [(2, 0.05), (10, 0.1), (1000, 0.001)])
def test_the_critical_difference_has_scipys_quantile(methods, alpha):
    quantile = stats.studentized_range.ppf(1 - alpha, methods, np.inf)
    expected = quantile * np.sqrt(methods * (methods + 1) / (12 * 25))
    assert critical_difference(25, methods, alpha) == pytest.approx(expected, rel=1e-9)


def test_ranks_equal_scipys():
    table = np.random.default_rng(0).integers(5, size=(200, 9)) / 4
    np.testing.assert_array_equal(ranks(table), stats.rankdata(-table, axis=1))
