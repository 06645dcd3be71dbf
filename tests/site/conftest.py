import shutil
from dataclasses import replace

import pytest

from imbbench.site.build import build_site
from simulated_results import failing, in_suites, simulate, without

ODD_NAMES = ("<script>alert(1)</script>", "=1+1", "a_b & c", "../x", "__proto__")
# Each metric adds views, and so time.
SOME_METRICS = ("average_precision", "f1", "fit_seconds")


@pytest.fixture(scope="session")
def odd_names():
    return ODD_NAMES


@pytest.fixture(scope="session")
def results():
    """Two suites with different pipelines, families, a failure and awkward names."""
    skills = {
        "knn": 0.50,
        "smote+knn": 0.60,
        "enn+knn": 0.40,
        "pca+knn": 0.45,
        "tuned_threshold(knn)": 0.62,
        "forest": 0.80,
        "smote+forest": 0.799,
        **{name: 0.3 - number / 50 for number, name in enumerate(ODD_NAMES)},
    }
    big = {f"set{number:02}": f"family{number % 12}" for number in range(15)}
    made = simulate(skills, big | {name: name for name in ODD_NAMES})
    made = failing(made, "pipeline == 'enn+knn' and dataset == 'set00'", "<b>no rows</b> left")
    made = without(made, "pipeline == 'forest' and not dataset.str.startswith('set')")
    made = replace(made, metrics={name: made.metrics[name] for name in ("brier", *SOME_METRICS)})
    return in_suites(made, big=list(big), odd=ODD_NAMES)


@pytest.fixture(scope="session")
def site(results, tmp_path_factory):
    return build_site(results, tmp_path_factory.mktemp("site")).parent


@pytest.fixture(scope="session")
def field():
    """A leaderboard in small: 10 models under 3 samplers, on 24 sets from 20 sources.

    Samplers hurt, a tuned threshold raises F1 alone, and tuning helps. `model0` is best but slow,
    and `model1` is best on the five large tables. `stack` has `model5` as a member.
    """
    skills = {
        f"{sampler}model{number}": 0.8 - number / 25 - harm
        for number in range(10)
        for sampler, harm in (("", 0), ("smote+", 0.011), ("enn+", 0.022), ("near+", 0.033))
    }
    skills |= {"tuned_threshold(model2)": 0.72, "tuned(model3)": 0.71, "stack": 0.77}
    made = simulate(skills, {f"set{n:02}": f"family{n % 20:02}" for n in range(24)})
    metrics = {name: made.metrics[name] for name in (*SOME_METRICS, "roc_auc", "recall")}
    table, large = made.table.copy(), [f"set{number:02}" for number in range(5, 10)]
    plain, tuned = (table["pipeline"] == spec for spec in ("model2", "tuned_threshold(model2)"))
    table.loc[tuned, "average_precision"] = table.loc[plain, "average_precision"].to_numpy()
    table.loc[tuned, "f1"] += 0.1
    table.loc[table.eval("pipeline == 'model1' and dataset in @large"), "average_precision"] += 0.1
    table.loc[table["pipeline"].str.endswith("model0"), "fit_seconds"] = 2.0
    stack = replace(made.pipelines["stack"], methods=("stack", "model5"))
    made = replace(
        made,
        table=table,
        metrics=metrics,
        datasets={
            name: replace(info, rows=5000) if name in large else info
            for name, info in made.datasets.items()
        },
        pipelines={**made.pipelines, "stack": stack},
        methods={**made.methods, "tuned": replace(made.methods["tuned"], role="tuning")},
        scores=lambda *_: table[:0],
    )
    return in_suites(made, all=list(made.datasets))


@pytest.fixture(scope="session")
def field_site(field, tmp_path_factory):
    return build_site(field, tmp_path_factory.mktemp("field"), source=["--with-published"]).parent


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    chromium = chromium or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def tab(browser, tmp_path_factory):
    """One tab for all tests, since each new one starts a process; and what went wrong in it."""
    page, faults = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.url.startswith(("file:", "blob:")) or faults.append(sent))
    blank = tmp_path_factory.mktemp("blank") / "blank.html"
    blank.write_text("<!doctype html>", encoding="utf-8")
    return page, faults, blank.as_uri()


@pytest.fixture
def page(tab):
    """A blank tab whose test fails on any console error, dialog or request that leaves the disk."""
    page, faults, blank = tab
    page.goto(blank)
    page.set_viewport_size({"width": 1280, "height": 720})
    faults.clear()
    yield page
    assert not faults
