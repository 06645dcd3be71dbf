"""One GAN fit beside fifteen random forests: `python -m benchmarks.speed.gan`."""

import warnings
from functools import partial

from sklearn.ensemble import RandomForestClassifier

from benchmarks.speed.inputs import keel_folds
from benchmarks.speed.measure import cpu_seconds, report_mean
from imbbench import Adaptation
from imbbench_methods.samplers.gan import GANOversampler

FORESTS = 15
TIMED_FORESTS = 3


def main() -> None:
    warnings.simplefilter("ignore", Adaptation)
    # Under five minority rows, no GAN is trained.
    folds = [(X, y) for _, X, y, _, _ in keel_folds(every=8) if y.sum() >= 5]
    GANOversampler(n_steps=5).fit_resample(*folds[0])
    seconds = []
    for X, y in folds:
        ours, _ = cpu_seconds(partial(GANOversampler(random_state=0).fit_resample, X, y))
        forests = (RandomForestClassifier(random_state=seed) for seed in range(TIMED_FORESTS))
        peer = sum(cpu_seconds(partial(forest.fit, X, y))[0] for forest in forests)
        seconds.append((ours, peer * FORESTS / TIMED_FORESTS))
    report_mean(f"gan against {FORESTS} random forests, KEEL", seconds, 1)


if __name__ == "__main__":
    main()
