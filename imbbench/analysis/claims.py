"""Gives each claim of a study its verdict."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
import pandas as pd

from imbbench.analysis.findings import FEW_UNITS
from imbbench.analysis.formats import Grid
from imbbench.analysis.scores import Scores, read_scores
from imbbench.analysis.standings import Standings, standings
from imbbench.analysis.words import counted, score_text, share_text
from imbbench.catalogue.study import Claim, Study
from imbbench.errors import InputError, unknown
from imbbench.store.results import Results

SUPPORTED, CONTRADICTED, INCONCLUSIVE = VERDICTS = ("supported", "contradicted", "inconclusive")


@dataclass(frozen=True)
class Ruling:
    """A claim's test on one data set, or on many together.

    Attributes:
        data: The data set, or the experiment where its sets are tested together.
        score, other_score: The means of `claim.better` and `claim.than`.
        effect, low, high: By how much the first is better, and the 95% interval of that.
        p_holm: Corrected over the study's claims on the same data and metric.
        failed: The larger of the two pipelines' shares of failed fits.
    """

    claim: Claim
    data: str
    test: str
    units: str
    score: float
    other_score: float
    effect: float
    low: float
    high: float
    wins: int
    ties: int
    losses: int
    p: float
    p_holm: float
    failed: float
    verdict: str

    def text(self, value: float, sign: str = "+") -> str:
        """One of its figures, with enough decimals to tell the interval's ends apart."""
        decimals = 5 if 0 < self.high - self.low < 0.002 else 3
        return f"{value + 0.0:{sign}.{decimals}f}"

    @property
    def interval_text(self) -> str:
        return f"{self.text(self.low)} to {self.text(self.high)}"


@dataclass(frozen=True, eq=False)
class Findings:
    """A judged study.

    Attributes:
        results: By experiment.
        grids: By experiment, every pipeline's scores.
        command: The command line that repeats it.
    """

    study: Study
    rulings: Sequence[Ruling] = field(repr=False)
    results: Mapping[str, Results] = field(repr=False)
    grids: Mapping[str, Sequence[Grid]] = field(repr=False)
    command: str

    @property
    def table(self) -> pd.DataFrame:
        """A row for each ruling."""
        rows = map(asdict, self.rulings)
        return pd.DataFrame([row.pop("claim") | row for row in rows])

    @property
    def by_statement(self) -> dict[str, list[Ruling]]:
        statements = self.study.statements
        return {says: [r for r in self.rulings if r.claim.says == says] for says in statements}

    def __repr__(self) -> str:
        return f"<Findings of {self.study.name}: {tally_text(self.rulings)}>"


def tally(rulings: Iterable[Ruling]) -> dict[str, int]:
    counts = Counter(ruling.verdict for ruling in rulings)
    return {verdict: counts[verdict] for verdict in VERDICTS}


def tally_text(rulings: Iterable[Ruling]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in tally(rulings).items())


def judge(study: Study, results: Mapping[str, Results], command: str) -> Findings:
    """`results` holds each experiment's, under the spellings of the study's specs."""
    rulings: list[Ruling] = []
    grids = {}
    for experiment in study.experiments:
        own, claims = results[experiment.name], study.claims_in(experiment)
        tables = read_scores(own)
        for metric, ratio in dict.fromkeys((claim.metric, claim.min_ratio) for claim in claims):
            if metric not in tables:
                raise unknown("metric", metric, tables)
            alike = [c for c in claims if (c.metric, c.min_ratio) == (metric, ratio)]
            for data, scores in _parts(experiment.name, own, tables[metric], ratio):
                rulings += _rulings(alike, data, scores)
        shown = [tables[metric] for metric in study.metrics if metric in tables]
        grids[experiment.name] = list(_grids(experiment.name, own, shown))
    place = {claim: number for number, claim in enumerate(study.claims)}
    rulings.sort(key=lambda ruling: place[ruling.claim])
    return Findings(study, rulings, results, grids, command)


def _parts(
    name: str, results: Results, scores: Scores, ratio: int = 0
) -> Iterator[tuple[str, Scores]]:
    """All the data sets together if they are of enough families, and else each on its own."""
    scores = scores.on(n for n, info in results.datasets.items() if info.imbalance_ratio >= ratio)
    if not scores.datasets:
        raise InputError(f"no data set in {name} has an imbalance ratio of {ratio} or more")
    if len(set(scores.families)) >= FEW_UNITS:
        yield f"{name}, ratio ≥ {ratio}" if ratio else name, scores
    else:
        yield from ((dataset, scores.on([dataset])) for dataset in scores.datasets)


def _rulings(claims: Sequence[Claim], data: str, scores: Scores) -> Iterator[Ruling]:
    specs = list(dict.fromkeys(spec for claim in claims for spec in (claim.better, claim.than)))
    scores = scores.of([scores.column(spec) for spec in specs])
    for spec, column in zip(specs, scores.means.T, strict=True):
        if np.isnan(column).any():
            raise InputError(f"{spec} lacks {scores.metric} on {data}, so no claim can be judged")
    table = standings(scores)
    column_of = table.scores.column
    # Two statements may rest on one pair, in either order. That is one test.
    pairs = sorted({tuple(sorted((column_of(c.better), column_of(c.than)))) for c in claims})
    duels = table.duels(*zip(*pairs, strict=True))
    intervals = table.difference_intervals(duels)
    upwards = -1 if scores.lower_is_better else 1
    for claim in claims:
        a, b = column_of(claim.better), column_of(claim.than)
        at, side = pairs.index((min(a, b), max(a, b))), 1 if a < b else -1
        effect = float(side * upwards * duels.difference[at]) + 0.0
        low, high = sorted(side * upwards * intervals[at])
        wins, losses = (duels.wins[at], duels.losses[at])[::side]
        yield Ruling(
            claim=claim,
            data=data,
            test=table.test,
            units=table.units_text,
            score=table.means[a],
            other_score=table.means[b],
            effect=effect,
            low=low,
            high=high,
            wins=wins,
            ties=duels.ties[at],
            losses=losses,
            p=duels.p[at],
            p_holm=duels.p_holm[at],
            failed=_failed(table, a, b),
            verdict=_verdict(side * duels.outcome[at], effect),
        )


def _failed(table: Standings, *columns: int) -> float:
    return 0.0 if table.failed is None else table.failed[list(columns)].max()


def _verdict(outcome: int, effect: float) -> str:
    """Many small wins and a few large losses can set the test against the mean."""
    if outcome * effect <= 0:
        return INCONCLUSIVE
    return SUPPORTED if outcome > 0 else CONTRADICTED


def _grids(name: str, results: Results, tables: Sequence[Scores]) -> Iterator[Grid]:
    for data, scores in _parts(name, results, tables[0]):
        table = standings(scores)
        columns = {"pipeline": list(table.methods)}
        for other in tables:
            columns[other.metric] = [score_text(mean) for mean in table.beside(other)]
        if table.failed is not None and table.failed.any():
            columns["failed"] = [share_text(share) for share in table.failed]
        sets = f" ({counted(len(scores.datasets), 'data set')})" * table.grouped
        yield Grid(f"{data}: means over {table.units_text}{sets}", columns, left=("pipeline",))
