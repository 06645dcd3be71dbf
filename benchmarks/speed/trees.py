"""The tree ensembles beside scikit-learn's and imbalanced-learn's, fitting and predicting.

Parts: `keel` (speed, and mean average precision under several seeds), `card`, `shapes` (tables that
could suit the library better) and `growth` (time and memory at ten times the card fold's rows).
"""

import argparse
import tracemalloc
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from imblearn import ensemble as imblearn
from sklearn import ensemble as sklearn

from benchmarks.speed.inputs import Fold, card_fold, keel_folds
from benchmarks.speed.measure import cpu_seconds, report, report_mean
from benchmarks.speed.trial import Trial, trial
from imbbench_methods.ensembles.bagging import Bagging, BalancedBagging, EasyEnsemble
from imbbench_methods.ensembles.boosting import AdaBoost
from imbbench_methods.ensembles.forests import BalancedRandomForest, ExtraTrees, RandomForest
from imbbench_methods.kernels.ranking import to_columns


@dataclass(frozen=True)
class Pair:
    """`card_size` is the members on the card fold, where the default costs the peer minutes."""

    ours: type
    peer: type
    keel_target: float = 1
    card_target: float = 1
    card_size: int | None = None


PAIRS = {
    "random_forest": Pair(RandomForest, sklearn.RandomForestClassifier, 10, 12, card_size=20),
    "extra_trees": Pair(ExtraTrees, sklearn.ExtraTreesClassifier, card_target=10, card_size=20),
    "bagging": Pair(Bagging, sklearn.BaggingClassifier, card_size=1),
    "adaboost": Pair(AdaBoost, sklearn.AdaBoostClassifier, 20, 20, card_size=20),
    "balanced_random_forest": Pair(BalancedRandomForest, imblearn.BalancedRandomForestClassifier),
    "balanced_bagging": Pair(BalancedBagging, imblearn.BalancedBaggingClassifier),
    "easy_ensemble": Pair(EasyEnsemble, imblearn.EasyEnsembleClassifier, 20, 20),
}


def _pairs(options: argparse.Namespace) -> list[tuple[str, Pair]]:
    return [(name, PAIRS[name]) for name in options.method or PAIRS]


def keel(options: argparse.Namespace) -> None:
    folds = [fold[1:] for fold in keel_folds(options.every)]

    def trials(model: type, fold: Fold) -> list[Trial]:
        return [trial(model(random_state=seed), fold) for seed in range(options.seeds)]

    for name, pair in _pairs(options):
        ours: list[list[Trial]] = []
        peer: list[list[Trial]] = []
        for fold in folds:
            # imbalanced-learn raises if a bootstrap sample misses a tiny minority.
            with suppress(ValueError):
                peer.append(trials(pair.peer, fold))
            if len(ours) < len(peer):
                ours.append(trials(pair.ours, fold))
        seconds = [(a[0].seconds, b[0].seconds) for a, b in zip(ours, peer, strict=True)]
        report_mean(f"{name}, KEEL", seconds, pair.keel_target)
        our_means, peer_means = (
            np.array([[one.precision for one in seeds] for seeds in side]).mean(axis=0)
            for side in (ours, peer)
        )
        between_seeds = np.mean([abs(a - b) for a, b in combinations(peer_means, 2)])
        print(
            f"    mean AP over {options.seeds} seeds: ours {our_means.mean():.4f},"
            f" library {peer_means.mean():.4f}; the library against itself {between_seeds:.4f}",
            flush=True,
        )


def card(options: argparse.Namespace) -> None:
    fold = card_fold()
    for name, pair in _pairs(options):
        size = pair.ours().n_estimators
        if pair.card_size and not options.full_size:
            size = pair.card_size
        _compare(f"{name}, card, {size} members", pair, size, fold, pair.card_target)


def shapes(options: argparse.Namespace) -> None:
    for shape, fold in _odd_folds():
        for name, pair in _pairs(options):
            size = pair.ours().n_estimators // 10
            _compare(f"{name}, {shape}, {size}", pair, size, fold, 1)


def growth(options: argparse.Namespace) -> None:
    X, y, _, _ = card_fold()
    # Jitter makes the ten copies distinct rows, without which ranking would undo the growth.
    larger = np.tile(X, (10, 1))
    larger += np.random.default_rng(0).normal(scale=0.1, size=larger.shape)
    for model in (RandomForest(20, random_state=0), AdaBoost(random_state=0)):
        small, large = _cost(model, X, y), _cost(model, larger, np.tile(y, 10))
        print(
            f"{model!r}: {len(y):,} rows {small[0]:.2f} s, {small[1]:.0f} MB;"
            f" {len(larger):,} rows {large[0]:.2f} s, {large[1]:.0f} MB;"
            f" time {large[0] / small[0]:.1f}x, memory {large[1] / small[1]:.1f}x;"
            f" a row's mean depth {small[2]:.1f} and {large[2]:.1f}",
            flush=True,
        )


def _cost(model: Any, X: np.ndarray, y: np.ndarray) -> tuple[float, float, float]:
    tracemalloc.start()
    seconds, _ = cpu_seconds(lambda: model.fit(X, y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6, _mean_depth(model, X[::10])


def _mean_depth(model: Any, X: np.ndarray) -> float:
    trees = getattr(model.model_, "vote_share", model.model_).trees
    depths = np.zeros(len(trees.links))
    for node in np.flatnonzero(trees.links[:, 1]):
        left = node + trees.links[node, 1]
        depths[left : left + 2] = depths[node] + 1
    return trees.with_values(depths).leaf_sums(to_columns(X)).mean() / len(trees.sizes)


def _compare(work: str, pair: Pair, size: int, fold: Fold, target: float) -> None:
    ours, peer = (
        trial(model(n_estimators=size, random_state=0), fold) for model in (pair.ours, pair.peer)
    )
    extra = f"AP {ours.precision:.3f}, peer {peer.precision:.3f}"
    report(work, ours.seconds, peer.seconds, target, extra)


def _odd_folds() -> Iterator[tuple[str, Fold]]:
    rng = np.random.default_rng(0)
    tables = {
        "wide": rng.normal(size=(1000, 1000)),
        "wide sparse": rng.random((2000, 1000)) < 0.01,
        "sparse counts": rng.integers(1, 20, (2000, 1000)) * (rng.random((2000, 1000)) < 0.01),
        "discrete": rng.integers(3, size=(20_000, 20)),
        "repeated": rng.normal(size=(50, 20))[rng.integers(50, size=20_000)],
        "noise": rng.normal(size=(20_000, 10)),
    }
    for name, table in tables.items():
        X = table.astype(float)
        risk = rng.normal(size=len(X)) + (name != "noise") * X[:, :5].sum(axis=1)
        y = (risk > np.quantile(risk, 0.9)).astype(int)
        cut = len(X) * 4 // 5
        yield name, (X[:cut], y[:cut], X[cut:], y[cut:])


def main() -> None:
    parts = {part.__name__: part for part in (keel, card, shapes, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=parts, help="by default, all")
    parser.add_argument("--method", action="append", choices=PAIRS, help="by default, all")
    parser.add_argument("--every", type=int, default=1, help="use every n-th KEEL set")
    parser.add_argument("--full-size", action="store_true", help="default sizes on the card fold")
    parser.add_argument("--seeds", type=int, default=5, help="for mean average precision")
    options = parser.parse_args()
    _, *warm_up = next(keel_folds())
    for pair in PAIRS.values():
        for model in (pair.ours, pair.peer):
            trial(model(n_estimators=1), warm_up)
    for name in options.part or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
