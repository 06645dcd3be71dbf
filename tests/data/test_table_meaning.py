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
        ("month", cycled("01.2021", "10.2020", "11.2020", "12.2020"), "dates"),
        ("period", cycled("Q1 2021", "Q4 2020"), "dates"),
        ("timestamp", 1_700_000_000 + RANDOM.integers(0, 10**7, ROWS), "dates"),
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
        ("paid_to_date", RANDOM.integers(30_000, 50_000, ROWS)),
        ("due_date_balance", RANDOM.integers(20_000, 900_000, ROWS)),
        ("price", RANDOM.integers(10**7, 10**8, ROWS)),
        ("has_id", cycled(0, 1, 1)),
        ("price", cycled(Decimal("1.50"), Decimal("2.25"))),
        ("wait", pd.to_timedelta(RANDOM.integers(0, 99, ROWS), "s")),
        ("count", pd.array(cycled(1, None, 3), "Int8")),
    ],
)
def test_numbers_that_are_features(name, values):
    assert load({name: values}).X[name].dtype == np.float64


def test_no_catalogue_set_loses_a_varying_column_or_a_row():
    for dataset in [*map(keel.load, keel.NAMES[::5]), *map(uci.load, uci.SETS)]:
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
        ({"label": np.arange(ROWS) * 3}, {"target": "label"}, "no classification task"),
        ({"label": np.arange(ROWS) % 90 / 7}, {}, "no classification task"),
        ({"label": cycled(*"ab")}, {"positive": ">0"}, "compares numbers"),
        ({"old": cycled(0.1, None)}, {"baseline_column": "old"}, "has no score in 200 rows"),
        ({"label": cycled(*"abc")}, {"baseline_column": "z"}, "scores one class"),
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


def through_csv(folder, columns, encoding="utf-8", **options):
    BASE.assign(**columns).to_csv(folder / "t.csv", index=False, encoding=encoding)
    return load_table(folder / "t.csv", TableOptions(**options))


@pytest.mark.parametrize(
    ("spelling", "encoding"),
    [
        ("£{:.2f}", "cp1252"),
        ("{:,.2f} €", "cp1252"),
        ("{:.2f} руб.", "cp1251"),
        ("{:.2f} EUR", "utf-8"),
        ("USD {:.0f}", "utf-8"),
        ("Rs.{:.0f}", "utf-8"),
        ("R$ {:.0f}", "utf-8"),
        ("'{:.2f}'", "utf-8"),
        ('="{:.2f}"', "utf-8"),
        ("{:.1f} m²", "utf-8"),
        ("{:.0f}mg/dL", "utf-8"),
        ("{:.0f} °C", "cp1252"),
        ("{:.0f},-", "utf-8"),
    ],
)
def test_a_number_with_the_same_text_around_it_is_that_number(tmp_path, spelling, encoding):
    values = np.random.default_rng(1).integers(-300, 3_000, ROWS).astype(float)
    dataset = through_csv(tmp_path, {"value": list(map(spelling.format, values))}, encoding)
    np.testing.assert_array_equal(dataset.X.value, values)


def test_bounds_are_read_as_the_bound(tmp_path):
    values = np.random.default_rng(1).uniform(0, 120, ROWS).round(1)
    cells = np.where(values < 15, "<15", np.where(values > 100, ">= 100", values))
    np.testing.assert_array_equal(through_csv(tmp_path, {"v": cells}).X.v, values.clip(15, 100))


@pytest.mark.parametrize(
    "levels",
    [
        ("EU", "NA", ""),
        ("None", "Some", ""),
        ("007", "07", "7"),
        ("A11", "A12", "A13"),
        ("store 1", "store 2", "store 3"),
        ("v1.1", "v1.10", "v2.0"),
        ("<=50", ">50"),
        ("(0,10]", "(10,20]"),
        ("1 kg", "2 kg", "500 g"),
    ],
)
def test_levels_that_resemble_gaps_or_numbers_stay_levels(tmp_path, levels):
    kind = through_csv(tmp_path, {"kind": cycled(*levels)}).X.kind
    assert list(kind.astype(object).fillna("")) == cycled(*levels)


@pytest.mark.parametrize("codes", [(11, 12, 13), ("S1", "S2", "S3")])
def test_a_few_codes_named_as_an_identifier_are_a_category(tmp_path, codes):
    stores = through_csv(tmp_path, {"store_id": cycled(*codes)}).X.store_id
    assert list(stores.cat.categories) == list(map(str, codes))


def test_digits_that_a_file_declares_as_text_are_a_category(tmp_path):
    BASE.assign(ward=cycled("1", "2", "30")).to_parquet(tmp_path / "t.parquet")
    assert list(load_table(tmp_path / "t.parquet").X.ward) == cycled("1", "2", "30")


def test_spreadsheet_dates_without_such_a_name_are_pointed_out():
    assert says(load({"opened": 45_000 + RANDOM.integers(0, 900, ROWS)}), "dates in opened;")


@pytest.mark.parametrize(
    ("frequency", "layout"),
    [
        *(("M", layout) for layout in ("%m.%Y", "%m/%Y", "%Y%m", "%YM%m", "%b-%y", "%B %Y")),
        ("M", lambda period: f"{period.year}.{period.month}"),
        ("M", lambda period: f"{period.month}.{period.year}"),
        *(("Q", layout) for layout in ("Q%q %Y", "%YQ%q", "%qQ%y")),
        *(("W", layout) for layout in ("%G-W%V", "KW %V/%G", "%V.%G")),
    ],
)
def test_periods_go_by_the_calendar(tmp_path, frequency, layout):
    periods = pd.period_range("2019-10-07", periods=25, freq=frequency)[np.arange(ROWS) * 7 % 25]
    spelt = periods.start_time if frequency == "W" else periods
    cells = spelt.strftime(layout) if isinstance(layout, str) else spelt.map(layout)
    dataset = through_csv(tmp_path, {"when": cells}, time="when")
    assert dataset.dated
    assert list(pd.to_datetime(dataset.time, unit="s")) == list(periods.start_time)


def test_a_numeric_clock_is_not_dated():
    dataset = load({"step": np.arange(ROWS) // 3}, time="step")
    assert (dataset.dated, list(dataset.time)) == (False, list(np.arange(ROWS) // 3))


@pytest.mark.parametrize("positive", ["1,2,10", ("1", "2", "10"), ">0", "!=0", ("1", ">= 2")])
def test_several_positives(positive):
    dataset = load({"label": cycled(0, 0, 1, 0, 2, 10)}, positive=positive)
    assert (list(dataset.y), dataset.classes) == (cycled(0, 0, 1, 0, 1, 1), ())


def test_a_label_that_resembles_a_comparison_is_that_label():
    assert list(load({"label": cycled("<=50", ">50")}, positive=">50").y) == cycled(0, 1)


def test_more_labels_are_more_classes_and_a_class_of_one_row_stays():
    labels = [7, *cycled(10, 2, 2)[1:]]
    dataset = load({"label": labels})
    assert dataset.classes == ("2", "7", "10")
    assert [int(dataset.classes[place]) for place in dataset.y] == labels
    assert says(dataset, "a class of one row, which may be a slip: '7'")


def test_the_last_column_makes_many_classes_only_where_no_other_could_be_the_label():
    table = BASE.rename(columns={"label": "churn"}).assign(region=cycled(*"abc"))
    with pytest.raises(InputError, match=r"'region'.*--target"):
        load_table(table)
    assert load_table(table.drop(columns="churn")).classes == ("a", "b", "c")


@pytest.mark.parametrize(
    ("cells", "scores"), [(BASE.x, BASE.x), (cycled("Yes", "no", "no"), cycled(1, 0, 0))]
)
def test_a_baseline_is_no_feature(cells, scores):
    dataset = load({"old": cells}, baseline_column="old")
    assert (list(dataset.X), list(dataset.baseline)) == (["x", "z"], list(scores))


def test_columns_that_are_no_features_still_tell_of_related_rows():
    people = np.arange(ROWS) // 4
    columns = {
        "customer_id": [None, *(f"C{person}" for person in people[1:])],
        "account_number": 10**9 + 7_919 * people,
        "household": people,
        "n": np.arange(ROWS),
        "seen": DAYS.dt.strftime("%d/%m/%Y"),
    }
    dataset = load(columns, drop=("household",))
    assert list(dataset.keys) == ["customer_id", "account_number", "household"]
    assert dataset.keys["customer_id"][0] == -1
    np.testing.assert_array_equal(dataset.keys["account_number"], people)
    assert list(pd.to_datetime(dataset.clocks["seen"], unit="s")) == list(DAYS)
