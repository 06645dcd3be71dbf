"""A schema learnt from one table gives the same features for any later file."""

import numpy as np
import pandas as pd
import pytest

from imbbench import InputError
from imbbench.data.table import TableOptions, TableSchema, load_table, raw
from imbbench.data.table.formats import delimited

ROWS = 120
RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "id": [f"{at:05}" for at in range(ROWS)],
        "rate": RANDOM.uniform(0, 3, ROWS).round(3),
        "fee": [f"{fee:,} EUR" for fee in RANDOM.integers(900, 1_300, ROWS)],
        "label": np.where(np.arange(ROWS) % 5, "no", "yes"),
        "code": RANDOM.choice(["007", "07", "7"], ROWS),
        "doors": RANDOM.choice(["2", "4", "5more"], ROWS),
        "region": RANDOM.choice(["NA", "EU", "eu", None], ROWS),
        "store_id": RANDOM.integers(11, 15, ROWS),
        "member": RANDOM.random(ROWS) < 0.5,
    }
)
SAVE = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "semicolons.csv": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=","),
    "parquet": lambda table, path: table.to_parquet(path),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    path = tmp_path_factory.mktemp("first") / "t.csv"
    TABLE.to_csv(path, index=False)
    return load_table(path)


@pytest.fixture(scope="module")
def schema(first):
    return TableSchema.from_json(first.schema)


def features(schema, source):
    return pd.concat(chunk.X for chunk in schema.chunks(source))


def test_json_loses_nothing(first, schema):
    assert schema.to_json() == first.schema
    with pytest.raises(InputError, match="cannot read the table's schema"):
        TableSchema.from_json(first.schema[:-9])


@pytest.mark.parametrize("rows", [1, 2, 3, ROWS])
@pytest.mark.parametrize("ending", [*SAVE, None])
def test_any_rows_in_any_format_and_order_of_columns(tmp_path, first, schema, ending, rows):
    random = np.random.default_rng(rows)
    for _ in range(1 if rows == ROWS else 3):
        chosen = random.permutation(ROWS)[:rows]
        later = TABLE.assign(extra="x").iloc[chosen, random.permutation(TABLE.shape[1] + 1)]
        expected = first.X.iloc[chosen].reset_index(drop=True)
        for table in (later.drop(columns=["label", "id"]).rename(columns=str.upper), later):
            source = tmp_path / f"t.{ending}" if ending else table
            if ending:
                SAVE[ending](table, source)
            pd.testing.assert_frame_equal(features(schema, source), expected)
        dataset = schema.dataset(source)
        pd.testing.assert_frame_equal(dataset.X, expected)
        np.testing.assert_array_equal(dataset.y, first.y[chosen])


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_blocks_keep_every_row_in_order_with_its_id(tmp_path, monkeypatch, first, schema, ending):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 1_000)
    monkeypatch.setattr(raw, "BLOCK_CELLS", 200)
    monkeypatch.setattr(raw, "MAX_CELLS", 200)
    SAVE[ending](TABLE.assign(label=None), tmp_path / f"t.{ending}")
    chunks = list(schema.chunks(tmp_path / f"t.{ending}", ids=["ID", "fee"]))
    assert len(chunks) > 3
    pd.testing.assert_frame_equal(pd.concat(chunk.X for chunk in chunks), first.X)
    pd.testing.assert_frame_equal(pd.concat(chunk.ids for chunk in chunks), TABLE[["id", "fee"]])


def test_totals_and_bare_separators_below_the_table_are_no_rows(tmp_path, first, schema):
    (tmp_path / "t.csv").write_text(TABLE.to_csv(index=False) + "Total,9,,,,,,,\n,,,,,,,,\n")
    pd.testing.assert_frame_equal(features(schema, tmp_path / "t.csv"), first.X)


def test_unseen_levels_and_unreadable_cells_are_counted(schema):
    later = TABLE[:3].assign(doors=["3", "3", "?"], fee=["soon", "5 USD", "n/a"])
    [chunk] = schema.chunks(later)
    assert chunk.unseen == {"doors": {"3": 2}}
    assert chunk.unreadable == {"fee": {"soon": 1, "5 USD": 1}}
    assert list(chunk.X.doors.cat.codes) == [3, 3, -1]
    assert chunk.X.fee.isna().all()


def test_what_a_later_file_must_have(schema):
    with pytest.raises(InputError, match="no column 'rate', 'doors'"):
        features(schema, TABLE.drop(columns=["rate", "doors"]))
    with pytest.raises(InputError, match="no column 'label'"):
        schema.dataset(TABLE.drop(columns="label"))
    with pytest.raises(InputError, match="has the label '1', which the first table lacked"):
        schema.dataset(TABLE.assign(label=1))


def schema_of(path, text, **options):
    path.write_text(text)
    return TableSchema.from_json(load_table(path, TableOptions(**options)).schema)


def test_one_row_keeps_the_first_tables_thousands_and_dates(tmp_path):
    path, header = tmp_path / "t.csv", "pay;day;label\n"
    rows = "".join(f"{at + 1}.250,5;{at + 10}/02/2024;{at % 2}\n" for at in range(8))
    schema = schema_of(path, header + rows, time="day")
    path.write_text(header + "1.250;01/02/2024;1\n")
    dataset = schema.dataset(path)
    assert (dataset.X.pay[0], dataset.time[0]) == (1250, pd.Timestamp("2024-02-01").timestamp())
    path.write_text("pay\n1.250\n")
    assert list(features(schema, path).pay) == [1250]


def test_a_table_that_passed_through_pandas_keeps_its_levels(tmp_path):
    path = tmp_path / "t.csv"
    text = TABLE[["label"]].assign(zone=["01", "02", "10"] * 40, area=["NA", "EU"] * 60)
    schema = schema_of(path, text.to_csv(index=False))
    pd.testing.assert_frame_equal(features(schema, pd.read_csv(path)), features(schema, path))


def test_columns_without_names_go_by_position(tmp_path):
    path, table = tmp_path / "t.data", TABLE[["label", "rate", "doors"]]
    schema = schema_of(path, table.to_csv(index=False, header=False), target="1")
    whole = features(schema, path)
    pd.testing.assert_frame_equal(features(schema, pd.read_csv(path, header=None)), whole)
    table[:1].drop(columns="label").to_csv(path, index=False, header=False)
    pd.testing.assert_frame_equal(features(schema, path), whole[:1])


def test_a_later_sparse_file_need_not_mention_every_column(tmp_path):
    path = tmp_path / "t.svm"
    schema = schema_of(path, "".join(f"{at % 2} 1:{at}.5 3:{at}\n" for at in range(8)))
    path.write_text("0 1:2\n")
    assert features(schema, path).to_dict("records") == [{"1": 2, "3": 0}]
