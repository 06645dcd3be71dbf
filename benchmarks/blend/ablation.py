"""Scores `auto_blend` without each of its parts, on the design half and the default folds.

The members are fitted once a fold, and every variant recombines their scores:

    python -m benchmarks.blend.ablation [DATASET...]
"""

import sys
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import average_precision_score, f1_score

from benchmarks.blend.halves import design_sources
from imbbench import Dataset
from imbbench.data.dataset import Fold
from imbbench.data.splits import make_split
from imbbench.plugins.entries import resolve
from imbbench.plugins.loading import load_registry
from imbbench.toolkit import as_metric, best_threshold, inner_splits
from imbbench_methods.blend.portfolio import PORTFOLIO, fit_blend
from imbbench_methods.blend.threshold import steady_threshold
from imbbench_methods.blend.weights import weigh
from imbbench_suites import keel_names


def design_sets() -> Iterator[Dataset]:
    sources = design_sources()
    for name, entry in load_registry().datasets.items():
        is_drawn = name in keel_names.NAMES or name.startswith(("uci-", "imblearn-", "bank_"))
        if is_drawn and (entry.family or name) in sources:
            yield resolve(entry.loader)(**entry.arguments)


def variants(dataset: Dataset, fold: Fold) -> dict[tuple[str, str], float]:
    """The test fold's score by metric and variant."""
    X, y, truth = dataset.X.iloc[fold.train], dataset.y[fold.train], dataset.y[fold.test]
    splits = inner_splits(None, X, y, random_state=fold.seed)
    blend, tested, held_out = fit_blend(X, y, splits, 1.0, fold.seed)
    scores, labels = blend.member_scores(dataset.X.iloc[fold.test]), y[tested]
    names = np.array(list(blend.members))
    prior = np.array([PORTFOLIO[name].prior for name in names])

    def blended(kept: np.ndarray, **options: float) -> np.ndarray:
        weighting = weigh(held_out[:, kept], labels, prior[kept] / prior[kept].sum(), **options)
        return weighting.apply(scores[:, kept])

    rankings = {
        "whole": blend.weighting.apply(scores),
        **{f"without {name}": blended(names != name) for name in PORTFOLIO},
        "oblivious boosting alone": scores[:, 0],
        "prior weights": scores @ prior,
        "weights not shrunk": blended(prior > 0, shrinkage=0.01),
        "best member by held-out loss": scores[
            :, np.argmin([member.calibration.loss for member in blend.members.values()])
        ],
    }
    f1, probability = as_metric("f1"), expit(blend.weighting.apply(held_out))
    cuts = {
        "whole": steady_threshold(f1, labels, probability, np.random.default_rng(fold.seed)),
        "no simulated labels": best_threshold(f1, labels, probability),
        "threshold of 0.5": 0.5,
    }
    return {
        **{("AP", name): average_precision_score(truth, s) for name, s in rankings.items()},
        **{("F1", name): f1_score(truth, expit(rankings["whole"]) > c) for name, c in cuts.items()},
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    means = pd.DataFrame(
        {
            data.name: pd.DataFrame([variants(data, f) for f in make_split(data).folds]).mean()
            for data in design_sets()
            if data.name in sys.argv[1:] or not sys.argv[1:]
        }
    ).T
    groups = means.groupby(np.where(means.index.isin(keel_names.NAMES), "KEEL", "other"))
    print(groups.size().to_string(), groups.mean().T.round(4).to_string(), sep="\n")
