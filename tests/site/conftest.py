import shutil

import pytest

from imbbench.site.build import build_site
from simulated_results import failing, in_suites, simulate, without

ODD_NAMES = ("<script>alert(1)</script>", "=1+1", "a_b & c", "../x", "__proto__")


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
    return in_suites(made, big=list(big), odd=ODD_NAMES)


@pytest.fixture(scope="session")
def site(results, tmp_path_factory):
    return build_site(results, tmp_path_factory.mktemp("site")).parent


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    chromium = chromium or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab whose test fails on any console error, dialog or request that leaves the disk."""
    tab, faults = browser.new_page(), []
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda sent: sent.url.startswith(("file:", "blob:")) or faults.append(sent))
    yield tab
    tab.close()
    assert not faults
