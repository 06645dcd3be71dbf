import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import typer
from markdown_it import MarkdownIt
from scipy import stats
from typer.testing import CliRunner

import imbbench
from imbbench import InputError
from imbbench.analysis.compare import compare
from imbbench.analysis.standings import standings
from imbbench.cli.compare import compare as compare_command
from simulated_results import (
    CONSTANT_SCORE,
    described,
    failing,
    in_suites,
    simulate,
    swept,
    without,
)

SKILLS = {"knn": 0.5, "smote+knn": 0.55, "forest": 0.7, "smote+forest": 0.75, "enn+forest": 0.6}
ODD_NAMES = ["<script>", "=1+1", "a_b & c", "../x", "[x] | *y* $1$ 5% \\b"]


@pytest.fixture(scope="module")
def results():
    return simulate(SKILLS, {f"set{n:02}": f"family{n % 12:02}" for n in range(20)})


def random_table(units, methods):
    return pd.DataFrame(np.random.default_rng(0).random((units, len(methods))), columns=methods)


def test_folds_then_families_are_averaged(results):
    by_set = results.table.pivot_table("f1", "dataset", "pipeline")
    by_family = by_set.groupby(lambda name: results.datasets[name].family).mean()
    for unit, expected in ((None, by_family), ("dataset", by_set)):
        found = compare(results, metric="f1", unit=unit)
        assert f"unit: {'data set' if unit else 'family'}" in repr(found)
        np.testing.assert_allclose(found.scores.loc[expected.index, expected.columns], expected)
        assert found.mean_ranks.to_dict() == expected.rank(axis=1, ascending=False).mean().to_dict()
        for pair in found.pairs.itertuples():
            assert pair.p == pytest.approx(
                stats.wilcoxon(expected[pair.a], expected[pair.b]).pvalue
            )


@pytest.mark.parametrize("metric", ["f1", "brier", "fit_seconds"])
def test_a_failure_takes_the_worst_value_of_its_fold(results, metric):
    broken = failing(results, "pipeline == 'smote+forest' and dataset == 'set00'")
    others = broken.table.query("dataset == 'set00'").groupby("fold")[metric]
    worst = CONSTANT_SCORE if metric == "f1" else others.max().mean()
    found = compare(broken, metric=metric, unit="dataset")
    assert found.scores.loc["set00", "smote+forest"] == pytest.approx(worst)
    assert found.ranking.loc["smote+forest", "failed"] == pytest.approx(1 / 20)


def test_lower_is_better_turns_ranks_and_wins_but_not_differences(results):
    found = compare(results, metric="brier")
    last = found.against.iloc[-1]
    assert (found.best, last["a"], last["losses"], last["outcome"]) == (
        "smote+forest",
        "knn",
        12,
        -1,
    )
    assert last["difference"] == pytest.approx(0.25, abs=0.01)
    assert last["p_b_better"] > 0.99


def test_an_unfinished_cell_is_missing_and_named(results):
    found = compare(without(results, "pipeline == 'knn' and dataset == 'set03' and fold == 4"))
    assert "set03" not in found.standings.scores.datasets
    assert len(found.mean_ranks) == 5
    assert "1 data set: set03" in repr(found)


def test_a_baseline_or_a_suite_keeps_a_method_that_ran_on_few_sets(results):
    few = [f"set{n:02}" for n in range(8)]
    partial = in_suites(without(results, "pipeline == 'knn' and dataset > 'set07'"), small=few)
    assert "1 pipeline: knn" in repr(compare(partial))
    for options in ({"baseline": "knn"}, {"suite": "small"}):
        found = compare(partial, **options)
        assert list(found.standings.scores.datasets) == few
        assert "knn" in found.mean_ranks


def test_a_suite_does_not_shrink_to_a_smaller_one_with_more_pipelines(results):
    names = list(results.datasets)
    specs = sorted(results.pipelines)
    gone = f"pipeline not in {specs[:2]} and dataset == '{names[-1]}'"
    nested = in_suites(without(results, gone), large=names, small=names[:-1])
    large, small = (compare(nested, suite=suite).standings.scores for suite in ("large", "small"))
    assert (len(large.datasets), sorted(large.methods)) == (len(names), specs[:2])
    assert (len(small.datasets), sorted(small.methods)) == (len(names) - 1, specs)
    assert specs[2] in compare(nested, suite="large", baseline=specs[2]).mean_ranks
    # The same gap in a lone suite is a run cut short, and the largest block is ranked.
    cut_short = compare(in_suites(without(results, gone), large=names), suite="large")
    assert len(cut_short.mean_ranks) == len(specs)


def test_by_sampler_pairs_across_the_shared_classifiers(results):
    means = results.table.pivot_table("average_precision", "dataset", "pipeline")
    found = compare(results, by="sampler", unit="dataset", baseline="none")
    np.testing.assert_allclose(
        found.scores["smote"], means[["smote+knn", "smote+forest"]].mean(axis=1)
    )
    assert found.pairs[["a", "b", "wins"]].to_numpy().tolist() == [["smote", "none", 20]]
    assert "enn" in found.notes[-1]
    assert "place 2 of 2. It is significantly better than none" in " ".join(repr(found).split())
    with_enn = compare(results, by="sampler", unit="dataset", baseline="enn")
    np.testing.assert_allclose(with_enn.scores["smote"], means["smote+forest"])


def test_one_data_set_is_tested_over_its_folds():
    results = simulate({"knn": 0.5, "forest": 0.52}, 1)
    folds = results.table.pivot_table("average_precision", "fold", "pipeline")
    gain = folds["forest"] - folds["knn"]
    t = gain.mean() / np.sqrt((1 / 5 + 1 / 4) * gain.var())
    found = compare(results)
    assert (found.unit, found.pairs["p"][0]) == ("fold", pytest.approx(2 * stats.t.sf(abs(t), 4)))


def test_few_units_are_said_to_be_too_few_and_tested_one_by_one():
    found = compare(simulate(SKILLS, 4))
    assert "Too few units" in found.finding
    assert "significantly worse" not in repr(found)
    assert len(found.per_dataset) == 4 * 4
    assert (found.per_dataset.query("a == 'knn'")["outcome"] == -1).all()


def test_equal_methods_in_related_families_seldom_differ():
    """Counting each related data set is what inflates false positives; families do not."""
    random, trials = np.random.default_rng(0), 400
    family = np.repeat(np.arange(25), [19, 15, 13, 10, 6, 6, 5, 4, 3, 2, 2, *[1] * 14])
    alarms = {"pairs": 0, "best": 0, "by data set": 0}
    blank = compare(
        random_table(len(family), list("abcdef")).assign(family=family)
    ).standings.scores
    for _ in range(trials):
        scores = random.normal(size=(25, 6))[family] + random.normal(0, 0.5, (len(family), 6))
        table = replace(blank, means=scores)
        default, naive = (standings(table, unit) for unit in (None, "dataset"))
        alarms["pairs"] += default.all_pairs.outcome.any()
        alarms["best"] += not default.tied.all()
        alarms["by data set"] += naive.all_pairs.outcome.any()
    assert max(alarms["pairs"], alarms["best"]) <= 0.05 * trials < alarms["by data set"] / 5


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame(np.full((20, 3), 0.5)),
        pd.DataFrame(np.tile([0.1, 0.2, 0.3], (8, 1))),
        random_table(12, ["a", "b"]),
        random_table(1, ["a", "b", "c"]),
        random_table(12, list("abcd")).mask(np.eye(12, 4, dtype=bool)),
        simulate({"knn": 0.5}, 3),
        simulate({"knn": 0.5, "forest": 0.5, "smote+knn": 0.6}, 1, noise=0),
        simulate(SKILLS, {"a": "same", "b": "same"}),
        failing(simulate(SKILLS, 2), "fold >= 0"),
    ],
    ids=str.split("ties sweep two one-row gaps one-method no-variance one-family all-failed"),
)
def test_degenerate_tables_give_answers_without_nan(source):
    found = compare(source)
    for format in ("table", "markdown", "latex", "json"):
        assert "nan" not in found.render(format).lower()
    report = json.loads(found.render("json"))
    p = [report["friedman"]["p"], *(pair["p_holm"] for pair in report["pairs"])]
    assert all(0 <= each <= 1 for each in p)
    assert found.against.notna().all(axis=None)


def test_names_stay_text_in_every_rendering(tmp_path):
    found = compare(random_table(8, ODD_NAMES))
    tokens = MarkdownIt().enable("table").parse(found.render("markdown"))
    cells = [
        token.children[0].content.removesuffix(" *")
        for token in tokens
        if len(token.children or ()) == 1 and token.children[0].type == "text"
    ]
    assert set(ODD_NAMES) <= set(cells)
    latex = found.render("latex")
    assert r"a\_b \& c" in latex
    assert r"\textless{}script\textgreater{}" in latex
    assert r"{[}x{]} \textbar{} {*}y{*} \$1\$ 5\% \textbackslash{}b" in latex
    assert latex.isascii()
    found.save_diagram(tmp_path / "cd.svg")
    labels = "\n".join(ElementTree.parse(tmp_path / "cd.svg").getroot().itertext())
    assert all(name in labels for name in ODD_NAMES)


def test_latex_spells_the_signs_at_which_pdflatex_stops():
    latex = compare(random_table(8, ["ratio ≥ 2", "β=0.5", "Δ ≤ 1"])).render("latex")
    assert r"ratio $\geq$ 2" in latex
    assert r"$\Delta$ $\leq$ 1" in latex
    assert latex.isascii()


def test_the_command_reads_a_csv_and_draws_a_pdf(tmp_path):
    table = tmp_path / "errors.csv"
    table.write_text("\ufeffdata, low,high\nNA,1,2\nb,0.1,0.3\nc,,5\n", encoding="utf-8")
    app = typer.Typer()
    app.command()(compare_command)
    flags = ["--lower-is-better", "--format", "json", "--diagram", str(tmp_path / "cd.pdf")]
    report = json.loads(CliRunner().invoke(app, [str(table), *flags]).stdout)
    assert (report["mean_ranks"], report["datasets"]) == ({"low": 1, "high": 2}, ["NA", "b"])
    assert (tmp_path / "cd.pdf").read_bytes().startswith(b"%PDF")


def test_a_csv_without_names_loses_no_method(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c\n0.9,0.2,0.1\n0.8,0.3,0.1\n")
    assert compare(tmp_path / "t.csv").mean_ranks.to_dict() == {"a": 1, "b": 2, "c": 3}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("d,a,b\n", "no rows"),
        ("d,a\nx,1\n", "two or more methods"),
        ("d,a,a\nx,1,2\n", "column 'a' 2 times"),
        ("d,a,b\nx,1,2\nx,3,4\n", "data set 'x' 2 times"),
        ("d,a,b\nx,oops,2\ny,1,2\nz,1,2\n", "'oops' in column 'a'"),
        ("d,a,b\nx,inf,2\ny,1,2\nz,1,2\n", "not a finite number"),
        ("d,a,b\nx,1,2\ny,1,2,3\nz,1,2\n", "has 4 values"),
        ("d,a,b\nx,,\n", "no method has a complete"),
    ],
)
def test_a_bad_table_gets_one_line(tmp_path, content, cause):
    (tmp_path / "t.csv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause) as error:
        compare(tmp_path / "t.csv")
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metric": "roc-auc"}, "did you mean roc_auc"),
        ({"metric": "savings"}, "no pipeline has a complete savings"),
        ({"baseline": "forrest"}, "did you mean forest"),
        ({"unit": "families"}, "did you mean family"),
        ({"by": "features"}, "no two pipelines differ"),
        ({"alpha": 5}, "between 0 and 1"),
        ({"top": 0}, "1 or more"),
        ({"correction": "shafer"}, "did you mean shaffer"),
        ({"labels": ["forrest=RF"]}, "did you mean forest"),
        ({"labels": ["forest"]}, "SPEC=TEXT"),
        ({"labels": ["knn=forest"]}, "its own name"),
        ({"rope": -1}, "zero or more"),
        ({"lower_is_better": True}, "for plain tables"),
    ],
)
def test_a_bad_option_names_its_cause(results, options, cause):
    with pytest.raises(InputError, match=cause):
        compare(results, **options)


@pytest.mark.parametrize(
    "name", ["Average", "avg.", "Mean rank", "W/T/L", "Mean (all sets)", "Mittelwert", "平均"]
)
def test_a_summary_row_is_no_data_set(tmp_path, name):
    table = random_table(12, list("abc")).round(3).rename(index="set{}".format)
    table.to_csv(tmp_path / "clean.csv")
    table.loc[name] = table.mean().round(3)
    table.assign(all=table.mean(axis=1).round(3), a_std=0.02).to_csv(tmp_path / "t.csv")
    found, clean = compare(tmp_path / "t.csv"), compare(tmp_path / "clean.csv")
    pd.testing.assert_frame_equal(found.scores, clean.scores)
    assert name in " ".join(found.notes)


def test_data_sets_and_methods_that_only_sound_like_summaries_stay():
    table = random_table(4, ["smote", "median", "mean"])
    table.index = ["meander", "total-alkalinity", "wine", "mean_shift"]
    assert compare(table).scores.shape == (4, 3)
    assert compare(table * 0 + 0.5).scores.shape == (4, 3)


def test_top_hides_rows_and_changes_no_number(results, tmp_path):
    whole, top = compare(results), compare(results, top=2, also=["knn"])
    names = ["smote+forest", "forest", "knn"]
    pd.testing.assert_frame_equal(top.ranking, whole.ranking.loc[names])
    kept = whole.pairs.query("a in @names and b in @names").reset_index(drop=True)
    pd.testing.assert_frame_equal(top.pairs, kept)
    top.save_diagram(tmp_path / "cd.svg")
    assert "enn+forest" not in repr(top) + (tmp_path / "cd.svg").read_text()


def test_labels_name_pipelines_and_steps(results):
    found = compare(results, labels=["smote=SMOTE", "knn=k-NN (k=5)", "forest + none=RF"])
    assert set(found.mean_ranks.index) == {
        *("k-NN (k=5)", "SMOTE+k-NN (k=5)", "RF", "SMOTE+RF", "enn+RF")
    }
    assert compare(results, labels={"knn": "K"}, baseline="knn").pairs["b"].eq("K").all()


def test_a_notebook_shows_tables_and_runs_no_name():
    page = compare(random_table(8, ODD_NAMES))._repr_html_()
    cells = {cell.text.removesuffix(" *") for cell in ElementTree.fromstring(page).iter("td")}
    assert set(ODD_NAMES) <= cells


def test_forward_folds_are_corrected_alike_whatever_the_window():
    results = simulate({"knn": 0.5, "forest": 0.52}, 1)
    expected = compare(results).pairs["p"][0]
    for train_rows in (5, 50_000):
        forward = described(results, forward=True)
        forward = replace(forward, folds=forward.folds.assign(train_rows=train_rows))
        assert compare(forward).pairs["p"][0] == pytest.approx(expected)


def test_a_sweep_gives_means_in_order_a_band_and_a_warning(tmp_path):
    results = swept({(1,): 0.5, (10,): 0.6, (3,): 0.7}, 12)
    found = compare(results)
    (sweep,) = found.sweeps
    scores = results.table.pivot_table("average_precision", "dataset", "pipeline")[sweep.specs]
    assert sweep.values == (("1", "3", "10"),)
    np.testing.assert_allclose(sweep.means, scores.mean())
    centred = scores.sub(scores.mean(axis=1), axis=0)
    half = stats.t.ppf(0.975, 11) * centred.sem() * np.sqrt(3 / 2)
    np.testing.assert_allclose(sweep.high - sweep.means, half)
    assert "knn.n_neighbors=3 gives the best" in sweep.note and "optimistic" in sweep.note
    offer = sweep.offer
    assert offer == 'tuned(knn, space={"n_neighbors": [1, 3, 10]})'
    by_f1 = compare(results, metric="f1").sweeps[0].offer
    assert 'scoring="f1"' in by_f1
    imbbench.pipeline(by_f1).fit(np.arange(120.0)[:, None], np.arange(120) % 4 == 0)
    assert "optimistic" in repr(found)


def test_two_swept_parameters_give_a_heat_map_with_a_gap_for_failures(tmp_path):
    results = swept({(k, p): 0.1 * k + 0.02 * p for k in (1, 3, 5) for p in (1, 2)}, 1, noise=0)
    found = compare(failing(results, "pipeline == 'knn(n_neighbors=5, p=2)'"))
    expected = [[0.12, 0.14], [0.32, 0.34], [0.52, np.nan]]
    np.testing.assert_allclose(found.sweeps[0].means, expected)
    assert json.loads(found.render("json"))["sweeps"][0]["means"][2][1] is None
    found.save_sweeps(tmp_path / "heat.svg")
    words = set(ElementTree.parse(tmp_path / "heat.svg").getroot().itertext())
    assert {"knn.n_neighbors", "knn.p", "0.520"} <= words
