"""`imbbench table`, `imbbench paper` and `imbbench plot`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from imbbench.cli.browse import Plugins
from imbbench.cli.compare import Alpha, Correction, Labels, Metric, Only, Posthoc, Suite, Top, Unit
from imbbench.cli.results import Folder, Run, WithPublished

_FORMATS = {".md": "markdown", ".csv": "csv"}

Proposed = Annotated[
    str | None,
    Option(
        "--proposed",
        "--baseline",
        metavar="SPEC",
        help="Test the others against this one; by default your plugin's best, or else the best.",
    ),
]
Digits = Annotated[int, Option(metavar="N", help="Decimals in the table of results.")]


def table(
    folder: Folder,
    kind: Annotated[
        Literal["results", "datasets", "settings", "references"],
        Option(help="Which table; references gives BibTeX."),
    ] = "results",
    format: Annotated[
        Literal["latex", "markdown", "csv"] | None,
        Option(help="By default, what --out ends in, or else latex."),
    ] = None,
    out: Annotated[
        Path | None, Option("-o", "--out", metavar="FILE", help="Write it to this file.")
    ] = None,
    proposed: Proposed = None,
    metric: Metric = None,
    only: Only = None,
    top: Top = None,
    labels: Labels = None,
    digits: Digits = 3,
    suite: Suite = None,
    run: Run = None,
    with_published: WithPublished = False,
    plugins: Plugins = None,
    unit: Unit = None,
    alpha: Alpha = 0.05,
    posthoc: Posthoc = "wilcoxon",
    correction: Correction = "holm",
) -> None:
    """Print a paper's table of results, data sets or settings, or its references."""
    options = _given(locals(), but=("folder", "kind", "format", "out", "digits"))
    from imbbench.api import paper as api

    suffix = out.suffix.lower() if out else ""
    if kind == "references" or suffix == ".bib":
        text = api.bibliography(folder, **options)
    else:
        found = api.table(folder, kind, digits=digits, **options)
        text = found.render(format or _FORMATS.get(suffix, "latex"))
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(f"{text}\n", encoding="utf-8")
    else:
        print(text)


def paper(
    folder: Folder,
    out: Annotated[Path, Option("-o", "--out", metavar="DIR", help="Where to write the files.")],
    proposed: Proposed = None,
    metric: Metric = None,
    only: Only = None,
    top: Top = None,
    labels: Labels = None,
    digits: Digits = 3,
    suite: Suite = None,
    run: Run = None,
    with_published: WithPublished = False,
    plugins: Plugins = None,
    unit: Unit = None,
    alpha: Alpha = 0.05,
    posthoc: Posthoc = "wilcoxon",
    correction: Correction = "holm",
) -> None:
    """Write all of a paper's tables, its references, its diagram and its sweeps' figure."""
    options = _given(locals(), but=("folder",))
    from imbbench.api import paper as api

    for path in api.paper(folder, **options):
        print(f"Wrote {path}")


def plot(
    samplers: Annotated[list[str], Argument(metavar="SAMPLER...", help="Such as smote+enn.")],
    out: Annotated[Path, Option("-o", "--out", metavar="FILE", help="A .pdf, .svg or .png file.")],
    dataset: Annotated[str | None, Option(metavar="NAME", help="From the catalogue.")] = None,
    data: Annotated[Path | None, Option(metavar="FILE", help="Your own table instead.")] = None,
    target: Annotated[str | None, Option(metavar="COLUMN", help="Its label.")] = None,
    positive: Annotated[str | None, Option(metavar="LABEL", help="Its positive class.")] = None,
    labels: Labels = None,
    plugins: Plugins = None,
    seed: Annotated[int, Option(metavar="N", help="Seeds the samplers.")] = 0,
    scale: Annotated[str, Option(metavar="standard|minmax|none", help="Scaling.")] = "standard",
) -> None:
    """Draw a data set before and after each sampler."""
    options = _given(locals(), but=("samplers",))
    from imbbench.api.plotting import plot as draw

    draw(*samplers, **options)
    print(f"Wrote {out}")


def _given(arguments: dict[str, Any], but: tuple[str, ...]) -> dict[str, Any]:
    return {
        name: value for name, value in arguments.items() if name not in but and value is not None
    }
