"""`imbbench fit`, `predict`, `explain` and `report`."""

import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import imbbench
from imbbench.cli.browse import Plugins
from imbbench.cli.results import Folder, Run
from imbbench.errors import InputError

if TYPE_CHECKING:
    from imbbench.model.model import Model

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file that `imbbench fit` wrote.")]
Pipeline = Annotated[str | None, Option(metavar="SPEC", help="By default, the winner.")]
Dataset = Annotated[str | None, Option(metavar="NAME", help="Where the results have several.")]
OperateAt = Annotated[
    str | None,
    Option(
        metavar="TARGET",
        help="fpr=0.01, precision=P, recall=R, alerts=SHARE or a metric. "
        "By default the best F1, or the lowest cost where costs are given.",
    ),
]
Trusted = Annotated[
    list[str] | None, Option(metavar="PACKAGE", help="Let the model use this package's classes.")
]


def fit(
    folder: Folder,
    model: Annotated[Path, Option(metavar="FILE", help="Where to save the model.")],
    pipeline: Pipeline = None,
    operate_at: OperateAt = None,
    dataset: Dataset = None,
    run: Run = None,
    plugins: Plugins = None,
) -> None:
    """Fit the winner on all rows, choose its threshold, and save it."""
    from imbbench.model.archive import is_model

    if model.exists() and not (model.is_file() and (is_model(model) or not model.stat().st_size)):
        raise InputError(f"{model} exists and is no imbbench model; name another file")
    fitted = imbbench.load(folder, run).fit(
        pipeline, operate_at=operate_at, dataset=dataset, plugins=plugins or ()
    )
    fitted.save(model)
    print(f"{fitted!r}\nModel: {model}")


def predict(
    model: ModelFile,
    file: Annotated[Path, Argument(metavar="FILE", help="New rows, with or without labels.")],
    ids: Annotated[
        list[str] | None, Option("--id", metavar="COLUMN", help="Copy this column to the output.")
    ] = None,
    plugins: Plugins = None,
    trust: Trusted = None,
) -> None:
    """Write each row's score and prediction to standard output, as CSV."""
    from imbbench.model.output import write_scores

    remarks = write_scores(_load(model, plugins, trust), file, ids or (), sys.stdout.buffer)
    sys.stdout.flush()
    for line in remarks:
        print(line, file=sys.stderr)


def explain(
    model: ModelFile,
    file: Annotated[Path, Argument(metavar="FILE", help="Labelled rows that it has not seen.")],
    metric: Annotated[str | None, Option(metavar="NAME", help="By default, the run's.")] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="Seeds the shuffles.")] = 0,
    plugins: Plugins = None,
    trust: Trusted = None,
) -> None:
    """Write what the metric loses when each column is shuffled, as CSV."""
    import pyarrow as pa

    from imbbench.model.model import digest_of
    from imbbench.model.output import as_plain_text

    loaded = _load(model, plugins, trust)
    data = loaded.schema.dataset(file)
    if digest_of(data.X) == loaded.card.digest:
        print("These are the training rows, which flatter whatever it overfits.", file=sys.stderr)
    table = loaded.explain_rows(data, metric, seed)
    table["column"] = as_plain_text(pa.array(table["column"])).to_pylist()
    table.to_csv(sys.stdout, index=False, float_format="%.6g", lineterminator="\n")


def report(
    folder: Folder,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE.html")] = Path("report.html"),
    pipeline: Pipeline = None,
    operate_at: OperateAt = None,
    dataset: Dataset = None,
    run: Run = None,
    plugins: Plugins = None,
) -> None:
    """Write one HTML page on the winner, for a manager or a reviewer."""
    path = imbbench.report(
        folder,
        output,
        pipeline=pipeline,
        dataset=dataset,
        operate_at=operate_at,
        run=run,
        plugins=plugins or (),
    )
    print(f"Report: {path}")


def _load(path: Path, plugins: list | None, trust: list[str] | None) -> Model:
    from imbbench.api.model import OtherVersions

    with warnings.catch_warnings(record=True) as caught:
        model = imbbench.load_model(path, plugins=plugins or (), trust=trust or ())
    for warning in caught:
        if warning.category is OtherVersions:
            print(warning.message, file=sys.stderr)
    return model
