"""`imbbench compare`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import imbbench


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"
    latex = "latex"


def compare(
    source: Annotated[
        Path,
        Argument(help="A results folder, or a CSV with a data set a row and a method a column."),
    ],
    metric: Annotated[str | None, Option(help="By default, the last run's.")] = None,
    unit: Annotated[
        str | None, Option(help="What counts as one observation: family (default) or dataset.")
    ] = None,
    by: Annotated[
        str | None,
        Option(help="Compare one step, paired across the others: features, sampler or classifier."),
    ] = None,
    baseline: Annotated[
        str | None, Option(help="Test everything against this one instead of the best.")
    ] = None,
    only: Annotated[
        list[str] | None, Option(help="Compare only these, and the baseline. Repeatable.")
    ] = None,
    suite: Annotated[str | None, Option(help="Use only this suite's data sets.")] = None,
    run: Annotated[int | None, Option(help="Use only this run of the folder.")] = None,
    lower_is_better: Annotated[
        bool, Option("--lower-is-better", help="The CSV holds errors or times.")
    ] = False,
    alpha: Annotated[float, Option(help="The significance level.")] = 0.05,
    rope: Annotated[
        float, Option(help="Differences up to this size are equivalent in the Bayesian test.")
    ] = 0.01,
    posthoc: Annotated[
        str, Option(help="wilcoxon, or nemenyi to add that test and draw the diagram by it.")
    ] = "wilcoxon",
    diagram: Annotated[
        list[Path] | None,
        Option(help="Write the critical-difference diagram to this .svg, .pdf or .png file."),
    ] = None,
    format: Annotated[Format, Option(help="How to print the report.")] = Format.table,
) -> None:
    """Rank methods and test their differences."""
    comparison = imbbench.compare(
        source,
        metric=metric,
        unit=unit,
        by=by,
        baseline=baseline,
        only=only or (),
        suite=suite,
        run=run,
        lower_is_better=lower_is_better,
        alpha=alpha,
        rope=rope,
        posthoc=posthoc,
    )
    for path in diagram or ():
        comparison.save_diagram(path)
    typer.echo(comparison.render(format))
