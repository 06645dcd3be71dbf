"""The cleaning samplers beside imbalanced-learn's: `python -m benchmarks.speed.cleaning [PART]...`.

The parts are `shapes`, `keel` and `card`. On the card fold the library needs about half an hour,
so `card` stops it at 30 times our time, which bounds the ratio from below; `card-whole` waits.
Rows may differ where distances tie, as on discrete or repeated rows.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from imblearn import combine, under_sampling

from benchmarks.speed.inputs import card_fold, keel_folds
from benchmarks.speed.measure import cpu_seconds, cpu_seconds_within, report, report_mean
from imbbench import Adaptation
from imbbench_methods.samplers import cleaning, combined

PAIRS = {
    "enn": (cleaning.EditedNearestNeighbours(), under_sampling.EditedNearestNeighbours()),
    "tomek": (cleaning.TomekLinks(), under_sampling.TomekLinks()),
    "ncr": (cleaning.NeighbourhoodCleaningRule(), under_sampling.NeighbourhoodCleaningRule()),
    "smote_enn": (combined.SMOTEENN(random_state=0), combine.SMOTEENN(random_state=0)),
    "smote_tomek": (combined.SMOTETomek(random_state=0), combine.SMOTETomek(random_state=0)),
}
ON_CARD = ("enn", "smote_enn", "tomek", "smote_tomek")
PATIENCE = 30


def race(name: str, X: np.ndarray, y: np.ndarray, repeats: int = 1) -> tuple[float, float, bool]:
    """Our best time, the library's, and whether both returned the same rows."""
    (ours, rows), (peer, expected) = (_best(sampler, X, y, repeats) for sampler in PAIRS[name])
    return ours, peer, all(map(np.array_equal, rows, expected, strict=False))


def _best(sampler: Any, X: np.ndarray, y: np.ndarray, repeats: int) -> tuple[float, Any]:
    runs = (cpu_seconds(partial(_resample, sampler, X, y)) for _ in range(repeats))
    return min(runs, key=lambda run: run[0])


def _resample(sampler: Any, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The resampled rows, or none if only one class is left."""
    try:
        rows, labels = sampler.fit_resample(X, y)
    except ValueError as error:
        # Ours refuses, after all its work, where the library returns a single class.
        if "left no" not in str(error):
            raise
        return X[:0], y[:0]
    return (rows, labels) if 0 < labels.sum() < len(labels) else (X[:0], y[:0])


def shapes() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Tables that give a pruning search little to prune. The labels are noise."""
    rng = np.random.default_rng(0)
    tables = {
        "tiny 60 x 4": (rng.normal(size=(60, 4)), 0.3),
        "wide 200 x 1000": (rng.normal(size=(200, 1000)), 0.2),
        "wide 2000 x 1000": (rng.normal(size=(2000, 1000)), 0.1),
        "discrete 8000 x 8": (rng.integers(3, size=(8000, 8)), 0.1),
        "binary 8000 x 40": (rng.integers(2, size=(8000, 40)), 0.1),
        "one-hot 2000 x 400": (
            np.eye(200)[rng.integers(200, size=(2000, 2))].reshape(2000, -1),
            0.1,
        ),
        "repeated 8000 x 5": (rng.normal(size=(1000, 5))[rng.zipf(1.3, 8000) % 1000], 0.1),
        "repeated 8000 x 30": (rng.normal(size=(1000, 30))[rng.zipf(1.3, 8000) % 1000], 0.1),
        "noise 100000 x 2": (rng.normal(size=(100_000, 2)), 0.1),
        "even noise 100000 x 1": (rng.normal(size=(100_000, 1)), 0.49),
        "noise 20000 x 5": (rng.normal(size=(20_000, 5)), 0.1),
        "noise 8000 x 30": (rng.normal(size=(8000, 30)), 0.1),
        "even noise 8000 x 30": (rng.normal(size=(8000, 30)), 0.49),
        "even noise 2000 x 1000": (rng.normal(size=(2000, 1000)), 0.48),
    }
    for name, (X, share) in tables.items():
        yield name, X.astype(float), (rng.random(len(X)) < share).astype(int)


def time_shapes() -> None:
    for shape, X, y in shapes():
        for name in PAIRS:
            ours, peer, same = race(name, X, y, repeats=5 if len(X) <= 200 else 1)
            report(f"{name}, {shape}", ours, peer, 1, "same rows" if same else "rows differ")


def time_keel() -> None:
    # The library's SMOTE needs six minority rows.
    folds = [(X, y) for _, X, y, _, _ in keel_folds() if y.sum() > 5]
    for name in PAIRS:
        races = [race(name, X, y, repeats=2) for X, y in folds]
        same = f"same rows on {sum(run[2] for run in races)}"
        report_mean(f"{name}, KEEL", [run[:2] for run in races], 1, same)


def time_card() -> None:
    X, y, _, _ = card_fold()
    for name in ON_CARD:
        ours, _ = _best(PAIRS[name][0], X, y, repeats=1)
        peer, finished = cpu_seconds_within(PATIENCE * ours, _resample, PAIRS[name][1], X, y)
        report(f"{name}, card fold", ours, peer, 20, "" if finished else "peer stopped unfinished")


def time_whole_card() -> None:
    X, y, _, _ = card_fold()
    for name in ON_CARD:
        ours, peer, same = race(name, X, y)
        report(f"{name}, card fold", ours, peer, 20, "same rows" if same else "rows differ")


PARTS: dict[str, Callable[[], None]] = {"shapes": time_shapes, "keel": time_keel, "card": time_card}


def main(parts: list[str]) -> None:
    warnings.simplefilter("ignore", Adaptation)
    _, X, y = next(shapes())
    for name in PAIRS:
        race(name, X, y)
    for part in parts or PARTS:
        {**PARTS, "card-whole": time_whole_card}[part]()


if __name__ == "__main__":
    main(sys.argv[1:])
