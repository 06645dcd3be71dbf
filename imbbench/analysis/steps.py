"""Scores of one step, such as the sampler, paired across the other steps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from imbbench.analysis.scores import Scores
from imbbench.analysis.words import listed
from imbbench.errors import InputError, unknown
from imbbench.stats.blocks import complete_block
from imbbench.store.results import PipelineInfo

STEPS = {"features": "feature step", "sampler": "sampler", "classifier": "classifier"}


def by_step(
    scores: Scores,
    pipelines: Mapping[str, PipelineInfo],
    step: str,
    keep: str | None = None,
    only: Sequence[str] = (),
) -> Scores:
    """A column for each choice of `step`: its mean over the contexts that all choices share.

    A context is a choice of the other two steps. The choice `keep` is never left out, and `only`
    names the others to consider.
    """
    if step not in STEPS:
        raise unknown("step", step, STEPS)
    noun = STEPS[step]
    cells: dict[tuple[str, str], int] = {}
    for column in np.flatnonzero(~np.isnan(scores.means).all(axis=0)):
        info = pipelines[scores.methods[column]]
        others = [getattr(info, other) for other in STEPS if other != step]
        context = "+".join(part for part in others if part != "none") or "none"
        cells.setdefault((context, getattr(info, step)), int(column))
    if not cells:
        raise InputError(f"no pipeline has a complete {scores.metric} result on any data set")
    contexts = sorted({context for context, _ in cells})
    choices = sorted({choice for _, choice in cells})
    for name in filter(None, [keep, *only]):
        if name not in choices:
            raise unknown(noun, name, choices)
    choices = [choice for choice in choices if not only or choice in (keep, *only)]
    grid = np.array([[cells.get((row, choice), -1) for choice in choices] for row in contexts])
    rows, columns = complete_block(grid >= 0, None if keep is None else choices.index(keep))
    if len(columns) < 2:
        raise InputError(f"no two pipelines differ in their {noun} alone")

    kept = [choices[column] for column in columns]
    notes = [f"Each {noun} is averaged over: {listed([contexts[row] for row in rows], 12)}."]
    if left_out := [choice for choice in choices if choice not in kept]:
        notes.append(f"Left out, as not run with all of those: {listed(left_out)}.")
    return replace(scores.averaged(kept, grid[np.ix_(rows, columns)].T), noun=noun).noting(*notes)
