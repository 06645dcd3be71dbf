"""`imbbench run`."""

import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from imbbench.cli.browse import Plugins
from imbbench.cli.results import WithPublished
from imbbench.errors import InputError
from imbbench.metrics.info import DEFAULT_METRIC
from imbbench.runner.planning.request import DEFAULT_OUT, DEFAULT_TIMEOUT, Request

if TYPE_CHECKING:
    from imbbench.api.workflow import Finished

NOTHING_SUCCEEDED, INTERRUPTED = 1, 130

Text = str | None
Texts = list[str] | None


def _option(metavar: str, help: str, *flags: str) -> Any:
    return Option(*flags, metavar=metavar, help=help)


Jobs = Annotated[int | None, _option("N", "Workers; by default, all cores.", "-j", "--jobs")]
Timeout = Annotated[float, _option("SECONDS", "The limit for one pipeline on one fold.")]
Scheduler = Annotated[Text, _option("ADDRESS", "Run on this Dask scheduler.")]
RetryFailed = Annotated[bool, Option("--retry-failed", help="Run again what failed or timed out.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show what would run and what is stored.")]


def run(
    suite: Annotated[
        Text, _option("NAME|FILE.toml", "A suite; by default, quick.", "--suite")
    ] = None,
    datasets: Annotated[
        Texts, _option("GLOB", "Narrow the suite, or pick from the catalogue.", "--dataset")
    ] = None,
    exclude: Annotated[Texts, _option("GLOB", "Leave data sets out.")] = None,
    data: Annotated[
        Texts, _option("FILE", "Your own table: CSV, TSV, Parquet, xlsx, ARFF or KEEL .dat.")
    ] = None,
    target: Annotated[Text, _option("COLUMN", "Its label.")] = None,
    positive: Annotated[
        Text, _option("LABEL", "The positive class; by default, the rarer.")
    ] = None,
    drop: Annotated[Texts, _option("COLUMN", "Leave a column out.")] = None,
    keep: Annotated[Texts, _option("COLUMN", "Use a column that looks like an ID.")] = None,
    categorical: Annotated[Texts, _option("COLUMN", "Read a column as categories.")] = None,
    group: Annotated[Text, _option("COLUMN", "Rows that share its value share a fold.")] = None,
    time: Annotated[Text, _option("COLUMN", "Split into blocks in this order.")] = None,
    amount: Annotated[Text, _option("COLUMN", "The cost of missing each positive.")] = None,
    no_header: Annotated[
        bool, Option("--no-header", help="The first row is data; columns are 1, 2, 3, ...")
    ] = False,
    keep_oversampled: Annotated[
        bool,
        Option("--keep-oversampled", help="Keep rows that an oversampler seems to have added."),
    ] = False,
    cost: Annotated[Text, _option("FN:FP", "The cost of a miss and of a false alarm.")] = None,
    pipelines: Annotated[
        Texts, _option("SPEC", "An exact pipeline, such as smote+xgboost.", "--pipeline")
    ] = None,
    features: Annotated[Texts, _option("N,..", "Feature steps to cross.")] = None,
    samplers: Annotated[Texts, _option("N,..", "Samplers to cross.", "--sampler")] = None,
    classifiers: Annotated[
        Texts, _option("N,..", "Classifiers and ensembles to cross.", "--classifier")
    ] = None,
    grid: Annotated[str, _option("default|full", "The suite's grid of pipelines.")] = "default",
    folds: Annotated[str, _option("N|official", "How many folds, or the published ones.")] = "5",
    repeats: Annotated[
        int | None, _option("N", "By default 1, or 3 on one table of under 20,000 rows.")
    ] = None,
    seed: Annotated[int, _option("N", "Seeds the folds and every method.")] = 0,
    scale: Annotated[str, _option("standard|minmax|none", "Scales the numbers.")] = "standard",
    copies: Annotated[
        str, _option("auto|together|free", "Whether identical rows share a fold.")
    ] = "auto",
    metric: Annotated[str, _option("NAME", "The metric to rank by.")] = DEFAULT_METRIC,
    plugins: Plugins = None,
    jobs: Jobs = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    scheduler: Scheduler = None,
    retry_failed: RetryFailed = False,
    dry_run: DryRun = False,
    with_published: WithPublished = False,
    out: Annotated[Path, _option("DIR", "Where results are stored and resumed.")] = DEFAULT_OUT,
) -> None:
    """Run a benchmark, or resume it, and build its site."""
    options = dict(locals())
    del options["dry_run"], options["no_header"]
    request = Request.of(**options, header=not no_header)

    from imbbench.api.workflow import preview_request, run_request
    from imbbench.runner.progress import Reporter

    if dry_run:
        print(preview_request(request, Reporter()))
        return
    with resumable():
        finished = run_request(request, Reporter())
    _report(finished, request)


@contextmanager
def resumable() -> Iterator[None]:
    """Answers an interrupt with the command that resumes the work."""
    # A batch system ends a job with SIGTERM.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        command = shlex.join(["imbbench", *sys.argv[1:]])
        print(f"Stopped; finished fits are stored. To resume:\n  {command}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None


def _report(finished: Finished, request: Request) -> None:
    from imbbench.analysis.verdict import summary
    from imbbench.store.reader import history
    from imbbench.store.records import current_cells

    table, folder = finished.own.table, shlex.quote(str(request.out))
    failed = table[table["status"] != "ok"]
    if finished.index:
        newcomers = finished.own.pipelines if request.with_published else ()
        print(summary(finished.results, also=newcomers), end="\n\n")
    if len(failed):
        timeouts = int((failed["status"] == "timeout").sum())
        print(
            f"{len(failed):,} of {len(table):,} fits failed ({timeouts:,} by timeout), such as "
            f"{failed['pipeline'].iloc[0]} on {failed['dataset'].iloc[0]}: "
            f"{failed['note'].iloc[0]}\nTo read why: imbbench failures {folder}"
        )
    if len(failed) == len(table):
        raise typer.Exit(NOTHING_SUCCEEDED)
    if not finished.index:
        raise InputError(f"the results are stored, but none has a value of {request.metric}")
    cells = current_cells(history(request.out))
    if sum(map(len, cells.values())) > len(finished.own.datasets) * len(finished.own.pipelines):
        print(f"To add the folder's earlier results to the site: imbbench leaderboard {folder}")
    print(f"Site: {finished.index}")
