import re
from contextlib import suppress
from itertools import product

import pytest

import imbbench
import imbbench_methods
import imbbench_suites
from imbbench.catalogue.suite import Cross, read_suite
from imbbench.data.table import TableOptions
from imbbench.plugins.loading import load_registry
from imbbench.spec.factories import UnavailableMethod
from imbbench.spec.parse import parse
from imbbench_suites import keel_names

REGISTRY = imbbench.Registry()
imbbench_suites.imbbench_register(REGISTRY)
SUITES = {name: read_suite(entry.path) for name, entry in REGISTRY.suites.items()}


def written(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text)
    return read_suite(tmp_path / "mine.toml")


def test_the_suites_name_the_catalogues_sets():
    sizes = {name: len(set(suite.datasets)) for name, suite in SUITES.items()}
    assert sizes == {
        **{"quick": 12, "keel": 99, "uci": 13, "imblearn": 27},
        **{"creditcard": 1, "extreme": 4, "table": 0},
        **{"all": 141, "keel-multiclass": 15, "climb": 73},
    }
    assert all(set(suite.datasets) <= REGISTRY.datasets.keys() for suite in SUITES.values())
    assert set(SUITES["keel"].datasets) == set(keel_names.NAMES)
    assert len({REGISTRY.datasets[name].family for name in SUITES["quick"].datasets}) == 12


def test_a_users_suite(tmp_path):
    suite = written(
        tmp_path,
        """
        datasets = ["glass*"]
        [[tables]]
        path = "data/a.csv"
        positive = 1
        drop = "id"
        header = false
        [[grids.default]]
        samplers = ["none", "smote"]
        classifiers = ["knn"]
        max_rows = 100
        [[grids.full]]
        pipelines = ["enn+svm"]
        """,
    )
    assert (suite.name, suite.datasets) == ("mine", ("glass*",))
    options = TableOptions(positive="1", drop=("id",), header=False)
    assert suite.tables == ((tmp_path / "data" / "a.csv", options),)
    first = Cross(samplers=("none", "smote"), classifiers=("knn",), max_rows=100)
    assert suite.grids == {"default": (first,), "full": (first, Cross(classifiers=("enn+svm",)))}


def test_a_suite_may_have_no_grid_or_borrow_one(tmp_path):
    assert written(tmp_path, 'datasets = ["pima"]').grids == {}
    assert SUITES["uci"].grids == SUITES["keel"].grids


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no datasets"),
        ("datasets = [", "is not valid TOML"),
        ('dataset = ["pima"]', "unknown key 'dataset'; did you mean datasets"),
        ("datasets = [[1]]", "datasets must be a list of names"),
        ('[[tables]]\ntarget = "y"', "table 1: needs a path"),
        ('[[tables]]\npath = "a.csv"\nheader = "no"', "header must be true or false"),
        ('[[grids.defualt]]\npipelines = ["knn"]', "did you mean default"),
        ('[[grids.default]]\nsamplers = ["smote"]', "entry 1: needs classifiers or pipelines"),
        ('[[grids.default]]\nsamplers = ["enn"]\npipelines = ["knn"]', "are not crossed"),
        ('[[grids.full]]\npipelines = ["knn"]', "grids.default, which is missing"),
        ('grids_from = "absent.toml"', "cannot read the suite"),
    ],
)
def test_mistakes_get_one_line(tmp_path, text, message):
    with pytest.raises(imbbench.InputError, match=re.escape(message)) as caught:
        written(tmp_path, text)
    assert "\n" not in str(caught.value)


def pipelines(suite, grid):
    """Of all its entries, whatever their conditions."""
    return {
        "+".join(step for step in steps if step != "none")
        for entry in SUITES[suite].grids[grid]
        for steps in product(
            entry.features or ["none"], entry.samplers or ["none"], entry.classifiers
        )
    }


def methods(suite, grid):
    return set(re.findall(r"\w+", " ".join(pipelines(suite, grid))))


@pytest.mark.parametrize("suite", SUITES)
def test_every_grid_is_made_of_valid_specs_and_no_default_needs_torch(suite):
    registry = load_registry(())
    for text in pipelines(suite, "full"):
        with suppress(UnavailableMethod):
            assert parse(text, registry).text
    assert not any(registry.methods[name].requires for name in methods(suite, "default"))


def test_keels_full_grid_covers_every_method_that_needs_no_amount():
    registry = imbbench.Registry()
    imbbench_methods.imbbench_register(registry)
    shipped, for_many = set(registry.methods), {"one_vs_rest", "one_vs_one"}
    assert shipped - methods("keel", "full") - {"none"} == {"min_risk", *for_many}
    assert {"auto_blend", "lightgbm"} <= methods("keel", "default")
    assert for_many <= methods("keel-multiclass", "full")
    assert len(pipelines("keel", "full")) >= 150


def test_the_card_grid_has_the_usual_contenders():
    assert {"auto_blend", "random_forest", "min_risk"} <= methods("creditcard", "default")
    assert "smote_enn" in methods("creditcard", "full")
    assert "svm" not in methods("creditcard", "full")
