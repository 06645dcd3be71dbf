"""Where `auto_blend` stands on each half, among the pipelines of some results folders.

Published results on the same data sets join in. Ranks count each source once:

    python -m benchmarks.blend.standings FOLDER...
"""

import sys
from collections.abc import Sequence

import pandas as pd

from benchmarks.blend.halves import design_sources
from imbbench.analysis.scores import read_scores
from imbbench.plugins.loading import load_registry
from imbbench.store.merge import merge, narrow
from imbbench.store.reader import load

SHOWN = ["auto_blend", "catboost", "lightgbm", "extra_trees"]


def main(folders: Sequence[str]) -> None:
    own = merge([load(folder) for folder in folders])
    published = [load(path) for path in load_registry().published]
    shared = [
        narrow(part, own.datasets) for part in published if part.datasets.keys() & own.datasets
    ]
    tables = read_scores(merge([*shared, own]))
    scores, design = tables["average_precision"], design_sources()
    sources = pd.Series(scores.families, scores.datasets)
    means = {
        metric: pd.DataFrame(tables[metric].means, scores.datasets, scores.methods).dropna(axis=1)
        for metric in ("average_precision", "f1", "fit_seconds")
    }
    halves = {"design": sources.isin(design), "unseen": ~sources.isin(design)}
    for half, chosen in (halves | {"both": sources.notna()}).items():
        if chosen.any():
            print(f"\n{half}: {chosen.sum()} sets, {sources[chosen].nunique()} sources")
            print(standings({name: table[chosen] for name, table in means.items()}, sources))


def standings(means: dict[str, pd.DataFrame], sources: pd.Series) -> str:
    """The means over data sets and the mean ranks, for the leaders and the usual rivals."""
    table = pd.DataFrame({metric: values.mean() for metric, values in means.items()})
    shown = set(SHOWN)
    for metric in ("average_precision", "f1"):
        by_source = means[metric].groupby(sources).mean().round(10)
        ranks = by_source.rank(axis=1, ascending=False).mean()
        table[f"{metric} rank"], table[f"{metric} place"] = ranks, ranks.rank(method="min")
        shown |= {*ranks.nsmallest(3).index, table[metric].idxmax()}
    rows = table[table.index.isin(shown)].sort_values("average_precision rank")
    return f"{rows.round(4).to_string()}\nof {len(table)} pipelines"


if __name__ == "__main__":
    main(sys.argv[1:])
