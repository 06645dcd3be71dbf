"""What a reader does on the pages: moving between views, taking files away, scrolling."""

import csv
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from browsing import cells, download, follow, in_sight, names, select, settle, visit
from imbbench.analysis.compare import compare
from imbbench.site.build import build_site
from imbbench.store.results import HeldOutScore
from simulated_results import failing, simulate

PHONE = {"width": 375, "height": 667}


def go(page, title):
    follow(page, page.locator("nav a", has_text=title))


def test_the_diagram_of_the_view_shown_is_saved_as_svg_and_pdf(page, field_site, field):
    visit(page, field_site, "difference", band="high", metric="f1", test="nemenyi")
    expected = compare(field, suite="all", subset="high", metric="f1").mean_ranks[:24]
    wanted = {*expected.index, *(f"{rank:.2f}" for rank in expected)}
    name, path = download(page, "#svg")
    assert name == "cd-nemenyi-all-high-f1-family.svg"
    assert wanted <= set(ElementTree.parse(path).getroot().itertext())
    assert page.inner_text("#repeat code") == (
        "imbbench compare --with-published --suite all --subset high --metric f1 "
        "--posthoc nemenyi --top 24 --diagram cd.pdf"
    )
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext to read the PDF")
    read = subprocess.run(["pdftotext", download(page, "#pdf")[1], "-"], capture_output=True)
    assert not read.stderr
    assert wanted <= set(read.stdout.decode().split())


def test_a_pair_that_a_suite_lacks_is_not_swapped_for_another(page, site):
    visit(page, site, "versus")
    select(page, b="knn", suite="odd")
    assert page.inner_text("#finding").startswith("Not run there")
    assert not page.is_visible("#duel")
    select(page, suite="big")
    assert "forest beats knn" in page.inner_text("#finding")


def test_the_view_survives_every_page_or_the_page_says_what_it_shows(page, field_site):
    visit(page, field_site, "resampling")
    select(page, band="high", thresholded="recall", ranking="roc_auc")
    assert page.input_value("#choose-thresholded") == "recall"
    go(page, "Data sets")
    assert "Your choice of roc_auc" in page.inner_text(".notice")
    go(page, "Head to head")
    assert page.input_value("#choose-band") == "high"
    assert "“roc_auc” is not available" in page.inner_text("#notes")
    go(page, "Leaderboard")
    assert [page.input_value(f"#choose-{n}") for n in ("band", "metric")] == ["high", "roc_auc"]


def test_typing_in_a_closed_menu_finds_the_word(page, field_site):
    visit(page, field_site, "index")
    page.focus("#choose-metric")
    for letter in "rec":
        page.keyboard.press(letter)
        settle(page)
    assert page.input_value("#choose-metric") == "recall"
    assert "by recall" in page.inner_text("#caption")


def test_a_method_that_is_also_a_member_has_its_own_page(page, field_site, field):
    visit(page, field_site, "methods/model5")
    place = compare(field).ranking["place"]["model5"]
    assert page.inner_text("#rank") == f"{place} of 43 by average_precision, on its own"
    assert "imbbench.pipeline('model5'" in page.inner_text("code.python")
    assert "stack" not in page.inner_text("[aria-label=Ranking]")
    assert "of model5, less the median" in page.inner_text("main")


def test_wins_and_losses_are_real_and_on_a_metric_that_can_move(page, field_site, field):
    means = field.table.pivot_table("f1", "dataset", "pipeline")
    gains = (means["tuned_threshold(model2)"] - means["model2"]).nlargest(5)
    visit(page, field_site, "methods/tuned_threshold")
    shown = [(where.split()[0], change) for where, change in cells(page, "#wins")]
    assert shown == [(name, f"{gain:+.3f}") for name, gain in gains.items()]
    assert cells(page, "#losses") == [["Nowhere"]]
    visit(page, field_site, "methods/near")
    assert cells(page, "#wins") == [["Nowhere"]]


def test_one_claim_has_one_figure_across_pages(page, site, results):
    visit(page, site, "index")
    link = page.locator("#ranking tbody tr").nth(2).locator("td a")
    p = link.inner_text()
    follow(page, link)
    assert f"p\xa0=\xa0{p}, as on the leaderboard" in page.inner_text("#finding")
    units = page.locator("#points .unit td:nth-child(2)").all_inner_texts()
    mean = page.locator("#figures .facts dd").first.inner_text()
    assert len(units) == 12
    assert np.mean(list(map(float, units))) == pytest.approx(float(mean), abs=0.001)

    visit(page, site, "difference", test="nemenyi")
    ties = compare(results, suite="big").ranking["tied_with_best"].sum() - 1
    assert f"The leaderboard marks {ties} as tied with the best, not" in page.inner_text("#overall")


def test_ticking_one_kind_shows_that_kind(page, site):
    visit(page, site, "index")
    for kind in ("classifier", "ensemble", "wrapper", "features"):
        page.uncheck(f"#kind-{kind}")
        settle(page)
    assert names(page) == ["smote+forest", "smote+knn", "enn+knn"]


def test_names_and_keys_stay_in_sight(page, field_site):
    page.set_viewport_size(PHONE)
    visit(page, field_site, "resampling")
    last = page.locator(".heat").first.locator("tbody tr", has_text="smote").first
    last.locator("td").last.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    heading = page.locator(".heat").first.locator("thead th").last
    assert all(map(in_sight, (last.locator("th"), heading, page.locator(".key").first)))

    visit(page, field_site, "index", sort="time", at="board")
    row = page.locator("#ranking tbody tr").first
    assert all(map(in_sight, (row.locator("th"), row.locator("td").last)))


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 500}], ids=["phone", "desk"])
def test_the_focus_does_not_go_under_the_header(page, field_site, size):
    page.set_viewport_size(size)
    visit(page, field_site, "index")
    page.focus("#more")
    page.evaluate("document.querySelector('#ranking tbody tr:last-child').scrollIntoView()")
    for _ in range(12):
        page.keyboard.press("Shift+Tab")
        assert in_sight(page.locator(":focus"))


def test_too_few_families_suggest_data_sets_and_the_csv_hides_their_p(page, tmp_path):
    families = {f"set{number}": f"family{number % 2}" for number in range(10)}
    build_site(simulate({"knn": 0.5, "forest": 0.7}, families), tmp_path)
    visit(page, tmp_path, "index")
    for unit, has_p in (("family", False), ("dataset", True)):
        name, path = download(page, "#download")
        first = next(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
        assert name == f"leaderboard-all-all-average_precision-{unit}.csv"
        assert (first["unit"], first["ranked_by"]) == (unit, "average_precision")
        assert ("p_holm_against_best" in first) == page.is_visible("#sort-p") == has_p
        if not has_p:
            page.click("#count-sets")
            settle(page)


@pytest.mark.parametrize("width", [375, 1280])
def test_score_and_time_marks_the_ties_and_its_labels_keep_apart(page, site, results, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, site, "time")
    tied = compare(results, suite="big").ranking["tied_with_best"].sum()
    assert page.locator("circle.tied").count() == tied
    boxes = page.locator("#chart text.label").evaluate_all(
        "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 1
    for at, one in enumerate(boxes):
        for other in boxes[:at]:
            beside = one["right"] < other["left"] or other["right"] < one["left"]
            assert beside or abs(one["top"] - other["top"]) > 12


def test_a_failure_badge_leads_to_its_cause(page, site):
    visit(page, site, "index")
    follow(page, page.locator("#ranking a.badge"))
    assert "<b>no rows</b> left" in page.inner_text(":target")


def test_when_every_fit_fails_the_earlier_site_gives_way_to_the_causes(page, tmp_path):
    results = simulate({"knn": 0.5, "smote+knn": 0.5}, 1)
    build_site(results, tmp_path)
    build_site(failing(results, "fold >= 0", "out of memory"), tmp_path)
    assert [path.name for path in tmp_path.rglob("*.html")] == ["index.html"]
    visit(page, tmp_path, "index")
    assert page.inner_text("h1") == "Every fit failed"
    assert cells(page, "table")[0][:3] == ["out of memory", "failed", "10"]


def test_scores_on_the_test_file_are_on_the_first_page(page, tmp_path):
    scores = (HeldOutScore("set00", "knn", "f1", 0.5, 0.4, 0.6),)
    build_site(replace(simulate({"knn": 0.5}, 1), held_out=scores), tmp_path)
    visit(page, tmp_path, "index")
    assert cells(page, "#held-out") == [["f1", "0.500 (0.400 to 0.600)"]]
