"""The answer of `imbbench.compare`: tables of ranks and tests, and their renderings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from imbbench.analysis import findings, report
from imbbench.analysis.duels import Duels
from imbbench.analysis.standings import Standings, standings, unit_names
from imbbench.analysis.sweeps import Sweep
from imbbench.stats.friedman import Friedman, nemenyi
from imbbench.stats.ranks import win_rates


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Ranks and tests for one metric. Tables list the best method first, under its label.

    In a table of pairs, `difference` is a's mean less b's, `wins` counts the units where a is
    better, and `p_holm` is corrected over all such pairs, shown or not.

    >>> import imbbench
    >>> table = pd.DataFrame({"old": [0.6, 0.7, 0.8], "new": [0.7, 0.6, 0.9]})
    >>> imbbench.compare(table).mean_ranks.round(2).to_dict()
    {'new': 1.33, 'old': 1.67}

    Attributes:
        specs: What the columns of `standings` were called before they were labelled.
        shown: The columns that the tables and the diagram hold.
        measures: The analyst's measures, with a mean for each column.
    """

    standings: Standings
    baseline: str | None
    rope: float
    posthoc: str
    specs: tuple[str, ...]
    shown: tuple[int, ...]
    cautions: tuple[str, ...]
    measures: Mapping[str, np.ndarray]
    sweeps: tuple[Sweep, ...]

    @property
    def metric(self) -> str:
        return self.standings.scores.metric

    @property
    def unit(self) -> str:
        return self.standings.unit

    @property
    def best(self) -> str:
        return self.standings.methods[0]

    @property
    def finding(self) -> str:
        return findings.finding(self.standings)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.standings.scores.notes

    @property
    def friedman(self) -> Friedman:
        return self.standings.friedman

    @property
    def aligned_ranks(self) -> Friedman:
        """Its `statistic` and `p` are the aligned-ranks test's."""
        return self.standings.weighted_ranks["aligned"].overall

    @property
    def quade(self) -> Friedman:
        """Its `f` and `f_p` are Quade's test's."""
        return self.standings.weighted_ranks["quade"].overall

    @property
    def mean_ranks(self) -> pd.Series:
        return self.ranking["mean_rank"]

    @property
    def scores(self) -> pd.DataFrame:
        """What was tested: a unit a row and a method a column."""
        table = self.standings
        return pd.DataFrame(table.values, index=unit_names(table), columns=table.methods)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """A row a method. Columns that do not apply, such as times for a CSV, are absent."""
        table = self.standings
        low, high = (None, None) if table.intervals is None else table.intervals.T
        columns = {
            "place": findings.places(table),
            "mean_rank": table.mean_ranks,
            "rank_low": low,
            "rank_high": high,
            "mean": table.means,
            "margin": table.margins,
            "win_rate": win_rates(table.mean_ranks),
            "fit_seconds": table.seconds,
            "failed": table.failed,
            "tied_with_best": table.tied,
            **self.measures,
        }
        if self.posthoc in ("aligned", "quade"):
            columns[f"{self.posthoc}_rank"] = table.weighted_ranks[self.posthoc].mean_ranks
        present = {name: values for name, values in columns.items() if values is not None}
        frame = pd.DataFrame(present, index=pd.Index(table.methods, name="name"))
        return frame.iloc[list(self.shown)]

    @cached_property
    def against(self) -> pd.DataFrame:
        """Each method (a) against the baseline or the best (b), with Bayesian probabilities."""
        table = self.standings
        duels = table.against(table.scores.column(self.baseline or self.best)).among(self.shown)
        if table.over_folds and len(table.values) < 2:
            return self._frame(duels)
        better, equivalent, worse = table.probabilities(duels, self.rope).T
        return self._frame(duels).assign(p_a_better=better, p_rope=equivalent, p_b_better=worse)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """All pairs, the higher ranked as a; with a baseline, only its pairs."""
        if self.baseline:
            return self.against
        return self._frame(self.standings.all_pairs.among(self.shown))

    @cached_property
    def per_dataset(self) -> pd.DataFrame:
        """Corrected t-tests on each data set, against the baseline or that data set's best.

        Empty for a plain table, for one data set, and from ten units up.
        """
        table = self.standings
        if table.over_folds or len(table.values) >= findings.FEW_UNITS:
            return pd.DataFrame()
        frames = {}
        for name in table.scores.folds:
            one = standings(table.scores.on([name]), alpha=table.alpha)
            one = replace(one, correction=table.correction)
            duels = one.against(one.scores.column(self.baseline or one.methods[0]))
            frame = _duel_frame(one, duels)
            frames[name] = frame[frame["a"].isin(self.ranking.index)]
        if not frames:
            return pd.DataFrame()
        return pd.concat(frames, names=["dataset"]).reset_index(level=0).reset_index(drop=True)

    def render(self, format: str = "table") -> str:
        """The report as "table", "json", "markdown", "html" or "latex"."""
        return report.render(self, format)

    def save_diagram(self, path: Path | str) -> None:
        """Write the critical-difference diagram, as SVG, PDF or PNG by the file's suffix."""
        # matplotlib is slow to import.
        from imbbench.analysis.diagram import diagram
        from imbbench.analysis.figures import make_figure

        make_figure(lambda: diagram(self.standings, self.shown, self.posthoc == "nemenyi"), path)

    def save_sweeps(self, path: Path | str) -> None:
        """Write each sweep's curve or heat map, in one figure."""
        from imbbench.analysis.figures import make_figure
        from imbbench.analysis.sweep_figure import sweep_figure

        downwards = self.standings.scores.lower_is_better
        make_figure(lambda: sweep_figure(self.sweeps, self.metric, downwards), path)

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return self.render("html")

    def _frame(self, duels: Duels) -> pd.DataFrame:
        table = self.standings
        frame = _duel_frame(table, duels)
        if self.posthoc == "nemenyi":
            gaps = table.mean_ranks[duels.a] - table.mean_ranks[duels.b]
            frame["p_nemenyi"] = nemenyi(gaps, len(table.values), len(table.methods))
        return frame


def _duel_frame(table: Standings, duels: Duels) -> pd.DataFrame:
    names = pd.Index(table.methods)
    numbers = ("difference", "wins", "ties", "losses", "statistic", "p", "p_holm", "outcome")
    columns = {name: getattr(duels, name) for name in numbers}
    columns[f"p_{table.correction}"] = duels.p_adjusted
    return pd.DataFrame({"a": names[duels.a], "b": names[duels.b], **columns})
