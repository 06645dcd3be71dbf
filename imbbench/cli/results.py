"""The commands that read a folder of results."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import imbbench
from imbbench.errors import InputError

Folder = Annotated[Path, Argument(metavar="DIR", help="A folder of results.")]
Run = Annotated[int | None, Option(metavar="N", help="Only this run; see `imbbench runs`.")]
WithPublished = Annotated[
    bool, Option("--with-published", help="Rank among the published results on the same data.")
]


def leaderboard(
    folders: Annotated[list[Path] | None, Argument(metavar="DIR...", help="Results.")] = None,
    site: Annotated[Path | None, Option(metavar="DIR", help="Where to put the site.")] = None,
    metric: Annotated[str | None, Option(help="By default, the last run's.")] = None,
    run: Run = None,
    with_published: WithPublished = False,
    open_it: Annotated[bool, Option("--open", help="Show it in the browser.")] = False,
) -> None:
    """Build one site from everything in some folders, or from the published results."""
    index = imbbench.leaderboard(
        *folders or (), site=site, metric=metric, run=run, with_published=with_published
    )
    print(f"Site: {index}")
    if open_it:
        import webbrowser

        webbrowser.open(index.resolve().as_uri())


def export(
    folder: Folder,
    scores: Annotated[bool, Option("--scores", help="Each test row's score.")] = False,
    format: Literal["csv", "json", "parquet"] = "csv",
    run: Run = None,
) -> None:
    """Write each fold's results to standard output."""
    from imbbench.store.export import export as write
    from imbbench.store.reader import history

    if format == "parquet" and sys.stdout.isatty():
        raise InputError("Parquet is binary; send it to a file with > results.parquet")
    protocols = [record.info.protocol for record in history(folder)]
    if run is None and any(protocol != protocols[-1] for protocol in protocols):
        print("Runs under other protocols are left out; see imbbench runs.", file=sys.stderr)
    write(imbbench.load(folder, run), sys.stdout.buffer, format, scores)
    sys.stdout.flush()


def submit(
    folder: Folder,
    file: Annotated[Path, Option(help="Where to write it.")] = Path("submission.sqlite.xz"),
    exclude: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Do without a set that has none published.")
    ] = None,
) -> None:
    """Check that results are complete, and write the file for a pull request."""
    from imbbench.api import published
    from imbbench.plugins.loading import load_registry

    published.submit(folder, file, load_registry(), exclude or ())
    print(f"Wrote {file}; CONTRIBUTING.md tells how to publish it.")


def runs(folder: Folder) -> None:
    """List the runs in a folder, each with the command that repeats it."""
    from imbbench.store.reader import history

    for record in history(folder):
        info = record.info
        protocol = ", ".join(f"{name} {value}" for name, value in info.protocol.items())
        versions = ", ".join(f"{name} {value}" for name, value in info.versions.items())
        print(
            f"Run {info.number}, {info.started}: pipelines {len(record.pipelines)}, "
            f"data sets {len(record.datasets)}, {protocol}\n"
            f"  {info.command}\n  {info.platform}; {versions}"
        )


def failures(folder: Folder, run: Run = None) -> None:
    """Print what failed or timed out, with each distinct traceback once."""
    failed = imbbench.load(folder, run).failures()
    for (pipeline, status, note), same in failed.groupby(["pipeline", "status", "note"]):
        counts = same["dataset"].value_counts(sort=False)
        where = ", ".join(f"{dataset} (×{count})" for dataset, count in counts.items())
        print(f"{pipeline}: {status} on {where}\n{note}\n{same['traceback'].iloc[0]}")
    if failed.empty:
        print("Nothing failed.")
