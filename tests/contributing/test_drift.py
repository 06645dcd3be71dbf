"""The published results are what the code gives today."""

import random
from pathlib import Path

import imbbench_results
import pytest

import imbbench
from imbbench.runner.fingerprint import version_of
from running import KEY, run

FOLDER = Path(imbbench_results.__file__).parent
FILES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.sqlite.xz"))
SMALL, QUICK_SECONDS = 400, 1.5


def sample(name, known):
    """Every pipeline on a small data set or, where there is none, two quick ones on a large."""
    rng = random.Random(name)
    if small := sorted(name for name, info in known.datasets.items() if info.rows < SMALL):
        return rng.choice(small), list(known.pipelines)
    dataset = rng.choice(sorted(known.datasets))
    table = known.table[
        (known.table["dataset"] == dataset) & (known.table["pipeline"] != "constant")
    ]
    seconds = table.groupby("pipeline")["fit_seconds"].mean().sort_values()
    quick = seconds.index[: max(2, (seconds < QUICK_SECONDS).sum())]
    return dataset, rng.sample(sorted(quick), 2)


@pytest.mark.parametrize("name", FILES)
def test_a_recomputed_sample_has_not_drifted(name, tmp_path, monkeypatch, request):
    known = imbbench.load(FOLDER / name)
    recorded = known.runs[-1].versions
    for library in ("scikit-learn", "imbalanced-learn", "xgboost", "numpy"):
        if version_of(library) != recorded[library]:
            pytest.skip(f"the results were published with {library} {recorded[library]}")
    dataset, pipelines = sample(name, known)
    if known.datasets[dataset].rows >= SMALL:
        monkeypatch.setenv("IMBBENCH_MIRROR", str(request.getfixturevalue("mirror")))
    protocol = known.runs[-1].protocol
    fresh = run(tmp_path, datasets=dataset, pipelines=pipelines, **protocol).table
    both = fresh.merge(known.table, on=KEY)
    assert len(both) == known.datasets[dataset].folds * len(pipelines)
    assert list(both["status_x"]) == list(both["status_y"])
    for metric in ("average_precision", "f1"):
        # Tied distances move a few folds between machines.
        drift = (both[f"{metric}_x"] - both[f"{metric}_y"]).dropna()
        assert (drift.abs() <= 1e-6).mean() >= 0.9
        assert abs(drift.mean()) <= 0.005
        assert (drift.abs() <= 1e-6).groupby(both["pipeline"]).any().all()


def test_the_published_results_cover_the_suites_within_their_size():
    keel = imbbench.load(FOLDER / "keel.sqlite.xz")
    assert len(keel.datasets) == 99
    assert len(keel.pipelines) >= 150
    assert len(keel.table) == len(keel.pipelines) * len(keel.folds)
    large = [imbbench.load(FOLDER / f"{name}.sqlite.xz") for name in ("creditcard", "extreme")]
    assert [sorted(part.datasets) for part in large] == [
        ["creditcard"],
        ["smtp", "water2017", "water2018"],
    ]
    assert sum((FOLDER / name).stat().st_size for name in FILES) <= 10e6
