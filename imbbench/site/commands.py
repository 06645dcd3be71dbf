"""The commands that repeat what a page shows."""

import shlex
from collections.abc import Sequence
from itertools import pairwise

from imbbench.site.views import EVERYTHING, View
from imbbench.store.results import Results

# The flags of a run that can change a score, other than its choice of data and pipelines.
_SETTINGS = (
    *("folds", "repeats", "seed", "scale", "copies", "metric", "cost"),
    *("split", "gap", "window", "horizon"),
)


def compare_command(results: Results, source: Sequence[str], view: View) -> str:
    """The command that prints a view's ranking; empty without the words that name its `source`."""
    if not source:
        return ""
    words = ["imbbench", "compare", *source]
    named = any(view.suite in info.suites for info in results.datasets.values())
    if named or (view.suite == EVERYTHING and any(i.suites for i in results.datasets.values())):
        words += ["--suite", view.suite]
    if view.band != EVERYTHING:
        words += ["--subset", view.band]
    words += ["--metric", view.table.scores.metric]
    if view.table.unit == "dataset" and len(view.table.scores.datasets) > 1:
        words += ["--unit", "dataset"]
    return shlex.join(words)


def report_command(results: Results, name: str, spec: str) -> str:
    """The command that writes one pipeline's report; empty for results that have no folder."""
    if results.folder is None:
        return ""
    words = ["imbbench", "report", str(results.folder), "-o", "report.html", "--pipeline", spec]
    if len(results.runs) == 1:
        words += ["--run", str(results.runs[0].number)]
    return shlex.join(words + ["--dataset", name] * (len(results.datasets) > 1))


def dataset_commands(results: Results, name: str, specs: Sequence[str]) -> list[str]:
    """The commands that fit these pipelines on one data set again, with the same folds.

    A run on one data set would by default get other repeats, and a grid chosen for that set
    alone, so both are spelt out.
    """
    if results.datasets[name].reading:
        commands = list(dict.fromkeys(run.command for run in results.runs))
        return [command for command in commands if name in command] or commands
    run = results.runs[-1]
    settings = {**run.protocol, "metric": run.metric, "cost": run.cost}
    given = (pair for each in results.runs for pair in pairwise(shlex.split(each.command)))
    flags = [
        ("--dataset", name),
        *((f"--{key}", str(settings[key])) for key in _SETTINGS if settings.get(key, "") != ""),
        *dict.fromkeys(pair for pair in given if pair[0] == "--plugin"),
        *(("--pipeline", spec) for spec in specs),
    ]
    return [shlex.join(["imbbench", "run", *(word for pair in flags for word in pair)])]
