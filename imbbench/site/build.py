"""Turns results into the site."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files
from itertools import chain
from pathlib import Path

import numpy as np
from jinja2 import Environment
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from imbbench.analysis import baseline
from imbbench.analysis.claims import Findings
from imbbench.analysis.scores import Scores, chosen_metric, read_scores
from imbbench.analysis.tuning import tunings
from imbbench.analysis.verdict import ranking_grid
from imbbench.errors import InputError
from imbbench.site import front_page, links, payloads
from imbbench.site.commands import compare_command
from imbbench.site.dataset_pages import describe_dataset
from imbbench.site.files import write_site
from imbbench.site.method_pages import describe_methods
from imbbench.site.notes import causes, failures_by_pipeline, read_notes
from imbbench.site.packing import data_file
from imbbench.site.parameters import has_parameters
from imbbench.site.templating import environment
from imbbench.site.views import EVERYTHING, View, all_views
from imbbench.store.results import Results

type Files = Iterator[tuple[str, str]]

_MOST_THREADS = 4


def build_site(
    results: Results,
    folder: Path,
    metric: str | None = None,
    studies: Sequence[Findings] = (),
    *,
    source: Sequence[str] = (),
    own: Collection[str] = (),
) -> Path:
    """Write the site into `folder`, and return the path of its first page.

    Files of an earlier build are replaced or removed; no other file is touched. Where every fit
    failed, the site is one page that says why.

    Args:
        metric: The one that it opens on; by default the last run's.
        source: The words after `imbbench compare` that load these results, for the commands
            that the pages show. By default, their folder.
        own: The pipelines that the reader ran, among published ones. The table opens with them.
    """
    folder, metric = Path(folder), chosen_metric(results, metric)
    source = source or ([str(results.folder)] if results.folder else [])
    if results.folder is None:
        # With a schema, snippets would call on a `results` variable that a page's reader lacks.
        plain = {name: replace(info, schema="") for name, info in results.datasets.items()}
        results = replace(results, datasets=plain)
    if len(results.table) and (results.table["status"] != "ok").all():
        pages = _all_failed(results)
    else:
        pages = _site_files(results, metric, studies, source, own)
    write_site(folder, dict((*_assets(), *pages)))
    return folder / "index.html"


def build_study_site(study: Findings, folder: Path) -> Path:
    """Write a site of one page, the study's, and return its path."""
    page = environment(None).get_template("study.html").render(root="", page=study)
    write_site(folder, {**dict(_assets()), "index.html": page})
    return folder / "index.html"


def _assets() -> Files:
    for asset in (files("imbbench.site") / "static").iterdir():
        yield f"static/{asset.name}", asset.read_text(encoding="utf-8")


def _all_failed(results: Results) -> Files:
    template = environment(None).get_template("all_failed.html")
    yield "index.html", template.render(root="", run=results, causes=causes(read_notes(results)))


def _site_files(
    results: Results,
    metric: str,
    studies: Sequence[Findings],
    source: Sequence[str],
    own: Collection[str],
) -> Files:
    tables = read_scores(results)
    tables = {metric: tables[metric]} | tables
    if np.isnan(tables[metric].means).all():
        raise InputError(f"no pipeline has a complete {metric} result on any data set")
    views = list(all_views(results, tables))
    yield data_file("catalogue", payloads.catalogue(results, views, source))
    yield from _view_files(results, tables, views, own)

    notes = read_notes(results)
    datasets = [describe_dataset(results, tables, name) for name in tables[metric].datasets]
    of_suites = {view.suite: view.table for view in reversed(views) if view.band == EVERYTHING}
    rankings = [view.table for view in views if of_suites[view.suite] is view.table]
    rankings += [page.table for page in datasets if page.table]
    methods = list(describe_methods(results, tables, rankings, notes))
    failures = failures_by_pipeline(notes)
    pages = _navigation(results, tables[metric].datasets, bool(studies))
    templates = environment(results)
    templates.globals.update(
        pages=pages,
        datasets=datasets,
        methods=methods,
        first=views[0].table,
        studies=studies,
        failures=failures,
    )

    yield "index.html", _first_page(templates, results, tables, views, source)
    plain = pages.keys() - {"index.html", links.dataset_page(datasets[0].info.name)}
    for address in plain | ({"failures.html"} if failures else set()):
        yield address, templates.get_template(address).render(root="")
    for template, address_of, described in (
        ("dataset.html", links.dataset_page, {page.info.name: page for page in datasets}),
        ("method.html", links.method_page, {page.info.name: page for page in methods}),
        ("study.html", links.study_page, {page.study.name: page for page in studies}),
    ):
        for name, page in described.items():
            yield address_of(name), templates.get_template(template).render(root="../", page=page)


def _view_files(
    results: Results, tables: Mapping[str, Scores], views: Sequence[View], own: Collection[str]
) -> Files:
    def files_of(view: View) -> list[tuple[str, str]]:
        made = [data_file(f"board.{view.key}", payloads.board(results, tables, view, own))]
        if view.paired:
            made.append(data_file(f"pairs.{view.key}", payloads.pairs(view)))
        return made

    # The tests are mostly NumPy's sorts and products, which release the interpreter's lock.
    with threadpool_limits(1), ThreadPoolExecutor(min(cpu_count(), _MOST_THREADS)) as pool:
        return chain.from_iterable(list(pool.map(files_of, views)))


def _navigation(results: Results, datasets: Sequence[str], studies: bool) -> dict[str, str]:
    """The title of each page in the menu, by its address."""
    several = len(datasets) > 1
    pages = (
        ("index.html", "Leaderboard", True),
        ("parameters.html", "Score by parameter", has_parameters(results)),
        ("resampling.html", "Does resampling help?", True),
        ("time.html", "Score and time", True),
        ("difference.html", "Critical difference", several),
        ("versus.html", "Head to head", True),
        (links.dataset_page(datasets[0]), "Data and curves", not several),
        ("datasets.html", "Data sets", several),
        ("methods.html", "Methods", True),
        ("studies.html", "Studies", studies),
        ("protocol.html", "Protocol", True),
    )
    return {address: title for address, title, wanted in pages if wanted}


def _first_page(
    templates: Environment,
    results: Results,
    tables: Mapping[str, Scores],
    views: Sequence[View],
    source: Sequence[str],
) -> str:
    opening, metric = views[0], views[0].table.scores.metric
    several = len(opening.table.scores.datasets) > 1
    return templates.get_template("index.html").render(
        root="",
        cards=front_page.cards(results, tables, views, opening) if several else [],
        situations=front_page.situations(results, tables, views),
        tunings=tunings(results, tables[metric].on(opening.table.scores.datasets)),
        command=compare_command(results, source, opening),
        held_out=baseline.held_out_grid(results),
        ranking=ranking_grid(opening.table, tables),
    )
