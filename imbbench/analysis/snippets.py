"""The lines that a reader copies to fit a pipeline as the run did."""

import shlex

from imbbench.store.results import DatasetInfo, Results

MODEL_FILE = "model.imbbench"


def fitting_code(results: Results, spec: str, dataset: DatasetInfo | None = None) -> str:
    """Python that fits a pipeline on a data set of stored results, or else on the reader's X, y.

    It always names the pipeline, since a later run may bring the folder another winner.
    """
    if dataset is None or not (results.folder or dataset.schema):
        return _on_own_data(results, spec, dataset)
    run, name = _choices(results, dataset)
    arguments = f"pipeline={spec!r}" + f", dataset={name!r}" * bool(name)
    if results.folder is None:
        return f"model = results.fit({arguments})"
    source = repr(str(results.folder)) + f", run={run}" * bool(run)
    return f"import imbbench\nresults = imbbench.load({source})\nmodel = results.fit({arguments})"


def fitting_command(results: Results, spec: str, dataset: DatasetInfo) -> str | None:
    """The command that saves that model to a file; None for results that have no folder."""
    if results.folder is None:
        return None
    run, name = _choices(results, dataset)
    words = ["imbbench", "fit", str(results.folder), "--model", MODEL_FILE, "--pipeline", spec]
    words += ["--run", str(run)] * bool(run) + ["--dataset", name] * bool(name)
    return shlex.join(words)


def _choices(results: Results, dataset: DatasetInfo) -> tuple[int, str]:
    """The run and the data set to name; 0 and "" where the folder leaves no choice."""
    number = results.runs[-1].number
    run = number if len(results.runs) == 1 and number > 1 else 0
    return run, dataset.name if len(results.datasets) > 1 else ""


def _on_own_data(results: Results, spec: str, dataset: DatasetInfo | None) -> str:
    run, info = results.runs[-1], results.pipelines[spec]
    options = {key: run.protocol[key] for key in ("seed", "scale") if key in run.protocol}
    ran_on = results.table.loc[results.table["pipeline"] == spec, "dataset"].unique()
    datasets = [dataset] if dataset else [results.datasets[name] for name in ran_on]
    # A wrapper may weigh rows by their amounts, and the others ignore the option.
    if info.wrapper and datasets and all(one.amount for one in datasets):
        options["amount"] = dataset.amount if dataset else "amount"
    if info.wrapper and run.cost:
        options["cost"] = run.cost
    methods = filter(None, map(results.methods.get, info.methods))
    if files := sorted({method.plugin_file for method in methods} - {""}):
        options["plugins"] = files
    arguments = "".join(f", {key}={value!r}" for key, value in options.items())
    labels = "1 for the rare class, otherwise 0"
    if dataset:
        labels = f"1 for the label {dataset.positive!r}, otherwise 0"
    if dataset and dataset.classes:
        labels = "the classes, numbered from 0"
    return (
        f"import imbbench\nmodel = imbbench.pipeline({spec!r}{arguments})\n"
        f"model.fit(X, y)  # X: a DataFrame of the features; y: {labels}"
    )
