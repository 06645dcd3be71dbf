"""Works out the context of the rows that come out of a sampler or a feature step."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from imbbench.data.context import FoldContext
from imbbench.data.preprocess import Preprocessor
from imbbench.errors import Adaptation


def after_sampling(context: FoldContext, sampler: Any, before: Any, after: Any) -> FoldContext:
    """The context of `after`, the rows that a fitted sampler made of `before`.

    A sampler says where its rows came from by `sample_indices_`, with -1 for a row that it made,
    or else by returning the rows that it was given first. Any others count as synthetic.
    """
    before, after = np.asarray(before), np.asarray(after)
    origins = np.asarray(getattr(sampler, "sample_indices_", ()))
    if not _holds(origins, before, after):
        origins = np.arange(len(after))
        origins[len(before) :] = -1
    if not _holds(origins, before, after):
        origins[:] = -1
        if context.groups is not None or context.time is not None:
            message = "inner folds ignore groups and time: a sampler has no sample_indices_"
            warnings.warn(message, Adaptation, stacklevel=2)
    # Interpolation leaves fractions where there were one-hot blocks.
    made = origins < 0
    blocks = (b for b in context.categories if np.isin(after[made, b.start : b.stop], (0, 1)).all())
    return replace(context.take(origins), categories=tuple(blocks))


def after_features(context: FoldContext, step: Any, before: Any, after: Any) -> FoldContext:
    """The context once a fitted feature step has turned `before` into `after`.

    A one-hot block stays one if it is unchanged, as far from the right or left edge as it was.
    """
    if isinstance(step, Preprocessor):
        return replace(context, categories=step.one_hot_blocks_)
    blocks = []
    for block in context.categories:
        values = np.asarray(before)[:, block.start : block.stop]
        for shift in (after.shape[1] - before.shape[1], 0):
            moved = range(block.start + shift, block.stop + shift)
            if np.array_equal(values, np.asarray(after)[:, moved.start : moved.stop]):
                blocks.append(moved)
                break
    return replace(context, categories=tuple(blocks))


def _holds(origins: np.ndarray, before: np.ndarray, after: np.ndarray) -> bool:
    """Whether each row of `after` that has an origin is that row of `before`."""
    if origins.shape != (len(after),) or origins.dtype.kind != "i" or origins.max() >= len(before):
        return False
    known = origins >= 0
    # A column at a time, so that a large table is not copied.
    pairs = zip(before.T, after.T, strict=True)
    return all(np.array_equal(old[origins[known]], new[known]) for old, new in pairs)
