import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from imbbench.data.giveaway import cautions
from imbbench_suites import keel
from made_tables import dataset, independent, patients, reordered, with_columns


def named(table):
    """The columns of the caution's `--drop` line, as a shell would read it."""
    lines = cautions(table)
    words = shlex.split(lines[0].partition("run again with ")[2]) if lines else []
    assert set(words[::2]) <= {"--drop"}
    return words[1::2]


def chance(share, rows=1200):
    return np.random.default_rng(9).random(rows) < share


def test_five_rare_causes_are_named_though_a_few_failures_have_none():
    rng = np.random.default_rng(0)
    sensors = rng.normal(size=(10_000, 6))
    causes = {f"cause{i}": sensors[:, i] + 0.4 * rng.normal(size=10_000) > 2.65 for i in range(5)}
    y = np.any(list(causes.values()), axis=0) | (rng.random(10_000) < 0.001)
    assert named(with_columns(dataset(sensors, y.astype(int)), **causes)) == list(causes)


@pytest.mark.parametrize("otherwise", [0, np.nan])
def test_an_amount_that_nearly_all_positives_alone_have_is_named(otherwise):
    table = independent()
    refund = np.where((table.y == 1) & chance(0.97), np.exp(table.X.x0), otherwise)
    (line,) = cautions(with_columns(table, refund=refund))
    assert line.startswith("refund gives the label away")
    assert line.endswith("--drop refund")


@pytest.mark.parametrize("shares", [(0.85, 0.15), (0.2, 0.5, 0.2, 0.1)])
def test_a_status_of_many_levels_is_named_safely_for_a_shell(shares):
    table = independent(shares=shares)
    rng = np.random.default_rng(0)
    status = pd.Categorical(rng.permutation(40)[10 * table.y + rng.integers(10, size=1200)])
    name = "case's $(status), final"
    assert named(with_columns(table, **{name: status})) == [name]


def test_a_second_column_that_would_take_over_is_named_too():
    table = independent()
    table = with_columns(table, closed=table.y, fee=table.y * (1 + chance(0.5)))
    assert sorted(named(table)) == ["closed", "fee"]


def test_false_alarms_that_a_sample_would_miss_are_counted():
    table = independent(150_000, columns=1, shares=(0.9998, 0.0002))
    assert named(with_columns(table, flag=table.y)) == ["flag"]
    assert named(with_columns(table, flag=table.y | (np.arange(150_000) % 25_000 == 0))) == []


def test_a_key_gives_nothing_away_once_its_rows_stay_together():
    table = patients(40, 20, fixed=0, noisy=2)
    table = with_columns(table, patient=pd.Categorical(table.keys["patient"]))
    assert named(table) == ["patient"]
    assert named(replace(table, groups=table.keys["patient"])) == []


def test_noise_is_never_named_beside_the_real_cause():
    for seed in range(8):
        table = independent(600, signal=0.2, seed=seed)
        refund = table.y * chance(0.96, 600) * np.exp(table.X.x0 + table.X.x1)
        assert named(with_columns(table, refund=refund)) == ["refund"]


def test_copies_of_a_few_positives_give_nothing_away():
    table = independent(400, signal=0, shares=(0.99, 0.01))
    copied = np.r_[np.arange(400), np.repeat(np.flatnonzero(table.y), 50)]
    assert named(reordered(table, copied)) == []


def test_good_features_and_tiny_tables_get_no_remark():
    table = independent()
    tables = [with_columns(table, hint=table.y * chance(0.7)), independent(12, signal=9)]
    tables += map(
        keel.load, ["wisconsin", "pima", "vehicle0", "page-blocks0", "yeast3", "car-good"]
    )
    assert [line for table in tables for line in cautions(table)] == []


def test_the_fraud_handbooks_scenario_is_named(shared_data):
    rows = pd.read_parquet(next((shared_data / "handbook").glob("*.parquet")))
    X = rows.select_dtypes("number").astype(float).drop(columns="TX_FRAUD")
    assert named(replace(independent(), X=X, y=rows.TX_FRAUD.to_numpy())) == ["TX_FRAUD_SCENARIO"]
