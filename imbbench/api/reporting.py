"""`imbbench.report`."""

from dataclasses import replace
from pathlib import Path

from imbbench.api import refit
from imbbench.api.results import Results, load
from imbbench.errors import InputError
from imbbench.runner.planning.prepare import split_of
from imbbench.runner.planning.request import listed
from imbbench.runner.progress import Reporter
from imbbench.site.panels import panels
from imbbench.site.report import write_report


def report(
    source: Results | Path | str,
    path: Path | str,
    *,
    pipeline: str | None = None,
    dataset: str | None = None,
    operate_at: str | None = None,
    run: int | None = None,
    plugins: object = (),
    quiet: bool = False,
) -> Path:
    """Write one self-contained HTML page on a pipeline, by default the winner; return its path.

    For the columns that matter, the last fold is fitted again and its test rows are shuffled.
    The keywords are those of `Results.fit` and `imbbench.load`.
    """
    results, reporter = (
        source if isinstance(source, Results) else load(source, run),
        Reporter(quiet),
    )
    job = refit.find(results, results.request_for, pipeline, dataset, listed(plugins), reporter)
    data, repeats = job.dataset, results.runs[-1].protocol["repeats"]
    fold = split_of(data, job.request, repeats, job.official).folds[-1]
    model = refit.model_of(job, operate_at, fold.seed, fold.train)
    groups = None if data.groups is None else data.groups[fold.test]
    try:
        tested = replace(data, X=data.X.iloc[fold.test], y=data.y[fold.test], groups=groups)
        columns = model.explain_rows(tested)
    except InputError as error:
        reporter.say(f"The report names no columns: {error}")
        columns = None
    shown = panels(job.results, data.name, job.spec.text, (model.threshold, model.card.rule))
    assert shown
    return write_report(Path(path), results, data.name, shown, columns)
