import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from imbbench.data.related import examine
from imbbench.data.splits import make_split
from imbbench_suites import keel
from made_tables import independent, patients, readings, reordered, with_columns

AGE = np.random.default_rng(1).integers(18, 90, 2000)


def as_feature(table, kind=np.asarray):
    """The table with a random ten-digit number for each patient as a feature."""
    numbers = np.random.default_rng(2).integers(10**9, 10**10, len(table.y))[table.keys["patient"]]
    return replace(with_columns(table, account=kind(numbers)), keys={})


def caused_by(log_odds, **columns):
    table = independent(2000, signal=0)
    chance = 1 / (1 + np.exp(3 - log_odds - table.X.x0.to_numpy()))
    y = np.random.default_rng(3).random(2000) < chance
    return replace(with_columns(table, **columns), y=y.astype(int))


def sorted_by(table, values):
    return reordered(table, np.argsort(values, kind="stable"))


def assert_apart(table, units):
    for fold in make_split(table).folds:
        assert not set(units[fold.train]) & set(units[fold.test])


def test_a_key_keeps_its_rows_together_and_the_caution_gives_both_scores():
    table = patients()
    stricter, (caution,) = examine(table)
    assert_apart(stricter, table.keys["patient"])
    shuffled, together = map(float, re.findall(r"\d\.\d\d", caution))
    assert shuffled > 0.7
    assert together == pytest.approx(table.y.mean(), abs=0.06)
    assert "same patient" in caution
    assert "--split shuffled overrides" in caution
    assert examine(table)[1] == (caution,)


@pytest.mark.parametrize(
    "options",
    [{"count": 500, "visits": 2}, {"count": 20, "visits": 30}, {"shares": (0.6, 0.25, 0.15)}],
    ids=["pairs", "few patients", "three classes"],
)
def test_keys_of_any_shape_are_found(options):
    table = patients(**options)
    assert_apart(examine(table)[0], table.keys["patient"])


def test_rows_without_a_key_stand_alone():
    table = patients()
    unknown = table.keys["patient"] < 50
    table = replace(table, keys={"patient": np.where(unknown, -1, table.keys["patient"])})
    assert len(np.unique(examine(table)[0].groups)) == 100 + unknown.sum()


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        (patients(), np.asarray),
        (patients(fixed=0, noisy=5), np.asarray),
        (patients(20, 30), pd.Categorical),
    ],
    ids=["number", "the only clue", "few levels"],
)
def test_a_key_among_the_features_stops_being_one(table, kind):
    stricter, (caution,) = examine(as_feature(table, kind))
    assert list(stricter.X) == list(table.X)
    assert "same account" in caution
    assert_apart(stricter, table.keys["patient"])


def test_a_measurement_that_is_fixed_for_each_patient_ties_rows_and_stays():
    table = patients(jitter=0.05)
    height = np.random.default_rng(4).normal(170, 10, 150)[table.keys["patient"]]
    stricter, _ = examine(replace(with_columns(table, height=height), keys={}))
    assert "height" in stricter.X
    assert_apart(stricter, table.keys["patient"])


def test_a_whole_number_that_ties_rows_stays_if_it_also_predicts_the_label():
    table = patients()
    income = np.random.default_rng(4).integers(10**6, size=150)[table.keys["patient"]]
    stricter, _ = examine(
        replace(with_columns(table, income=income + 400_000 * (table.y > 0)), keys={})
    )
    assert "income" in stricter.X
    assert_apart(stricter, table.keys["patient"])


def test_a_key_is_preferred_to_the_order_that_it_gives():
    table = patients()
    stricter, cautions = examine(sorted_by(table, table.keys["patient"]))
    assert (len(cautions), stricter.time) == (1, None)


def test_a_series_goes_forward_in_its_row_order():
    stricter, (caution,) = examine(readings())
    assert "row order" in caution
    assert all(fold.train.max() < fold.test.min() for fold in make_split(stricter).folds)


def test_a_shuffled_series_goes_forward_in_its_clock():
    table = replace(readings(), clocks={"read_at": 60.0 * np.arange(1800)})
    table = reordered(table, np.random.default_rng(0).permutation(1800))
    stricter, (caution,) = examine(table)
    assert "read_at" in caution
    assert stricter.dated
    np.testing.assert_array_equal(stricter.time, table.clocks["read_at"])


def test_a_key_is_added_to_a_given_time_and_widens_given_groups():
    table = patients()
    patient, rng = table.keys["patient"], np.random.default_rng(0)
    for fields in ({"time": rng.random(900)}, {"groups": 3 * patient + rng.integers(3, size=900)}):
        stricter, _ = examine(replace(table, **fields))
        assert_apart(stricter, patient)
        assert make_split(stricter).forward == ("time" in fields)


def test_a_key_that_crosses_the_given_groups_is_only_named():
    table = replace(patients(), groups=np.arange(900) % 30)
    same, (caution,) = examine(table)
    assert same is table
    assert "may be too high" in caution


HONEST = {
    "independent": independent(),
    "sorted by label": sorted_by(independent(), independent().y),
    "three sorted classes": sorted_by(t := independent(shares=(0.2, 0.5, 0.3)), t.y),
    "age": caused_by((AGE - 50) / 12, age=AGE),
    "a band of ages": caused_by(5 * (abs(AGE - 40) < 3), age=AGE),
    "sorted by age": sorted_by(caused_by(5 * (abs(AGE - 40) < 3), age=AGE), AGE),
    "twelve regions": caused_by(3 * np.sin(AGE % 12 * 7), region=pd.Categorical(AGE % 12)),
    "a key that no column shows": patients(fixed=0, noisy=4, signal=0.6),
    "the key is the group": replace(patients(), groups=patients().keys["patient"]),
    "copies": reordered(independent(400), np.arange(1200) % 400),
    "two rows": independent(2, shares=(0.5, 0.5)),
    "a blank clock": replace(independent(), clocks={"at": np.full(1200, np.nan)}),
}


@pytest.mark.parametrize("name", HONEST)
def test_a_table_without_a_leak_is_left_alone(name):
    assert examine(HONEST[name]) == (HONEST[name], ())


def test_no_shuffled_keel_set_gets_stricter_folds():
    rng = np.random.default_rng(0)
    tables = (keel.load(name) for name in keel.NAMES)
    assert [t.name for t in tables if examine(reordered(t, rng.permutation(len(t.y))))[1]] == []
