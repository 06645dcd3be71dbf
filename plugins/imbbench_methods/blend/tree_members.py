"""The blend's tree members: two kinds of boosting, and extra trees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from imbbench_methods.blend.columns import Coded
from imbbench_methods.blend.leafwise import LeafwiseBooster
from imbbench_methods.blend.oblivious import Booster, Settings
from imbbench_methods.blend.task import Sample, Task, Trial
from imbbench_methods.ensembles.forests import ExtraTrees

# The numbers of trees at which held-out rows are scored, at an effort of 1.
_STAGES = (25, 50, 100, 150, 200, 300, 400, 550, 750, 1000, 1400, 2000)
_RATE = 0.05


def oblivious_boosting(task: Task, rng: np.random.Generator) -> Trial:
    """Oblivious trees of depth 6, which try few cuts in few columns on few rows."""
    samples = task.samples(250_000 * task.effort, rng)
    n_rows, n_columns = len(samples[-1].y), len(task.n_bins)
    # With few examples the best cut is mostly luck, and more random trees do better.
    scarce = task.n_rarer < 100
    settings = Settings(
        depth=6,
        rate=_rate(task),
        columns=max(2, round(min(n_columns / 2, 2.5 * math.sqrt(n_columns)))),
        rows=min(0.4, 16 / math.sqrt(n_rows)),
        cuts=4 if scarce else 8,
        noise=1.0 if scarce else 0.0,
    )
    boosters = [
        Booster(task.table.bins.take(sample.rows, axis=1), task.n_bins, sample.y, settings, rng)
        for sample in samples
    ]
    # More examples of the rarer class support more trees.
    return _best_stage(task, samples, boosters, max(400, 40 * math.sqrt(task.n_rarer)))


def leafwise_boosting(task: Task, rng: np.random.Generator) -> Trial:
    """LightGBM, whose exact cuts and lopsided trees find the small pockets that others blur."""
    samples = task.samples(50_000 * task.effort, rng)
    boosters = [
        LeafwiseBooster(task.table.bins.take(sample.rows, axis=1), sample.y, 1.5 * _rate(task), rng)
        for sample in samples
    ]
    trial = _best_stage(task, samples, boosters, max(150, 10 * math.sqrt(task.n_rarer)))
    for booster in boosters:
        booster.forget_rows()
    return trial


def extra_trees(task: Task, rng: np.random.Generator) -> Trial:
    """A forest shared out among the folds. Its leaves grow with the rarer class."""
    n_trees = task.effort * (300 if len(task.y) <= 2_000 else 150)
    samples = task.samples(50_000 * task.effort, rng)
    models = []
    for place, sample in enumerate(samples):
        sharing = len(task.splits) if place < len(task.splits) else 1
        n_rarer = int(np.bincount(sample.y).min())
        unfitted = ExtraTrees(
            n_estimators=max(10, round(n_trees / sharing)),
            criterion="entropy",
            min_samples_leaf=max(1, n_rarer // 200),
            random_state=int(rng.integers(2**31 - 1)),
        )
        rows = _as_matrix(task.table.bins.take(sample.rows, axis=1))
        # A vote share of 0 needs finite log-odds, well below those of the average row.
        floor = min(0.01, n_rarer / len(sample.y))
        models.append(_Forest(unfitted.fit(rows, sample.y), floor))
    return task.trial(models, samples)


def _rate(task: Task) -> float:
    return min(_RATE / task.effort, 0.25)


def _best_stage(
    task: Task, samples: list[Sample], boosters: Sequence[Booster | LeafwiseBooster], most: float
) -> Trial:
    """Boost on all folds in step, and keep the number of trees with the least held-out loss."""
    scores = [np.zeros(len(test)) for _, test in task.splits]
    trials: list[Trial] = []
    grown = 0
    for stage in (stage for stage in _STAGES if stage <= most):
        count = math.ceil(stage * _RATE / _rate(task)) - grown
        grown += count
        added = task.held_out([booster.grow(count) for booster in boosters])
        scores = [before + more for before, more in zip(scores, added, strict=True)]
        trials.append(task.trial([booster.model for booster in boosters], samples, scores))
        best = min(trials, key=lambda trial: trial.loss)
        if trials[-1].loss > best.loss + 2:
            break
    return best


@dataclass(frozen=True)
class _Forest:
    forest: ExtraTrees
    floor: float

    def score(self, rows: Coded) -> np.ndarray:
        share = self.forest.predict_proba(_as_matrix(rows.bins))[:, 1]
        return logit((share + self.floor) / (1 + 2 * self.floor))


def _as_matrix(bins: np.ndarray) -> np.ndarray:
    return bins.T.astype(np.float64)
