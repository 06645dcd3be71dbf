"""Rows that a sampler added to a user's table are left out, and real rows are not."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE, RandomOverSampler
from scipy.ndimage import gaussian_filter1d

from imbbench import InputError
from imbbench.data.table import TableOptions, load_table
from imbbench.data.table.oversampling import without_oversampling
from imbbench.data.table.oversampling.segments import Cloud, Rounding
from imbbench_suites import keel, uci, uci_sets


def load_shuffled(X, y, **options):
    table = pd.DataFrame(X).assign(label=y).sample(frac=1, random_state=0)
    return load_table(table, TableOptions(positive="1", **options))


def positives(X, y):
    return set(map(tuple, np.asarray(X, dtype=float)[y == 1]))


@pytest.mark.parametrize(
    ("name", "kind", "sampler", "shuffled"),
    [
        ("yeast4", float, RandomOverSampler, True),
        ("poker-8-9_vs_5", int, RandomOverSampler, True),
        ("poker-8-9_vs_5", int, SMOTE, False),
        ("glass2", float, SMOTE, True),
        ("vowel0", float, SMOTE, True),
        ("vehicle2", int, SMOTE, True),
        ("ecoli-0-1-4-6_vs_5", int, partial(SMOTE, sampling_strategy=0.5), True),
        ("dermatology-6", int, SMOTE, True),
        ("poker-8_vs_6", int, SMOTE, True),
        ("poker-8-9_vs_6", int, partial(SMOTE, sampling_strategy=0.5), True),
        ("pima", float, BorderlineSMOTE, True),
        ("ecoli2", float, ADASYN, True),
        # Sorted, so that nothing shows where the real positives end.
        ("ecoli-0-1_vs_5", int, SMOTE, False),
        ("ecoli2", float, RandomOverSampler, False),
        ("dermatology-6", int, SMOTE, False),
        # Its majority has many natural repeats, which must stay.
        ("winequality-white-3_vs_7", float, SMOTE, False),
        ("vehicle0", int, partial(SMOTE, sampling_strategy=0.5), False),
        ("haberman", int, partial(RandomOverSampler, sampling_strategy=0.47), False),
        ("glass4", float, partial(RandomOverSampler, sampling_strategy=0.09), True),
    ],
)
def test_an_oversampled_table_reads_as_the_original(name, kind, sampler, shuffled):
    original = keel.load(name)
    X, y = sampler(random_state=0).fit_resample(original.X.astype(kind), original.y)
    table = X.assign(label=np.where(y, "bad", "good"))
    dataset = load_table(table.sample(frac=1, random_state=0) if shuffled else table)
    assert dataset.positive == "bad"
    found = dataset.X.assign(y=dataset.y).to_numpy().tolist()
    assert sorted(found) == sorted(original.X.assign(y=original.y).to_numpy().tolist())
    assert any("oversample" in line for line in dataset.report)


@pytest.mark.parametrize("name", ["shuttle-2_vs_5", "wisconsin", "uci-balance"])
def test_on_a_crowded_grid_no_more_positives_stay_than_were_real(name):
    original = (uci if name.startswith("uci") else keel).load(name)
    dataset = load_shuffled(*SMOTE(random_state=0).fit_resample(original.X.astype(int), original.y))
    assert 0.5 < dataset.y.sum() / original.y.sum() <= 1
    assert (dataset.y == 0).sum() == (original.y == 0).sum()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("saved_as", [np.trunc, np.round, np.float32, np.vectorize("{:g}".format)])
def test_the_real_rows_of_any_sparse_table_are_found(seed, saved_as):
    random = np.random.default_rng(seed)
    X = random.integers(-30, 60, (900, random.integers(7, 14))).astype(float)
    y = (np.arange(len(X)) < random.integers(10, 150)).astype(int)
    sampler = SMOTE(sampling_strategy=random.uniform(0.4, 1), random_state=seed)
    more_X, more_y = sampler.fit_resample(X, y)
    dataset = load_shuffled(saved_as(more_X).astype(float), more_y)
    assert positives(dataset.X, dataset.y) == positives(X, y)
    assert len(dataset.y) == len(y)


def test_a_table_too_coarse_to_restore_is_refused_unless_it_is_to_be_kept():
    original = keel.load("haberman")
    X, y = SMOTE(random_state=0).fit_resample(original.X.astype(int), original.y)
    with pytest.raises(InputError, match=r"seems to be oversampled.*--keep-oversampled"):
        load_shuffled(X, y)
    assert len(load_shuffled(X, y, keep_oversampled=True).y) == len(y)


@pytest.mark.parametrize("order", ["as published", "sorted", "undersampled"])
def test_no_real_table_loses_a_row(order):
    for dataset in [*map(keel.load, keel.NAMES), *map(uci.load, uci_sets.SETS)]:
        X, y = dataset.X, dataset.y
        rows = np.arange(len(y)) if order == "as published" else np.argsort(y, kind="stable")
        if order == "undersampled":
            rows = rows[-2 * y.sum() :]
        table = replace(dataset, X=X.iloc[rows], y=y[rows], rows=None)
        found, notes = without_oversampling(table)
        assert len(found.y) == len(rows), dataset.name
        assert ("exactly equal" in notes[-1]) == (order == "undersampled")


@pytest.mark.parametrize("drawn", [False, True])
def test_a_designed_grid_loses_no_row(drawn):
    X = np.array(list(product(range(1, 6), repeat=5)))
    if drawn:
        X = np.random.default_rng(0).choice(X, len(X))
    for y in (X[:, 0] * X[:, 1] == X[:, 2] * X[:, 3], X.sum(axis=1) % 4 == 0, X.sum(axis=1) > 17):
        assert len(load_shuffled(X, y.astype(int)).y) == len(y)


def test_rows_on_a_line_by_a_rule_of_the_domain_are_not_taken_for_synthetic():
    amount, before, after = np.random.default_rng(0).lognormal(size=(3, 800))
    y = (np.arange(800) % 8 == 0).astype(int)
    X = np.column_stack([amount, np.where(y, amount, before), np.where(y, 0.01 * amount, after)])
    assert len(load_shuffled(X, y).y) == len(y)


@pytest.mark.parametrize("seed", range(8))
def test_smooth_readings_are_not_taken_for_synthetic(seed):
    random = np.random.default_rng(seed)
    X = gaussian_filter1d(random.normal(size=(6_000, 5)), 30, axis=0).round(3 + seed)
    y = (np.arange(len(X)) % 500 < 40).astype(int)
    assert len(load_table(pd.DataFrame(X).assign(label=y)).y) == len(y)
    assert len(load_shuffled(X, y).y) == len(y)


def test_a_huge_value_does_not_stop_the_search():
    X, y = np.random.default_rng(0).integers(0, 5, (200, 3)).astype(float), np.arange(200) % 4 == 0
    X[1::50] = 1e200
    assert len(load_shuffled(X, y.astype(int)).y) == len(y)


def test_readings_that_a_fault_shifts_by_a_fraction_are_not_taken_for_synthetic():
    X = np.random.default_rng(0).integers(0, 50, (800, 5)).astype(float)
    y = (np.arange(800) % 4 == 0).astype(int)
    X[::8, :2] = X[::8, :2].clip(5, 40) + np.array([0.280805, 0.5673])
    assert len(load_shuffled(X, y).y) == len(y)


@pytest.mark.parametrize(("rounding", "save"), [(Rounding.CUT, int), (Rounding.NEAREST, round)])
def test_a_segment_accounts_for_just_the_rows_that_it_rounds_to(rounding, save):
    places = np.array(list(product(range(-4, 5), repeat=3)))
    # Exact, and never on the wall of a cell.
    ways = [Fraction(2 * step + 1, 2 * 1_009) for step in range(1_009) if step != 504]
    for one, other in np.random.default_rng(0).integers(-4, 5, (25, 2, 3)).tolist():
        line = list(zip(one, other, strict=True))
        made = {tuple(save(a + way * (b - a)) for a, b in line) for way in ways}
        cloud = Cloud(np.array([one, other, [-4, -4, -4]], dtype=float), np.ones(3), np.ones(3))
        ends = cloud.ends(places.astype(float), np.tile([0, 1], (len(places), 1)), rounding)
        assert set(map(tuple, places[ends[:, 0] >= 0].tolist())) == made
