from io import StringIO

import numpy as np
import pytest
from scipy.io import arff

from imbbench import InputError
from imbbench.data.table import load_table
from imbbench.data.table.formats.arff import read_arff
from imbbench_suites.packaged import packaged_file


def test_a_real_arff_file_reads_as_in_scipy():
    text = packaged_file("pc1/pc1.arff").read_text()
    ours, (theirs, meta) = read_arff(text), arff.loadarff(StringIO(text))
    assert list(ours) == meta.names()
    for name in meta.names()[:-1]:
        np.testing.assert_array_equal(ours[name], theirs[name])
    assert list(ours.iloc[:, -1]) == [label.decode() for label in theirs[meta.names()[-1]]]


def test_keels_dialect():
    table = read_arff(
        "@relation r\r\n@attribute a real[0,1]\r\n@attribute b{1,2}\r\n@attribute Class {p, n}\r\n"
        "@input a\r\n@outputs b\r\n@data\r\n0.5, 2,  p \r\n<null>,1,n\r\n"
    )
    np.testing.assert_array_equal(table["a"], [0.5, np.nan])
    assert (list(table["b"]), list(table["Class"])) == (["2", "1"], ["p", "n"])


@pytest.mark.parametrize("quote", "'\"")
def test_quotes_comments_and_gaps(quote):
    text = (
        "% @data\n@RELATION r\n@ATTRIBUTE 'a b' STRING\n@ATTRIBUTE c {'x, y',z}\n@DATA\n"
        "% it's a comment\n'5% \\'off\\'', 'x, y'\nplain,?\n"
    )
    table = read_arff(text.replace("'", quote))
    assert list(table["a b"]) == [f"5% {quote}off{quote}", "plain"]
    assert (table["c"][0], table["c"].isna()[1]) == ("x, y", True)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("", "@data"),
        ("@data\n", "no rows"),
        ("@data\n{0 1, 2 p}", "line 5 is no sparse row of 2 attributes"),
        ("@data\n1,p,3", "line 5 has 3 values for 2 attributes"),
        ("@data\n1,p\n1", "line 6 has 1 value for 2 attributes"),
        ("@data\none,p", "'a' is numeric.*'one'"),
    ],
)
def test_malformed_files_name_the_cause(rest, cause):
    with pytest.raises(InputError, match=cause):
        read_arff(f"@relation r\n@attribute a numeric\n@attribute c {{p,n}}\n{rest}")


HEAD = """@relation r
@attribute 'it\\'s' numeric % a remark
@attribute class {no,
  'oh, yes'}
@data % the rows
"""


@pytest.mark.parametrize(
    "rows",
    [
        "0,no\n1.5,'oh, yes'\n?,no",
        '0,no % it\'s checked, twice\n1.5,"oh, yes"%\n?,no',
        "0\tno\n1.5\t'oh, yes'\n?\tno",
        "0 no\n1.5 'oh, yes'\n? no",
        "0,no,{2}\n1.5,'oh, yes', {0.5}\n?,no",
        "{}\n{0 1.5, 1 'oh, yes'}, {3}\n{0 ?} % remark",
    ],
    ids=["plain", "comments", "tabs", "spaces", "weights", "sparse"],
)
def test_each_way_to_write_the_rows(rows):
    table = read_arff(HEAD + rows)
    np.testing.assert_array_equal(table["it's"], [0, 1.5, np.nan])
    assert list(table["class"]) == ["no", "oh, yes", "no"]


def test_a_date_is_read_by_its_declared_format():
    table = read_arff('@relation r\n@attribute day date "dd/MM/yyyy"\n@data\n01/02/2024')
    assert str(table["day"][0].date()) == "2024-02-01"


def test_the_header_names_the_label_and_the_levels(tmp_path):
    rows = "".join(f"{int(at < 4)},{at / 4},{('NA', 'na', '?')[at % 3]}\n" for at in range(12))
    (tmp_path / "t.dat").write_text(
        "@relation r\n@attribute ill {0,1}\n@attribute a real\n@attribute y {NA,na}\n"
        f"@inputs a, y\n@outputs ill\n@data\n{rows}"
    )
    dataset = load_table(tmp_path / "t.dat")
    assert (dataset.y.sum(), list(dataset.X.y.cat.categories)) == (4, ["NA", "na"])
