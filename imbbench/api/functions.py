"""`imbbench.run`, `study`, `pipeline` and `leaderboard`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from imbbench.errors import InputError, unknown
from imbbench.plugins.loading import load_registry

if TYPE_CHECKING:
    import pandas as pd
    from imblearn.pipeline import Pipeline

    import imbbench
    from imbbench.analysis.claims import Findings
    from imbbench.data.dataset import Copies
    from imbbench.store.results import Results

type Table = str | Path | pd.DataFrame
type Texts = str | Sequence[str] | None

DEFAULT_SITE = Path("imbbench-site")


def run(
    source: Table | None = None,
    /,
    *,
    config: str | Path | None = None,
    suite: str | Path | None = None,
    datasets: Texts = None,
    exclude: Texts = None,
    data: Table | Sequence[Table] | None = None,
    X: Any = None,
    y: Any = None,
    target: str | None = None,
    positive: object = None,
    drop: Texts = None,
    keep: Texts = None,
    categorical: Texts = None,
    group: str | None = None,
    time: str | None = None,
    amount: str | None = None,
    header: bool | None = None,
    allow_synthetic: bool | None = None,
    pipelines: Texts | Mapping[str, Any] = None,
    features: Texts = None,
    samplers: Texts = None,
    classifiers: Texts = None,
    sweeps: Texts = None,
    grid: Literal["default", "full"] | None = None,
    baseline: object = None,
    baseline_column: str | None = None,
    test: Table | tuple[Any, Any] | None = None,
    split: Literal["auto", "shuffled"] | None = None,
    gap: str | float | None = None,
    window: str | float | None = None,
    horizon: str | float | None = None,
    folds: int | Literal["official"] | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    scale: Literal["standard", "minmax", "none"] | None = None,
    copies: Literal["auto", "together", "free"] | None = None,
    metric: str | Callable[..., float] | None = None,
    cost: str | None = None,
    plugins: object = None,
    jobs: int | None = None,
    timeout: float | None = None,
    scheduler: object = None,
    retry_failed: bool | None = None,
    with_published: bool | None = None,
    out: str | Path | None = None,
    site: bool = True,
    quiet: bool = False,
) -> imbbench.Results:
    """Run a benchmark, or resume it, and return its results.

    The keywords are the flags of `imbbench run`, in the plural where a flag repeats. None leaves
    one to `config`, or else to its default. These go beyond the flags:

    Args:
        source: A suite's name or TOML file, a data file, or a DataFrame.
        X, y: The features and labels, in place of `data`. Without `out`, no file is left behind.
        pipelines: Specs, or `{name: estimator}`. `baseline` takes an estimator too.
        test: A file or DataFrame like `data`, or a pair `(X, y)`.
        metric: A name, or `function(labels, scores, predictions)`. A function of two arguments
            gets the predictions if its second is named like `y_pred`, and else the scores.
        plugins: Files, or modules or other objects that have the hook.
        scheduler: A Dask scheduler's address, or a `Client`.
        site: Whether to build the site in `out`/site.
        quiet: Whether to keep messages and progress off standard error.
    """
    options = {name: value for name, value in locals().items() if value is not None}
    for own in ("source", "config", "site", "quiet"):
        options.pop(own, None)

    from imbbench.api.live import with_live_objects
    from imbbench.api.workflow import run_in_memory, run_request
    from imbbench.runner.planning.config import configured
    from imbbench.runner.planning.request import Request
    from imbbench.runner.progress import Reporter

    if source is not None:
        named = isinstance(source, str | Path) and Path(source).suffix.lower() in ("", ".toml")
        name = "suite" if named else "data"
        if options.setdefault(name, source) is not source:
            raise InputError(f"{name} is given twice")
    options = with_live_objects(configured(config, options))
    request, reporter = Request.of(**options), Reporter(quiet)
    if X is not None and "out" not in options:
        results = run_in_memory(request, reporter)
    else:
        results = run_request(request, reporter, site).results
    from imbbench.api.results import Results

    return Results.of(results, request)


def study(
    name: str | Path,
    /,
    *,
    published: bool = False,
    quiet: bool = False,
    **options: Any,
) -> Findings:
    """Run a study, or resume it, and return the verdict on each claim.

    Args:
        name: A registered study, or a TOML file.
        published: Judge the published results, and fit nothing.
        options: The flags of `imbbench study`: `only`, `out`, `submit`, `plugins`, `jobs`,
            `timeout`, `scheduler` and `retry_failed`.
    """
    from imbbench.api import studies
    from imbbench.runner.progress import Reporter

    request = studies.StudyRequest.of(name, **options)
    if published:
        return studies.published_findings(request)
    return studies.run_study(request, Reporter(quiet))


def pipeline(
    spec: str,
    *,
    seed: int = 0,
    scale: str = "standard",
    copies: Copies = "auto",
    amount: str | None = None,
    cost: str | None = None,
    plugins: Sequence[object] = (),
) -> Pipeline:
    """An unfitted imbalanced-learn pipeline, preprocessing included.

    On a run's fold, with that fold's seed, it gives the run's scores.

    Args:
        copies: Whether identical rows share an inner fold.
        amount, cost: What prices a mistake, for methods such as `min_risk`.
    """
    from imbbench.data.preprocess import SCALES
    from imbbench.metrics.costs import Costs
    from imbbench.spec.build import Context, build_pipeline, check_buildable
    from imbbench.spec.parse import parse

    if scale not in SCALES:
        raise unknown("scale", scale, SCALES)
    parsed = parse(spec, load_registry(plugins))
    context = Context(int(seed), scale, copies, amount, Costs.parse(cost) if cost else None)
    check_buildable(parsed, context, set())
    return build_pipeline(parsed, context)


def leaderboard(
    *sources: Results | Path | str,
    site: Path | str | None = None,
    metric: str | None = None,
    run: int | None = None,
    with_published: bool = False,
) -> Path:
    """Build one site from results or their folders, and return the path of its first page.

    Without any, it shows the published results and studies.

    Args:
        site: Where to put it; by default in the one folder's `site`, else in `imbbench-site`.
        run: Show only this run of each folder.
    """
    from imbbench.api.published import published
    from imbbench.api.studies import all_published_findings
    from imbbench.metrics.metric import find_metric
    from imbbench.site.build import build_site
    from imbbench.store.merge import merge
    from imbbench.store.reader import load
    from imbbench.store.rescoring import with_metric
    from imbbench.store.results import Results

    findings = []
    if sources:
        results = merge([s if isinstance(s, Results) else load(s, run) for s in sources])
        results = among_published(results) if with_published else results
    else:
        registry = load_registry()
        results, findings = published(registry), all_published_findings(registry)
    if metric and metric not in results.metrics:
        asked = find_metric(metric, load_registry())
        results, metric = with_metric(results, asked), asked.name
    if site is None:
        folder = sources[0] if len(sources) == 1 else None
        is_folder = isinstance(folder, str | Path) and Path(folder).is_dir()
        site = Path(str(folder), "site") if is_folder else DEFAULT_SITE
    # What `imbbench compare` takes to read the same results, where one command can.
    source = [] if sources else ["--with-published"]
    if len(sources) == 1 and isinstance(sources[0], str | Path):
        source = [str(sources[0]), *["--run", str(run)] * bool(run)]
        source += ["--with-published"] * with_published
    return build_site(results, Path(site), metric, findings, source=source)


def among_published(results: Results) -> Results:
    from imbbench.api.published import join
    from imbbench.runner.progress import Reporter

    return join(results, load_registry(), Reporter().say)
