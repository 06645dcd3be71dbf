"""A run loads the libraries that its pipelines need, and no others."""

import subprocess
import sys

import pytest

PROGRAM = """
import sys, imbbench
imbbench.run(datasets="glass4", pipelines=sys.argv[1], out=sys.argv[2], jobs=1, quiet=True)
print(*sorted({"imblearn", "numba", "xgboost"} & set(sys.modules)))
"""


@pytest.mark.parametrize(
    ("spec", "loaded"), [("naive_bayes", ""), ("random_under+knn", "imblearn")]
)
def test_a_run_loads_only_what_it_needs(spec, loaded, tmp_path):
    command = [sys.executable, "-c", PROGRAM, spec, tmp_path]
    assert subprocess.check_output(command, text=True).strip() == loaded
