"""`imbbench compare`, and the options that it shares with the commands for a paper."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import imbbench
from imbbench.cli.browse import Plugins
from imbbench.cli.results import Run, WithPublished


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"
    latex = "latex"


Metric = Annotated[
    str | None, Option(metavar="NAME", help="Any registered metric; by default, the last run's.")
]
Unit = Annotated[
    str | None, Option(metavar="family|dataset", help="What counts as one observation.")
]
Only = Annotated[list[str] | None, Option(metavar="SPEC", help="Only these methods. Repeatable.")]
Top = Annotated[
    int | None, Option(metavar="N", help="Show the best N; ranks and tests still count all.")
]
Labels = Annotated[
    list[str] | None,
    Option("--label", metavar="SPEC=TEXT", help="A short name for a pipeline or step. Repeatable."),
]
Suite = Annotated[str | None, Option(metavar="NAME", help="Only this suite's data sets.")]
Alpha = Annotated[float, Option(help="The significance level.")]
Posthoc = Annotated[
    str,
    Option(
        metavar="TEST",
        help="wilcoxon, friedman, aligned or quade; nemenyi adds that test, for the diagram too.",
    ),
]
Correction = Annotated[str, Option(metavar="holm|shaffer|finner", help="For testing many pairs.")]


def compare(
    source: Annotated[
        Path | None,
        Argument(
            metavar="[DIR|TABLE]",
            help="A results folder, or a table with a data set a row and a method a column. "
            "By default, the published results.",
        ),
    ] = None,
    metric: Metric = None,
    unit: Unit = None,
    by: Annotated[
        str | None,
        Option(help="Compare one step, paired across the others: features, sampler or classifier."),
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="SPEC", help="Test everything against this one, not the best.")
    ] = None,
    only: Only = None,
    top: Top = None,
    labels: Labels = None,
    suite: Suite = None,
    subset: Annotated[
        str | None, Option(metavar="NAME", help="Only such data sets, as in few-rows or high.")
    ] = None,
    run: Run = None,
    with_published: WithPublished = False,
    plugins: Plugins = None,
    lower_is_better: Annotated[
        bool, Option("--lower-is-better", help="The table holds errors or times.")
    ] = False,
    alpha: Alpha = 0.05,
    rope: Annotated[
        float | None,
        Option(help="Differences up to this size are equivalent in the Bayesian test; 0.01."),
    ] = None,
    posthoc: Posthoc = "wilcoxon",
    correction: Correction = "holm",
    diagram: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Write the critical-difference diagram: .svg, .pdf or .png."),
    ] = None,
    sweep_plot: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Write the sweeps' curves and heat maps.")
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
        top=top,
        labels=labels or (),
        suite=suite,
        subset=subset,
        run=run,
        with_published=with_published,
        plugins=plugins or (),
        lower_is_better=lower_is_better,
        alpha=alpha,
        rope=rope,
        posthoc=posthoc,
        correction=correction,
    )
    for path in diagram or ():
        comparison.save_diagram(path)
    for path in sweep_plot or ():
        comparison.save_sweeps(path)
    typer.echo(comparison.render(format))
