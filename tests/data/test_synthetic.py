import re

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import balanced_accuracy_score
from sklearn.mixture import GaussianMixture

import imbbench
import imbbench_suites
from imbbench.catalogue.synthetic import Recipe
from imbbench.runner.planning.request import Request
from imbbench.runner.planning.selection import requested_suite, select, source_named

REGISTRY = imbbench.Registry()
imbbench_suites.imbbench_register(REGISTRY)


def generated(**parameters):
    dataset = Recipe(**parameters).generate("generated")
    return dataset.X.to_numpy(), dataset.y


def selected(**options):
    request = Request.of(**options)
    return select(request, requested_suite(request, REGISTRY), REGISTRY)


@pytest.mark.parametrize(("overlap", "columns"), [(0, 2), (0.1, 5), (0.5, 20), (1, 3)])
def test_a_linear_model_reaches_the_stated_best_score(overlap, columns):
    X, y = generated(overlap=overlap, columns=columns, ratio=2, rows=30_000)
    predicted = LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(X, y).predict(X)
    assert balanced_accuracy_score(y, predicted) == pytest.approx(1 - overlap / 2, abs=0.012)


@pytest.mark.parametrize("subclusters", [2, 5])
def test_subclusters_keep_the_overlap(subclusters):
    X, y = generated(subclusters=subclusters, overlap=0.2, columns=3, ratio=2, rows=18_000)
    clouds = GaussianMixture(subclusters, covariance_type="spherical", random_state=0).fit(
        X[y == 1]
    )
    np.testing.assert_allclose(clouds.weights_, 1 / subclusters, atol=0.03)
    predicted = clouds.score_samples(X) > norm.logpdf(X).sum(axis=1)
    assert balanced_accuracy_score(y, predicted) == pytest.approx(0.9, abs=0.012)


def test_noise_swaps_labels_and_keeps_the_ratio():
    (X, y), (noisy_X, noisy) = (generated(ratio=9, rows=1000, noise=share) for share in (0, 0.2))
    np.testing.assert_array_equal(X, noisy_X)
    assert (y.sum(), noisy.sum(), (y & noisy).sum()) == (100, 100, 80)


def test_the_seed_decides_the_table():
    assert np.array_equal(generated(seed=1)[0], generated(seed=1)[0])
    assert not np.array_equal(generated(seed=1)[0], generated(seed=2)[0])


def test_lists_make_a_family_whose_names_find_each_set_again():
    sources = selected(datasets="synthetic(rows=3e2, overlap=[.1, 0.50], ratio=[5, 20.0])")
    assert [(source.name, dict(source.parameters)) for source in sources] == [
        (f"synthetic(ratio={r}, overlap={o}, rows=300)", {"ratio": r, "overlap": o})
        for r in (20, 5)
        for o in (0.1, 0.5)
    ]
    for source in sources:
        assert source.series == source.entry.family == "synthetic(rows=300)"
        assert source_named(source.name, REGISTRY).load().X.equals(source.load().X)


def test_addresses_stand_in_suite_files_and_can_be_narrowed(tmp_path):
    suite = tmp_path / "mine.toml"
    suite.write_text('datasets = ["pima", "synthetic(ratio=[2, 3, 4])"]', encoding="utf-8")
    left = selected(suite=suite, exclude="synthetic( ratio=[3.0, 4] )")
    assert [(s.name, s.suite) for s in left] == [("pima", "mine"), ("synthetic(ratio=2)", "mine")]
    assert len(selected(suite=suite, datasets="synthetic*")) == 3


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("synthetic(ratoi=5)", "did you mean ratio"),
        ("synthetic(5)", "malformed address"),
        ("synthetic(ratio=5", "malformed address"),
        ("synthetic(ratio=open('x'))", "malformed address"),
        ("synthetic(ratio=[])", "at least one value"),
        ("synthetic(ratio=2, ratio=3)", "once"),
        ("synthetic(ratio=0.5)", "a number from 1 to"),
        ("synthetic(ratio=True)", "a number from 1 to"),
        ("synthetic(overlap=[0.1, '0.2'])", "a number from 0 to 1"),
        ("synthetic(rows=100.5)", "a whole number"),
        ("synthetic(rows=1e999)", "a whole number"),
        ("synthetic(rows=1e6, columns=1000)", "at most 50,000,000 cells"),
        ("synthetic(ratio=1000)", "give more rows"),
        (f"synthetic(seed={list(range(201))})", "at most 200 sets"),
    ],
    ids=range(14),
)
def test_mistakes_get_one_line(address, message):
    with pytest.raises(imbbench.InputError, match=re.escape(message)):
        selected(datasets=address)
