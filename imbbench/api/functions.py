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
        results = among_published(results) if with_published else results
    else:
        registry = load_registry()
        results, findings = published(registry), all_published_findings(registry)
    if site is None:
        folder = sources[0] if len(sources) == 1 else None
        is_folder = isinstance(folder, str | Path) and Path(folder).is_dir()
        site = Path(str(folder), "site") if is_folder else DEFAULT_SITE
    return build_site(results, Path(site), metric, findings)


def among_published(results: Results) -> Results:
    from imbbench.api.published import join
    from imbbench.runner.progress import Reporter

    return join(results, load_registry(), Reporter().say)
