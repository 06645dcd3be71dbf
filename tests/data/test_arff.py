from io import StringIO

import numpy as np
import pytest
from scipy.io import arff

from imbbench import InputError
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
