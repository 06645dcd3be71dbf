"""Verdicts on made-up results, against SciPy and the formulas."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from imbbench import InputError
from imbbench.analysis.claims import judge
from imbbench.catalogue.study import Claim, Experiment, Study
from simulated_results import failing, simulate

SKILLS = {"good": 0.7, "twin": 0.7, "poor": 0.6}


def rulings(results, *pairs, metric="f1", min_ratio=0):
    claims = tuple(Claim(f"{a} > {b}", a, b, metric, "all", min_ratio) for a, b in pairs)
    study = Study("s", "S", "", (), (metric,), (Experiment("all", {}, ()),), claims)
    return judge(study, {"all": results}, "").rulings


def folds_of(results, dataset, metric="f1"):
    own = results.table[results.table["dataset"] == dataset]
    return own.pivot(index="fold", columns="pipeline", values=metric)


@pytest.mark.parametrize("metric", ["f1", "brier"])
@pytest.mark.parametrize("datasets", [1, 20])
def test_each_verdict_is_given_whichever_way_the_metric_points(metric, datasets):
    pairs = [("good", "poor"), ("poor", "twin"), ("good", "twin")]
    found = rulings(simulate(SKILLS, datasets), *pairs, metric=metric)
    assert [r.verdict for r in found] == ["supported", "contradicted", "inconclusive"]
    assert [r.effect for r in found] == pytest.approx([0.1, -0.1, 0], abs=0.02)
    assert all(r.low < r.effect < r.high for r in found)
    assert (found[0].losses, found[1].wins) == (0, 0)


def test_many_families_are_tested_together_as_scipy_would():
    results = simulate(
        {"a": 0.503, "b": 0.5, "c": 0.501}, {f"s{n}": f"f{n % 14}" for n in range(30)}
    )
    table = results.table.assign(family=[results.datasets[n].family for n in results.table.dataset])
    means = table.pivot_table("f1", ["family", "dataset"], "pipeline").groupby("family").mean()
    gaps = [means["a"] - means[other] for other in "bc"]
    low, high = sorted(p := [stats.wilcoxon(gap).pvalue for gap in gaps])
    holm = {low: min(1, 2 * low), high: min(1, max(2 * low, high))}
    for ruling, gap, own in zip(rulings(results, "ab", "ac"), gaps, p, strict=True):
        interval = stats.bootstrap([gap], np.mean, method="percentile", rng=0).confidence_interval
        assert (ruling.data, ruling.units) == ("all", "14 families")
        assert (ruling.effect, ruling.p, ruling.p_holm) == pytest.approx(
            (gap.mean(), own, holm[own])
        )
        assert (ruling.low, ruling.high) == pytest.approx(interval, abs=0.1 * np.ptp(interval))


def test_a_few_sets_are_tested_one_by_one_with_the_corrected_t_test():
    results = simulate({"a": 0.51, "b": 0.5}, 3)
    found = rulings(results, "ab")
    assert [ruling.data for ruling in found] == list(results.datasets)
    for ruling in found:
        folds = folds_of(results, ruling.data)
        gap = folds["a"] - folds["b"]
        spread = stats.t(4, gap.mean(), np.sqrt((1 / 5 + 100 / 400) * gap.var()))
        assert ruling.p == pytest.approx(2 * min(spread.cdf(0), spread.sf(0)))
        assert (ruling.low, ruling.high) == pytest.approx(spread.interval(0.95))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(gap=st.floats(-0.03, 0.03), datasets=st.sampled_from([1, 12]))
def test_a_claim_and_its_reverse_mirror_each_other_and_count_as_one_test(gap, datasets):
    there, back = rulings(simulate({"a": 0.5 + gap, "b": 0.5}, datasets), "ab", "ba")
    assert (there.effect, there.low, there.wins) == (-back.effect, -back.high, back.losses)
    assert there.p == there.p_holm == back.p_holm
    assert {there.verdict, back.verdict} in ({"inconclusive"}, {"supported", "contradicted"})


def test_small_wins_that_one_large_loss_outweighs_are_inconclusive():
    results = simulate({"a": 0.51, "b": 0.5}, 20, noise=0.001)
    results.table.loc[results.table.eval("pipeline == 'a' and dataset == 'set00'"), "f1"] = 0.0
    (ruling,) = rulings(results, "ab")
    assert (ruling.wins, ruling.verdict) == (19, "inconclusive")
    assert ruling.p_holm < 0.05 and ruling.effect < 0


def test_failed_fits_count_against_the_claim_and_are_shown():
    results = failing(simulate(SKILLS, 20), "pipeline == 'good'", "no")
    (ruling,) = rulings(results, ("good", "poor"))
    assert (ruling.verdict, ruling.failed) == ("contradicted", 1)


def test_a_claim_can_keep_to_the_most_imbalanced_sets():
    results = simulate(SKILLS, 36)
    high = [name for name, info in results.datasets.items() if info.rows > 30 * info.positives]
    (ruling,) = rulings(results, ("good", "poor"), min_ratio=30)
    assert (ruling.data, ruling.wins) == ("all, ratio ≥ 30", len(high))
    with pytest.raises(InputError, match="ratio of 900"):
        rulings(results, ("good", "poor"), min_ratio=900)


def test_a_claim_on_missing_values_is_refused():
    results = simulate(SKILLS, 12)
    gaps = replace(results, table=results.table.drop(index=0))
    with pytest.raises(InputError, match="good lacks f1"):
        rulings(gaps, ("good", "poor"))
