"""The published results are what the code gives today."""

import random
import re
from contextlib import suppress
from pathlib import Path

import imbbench_results
import pandas as pd
import pytest

import imbbench
from imbbench.analysis.suites import suite_members
from imbbench.api.published import published
from imbbench.plugins.loading import load_registry
from imbbench.runner.planning.sources import version_of
from imbbench.spec.factories import missing_requirement
from running import KEY, run

FOLDER = Path(imbbench_results.__file__).parent
FILES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.sqlite.xz"))
BOOSTERS = {
    "xgboost": {"xgboost", "xbc", "bcascade", "bs_bc"},
    "lightgbm": {"lightgbm", "auto_blend"},
    "catboost": {"catboost"},
}
SMALL, QUICK_SECONDS = 400, 1.5
# Boosting and GAN training magnify the last bits of a sum, which differ between processors.
DELICATE = re.compile(r"\.(boosting|cascade|gan):|EasyEnsemble")


def comparable(known):
    """The pipelines that can run here, with the boosting library that they were published with."""
    recorded, methods = known.runs[-1].versions, load_registry().methods
    changed = {name for name, method in methods.items() if missing_requirement(method)}
    for library, users in BOOSTERS.items():
        changed |= users if version_of(library) != recorded.get(library) else set()
    return [spec for spec, info in known.pipelines.items() if not changed & set(info.methods)]


def sample(name, known, checked):
    """On a small data set, every pipeline not yet `checked` and three more; else two quick ones."""
    rng, specs = random.Random(name), sorted(comparable(known))
    if small := sorted(name for name, info in known.datasets.items() if info.rows < SMALL):
        chosen = {*specs} - checked | {*rng.sample(specs, min(3, len(specs)))}
        checked |= chosen
        return rng.choice(small), sorted(chosen)
    dataset = rng.choice(sorted(known.datasets))
    table = known.table[(known.table["dataset"] == dataset) & known.table["pipeline"].isin(specs)]
    seconds = table.groupby("pipeline")["fit_seconds"].mean().drop("constant", errors="ignore")
    quick = seconds.sort_values().index[: max(2, (seconds < QUICK_SECONDS).sum())]
    return dataset, rng.sample(sorted(quick), 2)


def recomputed(name, out, has_mirror, checked):
    """A sample of one file's results beside fresh ones; None if its data cannot be had."""
    known = imbbench.load(FOLDER / name)
    recorded = known.runs[-1].versions
    for library in ("scikit-learn", "imbalanced-learn"):
        if version_of(library) != recorded[library]:
            pytest.skip(f"the results were published with {library} {recorded[library]}")
    dataset, pipelines = sample(name, known, checked)
    if known.datasets[dataset].rows >= SMALL and not has_mirror:
        return None
    flags = {k: v for k, v in known.runs[-1].protocol.items() if k != "time_folds"}
    fresh = run(out, datasets=dataset, pipelines=pipelines, **flags).table
    both = fresh.merge(known.table, on=KEY)
    assert len(both) == known.datasets[dataset].folds * len(pipelines)
    delicate = {name for name, info in known.methods.items() if DELICATE.search(info.factory)}
    specs = [spec for spec, info in known.pipelines.items() if delicate & set(info.methods)]
    return both.assign(delicate=both["pipeline"].isin(specs))


def test_a_recomputed_sample_has_not_drifted(tmp_path, monkeypatch, request):
    has_mirror = False
    with suppress(pytest.skip.Exception):
        monkeypatch.setenv("IMBBENCH_MIRROR", str(request.getfixturevalue("mirror")))
        has_mirror = True
    checked = set()
    parts = [recomputed(name, tmp_path / name, has_mirror, checked) for name in FILES]
    both = pd.concat(parts, ignore_index=True)
    assert list(both["status_x"]) == list(both["status_y"])
    both = both[both["status_x"] == "ok"]
    for metric in ("average_precision", "f1"):
        drift = both[f"{metric}_x"] - both[f"{metric}_y"]
        agrees = drift.abs() <= 1e-6
        assert agrees.mean() >= 0.9
        assert abs(drift.mean()) <= 0.005
        # One changed method must not hide among all the others.
        shares = agrees.groupby(both["pipeline"].mask(both["delicate"], "delicate")).mean()
        assert shares[shares < 0.5].to_dict() == {}
        # Unless this processor has moved most boosters, or most GANs, each stands alone too.
        own = agrees[both["delicate"]].groupby(both["pipeline"]).mean()
        for _, kind in own.groupby(own.index.str.contains("gan")):
            assert kind.median() < 1 or kind[kind < 0.5].to_dict() == {}


def test_the_published_results_cover_the_suites_within_their_size():
    known = published(load_registry())
    sets = {"all": 141, "keel": 99, "uci": 13, "keel-multiclass": 15}
    sets |= {"imblearn": 22, "creditcard": 1, "extreme": 3}
    members = suite_members(known.datasets.values())
    assert {suite: len(names) for suite, names in members.items()} == sets
    keel = imbbench.load(FOLDER / "keel.sqlite.xz")
    assert len(keel.pipelines) >= 150
    assert len(keel.table) == len(keel.pipelines) * len(keel.folds)
    assert sorted(members["extreme"]) == ["smtp", "water2017", "water2018"]
    folds = known.table.value_counts(["dataset", "pipeline"])
    for name, info in known.datasets.items():
        assert set(folds[name]) == {info.folds}
        assert {"auto_blend", "catboost", "lightgbm"} <= set(folds[name].index)
    assert sum((FOLDER / name).stat().st_size for name in FILES) <= 10e6
