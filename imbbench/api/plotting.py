"""`imbbench.plot`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from imbbench.analysis.figures import check_file, make_figure
from imbbench.analysis.labels import labelled
from imbbench.analysis.sampler_figure import Rows, sampler_figure
from imbbench.data.context import FoldContext
from imbbench.data.dataset import Dataset
from imbbench.errors import InputError, first_line
from imbbench.plugins.loading import load_registry
from imbbench.plugins.registry import Registry
from imbbench.runner.planning.prepare import load
from imbbench.runner.planning.request import Request
from imbbench.runner.planning.selection import requested_suite, select
from imbbench.spec.build import Context, build_step
from imbbench.spec.parse import parse_step, split_list
from imbbench.toolkit import call_with_context

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SAMPLERS = 23


def plot(
    *samplers: str,
    dataset: str | None = None,
    data: str | Path | pd.DataFrame | None = None,
    target: str | None = None,
    positive: str | None = None,
    out: str | Path | None = None,
    labels: Mapping[str, str] | Sequence[str] = (),
    plugins: Sequence[object] = (),
    seed: int = 0,
    scale: str = "standard",
) -> Figure:
    """Draw a data set before and after each sampler, with added and removed rows marked.

    Args:
        samplers: Specs such as "smote(k_neighbors=3)", or chains such as "smote+enn".
        dataset: A name in the catalogue. Or give `data`, your own table, with its `target`.
        out: The .pdf, .svg or .png file to write, if any.
        labels: Titles to show, by spec; or as texts, "SPEC=TEXT".
    """
    if out is not None:
        check_file(Path(out))
    if (dataset is None) == (data is None):
        raise InputError("give either --dataset NAME or --data FILE")
    registry = load_registry(plugins)
    texts = [text for listed in samplers for text in split_list(listed)]
    steps = {step.text: step for text in texts if (step := parse_step(text, "sampler", registry))}
    if not 0 < len(steps) <= MOST_SAMPLERS:
        raise InputError(f"name 1 to {MOST_SAMPLERS} samplers to draw, not {len(steps)}")
    titles = labelled(labels, steps)
    request = Request.of(datasets=dataset, data=data, target=target, positive=positive, seed=seed)
    name, table = _one_dataset(request, registry)

    settings = Context(seed, scale)
    preprocessor = settings.preprocessor()
    X, y = preprocessor.fit_transform(table.X), table.y
    facts = FoldContext(table.groups, table.time, categories=preprocessor.one_hot_blocks_)
    resampled: dict[str, Rows] = {}
    for text, step in steps.items():
        for part in step.walk():
            if table.classes and not part.method.multiclass:
                raise InputError(f"{part.method.name} takes two classes, and {name} has more")
        try:
            sampler = build_step(step, settings)
            rows, classes = call_with_context(sampler, "fit_resample", X.copy(), y.copy(), facts)
        except Exception as error:
            raise InputError(f"{text} failed on {name}: {first_line(error)}") from error
        resampled[titles[text]] = np.asarray(rows, dtype=float), np.asarray(classes)
    return make_figure(lambda: sampler_figure(name, (X, y), resampled), out)


def _one_dataset(request: Request, registry: Registry) -> tuple[str, Dataset]:
    sources = select(request, requested_suite(request, registry), registry)
    if len(sources) > 1:
        raise InputError(f"a plot is of one data set, and that names {len(sources)}")
    return sources[0].name, load(sources[0])[0]
