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
from imbbench.runner.planning.request import DEFAULT_OUT, Request

if TYPE_CHECKING:
    from imbbench.api.workflow import Finished

NOTHING_SUCCEEDED, INTERRUPTED = 1, 130

Text = str | None
Texts = list[str] | None


def _option(metavar: str, help: str, *flags: str) -> Any:
    return Option(*flags, metavar=metavar, help=help)


Jobs = Annotated[int | None, _option("N", "Workers; by default, all cores.", "-j", "--jobs")]
Timeout = Annotated[
    float | None, _option("SECONDS", "The limit for one pipeline on one fold; by default, 3600.")
]
Scheduler = Annotated[Text, _option("ADDRESS", "Run on this Dask scheduler.")]
RetryFailed = Annotated[bool, Option("--retry-failed", help="Run again what failed or timed out.")]
DryRun = Annotated[bool, Option("--dry-run", help="Show what would run and what is stored.")]


def run(
    config: Annotated[
        Text, _option("FILE.toml", "A file of these options; flags override it.")
    ] = None,
    suite: Annotated[
        Text, _option("NAME|FILE.toml", "A suite; by default, quick.", "--suite")
    ] = None,
    datasets: Annotated[
        Texts, _option("GLOB", "Narrow the suite, or pick from the catalogue.", "--dataset")
    ] = None,
    exclude: Annotated[Texts, _option("GLOB", "Leave data sets out.")] = None,
    data: Annotated[
        Texts, _option("FILE", "Your own table: CSV, Parquet, xlsx, ARFF, LIBSVM, .dat or .mat.")
    ] = None,
    target: Annotated[Text, _option("COLUMN", "Its label.")] = None,
    positive: Annotated[
        Texts, _option("A,B|'>0'", "The positive labels; by default, the rarer of two.")
    ] = None,
    drop: Annotated[Texts, _option("COLUMN", "Leave a column out.")] = None,
    keep: Annotated[Texts, _option("COLUMN", "Use a column that looks like an ID.")] = None,
    categorical: Annotated[Texts, _option("COLUMN", "Read a column as categories.")] = None,
    no_header: Annotated[
        bool, Option("--no-header", help="The first row is data; columns are 1, 2, 3, ...")
    ] = False,
    allow_synthetic: Annotated[
        bool, Option("--allow-synthetic", help="Run a table that SMOTE seems to have filled.")
    ] = False,
    split: Annotated[
        Text, _option("auto|shuffled", "auto keeps rows together that prove to be related.")
    ] = None,
    group: Annotated[Text, _option("COLUMN", "Rows that share its value share a fold.")] = None,
    time: Annotated[Text, _option("COLUMN", "Train on earlier rows, test on later.")] = None,
    gap: Annotated[Text, _option("D", "Time left out before each test, such as 7d.")] = None,
    window: Annotated[Text, _option("D", "How far back each fold trains.")] = None,
    horizon: Annotated[Text, _option("D", "How long each fold's test lasts.")] = None,
    test: Annotated[Text, _option("FILE", "Score the winner once on this held-out file.")] = None,
    baseline: Annotated[Text, _option("SPEC", "The pipeline to beat.")] = None,
    baseline_column: Annotated[
        Text, _option("COLUMN", "The scores of the model in use, to beat.")
    ] = None,
    amount: Annotated[Text, _option("COLUMN", "The cost of missing each positive.")] = None,
    cost: Annotated[Text, _option("FN:FP", "The cost of a miss and of a false alarm.")] = None,
    pipelines: Annotated[
        Texts, _option("SPEC", "An exact pipeline, such as smote+xgboost.", "--pipeline")
    ] = None,
    features: Annotated[Texts, _option("N,..", "Feature steps to cross.")] = None,
    samplers: Annotated[Texts, _option("N,..", "Samplers to cross.", "--sampler")] = None,
    classifiers: Annotated[
        Texts, _option("N,..", "Classifiers and ensembles to cross.", "--classifier")
    ] = None,
    sweeps: Annotated[
        Texts, _option("STEP.PARAMETER=V1,V2", "Run each of a parameter's values.", "--sweep")
    ] = None,
    grid: Annotated[Text, _option("default|full", "The suite's grid of pipelines.")] = None,
    folds: Annotated[
        Text, _option("N|official", "How many folds, by default 5, or the published ones.")
    ] = None,
    repeats: Annotated[
        int | None, _option("N", "By default 1, or 3 on one table of under 20,000 rows.")
    ] = None,
    seed: Annotated[
        int | None, _option("N", "Seeds the folds and every method; by default, 0.")
    ] = None,
    scale: Annotated[Text, _option("standard|minmax|none", "Scales the numbers.")] = None,
    copies: Annotated[
        Text, _option("auto|together|free", "Whether identical rows share a fold.")
    ] = None,
    metric: Annotated[
        Text, _option("NAME", f"The metric to rank by; by default, {DEFAULT_METRIC}.")
    ] = None,
    plugins: Plugins = None,
    jobs: Jobs = None,
    timeout: Timeout = None,
    scheduler: Scheduler = None,
    retry_failed: RetryFailed = False,
    dry_run: DryRun = False,
    with_published: WithPublished = False,
    out: Annotated[
        Path | None, _option("DIR", f"Where results are stored; by default, {DEFAULT_OUT}.")
    ] = None,
) -> None:
    """Run a benchmark, or resume it, and build its site."""
    # A switch that is off was not typed, and so leaves the config's value alone.
    options = {name: value for name, value in locals().items() if value is not False}
    for own in ("config", "dry_run", "no_header"):
        options.pop(own, None)

    from imbbench.api.workflow import preview_request, run_request
    from imbbench.runner.planning.config import configured
    from imbbench.runner.progress import Reporter

    request = Request.of(**configured(config, options | {"header": False if no_header else None}))
    if dry_run:
        print(preview_request(request, Reporter()))
        return
    with resumable():
        finished = run_request(request, Reporter(), announce=_print_verdict)
    _close(finished, request)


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


def _print_verdict(finished: Finished) -> None:
    from imbbench.analysis.verdict import summary

    table, request = finished.own.table, finished.plan.request
    failed = table[table["status"] != "ok"]
    if table[request.metric].notna().any():
        newcomers = finished.own.pipelines if request.with_published else ()
        print(summary(finished.results, also=newcomers), end="\n\n")
    if len(failed):
        timeouts = int((failed["status"] == "timeout").sum())
        print(
            f"{len(failed):,} of {len(table):,} fits failed ({timeouts:,} by timeout), such as "
            f"{failed['pipeline'].iloc[0]} on {failed['dataset'].iloc[0]}: "
            f"{failed['note'].iloc[0]}\n"
            f"To read why: imbbench failures {shlex.quote(str(request.out))}"
        )
    sys.stdout.flush()


def _close(finished: Finished, request: Request) -> None:
    from imbbench.store.reader import history
    from imbbench.store.records import current_cells

    own, metric = finished.own, finished.plan.request.metric
    fitted = own.table[[not own.pipelines[spec].stored for spec in own.table["pipeline"]]]
    if not (fitted["status"] == "ok").any():
        raise typer.Exit(NOTHING_SUCCEEDED)
    if own.table[metric].isna().all():
        raise InputError(f"the results are stored, but none has a value of {metric}")
    cells = current_cells(history(request.out))
    if sum(map(len, cells.values())) > len(own.datasets) * len(own.pipelines):
        folder = shlex.quote(str(request.out))
        print(f"To add the folder's earlier results to the site: imbbench leaderboard {folder}")
    if finished.config:
        config = shlex.quote(str(finished.config))
        print(f"To repeat: imbbench run --config {config}", file=sys.stderr)
    print(f"Site: {finished.index}")
