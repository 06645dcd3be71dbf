"""Turns results into the site."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from imbbench.analysis import findings
from imbbench.analysis.claims import Findings, tally
from imbbench.analysis.scores import chosen_metric, read_scores
from imbbench.analysis.standings import DEFAULT_ROPE
from imbbench.analysis.verdict import ranking_grid
from imbbench.analysis.words import counted, p_text, score_text, share_text
from imbbench.errors import InputError
from imbbench.site import links, payloads
from imbbench.site.curves import polyline
from imbbench.site.dataset_pages import describe_dataset
from imbbench.site.files import write_site
from imbbench.site.method_pages import describe_methods
from imbbench.site.views import EVERYTHING, all_views
from imbbench.store.results import Results


def build_site(
    results: Results, folder: Path, metric: str | None = None, studies: Sequence[Findings] = ()
) -> Path:
    """Write the site into `folder`, and return the path of its first page.

    It opens on `metric`, by default the last run's. Files of an earlier build are replaced or
    removed; no other file is touched.
    """
    folder = Path(folder)
    write_site(folder, dict(_site_files(results, chosen_metric(results, metric), studies)))
    return folder / "index.html"


def build_study_site(study: Findings, folder: Path) -> Path:
    """Write a site of one page, the study's, and return its path."""
    page = _templates().get_template("study.html").render(root="", page=study, results=None)
    write_site(folder, {**dict(_assets()), "index.html": page})
    return folder / "index.html"


def _assets() -> Iterator[tuple[str, str]]:
    for asset in (files("imbbench.site") / "static").iterdir():
        yield f"static/{asset.name}", asset.read_text(encoding="utf-8")


def _site_files(
    results: Results, metric: str, studies: Sequence[Findings]
) -> Iterator[tuple[str, str]]:
    tables = read_scores(results)
    tables = {metric: tables[metric]} | tables
    if np.isnan(tables[metric].means).all():
        raise InputError(f"no pipeline has a complete {metric} result on any data set")
    views = list(all_views(results, tables))

    yield from _assets()
    yield "data/catalogue.js", payloads.script("catalogue", payloads.catalogue(results, views))
    for view in views:
        key = f"board.{view.key}"
        yield f"data/{key}.js", payloads.script(key, payloads.board(results, tables, view.table))
        if view.band == EVERYTHING:
            key = f"pairs.{view.key}"
            yield f"data/{key}.js", payloads.script(key, payloads.pairs(view.table))

    datasets = [describe_dataset(results, tables, name) for name in tables[metric].datasets]
    suite_rankings = {view.suite: view.table for view in reversed(views) if view.band == EVERYTHING}
    rankings = [view.table for view in views if suite_rankings[view.suite] is view.table]
    rankings += [page.table for page in datasets if page.table]
    methods = list(describe_methods(results, tables, rankings))
    first = views[0].table
    templates = _templates()
    templates.filters["linked"] = cache(partial(_linked_spec, results))
    templates.globals.update(
        results=results, datasets=datasets, methods=methods, first=first, studies=studies
    )

    pages = ["index", "resampling", "time", "versus", "methods", "protocol"]
    if len(datasets) > 1:
        pages += ["difference", "datasets"]
    if studies:
        pages.append("studies")
    ranking = ranking_grid(first, tables)
    for name in pages:
        yield (
            f"{name}.html",
            templates.get_template(f"{name}.html").render(root="", ranking=ranking),
        )
    for template, address, described in (
        ("dataset.html", links.dataset_page, datasets),
        ("method.html", links.method_page, methods),
    ):
        render = templates.get_template(template).render
        for page in described:
            yield address(page.info.name), render(root="../", page=page)
    for study in studies:
        render = templates.get_template("study.html").render
        yield links.study_page(study.study.name), render(root="../", page=study)


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("imbbench.site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        breakable=_breakable,
        counted=counted,
        dataset_page=links.dataset_page,
        finding=findings.finding,
        method_page=links.method_page,
        p=p_text,
        polyline=polyline,
        score=score_text,
        share=share_text,
        study_page=links.study_page,
        tally=tally,
        testable=findings.testable,
    )
    templates.globals.update(rope=DEFAULT_ROPE, str=str)
    return templates


def _linked_spec(results: Results, spec: str, root: str) -> Markup:
    link = Markup('<a href="{}{}">{}</a>')
    pieces = links.spec_parts(results, spec)
    return Markup().join(
        link.format(root, to, _breakable(text)) if to else _breakable(text) for text, to in pieces
    )


def _breakable(text: str) -> Markup:
    """Text that may wrap after an underscore, a plus or a bracket."""
    return Markup("<wbr>").join(re.split(r"(?<=[_+(])", text))
