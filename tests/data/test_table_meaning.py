"""What the columns and rows of a user's table are taken to mean."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from imbbench import InputError
from imbbench.data.table import TableOptions, load_table
from imbbench_suites import keel, uci

ROWS = 400
RANDOM = np.random.default_rng(0)
Y = (np.arange(ROWS) % 8 == 0).astype(int)
BASE = pd.DataFrame({"x": RANDOM.normal(size=ROWS), "z": RANDOM.normal(size=ROWS), "label": Y})
DAYS = pd.Series(pd.date_range("2023-01-01", periods=ROWS)[RANDOM.permutation(ROWS)])


def load(columns, **options):
    return load_table(BASE.assign(**columns), TableOptions(**options))


def says(dataset, text):
    return any(text in line for line in dataset.report)


def cycled(*values):
    return [values[at % len(values)] for at in range(ROWS)]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", np.arange(ROWS), "a row number"),
        ("n", RANDOM.permutation(ROWS) + 1.0, "a row number"),
        ("n", 5_000 + RANDOM.permutation(3 * ROWS)[:ROWS], "an identifier"),
        ("account", RANDOM.integers(10**9, 10**10, ROWS), "an identifier"),
        ("customerID", RANDOM.integers(0, 10**6, ROWS), "an identifier"),
        ("patient_id", np.arange(ROWS) // 4, "an identifier that repeats; --group"),
        ("who", [f"C-{at}" for at in range(ROWS)], "an identifier or free text"),
        ("remark", [f"the caller said it was about {at % 30} days" for at in range(ROWS)], "free"),
        ("when", DAYS, "dates"),
        ("when", DAYS.dt.date, "dates"),
        ("when", cycled("31/01/2024", "01/02/2024"), "dates"),
        ("when", cycled("Jan 5, 2024 3:15 PM", "Dec-2015", "2024-01-31T10:00:00Z"), "dates"),
        ("start_date", cycled(20240131, 20240201), "dates"),
        ("same", 7, "constant"),
        ("void", None, "empty"),
        ("void", "n/a", "empty"),
        ("tags", cycled([1], [2, 3]), "lists"),
    ],
)
def test_columns_that_are_no_features(name, values, reason):
    dataset = load({name: values})
    assert list(dataset.X) == ["x", "z"]
    assert says(dataset, f"left out {name}: {reason}")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("salary", np.sort(RANDOM.choice(np.arange(20_000, 900_000), ROWS, replace=False))),
        ("paid", RANDOM.integers(0, 3_000, ROWS)),
        ("floor_number", RANDOM.integers(0, 40, ROWS)),
        ("has_id", cycled(0, 1, 1)),
        ("price", cycled(Decimal("1.50"), Decimal("2.25"))),
        ("wait", pd.to_timedelta(RANDOM.integers(0, 99, ROWS), "s")),
        ("count", pd.array(cycled(1, None, 3), "Int8")),
    ],
)
def test_numbers_that_are_features(name, values):
    assert load({name: values}).X[name].dtype == np.float64


def test_no_catalogue_set_loses_a_varying_column_or_a_row():
    for dataset in [*map(keel.load, keel.NAMES[::2]), *map(uci.load, uci.SETS)]:
        own = load_table(dataset.X.assign(label=dataset.y), TableOptions(target="label"))
        varying = dataset.X.columns[dataset.X.nunique(dropna=False) > 1]
        assert (list(own.X), len(own.y)) == (list(varying), len(dataset.y)), dataset.name


def test_a_comma_lists_columns_unless_it_is_part_of_a_name():
    dataset = load(dict.fromkeys(("a", "b", "size, cm"), BASE.x), drop=("a, b", "size, cm"))
    assert list(dataset.X) == ["x", "z"]


def test_options_overrule_the_guesses():
    columns = {"shop_id": np.arange(ROWS) % 5, "n": np.arange(ROWS)}
    dataset = load(columns, categorical=("Shop ID",), keep=("n",), drop=("z",), amount="X")
    assert list(dataset.X.shop_id.cat.categories) == ["0", "1", "2", "3", "4"]
    assert (list(dataset.X), dataset.amount) == (["x", "shop_id", "n"], "x")


@pytest.mark.parametrize("stray", ["n/a", "?", "-", "#DIV/0!", "about 3", np.inf, "-Infinity"])
def test_a_stray_cell_is_missing_and_the_column_stays_numeric(stray):
    dataset = load({"kids": [stray, *cycled(1, 2, 3)[1:]]})
    np.testing.assert_array_equal(dataset.X.kids, [np.nan, *cycled(1, 2, 3)[1:]])
    assert says(dataset, "missing cells: 1, in kids (1)")


@pytest.mark.parametrize(
    "values", [cycled("2", "4", "5more"), cycled(True, False, None), pd.cut(BASE.x, 3)]
)
def test_levels(values):
    assert len(load({"kind": values}).X.kind.cat.categories) == pd.Series(values).nunique()


def test_many_levels_stay_one_compact_column():
    rows = 150_000
    town = pd.Series(RANDOM.integers(0, 50_000, rows)).map("town {}".format)
    table = pd.DataFrame({"x": RANDOM.normal(size=rows), "town": town, "y": np.arange(rows) < 99})
    assert load_table(table).X.town.cat.categories.size == town.nunique()


def test_spellings_of_a_label_are_one_and_unlabelled_rows_are_counted():
    dataset = load({"label": cycled("Yes", "yes", " yes", None, "?", *["no", "NO "] * 2, "no")})
    assert (dataset.positive, dataset.y.sum(), len(dataset.y)) == ("yes", 120, 320)
    assert says(dataset, "left out 80 rows without a label")
    np.testing.assert_array_equal(dataset.X.x, BASE.x[dataset.rows])


@pytest.mark.parametrize(
    ("labels", "positive", "chosen", "count"),
    [
        ((-1, 1, 1, 1), None, "-1", 100),
        ((2.0, 2.0, 2.0, 4.0), "2.0", "2", 300),
        ((-1, 1, 1, 1), "+1", "1", 300),
        ((True, False), None, "true", 200),
        ((True, False), False, "false", 200),
        (("none", "none", "minor", "Major"), "major", "Major", 100),
    ],
)
def test_the_positive_class(labels, positive, chosen, count):
    dataset = load({"label": cycled(*labels)}, positive=positive)
    assert (dataset.positive, dataset.y.sum()) == (chosen, count)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"label": "no"}, {}, "only one class, 'no' (400)"),
        ({"label": None}, {"target": "label"}, "has no labels"),
        ({"label": np.arange(ROWS) == 3}, {}, "only 1 row has the positive label 'true'"),
        ({}, {"positive": "yes"}, "no label 'yes', but '0' (350), '1' (50)"),
        ({}, {"target": "lable"}, "--target: unknown column 'lable'; did you mean label?"),
        ({}, {"target": "label", "drop": ("label",)}, "holds the label"),
        ({}, {"drop": ("x", "z")}, "no column is left as a feature"),
        ({"cost": cycled("low", "high")}, {"amount": "cost"}, "does not hold numbers"),
        ({"t": cycled("01/02/2024", "02/01/2024")}, {"time": "t"}, "may be day or month first"),
        ({"t": cycled("2024-01-31", "soon")}, {"time": "t"}, "cannot read 'soon' as a time"),
        ({"t": "n/a"}, {"time": "t"}, "is empty"),
    ],
)
def test_mistakes_get_one_line(columns, options, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        load(columns, **options)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "layout", [None, "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d %b %Y", "%Y%m%d", "%m/%d/%y"]
)
def test_time_orders_the_rows_and_is_no_feature(layout):
    days = DAYS.where(DAYS.index != 5)
    dataset = load({"when": days.dt.strftime(layout) if layout else days}, time="when")
    np.testing.assert_array_equal(np.argsort(dataset.time), np.argsort(days.dropna().to_numpy()))
    assert list(dataset.X) == ["x", "z"]
    assert says(dataset, "left out 1 row without a time")


def test_groups_join_spellings_and_are_no_feature():
    dataset = load({"who": cycled("Ann", "ann ", "Bo", None)}, group="who")
    assert dataset.groups[0] == dataset.groups[1] != dataset.groups[2]
    assert len(set(dataset.groups)) == 2 + ROWS // 4
    assert list(dataset.X) == ["x", "z"]


def test_category_codes_are_pointed_out_and_a_plain_table_gets_no_remark():
    assert says(load({"education": cycled(1, 2, 3)}), "category codes in education;")
    assert not says(load({"age": RANDOM.integers(18, 80, ROWS), "flag": cycled(0, 1, 1)}), "check")


def test_the_users_frame_is_neither_changed_nor_shared():
    frame = BASE.assign(x=BASE.x.where(BASE.index > 0, np.inf)).set_axis([0, 1, 2], axis=1)
    before = frame.copy(deep=True)
    dataset = load_table(frame, TableOptions(target=2))
    pd.testing.assert_frame_equal(frame, before)
    assert not np.shares_memory(dataset.X["1"].to_numpy(), frame[1].to_numpy())


def test_identifiers_that_were_copied_with_their_rows_are_still_found():
    table = BASE.assign(n=np.arange(ROWS), who=[f"C-{at}" for at in range(ROWS)])
    assert list(load_table(pd.concat([table, *[table[Y == 1]] * 9])).X) == ["x", "z"]
