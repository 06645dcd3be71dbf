"""A table of scores, saved in many ways, reads the same."""

import numpy as np
import pandas as pd
import pytest

from imbbench.data.table import read_scores_table

SCORES = pd.DataFrame(np.random.default_rng(0).uniform(0.5, 2, (6, 3)).round(3), columns=[*"ABC"])
TABLE = pd.concat([pd.Series([f"set {at}" for at in range(6)], name="data"), SCORES], axis=1)
CSV = TABLE.to_csv(index=False)
SAVED = {
    "plain": CSV,
    "semicolons": TABLE.to_csv(index=False, sep=";", decimal=","),
    "title-and-totals": f"Results\n\n{CSV}Total,1,2,3\n,,,\n",
    "deviations": TABLE.assign(A=TABLE.A.map("{} ± 0.02".format)).to_csv(index=False),
    "ranks": TABLE.assign(B=TABLE.B.map("{} (2)".format)).to_csv(index=False),
    "names-last": TABLE[[*"ABC", "data"]].to_csv(index=False),
    "remarks": TABLE.assign(remark="checked").to_csv(index=False),
}


@pytest.mark.parametrize("way", SAVED)
def test_text_files(tmp_path, way):
    (tmp_path / "t.csv").write_text(SAVED[way], encoding="utf-8")
    pd.testing.assert_frame_equal(read_scores_table(tmp_path / "t.csv"), TABLE)


def test_a_workbook(tmp_path):
    TABLE.to_excel(tmp_path / "t.xlsx", index=False)
    pd.testing.assert_frame_equal(read_scores_table(tmp_path / "t.xlsx"), TABLE)


def test_faults_are_kept_for_the_caller_to_name(tmp_path):
    (tmp_path / "t.csv").write_text("id,A,A\n007,0.5,0.6\n8,oops,0.7\n9,0.4,\n")
    table = read_scores_table(tmp_path / "t.csv")
    assert list(table) == ["id", "A", "A"]
    assert (list(table["id"]), list(table.iloc[:, 1])) == (["007", "8", "9"], [0.5, "oops", 0.4])
