"""The statistics against SciPy, scikit-posthocs and their definitions."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
import scikit_posthocs
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from imbbench.stats import bayes, power_warning
from imbbench.stats.blocks import complete_block
from imbbench.stats.friedman import friedman, nemenyi
from imbbench.stats.groups import cliques, pareto_front
from imbbench.stats.power import units_needed
from imbbench.stats.ranks import differences, mean_intervals, ranks, win_rates
from imbbench.stats.ttest import corrected_t_test, margin
from imbbench.stats.wilcoxon import wilcoxon

quick = settings(derandomize=True, max_examples=60, deadline=None)
shapes = st.tuples(st.integers(1, 7), st.integers(1, 7))


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("units", [2, 7, 14, 25, 50, 51, 99])
@pytest.mark.parametrize(("zeros", "scipy_name"), [("split", "zsplit"), ("drop", "wilcox")])
def test_wilcoxon_equals_scipy_pair_by_pair(random, units, zeros, scipy_name):
    untied = random.normal(0.3, 1, (4, units))
    one_zero = np.append(0, untied[0, 1:])
    tied = [row for row in (untied * 2).round() if row.any()]
    rows = np.vstack([untied, one_zero, *tied])
    expected = [stats.wilcoxon(row, zero_method=scipy_name) for row in rows]
    found = wilcoxon(rows, zeros=zeros)
    np.testing.assert_allclose(found.p, [each.pvalue for each in expected], rtol=1e-9)
    np.testing.assert_allclose(found.statistic, [each.statistic for each in expected])


def test_wilcoxon_is_exact_with_ties_up_to_thirteen_units():
    assert wilcoxon(np.array([0.0, *[1] * 12])).p == pytest.approx(2 / 2**12)


@pytest.mark.parametrize("units", [1, 5, 20, 60])
def test_identical_methods_give_p_of_one(units):
    nothing = np.zeros((1, units))
    assert wilcoxon(nothing).p == wilcoxon(nothing, zeros="drop").p == 1
    assert corrected_t_test(nothing, 0.25)[1] == 1
    assert friedman(ranks(np.ones((units, 3)))).f_p == 1
    assert bayes.signed_rank(nothing, rope=0, samples=100).tolist() == [[0, 1, 0]]


def test_noise_breaks_no_tie_and_small_scales_keep_their_order():
    first, second = differences([0.825, 0.375], [0.775, 0.325])
    assert first == second
    assert ranks([[0.1 + 0.2, 0.3, 0.2], [1e-20, 3e-20, 2e-20]]).tolist() == [
        [1.5, 1.5, 3],
        [3, 1, 2],
    ]


def test_friedman_and_nemenyi_equal_the_libraries(random):
    table = (random.normal(size=(15, 5)) + np.arange(5) / 3).round(1)
    found, expected = friedman(ranks(table)), stats.friedmanchisquare(*table.T)
    assert (found.statistic, found.p) == pytest.approx((expected.statistic, expected.pvalue))
    mean = ranks(table).mean(axis=0)
    np.testing.assert_allclose(
        nemenyi(mean[0] - mean[1:], 15, 5),
        scikit_posthocs.posthoc_nemenyi_friedman(table).iloc[0, 1:],
        atol=1e-6,
    )


def test_rank_intervals_agree_with_scipys_bootstrap(random):
    unit_ranks = ranks(random.normal(size=(40, 4)) + np.arange(4))
    expected = stats.bootstrap((unit_ranks,), np.mean, method="percentile", rng=0)
    np.testing.assert_allclose(
        mean_intervals(unit_ranks).T, expected.confidence_interval, atol=0.04
    )


def test_win_rate_counts_duels(random):
    table = random.integers(0, 3, (9, 4))
    duels = (np.sign(table[:, :, None] - table[:, None, :]) + 1) / 2
    expected = (duels.sum(axis=2) - 0.5).mean(axis=0) / 3
    np.testing.assert_allclose(win_rates(ranks(table).mean(axis=0)), expected)


def test_without_overlap_the_corrected_t_test_is_students(random):
    values = random.normal(0.5, 1, 10)
    expected = stats.ttest_1samp(values, 0)
    assert corrected_t_test(values, 0)[1] == pytest.approx(expected.pvalue)
    assert values.mean() + margin(values, 0) == pytest.approx(expected.confidence_interval().high)


def test_correlated_t_is_the_mass_of_the_posterior(random):
    values = random.normal(0.01, 0.03, 15)
    posterior = stats.t(14, values.mean(), values.std(ddof=1) * (1 / 15 + 1 / 4) ** 0.5)
    better, _, worse = bayes.correlated_t(values, 0.01, 1 / 4)[0]
    assert (better, worse) == pytest.approx((posterior.sf(0.01), posterior.cdf(-0.01)))


def test_bayesian_signed_rank_equals_its_definition(random):
    gains = random.normal(0.005, 0.03, 8)
    sums = np.add.outer(*[np.append(0, gains)] * 2)
    weights = random.dirichlet([0.5, *[1] * 8], 50_000)
    regions = (sums > 0.02, np.abs(sums) <= 0.02, sums < -0.02)
    masses = [((weights @ region) * weights).sum(axis=1) for region in regions]
    expected = np.bincount(np.argmax(masses, axis=0), minlength=3) / len(weights)
    np.testing.assert_allclose(bayes.signed_rank(gains, 0.01)[0], expected, atol=0.01)


@pytest.mark.parametrize("comparisons", [1, 19, 190])
def test_units_needed_is_where_a_clean_sweep_becomes_significant(comparisons):
    needed = units_needed(comparisons)
    enough, short = (wilcoxon(np.arange(1.0, n + 1)).p * comparisons for n in (needed, needed - 1))
    assert enough < 0.05 <= short
    assert power_warning(needed, comparisons + 1) is None
    assert f"at least {needed} " in power_warning(needed - 1, comparisons + 1)


def test_the_power_warning_loads_no_numpy():
    code = "import sys; from imbbench.stats import power_warning; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@quick
@given(arrays(bool, (7, 7)))
def test_cliques_are_the_maximal_runs_without_a_difference(cells):
    differs = np.triu(cells, 1) | np.triu(cells, 1).T
    runs = [(a, b) for a, b in combinations(range(7), 2) if not differs[a : b + 1, a : b + 1].any()]
    maximal = [(a, b) for a, b in runs if sum(c <= a and b <= d for c, d in runs) == 1]
    assert cliques(differs) == maximal


def test_pareto_front():
    assert pareto_front(np.array([3, 1, 2, 2, 4]), np.array([9, 1, 5, 6, 9])) == [1, 3, 0]


@quick
@given(arrays(bool, shapes))
def test_a_block_has_no_gap_and_keeps_the_wanted_column(present):
    rows, columns = complete_block(present)
    assert present[np.ix_(rows, columns)].all()
    assert bool(len(rows)) == present.any()
    assert (len(columns) > 1) == (present.sum(axis=1) > 1).any()
    rows, columns = complete_block(present, keep=0)
    assert present[np.ix_(rows, columns)].all()
    assert (0 in columns) == present[:, 0].any()
