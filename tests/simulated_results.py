"""Made-up `Results` of any shape, for tests of statistics and of the site."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench.metrics.builtin import METRICS
from imbbench.store.results import (
    RESULT_COLUMNS,
    SCORE_COLUMNS,
    DatasetInfo,
    MethodInfo,
    PipelineInfo,
    Results,
    RunInfo,
)

FOLDS = 5
CONSTANT_SCORE = 0.1
KINDS = {"pca": "features", "smote": "sampler", "enn": "sampler", "forest": "ensemble"}
ROLES = {"tuned_threshold": "threshold", "tuned": "tuning", "constant": "baseline"}


def pipeline_info(spec: str) -> PipelineInfo:
    """Reads `[pca+][sampler+]model` and `wrapper(model)`; any other text is one classifier."""
    if not re.fullmatch(r"\w+(\+\w+)*(\(\w+\))?", spec):
        return PipelineInfo(spec, "none", "none", spec, "", spec, (spec,), "hash")
    *steps, classifier = spec.split("+")
    features = steps.pop(0) if steps[:1] == ["pca"] else "none"
    wrapper, _, base = classifier.rstrip(")").rpartition("(")
    sampler = steps[0] if steps else "none"
    methods = tuple(re.findall(r"\w+", spec))
    return PipelineInfo(spec, features, sampler, classifier, wrapper, base, methods, "hash")


def simulate(
    skills: Mapping[str, float], families: Mapping[str, str] | int, noise: float = 0.01
) -> Results:
    """Each pipeline scores its skill plus noise; later pipelines take longer.

    `families` gives each data set's family, or a number of unrelated data sets.
    """
    if isinstance(families, int):
        families = {f"set{number:02}": f"set{number:02}" for number in range(families)}
    generator = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([list(families), list(skills), [0], range(FOLDS)])
    table = index.to_frame(index=False, name=list(RESULT_COLUMNS[:4]))
    table = table.assign(seed=0, status="ok", note="")
    difficulty = generator.normal(0, 5 * noise, len(families)).repeat(len(skills) * FOLDS)
    for metric, info in METRICS.items():
        level = table["pipeline"].map(skills) + difficulty + generator.normal(0, noise, len(table))
        table[metric] = level if info.higher_is_better else 1 - level
    table["fit_seconds"] = table["pipeline"].map({s: (n + 1) / 100 for n, s in enumerate(skills)})
    table["savings"] = np.nan
    folds = table[["dataset", "repeat", "fold"]].drop_duplicates(ignore_index=True)
    constant = {name: CONSTANT_SCORE for name in METRICS if name not in ("fit_seconds", "savings")}
    pipelines = {spec: pipeline_info(spec) for spec in skills}
    names = {name for info in pipelines.values() for name in info.methods}
    protocol = {"folds": FOLDS, "repeats": 1, "seed": 7, "scale": "minmax", "copies": "auto"}
    return Results(
        table=table,
        folds=folds.assign(train_rows=400, test_rows=100, fit_seconds=np.nan, **constant),
        datasets={
            name: _dataset(name, family, positives=(100, 30, 10)[number % 3])
            for number, (name, family) in enumerate(families.items())
        },
        pipelines=pipelines,
        methods={
            name: MethodInfo(
                name,
                KINDS.get(name, "classifier"),
                "a:b",
                f"About {name}",
                role=ROLES.get(name, ""),
            )
            for name in names
        },
        metrics=METRICS,
        runs=(
            RunInfo(
                1,
                "2026-01-01",
                "imbbench run",
                protocol,
                "average_precision",
                "pc",
                {},
                roles={role: name for name, role in ROLES.items()},
            ),
        ),
        scores=_scores,
        failures=pd.DataFrame,
    )


def failing(results: Results, query: str, note: str = "it broke") -> Results:
    """The same results, with the rows that `query` picks failed."""
    table = results.table.copy()
    rows = table.query(query).index
    table.loc[rows, list(METRICS)] = np.nan
    table.loc[rows, ["status", "note"]] = ["failed", note]
    return replace(results, table=table)


def without(results: Results, query: str) -> Results:
    """The same results, with the rows that `query` picks never stored."""
    return replace(results, table=results.table.drop(results.table.query(query).index))


def described(results: Results, **facts) -> Results:
    """The same results, with these fields set on every data set."""
    datasets = {name: replace(info, **facts) for name, info in results.datasets.items()}
    return replace(results, datasets=datasets)


def with_baseline(results: Results, spec: str, stored: bool = False) -> Results:
    """The same results, from a run that named this pipeline, or this column, as its baseline."""
    pipelines = {**results.pipelines, spec: replace(results.pipelines[spec], stored=stored)}
    return replace(results, pipelines=pipelines, runs=(replace(results.runs[0], baseline=spec),))


def swept(skills: Mapping[tuple, float], families: int, noise: float = 0.01) -> Results:
    """A sweep of `knn`'s `n_neighbors` and, for keys of two values, of its `p`."""
    settings = [dict(zip(("n_neighbors", "p"), map(str, key), strict=False)) for key in skills]
    specs = [f"knn({', '.join(map('='.join, one.items()))})" for one in settings]
    results = simulate(dict(zip(specs, skills.values(), strict=True)), families, noise)
    pipelines = {
        spec: replace(
            results.pipelines[spec],
            sweep="knn",
            swept=tuple((f"knn.{name}", value) for name, value in one.items()),
        )
        for spec, one in zip(specs, settings, strict=True)
    }
    return replace(results, pipelines=pipelines)


def in_suites(results: Results, **suites: Sequence[str]) -> Results:
    datasets = {
        name: replace(info, suites=tuple(suite for suite in suites if name in suites[suite]))
        for name, info in results.datasets.items()
    }
    return replace(results, datasets=datasets)


def _dataset(name: str, family: str, positives: int) -> DatasetInfo:
    credit = f"Credit for {name}"
    return DatasetInfo(
        name, family, (), 500, 8, 0, positives, "yes", 0, 0, FOLDS, "5-fold", "hash", *[credit] * 4
    )


def _scores(dataset: str, pipeline: str) -> pd.DataFrame:
    rows = np.arange(500)
    labels = (rows < 50).astype(int)
    scores = np.random.default_rng(len(pipeline)).normal(2 * labels)
    columns = (dataset, pipeline, 0, rows % FOLDS, rows, labels, scores, (scores > 1).astype(int))
    return pd.DataFrame(dict(zip(SCORE_COLUMNS, columns, strict=True)))
