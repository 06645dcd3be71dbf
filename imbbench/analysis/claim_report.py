"""A study's verdicts as text, Markdown, LaTeX or JSON."""

import json
from collections.abc import Sequence

from imbbench.analysis import formats
from imbbench.analysis.claims import Findings, Ruling, tally_text
from imbbench.analysis.words import counted, p_text

_RENDERERS = {"table": formats.text, "markdown": formats.markdown, "latex": formats.latex}


def render(findings: Findings, format: str) -> str:
    if format == "json":
        return json.dumps(findings.table.to_dict("records"), indent=1)
    study, rulings = findings.study, findings.rulings
    blocks: list[formats.Block] = [
        f"{study.title}: {counted(len(rulings), 'test')}; {tally_text(rulings)}.",
        *(_grid(says, group) for says, group in findings.by_statement.items()),
        *study.differences,
    ]
    return _RENDERERS[format](blocks)


def _grid(says: str, rulings: Sequence[Ruling]) -> formats.Grid:
    columns = {
        "verdict": [r.verdict for r in rulings],
        "effect": [r.text(r.effect) for r in rulings],
        "95% interval": [r.interval_text for r in rulings],
        "p (Holm)": [p_text(r.p_holm) for r in rulings],
        "data": [r.data for r in rulings],
        "metric": [r.claim.metric for r in rulings],
        "claim": [f"{r.claim.better} beats {r.claim.than}" for r in rulings],
    }
    failing = sum(r.failed > 0 for r in rulings)
    footer = f"In {failing} of these, failed fits count as the worst result." if failing else ""
    return formats.Grid(says, columns, ("verdict", "data", "metric", "claim"), footer)
