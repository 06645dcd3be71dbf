"""Results from the literature, which must come out as printed."""

import json

import numpy as np
import pandas as pd
import pytest

from imbbench.analysis.compare import compare
from imbbench.stats.bayes import signed_rank
from imbbench.stats.corrections import finner
from imbbench.stats.holm import holm
from imbbench.stats.ranks import differences
from imbbench.stats.ttest import corrected_t_test
from imbbench.stats.wilcoxon import wilcoxon


@pytest.fixture
def oracles(shared_data):
    return shared_data / "oracles"


@pytest.fixture
def benavoli_pairs(oracles):
    means = pd.read_csv(oracles / "benavoli2017_folds.csv").groupby("dataset_id").mean()
    published = pd.read_csv(oracles / "benavoli2017_pairs.csv")
    return published, differences(means[published["a"]].T, means[published["b"]].T)


def test_demsar_2006(oracles):
    report = json.loads(compare(oracles / "demsar2006_table6.csv").render("json"))
    ranks = {"C4.5": 3.143, "C4.5+m": 2.000, "C4.5+cf": 2.893, "C4.5+m+cf": 1.964}
    assert report["mean_ranks"] == pytest.approx(ranks, abs=5e-4)
    assert report["friedman"]["statistic"] == pytest.approx(10.228, abs=5e-4)
    as_printed = report["friedman"]["without_tie_correction"]
    assert as_printed["statistic"] == pytest.approx(9.28, abs=5e-3)
    assert as_printed["iman_davenport"]["statistic"] == pytest.approx(3.69, abs=5e-3)
    assert report["nemenyi"]["critical_difference"] == pytest.approx(1.25, abs=5e-3)
    (pair,) = (p for p in report["pairs"] if (p["a"], p["b"]) == ("C4.5+m", "C4.5"))
    assert (pair["statistic"], pair["wins"], pair["ties"], pair["losses"]) == (12, 10, 2, 2)


@pytest.mark.parametrize("correct", [holm, finner])
def test_derrac_2011_table_16(oracles, correct):
    published = pd.read_csv(oracles / "derrac2011_table16.csv").sample(frac=1, random_state=0)
    np.testing.assert_allclose(
        correct(published["p"]), published[correct.__name__], rtol=0, atol=4e-6
    )


def test_benavoli_2017_corrected_t(oracles):
    folds = pd.read_csv(oracles / "benavoli2017_folds.csv").set_index(["dataset_id", "split"])
    published = pd.read_csv(oracles / "benavoli2017_corrected_t_nbc_aode.csv")
    nbc, aode = (folds[name].unstack().loc[published["dataset_id"]] for name in ("nbc", "aode"))
    _, p = corrected_t_test(differences(nbc, aode), test_to_train=1 / 9)
    assert len(p) == 54
    np.testing.assert_allclose(p, published["p_two_sided"], rtol=0, atol=5e-4)


def test_benavoli_2017_bayesian_signed_rank(benavoli_pairs):
    published, gains = benavoli_pairs
    expected = published[["p_a_better", "p_rope", "p_b_better"]]
    np.testing.assert_allclose(signed_rank(gains, rope=1), expected, rtol=0, atol=0.01)


def test_benavoli_2017_wilcoxon(benavoli_pairs):
    published, gains = benavoli_pairs
    printed = published["wilcoxon_p"].notna()
    p = wilcoxon(gains, zeros="drop", continuity=True).p
    np.testing.assert_allclose(p[printed], published["wilcoxon_p"][printed], rtol=0, atol=1e-3)
