"""SMOTEBoost, RUSBoost, BalanceCascade and the self-paced ensemble beside imbalanced-ensemble.

That package pins an older scikit-learn, so install it in a virtual environment of its own and
give that environment's interpreter as `--peer-python`.
"""

import argparse
import json
import subprocess
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.speed.inputs import Fold, card_fold, keel_folds
from benchmarks.speed.measure import report_mean
from benchmarks.speed.trial import Trial, trial
from imbbench import Adaptation
from imbbench_methods.ensembles.boosting import ResamplingBoost
from imbbench_methods.ensembles.cascade import BalanceCascade
from imbbench_methods.ensembles.self_paced import SelfPacedEnsemble

METHODS: dict[str, Callable[..., Any]] = {
    "smote_boost": partial(ResamplingBoost, resampling="smote"),
    "rus_boost": partial(ResamplingBoost, resampling="under"),
    "balance_cascade": BalanceCascade,
    "self_paced_ensemble": SelfPacedEnsemble,
}
# The peer's 50 rounds of SMOTEBoost take several minutes on the card fold.
CARD_SIZES = {"smote_boost": 5}


def _peer_trials(python: str, method: str, size: int, folds: Sequence[Fold]) -> list[Any]:
    with TemporaryDirectory() as folder:
        paths = [str(Path(folder, f"{number}.npz")) for number in range(len(folds))]
        for path, fold in zip(paths, folds, strict=True):
            np.savez(path, *fold)
        command = [python, "-m", "benchmarks.speed.boosting_peer", method, str(size), *paths]
        return json.loads(subprocess.check_output(command, text=True))


def _compare(python: str, method: str, size: int, data: str, folds: Sequence[Fold]) -> None:
    ours = [trial(METHODS[method](n_estimators=size, random_state=0), fold) for fold in folds]
    peers = _peer_trials(python, method, size, folds)
    both = [(a, Trial(*b)) for a, b in zip(ours, peers, strict=True) if not isinstance(b, str)]
    work = f"{method}, {data}, {size} members"
    if both:
        precision = [mean(one.precision for one in side) for side in zip(*both, strict=True)]
        verdict = "met" if precision[0] >= precision[1] - 0.01 else "MISSED"
        extra = f"mean AP {precision[0]:.4f}, peer {precision[1]:.4f}: within 0.01 {verdict}"
        report_mean(work, [(a.seconds, b.seconds) for a, b in both], 5, extra)
    if errors := [peer for peer in peers if isinstance(peer, str)]:
        print(f"    {work}: left out {len(errors)} where the peer raised: {errors[0]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", required=True, help="has imbalanced-ensemble installed")
    parser.add_argument("--method", action="append", choices=METHODS, help="by default, all")
    parser.add_argument("--every", type=int, default=1, help="use every n-th KEEL set")
    parser.add_argument("--full-size", action="store_true", help="default sizes on the card fold")
    options = parser.parse_args()
    warnings.simplefilter("ignore", Adaptation)
    keel, card = [fold[1:] for fold in keel_folds(options.every)], card_fold()
    for method in options.method or METHODS:
        factory = METHODS[method]
        trial(factory(n_estimators=2), keel[0])
        size = factory().n_estimators
        _compare(options.peer_python, method, size, "KEEL", keel)
        card_size = size if options.full_size else CARD_SIZES.get(method, size)
        _compare(options.peer_python, method, card_size, "card", [card])


if __name__ == "__main__":
    main()
