"""The answers on the first page, on results whose truth the `field` fixture sets."""

import re

import numpy as np
import pytest
from scipy.stats import bootstrap

from browsing import cells, follow, in_sight, names, settle, visit
from imbbench.analysis import answers
from imbbench.analysis.compare import compare
from imbbench.analysis.gains import gain, typical_gain
from simulated_results import failing, simulate


def shorts(page, within="#answers"):
    return page.locator(f"{within} .short").all_text_contents()


def test_the_first_screen_of_a_phone_says_what_to_use_and_how_sure(page, field_site, field):
    page.set_viewport_size({"width": 375, "height": 667})
    visit(page, field_site, "index")
    assert shorts(page) == ["model0", "model1, at some risk", "No", "Tune it"]
    sure = page.locator("#answers p", has_text="clearly beats")
    assert in_sight(sure)
    means = field.table.groupby([field.table["dataset"].str[3:].astype(int) % 20, "pipeline"])
    mean = means["average_precision"].mean().unstack()["model0"].mean()
    assert f"20 sources of data, with a mean average precision of {mean:.3f}" in sure.inner_text()
    text = page.inner_text("#answers")
    assert not re.search(r"signific|Wilcoxon|Holm|\bp\b", text)
    assert all(
        "likely between" in card for card in page.locator("#answers .card").all_inner_texts()
    )


def test_each_answer_leads_to_a_page_that_repeats_its_figure(page, field_site):
    for card in (1, 2, 3):
        visit(page, field_site, "index")
        section = page.locator("#answers .card").nth(card)
        figure = re.search(r"[\d.]+ \w+ \(likely .*?\)", section.inner_text())[0]
        follow(page, section.locator(".evidence"))
        assert figure in page.inner_text("main")


def test_situations_have_their_own_answers_or_say_that_there_are_none(page, field_site, field):
    visit(page, field_site, "index")
    large = page.locator(".situation", has_text="1,000 rows or more")
    assert "model1 5 data sets; too few to be sure" in large.inner_text()
    assert "No evidence" in page.locator(".situation", has_text="More than two").inner_text()
    large.locator("summary").click()
    large.locator(".evidence").first.click()
    page.wait_for_function("document.querySelector('#choose-band').value === 'many-rows'")
    settle(page)
    assert in_sight(page.locator("#finding"))
    assert page.inner_text("#finding") == compare(field, suite="all", subset="many-rows").finding
    assert "--suite all --subset many-rows" in page.inner_text("#repeat code")


def test_the_table_opens_on_contenders_and_one_click_shows_all(page, field_site, field):
    ranking = list(compare(field, suite="all").ranking.index)
    visit(page, field_site, "index")
    shown = names(page)
    assert len(shown) == 25
    assert shown == [spec for spec in ranking if spec in shown]
    assert {"stack", "model9", "tuned(model3)"} <= set(shown)
    assert cells(page, "#ranking")[-1][0] == str(ranking.index("model9") + 1)
    page.click("#more")
    settle(page)
    assert names(page) == ranking


def test_tuning_is_set_against_the_default_with_its_time(page, field_site, field):
    visit(page, field_site, "index")
    pair = compare(field, only=["model3", "tuned(model3)"]).ranking
    ((name, default, tuned, better, time, tuned_time, _),) = cells(page, "#tuning")
    assert [default, tuned] == [f"{pair['mean'][spec]:.3f}" for spec in ("model3", name)]
    assert better.startswith(f"{pair['mean'][name] - pair['mean']['model3']:.3f} better")
    assert (time, tuned_time) == ("130 ms", "420 ms3×")


@pytest.mark.parametrize(
    ("skills", "sets", "expected"),
    [
        ({"knn": 0.5, "smote+knn": 0.6}, 12, "Yes, as a rule"),
        ({"knn": 0.5, "smote+knn": 0.4}, 12, "No"),
        ({"knn": 0.5, "smote+knn": 0.6}, 3, "Too little data to say"),
        ({"knn": 0.5, "forest": 0.6}, 12, answers.NO_EVIDENCE),
        ({"a": 0.5, "smote+a": 0.6, "enn+a": 0.4, "near+a": 0.4}, 12, "Only in some cases"),
    ],
)
def test_the_answer_on_resampling_follows_the_results(skills, sets, expected):
    results = simulate(skills, sets)
    assert answers.whether_to_resample(results, compare(results).standings, None).short == expected


def test_what_failed_or_learns_nothing_is_not_offered_as_fast():
    skills = {"constant": 0.1, "broken": 0.9, **{f"model{n}": 0.5 + n / 50 for n in range(20)}}
    results = failing(simulate(skills, 8), "pipeline == 'broken'")
    said = str(answers.when_time_is_short(results, compare(results).standings))
    assert "model8 ranks highest" in said
    assert "broken" not in said


@pytest.mark.parametrize("metric", ["average_precision", "brier"])
def test_gains_point_the_right_way_and_their_intervals_agree_with_scipy(metric):
    table = compare(simulate({"a": 0.6, "b": 0.5, "c": 0.55}, 40, 0.05), metric=metric).standings
    gaps = table.values[:, [0, 0, 1]] - table.values[:, [1, 2, 2]]
    gaps *= -1 if metric == "brier" else 1

    def typical(units):
        return np.median(gaps[units].mean(axis=0))

    for found, statistic in (
        (gain(table, 0, 1), lambda units: gaps[units, 0].mean()),
        (typical_gain(table, [0, 0, 1], [1, 2, 2]), typical),
    ):
        expected = bootstrap(
            [np.arange(40)], statistic, n_resamples=2000, method="percentile", rng=1
        )
        assert found.size == pytest.approx(statistic(np.arange(40)))
        assert found.sign == 1
        assert found.interval == pytest.approx(expected.confidence_interval, abs=0.001)
