from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score
from sklearn.tree import DecisionTreeClassifier

from imbbench import InputError
from imbbench.data.forward import TimeRules
from imbbench.data.splits import make_split
from made_tables import dataset, independent

quick = settings(derandomize=True, deadline=None, max_examples=100, database=None)


def timed(time, **fields):
    """Ten rows at each moment, two of them positive."""
    y = np.tile(np.arange(10) < 2, len(time))
    moments = np.repeat(np.asarray(time, dtype=float), 10)
    return dataset(np.arange(len(y), dtype=float), y.astype(int), time=moments, **fields)


def extents(table, folds, **rules):
    """The first and last moments of each fold's training rows, then of its test rows."""
    split = make_split(table, folds=folds, time_rules=TimeRules(**rules))
    return [
        [f(table.time[rows]) for rows in (fold.train, fold.test) for f in (np.min, np.max)]
        for fold in split.folds
    ]


def seconds(moments):
    return pd.to_datetime(moments, format="ISO8601").to_numpy("datetime64[s]").astype(float)


@quick
@given(st.lists(st.integers(0, 1), min_size=6, max_size=60), st.integers(2, 6), st.randoms())
def test_each_fold_trains_on_all_that_came_before_and_cuts_no_event(labels, folds, random):
    y = np.array([0, *labels, *[0] * len(labels)])
    events = np.count_nonzero(np.diff(y) == 1)
    assume(events >= 2)
    order = np.array(random.sample(range(len(y)), len(y)))
    table = dataset(order.astype(float), y[order], time=order.astype(float))
    split = make_split(table, folds=folds)
    assert split.forward
    assert len(split.folds) == min(folds, events - 1)
    start = len(split.folds[0].train)
    for fold in split.folds:
        assert sorted(order[fold.train]) == list(range(start))
        assert sorted(order[fold.test]) == list(range(start, start + len(fold.test)))
        assert set(table.y[fold.train]) == set(table.y[fold.test]) == {0, 1}
        assert not (y[start - 1] and y[start])
        start += len(fold.test)
    assert start == len(y)


def test_blocks_are_even_and_hold_whole_moments():
    split = make_split(timed(range(60)), repeats=3)
    assert [(len(fold.train), len(fold.test)) for fold in split.folds] == [
        (100 * block, 100) for block in range(1, 6)
    ]
    assert split.method == "5 forward folds"
    assert "one repeat, not 3" in split.messages[0]


def test_positives_that_are_most_of_every_day_are_no_single_event():
    table = timed(range(60))
    assert len(make_split(replace(table, y=1 - table.y)).folds) == 5


def test_a_gap_and_a_window_count_back_from_the_test_rows():
    assert extents(timed(range(30)), 2, gap="3", window="5") == [[2, 6, 10, 19], [12, 16, 20, 29]]


@pytest.mark.parametrize("step", [1, 0.1, 1e9])
def test_with_a_horizon_the_last_fold_ends_with_the_data(step):
    rules = {"gap": f"{2 * step:g}", "window": f"{3 * step:g}", "horizon": f"{7 * step:g}"}
    found = extents(timed(np.arange(-40, 1) * step), 2, **rules)
    np.testing.assert_allclose(np.array(found) / step, [[-18, -16, -13, -7], [-11, -9, -6, 0]])


def test_whole_days_run_from_midnight_and_hours_from_the_last_row():
    table = timed(
        seconds(pd.date_range("2024-01-01 05:00", "2024-01-20 09:00", freq="h")), dated=True
    )
    days = ["2024-01-10", "2024-01-16 23:00", "2024-01-18", "2024-01-20 09:00"]
    assert extents(table, 1, gap="1d", window="1w", horizon="3d") == [list(seconds(days))]
    hours = ["2024-01-01 05:00", "2024-01-19 19:00", "2024-01-19 22:00", "2024-01-20 09:00"]
    assert extents(table, 1, gap="120min", horizon="12h") == [list(seconds(hours))]


def test_periods_that_cannot_be_scored_are_left_out_with_a_message():
    table = timed(range(40))
    table = replace(table, y=np.where(table.time // 10 == 2, 0, table.y))
    split = make_split(table, folds=9, time_rules=TimeRules(gap="1", horizon="10"))
    assert [(f.index, table.time[f.test].min()) for f in split.folds] == [(0, 10), (1, 30)]
    assert split.messages[0].startswith("table: 2 folds, not 9")
    assert (split.method, split.gap) == ("2 forward folds, gap 1, horizon 10", 1)


@pytest.mark.parametrize("groups", [np.arange(600) % 37, np.arange(600) // 23])
def test_groups_stay_on_one_side_even_if_each_spans_all_the_time(groups):
    table = timed(range(60), groups=groups)
    folds = make_split(table).folds
    assert len(folds) == 5
    for fold in folds:
        assert table.time[fold.train].max() < table.time[fold.test].min()
        assert not set(groups[fold.train]) & set(groups[fold.test])
        assert len(fold.test) > 35


def test_many_classes_go_forward_and_a_late_one_is_named():
    table = independent(shares=(0.4, 0.35, 0.25))
    y = np.r_[table.y[:-3], 3, 3, 3]
    split = make_split(replace(table, y=y, classes=tuple("abcd"), time=np.arange(1200.0) // 20))
    assert [fold.train.max() < fold.test.min() for fold in split.folds] == [True] * 5
    assert "no row of class 'd' (3 rows) to train on" in split.messages[0]


@pytest.mark.parametrize(
    ("table", "rules", "cause"),
    [
        (independent(), {"gap": "7d"}, "--gap needs --time"),
        (timed(range(9)), {"gap": "7d"}, "--gap takes a plain number"),
        (timed(range(9), dated=True), {"window": "7"}, "--window takes a duration"),
        (timed(range(9), dated=True), {"horizon": "1m"}, "--horizon takes a duration"),
        (timed(range(9)), {"gap": "-1"}, "--gap takes"),
        (timed(range(9)), {"horizon": "0"}, "above 0"),
        (timed(range(9)), {"gap": "9"}, r"\(gap 9\) leaves no folds"),
    ],
)
def test_rules_that_cannot_be_followed_say_why(table, rules, cause):
    with pytest.raises(InputError, match=cause):
        make_split(table, time_rules=TimeRules(**rules))


def test_the_fraud_handbooks_weeks_give_its_average_precisions(shared_data):
    rows = pd.read_parquet(next((shared_data / "handbook").glob("*.parquet")))
    X = rows.filter(regex="^TX_(AMOUNT|DURING)|_WINDOW$").to_numpy(float)
    y = rows.TX_FRAUD.to_numpy()
    table = dataset(X, y, time=seconds(rows.TX_DATETIME), dated=True)
    found = {}
    for fold in make_split(table, folds=6, time_rules=TimeRules("7d", "7d", "7d")).folds:
        tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X[fold.train], y[fold.train])
        scores = tree.predict_proba(X[fold.test])[:, 1]
        first_day = str(rows.TX_DATETIME.iloc[fold.train].min().date())
        found[first_day] = average_precision_score(y[fold.test], scores)
    known = pd.read_csv(shared_data / "oracles" / "handbook_baseline.csv", index_col="train_start")
    known = known.query("model == 'tree_depth_2' and known_cards_dropped == 'no'").ap
    assert len(known) == 5
    np.testing.assert_allclose([found[day] for day in known.index], known, rtol=0, atol=1e-6)
