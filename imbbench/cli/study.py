"""`imbbench study`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from imbbench.cli.browse import Plugins
from imbbench.cli.run import DryRun, Jobs, RetryFailed, Scheduler, Timeout, resumable


def study(
    name: Annotated[str, Argument(metavar="NAME|FILE.toml", help="See `imbbench list studies`.")],
    published: Annotated[
        bool, Option("--published", help="Print the published verdicts, and fit nothing.")
    ] = False,
    only: Annotated[
        list[str] | None, Option(metavar="EXPERIMENT", help="Run a part of the study.")
    ] = None,
    format: Literal["table", "json", "markdown", "latex"] = "table",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="By default, imbbench-studies/NAME.")
    ] = None,
    submit: Annotated[
        Path | None, Option(metavar="DIR", help="Also write the files that publish it.")
    ] = None,
    plugins: Plugins = None,
    jobs: Jobs = None,
    timeout: Timeout = None,
    scheduler: Scheduler = None,
    retry_failed: RetryFailed = False,
    dry_run: DryRun = False,
) -> None:
    """Run a study, or resume it, and give each of its claims a verdict."""
    options = dict(locals())
    del options["name"], options["published"], options["format"], options["dry_run"]

    from imbbench.analysis.claim_report import render
    from imbbench.api import studies
    from imbbench.runner.progress import Reporter

    request = studies.StudyRequest.of(name, **options)
    if published:
        print(render(studies.published_findings(request), format))
    elif dry_run:
        print(studies.preview_study(request, Reporter()))
    else:
        with resumable():
            findings = studies.run_study(request, Reporter())
        print(render(findings, format), flush=True)
        stream = sys.stdout if format == "table" else sys.stderr
        print(f"\nSite: {request.site / 'index.html'}", file=stream)
