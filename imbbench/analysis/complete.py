"""The part of a score table that has no missing cell, with notes on what is left out."""

import numpy as np

from imbbench.analysis.scores import Scores
from imbbench.analysis.words import counted, listed
from imbbench.errors import InputError
from imbbench.stats.blocks import complete_block


def complete(scores: Scores, keep: str | None) -> Scores:
    """The largest complete block of `scores` that holds the method `keep`."""
    present = ~np.isnan(scores.means)
    rows, columns = complete_block(present, None if keep is None else scores.column(keep))
    if not len(rows):
        subject = f"{keep} has no" if keep else f"no {scores.noun} has a"
        raise InputError(f"{subject} complete {scores.metric} result on any data set")
    if present.all():
        return scores
    notes = []
    # Whatever was never run here is no news; whatever was run and is not ranked is.
    tried = present if scores.failed is None else present | ~np.isnan(scores.failed)
    for noun, names, kept, seen in (
        (scores.noun, scores.methods, columns, tried.any(axis=0) | (scores.failed is None)),
        ("data set", scores.datasets, rows, np.ones(len(present), dtype=bool)),
    ):
        if left_out := [names[at] for at in np.setdiff1d(np.flatnonzero(seen), kept)]:
            notes.append(
                f"Left out for missing {scores.metric} values, {counted(len(left_out), noun)}: "
                f"{listed(left_out)}."
            )
    return scores.on(scores.datasets[row] for row in rows).of(columns).noting(*notes)
