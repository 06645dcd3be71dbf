"""The pages in Chromium. The `page` fixture fails on console errors and network requests."""

import csv

from browsing import crawl, download, names, select, settle, visit
from imbbench.analysis.compare import compare
from imbbench.analysis.words import p_text
from imbbench.site.build import build_site
from simulated_results import simulate

SCRIPTED = ("index", "resampling", "time", "difference", "versus")


def column(page, number):
    return page.locator(f"#ranking tbody td:nth-child({number})").evaluate_all(
        "cells => cells.map(cell => cell.firstChild.textContent)"
    )


def test_each_view_shows_what_compare_computes(page, site, results):
    visit(page, site, "index")
    for choices in ({"suite": "big"}, {"metric": "brier"}, {"unit": "dataset"}):
        select(page, **choices)
    page.reload()
    settle(page)
    expected = compare(results, suite="big", metric="brier", unit="dataset")
    assert names(page) == list(expected.ranking.index)
    assert column(page, 3) == [f"{rank:.2f}" for rank in expected.mean_ranks]
    assert column(page, 5) == [f"{mean:.3f}" for mean in expected.ranking["mean"]]
    assert page.inner_text("#finding") == expected.finding
    assert page.locator("#ranking .mark").count() == expected.ranking["tied_with_best"].sum() == 2
    select(page, suite="odd")
    assert "forest" not in names(page)
    assert "Too few units" in page.inner_text("#finding")


def test_a_band_is_ranked_on_its_own_data_sets(page, site, results):
    visit(page, site, "index", band="high", unit="dataset")
    rare = [f"set{number:02}" for number in range(2, 15, 3)]
    rows = results.table[results.table["dataset"].isin(rare)]
    means = rows.groupby("pipeline")["average_precision"].mean()
    assert column(page, 5) == [f"{means[name]:.3f}" for name in names(page)]


def test_sorting_searching_and_hiding_work_by_keyboard(page, site, results):
    visit(page, site, "index")
    for expected in (list(results.pipelines), list(results.pipelines)[::-1]):
        page.press("#sort-time", "Enter")
        settle(page)
        assert [name for name in names(page) if name != "enn+knn"] == [
            name for name in expected if name != "enn+knn"
        ]
        assert page.evaluate("document.activeElement.id") == "sort-time"
    page.locator("#search").press_sequentially("FOREST")
    page.press("#kind-sampler", "Space")
    settle(page)
    assert names(page) == ["forest"]
    page.reload()
    settle(page)
    assert (names(page), page.input_value("#search")) == (["forest"], "FOREST")


def test_the_csv_holds_the_rows_shown_and_no_formula(page, site, odd_names):
    visit(page, site, "index", hide="ensemble")
    assert set(odd_names) <= set(names(page))
    rows = csv.DictReader(download(page, "#download")[1].read_text(encoding="utf-8").splitlines())
    assert [row["pipeline"] for row in rows] == [n.replace("=1", "'=1") for n in names(page)]


def test_head_to_head_agrees_with_compare_from_either_side(page, site, results):
    expected = compare(results, suite="big")
    visit(page, site, "versus")
    for pair in expected.pairs.iloc[[0, 5, 30, -1]].itertuples():
        counts = [str(count) for count in (pair.wins, pair.ties, pair.losses)]
        for a, b, shown in ((pair.a, pair.b, counts), (pair.b, pair.a, counts[::-1])):
            select(page, a=a, b=b)
            assert page.locator("#figures .tiles dd").all_inner_texts()[:3] == shown
            p = page.locator("#figures .facts dd").all_inner_texts()[-2:]
            assert list(map(float, p)) == [float(p_text(pair.p)), float(p_text(pair.p_holm))]
    select(page, a=expected.best, b="knn")
    assert page.locator("#figures .tiles dd").all_inner_texts()[3:] == [">99%", "<1%", "<1%"]
    assert page.locator("#chart circle").count() == 15


def test_the_heat_map_marks_real_effects_and_leads_to_their_pair(page, site, results):
    visit(page, site, "resampling", unit="dataset")
    means = results.table.query("dataset.str.startswith('set')").groupby("pipeline")["f1"].mean()
    cell = page.locator(".heat").nth(1).locator("a[data-tip^='smote+knn against']")
    assert cell.inner_text() == f"{means['smote+knn'] - means['knn']:+.3f} ▲"
    assert page.locator("a[data-tip^='enn+knn against']").first.inner_text().endswith("† ▼")
    assert page.locator("a[data-tip^='pca+knn against knn']").count() == 2
    assert "helped in 1 of 3 sampler–classifier pairs and hurt in 1" in page.inner_text("#finding")
    cell.click()
    page.wait_for_url("**/versus.html*")
    settle(page)
    assert page.inner_text("#finding").startswith("smote+knn beats knn on 15 of 15 data sets")


def test_the_front_and_the_groups(page, site, results):
    visit(page, site, "time")
    front = page.locator("#front tbody th").all_text_contents()
    assert front[:4] == ["knn", "smote+knn", "tuned_threshold(knn)", "forest"]
    visit(page, site, "difference", test="nemenyi")
    groups = compare(results, suite="big").standings.cliques(nemenyi=True)
    assert page.locator(".clique").count() == len(groups) > 1


def test_every_link_leads_to_a_page_that_fits_a_phone(page, site, odd_names):
    page.set_viewport_size({"width": 375, "height": 700})
    titles = list(crawl(page, site, skip=r"/set(0[1-9]|1\d)\.html").values())
    assert all(titles.count(name) == 2 for name in odd_names)


def test_one_data_set_gets_a_verdict_and_no_ranks(page, tmp_path):
    build_site(simulate({"knn": 0.5, "smote+knn": 0.6}, 1), tmp_path)
    assert not (tmp_path / "difference.html").exists()
    visit(page, tmp_path, "index")
    text = page.inner_text("main")
    assert "optimistic" in text
    assert "imbbench.pipeline('smote+knn'" in text
    assert "Mean rank" not in text


def test_pages_with_nothing_to_compare_say_so(page, tmp_path):
    build_site(simulate({"knn": 0.5}, 2), tmp_path)
    for name in SCRIPTED:
        visit(page, tmp_path, name, metric="no such metric")
        assert page.inner_text("#finding")
        assert "NaN" not in page.inner_html("main")
