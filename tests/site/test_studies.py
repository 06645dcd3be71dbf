"""The pages of studies, in Chromium."""

import pytest

from imbbench.analysis.claims import judge
from imbbench.analysis.words import p_text, score_text
from imbbench.catalogue.study import Claim, Experiment, Study
from imbbench.site.build import build_site, build_study_site
from simulated_results import simulate

ODD = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def findings():
    claims = (Claim(ODD, "forest", ODD, "f1", "all"), Claim("No.", ODD, "knn", "f1", "all"))
    study = Study("../odd", ODD, ODD, (ODD,), ("f1",), (Experiment("all", {}, ()),), claims)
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
    assert set(addresses) == {"#main", "index.html"}
