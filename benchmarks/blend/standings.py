"""Where `auto_blend` stands on each half of some results, with each source counted once.

Without a folder, it takes the published KEEL and UCI results:

    python -m benchmarks.blend.standings [FOLDER]
"""

import sys

import pandas as pd

from benchmarks.blend.halves import design_sources
from imbbench.analysis.scores import read_scores
from imbbench.analysis.standings import standings
from imbbench.api.published import published
from imbbench.plugins.loading import load_registry
from imbbench.store.reader import load
from imbbench.store.results import Results
from imbbench_suites import keel_names, uci_sets

SHOWN = {"auto_blend", "catboost", "lightgbm", "extra_trees"}


def report(results: Results) -> None:
    tables, design = read_scores(results), design_sources()
    for metric in ("average_precision", "f1"):
        scores = tables[metric]
        sources = pd.Series(scores.families, scores.datasets)
        for half, chosen in (("design", sources.isin(design)), ("unseen", ~sources.isin(design))):
            table = standings(scores.on(sources.index[chosen]))
            rows = pd.DataFrame(
                {"mean rank": table.mean_ranks, metric: table.means, "seconds": table.seconds},
                table.methods,
            ).assign(place=range(1, len(table.methods) + 1), tied=table.tied)
            print(f"\n{half}: {chosen.sum()} sets, {table.units_text}, {len(rows)} pipelines")
            print(rows[rows.index.isin(SHOWN) | (rows["place"] <= 3)].round(4).to_string())


if __name__ == "__main__":
    names = [*keel_names.NAMES, *uci_sets.SETS]
    report(load(sys.argv[1]) if sys.argv[1:] else published(load_registry(), names))
