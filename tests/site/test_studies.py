"""The pages of studies, in Chromium."""

import pytest

from browsing import in_sight
from imbbench.analysis.claims import judge
from imbbench.analysis.words import p_text, score_text
from imbbench.catalogue.study import Claim, Experiment, Study
from imbbench.site.build import build_site, build_study_site
from simulated_results import failing, simulate

ODD = "<script>alert(1)</script>"
SOURCE = f"{ODD} (see doi:10.1000/a(1)b), and https://example.org/a?b=1."


@pytest.fixture(scope="module")
def findings():
    claims = (Claim(ODD, "forest", ODD, "f1", "all"), Claim("No.", ODD, "knn", "f1", "all"))
    study = Study("../odd", ODD, SOURCE, (ODD,), ("f1",), (Experiment("all", {}, ()),), claims)
    return judge(study, {"all": simulate({"forest": 0.8, "knn": 0.7, ODD: 0.5}, 12)}, "imbbench")


def test_a_reader_finds_each_verdict_from_the_first_page(page, findings, tmp_path):
    page.goto(build_site(findings.results["all"], tmp_path, studies=[findings]).as_uri())
    page.get_by_role("link", name="Studies").click()
    page.get_by_role("link", name=ODD).click()
    rows = page.get_by_role("region", name="Tests").locator("tbody tr").all_text_contents()
    assert [row.split()[0] for row in rows] == ["supported", "contradicted"]
    for row, ruling in zip(rows, findings.rulings, strict=True):
        for figure in (score_text(ruling.effect, "+"), p_text(ruling.p_holm), ODD):
            assert figure in row
    page.get_by_text("means over 12 data sets").click()
    assert page.get_by_role("region", name="Scores").locator("tbody tr").count() == 3


def test_a_study_on_its_own_fits_a_phone_and_links_to_no_missing_page(page, findings, tmp_path):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(build_study_site(findings, tmp_path).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    addresses = page.locator("a").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert set(addresses) == {
        "#main",
        "index.html",
        "https://doi.org/10.1000/a(1)b",
        "https://example.org/a?b=1",
    }


def test_the_p_column_is_in_sight_beside_long_names(page, tmp_path):
    better, than = (f"{word}_" * 12 + "model" for word in ("bootstrapped", "resampled"))
    name = "medical_and_financial_" * 4
    claims = (Claim("It wins.", better, than, "balanced_accuracy", name),)
    study = Study("long", "Long", "", (), ("f1",), (Experiment(name, {}, ()),), claims)
    results = failing(simulate({better: 0.8, than: 0.7}, 12), "dataset == 'set00'", "no memory")
    page.set_viewport_size({"width": 1280, "height": 900})
    page.goto(build_study_site(judge(study, {name: results}, "imbbench"), tmp_path).as_uri())
    assert in_sight(page.locator(".rulings tbody td").last)
    page.click(".rulings a.badge")
    assert in_sight(page.get_by_text("no memory"))
