"""The sites of real runs, with the code and the commands on their pages run as copied."""

import html
import re
from contextlib import chdir
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, recall_score

import imbbench
from browsing import cells, crawl, follow, in_sight, names, select, typed, visit
from imbbench.site.build import build_site
from imbbench.site.links import dataset_page
from running import run, untimed

PLUGIN = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

import imbbench


class Halve(BaseEstimator):
    def fit_resample(self, X, y):
        keep = (y == 1) | (np.arange(len(y)) % 2 == 0)
        return X[keep], y[keep]


class Broken(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        raise MemoryError("no room")

    def predict(self, X): ...

    def predict_proba(self, X): ...


@imbbench.hookimpl
def imbbench_register(registry):
    registry.sampler("halve", Halve)
    registry.classifier("broken", Broken)
"""
PIPELINES = [
    "naive_bayes",
    "tuned_threshold(naive_bayes)",
    "min_risk(naive_bayes)",
    "halve+naive_bayes",
    "smote+random_under+naive_bayes",
    "broken",
]


def payments(rows=400):
    """48 frauds in 400 rows, with an identifier, a day, and the scores of a weak model."""
    generator = np.random.default_rng(0)
    fraud = generator.permutation(np.arange(rows) < 0.12 * rows)
    table = pd.DataFrame(generator.normal(size=(rows, 3)) + 1.2 * fraud[:, None]).add_prefix("x")
    return table.assign(
        payment_id=[f"P{number:05}" for number in range(rows)],
        amount=generator.lognormal(7, 1, rows).round(2),
        day=np.arange(rows) // 10,
        old=generator.normal(0.3 * fraud),
        fraud=np.where(fraud, "yes", "no"),
    )


def own_run(folder, table, **options):
    """A run as from `folder`, with paths relative to it."""
    with chdir(folder):
        table.to_csv("table.csv", index=False)
        return run("out", data="table.csv", site=True, **options), folder / "out/site"


@pytest.fixture(scope="module")
def fraud(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fraud")
    (folder / "plug").mkdir()
    (folder / "plug/halve.py").write_text(PLUGIN, encoding="utf-8")
    options = {"target": "fraud", "amount": "amount", "baseline_column": "old", "repeats": 3}
    return own_run(folder, payments(), pipelines=PIPELINES, plugins="plug/halve.py", **options)


def test_the_first_page_has_the_baseline_the_analysts_measures_and_the_reading(page, fraud):
    results, site = fraud
    visit(page, site, "index")
    assert 'the baseline, column("old")' in page.inner_text("#baseline")
    headers = page.locator("#ranking thead tr > *").all_text_contents()
    row = dict(zip(headers, cells(page, "#ranking")[names(page).index("naive_bayes")], strict=True))
    means = results.table.query("pipeline == 'naive_bayes'").mean(numeric_only=True)
    assert row["recall_at_fpr(0.01)"] == f"{means['recall_at_fpr(0.01)']:.3f}"
    assert row["money_saved"] == f"{means['money_saved']:,.0f}".replace("-", "\N{MINUS SIGN}")
    assert all(word in page.inner_text(".reading") for word in ("fraud", "payment_id"))
    for metric in ("money_saved", "recall_at_fpr(0.01)"):
        select(page, metric=metric)
        assert names(page) == list(imbbench.compare(results, metric=metric).ranking.index)


def test_what_failed_every_fit_is_last_and_neither_tied_nor_plotted(page, fraud):
    _, site = fraud
    visit(page, site, "index", metric="accuracy")
    assert names(page)[-1] == "broken"
    assert page.locator("#ranking tbody tr").last.get_attribute("class") is None
    visit(page, site, "time")
    assert page.locator("#chart circle").count() == len(PIPELINES) - 1


def test_the_winner_has_curves_and_its_matrix_counts_each_row_once(page, fraud):
    results, site = fraud
    visit(page, site, "index")
    winner = re.search(r"pipeline='(.*?)'", page.inner_text("#winner code"))[1]
    visit(page, site, "datasets/table")
    assert page.locator(".legend li").first.inner_text() == winner
    once = results.scores("table", winner).query("repeat == 0")
    expected = confusion_matrix(once["label"], once["prediction"], labels=[1, 0])
    assert [list(map(int, row[1:])) for row in cells(page, ".confusion")[:2]] == expected.tolist()
    assert expected[0].sum() == 48


def test_the_first_page_leads_to_the_winners_slider_and_report(page, fraud):
    _, site = fraud
    visit(page, site, "index")
    follow(page, page.get_by_text("The winner in use"))
    assert in_sight(page.locator(".slider input"))
    for key, alerts in (("Home", "1"), ("End", "400")):
        page.press(".slider input", key)
        assert page.locator(".slider dd").nth(1).inner_text() == alerts
    with chdir(site.parents[1]):
        typed(page.inner_text("#in-use code"))
    assert "Columns that matter" in (site.parents[1] / "report.html").read_text("utf-8")


@pytest.mark.parametrize("stored", [True, False], ids=["from the folder", "as if published"])
def test_every_snippet_runs_as_copied(page, fraud, tmp_path, stored):
    results, site = fraud
    home, table = site.parents[1], payments()
    if not stored:
        metrics = {name: results.metrics[name] for name in ("average_precision", "f1")}
        site = build_site(replace(results, folder=None, metrics=metrics), tmp_path).parent
    visit(page, site, "index")
    snippets = {page.inner_text("#winner code")}
    for path in site.glob("methods/*.html"):
        found = re.findall(r'<code class="python">(.*?)</code>', path.read_text("utf-8"), re.DOTALL)
        snippets |= set(map(html.unescape, found)) if path.stem != "broken" else set()
    assert all(any(name in code for code in snippets) for name in ("min_risk", "halve+"))
    X, y = table[["x0", "x1", "x2", "amount", "day"]], (table["fraud"] == "yes").astype(int)
    with chdir(home):
        for code in snippets:
            exec(code, scope := {"X": X, "y": y})
            assert len(scope["model"].predict(X)) == len(y), code


def test_one_forward_fold_opens_with_the_caution_and_claims_no_test(page, tmp_path):
    table = payments().assign(refund=lambda rows: (rows["fraud"] == "yes") * rows["amount"])
    options = {"target": "fraud", "time": "day", "horizon": 10, "folds": 1}
    results, site = own_run(tmp_path, table, pipelines=["naive_bayes", "knn"], **options)
    crawl(page, site, skip="/methods/knn")
    visit(page, site, "index")
    assert "refund" in results.cautions[0]
    assert page.locator("main p").first.inner_text() == results.cautions[0]
    assert "One fold gives no test" in page.inner_text("#finding")
    assert page.locator("#ranking .mark, #ranking small, #sort-p").count() == 0


def test_many_classes_get_their_recalls_and_the_whole_matrix(page, tmp_path):
    generator = np.random.default_rng(0)
    place = generator.choice(4, 300, p=[0.6, 0.2, 0.12, 0.08])
    table = pd.DataFrame(generator.normal(size=(300, 3)) + place[:, None]).add_prefix("x")
    table["kind"] = np.array(["usual", "<b>", "10", "9"])[place]
    results, site = own_run(tmp_path, table, target="kind", pipelines="naive_bayes")
    visit(page, site, "datasets/table")
    stored, classes = results.scores("table", "naive_bayes"), results.datasets["table"].classes
    pair = stored["label"], stored["prediction"]
    assert [list(map(int, row[1:])) for row in cells(page, ".confusion")] == confusion_matrix(
        *pair, labels=classes
    ).tolist()
    recalls = recall_score(*pair, labels=classes, average=None)
    assert [
        (name, recall) for name, _, recall in cells(page, "[aria-label='Recall by class']")
    ] == [(name, f"{recall:.3f}") for name, recall in zip(classes, recalls, strict=True)]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    out = tmp_path_factory.mktemp("swept")
    sweeps = ["knn.n_neighbors=1,5,25", "smote.k_neighbors=2,4"]
    datasets = "synthetic(ratio=[3, 6, 12], rows=200)"
    options = {"pipelines": ["knn", "smote+knn"], "repeats": None, "seed": 3, "site": True}
    return run(out, datasets=datasets, sweeps=sweeps, **options), out / "site"


def test_scores_are_plotted_against_swept_and_generated_parameters(page, swept):
    results, site = swept
    means = results.table.pivot_table("average_precision", "dataset", "pipeline")
    spec_of = {tuple(dict(p.swept).values()): p.spec for p in results.pipelines.values()}
    visit(page, site, "parameters")
    assert cells(page, ".heat") == [
        [near, *(f"{means[spec_of[near, k]].mean():.3f}" for k in "24")]
        for near in ("1", "5", "25")
    ]
    assert len(page.get_attribute("polygon.band", "points").split()) == 6
    assert page.inner_text("#plots").count("That score is optimistic") == 2
    by_ratio = sorted(results.datasets, key=lambda name: results.datasets[name].parameters)
    best, *shown = cells(page, "[aria-label$='by ratio']")[0]
    assert shown == [f"{mean:.3f}" for mean in means[best][by_ratio]]


def test_the_commands_on_the_pages_repeat_their_figures(page, swept, tmp_path):
    results, site = swept
    name = next(iter(results.datasets))
    page.goto((site / dataset_page(name)).as_uri())
    typed(page.inner_text("code.sh"), "--out", tmp_path, "-j", 1)
    again = untimed(imbbench.load(tmp_path))
    pd.testing.assert_frame_equal(again, untimed(results).loc[[name]])

    visit(page, site, "difference", metric="f1", unit="dataset")
    with chdir(tmp_path):
        report = typed(page.inner_text("#repeat code"))
    assert (tmp_path / "cd.pdf").read_bytes().startswith(b"%PDF")
    printed = re.findall(r"^\d+ +(\S+) +([\d.]+)", report, re.MULTILINE)[: len(results.pipelines)]
    shown = [(spec, rank) for _, spec, rank, *_ in cells(page, "#reach")]
    assert shown == [(spec, f"{float(rank):.2f}") for spec, rank in printed]
