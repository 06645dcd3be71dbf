"""A paper's tables, references and pictures."""

import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from scipy import stats

import imbbench
from imbbench.analysis.references import bibtex
from imbbench.analysis.sampler_figure import changes
from imbbench.api.paper import table
from imbbench.api.plotting import plot
from simulated_results import described, failing, simulate

SKILLS = {"knn": 0.5, "smote+knn": 0.7, "forest": 0.7, "smote+forest": 0.9}
ODD = ["a_b", "5%", "R&D", "$1$", 'say "hi"', "it's", "=1+1", "x--y", "{#}", "[1] *", "a|b"]
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def markdown_rows(text):
    rows = []
    for token in MarkdownIt().enable("table").parse(text):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and token.level > 1:
            rows[-1].append(
                "".join(
                    c.markup or c.content if c.type != "text" else c.content for c in token.children
                )
            )
    return rows


def test_every_cell_is_the_mean_of_the_folds_that_ran():
    results = simulate(SKILLS, {f"set{n:02}": f"family{n % 12}" for n in range(14)})
    results = failing(results, "pipeline == 'knn' and dataset == 'set01' and fold < 2")
    results = failing(results, "pipeline == 'forest' and dataset == 'set02'")
    folds = results.table.groupby(["dataset", "pipeline"])["f1"]
    found = table(results, metric="f1", proposed="smote + knn")
    header, *rows = markdown_rows(found.render("markdown"))
    numbers = pd.read_csv(io.StringIO(found.render("csv")), index_col=0)
    assert header[1] == "smote+knn"
    for name, *cells in rows[:14]:
        for spec, cell in zip(header[1:], cells, strict=True):
            values = folds.get_group((name, spec))
            assert numbers.loc[name, spec] == pytest.approx(values.mean(), nan_ok=True)
            expected = f"{values.mean():.3f} ± {values.std():.3f}" if values.count() else "failed"
            assert cell.strip("*•◦†") == expected
            assert ("†" in cell) == (0 < values.count() < 5)
            assert cell.startswith("**") == (spec == "smote+forest")


def test_marks_and_summary_rows_hold_each_method_against_the_proposed():
    results = simulate(SKILLS, 12)
    frame = table(results, proposed="smote+knn").frame
    means = results.table.pivot_table("average_precision", "dataset", "pipeline")
    assert set(frame["knn mark"][:12]) == {"•"} and set(frame["smote+forest mark"][:12]) == {"◦"}
    assert frame["forest mark"][:12].eq("").sum() >= 11
    assert frame.loc["Wins", "forest"] == (means["smote+knn"] > means["forest"]).sum()
    assert frame.loc["Losses", "smote+forest"] == 12
    assert frame.loc["Mean rank", list(SKILLS)].to_dict() == (
        means.rank(axis=1, ascending=False).mean().to_dict()
    )
    p = stats.wilcoxon(means["forest"], means["smote+knn"]).pvalue
    assert frame.loc["Holm p", "forest"] == pytest.approx(p)
    errors = table(results, proposed="smote+knn", metric="brier")
    assert set(errors.frame["knn mark"][:12]) == {"•"} and errors.frame.loc["Wins", "knn"] == 12
    assert errors.grid.columns["smote+forest"][0].bold


def test_a_plugin_files_method_is_the_proposed_one():
    results = simulate({"knn": 0.5, "mine+knn": 0.6, "svm": 0.9}, 3)
    results.methods["mine"] = replace(results.methods["mine"], plugin_file="mine.py")
    assert table(results).frame.columns[0] == "mine+knn"
    with pytest.raises(imbbench.InputError, match=r"add --plugin mine\.py"):
        table(results, "settings")


@pytest.fixture(scope="module")
def odd_table():
    sets = {name: name for name in [*ODD, *(f"set{n}" for n in range(88))]}
    return table(simulate(dict.fromkeys(ODD, 0.5), sets))


def test_names_stay_text_in_markdown_and_csv(odd_table):
    header, *rows = markdown_rows(odd_table.render("markdown"))
    assert set(ODD) <= set(header) & {row[0] for row in rows}
    header, *rows = csv.reader(io.StringIO(odd_table.render("csv")))
    assert {*ODD, "'=1+1"} - {"=1+1"} <= set(header) & {row[0] for row in rows}
    assert "=1+1" not in header


@needs_latex
@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_a_long_wide_table_compiles_and_stays_on_its_pages(odd_table, tmp_path, columns):
    chinese = table(simulate({"名": 0.5, "β": 0.6}, 2)).render().replace("tab:", "other:")
    (tmp_path / "t.tex").write_text(
        f"\\documentclass[{columns}]{{article}}\\usepackage{{booktabs,graphicx}}\n"
        f"\\begin{{document}}\n{odd_table.render()}\n{chinese}\n\\end{{document}}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "t"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.decode()
    assert not re.search("Overfull|too large", log)
    if shutil.which("pdftotext"):
        text = subprocess.check_output(["pdftotext", "t.pdf", "-"], cwd=tmp_path).decode()
        assert all(name in text for name in ["5%", "R&D", "$1$", "x--y", "{#}", "set87"])


def test_data_sets_and_settings():
    results = described(simulate({"smote+knn": 0.5, "knn(n_neighbors=3)": 0.6}, 2), categorical=2)
    assert table(results, "datasets").render("csv").splitlines() == [
        "dataset,rows,columns,categorical,minority,ratio",
        "set00,500,8,2,100,4.0",
        f"set01,500,8,2,30,{470 / 30}",
    ]
    settings = table(results, "settings").frame["settings"]
    assert "n_neighbors=3, 5;" in settings["knn"] and "k_neighbors=5" in settings["smote"]


def test_references_keep_every_work_and_invent_no_field():
    text = bibtex(
        [
            (
                "a",
                "Li and Wu (2020), Systems, Man & Cybernetics 3; Li et al. (2020). 5% {off}. KDD.",
            ),
            ("b@c", "A thesis"),
            ("d", "A thesis"),
            ("e", ""),
        ]
    )
    assert re.findall(r"@misc\{(.*),", text) == ["bc", "li2020", "li2020-2"]
    assert text.count("@") == 3 and text.count("title") == 1
    assert r"howpublished = {{Systems, Man \& Cybernetics 3}}" in text
    assert r"title = {{5\% \textbraceleft{}off\textbraceright{}}}" in text


def test_a_further_copy_is_added_and_a_lost_copy_is_removed():
    X, y = np.array([[0.1], [0.1], [2.0], [3.0]]), np.array([0, 0, 1, 1])
    after = np.array([[3.0], [0.1], [2.0], [2.0], [2.5]], dtype=np.float32), [1, 0, 1, 1, 1]
    found = changes((X, y), after)
    assert found.removed.tolist() == [False, True, False, False]
    assert found.added.tolist() == [False, False, False, True, True]


def test_the_plot_marks_what_each_sampler_did_on_one_projection(tmp_path):
    figure = plot("smote", "random_under", dataset="ecoli3", out=tmp_path / "p.png")
    before, over, under = (
        {line.get_label(): line.get_xydata() for line in axes.lines} for axes in figure.axes
    )
    assert [len(over[kind]) for kind in ("majority", "added", "removed")] == [301, 266, 0]
    assert [len(under[kind]) for kind in ("majority", "added", "removed")] == [35, 0, 266]
    np.testing.assert_array_equal(before["minority"], under["minority"])
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("sampler", "options", "cause"),
    [
        ("smote", {"dataset": "ecoli3", "out": "p.gif"}, "must end in"),
        ("knn", {"dataset": "ecoli3"}, "not sampler"),
        ("smote", {"dataset": "ecoli*"}, "one data set"),
        ("smote", {}, "--dataset NAME or --data FILE"),
    ],
)
def test_a_bad_plot_names_its_cause(sampler, options, cause):
    with pytest.raises(imbbench.InputError, match=cause):
        plot(sampler, **options)
