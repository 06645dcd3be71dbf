import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from imbbench import InputError
from imbbench.site.build import build_site
from imbbench.site.curves import GRID, mean_curves
from imbbench.site.files import MANIFEST, slug
from imbbench.store.results import MethodInfo
from simulated_results import simulate, without

SKILLS = {"knn": 0.5, "smote+knn": 0.6}


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_a_rebuild_equals_a_fresh_build_and_spares_other_files(tmp_path):
    build_site(simulate({**SKILLS, "forest": 0.7}, 2), tmp_path / "old")
    (tmp_path / "old/methods/mine.html").write_text("mine")
    for folder in ("old", "new"):
        build_site(simulate(SKILLS, 1), tmp_path / folder)
    assert contents(tmp_path / "old") == contents(tmp_path / "new") | {"methods/mine.html": b"mine"}


def test_a_page_that_is_not_ours_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="not written by imbbench"):
        build_site(simulate(SKILLS, 1), tmp_path)
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_the_list_of_files_cannot_reach_outside_the_site(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "site" / MANIFEST).write_text(json.dumps({"files": ["../mine"]}))
    build_site(simulate(SKILLS, 1), tmp_path / "site")
    assert (tmp_path / "mine").exists()


def test_every_name_gets_a_plain_file_name_of_its_own(odd_names):
    names = [*odd_names, "x", "X", "x ", "", "nul", "é", "a" * 300, "a" * 301, slug("X")]
    slugs = {slug(name) for name in names}
    assert len(slugs) == len(names)
    assert all(name.replace("-", "_").isidentifier() or name[0].isdigit() for name in slugs)
    assert all(len(name) < 80 and name == name.lower() != "nul" for name in slugs)


def test_the_areas_under_the_curves_are_the_mean_metrics(results):
    stored = results.scores("set00", "knn")
    stored["score"] = stored["score"].round(1) + 10 * stored["fold"]
    curves = mean_curves(stored)
    for heights, metric in (
        (curves.precision, average_precision_score),
        (curves.recall, roc_auc_score),
    ):
        expected = [metric(fold["label"], fold["score"]) for _, fold in stored.groupby("fold")]
        assert np.trapezoid(heights, GRID) == pytest.approx(np.mean(expected), abs=0.004)
    assert curves.confusion == confusion_matrix(stored["label"], stored["prediction"]).tolist()


def test_results_without_scores_or_with_an_unfinished_data_set_still_build(tmp_path):
    results = without(simulate(SKILLS, 2), "dataset == 'set01' and fold == 0")
    build_site(replace(results, scores=lambda *_: pd.DataFrame()), tmp_path)
    assert b"no curves" in contents(tmp_path)["datasets/set00.html"]
    assert b"No pipeline has finished" in contents(tmp_path)["datasets/set01.html"]


def test_a_metric_without_values_is_refused_rather_than_swapped(tmp_path):
    with pytest.raises(InputError, match="savings"):
        build_site(simulate(SKILLS, 2), tmp_path, metric="savings")


def test_methods_that_cannot_be_built_are_listed(tmp_path):
    results = simulate(SKILLS, 1)
    vague = MethodInfo("Vague-SMOTE", "undefined", "", "No source defines it")
    build_site(replace(results, methods={**results.methods, vague.name: vague}), tmp_path)
    assert b"No source defines it" in contents(tmp_path)["methods.html"]


def test_a_method_page_counts_its_failures(site):
    text = (site / "methods/enn.html").read_text(encoding="utf-8")
    assert "<td>5</td>" in text
    assert "&lt;b&gt;no rows&lt;/b&gt; left" in text
