"""A paper's table of results: data sets by methods, with marks and summary rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from imbbench.analysis import findings
from imbbench.analysis.blocks import Cell, Grid, Styled
from imbbench.analysis.comparison import Comparison
from imbbench.analysis.standings import Standings, standings
from imbbench.analysis.tables import Table
from imbbench.analysis.words import broken, counted, p_text
from imbbench.stats.ranks import differences
from imbbench.store.results import Results

WORSE, BETTER, FAILED = "•", "◦", "†"
# About so many characters of a table fill a page's width.
_PAGE_WIDTH = 110


def results_table(results: Results, comparison: Comparison, digits: int = 3) -> Table:
    """Each cell is the mean and deviation of the folds that did not fail, as in the export.

    Marks and the last rows hold each method against the comparison's baseline, or else its best.
    """
    table = comparison.standings
    scores, datasets = table.scores, list(table.scores.datasets)
    proposed = scores.column(comparison.baseline or comparison.best)
    columns = [proposed, *(column for column in comparison.shown if column != proposed)]
    names = [table.methods[column] for column in columns]

    ok = results.table[results.table["status"] == "ok"]
    folds = ok.groupby(["dataset", "pipeline"], observed=True)[scores.metric]
    specs = [comparison.specs[column] for column in columns]
    means, deviations = (
        values.unstack().reindex(index=datasets, columns=specs).to_numpy(dtype=float)
        for values in (folds.mean(), folds.std())
    )
    marks = _marks(table, proposed)[:, columns]
    # Ranks count a failed fit as the worst on its fold, and so does the choice of the best.
    printed = np.char.mod(f"%.{digits}f", scores.means[:, columns]).astype(float)
    best = printed.min(axis=1) if scores.lower_is_better else printed.max(axis=1)
    bold = printed == best[:, None]

    summary = _summary(table, proposed).iloc[:, columns]
    rows = _summary_text(summary)
    cells: dict[str, list[Cell]] = {"data set": [*datasets, *rows]}
    for at, name in enumerate(names):
        body = zip(means[:, at], deviations[:, at], bold[:, at], marks[:, at], strict=True)
        cells[name] = [
            *(_cell(*cell, digits) for cell in body),
            *(row[at] for row in rows.values()),
        ]
    direction = " (lower is better)" * scores.lower_is_better
    grid = Grid(
        f"Mean {scores.metric} ± standard deviation over folds{direction}; the best is in bold",
        cells,
        left=("data set",),
        footer=_legend(comparison, names[0], "".join(marks.ravel())),
        summary_rows=len(rows),
        most_columns=_columns_that_fit(cells),
        label="results",
    )
    parts = {"": means, " sd": deviations, " mark": marks}
    frame = pd.concat(
        [
            pd.DataFrame(values, index=datasets, columns=[name + suffix for name in names])
            for suffix, values in parts.items()
        ],
        axis=1,
    )
    return Table(grid, pd.concat([frame, summary]).rename_axis("dataset"))


def _columns_that_fit(cells: Mapping[str, Sequence[Cell]]) -> int:
    first, *others = (
        max(*map(len, broken(header, 1)), *(len(str(cell)) for cell in column))
        for header, column in cells.items()
    )
    return max((_PAGE_WIDTH - first) // (int(np.median(others)) + 2), 3)


def _cell(mean: float, deviation: float, bold: bool, marks: str, digits: int) -> Cell:
    if np.isnan(mean):
        return "failed"
    spread = "" if np.isnan(deviation) else f" ± {deviation:.{digits}f}"
    return Styled(f"{mean:z.{digits}f}{spread}", bool(bold), marks)


def _marks(table: Standings, proposed: int) -> np.ndarray:
    """Each data set's test against the proposed method over its folds, and where fits failed."""
    marks = np.full(table.scores.means.shape, "", dtype=object)
    place = {name: column for column, name in enumerate(table.methods)}
    for row, name in enumerate(table.scores.datasets):
        one = standings(table.scores.on([name]), alpha=table.alpha)
        one = replace(one, correction=table.correction)
        duels = one.against(one.scores.column(table.methods[proposed]))
        columns = [place[one.methods[at]] for at in duels.a]
        marks[row, columns] = [("", BETTER, WORSE)[outcome] for outcome in duels.outcome]
    if table.scores.failed is not None:
        marks[table.scores.failed > 0] += FAILED
    return marks


def _summary(table: Standings, proposed: int) -> pd.DataFrame:
    """A row a figure and a column a method. Wins are the proposed method's, over data sets."""
    means = table.scores.means.T
    leads = differences(means[proposed], means) * (-1 if table.scores.lower_is_better else 1)
    rows = {
        "Mean rank": table.dataset_ranks.mean(axis=0),
        "Wins": (leads > 0).sum(axis=1),
        "Ties": (leads == 0).sum(axis=1),
        "Losses": (leads < 0).sum(axis=1),
    }
    by_family = " by family" * table.grouped
    if table.grouped:
        rows["Mean rank by family"] = table.mean_ranks
    if findings.testable(table):
        adjusted = table.against(proposed).p_adjusted
        rows[f"{table.correction.title()} p{by_family}"] = np.insert(adjusted, proposed, np.nan)
    frame = pd.DataFrame(rows, index=table.methods, dtype=float).T
    frame.loc[["Wins", "Ties", "Losses"], table.methods[proposed]] = np.nan
    return frame


def _summary_text(summary: pd.DataFrame) -> dict[str, list[str]]:
    rows = {}
    for name, values in summary.iterrows():
        if name == "Wins":
            counts = summary.loc[["Wins", "Ties", "Losses"]].to_numpy().T[1:]
            rows["Win/tie/loss"] = ["–", *("{:.0f}/{:.0f}/{:.0f}".format(*row) for row in counts)]
        elif name.startswith("Mean rank"):
            rows[name] = [f"{rank:.2f}" for rank in values]
        elif name not in ("Ties", "Losses"):
            rows[name] = ["–", *map(p_text, values.iloc[1:])]
    return rows


def _legend(comparison: Comparison, proposed: str, marks: str) -> str:
    table = comparison.standings
    correction = table.correction.title()
    sentences = [*comparison.cautions]
    if any(len(folds) > 1 for folds in table.scores.folds.values()):
        sentences.append(
            f"{WORSE} and {BETTER} mark a method significantly worse and better than {proposed} "
            f"on that data set (corrected t-test with {correction}, α = {table.alpha:g})."
        )
    sentences.append(f"Wins, ties and losses are those of {proposed} against each method.")
    if findings.testable(table):
        sentences.append(f"The last row's test is {table.corrected_test}, over {table.units_text}.")
    if len(comparison.shown) < len(table.methods):
        everyone = counted(len(table.methods), table.scores.noun)
        sentences.append(f"Ranks and corrections count all {everyone}.")
    if FAILED in marks:
        sentences.append(
            f"{FAILED} Some fits failed: the mean is of the others, and ranks and tests count "
            "each as the worst result on its fold."
        )
    return " ".join([*sentences, *comparison.notes])
