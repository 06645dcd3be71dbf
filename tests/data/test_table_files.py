"""One table, saved in many ways, reads as the same data set."""

import csv
import re
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from imbbench import InputError
from imbbench.data.table import TableOptions, load_table, raw
from imbbench.data.table.formats import delimited
from imbbench_suites import keel
from imbbench_suites.packaged import packaged_file

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "age": RANDOM.integers(18, 80, 60).astype(float),
        "balance": RANDOM.normal(0, 900_000, 60).round(2),
        "city": RANDOM.choice(["Köln", "New York", "Washington, DC"], 60),
        "churn": np.where(np.arange(60) % 5 == 0, "yes", "no"),
    }
)
TABLE.loc[7, "age"] = np.nan
CSV = TABLE.to_csv(index=False, lineterminator="\n")
NAMES, BODY = CSV.split("\n", 1)
SWAP = str.maketrans(",.", ".,")


def assert_is_the_table(dataset):
    expected = TABLE.drop(columns="churn")
    pd.testing.assert_frame_equal(dataset.X.astype({"city": TABLE.city.dtype}), expected)
    np.testing.assert_array_equal(dataset.y, TABLE.churn == "yes")


def with_balance(spell, **options):
    return TABLE.assign(balance=TABLE.balance.map(spell)).to_csv(index=False, **options)


SAVED = {
    "plain": CSV,
    "bom-crlf": "\ufeff" + CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "pipes": TABLE.to_csv(index=False, sep="|"),
    "spaces": TABLE.to_csv(index=False, sep=" ", na_rep="NA").replace(" no", "   no "),
    "padded": TABLE.to_csv(index=False, sep="\t", quoting=csv.QUOTE_ALL).replace("\t", ", "),
    "decimal-comma": TABLE.to_csv(index=False, sep=";", decimal=","),
    "thousands": with_balance("{:,}".format),
    "thousands-points": with_balance(lambda value: f"{value:,}".translate(SWAP), sep=";"),
    "thousands-spaces": with_balance(lambda value: f"{value:,}".replace(",", "\u202f")),
    "accounting": with_balance(lambda value: f"(${-value:,})" if value < 0 else f"${value:,}"),
    "minus-sign": CSV.replace("-", "−"),
    "index": TABLE.to_csv(),
    "r-row-names": TABLE.to_csv(index_label=False),
    "titles": "Customers\nExported:,2024-01-31,,\n\n" + CSV,
    "sep-line": "sep=,\n" + CSV,
    "units": f"{NAMES}\nyears,EUR,,\n{BODY}",
    "two-headers": "X1,X2,X3,Y\n" + CSV,
    "totals": CSV + "Total,12.5,,12\n",
    "joined": CSV.replace("no\n", f"no\n{NAMES}\n", 1),
    "blank-rows": CSV + ",,,\n\n  \n",
    "trailing-separator": NAMES + "\n" + BODY.replace("\n", ",\n"),
    "line-break-in-cell": CSV.replace("New York", '"New\nYork"'),
}


@pytest.mark.parametrize("block", [1 << 20, 100])
@pytest.mark.parametrize("way", SAVED)
def test_text_files(tmp_path, monkeypatch, way, block):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", block)
    (tmp_path / "t.csv").write_bytes(SAVED[way].encode())
    assert_is_the_table(load_table(tmp_path / "t.csv"))


@pytest.mark.parametrize("ending", ["csv.gz", "csv.bz2", "csv.xz", "csv.zip", "CSV.ZST"])
def test_compressed_files(tmp_path, ending):
    path = tmp_path / f"t.{ending}"
    if ending.isupper():
        with pa.output_stream(path, compression="zstd") as file:
            file.write(CSV.encode())
    else:
        TABLE.to_csv(path, index=False)
    dataset = load_table(str(path))
    assert_is_the_table(dataset)
    assert dataset.name == "t"
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="cannot read the file"):
        load_table(path)


def test_parquet_with_an_index(tmp_path):
    TABLE.set_axis(RANDOM.permutation(9_000)[:60]).to_parquet(tmp_path / "t.parquet")
    assert_is_the_table(load_table(tmp_path / "t.parquet"))


def test_a_workbook_with_notes_first_and_the_table_off_its_corner(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as workbook:
        pd.DataFrame({"note": ["see the next sheet"]}).to_excel(workbook, sheet_name="Notes")
        TABLE.to_excel(workbook, sheet_name="Data", index=False, startrow=2, startcol=1)
        workbook.sheets["Data"]["B1"] = "Customers"
    dataset = load_table(tmp_path / "t.xlsx")
    assert_is_the_table(dataset)
    assert "read the largest of 2 sheets, 'Data'" in dataset.report


def test_a_hidden_sheet_is_not_the_data(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as workbook:
        TABLE.to_excel(workbook, sheet_name="Data", index=False)
        pd.concat([TABLE, TABLE]).to_excel(workbook, sheet_name="Old", index=False)
        workbook.sheets["Old"].sheet_state = "hidden"
    assert_is_the_table(load_table(tmp_path / "t.xlsx"))


MATRIX = RANDOM.normal(size=(60, 4)).round(3) * (RANDOM.random((60, 4)) < 0.6)
IS_RARE = np.arange(60) % 5 == 0


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm(tmp_path, zero_based):
    path = str(tmp_path / "t.txt")
    dump_svmlight_file(MATRIX, 2 * IS_RARE - 1, path, zero_based=zero_based, comment="made up")
    dataset = load_table(path)
    np.testing.assert_allclose(dataset.X, MATRIX)
    np.testing.assert_array_equal(dataset.y, IS_RARE)


@pytest.mark.parametrize(
    "variables",
    [
        {"X": MATRIX, "y": IS_RARE[:, None]},
        {"gnd": IS_RARE + 1, "fea": sparse.csc_array(MATRIX), "about": "made up"},
        {"data": MATRIX.T, "labels": IS_RARE},
        {"data": np.column_stack([MATRIX, IS_RARE])},
        {"set": {"X": MATRIX, "kind": np.where(IS_RARE, "rare", "usual").astype(object)}},
    ],
    ids=["X and y", "sparse", "transposed", "one matrix", "structure"],
)
def test_matlab(tmp_path, variables):
    savemat(tmp_path / "t.mat", variables)
    dataset = load_table(tmp_path / "t.mat")
    np.testing.assert_array_equal(dataset.X, MATRIX)
    np.testing.assert_array_equal(dataset.y, IS_RARE)


@pytest.mark.parametrize("name", ["abalone9-18", "cleveland-0_vs_4", "car-good", "ecoli1"])
def test_a_keel_file_reads_as_in_the_catalogue(name):
    own, listed = load_table(packaged_file(f"{name}/{name}.dat")), keel.load(name)
    pd.testing.assert_frame_equal(own.X, listed.X, check_categorical=False)
    np.testing.assert_array_equal(own.y, listed.y)


@pytest.mark.parametrize("header", [False, True])
def test_a_first_row_of_data_is_never_taken_for_names(tmp_path, header):
    (tmp_path / "t.data").write_text(BODY, encoding="utf-8")
    dataset = load_table(tmp_path / "t.data", TableOptions(target="4", header=header))
    assert (list(dataset.X), len(dataset.y)) == (["1", "2", "3"], 60)


@pytest.mark.parametrize("names", ["0,1,2,3", "1,2,3,4", "2019,2020,city,churn", "a,a,,churn"])
def test_odd_names_are_still_names(tmp_path, names):
    (tmp_path / "t.csv").write_text(f"{names}\n{BODY}", encoding="utf-8")
    assert load_table(tmp_path / "t.csv").X.shape == (60, 3)


def test_another_encoding_keeps_the_levels_apart(tmp_path):
    (tmp_path / "t.csv").write_bytes(CSV.replace("New York", "Käln").encode("cp1252"))
    assert len(load_table(tmp_path / "t.csv").X.city.cat.categories) == 3


def test_rows_longer_than_the_parsers_pieces(tmp_path):
    (tmp_path / "t.csv").write_text(CSV + f"1,2,{'y' * 1_200_000},no\n", encoding="utf-8")
    assert len(load_table(tmp_path / "t.csv").y) == 61


def test_text_that_starts_late_keeps_the_earlier_spellings(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 100)
    codes = ["007", "08"] * 20 + ["A1", "007"] * 10
    TABLE.assign(city=codes).to_csv(tmp_path / "t.csv", index=False)
    assert list(load_table(tmp_path / "t.csv").X.city) == codes


def test_thousands_points_follow_the_other_columns(tmp_path):
    rows = [f"{'1.250' if at % 2 else '950'};0,{at + 1};{at % 5 == 0}" for at in range(30)]
    (tmp_path / "t.csv").write_text("\n".join(["pay;share;label", *rows]))
    dataset = load_table(tmp_path / "t.csv")
    assert set(dataset.X.pay) == {950, 1250}
    assert "pay: '1.250' is read as 1250" in dataset.report


def test_long_group_numbers_stay_apart(tmp_path):
    TABLE.assign(card=10**18 + np.arange(60) // 2).to_csv(tmp_path / "t.csv", index=False)
    groups = load_table(tmp_path / "t.csv", TableOptions(group="card")).groups
    np.testing.assert_array_equal(groups, np.arange(60) // 2)


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    values=st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=6, max_size=6),
    style=st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
)
def test_any_float_is_read_exactly(tmp_path_factory, values, style):
    path = tmp_path_factory.mktemp("floats") / "t.csv"
    table = pd.DataFrame({"x": [*values, 0.5, 0.25], "label": list("aaaaabbb")})
    table.to_csv(path, index=False, sep=style[0], decimal=style[1])
    assert list(load_table(path).X.x) == list(table.x)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", b"", "the file is empty"),
        ("t.csv", b"\n \n", "the file is empty"),
        ("t.csv", b"a,b\n", "no rows"),
        ("t.csv", b"a\n1\n2\n", "one column only"),
        ("t.csv", CSV.encode() + b"1,2\n", "a row has 2 values where the others have 4: '1,2'"),
        ("t.csv", CSV.encode() + b'1,2,a,"no\n1,2,a,no\n', "never closed, near 'no'"),
        ("t.csv", b"x,label\n" + b"1,5,a\n1,7,b\n" * 9, "names 2 columns, but the rows have 3"),
        ("t.csv", b"x,label\n" + b"1,5,2,5,0\n" * 9, "names 2 columns, but the rows have 5"),
        ("t.csv", f"extra,{CSV}".encode(), "names 5 columns, but the rows have 4"),
        ("t.csv", CSV.encode("utf-16"), "not UTF-8"),
        ("t.json", TABLE.to_json().encode(), "JSON"),
        ("t.xlsx", CSV.encode(), "not a readable workbook"),
        ("t.parquet", CSV.encode(), "cannot read the file"),
        ("t.csv.gz", CSV.encode(), "cannot read the file"),
        ("t.mat", CSV.encode(), "not a readable MATLAB file"),
        ("t.svm", b"1 1:2 3:4\n0 2:x\n", "not readable as LIBSVM"),
        ("t.svm", b"1 1:2 900000000:4\n", "over the limit"),
        ("absent.csv", None, "cannot read the file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_get_one_line(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{re.escape(cause)}") as caught:
        load_table(tmp_path / name)
    assert "\n" not in str(caught.value)


def test_a_zip_of_several_tables_lists_them(tmp_path):
    with ZipFile(tmp_path / "t.zip", "w") as archive:
        for name in ("a.csv", "b.csv", "README"):
            archive.writestr(name, CSV)
    with pytest.raises(InputError, match=r"holds a\.csv, b\.csv$"):
        load_table(tmp_path / "t.zip")


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "parquet", "xlsx"])
def test_the_size_limit_holds_in_every_format(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(raw, "MAX_CELLS", 200)
    path = tmp_path / f"t.{ending}"
    save = {"parquet": TABLE.to_parquet, "xlsx": TABLE.to_excel}.get(ending, TABLE.to_csv)
    save(path, index=False)
    with pytest.raises(InputError, match="limit of 200 cells, which is 50 rows of 4 columns"):
        load_table(path)


def test_a_long_file_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(raw, "MAX_CELLS", 200)
    (tmp_path / "t.csv").write_text(CSV + "a,ragged row\n", encoding="utf-8")
    with pytest.raises(InputError, match="over the limit"):
        load_table(tmp_path / "t.csv")


def test_the_options_import_without_pandas():
    script = "import sys, imbbench.data.table; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("file", "shape", "positives"),
    [
        ("UCI_Credit_Card.csv", (30_000, 23), 6_636),
        ("german.data", (1_000, 20), 300),
        ("haberman.data", (306, 3), 81),
    ],
)
def test_published_files_need_no_options(shared_data, file, shape, positives):
    dataset = load_table(shared_data / "own-files" / file)
    assert (dataset.X.shape, dataset.y.sum()) == (shape, positives)
