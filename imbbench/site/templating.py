"""The templates, with the filters that format numbers and link names."""

import re
import shlex
from collections.abc import Sequence
from functools import cache, partial
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from imbbench.analysis import answers, findings
from imbbench.analysis.claims import Findings, tally
from imbbench.analysis.formats import Grid
from imbbench.analysis.words import counted, p_text, score_text, seconds_text, share_text
from imbbench.site import links
from imbbench.site.curves import polyline
from imbbench.site.files import slug
from imbbench.site.notes import causes, read_notes
from imbbench.store.results import Results

_LINK = Markup('<a href="{}{}">{}</a>')
# A reference may end a sentence or a bracket, which is no part of its address.
_ADDRESS = re.compile(r"((?:https?://|doi:)(?:[^\s()]|\([^\s()]*\))*[\w/])")


def environment(results: Results | None) -> Environment:
    """Templates in which `results` is known; without any, they make pages that stand alone."""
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
        causes=causes,
        cited=_cited,
        counted=counted,
        dataset_page=links.dataset_page,
        failure_page=links.failure_page,
        figure_cells=_figure_cells,
        finding=findings.finding,
        linked=cache(partial(_linked_spec, results)),
        method_page=links.method_page,
        metric_words=answers.metric_words,
        notes=read_notes,
        p=p_text,
        polyline=polyline,
        quoted=shlex.quote,
        references=_references,
        score=score_text,
        seconds=seconds_text,
        share=share_text,
        slug=slug,
        sources=answers.sources,
        study_page=links.study_page,
        tally=tally,
        testable=findings.testable,
    )
    templates.globals.update(results=results, pages=(), str=str)
    return templates


def _linked_spec(results: Results | None, spec: str, root: str) -> Markup:
    pieces = links.spec_parts(results, spec) if results else [(spec, None)]
    return Markup().join(
        _LINK.format(root, to, _breakable(text)) if to else _breakable(text) for text, to in pieces
    )


def _figure_cells(grid: Grid, headers: Sequence[str]) -> list[Markup]:
    """Each row's cells under these headers. A template's loop takes several times as long."""
    rows = zip(*([escape(str(cell)) for cell in grid.columns[h]] for h in headers), strict=True)
    return [Markup(f"<td>{'</td><td>'.join(row)}</td>") for row in rows]


def _cited(reference: str) -> Markup:
    """A reference whose DOIs and web addresses are links."""
    return Markup().join(
        _LINK.format("", re.sub("^doi:", "https://doi.org/", piece), piece) if at % 2 else piece
        for at, piece in enumerate(_ADDRESS.split(reference))
    )


def _references(study: Findings) -> list[str]:
    """The citations of the methods and the data in a study."""
    parts = study.results.values()
    cited = [info.citation for part in parts for info in part.methods.values() if info.factory]
    cited += [info.citation for part in parts for info in part.datasets.values()]
    return sorted(set(cited) - {""})


@cache
def _breakable(text: str) -> Markup:
    """Text that may wrap after an underscore, a plus or a bracket."""
    return Markup("<wbr>").join(re.split(r"(?<=[_+(])", text))
