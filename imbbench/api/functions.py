"""The Python API: what the command line does, as functions."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from imbbench.errors import InputError, unknown
from imbbench.plugins.loading import load_registry

if TYPE_CHECKING:
    import pandas as pd
    from imblearn.pipeline import Pipeline

    from imbbench.analysis.claims import Findings
    from imbbench.analysis.comparison import Comparison
    from imbbench.data.dataset import Copies
    from imbbench.store.results import Results

DEFAULT_SITE = Path("imbbench-site")


def run(
    source: str | Path | pd.DataFrame | None = None,
    /,
    *,
    site: bool = True,
    quiet: bool = False,
    **options: Any,
) -> Results:
    """Run a benchmark, or resume it, and return its results.

    Args:
        source: A suite's name or TOML file, a data file, or a DataFrame.
        site: Whether to build the site in `out`/site.
        quiet: Whether to keep messages and progress off standard error.
        options: The flags of `imbbench run`: `suite`, `datasets`, `exclude`, `data`, `target`,
            `positive`, `drop`, `keep`, `keep_oversampled`,
            `categorical`, `group`, `time`, `amount`, `header`,
            `cost`, `pipelines`, `features`, `samplers`, `classifiers`, `grid`, `folds`,
            `repeats`, `seed`, `scale`, `copies`, `metric`, `plugins`, `jobs`, `timeout`,
            `scheduler` (an address or a Dask `Client`), `retry_failed`, `with_published`
            and `out`.
    """
    from imbbench.api.workflow import run_request
    from imbbench.runner.planning.request import Request
    from imbbench.runner.progress import Reporter

    if source is not None:
        is_suite = isinstance(source, str | Path) and Path(source).suffix.lower() in ("", ".toml")
        name = "suite" if is_suite else "data"
        if options.setdefault(name, source) is not source:
            raise InputError(f"{name} is given twice")
    return run_request(Request.of(**options), Reporter(quiet), site).results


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
    plugins: Sequence[object] = (),
) -> Pipeline:
    """An unfitted imbalanced-learn pipeline, preprocessing included.

    On a run's fold, with that fold's seed, it gives the run's scores.

    Args:
        copies: Whether identical rows share an inner fold.
        amount: The column that `min_risk` reads.
    """
    from imbbench.data.preprocess import SCALES
    from imbbench.spec.build import Context, build_pipeline, check_buildable
    from imbbench.spec.parse import parse

    if scale not in SCALES:
        raise unknown("scale", scale, SCALES)
    parsed, context = parse(spec, load_registry(plugins)), Context(int(seed), scale, copies, amount)
    check_buildable(parsed, context, set())
    return build_pipeline(parsed, context)


def compare(
    source: Results | pd.DataFrame | Path | str,
    *,
    run: int | None = None,
    with_published: bool = False,
    **options: Any,
) -> Comparison:
    """Rank methods and test their differences.

    Args:
        source: Results or their folder; or a table or CSV file with a data set a row and a
            method a column.
        run: Compare only this run of the folder.
        options: The flags of `imbbench compare`, such as `metric`, `unit`, `by` and `baseline`.
    """
    from imbbench.analysis.compare import compare as compare_scores
    from imbbench.spec.spelling import respell
    from imbbench.store.reader import load
    from imbbench.store.results import Results
    from imbbench.store.schema import is_bundle

    if isinstance(source, str | Path) and (
        Path(source).is_dir() or is_bundle(source) or not Path(source).suffix
    ):
        source = load(source, run)
    if not isinstance(source, Results) and (with_published or run is not None):
        raise InputError("--run and --with-published need a folder of results, not a plain table")
    if isinstance(source, Results):
        source = _among_published(source) if with_published else source
        steps = [(p.spec, p.features, p.sampler, p.classifier) for p in source.pipelines.values()]
        known = {name for names in steps for name in names}
        if options.get("baseline"):
            options["baseline"] = respell(options["baseline"], known)
        options["only"] = [respell(name, known) for name in options.get("only", ())]
    return compare_scores(source, **options)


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
    from imbbench.site.build import build_site
    from imbbench.store.merge import merge
    from imbbench.store.reader import load
    from imbbench.store.results import Results

    findings = []
    if sources:
        results = merge([s if isinstance(s, Results) else load(s, run) for s in sources])
        results = _among_published(results) if with_published else results
    else:
        registry = load_registry()
        results, findings = published(registry), all_published_findings(registry)
    if site is None:
        folder = sources[0] if len(sources) == 1 else None
        is_folder = isinstance(folder, str | Path) and Path(folder).is_dir()
        site = Path(str(folder), "site") if is_folder else DEFAULT_SITE
    return build_site(results, Path(site), metric, findings)


def _among_published(results: Results) -> Results:
    from imbbench.api.published import join
    from imbbench.runner.progress import Reporter

    return join(results, load_registry(), Reporter().say)
