"""Why fits failed or had to adapt, with the same cause counted once."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from imbbench.store.results import Results

_KEY = ["dataset", "pipeline", "status", "note"]


@dataclass(frozen=True)
class Note:
    """What was said of so many `fits`, with one data set and pipeline that it was said of."""

    dataset: str
    pipeline: str
    status: str
    text: str
    fits: int
    traceback: str


def read_notes(results: Results) -> list[Note]:
    """One for each data set, pipeline and text."""
    table = results.table
    failed = table["status"] != "ok"
    noted = table.loc[failed | (table["note"].fillna("") != ""), _KEY].fillna("")
    tracebacks = {}
    if failed.any():
        rows = results.failures().reindex(columns=[*_KEY, "traceback"]).fillna("")
        tracebacks = {tuple(key): text for *key, text in rows.to_numpy().tolist()}
    counts = noted.groupby(_KEY, sort=False, observed=True).size()
    return [
        Note(dataset, spec, status, text, fits, tracebacks.get((dataset, spec, status, text), ""))
        for (dataset, spec, status, text), fits in counts.to_dict().items()
    ]


def causes(notes: Collection[Note]) -> list[Note]:
    """Notes that differ only in their numbers as one; failures first, then the most common."""
    groups: dict[tuple[str, str], Note] = {}
    for note in notes:
        kind = (note.status, re.sub(r"\d[\d.,]*", "0", note.text))
        first = groups.get(kind)
        groups[kind] = replace(first, fits=first.fits + note.fits) if first else note
    return sorted(groups.values(), key=lambda note: (note.status == "ok", -note.fits))


def failures_by_pipeline(notes: Collection[Note]) -> dict[str, list[Note]]:
    failed: dict[str, list[Note]] = {}
    for note in notes:
        if note.status != "ok":
            failed.setdefault(note.pipeline, []).append(note)
    return {spec: causes(own) for spec, own in sorted(failed.items())}
